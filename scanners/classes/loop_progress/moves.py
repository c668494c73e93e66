"""What moves a loop on: the writes to what its tests read."""

from scanners.cost.facts import Project
from scanners.lanes.quirks import Quirk
from scanners.lanes.tree import (
    Assign,
    Call,
    Field,
    If,
    Loop,
    Name,
    Node,
)
from scanners.resolve.flow import loops_around
from scanners.resolve.variables import Write


class Moves:
    def __init__(self, loop: Loop, project: Project) -> None:
        self._loop, self._project = loop, project
        self._library, self._variables = project.library, project.variables
        self._own = [each for each in loop.walk() if next(loops_around(each), None) is loop]
        calls = (each for each in self._own if isinstance(each, Call) and each.receiver)
        self._setters = [each for each in calls if self._library.quirk(each) in (Quirk.SETS_PART, Quirk.IN_PLACE)]
        exits = (each.test for each in self._own if isinstance(each, If))
        self._tests = list(filter(None, (loop.test, *exits)))
        tested = (part for test in self._tests for part in self._sources(test))
        changed = (write for each in tested if isinstance(each, Name | Field) for write in self._moves(each))
        self._writes = list({each.node: each for each in changed}.values())  # Those to what the loop's tests read.

    def _moves(self, node: Node) -> list[Write]:
        setting = (each for each in self._setters if self._variables.same(each.receiver or each, node))
        return [*self._variables.writes_in(self._loop, node), *(Write("extend", each, node, None) for each in setting)]

    def _sources(self, node: Node) -> list[Node]:
        """The parts of the expression, and of the values that the loop gives to its names."""
        parts = dict.fromkeys(node.walk())
        pending = list(parts)
        for part in pending:
            made = (each.node for each in self._project.flow.reaching(part)) if isinstance(part, Name) else ()
            for each in (
                each for one in made if isinstance(one, Assign) and self._loop.holds(one) for each in one.walk()
            ):
                if each not in parts:
                    parts[each] = None
                    pending.append(each)
        return pending

    def _starts(self, node: Node) -> list[Node]:
        """The values that a variable has before the loop."""
        definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
        before = [each.node for each in definitions if each.node.end <= self._loop.start][-1:]
        return [getattr(each, "value", None) or getattr(each, "target", None) or each for each in before]

    def _is_steady(self, node: Node) -> bool:
        return not self._project.variance.varies(node, self._loop) and not any(
            self._moves(each) for each in node.walk() if isinstance(each, Name | Field)
        )
