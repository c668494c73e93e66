"""Finds the file behind a Python import."""

import posixpath
from collections.abc import Sequence

from scanners.lanes.layout import Layout
from scanners.lanes.module import Module


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    return layout.remember(("python", importer.rpartition("/")[0], source), lambda: _locate(layout, importer, source))


def _locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    dotted = source.lstrip(".")
    levels, relative = len(source) - len(dotted), dotted.replace(".", "/")
    folders = importer.split("/")[:-1]
    if levels:
        roots = ["/".join(folders[: max(0, len(folders) - levels + 1)])]
    else:
        above = ["/".join(folders[:depth]) for depth in range(len(folders) + 1)]
        # A folder that is itself a package is not on the path: its `json.py` does not hide the standard one.
        roots = [root for root in above if not root or not layout.has(f"{root}/__init__.py")]
        roots += layout.remember("python roots", lambda: _package_roots(layout)).get(dotted.partition(".")[0], [])
    for root in roots:
        base = posixpath.join(root, relative).rstrip("/")
        for path in (f"{base}.py", posixpath.join(base, "__init__.py")):
            if layout.has(path):
                return [path]
    return []


def _package_roots(layout: Layout) -> dict[str, list[str]]:
    """For each top-level package, the folders that hold one of that name."""
    roots: dict[str, list[str]] = {}
    for path in layout.named("__init__.py"):
        root, package = posixpath.split(posixpath.dirname(path))
        if not root or not layout.has(f"{root}/__init__.py"):
            roots.setdefault(package, []).append(root)
    return roots


def is_importable(module: Module) -> bool:
    return not any(part.startswith("_") and not part.startswith("__") for part in module.path.split("/"))
