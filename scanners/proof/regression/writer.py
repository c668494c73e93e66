"""Spells the input of a demonstration as source code. `n` is its size, and `i` a record's number."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from scanners.lanes.module import Module
from scanners.lanes.tree import Class, Function
from scanners.proof.bench import Demonstration
from scanners.proof.oracle import Expectation
from scanners.proof.shapes import COLLECTIONS

_IDENTITY = re.compile(r"(?:\.(?:_?id|pk|key|name|uuid|slug|code|from_?|source|src)|<0>|\{\}|\[\]|\))$")
_NAME = re.compile(r"[A-Za-z_$][\w$]*")
_DEEPEST = 12
_SUCCESSORS = {
    "pairs": "2 * i + 1, 2 * i + 2",
    "tree": "2 * i + 1, 2 * i + 2",
    "chain": "i + 1",
    "diamond": "i + 1, i + 2",
    "self": "i",
    "ring": "(i + 1) % 2",
    "lasso": "(i + 1) % 3",
}


class Unwritable(Exception):
    """The input cannot be spelled in a test that would run against the real code."""


class Writer:
    """The parts that pytest and vitest share. An index is the text of an expression, or None outside collections."""

    nothing: str

    def __init__(self, shown: Demonstration, entry: Function, expected: Expectation) -> None:
        self.entry, self.expected, self.oracle = entry, expected, shown.oracle
        self.site, self.cut, self.evidence = shown.oracle.site, shown.setup.cut, shown.evidence
        self.trial = shown.evidence.trial
        self.shapes = shown.runner.shapes.made_with(self.trial.choices)
        self.uses = shown.runner.shapes.uses
        self.successors = _SUCCESSORS[self.trial.links]
        self.bound = "16 * n" if self.trial.links == "pairs" else "n"
        self.factories: dict[str, tuple[str, str]] = {}  # For each kind of numbered record, a name and its expression.
        self.classes: dict[Class, None] = {}  # Those whose real methods a made-up record needs.
        self._depth = 0

    @staticmethod
    def can_import(function: Function) -> bool:
        raise NotImplementedError

    def constant(self, value: object) -> str:
        raise NotImplementedError

    def leaf(self, kind: str, prefix: str, index: str | None) -> str:
        raise NotImplementedError

    def collection(self, kind: str, members: str, index: str, key: str, element: str) -> str:
        raise NotImplementedError

    def members(self, index: str | None, size: int | None) -> str:
        raise NotImplementedError

    def with_fields(self, base: str | Class | None, fields: Mapping[str, str], lazy: set[str]) -> str:
        raise NotImplementedError

    def function(self, name: str, result: str, index: str | None) -> str:
        """A stub. If `index` is given, `result` uses `k`: the record that the arguments name, or else that index."""
        raise NotImplementedError

    def unless_past_end(self, value: str, index: str) -> str:
        raise NotImplementedError

    def parts(self, values: list[str]) -> str:
        raise NotImplementedError

    def value(self, key: str, index: str | None, owner: str = "") -> str:
        if self._depth > _DEEPEST:
            return self.nothing
        shape = self.shapes.get(key, {"kind": "unknown"})
        index = f"following({index or 0})" if shape.get("link") else index
        if shape.get("start"):
            index = "n - 1" if self.trial.links in ("chain", "diamond") else "2"
        self._depth += 1
        try:
            text = self._value(key, shape, index, owner)
        finally:
            self._depth -= 1
        may_end = (
            shape.get("nullable")
            and shape["kind"] not in (*COLLECTIONS, "stub")
            and self.trial.links in ("chain", "diamond")
        )
        return self.unless_past_end(text, index) if may_end and index not in (None, "0") else text

    def _value(self, key: str, shape: dict[str, Any], index: str | None, owner: str) -> str:
        kind = shape["kind"]
        if kind in ("constant", "default", "last"):
            return self.constant(shape.get("value"))
        if kind == "tuple":
            return self.parts([self._field(key, index, f"{key}<{place}>") for place in range(shape["arity"])])
        if kind == "stub":
            return self._stub(key, index, owner)
        if kind in COLLECTIONS:
            return self._collection(key, shape, index)
        if kind == "record":
            return self.record(key, index)
        index = "0" if index and self.trial.keys == "tied" else "0" if index is None and self.trial.walking else index
        index = "1" if shape.get("later") else index
        prefix = re.sub(r"\W", "", key) + "-" if self.trial.keys == "disjoint" and index else ""
        return self.leaf(kind, prefix, None if kind == "number" and _NAME.fullmatch(key) else index)

    def _field(self, owner: str, index: str | None, key: str) -> str:
        shape = self.shapes.get(key, {"kind": "unknown"})
        is_leaf = shape["kind"] not in (*COLLECTIONS, "stub", "tuple", "record")
        leads_on = is_leaf or (shape["kind"] == "record" and (shape.get("nullable") or owner == key))
        if leads_on and self.trial.walking and not _IDENTITY.search(key):
            index = f"following({index or 0})"
        return self.value(key, index, owner)

    def fields(self, key: str, index: str | None, base: str | Class | None) -> str:
        real = {each.name for members in self.cut.classes.values() for each in members}
        native = (
            dir({"list": list, "set": set, "dict": dict}.get(self.shapes[key]["kind"], object))
            if self.site.is_python
            else ()
        )
        names = [str(each) for each in self.uses[key]["field"] if _NAME.fullmatch(str(each)) and each not in native]
        names = [name for name in names if name not in real and (self.site.is_python or not isinstance(base, str))]
        fields = {name: self._field(key, index, f".{name}") for name in names}
        lazy = {name for name, text in fields.items() if any(f"{each}(" in text for each, _ in self.factories.values())}
        return base if isinstance(base, str) and not fields else self.with_fields(base, fields, lazy)

    def record(self, key: str, index: str | None) -> str:
        owners = (
            owner
            for owner, members in self.cut.classes.items()
            if owner
            and (key in ("self", "this", "cls") or any(each.name in self.uses[key]["field"] for each in members))
        )
        owner = self.entry.owner if key in ("self", "this", "cls") else next(owners, None)
        if owner:
            self.classes[owner] = None
        if index is None:
            return self.fields(key, None, owner)
        if key not in self.factories:
            word = [*_NAME.findall(key)][-1:] or ["record"]
            name = f"{word[0].strip('$_')}{'_item' if self.site.is_python else 'Item'}"
            name += str(len(self.factories)) * any(name == taken for taken, _ in self.factories.values())
            self.factories[key] = (name, "")
            self.factories[key] = (name, self.fields(key, "i", owner))
        return f"{self.factories[key][0]}({index})"

    def _collection(self, key: str, shape: dict[str, Any], index: str | None) -> str:
        size = shape.get("size")
        if shape.get("entries") and not shape.get("table"):
            entries = (f"{self.constant(name)}: {self._field(key, index, f'.{name}')}" for name in shape["entries"])
            return "{" + ", ".join(entries) + "}"
        members = self.members(None if size == "all" else index, size if isinstance(size, int) else None)
        own = "i" if index is None and self._depth < 8 else f"j{self._depth}"
        own = own if index is None or not re.search(rf"\b{own}\b", index) else "j"
        element = (
            self.value(key if key.endswith("[][][]") else f"{key}[]", own)
            if not key.endswith("[][][]")
            else self.nothing
        )
        made = self.collection(shape["kind"], members, own, self.value(key + "{}", own), element)
        if shape["kind"] == "dict" and index is None and "outer" in self.uses[f"{key}[]"]:  # Looked up by a parameter.
            start = f'"k": {self.value(f"{key}[]", None)}'
            made = f"{{{start}, {'**' if self.site.is_python else '...'}{made}}}"
        if shape["kind"] == "dict" and None in self.uses[key]["entry"] and self.site.is_python and size != 0:
            made = self.with_fields(made, {"__missing__": self.function("", self.value(f"{key}[]", "k"), "0")}, set())
        return self.fields(key, index, made)

    def _stub(self, key: str, index: str | None, owner: str) -> str:
        prefixed = f"{''.join(_NAME.findall(owner)[-1:])}{key}()"
        result = prefixed if prefixed in self.shapes else f"{key}()"
        uses = self.uses[result].keys()
        is_lookup = "inner" in uses and (self.trial.walking or "outer" not in uses) and uses - {"inner", "outer"}
        if is_lookup or self.shapes.get(result, {}).get("link"):
            return self.function(key.lstrip("."), self.value(result, "k"), index or "0")
        return self.function(key.lstrip("."), self.value(result, None), None)

    def outside_names(self) -> Iterator[tuple[Module, str]]:
        """The top-level names that were stubs or input, each with a file that has it."""
        parameters = {each.name for each in self.entry.parameters}
        members = [*self.cut.definitions.values(), *(each for members in self.cut.classes.values() for each in members)]
        modules = dict.fromkeys([self.cut.module, *(each.module for each in members)])
        for key in self.shapes:
            if _NAME.fullmatch(key) and key not in parameters and self.shapes[key]["kind"] != "unknown":
                yield from ((module, key) for module in modules if key in module.variables)

    @property
    def title(self) -> str:
        return f"{self.entry.name} {self.expected.goal}"


def needed(blocks: Mapping[str, str], code: str) -> list[str]:
    """The helpers that the code calls, and those that they call, in the order given."""
    found: set[str] = set()
    while more := {name for name in blocks.keys() - found if re.search(rf"(?<![\w.$]){name}\b", code)}:
        found |= more
        code += "".join(blocks[name] for name in more)
    return [text for name, text in blocks.items() if name in found]
