"""The things that an ask can name, and the places that use them, as plain values."""

from dataclasses import dataclass
from typing import Literal

from scanners.triage.rubric import Cite

SymbolKind = Literal["function", "class", "field", "variable", "file", "folder"]
UseKind = Literal["call", "read", "write", "import", "string", "text", "comment"]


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

    def holds(self, other: "Symbol") -> bool:
        return other != self and self.spans(other.path, other.line)


@dataclass(frozen=True)
class Use:
    kind: UseKind
    path: str
    line: int
    resolved: bool = False  # Imports and types lead to this definition. Otherwise only the name is the same.
    within: Symbol | None = None

    @property
    def cite(self) -> Cite:
        return Cite(self.path, self.line)

    @property
    def is_code(self) -> bool:
        return self.kind in ("call", "read", "write")

    @property
    def is_inheritance(self) -> bool:
        return self.within is not None and self.within.kind == "class" and self.within.line == self.line


def file_symbol(path: str) -> Symbol:
    return Symbol("file", path, path)
