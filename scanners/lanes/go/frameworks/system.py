"""Files, dates and URLs, as Go spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"^(os|ioutil)\.ReadDir\(\)$|^filepath\.(Glob|Walk|WalkDir)\(\)$|\.Readdir(names)?\(\)$",
    deep_listings=r"\.Walk",
    file_reads=r"^(os|ioutil)\.ReadFile\(\)$",
    file_writes=r"^(os|ioutil)\.WriteFile\(\)$",
    own_paths=r"^os\.Executable\(\)$|^runtime\.Caller\(\)$",
    durations=r"^time\.(Hour|Minute)$",
    url_inputs=r"\bURL\.Query\(\)|\.(Default|Get)?Query(Array|Map|Params?)?\(\)$",
)
