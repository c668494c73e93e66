"""Redis."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("redis aioredis django_redis valkey"),
    records=r"\.(hkeys|hvals|zrangebyscore|zrevrangebyscore|sunion|sinter|[shz]scan_iter)\(\)$",
    key_ranges=r"\.(lrange|zrange|zrevrange)\(\)$",
)
