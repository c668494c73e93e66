"""Control flow within one function: its graph, the definitions that reach a use, and the tests that hold there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from scanners.lanes.binding import Definition, Variable
from scanners.lanes.tables import Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Loop,
    Name,
    Node,
    Switch,
    Try,
    Unary,
)

Condition = tuple[Node, bool]
"""A test, and whether it is known to be true or false."""


@dataclass
class _Jumps:
    """Where `break` and `continue` go inside a loop or a switch."""

    owner: Loop | Switch
    breaks: list[Node] = field(default_factory=list)
    continues: list[Node] = field(default_factory=list)


def _statements_in(statement: Node) -> Node | None:
    """The block that a simple statement takes its value from, as in `let x = match y { ... }`."""
    node: Node | None = statement
    while isinstance(node, Assign | Exit | Call | Field):
        node = node.callee if isinstance(node, Call) else node.owner if isinstance(node, Field) else node.value
    is_compound = isinstance(node, Block | Switch | Try) or (isinstance(node, If) and isinstance(node.then, Block))
    is_plain_loop = isinstance(node, Loop) and node.iteration is None
    return node if node is not statement and (is_compound or is_plain_loop) else None


class Graph:
    """Its points are simple statements; an `If`, `Switch` or `Loop` stands for its test, the function for its start."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.after: dict[Node, list[Node]] = {function: []}
        self.before: dict[Node, list[Node]] = defaultdict(list)
        self._open: list[_Jumps] = []
        self._add(function.body, [function])

    def point_of(self, node: Node) -> Node:
        while node not in self.after and node.parent is not None:
            node = node.parent
        return node

    def reached_from(self, start: Node, passable: Callable[[Node], bool]) -> set[Node]:
        """The points that can run after `start`, going on only through passable ones."""
        return _spread(self.after, start, passable)

    def leading_to(self, end: Node, passable: Callable[[Node], bool]) -> set[Node]:
        """The points after which `end` can run, going on only through passable ones."""
        return _spread(self.before, end, passable)

    def _link(self, sources: Iterable[Node], point: Node) -> list[Node]:
        self.after.setdefault(point, [])
        for source in sources:
            self.after[source].append(point)
            self.before[point].append(source)
        return [point]

    def _add(self, node: Node | None, ends: list[Node]) -> list[Node]:
        """Adds a statement after the given points, and returns those from which control runs on."""
        if node is None:
            return ends
        if isinstance(node, Block):
            for statement in node.statements:
                ends = self._add(statement, ends)
            return ends
        if isinstance(node, Loop) and node.iteration is None:
            return self._add_loop(node, ends)
        if isinstance(node, Try):
            return self._add_try(node, ends)
        here = self._link(self._add(_statements_in(node), ends), node)
        if isinstance(node, If):
            return [*self._add(node.then, here), *self._add(node.otherwise, here)]
        if isinstance(node, Switch):
            self._open.append(_Jumps(node))
            ends = [end for arm in node.arms for end in self._add(arm, here)]
            return [*ends, *self._open.pop().breaks, *([] if node.exhaustive else here)]
        if isinstance(node, Exit):
            self._jump(node)
            return []
        return here

    def _add_loop(self, loop: Loop, ends: list[Node]) -> list[Node]:
        ends = self._add(loop.source, ends)
        head = self._link([] if loop.tests_last else ends, loop)
        self._open.append(_Jumps(loop))
        ends = self._add(loop.body, [*head, *ends] if loop.tests_last else head)
        jumps = self._open.pop()
        self._link(self._add(loop.step, [*ends, *jumps.continues]), loop)
        return [*jumps.breaks, *([] if is_endless(loop) else head)]

    def _add_try(self, node: Try, ends: list[Node]) -> list[Node]:
        here = self._link(ends, node)
        finished = self._add(node.body, here)
        # A handler may start before any of the body ran, or after all of it.
        handled = [end for handler in node.handlers for end in self._add(handler, [*here, *finished])]
        return self._add(node.final, [*finished, *handled])

    def _jump(self, node: Exit) -> None:
        for jumps in reversed(self._open) if node.kind in ("break", "continue") else ():
            owner = jumps.owner
            if isinstance(owner, Switch):
                if not (owner.breakable and node.kind == "break" and not node.label):
                    continue
            elif node.label not in ("", owner.label):
                continue
            (jumps.breaks if node.kind == "break" else jumps.continues).append(node)
            return


def _spread(edges: Mapping[Node, Sequence[Node]], start: Node, passable: Callable[[Node], bool]) -> set[Node]:
    reached: set[Node] = set()
    pending = list(edges.get(start, ()))
    while pending:
        point = pending.pop()
        if point not in reached:
            reached.add(point)
            pending.extend(edges.get(point, ()) if passable(point) else ())
    return reached


class _Sites:
    """Where in its function's graph a variable is defined."""

    def __init__(self, variable: Variable, graph: Graph) -> None:
        function, definitions = graph.function, variable.definitions
        self.order = {each: position for position, each in enumerate(definitions)}
        self.in_closures = [each for each in definitions if each.source == "value" and each.node.scope is not function]
        self.by_point: dict[Node, list[Definition]] = defaultdict(list)
        for each in definitions:
            at_start = each.source == "parameter" or each.node is function.loop
            self.by_point[function if at_start else graph.point_of(each.node)].append(each)


class Flow:
    def __init__(self) -> None:
        self._graphs: dict[Function, Graph] = {}
        self._leading_back: dict[Loop, set[Node]] = {}
        self._sites: dict[Variable, _Sites] = {}
        self._reaching: dict[Name, Sequence[Definition]] = {}

    def graph(self, function: Function) -> Graph:
        if function not in self._graphs:
            self._graphs[function] = Graph(function)
        return self._graphs[function]

    def values(self, node: Node) -> Iterator[Node]:
        """The node, or the expressions that a variable was given."""
        definitions = self.reaching(node) if isinstance(node, Name) else ()
        yield from filter(None, (getattr(each.node, "value", None) for each in definitions)) if definitions else [node]

    def reaching(self, name: Name) -> Sequence[Definition]:
        """The definitions whose value the name may hold."""
        variable = name.variable
        if variable is None:
            return ()
        if len(variable.definitions) < 2 or runner(name) is not runner(variable.holder, inside=True):
            return variable.definitions
        if name not in self._reaching:
            self._reaching[name] = self._search(name, variable)
        return self._reaching[name]

    def _search(self, name: Name, variable: Variable) -> list[Definition]:
        graph = self.graph(variable.function)
        if variable not in self._sites:
            self._sites[variable] = _Sites(variable, graph)
        sites, start = self._sites[variable], graph.point_of(name)
        found, defined = set(sites.in_closures), sites.by_point
        found.update(each for each in defined.get(start, ()) if each.node.end <= name.start or each.source == "element")
        seen: set[Node] = set()
        pending = list(graph.before.get(start, ()))
        while pending:
            point = pending.pop()
            if point not in seen:
                seen.add(point)
                here = defined.get(point, ())
                found.update(here)
                if not any(each.node is point for each in here):
                    pending.extend(graph.before.get(point, ()))
        return sorted(found, key=sites.order.__getitem__) or list(variable.definitions)

    def repeats(self, node: Node, loop: Loop) -> bool:
        """Whether the loop can go round again after the node ran."""
        if any(isinstance(each, Exit) and each.kind == "throw" for each in within(node, loop)):
            return False
        if loop.iteration is not None:
            return True
        graph = self.graph(loop.scope)
        if loop not in self._leading_back:
            self._leading_back[loop] = graph.leading_to(loop, lambda each: loop.start < each.start < loop.end)
        point = graph.point_of(node)
        return point is loop or point in self._leading_back[loop]

    def can_follow(self, first: Node, second: Node) -> bool:
        """Whether one run of their function can reach `second` from `first`, other than by looping."""
        outer = next((each for each in first.ancestors() if each.holds(second)), None)
        if isinstance(outer, If | Switch):
            test = outer.test if isinstance(outer, If) else outer.subject
            return test is not None and test.holds(first)
        if outer is None or isinstance(outer, Try):
            return False
        graph = self.graph(outer if isinstance(outer, Function) else outer.scope)
        start, end = graph.point_of(first), graph.point_of(second)
        if start is end:
            return first.start <= second.start
        return end in graph.reached_from(
            start, lambda point: not (isinstance(point, Loop) and point.holds(first) and point.holds(second))
        )


def runner(node: Node, inside: bool = False) -> Function:
    """The function that runs the node: the nearest one that is not a loop's callback."""
    function = node if inside and isinstance(node, Function) else node.scope
    while function.loop is not None:
        function = function.scope
    return function


def within(node: Node, outer: Node) -> Iterator[Node]:
    """The node's ancestors below `outer`."""
    for each in node.ancestors():
        if each is outer:
            return
        yield each


def loops_around(node: Node) -> Iterator[Loop]:
    """The loops that repeat the node within its function, innermost first."""
    child = node
    for each in node.ancestors():
        if isinstance(each, Function) and each.loop is None:
            return
        if isinstance(each, Loop) and child is not each.source and child is not each.seed:
            yield each
        child = each


def is_endless(loop: Loop) -> bool:
    return loop.source is None and (loop.test is None or (isinstance(loop.test, Constant) and bool(loop.test.value)))


def leaves(jump: Exit, loop: Loop) -> bool:
    """Whether a jump inside the loop ends it. A labelled `break` is taken to."""
    if jump.scope is not loop.scope or jump.kind == "continue":
        return False
    if jump.kind != "break" or jump.label:
        return True
    is_in_switch = any(isinstance(each, Switch) and each.breakable for each in within(jump, loop))
    return next(loops_around(jump), None) is loop and not is_in_switch


def always_exits(node: Node | None) -> bool:
    if isinstance(node, Block):
        return any(map(always_exits, node.statements[-2:]))
    if isinstance(node, If):
        return always_exits(node.then) and always_exits(node.otherwise)
    return isinstance(node, Exit)


def split(test: Node, truth: bool) -> Iterator[Condition]:
    """What follows from a test's outcome, in its smallest parts."""
    if isinstance(test, Unary) and test.op == "not":
        yield from split(test.value, not truth)
    elif isinstance(test, Binary) and test.op == ("and" if truth else "or"):
        yield from split(test.left, truth)
        yield from split(test.right, truth)
    else:
        yield test, truth


def atoms(test: Node) -> Iterator[Node]:
    """The parts of a test between its `and`, `or` and `not`."""
    if isinstance(test, Unary) and test.op == "not":
        yield from atoms(test.value)
    elif isinstance(test, Binary) and test.op in ("and", "or"):
        yield from atoms(test.left)
        yield from atoms(test.right)
    else:
        yield test


def blocks_around(node: Node) -> Iterator[tuple[Block, int]]:
    """The blocks around the node, in its function and those around it, each with the offset that it has run to."""
    child = node
    for each in node.ancestors():
        if isinstance(each, Block) and each.parent is not node.module.main:
            yield each, child.start
        child = each


def earlier_statements(node: Node) -> Iterator[Node]:
    """The statements that surely ran before the node."""
    return (each for block, offset in blocks_around(node) for each in block.statements if each.end <= offset)


def passed(statement: Node) -> Iterator[Condition]:
    """What holds once a guard clause has let control through."""
    while isinstance(statement, If) and always_exits(statement.then):
        yield from split(statement.test, False)
        statement = statement.otherwise or statement.then
    if isinstance(statement, If) and always_exits(statement.otherwise):
        yield from split(statement.test, True)


def enclosing_conditions(node: Node, outer: Node | None = None) -> Iterator[Condition]:
    """The tests of the branches that the node is in, below `outer`."""
    child = node
    for each in node.ancestors():
        if each is outer:
            return
        if isinstance(each, If) and child is not each.test:
            yield from split(each.test, child is each.then)
        elif isinstance(each, Binary) and each.op in ("and", "or", "??") and child is each.right:
            yield from split(each.left, each.op == "and")
        elif isinstance(each, Assign) and each.op in ("or", "??") and child is each.value:
            yield each.target, False
        child = each


def conditions(node: Node) -> Iterator[Condition]:
    """The tests that hold on every path to the node."""
    yield from enclosing_conditions(node)
    for statement in earlier_statements(node):
        yield from passed(statement)


def is_tested(node: Node) -> bool:
    """Whether the node's value decides a branch, a loop's end or a filter."""
    child = node
    for each in node.ancestors():
        if isinstance(each, If | Loop) and child is each.test:
            return True
        if isinstance(each, Binary) and each.op in ("and", "or", "??") and child is each.left:
            return True
        if isinstance(each, Switch):
            return child is each.subject
        if isinstance(each, Function):
            iteration = each.loop.iteration if each.loop else None
            return iteration is not None and iteration.walk is not Walk.EACH and isinstance(child, Exit)
        if isinstance(each, Block):
            return False
        child = each
    return False
