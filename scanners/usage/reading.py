"""What code does with a value: which of its fields it reads, and whether it lets the whole of it out of sight."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from scanners.index.written import innermost, is_prose, name_offset, nodes_at
from scanners.lanes.binding import Variable
from scanners.lanes.dialect import dialect_of
from scanners.lanes.module import word_offsets
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Pattern,
    Step,
    Switch,
    Try,
    Unary,
    Unknown,
)
from scanners.resolve.facts import CodeFacts
from scanners.resolve.variables import step_of

Way = Literal["test", "iterate over", "search", "count", "reorder", "compare", "return", "pass on"]


@dataclass
class Reading:
    fields: dict[Step, Node] = field(default_factory=dict)
    methods: dict[str, Node] = field(default_factory=dict)
    ways: dict[Way, Node] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.fields or self.methods or self.ways)

    def __or__(self, other: Reading) -> Reading:
        return Reading(self.fields | other.fields, self.methods | other.methods, self.ways | other.ways)

    @property
    def escape(self) -> Node | None:
        """A place that may read any field."""
        places = [*self.methods.values(), *(node for way, node in self.ways.items() if way != "test")]
        return places[0] if places else None

    @property
    def ignores_order(self) -> bool:
        return not (self.fields or self.methods) and set(self.ways) <= {"test", "search", "count", "reorder"}


def reading_of(project: CodeFacts, value: Node | Variable) -> Reading:
    reader = _Reader(project)
    reader.variable(value, value.holder) if isinstance(value, Variable) else reader.follow(value)
    return reader.reading


def is_bound_here(name: Name) -> bool:
    """Whether the name is given a value here, and not read."""
    variable = name.variable
    targets = (getattr(each.node, "target", None) for each in variable.definitions) if variable else ()
    is_updated = isinstance(name.parent, Assign) and bool(name.parent.op)
    return not is_updated and any(each is not None and each.holds(name) for each in targets)


def reads_of(variable: Variable) -> list[Name]:
    return [each for each in variable.uses if not is_bound_here(each)]


def is_hidden(variable: Variable) -> bool:
    """Whether the variable may be read or bound where its uses do not show."""
    function = variable.function
    if variable.is_top_level or function.damaged or variable.name in function.outer_names:
        return True
    if any(map(_is_in_a_case_pattern, variable.uses)):
        return True
    return reflects(function) or _has_unseen_uses(variable)


def reflects(code: Node) -> bool:
    """Whether it can reach variables without naming them, as `eval` does."""
    found = dialect_of(code).reflection.finditer(code.module.source, code.start, code.end)
    return any(not is_prose(code.module, each.start()) for each in found)


def _has_unseen_uses(variable: Variable) -> bool:
    """Whether the variable's name is written where the tree has no node for it, as in a destructuring default."""
    holder, name = variable.function, variable.name
    module = holder.home
    seen = {name_offset(each) for each in module.mentions(name)}
    offsets = (each for each in word_offsets(module.source, name.encode(), holder.start, holder.end))
    for offset in (each for each in offsets if each not in seen and not is_prose(module, each)):
        node = innermost(nodes_at(module, offset))
        if isinstance(node, Constant) and dialect_of(node).is_modelled:
            continue  # There, a string that can read a variable is a `Template`.
        is_key = isinstance(node, Constant) and isinstance(node.parent, Pair) and node.parent.key is node
        is_typed_key = module.source.startswith((b": ", b"?:"), offset + len(name.encode()))
        is_declared_key = is_typed_key and not isinstance(node, Constant)
        if not (is_key or is_declared_key or (isinstance(node, Constant) and node.value == name)):
            return True
    return False


def _is_in_a_case_pattern(name: Name) -> bool:
    outer = next((each for each in name.ancestors() if not isinstance(each, Unknown)), None)
    return isinstance(name.parent, Unknown) and isinstance(outer, Block) and isinstance(outer.parent, Switch)


class _Reader:
    def __init__(self, project: CodeFacts) -> None:
        self._library = project.library
        self._flow = project.flow
        self._seen: set[Name] = set()
        self.reading = Reading()

    def variable(self, variable: Variable | None, place: Node, given: Node | None = None) -> None:
        """With the assignment that gave it the value, only the reads which that reaches."""
        if variable is None or is_hidden(variable):
            self._note("pass on", place)
        for use in reads_of(variable) if variable else ():
            if use not in self._seen and (
                given is None or any(each.node is given for each in self._flow.reaching(use))
            ):
                self._seen.add(use)
                self.follow(use)

    def follow(self, node: Node) -> None:
        parent = node.parent
        match parent:
            case Block() if parent.statements[-1] is not node:
                pass
            case Function() | Loop() if parent.body is node:
                pass
            case If() | Loop() if parent.test is node:
                self._note("test", node)
            case Cast() | Block() | If() | Try():
                self.follow(parent)
            case Switch() if parent.subject is not node:
                self.follow(parent)
            case Loop() if parent.source is node:
                self._note("iterate over", node)
            case Unary(op="not"):
                self._note("test", node)
            case Field():
                self._member(parent)
            case Index() if parent.owner is node:
                self._field(step_of(parent.key), parent)
            case Assign() if parent.value is node and not parent.op:
                self._bind(parent.target)
                self.follow(parent)
            case Binary():
                self._operand(node, parent)
            case Call() if node in parent.args:
                self._note(self._way(parent, node) or "pass on", node)
            case _:
                self._note("return" if isinstance(parent, Exit) else "pass on", node)

    def _member(self, node: Field) -> None:
        call = node.parent if isinstance(node.parent, Call) and node.parent.callee is node else None
        use = self._library.does(call, Op.GET)
        if call is None and node.name == "length":
            self._note("count", node)
        elif call is None:
            self._field(node.name, node)
        elif use and use.operand:
            self._field(step_of(use.operand), node)
        elif way := self._way(call, node.owner):
            self._note(way, node)
        else:
            self.reading.methods.setdefault(node.name, node)

    def _way(self, call: Call, value: Node) -> Way | None:
        use = self._library.use(call)
        if use is None or use.subject is not value:
            return None
        if use.op is Op.SORT or use.api.returns is Kind.SET:
            return "reorder"
        return "count" if use.op in (Op.LENGTH, Op.IS_EMPTY) else "search" if use.op is Op.CONTAINS else None

    def _bind(self, target: Node) -> None:
        if isinstance(target, Name):
            self.variable(target.variable, target, target.parent)
        elif not isinstance(target, Pattern):
            self._note("pass on", target)
        for step, part in target.parts if isinstance(target, Pattern) else ():
            is_computed = isinstance(step, str) and not step.isidentifier()
            variable = part.variable if isinstance(part, Name) else None
            if step is None or is_computed:
                self._note("pass on", part)
            elif variable is None or reads_of(variable) or is_hidden(variable):
                self._field(step, part)

    def _operand(self, node: Node, binary: Binary) -> None:
        other = binary.right if binary.left is node else binary.left
        if binary.op in ("and", "or", "??"):
            if binary.left is node:
                self._note("test", node)
            self.follow(binary)
        elif binary.op in ("==", "!="):
            self._note("test" if isinstance(other, Constant) and other.value is None else "compare", node)
        else:
            self._note("search" if binary.op in ("in", "not in") and binary.right is node else "pass on", node)

    def _field(self, step: Step, node: Node) -> None:
        if step == ELEMENT:
            self._note("pass on", node)
        else:
            self.reading.fields.setdefault(step, node)

    def _note(self, way: Way, node: Node) -> None:
        self.reading.ways.setdefault(way, node)
