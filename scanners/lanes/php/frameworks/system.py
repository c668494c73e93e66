"""Files, dates and URLs, as PHP spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"^(scandir|glob|(Recursive)?DirectoryIterator)\(\)$|\b(Storage|File)\b.*\.(files|allFiles)\(\)$",
    deep_listings=r"Recursive|allFiles",
    file_reads=r"^file_get_contents\(\)$",
    file_writes=r"^file_put_contents\(\)$",
    own_paths=r"^__(DIR|FILE)__$|^(base|app|resource|lang|config)_path\(\)$",
    durations=r"\.(addDay|addWeek|addMonth|modify)\(\)$|^DateInterval\(\)$",
    url_inputs=r"^\$_GET\b|\.(query|getQueryParams)(\(\))?$",
)
