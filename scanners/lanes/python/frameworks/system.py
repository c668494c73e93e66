"""Files, dates and URLs, as Python spells them."""

from scanners.lanes.framework import Framework

FRAMEWORK = Framework(
    listings=r"^(os\.(listdir|scandir|walk)|glob\.i?glob)\(\)$|\.(iterdir|r?glob|list_blobs)\(\)$",
    deep_listings=r"\.(walk|rglob|list_blobs)\(\)$",
    file_reads=r"^(io\.|gzip\.|codecs\.)?open\(\)$|\.read_(text|bytes)\(\)$",
    file_writes=r"^(json|pickle|yaml)\.(safe_)?dump\(\)$|\.write_(text|bytes)\(\)$",
    own_paths=r"^__(file|path)__$|\.__(file|path)__$|^importlib\.resources\b|\.(BASE_DIR|root_path)$",
    durations=r"\b(timedelta|relativedelta)\(\)$",
    url_inputs=r"(^|\.)request\.(GET|args|query_params|query)$|^fastapi\.Query\(\)$",
)
