"""Which expressions name the same variable or field, and what changes it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from scanners.lanes.binding import Variable
from scanners.lanes.tables import Op, Walk
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Call,
    Cast,
    Class,
    Collection,
    Constant,
    Field,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Pattern,
    Slice,
    Spread,
    Step,
    Template,
    This,
    Unary,
)
from scanners.resolve.bodies import argument_for, results_of
from scanners.resolve.names import holder_of, is_field

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts

OWN = "this"
Effect = Literal["set", "add", "extend", "shrink", "reorder"]

_EFFECTS: dict[Op, Effect] = {
    **dict.fromkeys((Op.ADD, Op.ADD_FRONT, Op.INSERT_AT, Op.PUT, Op.GET_OR_PUT), "add"),
    **dict.fromkeys((Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT, Op.REMOVE, Op.CLEAR), "shrink"),
    Op.EXTEND: "extend",
}


@dataclass(frozen=True, slots=True)
class Access:
    """A variable, or the own object, and the steps into it."""

    root: Variable | str
    steps: tuple[Step, ...] = ()

    def then(self, *steps: Step) -> Access:
        return Access(self.root, (*self.steps, *steps))

    def overlaps(self, other: Access) -> bool:
        """Whether one is the other or a part of it."""
        pairs = zip(self.steps, other.steps, strict=False)
        return self.root == other.root and all(a == b or ELEMENT in (a, b) for a, b in pairs)


@dataclass(frozen=True, slots=True)
class Write:
    effect: Effect
    node: Node  # The assignment or call.
    target: Node  # The expression that names what is changed.
    value: Node | None  # The new value, the added element, or the added collection.
    key: Node | None = None


def step_of(key: Node) -> Step:
    value = key.value if isinstance(key, Constant) else None
    return value if isinstance(value, str | int) and not isinstance(value, bool) else ELEMENT


class Variables:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._callee_copies: dict[Call, tuple[Node, Node] | None] = {}
        self._writes: dict[object, list[tuple[Access, Write]]] = {}

    def access(self, node: Node | None) -> Access | None:
        if isinstance(node, Name):
            if node.module.lane.implicit_this and is_field(self._project.names.symbol(node)):
                return Access(OWN, (node.id,))
            return Access(node.variable or node.id)
        if isinstance(node, This):
            return Access(OWN)
        inner, step = self._part(node)
        outer = self.access(inner) if inner else None
        return outer.then(step) if outer and step is not None else outer

    def _part(self, node: Node | None) -> tuple[Node | None, Step | None]:
        """The expression that the node is a part of, and the step to it."""
        if isinstance(node, Field):
            return node.owner, node.name
        if isinstance(node, Index):
            return node.owner, step_of(node.key)
        if isinstance(node, Cast):
            return node.value, None
        if isinstance(node, Call) and (field := self._project.calls.field_read(node)):
            return node.receiver, field
        use = self._project.library.does(node, Op.GET, Op.GET_OR_PUT)
        return (use.subject, step_of(use.operand)) if use and use.operand else (None, None)

    def same(self, one: Node, other: Node) -> bool:
        access = self.access(one)
        return access is not None and access == self.access(other)

    def writes(self, access: Access, near: Node) -> Iterator[tuple[Access, Write]]:
        """Every change to the access's variable or field, or to a part of it, in the file or class of `near`."""
        if isinstance(access.root, Variable):
            found = self._writes_to_variable(access.root)
        elif access.root == OWN and access.steps and (holder := holder_of(near)):
            found = self.writes_to_field(holder, str(access.steps[0]))
        else:
            found = []
        return (each for each in found if each[0].overlaps(access))

    def writes_to(self, node: Node) -> list[Write]:
        """The changes to exactly what the node names."""
        access = self.access(node)
        depth = len(access.steps) if access else 0
        return [write for target, write in self.writes(access, node) if len(target.steps) == depth] if access else []

    def writes_in(self, loop: Loop, node: Node) -> list[Write]:
        return [each for each in self.writes_to(node) if loop.holds(each.node)]

    def _writes_to_variable(self, variable: Variable) -> Sequence[tuple[Access, Write]]:
        if variable in self._writes:
            return self._writes[variable]
        uses: Sequence[Node] = variable.uses
        if variable.is_top_level:
            mentions = variable.function.home.mentions(variable.name)
            uses = [each for each in mentions if isinstance(each, Name) and each.variable is variable]
        return self._gathered(variable, uses, Access(variable))

    def writes_to_field(self, holder: Class | Collection, name: str) -> Sequence[tuple[Access, Write]]:
        if (holder, name) in self._writes:
            return self._writes[holder, name]
        holders: Sequence[Node] = self._project.names.lineage(holder) if isinstance(holder, Class) else [holder]
        field = Access(OWN, (name,))
        mentions = (each for module in dict.fromkeys(each.module for each in holders) for each in module.mentions(name))
        uses = (each for each in mentions if holder_of(each) in holders and self.access(each) == field)
        return self._gathered((holder, name), uses, field)

    def _gathered(self, key: object, uses: Iterable[Node], access: Access) -> Sequence[tuple[Access, Write]]:
        unsettled = self._project.library.unsettled
        self._writes[key] = []
        found = self._writes[key] = [each for use in uses for each in self._writes_through(use, access)]
        if self._project.library.unsettled != unsettled:
            del self._writes[key]
        return found

    def _writes_through(self, node: Node, access: Access) -> Iterator[tuple[Access, Write]]:
        """The changes made by the expression that starts at a mention."""
        while node.parent is not None:
            parent = node.parent
            if isinstance(parent, Field) and isinstance(parent.parent, Call) and parent.parent.callee is parent:
                parent = parent.parent
            yield from ((access, write) for write in self.changes(parent) if write.target is node)
            if isinstance(parent, Slice) and parent.parent:
                yield from ((access, write) for write in self.changes(parent.parent) if write.target is node)
            inner, step = self._part(parent)
            if inner is not node:
                return
            if isinstance(parent, Index) and parent.parent:
                yield from ((access, write) for write in self.changes(parent.parent) if write.target is node)
            node, access = parent, access if step is None else access.then(step)

    def changes(self, node: Node) -> list[Write]:
        """What the node itself changes."""
        if isinstance(node, Pattern):
            assign = next((each for each in node.ancestors() if not isinstance(each, Pattern)), node)
            given = assign.value if isinstance(assign, Assign) and assign.target is node else None
            values = dict(enumerate(given.items)) if isinstance(given, Collection) else {}
            return [
                Write("set", assign, target, values.get(position)) for position, (_, target) in enumerate(node.parts)
            ]
        if isinstance(node, Assign):
            effect: Effect = "extend" if node.op in ("+", "|", ".") else "set"
            writes = [Write(effect, node, node.target, node.value)]
            if isinstance(node.target, Slice):
                writes = [Write("extend", node, node.target.owner, node.value)]
            elif isinstance(node.target, Index):
                writes.append(Write("add", node, node.target.owner, node.value, node.target.key))
            return writes
        if isinstance(node, Unary) and node.op == "delete" and isinstance(node.value, Index | Slice | Field):
            return [Write("shrink", node, node.value.owner, None)]
        if isinstance(node, Loop) and node.source and node.method in node.module.lane.in_place:
            return [Write("shrink", node, node.source, None)]
        use = self._project.library.use(node)
        if use is None or use.subject is None:
            return []
        if use.call.name in node.module.lane.in_place:
            return [Write("shrink", node, use.subject, None)]
        if use.inserted:
            return [Write("add", node, use.subject, use.inserted)]
        if use.op is Op.SORT and use.api.returns is None:
            return [Write("reorder", node, use.subject, None)]
        if use.op not in _EFFECTS:
            return []
        value = use.operands[-1] if use.operands else None
        if isinstance(value, Spread):
            return [Write("extend", node, use.subject, value.value)]
        return [Write(_EFFECTS[use.op], node, use.subject, value, use.operand)]

    def copied(self, node: Node | None) -> Iterator[Node]:
        """The expressions whose elements the node copies into a new value."""
        parts: Sequence[Node | None] = ()
        if isinstance(node, Collection):
            parts = [item.value for item in node.items if isinstance(item, Spread)]
        elif isinstance(node, Template):
            parts = node.parts
        elif isinstance(node, Binary) and node.op in ("+", "|", "."):
            parts = (node.left, node.right)
        elif isinstance(node, Loop) and node.iteration and node.iteration.walk is Walk.FILTER:
            parts = (node.source,)
        elif isinstance(node, Cast | If):
            for branch in (node.value,) if isinstance(node, Cast) else (node.then, node.otherwise):
                yield from self.copied(branch)
        elif (use := self._project.library.does(node, Op.CONCAT, Op.COPY, Op.SORT, Op.FLATTEN)) and not use.api.free:
            parts = use.inputs if use.op is Op.CONCAT else (use.subject,)
            if use.op is Op.FLATTEN and isinstance(use.subject, Collection):
                parts = use.subject.items
            elif use.op is Op.COPY and (joined := self._project.library.does(use.subject, Op.CHAIN)):
                views = ((each, self._project.library.does(each, Op.VIEW)) for each in joined.inputs)
                parts = [view.subject if view else each for each, view in views]
        elif (grown := self._project.library.does(node, Op.ADD, Op.PUT)) and isinstance(grown.subject, Call):
            yield from self.copied(grown.subject)  # `new Set(seen).add(id)`
        elif isinstance(node, Call) and (passed := self.copied_by_callee(node)):
            yield passed[0]
        for part in filter(None, parts):
            while isinstance(part, Cast) or (isinstance(part, Binary) and part.op in ("or", "??")):
                part = part.value if isinstance(part, Cast) else part.left
            if (view := self._project.library.does(part, Op.VIEW)) and view.api.returns == "same" and view.subject:
                part = view.subject  # `entry.orEmpty()`
            yield part
            yield from self.copied(part)

    def copied_by_callee(self, call: Call) -> tuple[Node, Node] | None:
        """For `with_item(items, x)`: the argument, and the place where the callee copies it into its one result."""
        if call not in self._callee_copies:
            self._callee_copies[call] = None
            callee = None if self._project.library.use(call) else self._project.calls.callee(call)
            results = results_of(callee) if callee else []
            for old in self.copied(results[0]) if len(results) == 1 else ():
                definitions = self._project.flow.reaching(old) if isinstance(old, Name) else ()
                parameter = definitions[0].node if len(definitions) == 1 else None
                if (
                    isinstance(parameter, Parameter)
                    and parameter.scope is callee
                    and (given := argument_for(call, parameter))
                ):
                    self._callee_copies[call] = self._callee_copies[call] or (given, old)
        return self._callee_copies[call]

    def copy_of_target(self, write: Write) -> Node | None:
        """In `x = [*x, item]`, the second `x`."""
        target = self.access(write.target)
        if target and write.effect == "add":
            target = target.then(step_of(write.key) if write.key else ELEMENT)
        definitions = write.value.variable.definitions if isinstance(write.value, Name) and write.value.variable else []
        made = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
        is_renamed_copy = isinstance(made, Assign) and self._project.library.does(made.value, Op.COPY)
        value = made.value if isinstance(made, Assign) and is_renamed_copy else write.value
        return next(
            (each for each in self.copied(value) if target and self.access(self.entry_named(each)) == target), None
        )

    def entry_named(self, node: Node) -> Node:
        """`groups.get(key)` for a variable that was only given that; any other node as it is."""
        definitions = node.variable.definitions if isinstance(node, Name) and node.variable else []
        value = (
            getattr(definitions[0].node, "value", None) if len(definitions) == 1 and not definitions[0].steps else None
        )
        while isinstance(value, Binary) and value.op in ("or", "??"):
            value = value.left
        is_entry = isinstance(value, Index) or self._project.library.does(value, Op.GET)
        # Where a slice shares its storage, so does a list that is read from a map and appended to.
        return value if value and is_entry and node.module.lane.slices_copy else node
