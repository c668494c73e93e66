"""Finds the files behind a Kotlin import. A file's name says little, so its package line decides."""

import re
from collections import defaultdict
from collections.abc import Sequence

from scanners.lanes.java import imports as java
from scanners.lanes.layout import Layout

_PACKAGE_LINE = re.compile(r"^package +([\w.`]+)", re.M)
_LIBRARY = re.compile(r"^(?:kotlinx?|io\.ktor|org\.jetbrains\.exposed)\.(?:[a-z0-9]+\.)*(?=\w+$)")


def canonical(name: str) -> str:
    return java.canonical(_LIBRARY.sub("", name))


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    """For a class or a top-level name, the files of its package that mention it. Star imports need no files."""
    packages = layout.remember("kotlin packages", lambda: _packages(layout))
    package, _, name = source.rpartition(".")
    return [] if source in packages else [path for path in packages.get(package, ()) if name in layout.text(path)]


def _packages(layout: Layout) -> dict[str, list[str]]:
    packages = defaultdict(list)
    for path in (path for path in layout.paths() if path.endswith(".kt")):
        if match := _PACKAGE_LINE.search(layout.text(path)):
            packages[match[1].replace("`", "")].append(path)
    return dict(packages)
