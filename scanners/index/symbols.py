"""Places and definitions in a repository, as plain values."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from scanners.lanes.tree import Node

SymbolKind = Literal["function", "class", "field", "variable", "file", "folder"]


@dataclass(frozen=True)
class Cite:
    """A place in the repository. Line 0 stands for the whole file."""

    path: str
    line: int = 0
    commit: str = ""  # Set where the file is cited at an earlier commit than the one read.

    def __str__(self) -> str:
        if self.commit:
            return self.commit[:8]
        return f"{self.path}:{self.line}" if self.line else self.path


def cite(node: Node) -> Cite:
    return Cite(node.module.path, node.line)


@dataclass(frozen=True)
class Symbol:
    kind: SymbolKind
    name: str
    path: str
    line: int = 0  # Of its name.
    first_line: int = 0
    end_line: int = 0
    owner: str = ""  # The class of a method or a field.

    def __str__(self) -> str:
        return f"{self.owner}.{self.name}" if self.owner else self.name

    @property
    def cite(self) -> Cite:
        return Cite(self.path, self.line)

    @property
    def is_path(self) -> bool:
        return self.kind in ("file", "folder")

    def spans(self, path: str, line: int) -> bool:
        if self.is_path:
            return path == self.path or path.startswith(f"{self.path}/")
        return path == self.path and self.first_line <= line <= self.end_line

    def holds(self, other: Symbol) -> bool:
        return other != self and self.spans(other.path, other.line)


def file_symbol(path: str) -> Symbol:
    return Symbol("file", path, path)
