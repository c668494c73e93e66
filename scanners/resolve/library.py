"""Reads a call through its lane's tables: what it does, and to which collection."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from scanners.index.patterns import chain, matches
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import RECEIVER, Api, Op
from scanners.lanes.tree import (
    Binary,
    Call,
    Class,
    Constant,
    Field,
    Function,
    Import,
    Name,
    Node,
    Template,
    This,
    Unary,
)

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts


_SELECT = re.compile(rb"\w?\W*(?:SELECT\s[^;]*?\bFROM|WITH RECURSIVE)\s")
_CHANGES = (Op.REMOVE, Op.ADD, Op.INSERT_AT)
_ONE_ROW = re.compile(r"(?i)(row|one|val|value|first|single|scalar|object|^get)(context|async|ordefault)*$")


@dataclass(frozen=True, slots=True)
class Use:
    """A library call with its roles filled in."""

    call: Call
    api: Api
    subject: Node | None
    operand: Node | None

    @property
    def op(self) -> Op:
        return self.api.op

    @property
    def operands(self) -> Sequence[Node]:
        """The operand and the arguments after it."""
        return [each for each in self.call.args[self.api.operand :] if each is not self.subject]

    @property
    def inserted(self) -> Node | None:
        """The item in `splice(at, 0, item)`, which takes nothing out."""
        is_insertion = self.op is Op.TAKE_AT and len(self.operands) > 2 and number_in(self.operands[1]) == 0
        return self.operands[2] if is_insertion else None

    @property
    def capacity(self) -> Node | None:
        """The most that the result holds, however much is added: the 7 of `deque(maxlen=7)`."""
        named = (pair.value for pair in self.call.named if pair.name in self.call.module.lane.frameworks.limits)
        placed = (each for at, each in enumerate(self.call.args) if at == self.api.capacity)
        return next(named, None) or next(placed, None)

    @property
    def inputs(self) -> Sequence[Node]:
        """The subject and every other positional argument."""
        return [*([self.subject] if self.subject and self.api.subject == RECEIVER else []), *self.call.args]


class Library:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._uses: dict[Node, Use | None] = {}
        self._open: set[Node] = set()  # Being read, which needs a type, whose trace can meet the same call.
        self.unsettled = 0  # How often that happened. What was worked out meanwhile is incomplete.
        self._stored: dict[Node, Literal["row", "rows", ""]] = {}
        self._names: dict[tuple[str, tuple[Op, ...]], set[str]] = {}

    def use(self, node: Node | None) -> Use | None:
        """None for what is not a call, and for calls to the project's own code or to unknown libraries."""
        if not isinstance(node, Call):
            return None
        if node not in self._uses:
            if node in self._open:
                self.unsettled += 1
                return None
            self._open.add(node)
            self._uses[node] = self._read(node)
            self._open.remove(node)
        return self._uses[node]

    def does(self, node: Node | None, *ops: Op) -> Use | None:
        use = self.use(node)
        return use if use and use.op in ops else None

    def quirk(self, node: Node | None) -> Quirk | None:
        if not isinstance(node, Call):
            return None
        lane = node.module.lane
        found = lane.quirks.get(lane.canonical(chain(node.callee)))
        if found or node.receiver is None or isinstance(node.receiver, This):
            return found
        found = lane.quirks.get(f".{node.name}")
        return None if found is None or self._is_own_method(node, node.receiver) else found

    def uses_in(self, unit: Function, *ops: Op) -> list[Use]:
        lane = unit.home.lane
        names = self._names.get((lane.name, ops))
        if names is None:
            listed = ((name, each) for table in (lane.methods, lane.functions) for name, each in table.items())
            wanted = (name for name, each in listed if any(api.op in ops for api in _meanings(each)))
            names = self._names[lane.name, ops] = {name.rpartition(".")[2] for name in wanted}
        calls = (each for each in unit.home.nodes_of(unit) if type(each) is Call)
        return [
            use
            for call in calls
            if (call.name in names or call.name in unit.home.import_names) and (use := self.does(call, *ops))
        ]

    def _read(self, call: Call) -> Use | None:
        lane, callee, receiver = call.module.lane, call.callee, call.receiver
        listed = lane.functions.get(lane.canonical(chain(callee)))
        if listed and isinstance(callee, Name) and callee.variable and callee.variable.definitions:
            listed = listed if callee.variable.definitions[0].source == "import" else None
        if listed is None and receiver is not None and not isinstance(receiver, This):
            listed = lane.methods.get(call.name)
            if listed and _is_module(receiver) and _meanings(listed)[0].op in _CHANGES:
                return None  # `os.remove(path)`
            if listed and call.name in lane.frameworks.relation_queries and self._is_relation(receiver):
                return None
            if listed and (self._is_own_method(call, receiver) or (call.name == "get" and self.stored(call) == "row")):
                return None
        for api in _meanings(listed or ()):
            if api.arity not in (None, len(call.args)):
                continue
            subject = _argument(call, api.subject)
            if api.on and subject and self._project.types.kind(subject) not in (None, *api.on):
                continue
            return Use(call, api, subject, _argument(call, api.operand))
        return None

    def _is_relation(self, node: Node) -> bool:
        return isinstance(node, Field) and self._project.holds_related_rows(node)

    def _is_own_method(self, call: Call, receiver: Node) -> bool:
        if isinstance(self._project.names.symbol(call.callee), Function | Class):
            return True
        owner = self._project.types.declared(receiver).cls
        return owner is not None and isinstance(self._project.names.member(owner, call.name), Function)

    def stored(self, node: Node) -> Literal["row", "rows", ""]:
        """What the expression fetches from a database, going by its chain or by its receiver's declared type."""
        if node not in self._stored:
            self._stored[node] = ""
            tables, names = node.module.lane.frameworks, [chain(node)]
            if (
                isinstance(node, Call)
                and isinstance(node.receiver, Name | Field)
                and node.name.startswith(("find", "query", "get"))
            ):
                ref = self._project.types.declared(node.receiver).ref
                names += [f"{ref.name}.{node.name}()"] if ref and ref.args else []
            if isinstance(node, Call) and node.receiver and node.args and _is_select(node.args[0]):
                self._stored[node] = "row" if _ONE_ROW.search(node.name) else "rows"
                return self._stored[node]
            is_row = any(matches(tables.lookups, name) for name in names) or _is_get_by_column(node)
            self._stored[node] = (
                "row" if is_row else "rows" if any(matches(tables.queries, name) for name in names) else ""
            )
        return self._stored[node]

    def measured(self, node: Node) -> Node | None:
        """The collection whose length the node is."""
        if isinstance(node, Field) and node.name in node.module.lane.length_fields:
            return node.owner
        use = self.does(node, Op.LENGTH)
        return use.subject if use else None

    def comparison(self, node: Node) -> tuple[Node, str, Node] | None:
        """The sides and operator of a comparison, whether written as an operator or as a call."""
        if isinstance(node, Binary) and node.op in ("==", "!=", "<", "<=", ">", ">="):
            return node.left, node.op, node.right
        use = self.does(node, Op.EQUALS, Op.LESS)
        if use and use.subject and use.operand:
            return use.subject, "==" if use.op is Op.EQUALS else "<", use.operand
        return None

    def membership(self, node: Node) -> tuple[Node, Node] | None:
        """The collection and the key of a test for an element."""
        if isinstance(node, Binary) and node.op in ("in", "not in"):
            return node.right, node.left
        use = self.does(node, Op.CONTAINS, Op.POSITION)
        return (use.subject, use.operand) if use and use.subject and use.operand else None


def _is_module(node: Node) -> bool:
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
    return any(isinstance(each.node, Import) and each.node.member is None for each in definitions)


def _is_get_by_column(node: Node) -> bool:
    """`Ticket.get(id=key)`, as no map is asked."""
    if not (isinstance(node, Call) and node.name in ("get", "get_or_none") and node.named and not node.args):
        return False
    return isinstance(node.receiver, Name) and node.receiver.id[:1].isupper()


def _is_select(node: Node) -> bool:
    return isinstance(node, Constant | Template) and _SELECT.match(node.module.source, node.start, node.end) is not None


def number_in(node: Node | None) -> float | None:
    """The value of a numeric literal, signed or not."""
    if isinstance(node, Unary) and node.op == "-" and (value := number_in(node.value)) is not None:
        return -value
    if isinstance(node, Constant) and isinstance(node.value, int | float) and not isinstance(node.value, bool):
        return node.value
    return None


def _argument(call: Call, position: int) -> Node | None:
    if position == RECEIVER:
        return call.receiver
    return call.args[position] if position < len(call.args) else None


def _meanings(listed: Api | tuple[Api, ...]) -> tuple[Api, ...]:
    return (listed,) if isinstance(listed, Api) else listed
