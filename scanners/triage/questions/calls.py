"""What does it run? The project's own functions below it, nearest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.engine.code import Code
from scanners.lanes.tree import Call, Function, Loop, Node
from scanners.resolve.flow import loops_around

_MOST_FUNCTIONS = 80


@dataclass(frozen=True)
class Step:
    function: Function
    site: Node  # The call; or where it is named as a decorator, as middleware or as a callback.
    above: "Step | None"
    is_wrapper: bool = False  # It runs before the root, around it.

    @property
    def depth(self) -> int:
        return 1 + (self.above.depth if self.above else 0)

    @property
    def loops(self) -> tuple[Loop, ...]:
        """Those that repeat it, innermost first."""
        return (*loops_around(self.site), *(self.above.loops if self.above else ()))

    @property
    def name(self) -> str:
        function = self.function
        return function.owner.name if function.owner and function.role == "constructor" else function.qualified_name


def steps_from(code: Code, roots: Sequence[Function], depth: int) -> Iterator[Step]:
    """Each function by its shortest chain of calls, and again by the shortest that a loop repeats."""
    seen = {(each, is_repeated) for each in roots for is_repeated in (False, True)}
    pending: list[tuple[Function, Step | None]] = [(each, None) for each in roots]
    for function, above in pending:
        wrappers = [] if above else list(_wrappers(code, function))
        for site in (*wrappers, *sorted(function.body.find(Call), key=lambda each: each.callee.end)):
            callee = _run_at(code, site)
            step = Step(callee, site, above, site in wrappers) if callee and callee.is_unit else None
            if callee and step and (callee, bool(step.loops)) not in seen and len(seen) < _MOST_FUNCTIONS:
                seen.add((callee, bool(step.loops)))
                yield step
                pending += [(callee, step)] * (step.depth < depth and not step.is_wrapper)


def _wrappers(code: Code, function: Function) -> Iterator[Node]:
    """Its decorators, the middleware beside it in its route, and the dependencies that its parameters ask for."""
    yield from function.decorators
    if entry := code.project.entries.of(function):
        yield from (
            each for each in (entry.registration.args if entry.registration else ()) if not each.holds(function)
        )
        asked = (each.default for each in function.parameters if isinstance(each.default, Call))
        yield from (argument for each in asked for argument in each.args)


def _run_at(code: Code, site: Node) -> Function | None:
    calls = code.project.calls
    if not isinstance(site, Call):
        found = calls.meaning(site)
    elif not (found := calls.callee(site) or calls.guess(site)) and site.receiver:
        found = calls.meaning(site.receiver)  # As in `send_mail.delay(…)`.
    return found if isinstance(found, Function) and (isinstance(site, Call) or found.role != "getter") else None
