"""One package per language: its grammar lowered to the shared tree, and tables of what its library costs."""

from __future__ import annotations

import importlib
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from scanners.lanes.tables import Lane

SQL = "sql"

EXTENSIONS = {
    "python": ("py",),
    "javascript": ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"),
    "ruby": ("rb",),
    "php": ("php",),
    "rust": ("rs",),
    "go": ("go",),
    "java": ("java",),
    "kotlin": ("kt",),
    "csharp": ("cs",),
    SQL: ("sql",),
}
_LANE_BY_EXTENSION = {extension: name for name, extensions in EXTENSIONS.items() for extension in extensions}
_TEMPLATES_AND_SCHEMAS = (
    ".html",
    ".htm",
    ".jinja",
    ".jinja2",
    ".j2",
    ".erb",
    ".haml",
    ".slim",
    ".jbuilder",
    ".builder",
    ".rsb",
    ".blade.php",
    ".prisma",
)


def describes_data(path: str) -> bool:
    """Whether it is a template or a schema: no lane's own code, but a change to it can make that code query."""
    return path.endswith(_TEMPLATES_AND_SCHEMAS)


def can_matter(path: str) -> bool:
    return lane_name(path) is not None or describes_data(path)


def lane_name(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return _LANE_BY_EXTENSION.get(extension.lower()) if dot and not describes_data(path) else None


@cache
def load_lane(name: str) -> Lane:
    """A lane with a shared tree: any but SQL. Loaded on first use, since each brings a grammar."""
    lane: Lane = importlib.import_module(f"{__name__}.{name}").LANE
    return lane
