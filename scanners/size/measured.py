"""Finds a model's table among the measured sizes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scanners.measurements import Group, MeasuredTable
from scanners.resolve.facts import CodeFacts
from scanners.schema.tables import Relation, Table
from scanners.size.evidence import LARGE
from scanners.size.extent import Evidence, Extent, Scale
from scanners.size.table_names import words_of


class Measured:
    def __init__(self, project: CodeFacts) -> None:
        sizes = project.options.sizes
        self._headroom = project.options.headroom
        self._date = sizes.date if sizes else None
        self._exact = {each.name.lower(): each for each in sizes.tables} if sizes else {}
        self._unmeasured = {name.lower() for name, _ in sizes.unmeasured} if sizes else set()
        self._by_words: dict[str, list[str]] = defaultdict(list)
        for name in (*self._exact, *self._unmeasured):
            self._by_words["".join(words_of(name))].append(name)

    def of(self, table: Table, keys: Sequence[str], relation: Relation | None, otherwise: Extent) -> Extent:
        """The measured extent of the rows that match the keys. A floor counts only if high, a ceiling only if low."""
        measured = self._table(table.sql_name) if self._exact else None
        groups = [(measured, each) for each in self._groups(measured, table, keys)] if measured else []
        if relation and relation.through and self._exact and (links := self._table(relation.through)):
            owner = relation.owner.sql_name.lower()
            own = [each for each in links.groups if each.parent.lower() == owner]
            groups += [(links, max(own, key=lambda each: each.rows))] if own else []
        exact = [each for each in groups if each[1].bound == "about" and each[1].rows]
        if exact:
            return self._of_group(*min(exact, key=lambda each: each[1].rows), otherwise)
        if measured is None or not measured.rows:  # An empty table is new, and may yet fill.
            return otherwise
        if not otherwise.parent:
            return self._extent(measured.rows, f"`{measured.name}` has about {measured.rows:,} rows", otherwise)
        floors = [each for each in groups if each[1].bound == "at_least" and each[1].rows * self._headroom >= LARGE]
        if floors and len(groups) == 1:
            return replace(self._of_group(*floors[0], otherwise), rows=None, most=None)
        ceiling = min([measured.rows, *(group.rows for _, group in groups if group.bound == "at_most")])
        if ceiling * self._headroom < LARGE:
            return self._extent(ceiling, f"they are at most {ceiling:,} of the rows in `{measured.name}`", otherwise)
        return otherwise

    def _of_group(self, table: MeasuredTable, group: Group, otherwise: Extent) -> Extent:
        parent = " ".join(words_of(otherwise.parent or group.column))
        words = f"the largest {parent} has {group.bound.replace('_', ' ')} {group.rows:,} rows in `{table.name}`"
        return self._extent(group.rows, words, otherwise)

    def _extent(self, rows: int, words: str, otherwise: Extent) -> Extent:
        most = rows * self._headroom
        scale = Scale.MANY if most >= LARGE else Scale.UNKNOWN
        return Extent(
            scale, Evidence.MEASURED, f"{words}, measured {self._date}", None, False, otherwise.parent, rows, most
        )

    def _table(self, name: str) -> MeasuredTable | None:
        """Where the schema gives only a model's name, its one spelling in the database, as `order_lines`."""
        name = name.rpartition(".")[2]
        if name.lower() in self._exact or name.lower() in self._unmeasured:
            return self._exact.get(name.lower())
        alike = self._by_words.get("".join(words_of(name)), ())
        return self._exact.get(alike[0]) if len(alike) == 1 else None

    def _groups(self, measured: MeasuredTable, table: Table, keys: Sequence[str]) -> list[Group]:
        relations = (table.declared.get(key) for key in keys)
        columns = [*(each.key for each in relations if each), *map(table.columns.get, keys)]
        spellings = {"".join(words_of(each)) for each in (*keys, *(each.sql_name for each in columns if each))}
        return [each for each in measured.groups if "".join(words_of(each.column)) in spellings]
