"""The one small tree that every language is lowered to.

Invariants:
- Every node has the byte range of its source. `parent` and `scope` are set when its function is linked.
- Statements and expressions are not told apart: an `If` or a `Loop` may be a value.
- Comprehensions, and callbacks that a library runs per element, are `Loop`s.
- Syntax with no node of its own becomes `Unknown` around its lowered children, so no call or exit is hidden.
- Wrappers that change neither value nor cost (parentheses, `await`, `&x`, `x!`) are dropped.
- Comparisons are in the form that `normal.py` gives them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, TypeVar

from scanners.lanes.tables import Iteration, Kind

if TYPE_CHECKING:
    from scanners.lanes.binding import Variable
    from scanners.lanes.module import Module

N = TypeVar("N", bound="Node")

Step = str | int
"""One step into a value: a field's name, a tuple's position, or ELEMENT."""
ELEMENT = "[*]"


@dataclass(slots=True, eq=False, repr=False)
class Node:
    start: int
    end: int
    parent: Node | None = field(default=None, init=False)
    scope: Function = field(init=False)  # The nearest function around the node; `Module.main` at the top level.

    def children(self) -> Sequence[Node | None]:
        """The nodes inside, in the order they run."""
        return ()

    @property
    def module(self) -> Module:
        return self.scope.home

    @property
    def line(self) -> int:
        return self.module.line_at(self.start)

    @property
    def end_line(self) -> int:
        return self.module.line_at(max(self.start, self.end - 1))

    @property
    def text(self) -> str:
        return self.module.source[self.start : self.end].decode(errors="replace")

    @property
    def is_awaited(self) -> bool:
        return self in self.module.awaited

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent

    def holds(self, other: Node) -> bool:
        """Whether `other` is this node or lies inside it."""
        node: Node | None = other
        while node is not None and node is not self:
            node = node.parent
        return node is self

    def walk(self) -> Iterator[Node]:
        """This node and all inside it, parents first, nested functions included."""
        pending: list[Node | None] = [self]
        while pending:
            node = pending.pop()
            if node is not None:
                yield node
                pending.extend(reversed(node.children()))

    def find(self, kind: type[N]) -> Iterator[N]:
        return (node for node in self.walk() if isinstance(node, kind))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text[:60]!r})" if hasattr(self, "scope") else type(self).__name__


@dataclass(frozen=True, slots=True)
class TypeRef:
    """A declared type. Null is stripped from unions; what remains of a union or intersection is named "|"."""

    name: str  # Dotted, as written. `T[]` takes the lane's list type; an inline record is "{}".
    args: tuple[TypeRef, ...] = ()
    fields: tuple[tuple[str, TypeRef], ...] = ()
    notes: tuple[Node, ...] = ()  # Validators attached to the type, such as `Annotated[..., Field(max_length=5)]`.


@dataclass(slots=True, eq=False, repr=False)
class Unknown(Node):
    parts: Sequence[Node] = ()
    is_markup: bool = False

    def children(self) -> Sequence[Node | None]:
        return self.parts


@dataclass(slots=True, eq=False, repr=False)
class Name(Node):
    id: str
    variable: Variable | None = field(default=None, init=False)  # None for a builtin or a name from elsewhere.


@dataclass(slots=True, eq=False, repr=False)
class This(Node):
    """The method's own object, however the language spells it."""

    inherited: bool = False  # `super`
    of_class: bool = False  # The object's class: `self.class`.


@dataclass(slots=True, eq=False, repr=False)
class Constant(Node):
    value: str | float | bool | None
    kind: Kind | None = None  # For constants whose value does not tell, such as bytes.


@dataclass(slots=True, eq=False, repr=False)
class Template(Node):
    """A string with values inside. Its text parts are `Constant`s."""

    parts: Sequence[Node]

    def children(self) -> Sequence[Node | None]:
        return self.parts


@dataclass(slots=True, eq=False, repr=False)
class Field(Node):
    owner: Node
    name: str

    def children(self) -> Sequence[Node | None]:
        return (self.owner,)


@dataclass(slots=True, eq=False, repr=False)
class Index(Node):
    owner: Node
    key: Node

    def children(self) -> Sequence[Node | None]:
        return (self.owner, self.key)


@dataclass(slots=True, eq=False, repr=False)
class Slice(Node):
    owner: Node
    lower: Node | None
    upper: Node | None

    def children(self) -> Sequence[Node | None]:
        return (self.owner, self.lower, self.upper)


@dataclass(slots=True, eq=False, repr=False)
class Spread(Node):
    value: Node

    def children(self) -> Sequence[Node | None]:
        return (self.value,)


@dataclass(slots=True, eq=False, repr=False)
class Pair(Node):
    """An entry of a map or record, or a named argument. A plain name as the key is a string `Constant`."""

    key: Node
    value: Node

    @property
    def name(self) -> str | None:
        key = self.key
        return key.value if isinstance(key, Constant) and isinstance(key.value, str) else None

    def children(self) -> Sequence[Node | None]:
        return (self.key, self.value)


@dataclass(slots=True, eq=False, repr=False)
class Collection(Node):
    """A literal list, tuple, set, map or record."""

    kind: Kind
    items: Sequence[Node]
    type: TypeRef | None = None  # For `[]Line{...}` and `Point { x: 1 }`.

    def entry(self, name: str) -> Node | None:
        return next((item.value for item in self.items if isinstance(item, Pair) and item.name == name), None)

    def children(self) -> Sequence[Node | None]:
        return self.items


@dataclass(slots=True, eq=False, repr=False)
class Call(Node):
    """A call, a construction, or a component's tag (whose one argument is the record of its props)."""

    callee: Node
    args: Sequence[Node]
    named: Sequence[Pair] = ()
    form: Literal["call", "new", "tag", "reference"] = "call"  # "reference": made up for `xs.map(render)`.
    type_args: tuple[TypeRef, ...] = ()

    @property
    def name(self) -> str:
        callee = self.callee
        return callee.name if isinstance(callee, Field) else callee.id if isinstance(callee, Name) else ""

    @property
    def receiver(self) -> Node | None:
        return self.callee.owner if isinstance(self.callee, Field) else None

    def keyword(self, name: str) -> Node | None:
        return next((pair.value for pair in self.named if pair.name == name), None)

    def children(self) -> Sequence[Node | None]:
        return (self.callee, *self.args, *self.named)


@dataclass(slots=True, eq=False, repr=False)
class Binary(Node):
    """Operators are spelled `and`, `or`, `??`, `==`, `!=`, `in`, `not in`, `is-a`; the rest as in C."""

    op: str
    left: Node
    right: Node
    written: str = ""  # A comparison's operator as in the source, such as `===`. See `normal.orient`.

    def children(self) -> Sequence[Node | None]:
        return (self.left, self.right)


@dataclass(slots=True, eq=False, repr=False)
class Unary(Node):
    """Operators include `not`, `-` and `delete`."""

    op: str
    value: Node

    def children(self) -> Sequence[Node | None]:
        return (self.value,)


@dataclass(slots=True, eq=False, repr=False)
class Cast(Node):
    value: Node
    type: TypeRef

    def children(self) -> Sequence[Node | None]:
        return (self.value,)


@dataclass(slots=True, eq=False, repr=False)
class Pattern(Node):
    """A destructuring target. A part with no step takes the rest of the value."""

    parts: Sequence[tuple[Step | None, Node]]
    defaults: Mapping[Step, Node] = field(default_factory=dict)  # They are not linked into the tree.

    def children(self) -> Sequence[Node | None]:
        return [target for _, target in self.parts]


@dataclass(slots=True, eq=False, repr=False)
class Assign(Node):
    """A binding or a write. `x += 1` and `x++` have the op "+"."""

    target: Node
    value: Node | None
    op: str = ""
    declares: bool = False  # Makes a new variable in the nearest block.
    type: TypeRef | None = None

    def children(self) -> Sequence[Node | None]:
        return (self.value, self.target)


@dataclass(slots=True, eq=False, repr=False)
class Block(Node):
    """As a value, its last statement."""

    statements: Sequence[Node]

    def children(self) -> Sequence[Node | None]:
        return self.statements


@dataclass(slots=True, eq=False, repr=False)
class If(Node):
    test: Node
    then: Node
    otherwise: Node | None = None
    is_unless: bool = False  # The test's text says the opposite of its value, as after `unless` or `assert`.

    def children(self) -> Sequence[Node | None]:
        return (self.test, self.then, self.otherwise)


@dataclass(slots=True, eq=False, repr=False)
class Switch(Node):
    """Runs one of its arms. An arm's `Block` starts with its case values and the bindings of its pattern."""

    subject: Node | None
    arms: Sequence[Node]
    exhaustive: bool
    breakable: bool = False  # A `break` inside leaves the switch, not the loop around it.

    def children(self) -> Sequence[Node | None]:
        return (self.subject, *self.arms)


@dataclass(slots=True, eq=False, repr=False)
class Try(Node):
    body: Node
    handlers: Sequence[Node]
    final: Node | None = None

    def children(self) -> Sequence[Node | None]:
        return (self.body, *self.handlers, self.final)


@dataclass(slots=True, eq=False, repr=False)
class Loop(Node):
    """Runs its body per element of `source`, or, with no source, while `test` holds (for ever if None).

    The body of a callback loop is the callback's `Function`. A comprehension's body ends in `Emit`, and its
    further `for` clauses are plain loops inside.
    """

    body: Node
    source: Node | None = None
    target: Node | None = None  # Binds the element.
    key: Node | None = None  # Binds the index or key.
    test: Node | None = None
    step: Node | None = None
    tests_last: bool = False
    label: str = ""
    iteration: Iteration | None = None  # Set for callbacks and comprehensions.
    method: str = ""  # The library call that runs the callback.
    seed: Node | None = None  # A fold's first value.
    type: TypeRef | None = None  # The element's, where the loop declares it.
    reuses_variable: bool = False  # `for (x of xs)` assigns to the `x` that is there already.
    is_by_helper: bool = False  # It stands for the callback in a call to the helper, and `source` is that call's too.

    def children(self) -> Sequence[Node | None]:
        return (
            None if self.is_by_helper else self.source,
            self.seed,
            self.key,
            self.target,
            self.test,
            self.body,
            self.step,
        )


@dataclass(slots=True, eq=False, repr=False)
class Emit(Node):
    """A comprehension's element, or a `yield`. `yield from xs` emits a `Spread`."""

    value: Node | None
    is_yield: bool = False

    def children(self) -> Sequence[Node | None]:
        return (self.value,)


@dataclass(slots=True, eq=False, repr=False)
class Exit(Node):
    """A lane makes implicit results explicit: the last expression of a body that returns it is a "return"."""

    kind: Literal["return", "throw", "break", "continue"]
    value: Node | None = None
    label: str = ""

    def children(self) -> Sequence[Node | None]:
        return (self.value,)


@dataclass(slots=True, eq=False, repr=False)
class Import(Node):
    """Binds `local` to `member` of `source`, or to the module itself. A `local` of "*" brings in every name."""

    local: str
    source: str
    member: str | None = None


@dataclass(slots=True, eq=False, repr=False)
class Parameter(Node):
    target: Node  # A `Name` or a `Pattern`.
    type: TypeRef | None = None
    default: Node | None = None
    decorators: Sequence[Node] = ()
    gathers: Literal["", "positional", "named"] = ""
    is_field: bool = False  # A constructor parameter that also declares a field.
    takes_block: bool = False  # Ruby's `&block`.

    @property
    def name(self) -> str:
        return self.target.id if isinstance(self.target, Name) else ""

    def children(self) -> Sequence[Node | None]:
        return (*self.decorators, *(self.type.notes if self.type else ()), self.default, self.target)


Details = tuple[Sequence[Parameter], TypeRef | None, Node]
"""A function's parameters (without the receiver), its declared result and its body."""


@dataclass(slots=True, eq=False, repr=False)
class Function(Node):
    """A function, method, lambda or block. An outermost one, a *unit*, is lowered when first looked into."""

    name: str
    home: Module
    lower: Callable[[], Details] | None
    decorators: Sequence[Node] = ()
    role: Literal["plain", "constructor", "getter", "setter", "static"] = "plain"
    declares: bool = False  # Binds its name in the scope around it.
    is_public: bool = True
    on_class: bool = False  # Its `This` is the class, whatever its role.
    is_lambda: bool = False  # `This` inside belongs to the function around it.
    is_tail_recursive: bool = False  # Its calls to itself use no stack.
    damaged: bool = False  # Holds a syntax error, or is nested too deeply to read.
    outer_names: frozenset[str] = frozenset()  # Declared `global` or `nonlocal`.
    details: Details | None = None
    run_nodes: Sequence[Node] | None = None  # Kept by `resolve.calls.own_nodes`.
    results: Sequence[Node] | None = None  # Kept by `resolve.calls.results_of`.

    def _loaded(self) -> Details:
        return self.details or self.home.load(self)

    @property
    def parameters(self) -> Sequence[Parameter]:
        return self._loaded()[0]

    @property
    def returns(self) -> TypeRef | None:
        return self._loaded()[1]

    @property
    def body(self) -> Node:
        return self._loaded()[2]

    @property
    def owner(self) -> Class | None:
        return self.parent if isinstance(self.parent, Class) else None

    @property
    def loop(self) -> Loop | None:
        """The loop whose callback this is."""
        return self.parent if isinstance(self.parent, Loop) and self.parent.body is self else None

    @property
    def is_unit(self) -> bool:
        return self.scope is self.home.main

    @property
    def unit(self) -> Function:
        function = self
        while not function.is_unit:
            function = function.scope
        return function

    @property
    def qualified_name(self) -> str:
        outer = self.owner.name if self.owner else "" if self.is_unit else self.scope.qualified_name
        return ".".join(part for part in (outer, self.name) if part)

    def children(self) -> Sequence[Node | None]:
        return (*self.decorators, *self.parameters, self.body)


@dataclass(slots=True, eq=False, repr=False)
class Member(Node):
    """A field, property, constant or enum case, as its class declares it."""

    name: str
    type: TypeRef | None = None
    value: Node | None = None
    decorators: Sequence[Node] = ()  # Annotations, attributes and struct tags, as calls where they take arguments.

    def children(self) -> Sequence[Node | None]:
        return (*self.decorators, *(self.type.notes if self.type else ()), self.value)


@dataclass(slots=True, eq=False, repr=False)
class Class(Node):
    """A class, struct, interface, enum or type alias. Its members are lowered when first asked for."""

    name: str
    home: Module
    bases: Sequence[TypeRef]  # For an alias, the type that it stands for.
    definitions: Sequence[Function | Class]
    lower: Callable[[], Sequence[Member]] | None = None
    decorators: Sequence[Node] = ()
    form: Literal["class", "interface", "enum", "alias", "extension"] = "class"  # "extension": adds methods to one.
    is_public: bool = True
    lowered: Sequence[Member] | None = None

    @property
    def members(self) -> Sequence[Member]:
        return self.home.load_members(self) if self.lowered is None else self.lowered

    @property
    def base_calls(self) -> Sequence[Node]:
        """The calls that make its bases: `Manager.from_queryset(Books)`."""
        return [note for base in self.bases for note in base.notes]

    def children(self) -> Sequence[Node | None]:
        return (*self.decorators, *self.base_calls, *self.members, *self.definitions)
