"""Reads models that a call defines under a name, in place of a class or beside one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from scanners.lanes.tree import Assign, Call, Class, Field, Function, Node
from scanners.schema.readers.declarations import text_of
from scanners.schema.tables import Reader, Table


class DefinedReader(Reader):
    definitions = ""  # Source text of such a call; group 1 is the name that it gives.

    def defines(self, call: Call) -> bool:
        raise NotImplementedError

    @cached_property
    def _homes(self) -> dict[str, str]:
        """The file that defines each name."""
        found = self.project.index.found(self.definitions, self.lane.name) if self.definitions else {}
        return {name: path for path, names in reversed(found.items()) for name in names}

    @cached_property
    def _classes(self) -> dict[str, str]:
        found = self.project.index.found(r"\bclass (\w+)\s+extends\b", self.lane.name)
        declaring = self.project.index.files_matching(self.model_files, self.lane.name)
        return {name: path for path in reversed(declaring) for name in found.get(path, ())}

    @cached_property
    def _defined(self) -> dict[str, tuple[Table, Call] | None]:
        return {}

    def _nodes_in(self, path: str | None) -> Iterator[Node]:
        """A model is often made inside the function that its file exports."""
        module = self.project.index.module(path) if path else None
        for region in (module.main, *module.units) if module else ():
            yield from region.home.nodes_of(region)

    def _lookup(self, name: str) -> tuple[Table, Call] | None:
        if name not in self._defined:
            calls = (each for each in self._nodes_in(self._homes.get(name)) if isinstance(each, Call))
            call = next(
                (each for each in calls if each.args and text_of(each.args[0]) == name and self.defines(each)), None
            )
            self._defined[name] = (Table(self, name, None, call.module.path, call.line), call) if call else None
        return self._defined[name]

    def definition(self, table: Table) -> Call | None:
        found = self._lookup(table.name)
        return found[1] if found else None

    def declared(self, name: str) -> Table | None:
        """The model that is registered under the name, whatever the case of its first letter."""
        for spelled in dict.fromkeys([name, name[:1].swapcase() + name[1:]]):
            nodes = self._nodes_in(self._classes.get(spelled))
            cls = next((each for each in nodes if isinstance(each, Class) and each.name == spelled), None)
            if table := cls and self.of_class(cls):
                return table
            if found := self._lookup(spelled):
                return found[0]
        return None

    def named(self, name: str, near: str = "") -> Table:
        return self.declared(name) or super().named(name, near)

    def made_by(self, node: Node) -> Table | None:
        name = text_of(node.args[0]) if isinstance(node, Call) and node.args and self.defines(node) else ""
        return self.named(name) if name else None

    def all_tables(self) -> Iterator[Table]:
        return filter(None, map(self.declared, {**self._classes, **self._homes}))

    def tables_naming(self, word: str) -> Iterator[Table]:
        holding, homes = set(self.project.index.files_with(word, self.lane)), {**self._classes, **self._homes}
        return filter(None, (self.declared(name) for name, path in homes.items() if path in holding))

    def scope(self, table: Table, name: str, on_query: bool) -> Function | None:
        """A static method, of the class or assigned beside the definition: `Trip.recent = function`."""
        if table.model:
            method = self.project.names.member(table.model, name)
            return method if isinstance(method, Function) and method.role == "static" else None
        call = self.definition(table)
        for field in call.module.mentions(name) if call else ():
            assign = field.parent
            is_static = isinstance(field, Field) and getattr(field.owner, "name", "") not in ("prototype", "methods")
            if is_static and isinstance(assign, Assign) and isinstance(assign.value, Function):
                return assign.value
        return None
