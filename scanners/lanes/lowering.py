"""What every lane's lowering shares: parsing within a limit, dispatch by node type, and callbacks as loops."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, ClassVar, Literal

from tree_sitter import Language, Parser
from tree_sitter import Node as Syntax

from scanners.lanes.module import Module, Repetition
from scanners.lanes.tables import RECEIVER, Api, Iteration, Kind, Op, Walk
from scanners.lanes.tree import (
    Block,
    Call,
    Constant,
    Details,
    Exit,
    Field,
    Function,
    Import,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    This,
    TypeRef,
    Unknown,
)

# Error recovery can be quadratic. The limit counts the parser's own checkpoints, so load cannot change a result.
_CHECKPOINTS_PER_KILOBYTE = 60
_LEAST_CHECKPOINTS = 2000
_READ_SIZE = 1 << 16
_ALL_BUT_NEWLINES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_SEARCH = re.compile(rb"(?i)index_?of|\.index\(|contains\(|\.find| in ")


class Unparsable(Exception):
    """The parser gave up on the file."""


def parse(language: Language, source: bytes, start: int = 0) -> Syntax:
    """`start` is the place of the source in its file."""
    source = source.replace(b"\0", b" ")  # The grammars take it for the end of the file, even in a string.
    allowed = _LEAST_CHECKPOINTS + len(source) * _CHECKPOINTS_PER_KILOBYTE // 1024
    checkpoints = iter(range(allowed))
    try:
        tree = Parser(language).parse(
            lambda offset, _point: source[offset : offset + _READ_SIZE],
            progress_callback=lambda _offset, _has_error: next(checkpoints, None) is None,
        )
    except ValueError as error:
        raise Unparsable("too many syntax errors to parse") from error
    return (tree.root_node_with_offset(start, (0, 0)) if start else None) or tree.root_node


def blank(source: bytes) -> bytes:
    """As many bytes and lines, with nothing in them."""
    return source.translate(_ALL_BUT_NEWLINES)


def least_damaged(*roots: Syntax) -> Syntax:
    """Of several readings of one source, the first of those that lose the fewest bytes to syntax errors."""
    return min(roots, key=lambda root: sum(end - start + 1 for start, end in _error_ranges(root)))


def number(text: str) -> float | None:
    """The value of a numeric literal in any lane; None if it has none."""
    digits = text.replace("_", "").lower()
    try:
        return int(digits.rstrip("nlu"), 0)
    except ValueError:
        try:
            return float(digits.rstrip("fdm"))
        except ValueError:
            return None


class Lowering:
    """A subclass has a method `on_<node type>` for each type that it models; the rest become `Unknown`."""

    skipped: ClassVar[frozenset[str]] = frozenset({"comment"})  # Types that lower to nothing.
    transparent: ClassVar[frozenset[str]] = frozenset()  # Types that stand for their first named child.
    _handlers: ClassVar[dict[str, Callable[[Any, Syntax], Node]]]

    def __init_subclass__(cls) -> None:
        cls._handlers = {name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("on_")}
        cls._handlers.update(dict.fromkeys(cls.transparent, cls.inner))

    def __init__(self, module: Module) -> None:
        self.module = module
        self.source = module.source

    def lower_file(self, root: Syntax) -> None:
        self.module.damage = _error_ranges(root)
        self.module.statements = self.statements(root.named_children)

    def lower(self, syntax: Syntax) -> Node:
        handler = self._handlers.get(syntax.type)
        if handler is not None:
            return handler(self, syntax)
        return Unknown(syntax.start_byte, syntax.end_byte, self.each(syntax.named_children))

    def each(self, children: Iterable[Syntax]) -> list[Node]:
        skipped = self.skipped
        return [self.lower(child) for child in children if child.type not in skipped]

    def statements(self, children: Iterable[Syntax]) -> list[Node]:
        """As `each`, with a statement that lowers to several (see `several`) spliced in."""
        lowered: list[Node] = []
        for node in self.each(children):
            if type(node) is _Several:
                lowered.extend(node.parts)
            else:
                lowered.append(node)
        return lowered

    def several(self, syntax: Syntax, parts: Sequence[Node]) -> Node:
        """Statements that belong to the block around them, such as the bindings of `let a = 1, b = 2`."""
        return parts[0] if len(parts) == 1 else _Several(syntax.start_byte, syntax.end_byte, parts)

    def block(self, syntax: Syntax) -> Block:
        return Block(syntax.start_byte, syntax.end_byte, self.statements(syntax.named_children))

    def named(self, syntax: Syntax) -> list[Syntax]:
        """The named children, without comments."""
        return [child for child in syntax.named_children if child.type not in self.skipped]

    def inner(self, syntax: Syntax) -> Node:
        children = self.named(syntax)
        return self.lower(children[0]) if children else Unknown(syntax.start_byte, syntax.end_byte)

    def on_await_expression(self, syntax: Syntax) -> Node:
        awaited = self.inner(syntax)
        self.module.awaited.add(awaited)
        return awaited

    on_await = on_await_expression

    def optional(self, syntax: Syntax, field: str) -> Node | None:
        child = syntax.child_by_field_name(field)
        return None if child is None else self.lower(child)

    def field(self, syntax: Syntax, field: str) -> Node:
        """The lowered child; an empty `Unknown` where broken source lacks it."""
        child = syntax.child_by_field_name(field)
        return Unknown(syntax.end_byte, syntax.end_byte) if child is None else self.lower(child)

    def text(self, syntax: Syntax | None) -> str:
        return "" if syntax is None else self.source[syntax.start_byte : syntax.end_byte].decode("utf-8", "replace")

    def field_text(self, syntax: Syntax, field: str) -> str:
        child = syntax.child_by_field_name(field)
        return "" if child is None else self.source[child.start_byte : child.end_byte].decode("utf-8", "replace")

    def name(self, syntax: Syntax) -> Name:
        start, end = syntax.start_byte, syntax.end_byte
        return Name(start, end, self.source[start:end].decode("utf-8", "replace"))

    def word(self, syntax: Syntax) -> Constant:
        """A name used as a key or label, not as a variable."""
        return Constant(syntax.start_byte, syntax.end_byte, self.text(syntax))

    def function(self, syntax: Syntax, name: str, details: Callable[[], Details], **traits: Any) -> Function:
        """A function whose `details` are lowered on demand, and so must not read state that has moved on."""
        return Function(
            syntax.start_byte, syntax.end_byte, name, self.module, details, damaged=syntax.has_error, **traits
        )

    def imported(self, syntax: Syntax, local: str, source: str, member: str | None = None) -> Import:
        full_name = source if member in (None, "default") else f"{source}.{member}"
        self.module.import_names[local] = self.module.lane.canonical(full_name)
        return Import(syntax.start_byte, syntax.end_byte, local, source, member)

    def call(
        self,
        syntax: Syntax,
        callee: Node,
        args: Sequence[Node],
        named: Sequence[Pair] = (),
        form: Literal["call", "new", "tag"] = "call",
        type_args: tuple[TypeRef, ...] = (),
    ) -> Node:
        """A call; or a loop, if the lane's tables say that it runs a callback per element."""
        call = Call(syntax.start_byte, syntax.end_byte, callee, args, named, form, type_args)
        if call.name in self.module.lane.raisers and args:
            return Exit(call.start, call.end, "throw", call)
        if call.receiver and (steps := self.module.lane.value_tests.get(call.name)):
            values = Call(callee.start, call.receiver.end, Field(callee.start, callee.end, call.receiver, steps[0]), ())
            call.callee = Field(callee.start, callee.end, values, steps[1])
        if repetition := self.module.repetitions.get(call.end):
            return self._with_loop_for_callback(call, repetition)
        iteration = self._iteration(callee) if args else None
        return (iteration and self._as_loop(call, iteration)) or self._as_searching_sort(call) or call

    def _with_loop_for_callback(self, call: Call, repetition: Repetition) -> Call:
        given = {each.start: each for each in (*call.args, *(pair.value for pair in call.named))}
        source, callback = given.get(repetition.source), given.get(repetition.callback)
        if source and callback:
            each = Iteration(Walk.EACH, element=repetition.element)
            body = callback if isinstance(callback, Function) else self._calling(callback, each)
            loop = Loop(call.start, call.end, body, source, iteration=each, method=call.name, is_by_helper=True)
            call.args = [loop if argument is callback else argument for argument in call.args]
            for pair in call.named:
                pair.value = loop if pair.value is callback else pair.value
        return call

    def _as_searching_sort(self, call: Call) -> Loop | None:
        """A sort whose comparator searches, as in `rows.sort(comparing(row -> ids.indexOf(row.id)))`."""
        api = self.module.lane.methods.get(call.name) if len(call.args) == 1 else None
        if not (isinstance(api, Api) and api.op is Op.SORT and call.receiver):
            return None
        key = call.args[0]
        key = key.args[-1] if isinstance(key, Call) and key.args else key
        if not (isinstance(key, Function) and _SEARCH.search(self.source, key.start, key.end)):
            return None
        order = Iteration(Walk.ORDER, Kind.LIST)
        return Loop(call.start, call.end, key, call.receiver, iteration=order, method=call.name)

    def _iteration(self, callee: Node) -> Iteration | None:
        iterations = self.module.lane.iterations
        root = callee.owner if isinstance(callee, Field) else callee
        if isinstance(root, Name):
            full_name = self.module.import_names.get(root.id, root.id)
            full_name += f".{callee.name}" if isinstance(callee, Field) else ""
            if found := iterations.get(self.module.lane.canonical(full_name)):
                return found
        if isinstance(callee, Field) and not isinstance(root, This):
            return iterations.get(f".{callee.name}")
        return None

    def _as_loop(self, call: Call, iteration: Iteration) -> Loop | None:
        def argument(position: int | None) -> Node | None:
            if position == RECEIVER:
                return call.receiver
            return call.args[position] if position is not None and position < len(call.args) else None

        if iteration.events and not (isinstance(call.args[0], Constant) and call.args[0].value in iteration.events):
            return None
        source, callback, seed = argument(iteration.source), argument(iteration.callback), argument(iteration.seed)
        if isinstance(call.args[-1], Function) and not isinstance(callback, Function) and source is not call.args[-1]:
            if len(call.args) > 2 and iteration.walk in (Walk.FIND, Walk.FILTER):
                return None  # `marks.find(from, to, test)` is some other object's method.
            callback = call.args[-1]  # An optional argument comes first, as a seed does before a block.
        if (
            iteration.by_reference
            and isinstance(callback, Call)
            and callback.name == "bind"
            and len(callback.args) == 1
        ):
            callback = callback.receiver  # `rows.map(this.render.bind(this))`
        if iteration.by_reference and isinstance(callback, Name | Field):
            callback = self._calling(callback, iteration)
        if source is None or not isinstance(callback, Function):
            return None
        seed = None if seed is callback else seed
        return Loop(call.start, call.end, callback, source, iteration=iteration, method=call.name, seed=seed)

    def _calling(self, reference: Node, iteration: Iteration) -> Function:
        """The callback `(item) => reference(item)`."""
        start, end = reference.start, reference.end
        names = [f"<{position}>" for position in range(1 + max(iteration.element, iteration.accumulator or 0))]
        parameters = [Parameter(start, start, Name(start, start, name)) for name in names]
        call = Call(start, end, reference, [Name(start, start, name) for name in names], form="reference")
        details = (parameters, None, Exit(start, end, "return", call))
        return Function(start, end, "", self.module, lambda: details, is_lambda=True)


class _Several(Unknown):
    __slots__ = ()


def _error_ranges(root: Syntax) -> list[tuple[int, int]]:
    ranges = []
    pending = [root] if root.has_error else []
    while pending:
        syntax = pending.pop()
        broken = [] if syntax.is_error else [child for child in syntax.children if child.has_error]
        pending.extend(broken)
        if not broken:
            ranges.append((syntax.start_byte, syntax.end_byte))
    return sorted(ranges)
