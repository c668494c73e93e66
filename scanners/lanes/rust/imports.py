"""Finds the file behind a Rust path."""

import posixpath
import re
from collections.abc import Sequence

from scanners.lanes.layout import Layout

_ROOTS = ("lib.rs", "main.rs")
_STANDARD = re.compile(
    r"^(std|core|alloc)\.(collections|vec|string|iter|cmp|mem|boxed|sync|rc|cell)\.(\w+_(map|set)\.)?"
)
_HASHED = re.compile(r"^[\w.]*(?:Hash|Index|Dash)(Set|Map)\.")


def canonical(name: str) -> str:
    """The standard library's items go by their own names, and other crates' sets and maps by its: `HashSet.new`."""
    return _HASHED.sub(r"Hash\1.", _STANDARD.sub("", name))


def locate(layout: Layout, importer: str, source: str) -> Sequence[str]:
    first, *rest = source.split(".")
    own = _module_folder(importer)
    crates = layout.remember("rust crates", lambda: _crates(layout))
    if first == "crate":
        manifest = layout.nearest("Cargo.toml", importer)
        starts = [
            posixpath.join(posixpath.dirname(manifest), "src") if manifest else "src",
            posixpath.dirname(importer),
        ]
    elif first in ("self", "super"):
        starts, rest = [own], source.removeprefix("self").strip(".").split(".")
    else:
        starts = [posixpath.join(own, first), *crates.get(first, ())]
    for start in starts:
        base = posixpath.normpath(posixpath.join(start, *(".." if part == "super" else part for part in rest)))
        candidates = [f"{base}.rs", *(posixpath.normpath(f"{base}/{name}") for name in ("mod.rs", *_ROOTS))]
        if found := [path for path in candidates if layout.has(path)]:
            return found
    return []


def _module_folder(path: str) -> str:
    """The folder of a file's submodules."""
    folder, name = posixpath.split(path)
    return folder if name in ("mod.rs", *_ROOTS) else path.removesuffix(".rs")


def _crates(layout: Layout) -> dict[str, list[str]]:
    """The source folders of the workspace's crates, by the name that code calls them."""
    crates: dict[str, list[str]] = {}
    for manifest in layout.named("Cargo.toml"):
        for name in re.findall(r'(?m)^\[(?:package|lib)\][^\[]*?^name *= *"([\w-]+)"', layout.text(manifest)):
            crates.setdefault(name.replace("-", "_"), []).append(posixpath.join(posixpath.dirname(manifest), "src"))
    return crates
