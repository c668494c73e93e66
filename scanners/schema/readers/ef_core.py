"""Reads the entities of Entity Framework: the classes that a context has a set of."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from inflection import pluralize

from scanners.index.patterns import chain, matches
from scanners.lanes.csharp.frameworks.ef_core import DATABASE_SET
from scanners.lanes.tree import Call, Class, Field, Member
from scanners.schema.readers.declarations import members_of
from scanners.schema.tables import Column, Loading, Reader, Relation, Table


class EfCoreReader(Reader):
    @cached_property
    def _sets(self) -> dict[str, str]:
        """The entity of each set, by the set's name."""
        found = self.project.index.found(r"\bDbSet<([\w.]+>\?? +\w+)", self.lane.name)
        declared = (each.partition(">") for written in found.values() for each in written)
        return {name.lstrip("? "): entity.rpartition(".")[2] for entity, _, name in declared}

    def is_model(self, cls: Class) -> bool:
        return cls.form != "interface" and cls.name in self._sets.values()

    def named(self, name: str, near: str = "") -> Table:
        modules = filter(None, map(self.project.index.module, self.project.index.files_declaring(name, self.lane)))
        tables = (self.of_class(each) for module in modules for each in module.classes if each.name == name)
        return next(filter(None, tables), None) or super().named(name, near)

    def all_tables(self) -> Iterator[Table]:
        return map(self.named, dict.fromkeys(self._sets.values()))

    def tables_naming(self, word: str) -> Iterator[Table]:
        holding = set(self.project.index.files_with(word, self.lane))
        return (each for each in self.tables if each.path in holding)

    def tables_near(self, table: Table) -> Iterable[Table]:
        return ()  # Each side of a relation declares itself.

    def sql_name(self, table: Table) -> str:
        return next((name for name, entity in self._sets.items() if entity == table.name), pluralize(table.name))

    def _target(self, member: Member) -> Table | None:
        held = member.type.args[-1] if member.type and member.type.args else member.type
        return self.named(held.name) if held and held.name in self._sets.values() else None

    def columns(self, table: Table) -> Iterator[Column]:
        plain = (each.name for each in members_of(table.model, self.project) if self._target(each) is None)
        return (Column(each, each, is_primary=each in ("Id", f"{table.name}Id")) for each in plain)

    def relations(self, table: Table) -> Iterator[Relation]:
        has_proxies = self.project.index.first_match(r"\bUseLazyLoadingProxies\(", self.lane) is not None
        for member in members_of(table.model, self.project):
            if (target := self._target(member)) and member.type:
                back = (each.name for each in members_of(target.model, self.project) if each.type)
                is_many = _is_list(member)
                yield Relation(
                    member.name,
                    table,
                    target,
                    is_many,
                    Loading.LAZY if has_proxies else Loading.NEVER,
                    key=table.columns.get(f"{member.name}Id"),
                    reverse=next((each for each in back if is_many and each == table.name), ""),
                    node=member,
                    through="".join(sorted((table.name, target.name))) if self._is_linked(member, table) else "",
                )

    def _is_linked(self, member: Member, table: Table) -> bool:
        """By convention, two entities that only list each other are joined by a table of links."""
        target = self._target(member)
        if target is None or target is table or not _is_list(member):
            return False
        back = [each for each in members_of(target.model, self.project) if self._target(each) is table]
        return bool(back) and all(map(_is_list, back))

    def receiver_of(self, call: Call) -> Table | None:
        named = call.receiver
        is_set = isinstance(named, Field) and named.name in self._sets and matches(f"{DATABASE_SET}$", chain(named))
        return self.named(self._sets[named.name]) if is_set and isinstance(named, Field) else None

    def shown_by(self, call: Call) -> Table | None:
        return self.named(call.type_args[0].name) if call.name == "Set" and call.type_args else None


def _is_list(member: Member) -> bool:
    return bool(member.type and member.type.args)


READER = EfCoreReader
