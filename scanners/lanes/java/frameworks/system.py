"""Files, dates and URLs, as Java spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"^Files\.(list|walk|find|newDirectoryStream)\(\)$|\.listFiles\(\)$",
    deep_listings=r"\.(walk|find)\(\)$",
    file_reads=r"^Files\.(readString|readAllBytes)\(\)$",
    file_writes=r"^Files\.write(String)?\(\)$",
    own_paths=r"\.getResource\(\)$",
    url_inputs=r"\b(QueryParam|QueryValue|RequestParam|queryParams?)(\(\))?$",
    page_types={"Pageable": 2000},
)
