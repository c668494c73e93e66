"""Which routes and jobs reach it, and what does a route run?"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.engine.code import Code
from scanners.index.symbols import cite
from scanners.lanes.serving import Access
from scanners.lanes.tree import Call, Class, Field, Function, Name, Node
from scanners.report.phrases import listed
from scanners.report.wording import count
from scanners.resolve.flow import runner
from scanners.triage.anatomy import title
from scanners.triage.answer import Claim, Conclusion, part, quoted
from scanners.triage.evidence import Evidence
from scanners.triage.questions.calls import Step, guards_of, queued_by, steps_from
from scanners.usage.guards import Guards
from scanners.usage.reach import Reach

_MOST_FUNCTIONS = 8  # Of a class or a file.
_MOST_USES = 20
_NAMED_METHODS = 4
_DEPTH = 3


def reaches(code: Code, functions: Sequence[Function], uses: Sequence[Node] = ()) -> list[Reach]:
    """One for each way in: the sure ones first, and of those the nearest. The census may know of more `uses`."""
    found = [reach for each in functions[:_MOST_FUNCTIONS] for reach in code.project.reach.all(each)]
    traced = {hop.line: hop.module for each in found for hop in each.hops[-1:]}
    for use in [each for each in uses if traced.get(each.line) is not each.module][:_MOST_USES]:
        found += [replace(each, hops=(*each.hops, use)) for each in code.project.reach.all(runner(use))]
    found += [each for job in found if job.entry.side == "job" for each in _through_the_queue(code, job)]
    found.sort(key=lambda each: (each.guessed, each.entry.side == "browser", len(each.hops)))
    return list({(each.entry.function, each.entry.title): each for each in reversed(found)}.values())[::-1]


def _through_the_queue(code: Code, job: Reach) -> Iterator[Reach]:
    """The ways into the code that queues the job."""
    function = job.entry.function
    for reference in code.project.calls.references(function.owner or function) if function.name else ():
        call = next((each for each in reference.node.ancestors() if isinstance(each, Call)), None)
        if call and queued_by(code, call) is function:
            for way in code.project.reach.all(runner(call)):
                yield replace(way, hops=(*way.hops, call, *job.hops), guessed=way.guessed or job.guessed)


def explain_reach(evidence: Evidence) -> Conclusion | None:
    code, symbol = evidence.code, evidence.symbol
    likely, unlikely = ([use.node for use in each if use.node] for each in (evidence.likely, evidence.unlikely))
    found = reaches(code, evidence.functions, likely)
    known = {each.entry.function for each in found}
    by_name = [replace(each, guessed=True) for each in reaches(code, (), unlikely) if each.entry.function not in known]
    hidden = part("It may also be reached without its name", evidence.unseen())
    if not (found or by_name):
        starts = [*map(runner, likely or unlikely)] or evidence.functions
        lost = next(filter(None, map(code.project.reach.lost, starts)), None)
        text = f"No route or job was traced to `{symbol}`{f': {lost.reason}' if lost else ''}. One may still reach it."
        callers = part("Its callers", evidence.listed([*evidence.likely, *evidence.unlikely]), leads=True)
        return Conclusion("unproven", Claim(text, (symbol.cite,)), (*callers, *hidden))
    sure, guessed = ([each for each in found if each.guessed == wanted] for wanted in (False, True))
    ways = listed((str(each.entry) for each in sure or guessed or by_name), 3)
    guessed += by_name
    text = f"{evidence.title} {'is' if sure else 'may be'} reached from {ways}."
    text += f" {count(len(guessed), 'more way')} in may lead to it." * bool(sure and guessed)
    parts = (
        *part("The ways in", [_way(code, each) for each in sure], leads=True),
        *part(
            "Possible ways in: one call is matched by its name alone",
            [_way(code, each) for each in guessed],
            leads=True,
        ),
    )
    return Conclusion("answered", Claim(text, (symbol.cite,)), (*parts, *hidden))


def _way(code: Code, reach: Reach) -> Claim:
    ends = (reach.hops[0], reach.hops[-1]) if reach.hops else (reach.entry.function,)
    callers = (code.symbol_at(each.module.path, each.line) for each in reach.hops[1:])
    through = "".join(f" → {title(code, each)}" for each in dict.fromkeys(callers) if each)
    return Claim(f"{reach.entry}{through}", tuple(dict.fromkeys(map(cite, ends))))


def explain_run(evidence: Evidence) -> Conclusion | None:
    code, symbol, node = evidence.code, evidence.symbol, evidence.code.node(evidence.symbol)
    if not isinstance(node, Function | Class):
        return None
    firsts: dict[Function, Step] = {}
    for step in steps_from(code, evidence.functions, _DEPTH):
        if step.is_wrapper or isinstance(step.site, Call) or not isinstance(step.site.parent, Field):  # No mere path.
            firsts.setdefault(step.function, step)
    steps = list(firsts.values())
    before, own = (
        [each for each in steps if each.depth == 1 and each.is_wrapper == wanted] for wanted in (True, False)
    )
    entries = code.project.entries
    entry = entries.of(node) if isinstance(node, Function) else entries.of_view(node, node.home.main)
    calls = (
        f"calls {listed(f'`{each.name}`' for each in own)}" if own else "calls nothing that was traced to this project"
    )
    text = f"`{symbol}` {calls}."
    if entry:
        text = f"{entry} runs {f'`{symbol}`' if node.name else 'a handler'}, which {calls}."
    if entry and isinstance(node, Class):
        text = f"{entry} is served by `{symbol}`, through a handler that it inherits."
        steps = own = before = []
    hooks = [Claim(f"`{each.qualified_name}`", (cite(each),)) for each in _hooks(code, node)]
    parts = (
        *part("It calls, in this order", list(map(_step, own)), leads=True),
        *part("The login is checked by", list(_logins(code, node)), leads=True),
        *part("Its class names", list(_settings(code, node)), leads=True),
        *part("Hooks that the framework may run", hooks, leads=True),
        *part("Further down", [_step(each) for each in steps if each.depth > 1 and not each.is_before], leads=True),
        *part("All that runs before it", list(map(_step, before))),
    )
    return Conclusion("answered", Claim(text, (symbol.cite,)), parts)


def _step(step: Step) -> Claim:
    return Claim(f"`{step.name}`" + (f", from `{step.above.name}`" if step.above else ""), (cite(step.function),))


def _logins(code: Code, node: Function | Class) -> Iterator[Claim]:
    """The guards that ask for a login."""
    guards = code.project.shared(Guards)
    for guard in guards_of(code, node) if isinstance(node, Function) else ():
        if guards.demand(guard) >= Access.LOGIN:
            found = code.project.calls.target(guard) if isinstance(guard, Call) else code.project.calls.meaning(guard)
            text = f"`{guard.name}`" if isinstance(guard, Function | Class) else quoted(guard.text)
            yield Claim(text, (cite(found if isinstance(found, Function | Class) else guard),))


def _hooks(code: Code, node: Function | Class) -> Iterator[Function]:
    """The methods of a view that are no handlers, and that its framework calls."""
    for method in (
        (each for owner in code.project.names.lineage(node) for each in owner.definitions)
        if isinstance(node, Class)
        else ()
    ):
        entry = code.project.entries.of(method) if isinstance(method, Function) else None
        yield from [entry.function] if entry and entry.rule and entry.rule.is_inner else ()


def _settings(code: Code, node: Function | Class) -> Iterator[Claim]:
    """The project's classes that a view hands to its framework, such as its serializer."""
    owner = node if isinstance(node, Class) else node.owner
    for member in (each for each in (owner.members if owner else ()) if each.value):
        named = (code.project.names.symbol(each) for each in member.walk() if isinstance(each, Name | Field))
        for each in (each for each in named if isinstance(each, Class)):
            inherited = (method for part in code.project.names.lineage(each) for method in part.definitions)
            methods = [one for one in inherited if isinstance(one, Function) and one.name[:1] != "_"][:_NAMED_METHODS]
            having = f", with {listed(f'`{method.qualified_name}`' for method in methods)}" * bool(methods)
            yield Claim(f"`{each.name}`, as `{member.name}`{having}", tuple(map(cite, (each, *methods))))
