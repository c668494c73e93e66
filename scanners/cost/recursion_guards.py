"""Judges a recursion's guards: each must be shared by all its calls, and be passed before it descends."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from scanners.cost.cycles import Cycle, Route, passed
from scanners.cost.guards import Guard, PlainGuards, is_meant, marks_the_node, wrong_key
from scanners.cost.walk_body import Ask, WalkBody
from scanners.index.patterns import chain, matches
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import Assign, Call, Field, Function, If, Index, Loop, Name, Node, Pair, Parameter, Unary
from scanners.resolve.bodies import argument_for, own_nodes, parameter_named, results_of
from scanners.resolve.flow import conditions, is_tested, loops_around, runner
from scanners.resolve.library import number_in
from scanners.resolve.variables import Write
from scanners.size.facts import SizeFacts

_GUARDING_DECORATOR = r"(?i)recurs|cycl|visit|guard|path"


class RecursionGuards:
    def __init__(
        self, cycle: Cycle, walked: Iterable[object], counters: Mapping[Parameter, bool], project: SizeFacts
    ) -> None:
        """`walked` are the parameters that change on the way round, with OWN if the own object does.

        `counters` are those that move by a step, each with whether it goes up.
        """
        self._cycle = cycle
        self._counters = counters
        self._project = project
        self._calls = [hop.call for hop in cycle.hops if isinstance(hop.call, Call)]
        nodes = list(dict.fromkeys(node for function in cycle.functions for node in _nodes_run_by(function, cycle)))
        hops = [(hop.call, hop.function) for hop in cycle.hops if isinstance(hop.call, Call)]
        self._body = WalkBody(project, nodes, [hop.call for hop in cycle.hops], hops)
        changing = [each.target if isinstance(each, Parameter) else None for each in walked]
        self._is_of_node = self._body.made_from(
            changing or [None, *(each.target for each in cycle.function.parameters)]
        )
        self._plain = PlainGuards(self._body, project, self._is_shared, self._is_of_node)

    def on(self, route: Route, links: Collection[str]) -> list[Guard]:
        """The guards that one way round passes. `links` are the fields that it follows."""
        descents = [hop.call for hop in route]
        collections = (self._of_collection(*each, descents, links) for each in self._body.marked_and_consulted())
        tests = (each for each in self._tests if each.kind == "broken" or self._body.precedes(each.place, descents))
        found = [*self._wrappers, *filter(None, collections), *tests, *self._orders(route)]
        if any(each.kind in ("path", "depth") for each in found):
            # With cycles stopped by another guard, a late mark is the set of finished nodes.
            found = [Guard("memo", each.place) if each.is_late else each for each in found]
        return found

    def leaves_only(self, route: Route, key: str) -> list[Guard]:
        """A test that lets the walk go on only to a node that has no links itself."""
        refused = (test for test, truth in conditions(route[0].call) if not truth)
        reads = (self._project.library.measured(each) or each for each in refused)
        links = (each for each in reads if isinstance(each, Field) and each.name == key)
        return [
            Guard("depth", each)
            for each in links
            if isinstance(each.owner, Name) and not parameter_named(each.owner) and self._is_of_node(each)
        ]

    @cached_property
    def _tests(self) -> list[Guard]:
        counted = (guard for each in self._counters for guard in self._of_counter(each))
        return [*self._handed_paths(), *counted, *self._plain.all()]

    def _orders(self, route: Route) -> Iterator[Guard]:
        """A test that the argument is strictly before, or after, the parameter that it becomes."""
        for parameter in self._cycle.function.parameters if self._strict_tests else ():
            sides = frozenset((form_of(parameter.target), form_of(passed(route, parameter))))
            if test := self._strict_tests.get(sides):
                yield Guard("order", test)

    @cached_property
    def _strict_tests(self) -> dict[frozenset[object], Node]:
        compared = ((node, self._project.library.comparison(node)) for node in self._body.nodes)
        return {
            frozenset((form_of(sides[0]), form_of(sides[2]))): node
            for node, sides in compared
            if sides and sides[1] in "<>" and is_tested(node) and self._body.may_stop(node)
        }

    @cached_property
    def _wrappers(self) -> list[Guard]:
        """Decorators, memoising wrappers, and `getOrPut` around the recursive call."""
        functions, found = self._cycle.functions, []
        wrappers = [each.parent for each in functions if isinstance(each.parent, Call)]
        for wrapper in (*wrappers, *(decorator for each in functions for decorator in each.decorators)):
            if matches(wrapper.module.lane.frameworks.memoisers, chain(wrapper)):
                found.append(Guard("memo", wrapper))
            elif matches(_GUARDING_DECORATOR, chain(wrapper)):
                found.append(Guard("visited", wrapper))
        for filling in (each for each in self._body.nodes if self._project.library.does(each, Op.GET_OR_PUT, Op.GET)):
            if any(callback.holds(call) for callback in filling.find(Function) for call in self._calls):
                found.append(Guard("memo", filling))
        return found

    def _of_collection(
        self, asks: Sequence[Ask], marks: Sequence[Write], descents: Sequence[Node], links: Collection[str]
    ) -> Guard | None:
        collection, precedes = asks[0].collection, self._body.precedes
        name = collection.text
        if self._is_walked(collection) or not marks_the_node(marks, self._is_of_node):
            return None
        adds = [each for each in marks if each.effect != "shrink"] or list(marks)
        is_marked_first = any(precedes(each.node, descents) for each in adds)
        is_asked_first = any(precedes(each.node, descents) for each in asks)
        if not all(map(self._is_shared, (collection, *(each.target for each in marks)))):
            is_guard = (
                is_marked_first and is_asked_first and is_meant(asks, marks) and not self._tells_siblings_apart(asks[0])
            )
            return Guard("broken", collection, f"`{name}` is made anew on each call", True) if is_guard else None
        if is_marked_first and is_asked_first:
            broken = wrong_key(asks, marks, links, self._project)
            return broken or Guard("path" if len(adds) < len(marks) else "visited", collection)
        if is_marked_first:
            return Guard("broken", descents[0], f"one call comes before `{name}` is consulted", True, is_sure=False)
        if not is_asked_first:
            return None
        stored = [each.value for each in adds if each.value and each.key is not each.value]
        if self._gives_back(asks, stored):
            return Guard("memo", collection)
        calls = [each for each in descents if runner(each) is runner(adds[0].node)]
        is_after = (
            each.node.holds(call) or self._project.flow.can_follow(call, each.node) for call in calls for each in adds
        )
        if calls and not any(is_after):
            return None  # Only the leaves are marked.
        is_sure = all(each.effect != "shrink" and (each.key is each.value or _is_true(each.value)) for each in adds)
        flaw = f"`{name}` is marked only after descending"
        return Guard("broken", adds[0].node, flaw, True, is_sure, is_late=adds[0].effect != "shrink")

    def _gives_back(self, asks: Sequence[Ask], stored: Sequence[Node]) -> bool:
        """Whether the collection holds results: what is stored in it, or read from it, is returned."""
        results = [result for function in self._cycle.functions for result in results_of(function)]
        values = (value for each in results for value in self._project.flow.values(each))
        read = {self._body.identity(part) for each in values for part in each.walk() if part is not each}
        is_returned = not {form_of(each) for each in stored if not _is_true(each)}.isdisjoint(map(form_of, results))
        return bool(stored) and (is_returned or self._body.identity(asks[0].collection) in read)

    def _tells_siblings_apart(self, ask: Ask) -> bool:
        """Whether a call's own collection is asked in a loop that it outlasts, which is of use without being shared."""
        variable = ask.collection.variable if isinstance(ask.collection, Name) else None
        is_own = variable is not None and "parameter" not in variable.sources
        return is_own and (isinstance(ask.node, Loop) or next(loops_around(ask.node), None) is not None)

    def _is_shared(self, node: Node) -> bool:
        """Whether every call on the cycle sees the same value there."""
        variable = node.variable if isinstance(node, Name) else None
        function = runner(variable.holder, inside=True) if variable else None
        if variable is None or function not in self._cycle.functions:
            return True
        sources = [each.node for each in variable.definitions]
        if sources and isinstance(sources[0], Parameter):
            entering = (hop.call for hop in self._cycle.hops if hop.function is function)
            return all(isinstance(call, Call) and argument_for(call, sources[0]) for call in entering)
        values = [each.value for each in sources if isinstance(each, Assign) and each.value and not each.op]
        copied = (part for each in values for part in self._project.variables.copied(each))
        aliased = (each for each in values if self._project.types.stated(each).kind is None)
        return any(next(self._project.variance.inputs(each), None) for each in (*aliased, *copied))

    def _is_walked(self, collection: Node) -> bool:
        """Whether the collection is the node at hand, which differs from call to call."""
        parameters = [each for each in self._project.variance.inputs(collection) if isinstance(each, Parameter)]
        entering = [(hop.call, each) for hop in self._cycle.hops for each in parameters if hop.function is each.scope]
        given = [argument_for(call, each) for call, each in entering if isinstance(call, Call)]
        definitions = (each for name in given if isinstance(name, Name) for each in self._project.flow.reaching(name))
        parts = (each for each in given if isinstance(each, Index | Field | Call))
        is_part = any(not self._is_handed_on(each) for each in parts)
        return is_part or any(each.source == "element" for each in definitions)

    def _is_handed_on(self, argument: Node) -> bool:
        """`new Set(seen)` and `seen.add(id)` are still the collection, and no part of it."""
        library = self._project.library
        return bool(library.does(argument, Op.ADD) or next(self._project.variables.copied(argument), None))

    def _handed_paths(self) -> Iterator[Guard]:
        """A collection that is consulted or measured, and handed down as a longer copy: `seen | {node}`."""
        given = [each for call in self._calls for each in (*call.args, *(pair.value for pair in call.named))]
        given += [pair.value for each in given for pair in each.children() if isinstance(pair, Pair)]
        values = [value for each in given for value in self._project.flow.values(each)]
        longer = (each for each in values if not isinstance(each, Loop))
        copied = {self._body.identity(part) for each in longer for part in self._project.variables.copied(each)}
        for identity, asks in self._body.consulted.items():
            yield from (Guard("path", each.node) for each in asks if identity in copied)
        yield from self._plain.counts(copied - {self._body.identity(each.target) for each in self._counters})

    def _of_counter(self, counter: Parameter) -> Iterator[Guard]:
        tests = [each for each in self._body.nodes if self._limits(each, counter) and self._body.may_stop(each)]
        for route in self._cycle.routes if tests else ():
            call = route[-1].call
            is_capped = any(test.holds(each) for hop in route for test, _ in conditions(hop.call) for each in tests)
            if is_capped and (getattr(call, "form", "") == "reference" or passed(route, counter) is None):
                flaw = f"one call does not pass `{counter.name}` on, which resets it"
                yield Guard("broken", call, flaw, resets_cap=True)
                return
        yield from (Guard("depth", each) for each in tests)

    def _limits(self, test: Node, counter: Parameter) -> bool:
        """A counter that goes up is compared with zero only to know the top level."""
        identity, goes_up = self._body.identity, self._counters[counter]
        wanted = identity(counter.target)
        if isinstance(test, Name):
            is_truth = isinstance(test.parent, If | Unary) or getattr(test.parent, "op", "") in ("and", "or")
            return not goes_up and is_truth and identity(test) == wanted and is_tested(test)
        sides = self._project.library.comparison(test)
        if sides is None:
            return False
        left, right = (getattr(each, "target", None) or _counted(each) for each in (sides[0], sides[2]))
        other = right if identity(left) == wanted else left if identity(right) == wanted else None
        return other is not None and not (goes_up and number_in(other) == 0 and _starts_at_zero(counter))


def _counted(side: Node) -> Node:
    """`depth` in `depth + 1`."""
    return getattr(side, "left", side) if number_in(getattr(side, "right", None)) is not None else side


def _starts_at_zero(counter: Parameter) -> bool:
    return counter.default is None or number_in(counter.default) == 0


def _is_true(value: Node | None) -> bool:
    """Whether a stored value only says that its key is there: `true`, `1`, or Go's empty struct."""
    return getattr(value, "value", None) == 1 or getattr(value, "items", None) in ([], ())


def _nodes_run_by(function: Function, cycle: Cycle) -> Iterator[Node]:
    """Its own nodes, and those of the callbacks in which it descends."""
    calls = (hop.call for hop in cycle.hops if hop.call.module is function.home and function.holds(hop.call))
    around = (each for call in calls for each in call.ancestors() if isinstance(each, Function))
    for each in dict.fromkeys([function, *(each for each in around if function.holds(each))]):
        yield from own_nodes(each)
