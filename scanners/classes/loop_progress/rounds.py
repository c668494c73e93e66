"""Runs statements and expressions on terms. `calls` adds what a call does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce

from scanners.classes.loop_progress.memory import HEAP, Exposure, is_shared
from scanners.classes.loop_progress.paths import Jump, Moved, Path
from scanners.classes.loop_progress.stall import Case, Trust
from scanners.classes.loop_progress.terms import EMPTY, Fresh, Item, Term, Test, add, compare, is_number, mentions
from scanners.cost.facts import Project
from scanners.lanes.binding import bound_names
from scanners.lanes.normal import MIRRORED, form_of
from scanners.lanes.tables import Op, Walk
from scanners.lanes.tree import (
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
    Pattern,
    Slice,
    Switch,
    This,
    Try,
    Unary,
    Unknown,
)
from scanners.resolve.flow import loops_around
from scanners.resolve.selection import statements_of, walk_of
from scanners.resolve.variables import OWN


class Round:
    def __init__(self, loop: Loop, case: Case, path: Path, project: Project, spend: Callable[[], None]) -> None:
        self.loop, self.case, self.path, self.project = loop, case, path, project
        self.memory = path.memory
        self.exposure = project.shared(Exposure)
        self.this: Term = ("own object",)
        self.calls: list[Node] = []  # Those that are being looked into.
        self.entered: set[Node] = set()  # The `If`s of which a written branch ran.
        self.catching = 0
        self.supposed = 0  # How often the case's supposition was used.
        self._spend = spend
        self._last_assigned: Term = Fresh()

    def call(self, node: Call | Field | Name) -> Term:
        raise NotImplementedError

    def runs_code(self, node: Field | Name) -> bool:
        raise NotImplementedError

    def body(self, loop: Loop) -> Term:
        """One round of a loop; for a callback, its result."""
        try:
            return self.value(loop.body.body if isinstance(loop.body, Function) else loop.body)
        except Jump as jump:
            ends = "return" if isinstance(loop.body, Function) else "continue"
            if jump.kind != ends or jump.label not in ("", loop.label):
                raise
            return jump.value

    def holds(self, test: Node, place: Node, default: bool = True) -> bool:
        is_last_chance = any(place.find(Exit)) and any(
            leaves(each, self.loop) for each in statements_of(self.loop)[-1:] if isinstance(each, Exit)
        )
        is_exit = place is self.loop or (not self.calls and (is_last_chance or leaves(place, self.loop)))
        return self.path.goes(self.truth(test), place, is_exit, default)

    def truth(self, node: Node) -> Term:
        value = self.value(node)
        is_test = isinstance(value, Test | bool) or (isinstance(value, tuple) and value[0] in ("and", "or", "not"))
        if is_test or not node.module.lane.truthy_containers or self.exposure.is_fixed(node):
            return value
        return self.length(node, value)

    def length(self, node: Node, value: Term) -> Term:
        held = self.inside(node, value)
        return len(held) if isinstance(held, str) else held if held is None or is_number(held) else ("length", held)

    def inside(self, node: Node, value: Term) -> Term:
        held = self.memory.inside(value)
        is_at_risk = HEAP in self.memory.cells and held != EMPTY and not mentions(value, Item)
        return self.memory.shared(held) if is_at_risk and self.exposure.is_exposed(node) else held

    def whole(self, node: Node) -> Term:
        return self.inside(node, self.value(node))

    def value(self, node: Node | None) -> Term:
        self._spend()
        if node is None or isinstance(node, Constant):
            return node and node.value
        if self.case.values and not isinstance(node, Block | Assign) and (form := form_of(node)) in self.case.values:
            self.supposed += 1
            given = self.case.values[form]
            return self.value(given) if isinstance(given, Node) else given
        if (
            isinstance(node, If | Switch)
            and node not in self.path.plan.opened
            and not any(node.find(Exit))
            and not isinstance(getattr(node, "then", None), Emit)
        ):
            return self.pass_over(node)
        if node.is_awaited and self.case.trust is Trust.NONE:
            self.memory.spoil(HEAP)  # Other tasks run meanwhile.
        match node:
            case Call():
                return self.call(node)
            case Name() | Field() if self.runs_code(node):
                return self.call(node)
            case Name():
                return self._of_name(node)
            case Field():
                return self._of_field(node)
            case This():
                return self.this
            case Function():
                return node
            case Cast():
                return self.value(node.value)
            case Binary():
                return self._of_operator(node.op, node.left, node.right)
            case Unary(op="not"):
                return "not", self.truth(node.value)
            case Unary(op="-"):
                return add(0, self.value(node.value), -1)
            case Index() | Slice():
                return self._of_part(node)
            case Collection(items=[]):
                return self.new(node)
            case Assign():
                return self._assign(node)
        return self._run(node)

    def new(self, container: Node) -> Term:
        self.memory.cells["inside", (container,)] = EMPTY
        return (container,)

    def _of_name(self, name: Name) -> Term:
        access = self.project.variables.access(name)
        if access and access.root == OWN:
            return self.memory.field(self.this, name.id)
        value = self.memory.read(name.variable or name.id)
        return (
            self.memory.shared(value)
            if name.variable
            and len(name.variable.definitions) > 1 - name.variable.is_top_level
            and is_shared(name.variable)
            else value
        )

    def _of_field(self, node: Field) -> Term:
        owner = self.value(node.owner)
        if self.project.library.measured(node):
            return self.length(node.owner, owner)
        return self.field(owner, node.name)

    def field(self, owner: Term, name: str) -> Term:
        """A fetched row is a copy, which only the round itself changes."""
        if owner == EMPTY or (mentions(owner, Item) and not self.memory.is_set(owner, name)):
            return owner and (owner, name)
        return self.memory.field(owner, name)

    def _of_part(self, node: Index | Slice) -> Term:
        whole, *keys = self.whole(node.owner), *map(self.value, node.children()[1:])
        if isinstance(node, Slice):
            return whole if whole == EMPTY or (keys[1] is None and not keys[0]) else ("slice", whole, *keys)
        if whole == EMPTY:
            raise Moved  # By an error, or by a value that nothing here describes.
        return part_of(whole, keys[0])

    def _of_operator(self, op: str, left: Node, right: Node | None) -> Term:
        if op in ("and", "or") and right:
            one, other = self.truth(left), self.truth(right)
            return (
                (other if bool(one) == (op == "and") else one) if one == EMPTY or is_number(one) else (op, one, other)
            )
        if op in ("in", "not in") and right:
            found = self.contains(right, left)
            return found if op == "in" else ("not", found)
        one, other = (self.memory.inside(self.value(each)) for each in (left, right))
        if op in MIRRORED:
            return compare(one, op, other)
        if op in ("+", "-", ".") or (op == "|" and other == EMPTY):
            return add(one, other, -1 if op == "-" else 1)
        return 0 if (op in ("*", "<<") and one == 0) or (op == "*" and other == 0) else (op, one, other)

    def contains(self, collection: Node, key: Node) -> Term:
        whole, wanted = self.whole(collection), self.value(key)
        if isinstance(whole, tuple) and whole[0] is Collection and isinstance(wanted, str):
            return any(compare(wanted, "==", each) is not False for each in whole[1:])
        if wanted == EMPTY:
            raise Moved  # Every text holds the empty one.
        return False if whole == EMPTY else Test(("in", whole, wanted), "!=", 0)

    def _assign(self, node: Assign) -> Term:
        value = self._of_operator(node.op, node.target, node.value) if node.op else self.value(node.value)
        self.store(node.target, value)
        self._last_assigned = value
        return value

    def store(self, target: Node | None, value: Term) -> None:
        access = self.project.variables.access(target)
        if isinstance(target, Pattern):
            for step, part in target.parts:
                self.store(part, part_of(value, step))
        elif isinstance(target, Field):
            self.set_field(self.value(target.owner), target.name, value)
        elif isinstance(target, Name) and access and access.root == OWN:
            self.set_field(self.this, target.id, value)
        elif isinstance(target, Name):
            self.memory.write(target.variable or target.id, value)
        elif isinstance(target, Index | Slice):
            self.change(target.owner, (value, *map(self.value, target.children()[1:])))
        elif target is not None:
            self.memory.spoil(HEAP)

    def set_field(self, owner: Term, name: str, value: Term) -> None:
        self.memory.set_field(owner, name, value)

    def change(self, container: Node, added: Term = None) -> None:
        if (value := self.value(container)) == EMPTY:
            self.store(container, self.memory.fresh(added))
        self.memory.write(("inside", value), self.memory.fresh(added))
        if self.case.trust is Trust.NONE and self.exposure.is_exposed(container):
            self.memory.spoil(HEAP)

    def _run(self, node: Node) -> Term:
        match node:
            case Block():
                return [None, *map(self.value, node.statements)][-1]
            case If():
                branch = node.then if self.holds(node.test, node) else node.otherwise
                self.entered.update([node] if branch else ())
                return self.value(branch)
            case Exit():
                raise Jump(node.kind, self.value(node.value), node.label)
            case Switch(subject=Node()):
                return self._switch(node)
            case Try():
                return self._try(node)
            case Loop():
                return self._each(node, node.source) if node.source else self._while(node)
            case Emit(is_yield=True) if self.case.trust is Trust.NONE:
                self.memory.spoil(HEAP)
            case Switch() | Unary(op="delete"):
                return self.skip(node)
            case Unknown(parts=[]) if isinstance(node.parent, Block):
                raise Moved  # Such as a `goto`.
            case Unknown(parts=[]) if isinstance(node.parent, Assign):
                return node, self._last_assigned  # A further result of the same call: Go's `err`.
            case Unknown(parts=[]):
                return Fresh()
        return (type(node), *map(self.whole, filter(None, node.children())))

    def _switch(self, node: Switch) -> Term:
        """The arms' own tests are not read, so it is the same arm as long as it is the same subject."""
        subject, arms = self.value(node.subject), list(node.arms)
        is_exit = not self.calls and leaves(node, self.loop)
        if subject is None or isinstance(subject, str | int | float):
            raise Moved
        while len(arms) > 1 and not self.path.goes((subject, arms[0]), node, is_exit):
            del arms[0]
        try:
            return [None, *map(self.value, arms if node.breakable else arms[:1])][-1]
        except Jump as jump:
            if not node.breakable or jump.kind != "break" or jump.label:
                raise
            return None

    def _try(self, node: Try) -> Term:
        self.catching += bool(node.handlers)
        try:
            try:
                return self.value(node.body)
            finally:
                self.catching -= bool(node.handlers)
        except Jump as jump:
            if jump.kind != "throw" or not node.handlers:
                raise
            return self.value(
                next((each for each in node.handlers[:-1] if self.path.goes((each,), node)), node.handlers[-1])
            )
        finally:
            self.value(node.final)

    def _each(self, loop: Loop, source: Node) -> Term:
        """A loop over the item at hand runs once: the path supposes that all its elements go the same way."""
        whole = self.whole(source)
        if whole == EMPTY:
            return EMPTY
        is_supposed = any(
            form_of(each) in self.case.values
            for each in loop.body.walk()
            if self.case.values and isinstance(each, Loop | Call | Binary | Field | Index)
        )
        if not (is_supposed or (mentions(whole, Item) and self.case.trust is Trust.NONE)):
            return self.skip(loop, whole)
        element: Term = ("element", whole)
        is_numbered = self.project.library.does(source, Op.ENTRIES) is not None
        for target in loop.body.parameters if isinstance(loop.body, Function) else (loop.target, loop.key):
            for name, steps in bound_names(getattr(target, "target", target)):
                sources = {each.source for each in name.variable.definitions} if name.variable else set()
                is_element = "element" in sources and not (is_numbered and steps == (0,))
                self.memory.write(name.variable, reduce(part_of, steps, element) if is_element else Fresh())
        try:
            result = self.body(loop)
        except Jump as jump:
            if jump.kind != "break" or jump.label not in ("", loop.label):
                raise
            return None
        if walk_of(loop) is Walk.FILTER and isinstance(loop.body, Function):
            return whole if self.path.goes(result, loop) else EMPTY
        if walk_of(loop) is Walk.FILTER or isinstance(loop.body, If):
            return EMPTY if result is None else whole
        return loop, whole, result

    def _while(self, loop: Loop) -> Term:
        """An inner loop may not run at all, as when the next item is too large to fit."""
        if loop.test is None or loop.tests_last or self.case.stall:
            return self.skip(loop)
        if loop not in self.path.plan.opened:
            return self.pass_over(loop)
        return self.skip(loop) if self.holds(loop.test, loop) else None

    @contextmanager
    def passing_over(self, region: Node | None) -> Iterator[None]:
        """What is spoilt meanwhile names the region, so that the search looks into it only if it matters."""
        outer, self.memory.region = self.memory.region, self.memory.region or region
        try:
            yield
        finally:
            self.memory.region = outer

    def pass_over(self, region: Node) -> Term:
        with self.passing_over(region):
            return self.memory.fresh(self.skip(region))

    def skip(self, region: Node, source: Term = None) -> Term:
        """Takes all that the region may do as done. If it does nothing, its value follows from what it reads."""
        if leaves(region, self.loop) and self.case.trust is not Trust.STEADY:
            raise Moved
        nodes, read = list(region.walk()), {source}
        for node in nodes:
            self._spend()
            if isinstance(node, Name) and not (node.variable and region.holds(node.variable.holder)):
                read.add(self.inside(node, self._of_name(node)))
            elif isinstance(node, This):
                read.add(self.memory.shared(self.this))
            elif isinstance(node, Field):
                read.add(self.memory.read(("field", node.name)))
        given = self.memory.fresh(frozenset(read))
        for node in nodes:
            for write in self.project.variables.changes(node):
                if isinstance(node, Assign | Pattern) and write.effect != "add":
                    self.store(write.target, self.memory.fresh(given))
                else:
                    self.change(write.target, given)
            if isinstance(node, Call) or (isinstance(node, Field) and isinstance(node.parent, Block)):
                read.add(self.effect(node, given))
                if (
                    isinstance(node, Call)
                    and node.receiver
                    and isinstance(node.parent, Block)
                    and not self.project.library.use(node)
                    and isinstance(node.receiver, Name)
                ):
                    self.memory.spoil(("inside", self.value(node.receiver)))
        return region, frozenset(read)

    def effect(self, call: Call | Field, given: Term) -> Term:
        raise NotImplementedError


def part_of(whole: Term, step: Term) -> Term:
    is_listed = (
        isinstance(whole, tuple) and whole[0] is Collection and isinstance(step, int) and 0 <= step < len(whole) - 1
    )
    return (
        whole[step + 1]
        if is_listed and isinstance(whole, tuple) and isinstance(step, int)
        else whole and ("part", whole, step)
    )


def leaves(region: Node, loop: Loop) -> bool:
    """Whether something in the region can jump out of the loop, or out of the function that the loop calls."""
    for jump in region.find(Exit):
        if jump.kind == "throw" or (jump.kind == "return" and jump.scope is region.scope and jump.scope.loop is None):
            return True
        broken = next(
            (each for each in jump.ancestors() if isinstance(each, Switch) and each.breakable and loop.holds(each)),
            None,
        )
        if jump.kind == "break" and (jump.label or (next(loops_around(jump), None) is loop and broken is None)):
            return True
    return False
