"""What was done in place to the object in a variable: elements added, relations loaded, a builder extended."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from scanners.lanes.binding import Variable
from scanners.lanes.orm import Form
from scanners.lanes.tree import ELEMENT, Assign, Block, Call, Exit, Field, Index, Loop, Name, Node, Pair
from scanners.resolve.variables import Access, Write, step_of
from scanners.schema.queries.containers import elements
from scanners.schema.queries.values import (
    Entry,
    Frame,
    Given,
    Holder,
    How,
    Load,
    Opaque,
    Stored,
    Value,
    Values,
    join,
    listing,
    only,
)

if TYPE_CHECKING:
    from scanners.schema.queries.evaluation import Evaluation


class Changes:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._is_written: dict[Variable, bool] = {}

    def applied(self, values: Values, variable: Variable, name: Name, frame: Frame) -> Values:
        if only(Stored, values):
            return self._stepped(values, variable, name, frame)
        if _is_written_through(name) or not any(isinstance(each, Holder | Opaque | Given) for each in values):
            return values
        if variable not in self._is_written:
            self._is_written[variable] = any(map(_is_written_through, variable.uses))
        if not self._is_written[variable]:
            return values
        writes = self._evaluation.project.variables.writes(Access(variable), name)
        return self.filled(values, ((access.steps, write, frame) for access, write in writes))

    def filled(self, values: Values, writes: Iterable[tuple[tuple[str | int, ...], Write, Frame]]) -> Values:
        """The container with all that the writes put into it. Each has the steps to its target."""
        added = tuple(entry for steps, write, frame in writes for entry in self._entries(steps, write, frame))
        if not added:
            return values
        holders = only(Holder, values)
        is_map = any(each.is_map for each in holders) or (not holders and any(each.step != ELEMENT for each in added))
        kept = (entry for each in holders for entry in each.entries)
        return (Holder((*kept, *added), is_map), *(each for each in values if not isinstance(each, Holder)))

    def _entries(self, steps: tuple[str | int, ...], write: Write, frame: Frame) -> Iterator[Entry]:
        evaluation, node = self._evaluation, write.node
        if not steps and write.effect == "extend" and isinstance(node, Call):  # `context.update(books=books)`
            yield from (
                Entry(each.name or ELEMENT, evaluation.value(each.value, frame), each.value) for each in node.named
            )
        if write.value is None or len(steps) > 1 or (not steps and isinstance(node, Assign)):
            return
        if write.effect not in ("set", "add", "extend") or isinstance(write.value, Pair):
            return
        values = evaluation.value(write.value, frame)
        if write.effect == "set":
            yield Entry(steps[0] if steps else ELEMENT, values, write.value)
        elif steps:
            yield Entry(steps[0], listing(values if write.effect == "add" else elements(values, node), node), node)
        elif write.effect == "extend":
            yield from evaluation.containers.spread(values, node, any(each.is_map for each in only(Holder, values)))
        else:
            is_keyed = write.key is not None and write.key is not write.value
            yield Entry(step_of(write.key) if write.key and is_keyed else ELEMENT, values, write.value)

    def _stepped(self, values: Values, variable: Variable, name: Name, frame: Frame) -> Values:
        """Each earlier use sees those before it, so the last one that changes the object has them all."""
        defined = max((each.node.start for each in variable.definitions if each.node.start < name.start), default=0)
        assigned: set[str] = set()
        for use in reversed([each for each in variable.uses if defined < each.start < name.start]):
            assigned.update(_assigned_through(use))
            if changed := self._changed_by(use, values, frame):
                values = changed
                break
        values = tuple(self._expired(each, defined, name) for each in values)
        return tuple(_with(each, assigned) for each in values) if assigned else values

    def _expired(self, rows: Value, since: int, name: Name) -> Value:
        """A list of rows as a commit leaves it, if one surely comes between its assignment and this use."""
        if not (isinstance(rows, Stored) and rows.form is Form.ROWS and rows.orm.expiring and not rows.is_plain):
            return rows
        before = (each for block in name.ancestors() if isinstance(block, Block) for each in block.statements)
        calls = (each for each in before if isinstance(each, Call) and since < each.start and each.end <= name.start)
        commit = next((each for each in calls if each.name in rows.orm.expiring and each.scope is name.scope), None)
        if commit is None or self._evaluation.project.index.first_match(rows.orm.keeps_rows, name.module.lane):
            return rows
        return replace(rows, expired_by=commit, loads=frozenset(each for each in rows.loads if each.how is How.UNSURE))

    def _changed_by(self, use: Name, values: Values, frame: Frame) -> Values:
        call: Node = use
        while isinstance(above := call.parent, Field | Call) and (isinstance(above, Field) or above.callee is call):
            call = above
        call = use.parent if call is use and isinstance(use.parent, Call) else call
        if not (isinstance(call, Call) and isinstance(call.parent, Block)):
            return ()
        stored = only(Stored, values)
        builds = any(each.orm.builds_in_place and each.form is Form.QUERY for each in stored)
        if not (builds or self._evaluation.messages.works_in_place(call, stored[0].orm)):
            return ()
        origins = {(each.origin, each.form) for each in stored}
        return join(
            each for each in only(Stored, self._evaluation.value(call, frame)) if (each.origin, each.form) in origins
        )


def _is_written_through(use: Name) -> bool:
    """Whether the use may change what the variable holds, going by its place alone."""
    node: Node = use
    while isinstance(above := node.parent, Field | Index) and above.owner is node:
        node = above
    above = node.parent
    if isinstance(above, Call) and above.callee is node and node is not use:
        return not isinstance(above.parent, Loop | Assign | Exit | Call | Pair)
    return node is not use and isinstance(above, Assign) and above.target is node


def _assigned_through(use: Name) -> Iterator[str]:
    """The fields that are set on the object, or on each of its elements: a relation that is set is loaded."""
    above = use.parent
    if isinstance(above, Field) and isinstance(above.parent, Assign) and above.parent.target is above:
        yield above.name
    elif isinstance(above, Loop) and above.source is use and isinstance(above.target, Name) and above.target.variable:
        inside = (each for each in above.target.variable.uses if above.holds(each) and each is not above.source)
        yield from (name for each in inside if not isinstance(each.parent, Loop) for name in _assigned_through(each))


def _with(value: Value, names: set[str]) -> Value:
    if not isinstance(value, Stored):
        return value
    return replace(value, loads=value.loads | {Load((each,)) for each in names})
