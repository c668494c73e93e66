"""What a Rails action leaves in its instance variables, with the filters before it and the methods that it calls."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scanners.lanes.tree import Assign, Block, Call, Class, Exit, Field, Function, Node, Pattern, Step, This
from scanners.resolve.flow import runner
from scanners.schema.queries.containers import part
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import Frame, Value, Values, join, record
from scanners.schema.readers.declarations import text_of, texts_of

FORMATS = ("html", "json", "js", "turbo_stream", "xml", "atom", "rss", "text", "csv", "api")
_FILTER = re.compile(r"(prepend_|append_)?before_(action|filter)")


class _Setting(NamedTuple):
    name: str
    assign: Assign
    steps: tuple[Step, ...]
    frame: Frame
    is_sure: bool  # It runs on every path to the view, and so replaces what was there.


def controller_name(path: str) -> str:
    """Such as "admin/users"; empty for a file of another kind."""
    found = re.search(r"(?:^|/)controllers/(.+)_controller\.rb$", path)
    return found[1] if found else ""


def format_around(node: Node) -> str:
    """The format of the `respond_to` branch that holds the node, if any."""
    calls = (each.parent for each in node.ancestors() if isinstance(each, Function))
    return next((each.name for each in calls if isinstance(each, Call) and each.name in FORMATS), "")


class Actions:
    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._names = evaluation.project.names

    def variables(self, frame: Frame, until: Node | None, format_: str) -> Values:
        """The record of them at a `render`, or at the action's end."""
        while frame.outer:
            frame = frame.outer
        action = frame.function
        filters = (self._evaluation.frame(each, frame.this) for each in self.filters(action))
        settings = [each for before in filters for each in self._settings(before, None, format_)]
        found: dict[str, list[_Setting]] = {}
        for each in (*settings, *self._settings(frame, until, format_)):
            found[each.name] = [each] if each.is_sure else [*found.get(each.name, ()), each]
        return record(((name, join(self._values(each))) for name, each in found.items()), action)

    def filters(self, action: Function) -> Iterator[Function]:
        owner = action.owner
        for cls in reversed(self._names.lineage(owner)) if owner else ():
            for call in (each for each in cls.decorators if isinstance(each, Call) and _FILTER.fullmatch(each.name)):
                only, left_out = call.keyword("only"), call.keyword("except")
                if owner and (only is None or action.name in texts_of(only)) and action.name not in texts_of(left_out):
                    yield from self._methods(owner, call.args)

    def _methods(self, owner: Class, given: Sequence[Node]) -> Iterator[Function]:
        found = (each if isinstance(each, Function) else self._names.member(owner, text_of(each)) for each in given)
        return (each for each in found if isinstance(each, Function))

    def _values(self, settings: Sequence[_Setting]) -> Iterator[Value]:
        for each in settings:
            values = self._evaluation.value(each.assign, each.frame)
            for step in each.steps:
                values = part(values, step, each.assign)
            yield from values

    def _settings(
        self, frame: Frame, until: Node | None, format_: str, entered: set[Function] | None = None
    ) -> Iterator[_Setting]:
        function, entered = frame.function, entered or {frame.function}
        nodes = (each for each in function.body.walk() if until is None or each.end <= until.start)
        relevant = (each for each in nodes if isinstance(each, Assign) or _is_own_call(each))
        for node in sorted(relevant, key=lambda each: each.end):
            if format_around(node) not in ("", format_):
                continue
            home = frame if runner(node) is function else self._evaluation.root(runner(node))
            holder = node.parent.parent if isinstance(node.parent, Exit) else node.parent
            is_sure = holder is function or (isinstance(holder, Block) and holder.holds(until or function.body))
            if isinstance(node, Assign):
                yield from (
                    _Setting(name, node, steps, home, is_sure and not node.op) for name, steps in _targets(node.target)
                )
            elif isinstance(node, Call | Field):
                for callee in (each.frame for each in self._evaluation.effect(node, home).entered):
                    if callee.function in entered:
                        continue
                    entered.add(callee.function)
                    inner = self._settings(callee, None, format_, entered)
                    yield from (each._replace(is_sure=each.is_sure and is_sure) for each in inner)


def _is_own_call(node: Node) -> bool:
    if isinstance(node, Call):
        return isinstance(node.receiver, This)
    is_callee = getattr(node.parent, "callee", None) is node
    return isinstance(node, Field) and isinstance(node.owner, This) and not is_callee


def _targets(target: Node, steps: tuple[Step, ...] = ()) -> Iterator[tuple[str, tuple[Step, ...]]]:
    if isinstance(target, Field) and isinstance(target.owner, This):
        yield f"@{target.name.lstrip('@')}", steps
    elif isinstance(target, Pattern):
        for step, inner in target.parts:
            yield from _targets(inner, steps if step is None else (*steps, step))
