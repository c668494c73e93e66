"""Learns the shape of each input from what the code does with it, and lists the other ways to make it.

An input is known by its key: `rows` for a parameter or free name, `.sku` for that field of any record, `rows[]` for
an element, `rows{}` for a map's key, `pair<0>` for a tuple's part and `.all()` for what a stub returns.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from scanners.lanes.tables import spelled

Scalar = str | float | bool | None
Sighting = tuple[str, str, Scalar]
"""A key, a use, and a detail such as the field's name."""

COLLECTIONS = ("list", "set", "dict", "map")
OUTER_TEXT = "k"  # A text that names no record.
_MOST_LITERALS = 4

# What calling a method shows. "name/2" is a call with two positional arguments, and "name" is any call.
_PYTHON_METHODS = spelled(
    {
        "items/0 keys/0 values/0 setdefault popitem pop/2": "dict",
        "discard union/1 issubset issuperset intersection difference isdisjoint": "set",
        "append/1 extend/1 insert/2 pop/0 pop/1 popleft appendleft sort reverse/0 index/1 remove/1 count/1": "list",
        "lower/0 upper/0 strip lstrip rstrip split rsplit splitlines startswith endswith replace/2 encode partition "
        "rfind translate "
        "rpartition casefold isdigit isalpha isspace capitalize title/0 zfill removeprefix removesuffix": "text",
        "decode/0 hex/0": "bytes",
        "isoformat strftime weekday date/0": "date",
    }
)
_JAVASCRIPT_METHODS = spelled(
    {
        "has/1": "set",
        "push unshift shift/0 pop/0 splice concat slice join/1 includes indexOf lastIndexOf at/1 flat reverse/0 "
        "sort/0 toSorted map/callback filter/callback find/callback findLast/callback findIndex/callback "
        "some/callback every/callback forEach/callback flatMap/callback reduce/callback reduceRight/callback "
        "sort/callback map/1 filter/1 forEach/1 flatMap/1 values/0": "list",
        "entries/0 keys/0": "map",
        "toLowerCase toUpperCase toLocaleLowerCase trim trimStart trimEnd split startsWith endsWith replace/2 "
        "replaceAll substring substr charAt charCodeAt localeCompare match/1 matchAll padStart padEnd": "text",
        "getTime toISOString getFullYear getMonth getDate getDay": "date",
        "toFixed": "number",
    }
)
_BY_USE = spelled(
    {"entry entries": "dict", "iterate": "list", "text": "text", "bytes": "bytes", "date": "date", "set": "set"}
)
_STRONGEST_FIRST = ("map", "dict", "text", "set", "bytes", "list", "date", "number")
_BY_TYPE_NAME = spelled({"list tuple Sequence Iterable": "list", "dict Mapping": "dict", "set": "set", "int": "number"})


@dataclass(frozen=True)
class Choice:
    """One input made otherwise than its shape says."""

    key: str
    aspect: str  # "constant", "size", "kind", "stream", "link", "start" or "later".
    value: Scalar

    def applied(self, shape: dict[str, Any]) -> dict[str, Any]:
        if self.aspect == "constant":
            return {"kind": "constant", "value": self.value}
        if self.aspect == "later":
            return {"kind": "date", "later": self.value}
        return {**shape, self.aspect: self.value}


class Shapes:
    def __init__(self, is_python: bool, declared: Iterable[tuple[str, str]], subject_kind: str | None) -> None:
        self._is_python = is_python
        self._declared = dict(declared)
        self._subject_kind = subject_kind
        self.uses: dict[str, dict[str, dict[Scalar, None]]] = defaultdict(lambda: defaultdict(dict))
        self._shapes = {key: self._shape(key) for key in self._declared}

    def learn(self, sightings: Iterable[Sighting]) -> bool:
        """Whether any input would now be made differently."""
        touched = set()
        for key, use, detail in sightings:
            if detail not in self.uses[key][use]:
                self.uses[key][use][detail] = None
                touched.add(key)
        changed = False
        for key in touched:
            before, self._shapes[key] = self._shapes.get(key, {"kind": "unknown"}), self._shape(key)
            changed |= any(
                before.get(name) != self._shapes[key].get(name) for name in ("kind", "arity", "entries", "table")
            )
            changed |= self._shapes[key].get("nullable", False) != before.get("nullable", False)
        return changed

    def made_with(self, choices: Iterable[Choice], varied: bool = False) -> dict[str, dict[str, Any]]:
        """Every shape. With `varied`, a value that the code tests may differ from record to record."""
        shapes = {
            key: {**shape, "kind": "default"} if self._declared.get(key) == "default" else shape
            for key, shape in self._shapes.items()
        }
        for key in shapes if varied else ():
            if "inner" in self.uses[key] and (options := list(self._constants(key))):
                shapes[key] = {**shapes[key], "options": options}
        for choice in choices:
            shapes[choice.key] = choice.applied(self._shapes.get(choice.key, {"kind": "unknown"}))
        return shapes

    def kind(self, key: str) -> str:
        kind: str = self._shapes.get(key, {"kind": "unknown"})["kind"]
        return kind

    def answers(self) -> set[str]:
        """The keys of what stubs return, and of everything in that."""
        found = [key for key in self._shapes if key.endswith("()")]
        for key in found:
            names = (name for use in ("field", "entry") for name in self.uses[key].get(use, ()) if name)
            parts = (f"{key}[]", *(f".{name}" for name in names))
            found += [each for each in dict.fromkeys(parts) if each in self._shapes and each not in found]
        return set(found)

    def choices(self, key: str, walking: bool) -> Iterator[Choice]:
        """The other ways to make an input that could change the path the code takes."""
        uses, kind = self.uses[key], self.kind(key)
        if self._declared.get(key) == "record":
            return
        if self._declared.get(key) == "default":
            yield Choice(key, "given", True)
            return
        yield from (Choice(key, "constant", value) for value in self._constants(key))
        if "tested" in uses and key.endswith("()"):
            yield Choice(key, "stream", True)
        if "tested" in uses and kind == "unknown" and walking:
            yield Choice(key, "kind", "last")
        if kind in COLLECTIONS and "subject" not in uses:
            yield from (Choice(key, "size", size) for size in ((0, 2) if "outer" in uses else (0,)))
        if (
            kind in COLLECTIONS
            and "inner" in uses
            and (walking or key.endswith("()"))
            and (walking or "subject" in uses)
        ):
            yield Choice(key, "size", "all")
        if kind == "number" and "outer" in uses:
            yield from (Choice(key, "constant", value) for value in (0, 2))
        for name in uses.get("typed", ()):
            others = [_BY_TYPE_NAME[name]] if name in _BY_TYPE_NAME else ["record", "number"] * (name == "")
            yield from (Choice(key, "kind", other) for other in others if other != kind)
        takes_callback = any(str(each).endswith("/callback") for each in uses.get("method", ()))
        if kind in ("list", "set") and not (takes_callback or uses.keys() & {"iterate", "subject"}):
            yield Choice(key, "kind", "text")

    def _constants(self, key: str) -> Iterator[Scalar]:
        uses = self.uses[key]
        if "tested" in uses and not ("subject" in uses and key.endswith("()")):
            yield None
        yield from list(uses.get("literal", ()))[:_MOST_LITERALS]

    def _shape(self, key: str) -> dict[str, Any]:
        uses = self.uses[key]
        shape: dict[str, Any] = {"kind": "record" if self._declared.get(key) == "record" else self._kind(key)}
        if self._declared.get(key) == "own":
            shape["own"] = True
        if "tested" in uses:
            shape["nullable"] = True
        if shape["kind"] == "tuple":
            sizes = [
                *uses.get("unpack", ()),
                *(place + 1 for place in uses.get("position", ()) if isinstance(place, int)),
            ]
            shape["arity"] = min(20, max([2, *(size for size in sizes if isinstance(size, int))]))
        if shape["kind"] == "dict":
            shape["entries"] = [name for name in (*uses.get("entry", ()), *uses.get("has text", ())) if name]
            shape["table"] = None in uses.get("entry", ()) or bool(uses.keys() & {"iterate", "contains"})
        if shape["kind"] == "text" and "subject" in uses:
            shape["size"] = "all"
        return shape

    def _kind(self, key: str) -> str:
        uses = self.uses[key]
        calls = [str(each) for each in uses.get("method", ())]
        table = _PYTHON_METHODS if self._is_python else _JAVASCRIPT_METHODS
        shown = {table.get(call) or table.get(call.partition("/")[0]) for call in calls}
        shown |= {_BY_USE.get(use) for use in uses}
        is_searched = bool(uses.keys() & {"contains", "iterate"}) or "set" in shown
        if is_searched and {"get/1", "get/2", "set/2", "set/named"} & set(calls):
            shown.add("dict" if self._is_python else "map")
        if is_searched and "add/1" in calls:
            shown.add("set")
        if "get/1" in calls and "set/2" in calls and not self._is_python:
            shown.add("map")
        if "subject" in uses and self._subject_kind in ("string", "bytes"):
            return "text" if self._subject_kind == "string" else "bytes"
        if "subject" in uses and self._subject_kind == "set":
            return "set"
        if "subject" in uses and self._subject_kind == "map" and "map" not in shown:
            return "dict"
        if "call" in uses:
            return "stub"
        if "unpack" in uses or ("tuple" in uses and "inner" in uses):
            return "tuple"
        if uses.keys() >= {"position", "length"} and not calls and not any(uses.get("entry", ())):
            return "list"  # Its index was taken for a key while that was still a probe.
        if "map" in shown and "list" in shown and not {"get/1", "has/1"} & set(calls):
            return "list"
        return next((kind for kind in _STRONGEST_FIRST if kind in shown), None) or self._weak_kind(uses)

    def _weak_kind(self, uses: dict[str, dict[Scalar, None]]) -> str:
        """The kind of a value that is only measured, searched, indexed, read from or added up."""
        if "has text" in uses and "subject" not in uses:
            return "dict"
        if "position" in uses and "outer" not in uses and "length" not in uses:
            return "tuple"
        if uses.keys() & {"position", "subject", "slice", "tuple"} or ("length" in uses and "field" not in uses):
            return "list"
        if "contains" in uses:
            return "set" if "outer" in uses else "text"
        if "field" in uses:
            return "record"
        is_counted = any(type(value) in (int, float) for value in uses.get("literal", ()))
        return "number" if "number" in uses or is_counted else "unknown"
