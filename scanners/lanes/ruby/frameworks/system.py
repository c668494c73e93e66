"""Files and dates, as Ruby spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"^Dir(\.(glob|entries|children|each_child)\(\)|\[\])$|^Find\.find\(\)$",
    deep_listings=r"^Find\.",
    file_reads=r"^(File|IO)\.read\(\)$",
    file_writes=r"^(File|IO)\.write\(\)$",
    own_paths=r"^__(dir|FILE)__|^Rails\.root\b",
    durations=r"\.(days?|weeks?|months?|hours?)(\(\))?$",
)
