"""Finds what keeps a walk from going round for ever, and whether it works."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from scanners.index.patterns import chain, matches
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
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
)
from scanners.resolve.calls import own_nodes, results_of
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import conditions, is_tested, loops_around, runner
from scanners.resolve.library import number_in
from scanners.resolve.variables import Write

GUARD_NAME = r"(?i)visit|seen|processed|walked"
_POSITION_NAME = r"(?i)(^|\W|_)(pos|position|offset|cursor|line)$|(self|this)\.i$"
_LEAVES_OUT = r"(?i)diff|^(except|exclude|subtract|without|minus|not)$|not_?in|\$nin"
_RAISING_CHECK = r"(?i)assert|precondition|check|require|verify|validate"
_LONGEST_HELPER = 600  # In bytes: a longer function does more than keep a guard.


@dataclass(frozen=True)
class Guard:
    """A path holds only the current ancestors. A memo is filled after the descent: it stops repeats, not cycles."""

    kind: Literal["visited", "path", "depth", "order", "memo", "broken"]
    place: Node
    flaw: str = ""
    expects_cycles: bool = False  # A broken guard that was meant to notice a node met again.
    is_sure: bool = True  # False where only its use, and not its name, says so.
    resets_cap: bool = False  # A depth cap exists, but one call starts it again.
    is_late: bool = False  # Its only flaw is that it is filled after the descent.


class WalkBody:
    """The code of one walk, with its small helpers, read for what it marks and what it consults."""

    def __init__(self, project: CodeFacts, nodes: Sequence[Node], descents: Sequence[Node]) -> None:
        """`descents` are the calls or writes by which the walk goes on."""
        self._project = project
        self._descents = descents
        callees = dict.fromkeys(project.calls.callee(each) for each in nodes if isinstance(each, Call))
        helpers = [each for each in callees if each and each.end - each.start < _LONGEST_HELPER]
        inside = (node for each in helpers if each is not runner(nodes[0]) for node in own_nodes(each))
        self.nodes = list(dict.fromkeys([*nodes, *inside]))
        used = {
            project.calls.callee(each)
            for each in nodes
            if isinstance(each, Call) and not isinstance(each.parent, Block)
        }
        # A helper that is run for its effect can stop the walk only by throwing.
        self._ignored = {
            each
            for each in helpers
            if each not in used and not any(map(each.holds, (*descents, nodes[0]))) and not _throws(each)
        }
        self.writes = [write for node in self.nodes for write in project.variables.changes(node)]

    @cached_property
    def consulted(self) -> dict[str, Node]:
        """The collections that are asked for a key, where the answer can stop the walk.

        They go by name, since a guard keeps its name from one function to the next.
        """
        asked = ((self._asked(node), node) for node in self.nodes)
        return {_short_name(each): each for each, node in asked if each and self.may_stop(node)}

    @cached_property
    def marks(self) -> dict[str, list[Write]]:
        marks: dict[str, list[Write]] = {}
        for write in self.writes:
            if write.effect in ("add", "extend", "shrink") or self._project.variables.copy_of_target(write):
                marks.setdefault(_short_name(write.target), []).append(write)
        return marks

    def marked_and_consulted(self) -> list[tuple[Node, list[Write]]]:
        return [(collection, self.marks[name]) for name, collection in self.consulted.items() if name in self.marks]

    def plain_guards(self) -> list[Guard]:
        """The guards that read the same in a loop as in a recursion."""
        growing = {each.target.text for each in self.writes if each.effect in ("add", "extend") or _is_update(each)}
        return [*self.counts(growing), *self._flags(), *self._unread_marks(), *self._unfilled()]

    def _asked(self, node: Node) -> Node | None:
        library = self._project.library
        if membership := library.membership(node):
            collection, key = membership
            # `"left" in node` asks what kind of node it is, unless the walk writes that very key.
            is_probe = isinstance(key, Constant) and not any(
                (mark := each.key or each.value) and mark.text == key.text for each in self.writes
            )
            return None if is_probe else collection
        if left_out := self._left_out(node):
            return left_out
        if isinstance(node, Loop):
            return node.source if node.iteration and is_tested(node) else None
        use = library.does(node, Op.GET, Op.GET_OR_PUT, Op.ADD, Op.PUT, Op.REMOVE)
        owner = use.subject if use else node.owner if isinstance(node, Index) else None
        return owner if owner and _decides(node) else None

    def _left_out(self, node: Node) -> Node | None:
        """`seen` in `found - seen`, `found.difference(seen)` and a query's `notIn: seen`."""
        if isinstance(node, Binary) and node.op == "-" and isinstance(node.right, Name | Field):
            kinds = {self._project.types.declared(each).kind for each in (node.left, node.right)}
            return node.right if kinds & {Kind.SET, Kind.LIST} else None
        if isinstance(node, Call | Pair) and matches(
            _LEAVES_OUT, node.name or (node.key.text if isinstance(node, Pair) else "")
        ):
            given = node.value if isinstance(node, Pair) else [node, *node.args, *node.named][-1]
            return (
                next((each for each in reversed(list(given.find(Name))) if each.variable), None)
                if given is not node
                else None
            )
        return None

    def may_stop(self, read: Node) -> bool:
        """False if the node is part of a test whose outcome has no bearing on the descent."""
        if runner(read) in self._ignored:
            return False
        if isinstance(read.parent, Assign) and read.parent.value is read and isinstance(read.parent.target, Name):
            variable = read.parent.target.variable
            tested = (
                [each for each in variable.uses if is_tested(each) and each is not read.parent.target]
                if variable
                else []
            )
            if tested and not any(isinstance(each.parent, Assign) for each in tested):
                return any(map(self.may_stop, tested))
        child = read
        for above in read.ancestors():
            if isinstance(above, If | Loop) and child is above.test:
                leaves = isinstance(above, If) and any(each.scope is above.scope for each in above.find(Exit))
                filters = isinstance(above, If) and isinstance(above.then, Emit)
                return leaves or filters or self._picks_what_follows(above) or any(map(above.holds, self._descents))
            if isinstance(above, Block):
                break
            child = above
        return True

    def _picks_what_follows(self, branch: Node) -> bool:
        """`if depth < 5: children = node.children`, where the walk then goes on with `children`."""
        assigns = (*branch.find(Assign), branch.parent)
        chosen = {each.target.text for each in assigns if isinstance(each, Assign)}
        sources = (loop.source for each in self._descents for loop in loops_around(each) if loop.source)
        tests = (test for each in self._descents for test, _ in conditions(each))
        return any(name.id in chosen for each in (*sources, *tests) for name in each.find(Name))

    def _unread_marks(self) -> Iterator[Guard]:
        asked = {_short_name(each) for each in map(self._asked, self.nodes) if each}
        for name, (mark, *_) in self.marks.items():
            is_guard = matches(GUARD_NAME, name) and not _has_another_purpose(mark)
            if is_guard and name not in asked and not self._is_read_elsewhere(mark):
                flaw = f"`{mark.target.text}` is filled but never consulted"
                yield Guard("broken", mark.node, flaw, expects_cycles=True)

    def _unfilled(self) -> Iterator[Guard]:
        """A visited set that is consulted, and otherwise only handed to the next step."""
        for name, collection in self.consulted.items():
            variable = collection.variable if isinstance(collection, Name) else None
            if variable and not variable.is_top_level and name not in self.marks and matches(GUARD_NAME, name):
                others = (each for each in variable.uses if each.parent not in self._descents and each in self.nodes)
                if all(any(self._asked(above) is each for above in list(each.ancestors())[:2]) for each in others):
                    yield Guard("broken", collection, f"`{name}` is consulted but never filled", expects_cycles=True)

    def asks_of(self, collection: Node) -> list[Node]:
        return [
            node for node in self.nodes if (each := self._asked(node)) and _short_name(each) == _short_name(collection)
        ]

    def _is_read_elsewhere(self, mark: Write) -> bool:
        """Whether other code asks the collection, which then serves that code and not this walk."""
        module, own = mark.target.module, set(self.nodes)
        uses = (each for each in module.mentions(_short_name(mark.target)) if each not in own)
        above = (node for each in uses for node in list(each.ancestors())[:2])
        asked = filter(None, map(self._asked, above))
        return any(self._project.variables.same(each, mark.target) for each in asked)

    def counts(self, growing: set[str]) -> Iterator[Guard]:
        """A counter, or a growing list's length, that is compared with a limit."""
        for node in self.nodes if growing else ():
            left, op, right = self._project.library.comparison(node) or (node, "!=", node)
            is_limited = op != "!=" and (self._limits(left, right, growing) or self._limits(right, left, growing))
            if is_limited and self.may_stop(node):
                yield Guard("visited" if self._asks_if_grown(left, right) else "depth", node)

    def _asks_if_grown(self, now: Node, before: Node) -> bool:
        return any(each.text == now.text for each in self._project.flow.values(before))

    def _limits(self, side: Node, limit: Node, growing: set[str]) -> bool:
        if isinstance(side, Binary) and side.op == "+":
            return any(self._limits(each, limit, growing) for each in (side.left, side.right))
        measured, whole = self._project.library.measured(side), self._project.library.measured(limit)
        counted = side.target if isinstance(side, Assign) else measured or side
        is_emptiness = measured is not None and limit.text in ("0", "1")
        is_emptiness |= isinstance(limit, Constant) and limit.value is None
        # A position is compared with the length of what is being read, which caps nothing.
        is_position = whole is not None and (whole.text in growing or self._is_read_at(whole, counted))
        is_position |= measured is None and matches(_POSITION_NAME, counted.text)
        return counted.text in growing and limit.text not in growing and not is_emptiness and not is_position

    def _is_read_at(self, whole: Node, position: Node) -> bool:
        reads = (each for each in self.nodes if isinstance(each, Index) and each.owner.text == whole.text)
        return any(position.text in each.key.text for each in reads)

    def _flags(self) -> Iterator[Guard]:
        """A field that is tested and set on the node itself, or a count of edges that admits a node once."""
        fields = (each for each in self.nodes if isinstance(each, Field))
        tested = {each.name for each in fields if is_tested(each) and self.may_stop(each)}
        for assign in (each for each in self.nodes if isinstance(each, Assign)):
            is_flag = isinstance(assign.target, Field) and assign.target.name in tested
            if is_flag or (isinstance(assign.target, Index) and assign.op == "-"):
                yield Guard("visited", assign)


def loop_guards(loop: Loop, walked: Node, project: CodeFacts) -> list[Guard]:
    descents = [each.node for each in project.variables.writes_in(loop, walked)]
    body = WalkBody(project, list(loop.walk()), descents)
    guards = body.plain_guards()
    if loop.source is not None and project.types.declared(walked).kind is Kind.SET:
        guards.append(Guard("visited", walked))  # A set that is looped over as it grows takes no node twice.
    for collection, marks in body.marked_and_consulted():
        variable = collection.variable if isinstance(collection, Name) else None
        if project.variables.same(collection, walked):
            continue
        if variable is not None and all(loop.holds(each.node) for each in variable.definitions):
            guards.append(Guard("broken", collection, f"`{collection.text}` is made anew each round", True))
        elif all(_marks_the_same(each, loop, project) for each in marks):
            guards.append(
                Guard("broken", marks[0].node, f"`{collection.text}` is given the same value each round", True)
            )
        else:
            guards.append(Guard("visited", collection))
    # A walk that removes what it follows, from memory or from the database, cannot meet it again.
    removed = [
        each.node for each in body.writes if each.effect == "shrink" and not project.variables.same(each.target, walked)
    ]
    calls = (each for each in body.nodes if isinstance(each, Call) and "delete" in each.name)
    removed += [each for each in calls if matches(loop.module.lane.frameworks.removals, chain(each))]
    return [*guards, *(Guard("visited", each) for each in removed)]


def _marks_the_same(mark: Write, loop: Loop, project: CodeFacts) -> bool:
    key = mark.key or mark.value
    return mark.effect == "add" and isinstance(key, Name) and loop.holds(key) and not project.variance.varies(key, loop)


def _decides(read: Node) -> bool:
    """Whether the value read is tested, in place or through a variable, or is returned early."""
    parent = read.parent
    if not isinstance(parent, Assign):
        return is_tested(read) or (isinstance(parent, Exit) and parent.scope.body not in (parent, parent.parent))
    if parent.target is read:
        return parent.op in ("or", "??")
    return any(is_tested(use) for name in parent.target.find(Name) if name.variable for use in name.variable.uses)


def _throws(helper: Function) -> bool:
    return any(each.kind == "throw" for each in helper.body.find(Exit)) or matches(_RAISING_CHECK, helper.text)


def _has_another_purpose(mark: Write) -> bool:
    """Whether what is named like a guard is a count, a copy to hand on, or the function's own result."""
    target = mark.target
    if isinstance(target, Call) or (mark.key is None and number_in(mark.value) is not None):
        return True
    variable = target.variable if isinstance(target, Name) else None
    is_own = variable is not None and all(each.source == "value" for each in variable.definitions)
    return is_own and any(each.text == target.text for each in results_of(runner(mark.node)))


def _is_update(write: Write) -> bool:
    return isinstance(write.node, Assign) and bool(write.node.op)


def _short_name(collection: Node) -> str:
    return collection.name if isinstance(collection, Field) else collection.text
