"""Recognises the operations whose cost grows with a collection."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from scanners.facts.flow import always_exits, atoms, is_tested, loops_around
from scanners.facts.library import Use, number_in
from scanners.facts.provenance import emitted
from scanners.facts.storage import Write
from scanners.lanes.tables import Kind, Op, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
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
    Slice,
    Spread,
    Template,
    Unary,
)

if TYPE_CHECKING:
    from scanners.facts.project import Project

Cost = Literal["scan", "join", "shift", "rebuild", "copy"]
SCANNED_KINDS = (Kind.LIST, Kind.TUPLE, Kind.DEQUE, Kind.STREAM, None)
_SCANS = {Op.CONTAINS: "membership", Op.POSITION: "position", Op.REMOVE: "removal"}
_REBUILDS = (Op.COPY, Op.SORT, Op.AGGREGATE, Op.SUM, Op.MIN, Op.MAX, Op.KEYS, Op.ENTRIES, Op.FLATTEN, Op.CONCAT)
_SEARCHES = (Walk.FIND, Walk.TEST)


@dataclass(frozen=True, slots=True)
class Operation:
    cost: Cost
    shape: str
    node: Node
    subject: Node
    key: Node | None = None  # What is looked for.
    is_keyed: bool = True  # It is found by equality, so an index would serve.


class Operations:
    def __init__(self, project: Project) -> None:
        self._project = project

    def at(self, node: Node) -> Iterator[Operation]:
        """The costs that the node may have. The subject's kind is not checked here."""
        if isinstance(node, Call):
            if use := self._project.library.use(node):
                yield from self._of_library(use)
        elif isinstance(node, Binary):
            if node.op in ("in", "not in") and not node.module.lane.in_tests_keys:
                yield Operation("scan", "membership", node, node.right, node.left)
        elif isinstance(node, Loop):
            yield from self._of_loop(node)
        elif isinstance(node, Assign):
            if self._drops_first(node):
                yield Operation("shift", "reslice", node, node.target)
            yield from self._copies(node)
        elif isinstance(node, Exit):
            yield from self._folds(node)
        elif isinstance(node, Unary):
            if node.op == "delete" and isinstance(node.value, Index) and number_in(node.value.key) == 0:
                yield Operation("shift", "take-front", node, node.value.owner)
        elif isinstance(node, Collection) and len(node.items) == 1 and isinstance(node.items[0], Spread):
            yield Operation("rebuild", "rebuild", node, node.items[0].value, node)

    def _of_library(self, use: Use) -> Iterator[Operation]:
        op, call, subject = use.op, use.call, use.subject
        if subject is None or use.api.free:
            return
        is_front = number_in(use.operand) == 0
        if op in _SCANS and use.operand:
            yield Operation("scan", _SCANS[op], call, subject, use.operand)
        elif op is Op.TAKE_FRONT or (op is Op.TAKE_AT and is_front and not self._takes_batch(use)):
            yield Operation("shift", "take-front", call, subject)
        elif op is Op.ADD_FRONT or (op is Op.INSERT_AT and is_front):
            yield Operation("shift", "add-front", call, subject)
        elif op is Op.PUT:
            yield from self._copies(call)
        elif op is Op.COMPILE:
            yield Operation("rebuild", "compile", call, subject, call)
        elif op is Op.SORT and (original := self._fresh_copy(subject)):
            yield Operation("rebuild", "rebuild", call, original, original)
        elif op in _REBUILDS:
            is_spread = isinstance(subject, Spread)
            if is_spread or op not in (Op.MIN, Op.MAX) or len(use.inputs) == 1:
                yield Operation(
                    "rebuild", "rebuild", call, subject.value if isinstance(subject, Spread) else subject, call
                )

    def _fresh_copy(self, subject: Node) -> Node | None:
        """`rates` in `ordered = copy(rates); ordered.sort()`, where both are in one loop's body."""
        definitions = self._project.flow.reaching(subject) if isinstance(subject, Name) else ()
        assign = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
        loop = next(loops_around(subject), None)
        if not isinstance(assign, Assign) or loop is None or not loop.body.holds(assign):
            return None
        writes = self._project.storage.writes_to(subject)
        is_same = all(each.node is assign or each.effect == "reorder" for each in writes)
        return assign.value if is_same and not isinstance(assign.value, Loop) else None

    def _copies(self, node: Node) -> Iterator[Operation]:
        """Writes whose new value holds a copy of the old one."""
        storage = self._project.storage
        for write in storage.changes(node):
            if write.effect == "extend" and isinstance(node, Assign):
                kinds = [self._project.types.declared(each).kind for each in (write.target, write.value or node)]
                if kinds[0] in node.module.lane.copied_by_append and kinds[1] is not Kind.NUMBER:
                    yield self._copy_into(write.target, node)
            elif write.value and (old := storage.copy_of_target(write)) and self._is_same_entry(old, write):
                if self._adds_to(old, write.value):
                    yield (
                        Operation("copy", "bucket", node, write.target)
                        if write.key
                        else self._copy_into(write.target, node)
                    )

    def _is_same_entry(self, old: Node, write: Write) -> bool:
        """`paths[v] = paths[u] + [v]` copies another entry, and so builds a new value."""
        if write.key is None:
            return not isinstance(write.target, Index) or old.text == write.target.text
        return not isinstance(write.node, Assign) and f"({write.key.text}" in old.text

    def _copy_into(self, target: Node, node: Node) -> Operation:
        if isinstance(target, Index) and not isinstance(target.key, Constant):
            table = target.owner
            while isinstance(table, Index):
                table = table.owner
            return Operation("copy", "bucket", node, table)
        return Operation("copy", "reassign", node, target)

    def _folds(self, result: Exit) -> Iterator[Operation]:
        loop = result.scope.loop
        if loop is None or result.value is None or loop.iteration is None or loop.iteration.walk is not Walk.FOLD:
            return
        for old in self._project.storage.copied(result.value):
            definitions = old.variable.definitions if isinstance(old, Name) and old.variable else ()
            if any(each.source == "accumulator" for each in definitions) and self._adds_to(old, result.value):
                yield Operation("copy", "fold", result.value, old)

    def _adds_to(self, old: Node, new: Node) -> bool:
        """Whether the new value is a container that holds more than the old one."""
        passed = self._project.storage.copied_by_callee(new) if isinstance(new, Call) else None
        if passed and passed[0] is old:
            return self._adds_to(passed[1], passed[1].scope.body)
        copy = self._project.library.does(new, Op.COPY)
        if (copy and copy.subject is old) or (isinstance(new, Collection) and len(new.items) == 1):
            return any(each.effect == "add" for each in self._project.storage.writes_to(old))
        maker = next((each for each in old.ancestors() if self._joins(each)), None)
        if maker is None or not new.holds(maker):
            return False
        if any(each.source and self._project.storage.same(each.source, old) for each in maker.find(Loop)):
            return False  # It doubles each round, which is a matter of combinations.
        if isinstance(maker, Collection):
            return any(not (item.holds(old) or (isinstance(item, Pair) and item.name)) for item in maker.items)
        kind = self._project.types.declared(maker).kind or self._project.types.declared(old).kind
        if isinstance(maker, Binary) and maker.op == "|":
            return kind in (Kind.SET, Kind.MAP)
        is_arithmetic = isinstance(maker, Binary) or (isinstance(maker, Call) and maker.form == "reference")
        return kind is not Kind.NUMBER and (kind is not None or not is_arithmetic)

    def _joins(self, node: Node) -> bool:
        if isinstance(node, Binary):
            return node.op in ("+", "|", ".")
        return (
            isinstance(node, Template)
            or (isinstance(node, Collection) and len(node.items) > 1)
            or self._project.library.does(node, Op.CONCAT, Op.CHAIN) is not None
        )

    def _takes_batch(self, use: Use) -> bool:
        return len(use.operands) > 1 and number_in(use.operands[1]) not in (0, 1)

    def _drops_first(self, assign: Assign) -> bool:
        copy = self._project.library.does(assign.value, Op.COPY)
        value, whole, lower = copy.subject if copy else assign.value, None, None
        if isinstance(value, Slice) and value.upper is None and value.module.lane.slices_copy:
            whole, lower = value.owner, value.lower
        elif (use := self._project.library.does(value, Op.SLICE)) and len(use.operands) == 1:
            whole, lower = use.subject if copy or not use.api.free else None, use.operand
        return whole is not None and number_in(lower) == 1 and self._project.storage.same(whole, assign.target)

    def _of_loop(self, loop: Loop) -> Iterator[Operation]:
        subject = self.indexed_by(loop) or loop.source
        if subject is None:
            return
        walk = loop.iteration.walk if loop.iteration else None
        tests = self.gates(loop)
        is_search = walk in _SEARCHES or self._feeds_search(loop)
        keys = list(self._keys(tests, loop))
        for key in keys:
            shape = "search" if is_search else "filter" if walk else "nested-loop"
            yield Operation("scan" if is_search else "join", shape, loop, subject, key)
        if not keys and (is_search or (walk is None and _stops_at_a_hit(loop))):
            yield from (Operation("scan", "search", loop, subject, test, is_keyed=False) for test in tests[:1])
        if walk is Walk.ORDER and (original := self._fresh_copy(subject)):
            inputs = (each for each in loop.body.find(Name) if each.variable and not loop.holds(each.variable.holder))
            yield Operation("rebuild", "rebuild", loop, original, next(inputs, original))
        elif loop.iteration and walk not in (Walk.EACH, Walk.DESCEND):
            is_part = loop.iteration.returns is Kind.STREAM or self._project.library.does(loop.parent, *_REBUILDS)
            yield from () if is_part and not is_search else [Operation("rebuild", "rebuild", loop, subject, loop)]
        elif walk is None and len(keys) == 1 and _stops_at_a_hit(loop):
            yield Operation("rebuild", "inner-loop", loop, subject, keys[0])
        elif walk is not Walk.DESCEND:
            yield from self._plain_pass(loop, subject)
        if walk is None and _stops_at_a_hit(loop):
            yield from self._copied_tail(subject)

    def _plain_pass(self, loop: Loop, subject: Node) -> Iterator[Operation]:
        """A loop written out by hand that only totals, indexes or marks the elements."""
        body = loop.body.body if isinstance(loop.body, Function) else loop.body
        first = body.statements[0] if isinstance(body, Block) and body.statements else body
        removal = self._project.library.does(first, Op.REMOVE)
        if removal and removal.subject and removal.operand and self._project.variance.varies(removal.subject, loop):
            yield Operation("join", "nested-loop", loop, subject, removal.operand)
        elif not any(isinstance(each, Emit | Exit | Loop) for each in body.walk()) and loop.step is None:
            unknown = (each for each in body.find(Call) if not self._project.library.use(each) and not is_tested(each))
            yield from () if next(unknown, None) else [Operation("rebuild", "pass", loop, subject)]

    def _copied_tail(self, source: Node) -> Iterator[Operation]:
        """`for item in items[start:]` copies the whole rest, though the loop may stop at the first."""
        while (use := self._project.library.does(source, Op.VIEW, Op.ENTRIES)) and use.subject:
            source = use.subject
        if isinstance(source, Slice) and isinstance(source.lower, Name) and source.module.lane.slices_copy:
            yield Operation("shift", "tail", source, source.owner)

    def _feeds_search(self, loop: Loop) -> bool:
        """Whether a lazy comprehension is read only up to its first hit."""
        is_lazy = loop.iteration is not None and loop.iteration.returns is Kind.STREAM
        return is_lazy and isinstance(loop.parent, Call) and loop.parent.name in ("next", "any", "all")

    def indexed_by(self, loop: Loop) -> Node | None:
        """`items` in `for (i = 0; i < items.length; i++)`."""
        if (counting := self._project.library.does(loop.source, Op.RANGE)) and counting.inputs:
            return self._project.library.measured(counting.inputs[:2][-1])
        comparison = self._project.library.comparison(loop.test) if loop.test and loop.step else None
        return self._project.library.measured(comparison[2]) if comparison else None

    def gates(self, loop: Loop) -> list[Node]:
        """The tests that decide whether the loop does anything with an element."""
        if loop.iteration and loop.iteration.walk in (Walk.FILTER, *_SEARCHES):
            return [*emitted(loop), *(each.test for each in loop.body.find(If))]
        body = loop.body.body if isinstance(loop.body, Function) else loop.body
        if isinstance(body, Emit):
            return [body.value] if isinstance(body.value, Binary) else []
        tests = []
        statements = list(body.statements if isinstance(body, Block) else [body])
        for statement in statements:
            if isinstance(statement, If) and statement.otherwise is None:
                if statement is statements[-1] or always_exits(statement.then):
                    tests.append(statement.test)
                    continue
            elif isinstance(statement, Assign) and not statement.op and _binds_locals(statement):
                continue
            return tests if tests and not _leaves_loop(statements[0]) else []
        return tests

    def _keys(self, tests: list[Node], loop: Loop) -> Iterator[Node]:
        """The values that the tests match against something of the loop's element."""
        library, varies = self._project.library, self._project.variance.varies
        for atom in (atom for test in tests for atom in atoms(test)):
            left, op, right = library.comparison(atom) or (atom, "", atom)
            if (membership := library.membership(atom)) and isinstance(membership[0], Field):
                (left, right), op = membership, "!=" if getattr(atom, "op", "") == "not in" else "=="
                if not varies(left, loop) or self._project.types.declared(left).kind in (Kind.STRING, None):
                    continue
            if op in ("==", "!=") and varies(left, loop) != varies(right, loop) and self._selects_equal(atom, op, loop):
                key = right if varies(left, loop) else left
                yield from () if isinstance(key, Constant) else [key]

    def _selects_equal(self, test: Node, op: str, loop: Loop) -> bool:
        """Whether the loop wants the equal elements. Work on all the others cannot be saved by an index."""
        wants_equal = op == "=="
        for above in test.ancestors():
            if isinstance(above, Unary):
                wants_equal = not wants_equal
            elif not isinstance(above, Binary):
                skips = isinstance(above, If) and above.test.holds(test) and _skips_element(above.then)
                is_search = loop.iteration is not None and loop.iteration.walk is Walk.TEST
                return (
                    wants_equal != skips
                    or is_search
                    or self._feeds_search(loop)
                    or (self._replaces_source(loop) and not isinstance(test.parent, Binary))
                )
        return False

    def _replaces_source(self, loop: Loop) -> bool:
        assign = loop.parent
        return (
            isinstance(assign, Assign)
            and loop.source is not None
            and self._project.storage.same(assign.target, loop.source)
        )


def _binds_locals(assign: Assign) -> bool:
    return all(isinstance(each, Name) for each in assign.target.children() or [assign.target]) and not hasattr(
        assign.target, "owner"
    )


def _last(branch: Node) -> Node:
    return branch.statements[-1] if isinstance(branch, Block) and branch.statements else branch


def _skips_element(branch: Node) -> bool:
    last = _last(branch)
    if not isinstance(last, Exit) or (isinstance(branch, Block) and len(branch.statements) > 1):
        return False
    gives_nothing = last.value is None or (isinstance(last.value, Constant) and not last.value.value)
    return last.kind == "continue" or (last.kind == "return" and last.scope.loop is not None and gives_nothing)


def _leaves_loop(statement: Node) -> bool:
    return isinstance(statement, If) and not _skips_element(statement.then)


def _stops_at_a_hit(loop: Loop) -> bool:
    return any(each.kind in ("break", "return") and each.scope is loop.scope for each in loop.body.find(Exit))
