"""Reads conditions that are written as records, or as a column followed by its value, and the rows given to a write."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.lanes.orm import Orm
from scanners.lanes.tables import Kind
from scanners.lanes.tree import ELEMENT, Call, Constant, Field, Function, Node, Pair
from scanners.schema.queries.values import Entry, Frame, Holder, Literal, Stored, Values, only, texts
from scanners.schema.readers.declarations import text_of

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation

_EQUALITY = re.compile(r"""((?:\w+\.)?\w+)["`]?\s*=\s*[?$:]""")
_MEMBERSHIP = re.compile(r"(?i)\bin\s*\(?\s*[?$:]|\bany\s*\(")
_CONJUNCTIONS = ("AND", "and", "$and")
_AGGREGATE = re.compile(r"(?i)^(count|sum|avg|min|max)(All|Distinct)?$|\b(count|sum|avg|min|max)\s*\(")
Match = tuple[str, Node | None]
"""A column, perhaps after its table's name, and the list that it is matched against; with none, by equality."""


class Records:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation

    def filtered(self, query: Stored, given: Node, values: Values, frame: Frame) -> Stored:
        found = list(self._matches(given, values, query.orm, frame))
        joined = set(_joined(query))
        compared = (column.rpartition(".") for column, listed in found if listed is None)
        keys = {column for table, _, column in compared if table not in joined}
        key_list = next((listed for _, listed in found if listed), query.key_list)
        return replace(query, keys=query.keys | keys, key_list=key_list, is_filtered=True)

    def is_list(self, node: Node, values: Values) -> bool:
        is_held = any(not each.is_map for each in only(Holder, values))
        is_rows = any(each.is_many for each in only(Stored, values))
        return is_held or is_rows or self._evaluation.project.types.declared(node).kind in (Kind.LIST, Kind.SET)

    def _matches(self, given: Node, values: Values, orm: Orm, frame: Frame) -> Iterator[Match]:
        call = given.parent
        rest = call.args[call.args.index(given) + 1 :] if isinstance(call, Call) and given in call.args else []
        if isinstance(call, Call) and not rest and given is not call.args[0] and not only(Holder, values):
            return  # It is the value of the column before it.
        for text in (each.value for each in only(Literal, values) if isinstance(each.value, str)):
            yield from self._in_text(text, rest, orm, frame)
        records = [each for each in only(Holder, values) if each.is_map]
        if records and not (isinstance(call, Call) and given in call.args[1:] and isinstance(call.args[0], Constant)):
            for record in records:
                yield from (match for each in record.entries for match in self._in_entry(each, orm))
        elif isinstance(given, Call | Function):
            yield from _in_calls(given, orm)
        if not records and not rest and self.is_list(given, values):
            yield "", given

    def _in_text(self, text: str, rest: Sequence[Node], orm: Orm, frame: Frame) -> Iterator[Match]:
        """`where("id", id)`, `where("id", "in", ids)` or `where("trip.id = :id", {id})`."""
        if not re.fullmatch(r"[\w.]+", text):
            yield from ((column, None) for column in _EQUALITY.findall(text))
            lists = [*(each.value for given in rest for each in given.find(Pair)), *rest]
            yield from [("", lists[0])] if lists and _MEMBERSHIP.search(text) else []
            return
        operator = "".join(texts(self._evaluation.value(rest[0], frame))).lower() if len(rest) > 1 else "="
        if rest and (operator == "=" or operator in orm.key_lists):
            yield ".".join(text.split(".")[-2:]), None if operator == "=" else rest[-1]

    def _in_entry(self, entry: Entry, orm: Orm) -> Iterator[Match]:
        column, values, node = _name_of(entry), entry.values, entry.node
        inner = [each for holder in only(Holder, values) for each in holder.entries]
        if column in _CONJUNCTIONS:
            listed = [each for part in inner for holder in only(Holder, part.values) for each in holder.entries]
            yield from (match for each in listed for match in self._in_entry(each, orm))
        elif any(each.is_map for each in only(Holder, values)):
            for each in inner:
                name = _name_of(each)
                if name in orm.key_lists:
                    yield column, each.node
                elif name in orm.equalities:
                    yield column, None
                elif name == "id" or f"_{name}_" in f"_{column}_":  # A parent's key, or a part of a compound one.
                    yield from ((column if name == "id" else name, listed) for _, listed in self._in_entry(each, orm))
        elif isinstance(node, Call) and node.name in orm.key_lists and node.args:
            yield column, node.args[0]
        elif self.is_list(node, values):
            yield from [(column, node)] if orm.matches_bare_lists and column.lower() not in ("or", "$or") else []
        elif column != ELEMENT and not _is_operator(node, orm):
            yield column, None


def _joined(query: Stored) -> Iterator[str]:
    """The names of the tables that it joins, whose keys say nothing of how many of its own rows match."""
    joins = (each for each in query.steps if isinstance(each, Call) and "join" in each.name.lower())
    return filter(None, (_last_word(given) for each in joins for given in each.args[:2]))


def _last_word(node: Node) -> str:
    written = node.name if isinstance(node, Field) else getattr(node, "id", None) or text_of(node)
    return re.split(r"\W", written)[-1]


def _name_of(entry: Entry) -> str:
    """Also for a computed key that is an operator: `[Op.in]`."""
    pair = entry.node.parent
    return pair.key.name if isinstance(pair, Pair) and isinstance(pair.key, Field) else str(entry.step)


def _is_operator(node: Node, orm: Orm) -> bool:
    """`MoreThan(date)`."""
    source = node.module.import_names.get(node.name, "") if isinstance(node, Call) else ""
    return any(each in source for each in orm.packages.split()) and getattr(node, "name", "") not in orm.equalities


def _in_calls(condition: Node, orm: Orm) -> Iterator[Match]:
    """`and(eq(trips.driverId, id), inArray(trips.id, ids))`."""
    for call in (each for each in condition.find(Call) if len(each.args) > 1):
        column = call.args[0]
        if isinstance(column, Field) and (call.name in orm.equalities or call.name in orm.key_lists):
            yield f"{_last_word(column.owner)}.{column.name}", call.args[1] if call.name in orm.key_lists else None


def aggregates(columns: Node) -> bool:
    """Whether a list of columns holds an aggregate, so that the result has a row for each group, or only one."""
    names = (each.name if isinstance(each, Call) else getattr(each, "value", None) for each in columns.walk())
    return any(isinstance(each, str) and _AGGREGATE.search(each) for each in names)
