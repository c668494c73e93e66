"""Redis."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("redis ioredis @upstash/redis iovalkey"),
    records=r"(?i)\.(smembers|hgetall|hkeys|hvals|zrangebyscore|zrevrangebyscore|sunion|sinter)\(\)$",
    key_ranges=r"(?i)\.(lrange|zrange|zrevrange)\(\)$",
)
