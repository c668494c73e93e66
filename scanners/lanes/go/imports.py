"""Finds the files of an imported Go package, through the repository's go.mod files."""

import posixpath
import re
from collections.abc import Sequence

from scanners.lanes.layout import Layout
from scanners.lanes.module import Module

_MODULE = re.compile(r'^module\s+"?([^\s"]+)', re.M)
_VERSION = re.compile(r"[/.]v\d+$")


def package_name(source: str) -> str:
    """The name by which a package is used, going by convention: `github.com/go-chi/chi/v5` is `chi`."""
    last = _VERSION.sub("", source).rpartition("/")[2]
    return last.removeprefix("go-").removesuffix("-go").removesuffix(".go").replace("-", "")


def canonical(name: str) -> str:
    return package_name(name) if "/" in name else name


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    for folder in _folders(layout, source):
        files = [path for path in layout.in_folder(folder) if path.endswith(".go") and not path.endswith("_test.go")]
        if files:
            return files
    return []


def _folders(layout: Layout, source: str) -> list[str]:
    modules = layout.remember("go modules", lambda: _modules(layout))
    if not modules:  # From before modules, the path ends with the folder.
        parts = source.split("/")
        return ["/".join(parts[skip:]) for skip in range(1, len(parts))] if "." in parts[0] else []
    inside = [(name, folder) for name, folder in modules if f"{source}/".startswith(f"{name}/")]
    return [posixpath.join(folder, source[len(name) + 1 :]).strip("/") for name, folder in inside]


def _modules(layout: Layout) -> list[tuple[str, str]]:
    """Each module's name and folder, longest name first."""
    found = [(_MODULE.search(layout.text(path)), posixpath.dirname(path)) for path in layout.named("go.mod")]
    return sorted(((match[1], folder) for match, folder in found if match), key=lambda each: -len(each[0]))


def is_importable(module: Module) -> bool:
    return "internal" not in module.path.split("/") and not re.search(rb"(?m)^package main\b", module.source)
