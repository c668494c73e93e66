"""Judges a recursion's guards: each must be shared by all its calls, and be marked before it descends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scanners.cost.cycles import Cycle
from scanners.cost.guards import GUARD_NAME, Guard, WalkBody
from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Call, Constant, Field, Function, If, Index, Name, Node, Parameter, Unary
from scanners.resolve.calls import argument_for, own_nodes, results_of
from scanners.resolve.flow import is_tested, loops_around, runner
from scanners.resolve.variables import Write
from scanners.size.facts import SizeFacts

_GUARDING_DECORATOR = r"(?i)recurs|cycl|visit|guard|path"
_DEPTH_NAME = r"(?i)depth|level"


class RecursionGuards:
    def __init__(self, cycle: Cycle, project: SizeFacts) -> None:
        self._cycle = cycle
        self._project = project
        self._hops = [hop for route in cycle.routes for hop in route]
        self._calls = [hop.call for hop in self._hops if isinstance(hop.call, Call)]
        nodes = [node for function in cycle.functions for node in own_nodes(function)]
        self._body = WalkBody(project, nodes, [hop.call for hop in self._hops])

    def all(self, counters: Sequence[Parameter]) -> list[Guard]:
        """`counters` are the parameters that go up or down by a step on the way round."""
        collections = (self._of_collection(*each) for each in self._body.marked_and_consulted())
        maybe = (*self._wrappers(), *collections, *self._handed_paths(counters), *map(self._of_counter, counters))
        found = list(filter(None, maybe))
        if any(each.kind in ("path", "depth") for each in found):
            # With cycles stopped by another guard, a late mark is the set of finished nodes.
            found = [Guard("memo", each.place) if each.is_late else each for each in found]
        return [*found, *self._body.plain_guards(), *self._orders()]

    def _orders(self) -> Iterator[Guard]:
        """A test that each call's argument is strictly before, or after, the parameter that it becomes."""
        compared = ((node, self._project.library.comparison(node)) for node in self._body.nodes)
        strict = {
            frozenset((s[0].text, s[2].text)): node
            for node, s in compared
            if s and s[1] in "<>" and is_tested(node) and self._body.may_stop(node)
        }
        for parameter in self._cycle.function.parameters if strict and len(self._cycle.functions) == 1 else ():
            given = (argument_for(call, parameter) for call in self._calls)
            tests = [strict.get(frozenset((parameter.name, each.text))) if each else None for each in given]
            if tests and tests[0] and all(tests):
                yield Guard("order", tests[0])

    def _wrappers(self) -> Iterator[Guard]:
        """Decorators, memoising wrappers, and `getOrPut` around the recursive call."""
        functions = self._cycle.functions
        wrappers = [each.parent for each in functions if isinstance(each.parent, Call)]
        for wrapper in (*wrappers, *(decorator for each in functions for decorator in each.decorators)):
            if matches(wrapper.module.lane.frameworks.memoisers, chain(wrapper)):
                yield Guard("memo", wrapper)
            elif matches(_GUARDING_DECORATOR, chain(wrapper)):
                yield Guard("visited", wrapper)
        for filling in (each for each in self._body.nodes if self._project.library.does(each, Op.GET_OR_PUT, Op.GET)):
            if any(callback.holds(call) for callback in filling.find(Function) for call in self._calls):
                yield Guard("memo", filling)

    def _of_collection(self, collection: Node, marks: Sequence[Write]) -> Guard | None:
        name = collection.text
        is_named = matches(GUARD_NAME, name)
        holders = (each.variable for each in (collection, *(mark.target for mark in marks)) if isinstance(each, Name))
        if not all(map(self._is_shared, filter(None, holders))):
            is_meant = is_named and any(self._precedes_descent(each.node) for each in marks)
            return Guard("broken", collection, f"`{name}` is made anew on each call", True) if is_meant else None
        if self._is_walked(collection):
            return None
        adds = [each for each in marks if each.effect != "shrink"] or list(marks)
        if any(self._precedes_descent(each.node) for each in adds):
            return self._bypassed(collection) or Guard("path" if len(adds) < len(marks) else "visited", collection)
        results = [result.text for function in self._cycle.functions for result in results_of(function)]
        stored = {each.value.text for each in adds if each.value and each.key is not each.value}
        if (
            stored
            and not is_named
            and any((name in result and name != result) or result in stored for result in results)
        ):
            return Guard("memo", collection)
        calls = [hop.call for hop in self._hops if runner(hop.call) is runner(adds[0].node)]
        if calls and not any(self._project.flow.can_follow(call, adds[0].node) for call in calls):
            return None  # Only the leaves are marked.
        is_sure = is_named or not (stored or adds[0].effect == "shrink")
        flaw = f"`{name}` is marked only after descending"
        return Guard("broken", adds[0].node, flaw, True, is_sure, is_late=adds[0].effect != "shrink")

    def _bypassed(self, collection: Node) -> Guard | None:
        """Of several calls to itself over the same links, one may come before any look at the guard."""
        first_look = min((each.start for each in self._body.asks_of(collection)), default=0)
        sources = {call: loop.source.text for call in self._calls for loop in loops_around(call) if loop.source}
        guarded = {source for call, source in sources.items() if call.end > first_look}
        early = [call for call, source in sources.items() if call.end <= first_look and source in guarded]
        is_plain = len(self._cycle.functions) == 1 and runner(collection) is self._cycle.function
        if not is_plain or not early:
            return None
        return Guard("broken", early[0], f"one call comes before `{collection.text}` is consulted", True, is_sure=False)

    def _is_shared(self, variable: Variable) -> bool:
        """Whether every call on the cycle sees the same collection."""
        function = runner(variable.holder, inside=True)
        if function not in self._cycle.functions:
            return True
        sources = [each.node for each in variable.definitions]
        if isinstance(sources[0], Parameter):
            entering = (hop.call for hop in self._hops if hop.function is function)
            return all(isinstance(call, Call) and argument_for(call, sources[0]) for call in entering)
        values = (each.value for each in sources if isinstance(each, Assign) and each.value)
        aliased = (each for each in values if self._project.types.stated(each).kind is None)
        return any(next(self._project.variance.inputs(each), None) for each in aliased)

    def _is_walked(self, collection: Node) -> bool:
        """Whether the collection is the node at hand, which differs from call to call."""
        parameters = [each for each in self._project.variance.inputs(collection) if isinstance(each, Parameter)]
        entering = [(hop.call, each) for hop in self._hops for each in parameters if hop.function is each.scope]
        given = [argument_for(call, each) for call, each in entering if isinstance(call, Call)]
        definitions = (each for name in given if isinstance(name, Name) for each in self._project.flow.reaching(name))
        is_part = any(isinstance(each, Index | Field | Call) for each in given)
        return is_part or any(each.source == "element" for each in definitions)

    def _precedes_descent(self, mark: Node) -> bool:
        function = runner(mark)
        if function in self._cycle.functions:
            return any(mark.end < hop.call.end for hop in self._hops if function.holds(hop.call))
        calls = (each for owner in self._cycle.functions for each in own_nodes(owner) if isinstance(each, Call))
        return any(self._precedes_descent(each) for each in calls if self._project.calls.callee(each) is function)

    def _handed_paths(self, counters: Sequence[Parameter]) -> Iterator[Guard]:
        """A collection that is consulted or measured, and handed down as a longer copy: `seen | {node}`."""
        given = [each for call in self._calls for each in (*call.args, *(pair.value for pair in call.named))]
        values = [value for each in given for value in self._project.flow.values(each)]
        copied = {part.text for value in values for part in self._project.variables.copied(value)}
        paths = (each for each in self._body.consulted.values() if each.text in copied)
        yield from (self._bypassed(each) or Guard("path", each) for each in paths)
        yield from self._body.counts(copied - {each.name for each in counters})

    def _of_counter(self, counter: Parameter) -> Guard | None:
        name = counter.name
        test = next((each for each in self._body.nodes if self._limits(each, name) and self._body.may_stop(each)), None)
        if test is None:
            flaw = f"`{name}` is passed down but never tested"
            return Guard("broken", counter, flaw) if matches(_DEPTH_NAME, name) else None
        for call in (route[-1].call for route in self._cycle.routes):
            if isinstance(call, Call) and (call.form == "reference" or argument_for(call, counter) is None):
                return Guard("broken", call, f"one call does not pass `{name}` on, which resets it", resets_cap=True)
        return Guard("depth", test)

    def _limits(self, test: Node, counter: str) -> bool:
        if isinstance(test, Name):
            return test.id == counter and isinstance(test.parent, If | Unary) and is_tested(test)
        sides = self._project.library.comparison(test)
        if sides is None or counter not in (sides[0].text, sides[2].text):
            return False
        other = sides[2] if sides[0].text == counter else sides[0]
        asks_for_top_level = isinstance(other, Constant) and other.value == 0 and sides[1] in (">", "!=", "==")
        return not (asks_for_top_level and counter.lower() in ("depth", "level", "indent"))
