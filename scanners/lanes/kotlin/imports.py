"""Gives one spelling to the names that Kotlin imports."""

import re
from collections.abc import Sequence

from scanners.lanes.java import imports as java
from scanners.lanes.layout import Layout

_LIBRARY = re.compile(r"^(?:kotlinx?|io\.ktor|org\.jetbrains\.exposed)\.(?:[a-z0-9]+\.)*(?=\w+$)")


def canonical(name: str) -> str:
    return java.canonical(_LIBRARY.sub("", name))


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    name = source.rpartition(".")[2]
    return layout.named(f"{name}.kt")
