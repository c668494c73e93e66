"""One target under study: its implementation, and what lies outside it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from scanners.engine.code import Code
from scanners.index.symbols import Cite, cite
from scanners.intent.model import ConstructKind, Judgement, Smell, Ticket, accidental, unknown
from scanners.intent.target import find_target
from scanners.intent.triggers import Triggers
from scanners.lanes.tree import Field, Function, Name, Node
from scanners.resolve.bodies import results_of, yields_of
from scanners.usage.census import Censuses, Lines
from scanners.usage.hidden import gaps, sites_of, subject_of
from scanners.usage.reading import Reading, reading_of
from scanners.usage.uses import Census, Definition, Gap, Site, home_of

_BYTES_IN_ALL = 1_200_000  # Of source that is parsed in search of uses.


@dataclass(frozen=True)
class Part:
    """A construct, with its place in the tree."""

    name: str
    kind: ConstructKind
    node: Node
    judgement: Judgement
    removes: Sequence[Node] = ()  # The code that goes with it, if it is accidental.


@dataclass(frozen=True)
class Observer:
    """Something outside the implementation that depends on a function's outcome."""

    outcome: str  # Such as "the result that callers use".
    cites: tuple[Cite, ...]


class Study:
    def __init__(self, code: Code, symbol: str, tickets: Sequence[Ticket] = (), ignored: Lines | None = None) -> None:
        """`ignored` lines are no evidence."""
        self.code = code
        self.ignored = ignored or {}
        self.project = self.code.project
        self.target = find_target(self.code, symbol)
        self.tickets = tickets
        self.censuses = Censuses(code, in_all=_BYTES_IN_ALL, ignored=ignored)
        self._gaps: dict[Definition, Gap | None] = {}
        self._readings: dict[Node, Reading] = {}
        self._observers: dict[Function, Observer | None] = {}
        self.triggers = Triggers(self)
        self.helpers: list[Function] = []  # Outside the target, but used by nothing else.
        self.shared_helpers: list[Function] = []  # In its file, and used by others too.
        self._find_helpers()

    @cached_property
    def roots(self) -> list[Function]:
        """The functions that the target consists of."""
        definition = self.target.definition
        if isinstance(definition, Function):
            return [definition]
        if definition and definition.scope is not definition.home.main:
            return [each for each in definition.definitions if isinstance(each, Function)]
        return [unit for unit in self.target.module.units if definition is None or definition.holds(unit)]

    @property
    def functions(self) -> list[Function]:
        return [*self.roots, *self.helpers]

    def is_inside(self, node: Node) -> bool:
        definition = self.target.definition
        if node.module is not self.target.module:
            return False
        return definition is None or any(each.holds(node) for each in (definition, *self.helpers))

    def covers(self, place: Cite) -> bool:
        """Whether the line lies inside the implementation."""
        parts = (self.target.definition or self.target.module.main, *self.helpers)
        return place.path == self.target.module.path and any(each.line <= place.line <= each.end_line for each in parts)

    def _find_helpers(self) -> None:
        candidates = list(self.roots)
        for function in candidates:
            for callee in self._neighbours(function):
                if callee not in candidates and not self.is_inside(callee):
                    candidates.append(callee)
        self.helpers = candidates[len(self.roots) :]
        while shared := [each for each in self.helpers if self._serves_others(each)]:
            self.helpers = [each for each in self.helpers if each not in shared]
        called = (callee for function in self.functions for callee in self._neighbours(function))
        self.shared_helpers = [each for each in dict.fromkeys(called) if not self.is_inside(each)]

    def _neighbours(self, function: Function) -> Iterator[Function]:
        """The functions of the same file that it names."""
        beside = {unit.name for unit in function.home.units}
        for node in function.body.walk():
            if (node.id if isinstance(node, Name) else node.name if isinstance(node, Field) else "") in beside - {""}:
                found = self.project.names.symbol(node)
                if isinstance(found, Function) and found.home is function.home and found.is_unit:
                    yield found

    def _serves_others(self, helper: Function) -> bool:
        if self.neighbouring_uses(helper) or (helper.owner is not None and helper.is_public):
            return True
        return any(not (each.is_test or self.is_inside(each.node)) for each in self.sites(helper))

    def neighbouring_uses(self, helper: Function) -> list[Node]:
        """The uses of a helper by the rest of its file. They are cheap to find, and often spare a census."""
        home = helper.home
        uses = (each for each in home.mentions(helper.name) if self.project.names.symbol(each) is helper)
        return [
            each for each in uses if each.scope is not home.main and not (self.is_inside(each) or helper.holds(each))
        ]

    def census(self, definition: Definition) -> Census:
        return self.censuses.of(subject_of(definition))

    def sites(self, definition: Definition) -> list[Site]:
        return sites_of(self.censuses, definition)

    def outside(self, definition: Definition) -> list[Site]:
        """The sure uses outside the implementation, production code first."""
        sites = (each for each in self.sites(definition) if each.is_sure and not self.is_inside(each.node))
        return [each for each in sites if not _only_prepares(each, definition)]

    def gap(self, definition: Definition) -> Gap | None:
        """Why the sites may not be all of its uses; None when the census is complete."""
        if definition not in self._gaps:
            self._gaps[definition] = next(gaps(self.censuses, definition), None)
        return self._gaps[definition]

    def sees_every_caller(self, definition: Definition) -> bool:
        """What a claim about all of its callers needs: no gap, and no place that only may be one."""
        return self.gap(definition) is None and all(each.is_sure for each in self.sites(definition))

    def proven(self, definition: Definition, smell: Smell, claim: str, *cites: Cite) -> Judgement:
        """The only way from a census to ACCIDENTAL. `claim` is what holds at every site."""
        gap = self.gap(definition)
        if gap is None and isinstance(definition, Function) and smell is not Smell.NO_CALLER:
            gap = None if self.is_used(definition) else Gap("no production code is seen to call it", cite(definition))
        if gap is None:
            return accidental(smell, claim, *cites)
        return unknown(
            f"If the uses in sight are all, {claim[0].lower()}{claim[1:]} But {gap.reason}.", gap.place, smell=smell
        )

    def is_used(self, definition: Definition) -> bool:
        sites = (each for each in self.sites(definition) if each.is_sure and not each.is_test)
        return any(not (isinstance(definition, Function) and definition.holds(each.node)) for each in sites)

    def reading(self, site: Site, function: Function) -> Reading:
        """What the site does with the function's result."""
        node = site.call or (site.node if function.role == "getter" else None)
        if node is None:
            return Reading(ways={"pass on": site.node})
        if node not in self._readings:
            self._readings[node] = reading_of(self.project, node)
        return self._readings[node]

    def observer(self, function: Function) -> Observer | None:
        if function not in self._observers:
            self._observers[function] = None
            self._observers[function] = self._observer(function)
        return self._observers[function]

    def _observer(self, function: Function) -> Observer | None:
        sites = self.outside(function)
        readers = [each for each in sites if each.call and self.reading(each, function)] * has_result(function)
        if function.role == "constructor" and sites:
            return Observer("the object that callers construct", (sites[0].cite,))
        if readers or (sites and function.role == "getter"):
            site = (readers or sites)[0]
            return Observer(f"the result that {'a test' if site.is_test else 'a caller'} uses", (site.cite,))
        if sites:
            called = next((each for each in sites if each.call), None)
            outcome = "the effect for which it is called" if called else "the outcome for which it is handed on"
            return Observer(outcome, ((called or sites[0]).cite,))
        if places := self.triggers.of(function):
            return Observer("what a framework gets from it", tuple(places[:1]))
        inner = (each.node for each in self.sites(function) if each.is_sure and each.node.scope is not function)
        callers = (root for node in inner for root in self.functions if root.holds(node))
        return next(filter(None, map(self.observer, callers)), None)


def has_result(function: Function) -> bool:
    return bool(results_of(function) or yields_of(function))


def _only_prepares(site: Site, definition: Definition) -> bool:
    """As in `export default traced(f)` or `f.displayName = …`: a gap, but no evidence."""
    module = site.node.module
    if site.call or module is not home_of(definition) or site.node.scope is not module.main:
        return False
    return isinstance(site.node.parent, Field) or any(each.holds(site.node) for each in module.exports.values())
