"""Where code may read a field of a query's rows, going by names alone. It serves where the rows cannot be followed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scanners.lanes.tree import Call, Class, Constant, Field, Function, Member, Name, Node, Parameter, This
from scanners.resolve.flow import runner
from scanners.resolve.names import declared_in
from scanners.schema.presenters import presenters_for
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import Attribute, Given, Instance, Opaque, Stored, only
from scanners.schema.readers.declarations import text_of
from scanners.schema.tables import Table
from scanners.usage.facts import UsageFacts

_MOST_REGIONS = 200
_ON_EVERY_PAGE = ("request", "user", "view", "form")  # What frameworks put in a template's context.


class PossibleReads:
    """Of one field of one table, which may be unknown."""

    def __init__(self, name: str, table: Table | None, project: UsageFacts) -> None:
        self.is_cut_short = False
        self._name = name
        self._table = table
        self._project = project
        self._evaluation = project.shared(Evaluation)
        self._holders: set[Class] = set()

    def near(self, holder: Function | Class) -> list[Node]:
        """In the code that the holder of the query names, or is named by, and so on. The nearest comes first."""
        regions = list(dict.fromkeys(self._starts(holder)))
        self._holders = {each for each in regions if isinstance(each, Class)}
        found: dict[Node, None] = {}
        for region in regions:
            for node in region.walk():
                if self._is_read(node):
                    found[node] = None
                elif len(regions) < _MOST_REGIONS:
                    regions += [each for each in self._named_by(node) if each not in regions]
        self.is_cut_short = len(regions) >= _MOST_REGIONS
        return list(found)

    def _starts(self, holder: Function | Class) -> Iterator[Function | Class]:
        yield holder
        users = self._project.calls.references(holder) if isinstance(holder, Function) else ()
        for each in (holder, *(user.node for user in users)):
            owner = each if isinstance(each, Class) else declared_in(each)
            if owner and not self._evaluation.catalogue.of_class(owner):
                yield from self._project.names.lineage(owner)
            elif each.scope is not each.module.main:
                yield each.scope.unit

    def _named_by(self, node: Node) -> Iterator[Function | Class]:
        if isinstance(node, Constant):
            yield from (
                part for each in presenters_for(self._project, node.module.lane) for part in each.named_by(node)
            )
        model = self._table.model if self._table else None
        for word in _words(node) if model else ():
            method = self._project.names.member(model, word) if model else None
            yield from [method] if isinstance(method, Function) else ()
        if isinstance(node, Name | Field) and not node.module.is_template:
            symbol = self._project.names.symbol(node)
            is_part = node.scope is node.module.main  # A class names its columns and panels in its own body.
            if isinstance(symbol, Function) or (
                isinstance(symbol, Class)
                and (self._describes_rows(symbol) or (is_part and not self._evaluation.catalogue.of_class(symbol)))
            ):
                yield symbol

    def _describes_rows(self, cls: Class | None) -> bool:
        return cls is not None and any(
            each.describes_rows(cls) for each in presenters_for(self._project, cls.home.lane)
        )

    def _is_read(self, node: Node) -> bool:
        if isinstance(node, Member):
            return node.name == self._name and self._describes_rows(declared_in(node))
        if self._name not in _words(node):
            return False
        if isinstance(node, Field):
            return getattr(node.parent, "target", None) is not node and self._may_be_a_row(node.owner)
        return self._declares_a_column(node)

    def _declares_a_column(self, text: Node) -> bool:
        """A string that a class hands to a field or a column of its own, and not to a query."""
        around = list(text.ancestors())
        member = next((each for each in around if isinstance(each, Member)), None)
        calls = [each for each in around if isinstance(each, Call)]
        owner = declared_in(member) if member else None
        if not calls or not (owner in self._holders or self._describes_rows(owner)):
            return False
        return not any(map(self._evaluation.stored, calls))

    def _may_be_a_row(self, owner: Node) -> bool:
        values = self._evaluation.value(owner, self._evaluation.root(runner(owner)))
        if any(isinstance(each, Attribute | Instance) for each in values):
            return False
        if rows := only(Stored, values):
            return any(self._is_of_the_table(each) for each in rows if not each.is_class)
        return any(isinstance(each, Opaque | Given) for each in values) and self._is_handed_in(owner)

    def _is_of_the_table(self, row: Stored) -> bool:
        is_one_of_many = row.is_listed or not row.is_traced
        return is_one_of_many and (None in (row.table, self._table) or self._table in _lineage(row.table))

    def _is_handed_in(self, node: Node) -> bool:
        """Whether it starts from a loop's element or from a helper's argument, and not from the request."""
        while isinstance(node, Field) and not isinstance(node.owner, This):
            node = node.owner
        if node.module.is_template:
            return not (isinstance(node, This) or (isinstance(node, Field) and node.name in _ON_EVERY_PAGE))
        if not (isinstance(node, Name) and node.variable):
            return False
        for each in node.variable.definitions:
            entry = self._project.entries.of(each.node.scope) if isinstance(each.node, Parameter) else None
            if each.source == "element" or (each.source == "parameter" and not (entry and entry.route.path)):
                return True
        return False


def _lineage(table: Table | None) -> list[Table]:
    return list(table.reader.lineage(table)) if table else []


def _words(node: Node) -> list[str]:
    """The names that an attribute or a path in a string spells."""
    return [node.name] if isinstance(node, Field) else re.split(r"\.|(?<=[^_])__(?=[^_])", text_of(node))
