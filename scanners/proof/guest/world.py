"""What one run knows: its request, how its records link up, and what the code was seen to do with them."""

import re
import zlib
from typing import Any

_INDEXED = re.compile(r"[kK](\d{5,})")
_IDENTITY = re.compile(r"(?:\.(?:_?id|pk|key|name|uuid|slug|code|from_?|source|src)|<0>|\{\}|\[\]|\))$")
_NO_SHAPE: dict[str, Any] = {"kind": "unknown"}
OUTER_TEXT = "k"

Index = int | None
"""Which record a value belongs to. None is for values outside every collection, such as a parameter."""


class World:
    def begin(self, request: dict[str, Any]) -> None:
        self.n: int = request["n"]
        self.shapes: dict[str, dict[str, Any]] = request["shapes"]
        self.keys: str = request["keys"]
        self.links: str = request["links"]
        self.seed: int = request["seed"]
        self.paging: str | None = request["paging"]
        self.plain: bool = request["plain"]
        self.compare: bool = request["compare"]
        self.walking = self.links not in ("pairs", "tree")
        self.seen: dict[tuple[str, str, Any], None] = {}
        self.stub_calls: dict[str, int] = {}
        self.stub_log: list[Any] = []
        self.made: dict[tuple[str, Index], Any] = {}
        self.originals: list[tuple[Any, Any]] = []
        self.classes: list[type] = []
        self.limit: int | None = None
        self.page_size = 0
        self.rows_read = 0

    def shape(self, key: str) -> dict[str, Any]:
        return self.shapes.get(key, _NO_SHAPE)

    def see(self, key: str, use: str, detail: Any = None) -> None:
        if not self.plain:
            self.seen[key, use, detail] = None

    def successors(self, index: int) -> list[int]:
        if self.links == "pairs":
            return [2 * index + 1, 2 * index + 2] if index < 8 * self.n else []  # Two each, a few levels deep.
        ahead = {
            "tree": [2 * index + 1, 2 * index + 2],
            "chain": [index + 1],
            "diamond": [index + 1, index + 2],
            "self": [index],
            "ring": [(index + 1) % 2],
            "lasso": [index + 1 if index < 4 else 2],
        }[self.links]
        return [each for each in ahead if each < self.n]

    def is_link(self, key: str) -> bool:
        return self.walking and not _IDENTITY.search(key)

    def dice(self, key: str, index: Index, sides: int) -> int:
        return (zlib.crc32(f"{self.seed} {key} {index}".encode()) * 2654435761 >> 20) % sides

    def keyed(self, key: str, index: int) -> int:
        """The index whose value a leaf takes, which decides what it is equal to."""
        if self.walking and key in (".id", ".pk"):  # Two records of one walk never share a primary key.
            return index
        if self.keys == "tied":
            return 0
        if self.keys == "disjoint":
            return index + 10_000 * (1 + self.dice(key, None, 997))
        if self.keys == "random":
            return self.dice(key, index, self.n // 2 + 2)
        return index


def text_of(index: Index) -> str:
    return OUTER_TEXT if index is None else f"k{index:05}"


def index_in(text: str) -> Index:
    found = _INDEXED.search(text)
    return int(found[1]) if found else None


def element_key(key: str) -> str:
    return key if key.endswith("[][][]") else key + "[]"  # Folded, so that nested data has finitely many shapes.


world = World()
