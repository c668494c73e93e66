"""What does it run? The project's own functions below it, nearest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.engine.code import Code
from scanners.lanes.tree import Call, Class, Collection, Field, Function, Loop, Node, Pair
from scanners.resolve.flow import loops_around, runner
from scanners.schema.queries.evaluation import Evaluation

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
    def is_before(self) -> bool:
        """Whether it is a wrapper, or one runs it."""
        return self.above.is_before if self.above else self.is_wrapper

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
        wrappers = () if above else (Step(run, site, None, True) for site, run in _wrappers(code, function))
        called = (Step(run, site, above) for site in _sites(function) for run in _run_at(code, site))
        for step in (*wrappers, *called):
            key = (step.function, bool(step.loops))
            if step.function.is_unit and key not in seen and len(seen) < _MOST_FUNCTIONS:
                seen.add(key)
                yield step
                pending += [(step.function, step)] * (step.depth < depth)


def guards_of(code: Code, function: Function) -> list[Node]:
    """What stands before it, outermost first: middleware, filters, permission classes, decorators and dependencies."""
    entry = code.project.entries.of(function)
    asked = (each.default for each in function.parameters if isinstance(each.default, Call))
    guards = (*reversed(entry.route.guards if entry else ()), *function.decorators, *asked)
    return [each for guard in dict.fromkeys(guards) for each in _unpacked(guard) if not each.holds(function)]


def queued_by(code: Code, call: Call) -> Function | None:
    """The job that a call hands to a queue, as in `send_mail.delay(…)` or `MailJob.set(wait: 5).perform_later(…)`."""
    calls, start = code.project.calls, call.receiver
    while isinstance(start, Call) and not calls.target(start):
        start = start.receiver
    found = calls.meaning(start) if start and not calls.target(call) else None
    for function in found.definitions if isinstance(found, Class) else [found]:
        entry = code.project.entries.of(function) if isinstance(function, Function) else None
        if entry and entry.side == "job":
            return entry.function
    return None


def _unpacked(guard: Node) -> Iterator[Node]:
    if isinstance(guard, Pair):
        yield from _unpacked(guard.value)
    elif isinstance(guard, Collection):
        yield from (each for item in guard.items for each in _unpacked(item))
    elif isinstance(guard, Call) and guard.name in guard.module.lane.frameworks.carriers:
        yield from (each for argument in guard.args for each in _unpacked(argument))
    else:
        yield guard


def _wrappers(code: Code, function: Function) -> Iterator[tuple[Node, Function]]:
    calls, names = code.project.calls, code.project.names
    for guard in guards_of(code, function):
        found = calls.target(guard) if isinstance(guard, Call) else calls.meaning(guard)
        found = guard if isinstance(guard, Function | Class) else found
        methods = sorted(guard.module.lane.frameworks.guard_methods)
        run = [names.member(found, each) for each in methods] if isinstance(found, Class) else [found]
        yield from ((guard, each) for each in run if isinstance(each, Function))


def _sites(function: Function) -> list[Call | Field]:
    """Its calls, and the attributes that may be getters, in the order in which they are written."""
    nodes = (each for each in function.body.walk() if isinstance(each, Call | Field))
    sites = (each for each in nodes if getattr(each.parent, "callee", None) is not each)
    return sorted(sites, key=lambda each: (each.callee if isinstance(each, Call) else each).end)


def _run_at(code: Code, site: Call | Field) -> list[Function]:
    """Where names and types do not tell, the model of the data may know whose row the receiver is."""
    calls, evaluation = code.project.calls, code.project.shared(Evaluation)
    found = calls.callee(site) or queued_by(code, site) if isinstance(site, Call) else calls.meaning(site)
    if found is not None:
        return [found] if isinstance(found, Function) and (isinstance(site, Call) or found.role == "getter") else []
    entered = [each.function for each in evaluation.effect(site, evaluation.root(runner(site))).entered]
    guess = calls.guess(site) if isinstance(site, Call) else None
    return entered[:1] or ([guess] if guess else [])
