"""Finds the file behind a Java import: a class lives in the file and folder named after it and its package."""

import re
from collections.abc import Sequence

from scanners.lanes.layout import Layout
from scanners.lanes.module import Module

_PACKAGE = re.compile(r"^(?:[a-z_]\w*\.){2,}(?=[A-Z])")


def canonical(name: str) -> str:
    """A class's name without its package, as it is also spelled after `import java.util.*`."""
    return _PACKAGE.sub("", name)


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    parts = source.split(".")
    ending = f"/{'/'.join(parts)}.java"
    return [path for path in layout.named(f"{parts[-1]}.java") if f"/{path}".endswith(ending)]


def is_importable(module: Module) -> bool:
    return "internal" not in module.path.split("/")
