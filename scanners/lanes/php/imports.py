"""Finds the files of a PHP namespace."""

import json
import posixpath
from collections.abc import Sequence

from scanners.lanes.layout import Layout


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    namespace = f"{source}."
    folders = [
        posixpath.normpath(posixpath.join(folder, namespace[len(prefix) :].replace(".", "/")))
        for prefix, folder in layout.remember("php roots", lambda: _roots(layout))
        if namespace.startswith(prefix)
    ]
    return [path for folder in folders for path in layout.in_folder(folder.removeprefix(".")) if path.endswith(".php")]


def _roots(layout: Layout) -> list[tuple[str, str]]:
    """Each namespace prefix that Composer autoloads, with its folder."""
    roots = []
    for manifest in layout.named("composer.json"):
        for standard, prefix, folder in _autoloaded(layout.text(manifest)):
            dotted = f"{prefix.strip(chr(92))}.".replace("\\", ".").lstrip(".")
            inside = dotted.replace(".", "/") if standard == "psr-0" else ""
            roots.append((dotted, posixpath.join(posixpath.dirname(manifest), folder, inside)))
    return roots or [("App.", "app"), ("App.", "src"), ("", "src"), ("", "")]


def _autoloaded(manifest: str) -> list[tuple[str, str, str]]:
    try:
        autoload = json.loads(manifest)["autoload"]
        return [
            (standard, prefix, str(folder))
            for standard in ("psr-4", "psr-0")
            for prefix, folders in autoload.get(standard, {}).items()
            for folder in (folders if isinstance(folders, list) else [folders])
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return []
