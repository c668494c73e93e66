"""Files, as Rust spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"\b(read_dir|WalkDir\.new|glob\.glob)\(\)$",
    deep_listings=r"WalkDir",
    file_reads=r"\bfs\.(read|read_to_string)\(\)$",
    file_writes=r"\bfs\.write\(\)$",
    own_paths=r"\bcurrent_exe\(\)$",
    durations=r"\bDuration\.(days|hours|weeks)\(\)$",
)
