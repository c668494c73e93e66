"""Files, dates and URLs, as JavaScript spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"(^|\.)(readdir|readdirSync|opendir|globSync)\(\)$|^(glob|fast-glob|globby)(\.\w+)?\(\)$",
    deep_listings=r"glob",
    file_reads=r"(^|\.)(readFile|readJson|readJSON)(Sync)?\(\)$",
    file_writes=r"(^|\.)(writeFile|writeJson|writeJSON|outputFile|outputJson)(Sync)?\(\)$",
    own_paths=r"^__(dirname|filename)$|\bmeta\.(url|dirname)$|^require\.resolve\(\)$|^process\.cwd\(\)$",
    durations=r"\.(getDate|getUTCDate|add|plus)\(\)$|^date-fns\S*\.add\w*\(\)$",
    url_inputs=r"\.query$|\bQuery\(\)$",
)
