"""SvelteKit, whose folders are routes."""

import re

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_SERVER_FILE = r"(^|/)\+(server|(page|layout)\.server)\.[jt]s$"


def _url(path: str) -> str:
    return "/".join(each for each in re.sub(r"^(.*/)?routes/", "", path).split("/")[:-1] if each[0] != "(")


FRAMEWORK = Framework(
    packages=words("@sveltejs/kit"),
    entries=(
        EntryRule("request", "route", export=r"^(GET|POST|PUT|PATCH|DELETE|load)$", path=_SERVER_FILE, url=_url),
        EntryRule("request", "form action", key=r"^actions\.\w+$", path=_SERVER_FILE, url=_url),
    ),
    application=r"\nexport (async function|const) (load|actions)\b",
    guard_files=r"(^|/)hooks\.server\.[jt]s$",
    carriers=words("sequence"),
)
