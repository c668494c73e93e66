"""What the queries of one function or class ask to have loaded."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple

from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Class, Function, Node
from scanners.resolve.flow import runner
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.loads import table_at
from scanners.schema.queries.values import How, Stored, only
from scanners.schema.tables import Loading, Path, Table


class Ask(NamedTuple):
    call: Call  # The first that gives the query with this load.
    query: Stored
    path: Path
    is_column: bool

    @property
    def owner(self) -> Table | None:
        """The table that has the relation or the column."""
        return table_at(self.query.table, self.path[:-1])

    @property
    def spares_statements(self) -> bool:
        """Whether reading it would otherwise query. In some ORMs the field just stays empty."""
        if self.is_column:
            return self.query.orm.defers_columns
        relation = self.owner.relation(self.path[-1]) if self.owner else None
        return relation.loading is Loading.LAZY if relation else self.query.orm.defers_columns


class Asked:
    def __init__(self, holder: Function | Class, evaluation: Evaluation, among: Callable[[Node], bool] = bool) -> None:
        nodes = holder.walk() if isinstance(holder, Function) else (n for each in holder.members for n in each.walk())
        calls = sorted((each for each in nodes if isinstance(each, Call) and among(each)), key=lambda each: each.end)
        self._given = [
            (call, query)
            for call in calls
            for query in only(Stored, evaluation.value(call, evaluation.root(runner(call))))
            if query.form is not Form.HANDLE and not query.path
        ]

    @property
    def loads(self) -> list[Ask]:
        return list({(each.query.table, each.path): each for each in reversed(list(self._asks()))}.values())

    def has(self, ask: Ask) -> bool:
        """Whether it asks for the same as another revision does. Two tables may each have a relation of one name."""
        # complexity-bot: ignore[CX-5] the eager loads of one function are few
        tables = (each.query.table for each in self._asks() if each.path == ask.path)
        return any(not (each and ask.query.table) or each.name == ask.query.table.name for each in tables)

    def _asks(self) -> Iterator[Ask]:
        for call, query in self._given:
            for load in sorted(query.loads, key=lambda each: each.path):
                if load.path and load.how in (How.LOADED, How.PARTLY, How.ONLY):
                    yield Ask(call, query, load.path, load.how is How.ONLY)

    def lists(self, table: Table | None) -> list[Stored]:
        """The last state of each query that gives many rows of a table of that name, as another revision has it."""
        latest: dict[Node, Stored] = {query.origin: query for _, query in self._given}
        return [
            each
            for each in latest.values()
            if each.is_many
            and (each.beside or not each.is_plain)
            and (each.table and each.table.name) == (table and table.name)
        ]
