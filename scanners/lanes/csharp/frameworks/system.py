"""Files, dates and URLs, as C# spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"^Directory\.(Get|Enumerate)(Files|Directories|FileSystemEntries)\(\)$",
    deep_listings=r"^Directory\.",
    file_reads=r"^File\.ReadAll(Text|Bytes)(Async)?\(\)$",
    file_writes=r"^File\.WriteAll(Text|Bytes)(Async)?\(\)$",
    own_paths=r"\.BaseDirectory$|\bAssembly\b",
    url_inputs=r"\.Query$|^FromQuery(\(\))?$",
)
