"""Astro's endpoints, and Medusa's, which are laid out alike."""

import re

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words


def _url(path: str) -> str:
    return re.sub(r"^(.*/)?src/(pages|api)/|(/index|/route)?\.\w+$", "", path)


FRAMEWORK = Framework(
    packages=words("astro @medusajs"),
    entries=(
        EntryRule("request", "route", export=r"^(GET|POST|PUT|PATCH|DELETE)$", path=r"(^|/)src/(pages|api)/", url=_url),
    ),
)
