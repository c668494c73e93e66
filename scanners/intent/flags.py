"""Tags the constants at the top of a file that switch code on or off."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.index.symbols import cite
from scanners.intent.model import Judgement, Smell, essential
from scanners.intent.study import Part, Study
from scanners.intent.values import Value, truth, value_of
from scanners.intent.wording import ticked
from scanners.lanes.binding import Variable
from scanners.lanes.tree import Assign, Constant, Name, Node
from scanners.resolve.flow import is_tested


class Flags:
    def __init__(self, study: Study) -> None:
        self._study = study

    def parts(self) -> Iterator[Part]:
        names = (name for function in self._study.functions for name in function.body.find(Name) if is_tested(name))
        for flag in dict.fromkeys(filter(None, map(_flag, names))):
            definition, others = flag.definitions[0].node, self._other_uses(flag)
            if others and not self._study.is_inside(others[0]):
                judgement = essential("Other code sets it or hands it on.", cite(others[0]))
                yield Part(flag.name, "flag", definition, judgement)
            elif not others:
                yield Part(flag.name, "flag", definition, self.judge(flag, "it has one value"), [definition])

    def decide(self, test: Node) -> tuple[bool, Variable] | None:
        """The outcome of a test that a flag settles, and the flag."""
        flags = {flag for name in test.find(Name) if (flag := _flag(name)) and not self._other_uses(flag)}
        if len(flags) != 1:
            return None
        flag = flags.pop()

        def lookup(node: Node) -> Value | None:
            is_flag = isinstance(node, Name) and node.variable is flag
            return value_of(self._study.project, _first_value(flag) if is_flag else node)

        outcome = truth(test, lookup)
        return None if outcome is None else (outcome, flag)

    def judge(self, flag: Variable, consequence: str) -> Judgement:
        claim = f"Nothing changes {ticked(flag.name)}: {consequence}."
        return self._study.proven(flag, Smell.ONE_VALUE, claim, cite(flag.definitions[0].node))

    def _other_uses(self, flag: Variable) -> list[Node]:
        """All but the tests of it in its own file."""
        nodes = (each.node for each in self._study.sites(flag))
        return [each for each in nodes if not (_is_only_tested(each) and each.module is flag.function.home)]


def _is_only_tested(node: Node) -> bool:
    return is_tested(node) and not isinstance(node.parent, Assign)


def _first_value(variable: Variable) -> Node | None:
    made = variable.definitions[0]
    return made.node.value if isinstance(made.node, Assign) and not made.steps else None


def _flag(name: Name) -> Variable | None:
    variable = name.variable
    if variable is None or not variable.is_top_level or len(variable.definitions) != 1:
        return None
    value = _first_value(variable)
    return variable if isinstance(value, Constant) and isinstance(value.value, bool) else None
