"""Finds what keeps a walk from going round for ever, and whether it works."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from scanners.cost.walk_body import Ask, WalkBody
from scanners.index.patterns import chain, matches
from scanners.lanes.normal import form_of
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Constant,
    Exit,
    Field,
    If,
    Index,
    Loop,
    Name,
    Node,
    Switch,
    This,
    Try,
)
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import is_tested
from scanners.resolve.library import number_in
from scanners.resolve.variables import Write

_DELETING = (
    r"(?i)^(force_?)?(delete|destroy)(_?(one|many|all|by_?id))?!?$"  # Of the calls that frameworks list as removals.
)

Test = Callable[[Node], bool]


@dataclass(frozen=True)
class Guard:
    """A path holds only the current ancestors. A memo is filled after the descent: it stops repeats, not cycles."""

    kind: Literal["visited", "path", "depth", "order", "memo", "broken"]
    place: Node
    flaw: str = ""
    expects_cycles: bool = False  # A broken guard that was meant to notice a node met again.
    is_sure: bool = True  # False where it may have another purpose.
    resets_cap: bool = False  # A depth cap exists, but one call starts it again.
    is_late: bool = False  # Its only flaw is that it is filled after the descent.


class PlainGuards:
    """The guards that read the same in a loop as in a recursion."""

    def __init__(self, body: WalkBody, project: CodeFacts, outlives: Test, is_of_node: Test) -> None:
        """The tests tell whether a value lasts from one step to the next, and whether it depends on the node."""
        self._body, self._project, self._is_of_node = body, project, is_of_node
        self._lasting = [each for each in body.writes if outlives(each.target)]

    def all(self) -> list[Guard]:
        grown = (each for each in self._lasting if each.effect in ("add", "extend") or _is_update(each))
        return [*self.counts({self._body.identity(each.target) for each in grown}), *self._flags(), *self._deletions()]

    def counts(self, growing: set[Hashable]) -> Iterator[Guard]:
        """A counter, or a growing list's length, that is compared with a limit."""
        for node in self._body.nodes if growing else ():
            left, op, right = self._project.library.comparison(node) or (node, "", node)
            is_limited = op and (self._limits(left, right, growing) or self._limits(right, left, growing))
            if is_limited and self._body.may_stop(node):
                if self._asks_if_grown(left, right) or self._asks_if_grown(right, left):
                    yield Guard("visited", node)
                elif op != "!=":
                    yield Guard("depth", node)

    def _asks_if_grown(self, now: Node, before: Node) -> bool:
        return any(form_of(each) == form_of(now) for each in self._project.flow.values(before))

    def _limits(self, side: Node, limit: Node, growing: set[Hashable]) -> bool:
        if isinstance(side, Binary) and side.op == "+":
            return any(self._limits(each, limit, growing) for each in (side.left, side.right))
        identity, measured = self._body.identity, self._project.library.measured(side)
        counted = identity(side.target if isinstance(side, Assign) else measured or side)
        if counted not in growing or identity(limit) in growing:
            return False
        is_emptiness = measured is not None and number_in(limit) in (0, 1)
        is_emptiness |= isinstance(limit, Constant) and (limit.value is None or isinstance(limit.value, str))
        # A position is compared with the end of what is being read, which caps nothing.
        whole = self._project.library.measured(limit)
        is_position = whole is not None and identity(whole) in growing
        return not (is_emptiness or is_position or (measured is None and self._is_read_at(counted)))

    def _is_read_at(self, position: Hashable) -> bool:
        for node in self._body.nodes:
            use = self._project.library.does(node, Op.GET, Op.TEXT, Op.SLICE)
            key = node.key if isinstance(node, Index) else use.operand if use else None
            is_written = isinstance(node.parent, Assign) and node.parent.target is node
            if key and not is_written and any(self._body.identity(each) == position for each in key.walk()):
                return True
        return False

    def _flags(self) -> Iterator[Guard]:
        """A field that is tested and set on the node itself, or a count of edges that admits a node once."""
        fields = (each for each in self._body.nodes if isinstance(each, Field) and self._holds_a_flag(each))
        tested = {each.name for each in fields if _picks_a_branch(each) and self._body.may_stop(each)}
        for assign in (each.node for each in self._body.writes if isinstance(each.node, Assign)):
            target = assign.target
            is_flag = isinstance(target, Field) and target.name in tested and self._holds_a_flag(target)
            if is_flag or (isinstance(assign.target, Index) and assign.op == "-"):
                yield Guard("visited", assign)

    def _holds_a_flag(self, field: Field) -> bool:
        """Whether it is the node's, or the walker's own, by which it knows that it is already running."""
        return self._is_of_node(field.owner) or (isinstance(field.owner, This) and not self._body.is_in_helper(field))

    def _deletions(self) -> Iterator[Guard]:
        """A walk that deletes each row before it goes on cannot meet it again."""
        for call in (each for each in self._body.nodes if isinstance(each, Call) and matches(_DELETING, each.name)):
            is_listed = matches(call.module.lane.frameworks.removals, chain(call))
            if (
                is_listed
                and self._is_of_node(call)
                and not (call.receiver and self._project.types.declared(call.receiver).kind)
            ):
                yield Guard("visited", call)


def _picks_a_branch(read: Node) -> bool:
    """Unlike `count` in `count or 0`, which only picks a value."""
    statement = next((each for each in read.ancestors() if isinstance(each, If | Loop | Switch | Assign | Block)), None)
    return is_tested(read) and not isinstance(statement, Assign)


def marks_the_node(marks: Sequence[Write], is_of_node: Test) -> bool:
    """Whether the collection is keyed by the node, and not by something that the walk only passes."""
    keys = (each.key or each.value or each.node for each in marks)
    return any(map(is_of_node, keys)) or any(
        isinstance(each.target, Index) and is_of_node(each.target.key) for each in marks
    )


def wrong_key(asks: Sequence[Ask], marks: Sequence[Write], links: Collection[str], project: CodeFacts) -> Guard | None:
    """A flaw by which what is asked for can never be what was marked. `links` are the fields that the walk follows."""
    first = asks[0]
    asks_for_position = first.node.module.lane.in_tests_keys and all(isinstance(each.node, Binary) for each in asks)
    is_appended = all(project.library.does(each.node, Op.ADD, Op.ADD_FRONT) for each in marks)
    if asks_for_position and is_appended and project.types.declared(first.collection).kind is Kind.LIST:
        return Guard("broken", first.node, f"`{first.node.text}` asks about positions, not elements", True)
    keys = [each.key if each.effect == "add" else None for each in marks if each.effect != "shrink"]
    if keys and all(_are_unlike(ask.key, key, links) for ask in asks for key in keys):
        assert first.key and keys[0]
        flaw = f"`{first.collection.text}` is given `{keys[0].text}` but asked for `{first.key.text}`"
        return Guard("broken", first.node, flaw, True)
    return None


def is_meant(asks: Sequence[Ask], marks: Sequence[Write]) -> bool:
    """Whether a collection is used as a record of what was met: asked for the very key that it is given."""
    keys = {form_of(each.key) for each in marks if each.key}
    return any(form_of(each.key) in keys for each in asks if each.key and not isinstance(each.key, Constant))


def _are_unlike(one: Node | None, other: Node | None, links: Collection[str]) -> bool:
    """Whether one is a node and the other that node's own key."""
    whole, part = (one, other) if isinstance(other, Field) else (other, one)
    is_own_part = isinstance(whole, Name) and isinstance(part, Field) and form_of(part.owner) == form_of(whole)
    return is_own_part and isinstance(part, Field) and part.name not in links


def decides_the_end(loop: Loop, walked: Node, project: CodeFacts) -> bool:
    """Whether some exit depends on the variable, which is otherwise only a result that the loop builds."""
    is_of_node = WalkBody(project, list(loop.walk()), ()).made_from([walked])
    branches = (each.test for each in loop.body.find(If) if any(each.find(Exit)))
    return any(map(is_of_node, (loop.test, *branches))) or any(loop.body.find(Try))


def loop_guards(loop: Loop, walked: Node, links: Collection[str], project: CodeFacts) -> list[Guard]:
    def outlives(node: Node) -> bool:
        variable = node.variable if isinstance(node, Name) else None
        return variable is None or not all(loop.body.holds(each.node) for each in variable.definitions)

    descents = [each.node for each in project.variables.writes_in(loop, walked)]
    body = WalkBody(project, list(loop.walk()), descents)
    is_of_node = body.made_from([walked])
    guards = PlainGuards(body, project, outlives, is_of_node).all()
    if loop.source is not None and project.types.declared(walked).kind is Kind.SET:
        guards.append(Guard("visited", walked))  # A set that is looped over as it grows takes no node twice.
    for asks, marks in body.marked_and_consulted():
        collection = asks[0].collection
        if project.variables.same(collection, walked):
            # A queue that only grows is its own record of what was met.
            is_kept = all(each.effect != "shrink" for each in marks)
            guards += [
                Guard("visited", each.node) for each in asks if is_kept and project.library.membership(each.node)
            ]
            continue
        if all(_marks_the_same(each, loop, project) for each in marks):
            flaw = f"`{collection.text}` is given the same value each round"
            guards.append(Guard("broken", marks[0].node, flaw, True))
        elif not marks_the_node(marks, is_of_node) and not _marks_what_is_queued(marks, descents, loop, project):
            continue
        elif not outlives(collection):
            guards += [Guard("broken", collection, f"`{collection.text}` is made anew each round", True)] * is_meant(
                asks, marks
            )
        else:
            guards.append(wrong_key(asks, marks, links, project) or Guard("visited", collection))
    # Nor can it meet again what it took out of the table that it follows.
    taken = (each for each in body.writes if each.effect == "shrink" and outlives(each.target))
    return [
        *guards,
        *(Guard("visited", each.node) for each in taken if body.identity(each.target) != body.identity(walked)),
    ]


def _marks_what_is_queued(marks: Sequence[Write], descents: Sequence[Node], loop: Loop, project: CodeFacts) -> bool:
    """A child that a test picks from a whole table is not made from the node, but it is the next one."""
    queued = {form_of(name) for each in descents for name in each.find(Name) if project.variance.varies(name, loop)}
    return any(form_of(each.key or each.value) in queued for each in marks)


def _marks_the_same(mark: Write, loop: Loop, project: CodeFacts) -> bool:
    key = mark.key or mark.value
    return mark.effect == "add" and isinstance(key, Name) and loop.holds(key) and not project.variance.varies(key, loop)


def _is_update(write: Write) -> bool:
    return isinstance(write.node, Assign) and bool(write.node.op)
