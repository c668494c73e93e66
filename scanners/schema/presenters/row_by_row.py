"""Calls that take a list and still send a statement for each row: TypeORM's `save`, Eloquent's `createMany`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.lanes.orm import Form
from scanners.lanes.tree import ELEMENT, Call, Node
from scanners.schema.presenters.reading import Reading
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.messages import meanings
from scanners.schema.queries.values import Frame, Holder, Stored, Values, only
from scanners.schema.readers.declarations import is_true
from scanners.schema.readers.scripts import option


class RowByRow(Reading):
    def _condition(self, call: Call) -> str:
        readers = self.evaluation.catalogue.readers(call.module.lane)
        known = (each.per_row for reader in readers for each in meanings(reader.orm, call.name, call))
        return next(filter(None, known), "")

    def inputs(self, call: Call) -> Sequence[Node]:
        condition = self._condition(call) if call.args else ""
        if condition == "changed":
            return call.args[:2]
        return call.args[:1] if condition == "always" or (condition and is_true(option(call, condition))) else ()

    def at_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        for given in self.inputs(call):
            rows = self.evaluation.value(given, frame)
            if self._condition(call) != "changed" or _are_fetched(rows):
                repetition = Repetition(call, rows, frame.function, given=given)
                for statement in self.evaluation.effect(call, frame).statements:
                    yield replace(statement, keys=None, hooks=True).repeated(repetition)


def _are_fetched(values: Values) -> bool:
    """New rows may go into one INSERT, but each that exists takes an UPDATE of its own."""
    held = (each for holder in only(Holder, values) if not holder.is_map for each in only(Stored, holder.at(ELEMENT)))
    return any(each.form is Form.ROWS for each in only(Stored, values)) or any(map(_was_listed, held))


def _was_listed(row: Stored) -> bool:
    """By a query of its own. The parts that are saved along with their parent are most often new."""
    return row.is_listed and row.ran is not None and not row.path


PRESENTER = RowByRow
