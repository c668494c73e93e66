"""Reads the code of one walk, with its helpers, for what it marks and what it consults."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from scanners.index.patterns import matches
from scanners.lanes.binding import bound_names
from scanners.lanes.normal import form_of, root_of
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Collection,
    Constant,
    Emit,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    This,
    Try,
)
from scanners.resolve.bodies import argument_for, own_nodes, parameter_named, results_of
from scanners.resolve.calls import is_own_call
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import atoms, conditions, is_tested, loops_around, runner
from scanners.resolve.library import number_in
from scanners.resolve.variables import OWN, Write

_LEAVES_OUT = r"(?i)diff|^(except|exclude|subtract|without|minus|not)$|not_?in|\$nin"
_RAISING_CHECK = r"(?i)assert|precondition|check|require|verify|validate"
_LARGEST_HELPER = 160  # In nodes: a larger function does more than keep a guard.

Entrance = tuple[Call, Function]


class Ask(NamedTuple):
    """A look into a collection whose answer can stop the walk."""

    node: Node
    collection: Node
    key: Node | None = None


class WalkBody:
    def __init__(
        self, project: CodeFacts, nodes: Sequence[Node], descents: Sequence[Node], hops: Iterable[Entrance] = ()
    ) -> None:
        """`descents` are the calls or writes by which the walk goes on, and `hops` those calls with their callees."""
        self._project = project
        self._descents = dict.fromkeys(descents)
        self._above_descents = {above for each in descents for above in (each, *each.ancestors())}
        self._runs: dict[Function, list[Call]] = {}  # Each helper, with the walk's own calls that lead to it.
        self._entrances = list(hops)
        self._order: dict[tuple[Node, Node], bool] = {}
        for call in (each for each in nodes if isinstance(each, Call) and each not in self._descents):
            self._enter(call)
        self.nodes = list(dict.fromkeys([*nodes, *(node for each in self._runs for node in own_nodes(each))]))
        # A helper that is run for its effect can stop the walk only by throwing.
        self._ignored = {
            helper
            for helper, calls in self._runs.items()
            if all(isinstance(each.parent, Block) for each in calls) and not _throws(helper)
        }
        writes = (write for node in self.nodes for write in project.variables.changes(node))
        self.writes = [each for each in writes if not self._is_a_helpers_own(each.target)]
        self._joined: dict[Hashable, Hashable] = {}
        for one, other in self._aliases():
            if (one := self._representative(one)) != (other := self._representative(other)):
                self._joined[one] = other

    def _enter(self, first: Call) -> None:
        calls = [first]
        for call in calls:
            helper = None if self._project.library.use(call) else self._project.calls.callee(call)
            if helper is None or helper in self._above_descents or len(own_nodes(helper)) > _LARGEST_HELPER:
                continue
            self._entrances.append((call, helper))
            if first not in self._runs.setdefault(helper, []):
                self._runs[helper].append(first)
                inner = (each for each in own_nodes(helper) if isinstance(each, Call))
                calls += (each for each in inner if is_own_call(each) or any(map(parameter_named, each.args)))

    def _is_a_helpers_own(self, node: Node) -> bool:
        root = root_of(node)
        variable = root.variable if isinstance(root, Name) else None
        if variable is None or runner(variable.holder, inside=True) not in self._runs:
            return False
        made = [each.node for each in variable.definitions]
        return all(
            isinstance(each, Assign) and not isinstance(each.value, Name | Field | Index | Binary) for each in made
        )

    def identity(self, node: Node) -> Hashable:
        """The same for all expressions that stand for one value, as it is handed from function to function."""
        return self._representative(self._own_identity(node))

    def _representative(self, identity: Hashable) -> Hashable:
        while identity in self._joined:
            identity = self._joined[identity]
        return identity

    def _own_identity(self, node: Node) -> Hashable:
        access = self._project.variables.access(node)
        if access and access.steps and access.steps[-1] != ELEMENT:
            return Field, access.steps[-1]
        if isinstance(node, Field):
            return Field, node.name
        return access or form_of(node)

    def _aliases(self) -> Iterator[tuple[Hashable, Hashable]]:
        given = (
            (each.target, argument_for(call, each)) for call, callee in self._entrances for each in callee.parameters
        )
        assigns = (each for each in self.nodes if isinstance(each, Assign) and not each.op)
        for target, value in (*given, *((each.target, each.value) for each in assigns)):
            for name, steps in bound_names(target):
                if steps and isinstance(steps[-1], str):
                    yield self._own_identity(name), (Field, steps[-1])
                elif not steps:
                    yield from ((self._own_identity(name), self._own_identity(each)) for each in self._carried(value))
            for pair in value.items if isinstance(value, Collection) else ():
                if isinstance(pair, Pair) and pair.name:
                    yield from (((Field, pair.name), self._own_identity(each)) for each in self._carried(pair.value))

    def _carried(self, value: Node | None) -> Iterator[Node]:
        """The variable or field that a value is, is a copy of, or counts on from."""
        if isinstance(value, If):
            yield from (*self._carried(value.then), *self._carried(value.otherwise))
        elif isinstance(value, Cast):
            yield from self._carried(value.value)
        elif isinstance(value, Binary) and value.op in ("or", "??", "+", "-", "|"):
            yield from self._carried(value.left)
        elif isinstance(value, Name | Field) or self._project.calls.field_read(value):
            yield from filter(None, [value])
        elif (grown := self._project.library.does(value, Op.ADD)) and isinstance(grown.subject, Name | Field):
            yield grown.subject
        else:
            yield from (each for each in self._project.variables.copied(value) if isinstance(each, Name | Field))

    def made_from(self, walked: Iterable[Node | None]) -> Callable[[Node | None], bool]:
        """A test for whether an expression depends on the node at hand. None among `walked` is the own object."""
        starts = list(walked)
        found: set[Hashable] = {self._source(each) if each else This for one in starts for each in _names_in(one)}

        def depends(node: Node | None) -> bool:
            return node is not None and any(self._source(each) in found for each in node.walk())

        while fresh := {target for target, value in self._flows if target not in found and depends(value)}:
            found |= fresh
        return depends

    def _source(self, node: Node) -> Hashable:
        access = self._project.variables.access(node) if isinstance(node, Name | This) else None
        return This if access and access.root == OWN else access

    @cached_property
    def _flows(self) -> list[tuple[Hashable, Node]]:
        """Each variable, with an expression that gives it a value or an element."""
        given = ((each, argument_for(call, each)) for call, callee in self._entrances for each in callee.parameters)
        pairs: list[tuple[Node | None, Node | None]] = [(each.target, value) for each, value in given]
        pairs += ((each.target, each.value) for each in self.writes if each.effect != "set")
        for node in self.nodes:
            if isinstance(node, Assign):
                pairs.append((node.target, node.value))
            elif isinstance(node, Loop):
                pairs += ((each, node.source) for each in (node.target, node.key))
            elif isinstance(node, Function):
                supplier = node.loop.source if node.loop else node.parent
                pairs += ((each.target, supplier) for each in node.parameters)
        names = ((name, value) for target, value in pairs if target and value for name, _ in bound_names(target))
        return [(self._source(name), value) for name, value in names if name.variable]

    @cached_property
    def consulted(self) -> dict[Hashable, list[Ask]]:
        consulted: dict[Hashable, list[Ask]] = {}
        for ask in filter(None, map(self._asked, self.nodes)):
            if self.may_stop(ask.node) and not self._is_a_helpers_own(ask.collection) and not self._reads_a_cache(ask):
                consulted.setdefault(self.identity(ask.collection), []).append(ask)
        return consulted

    @cached_property
    def marks(self) -> dict[Hashable, list[Write]]:
        marks: dict[Hashable, list[Write]] = {}
        for write in self.writes:
            if write.effect in ("add", "extend", "shrink") or self._project.variables.copy_of_target(write):
                marks.setdefault(self.identity(write.target), []).append(write)
        return marks

    def marked_and_consulted(self) -> list[tuple[list[Ask], list[Write]]]:
        return [(asks, self.marks[name]) for name, asks in self.consulted.items() if name in self.marks]

    def _reads_a_cache(self, ask: Ask) -> bool:
        """Whether a helper gives back what it finds there, so that the walk goes on either way."""
        helper, wanted = runner(ask.node), self.identity(ask.collection)
        results = results_of(helper) if helper in self._runs else ()
        values = (value for each in results for value in self._project.flow.values(each))
        reads = (
            each.owner
            if isinstance(each, Index)
            else getattr(self._project.library.does(each, Op.GET), "subject", None)
            for each in values
        )
        return any(each and self.identity(each) == wanted for each in reads)

    def is_in_helper(self, node: Node) -> bool:
        return runner(node) in self._runs

    def _asked(self, node: Node) -> Ask | None:
        library = self._project.library
        if membership := library.membership(node):
            collection, key = membership
            # `"left" in node` asks what kind of node it is, unless the walk writes that very key.
            is_probe = isinstance(key, Constant) and all(
                form_of(each.key or each.value) != form_of(key) for each in self.writes
            )
            return None if is_probe else Ask(node, collection, key)
        if left_out := self._left_out(node):
            return Ask(node, left_out)
        if isinstance(node, Loop) and node.source:
            is_search = _decides(node) if node.iteration else self._leaves_at_a_match(node)
            return Ask(node, node.source) if is_search else None
        if use := library.does(node, Op.GET, Op.GET_OR_PUT, Op.ADD, Op.PUT, Op.REMOVE):
            return Ask(node, use.subject, use.operand) if use.subject and _decides(node) else None
        if isinstance(node, Index) and number_in(node.key) is None and _decides(node):
            return Ask(node, node.owner, node.key)
        return None

    def _leaves_at_a_match(self, loop: Loop) -> bool:
        """`for each in path: if each.id == node.id: return`"""
        branches = (each for each in loop.body.find(If) if any(one.kind != "continue" for one in each.then.find(Exit)))
        sides = filter(None, (self._project.library.comparison(part) for each in branches for part in atoms(each.test)))
        return loop not in self._above_descents and any(op == "==" for _, op, _ in sides)

    def _left_out(self, node: Node) -> Node | None:
        """`seen` in `found - seen`, `found.difference(seen)` and a query's `notIn: seen`."""
        if isinstance(node, Binary) and node.op == "-" and isinstance(node.right, Name | Field):
            kinds = {self._project.types.declared(each).kind for each in (node.left, node.right)}
            return node.right if kinds & {Kind.SET, Kind.LIST} else None
        if not isinstance(node, Call | Pair):
            return None
        name = node.name or (getattr(node.key, "name", "") if isinstance(node, Pair) else "")
        given = [node.value] if isinstance(node, Pair) else [*node.args, *node.named]
        names = list(given[-1].find(Name)) if given and matches(_LEAVES_OUT, name) else []
        return next((each for each in reversed(names) if each.variable), None)

    def may_stop(self, read: Node) -> bool:
        """False if the node is part of a test whose outcome has no bearing on the descent."""
        if runner(read) in self._ignored:
            return False
        if isinstance(read.parent, Assign) and read.parent.value is read and isinstance(read.parent.target, Name):
            uses = read.parent.target.variable.uses if read.parent.target.variable else ()
            tested = [each for each in uses if is_tested(each) and each is not read.parent.target]
            if tested and not any(isinstance(each.parent, Assign) for each in tested):
                return any(map(self.may_stop, tested))
        child = read
        for above in read.ancestors():
            if isinstance(above, If | Loop) and child is above.test:
                leaves = isinstance(above, If) and any(each.scope is above.scope for each in above.find(Exit))
                filters = isinstance(above, If) and isinstance(above.then, Emit)
                return leaves or filters or above in self._above_descents or self._picks_what_follows(above)
            if isinstance(above, Block):
                break
            child = above
        return True

    def _picks_what_follows(self, branch: Node) -> bool:
        """`if depth < 5: children = node.children`, where the walk then goes on with `children`."""
        writes = (
            each for node in (*branch.walk(), branch.parent or branch) for each in self._project.variables.changes(node)
        )
        return any(form_of(each.target) in self._deciding for each in writes)

    @cached_property
    def _deciding(self) -> set[Hashable]:
        """The variables that say where, and whether, the walk goes on."""
        sources = (loop.source for each in self._descents for loop in loops_around(each) if loop.source)
        tests = (test for each in self._descents for test, _ in conditions(each))
        handed = (each.value for each in self._descents if isinstance(each, Assign) and each.value)
        given = (each.args[0] for each in self._descents if isinstance(each, Call) and each.args)
        return {form_of(name) for each in (*sources, *tests, *handed, *given) for name in each.find(Name)}

    def precedes(self, node: Node, descents: Iterable[Node]) -> bool:
        """Whether the node, or the helper that holds it, has run on the way to one of the descents."""
        places = self._runs.get(runner(node), [node])
        return any(self._runs_before(place, descent) for descent in descents for place in places)

    def _runs_before(self, place: Node, descent: Node) -> bool:
        if (place, descent) not in self._order:
            is_near = place.module is descent.module and place.scope.unit is descent.scope.unit
            self._order[place, descent] = is_near and (
                descent.holds(place) or (not place.holds(descent) and self._can_follow(place, descent))
            )
        return self._order[place, descent]

    def _can_follow(self, first: Node, second: Node) -> bool:
        shared = next(each for each in first.ancestors() if each.holds(second))
        if isinstance(shared, Loop):
            return not shared.body.holds(first)
        if isinstance(shared, Try):
            return shared.body.holds(first)
        return self._project.flow.can_follow(first, second)


def _names_in(walked: Node | None) -> list[Node | None]:
    return [None] if walked is None else [each for each in walked.walk() if isinstance(each, Name | This)]


def _decides(read: Node) -> bool:
    """Whether the value read is tested, in place or through a variable, or is returned early."""
    parent = read.parent
    if not isinstance(parent, Assign):
        return is_tested(read) or (isinstance(parent, Exit) and parent.scope.body not in (parent, parent.parent))
    if parent.target is read:
        return parent.op in ("or", "??")
    return any(is_tested(use) for name in parent.target.find(Name) if name.variable for use in name.variable.uses)


def _throws(helper: Function) -> bool:
    is_checking = any(matches(_RAISING_CHECK, each.name) for each in helper.body.find(Call))
    return is_checking or any(each.kind == "throw" for each in helper.body.find(Exit))
