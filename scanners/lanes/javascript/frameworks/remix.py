"""Remix and React Router, whose files are routes."""

import re

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words


def _url(path: str) -> str:
    """`routes/_shop.loans.$id.tsx` is `loans/:id`."""
    parts = re.split(r"\+?[./]", re.sub(r"^(.*/)?routes/|(/route)?\.\w+$", "", path))
    return "/".join(each.replace("$", ":").rstrip("_") for each in parts if each[:1] != "_" and each != "index")


FRAMEWORK = Framework(
    packages=words("@remix-run react-router @react-router"),
    entries=(
        EntryRule("request", "page loader", export=r"^(loader|action)$", path=r"(^|/)routes/", url=_url),
        EntryRule("request", "page loader", export=r"^(loader|action)$"),
    ),
    application=r"\nexport (async function|const) (loader|action)\b",
)
