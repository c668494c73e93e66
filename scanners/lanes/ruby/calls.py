"""Ruby's calls and blocks, lowered to the shared tree.

`a.b` may be an attribute or a call. It is a `Call` when the library or this file has a method of that name, and
else a `Field`, which the facts may still resolve to a method: one without parameters is a getter.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tree_sitter import Node as Syntax

from scanners.lanes.results import returning
from scanners.lanes.ruby.control import Control
from scanners.lanes.ruby.frameworks import active_record
from scanners.lanes.ruby.library import FUNCTIONS, ITERATIONS, METHODS
from scanners.lanes.tables import Iteration, Kind, Op, Walk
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
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    This,
    Unary,
    Unknown,
)

_EACH = Iteration(Walk.EACH)
_ITERATOR = re.compile(r"^each(_|$)|_each$|^(foreach|find_in_batches|in_groups_of|scan|\w*(combination|permutation))$")
_BLOCKS = ("block", "do_block")
_RUNS_ONCE = re.compile(
    r"transaction|synchronize|unscoped|open|chdir|instrument|measure|benchmark|timeout|silence\w*|no_touching"
    r"|with(_(?!index|object)\w+)?"
)
_WITH_INDEX = ("each_with_index", "with_index")
_WITH_OBJECT = ("each_with_object", "with_object")
_COUNTING = ("times", "upto", "downto", "step")
_THROWS = ("raise", "fail", "throw", "halt", "abort", "exit", "error!")
_SERVICES = ("call", "call!")
_SIMPLE = 8  # Syntax nodes in an argument that holds no block, and so can be lowered twice.
_COMPARISONS = {"nil?": "==", "zero?": "==", "positive?": ">", "negative?": "<"}
_LENT = ("tap", "then", "yield_self")
_PIECES = {"each_line": "lines", "each_char": "chars", "each_byte": "bytes", "each_value": "values", "each_key": "keys"}
# Without arguments, these are as often the names of attributes.
_NEEDS_ARGUMENTS = {
    name
    for name, api in METHODS.items()
    if not isinstance(api, tuple) and api.op in (Op.POSITION, Op.PRODUCT, Op.PUT, Op.GET, Op.CHAIN, Op.ZIP)
} | {"order", "group", "page", "limit", "offset", "lock", "references"}
_ALWAYS_CALLED = (set(METHODS) | active_record.FRAMEWORK.query_steps | {"save", "destroy", "call"}) - _NEEDS_ARGUMENTS


@dataclass
class _Site:
    """A call with its parts lowered, all but its block."""

    syntax: Syntax
    receiver: Node | None
    name: str
    name_end: int
    args: list[Node]
    named: list[Pair]


class Calls(Control):
    method_name = ""  # Of the method being lowered.
    class_name = ""

    def parameters(self, syntax: Syntax | None) -> list[Parameter]:
        raise NotImplementedError

    def on_identifier(self, syntax: Syntax) -> Node:
        name = self.name(syntax)
        if name.id in self.locals:
            return name
        return self._without_block(_Site(syntax, None, name.id, name.end, [], []), has_arguments=False)

    def on_super(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        return Call(start, end, Field(start, end, This(start, end, inherited=True), self.method_name), [])

    def on_yield(self, syntax: Syntax) -> Node:
        start, end, value = syntax.start_byte, syntax.end_byte, self._given(syntax)
        if self.method_name == "each" or _ITERATOR.search(self.method_name):
            return Emit(start, end, value, is_yield=True)
        return Call(start, end, Name(start, start, "yield"), [value] if value else [])

    def on_lambda(self, syntax: Syntax) -> Node:
        block = syntax.child_by_field_name("body") or syntax
        function = self._callback(block, None, syntax.child_by_field_name("parameters"))
        function.start = syntax.start_byte
        return function

    def on_call(self, syntax: Syntax) -> Node:
        method, arguments = syntax.child_by_field_name("method"), syntax.child_by_field_name("arguments")
        given = self.named(arguments) if arguments else []
        passed = next((each for each in given if each.type == "block_argument"), None)
        if given and given[-1].type == "simple_symbol" and self.text(method) in ("inject", "reduce"):
            passed = given[-1]
        receiver = self.optional(syntax, "receiver")
        lowered = self.each(each for each in given if each is not passed and each.type != "heredoc_body")
        args, named = [each for each in lowered if type(each) is not Pair], [e for e in lowered if type(e) is Pair]
        site = _Site(syntax, receiver, self.text(method) or "call", (method or syntax).end_byte, args, named)
        if site.name == "super" and receiver is None:
            site.receiver, site.name = This(syntax.start_byte, site.name_end, inherited=True), self.method_name
        if site.name in _SERVICES and isinstance(receiver, Name | Field) and self._is_class(syntax) and not passed:
            site.receiver = self._service(receiver, given)
        if block := syntax.child_by_field_name("block") or passed:
            return self._with_block(site, block)
        return self._without_block(site, arguments is not None)

    def _is_class(self, call: Syntax) -> bool:
        return re.fullmatch(r"(\w*::)*[A-Z]\w*[a-z]", self.field_text(call, "receiver")) is not None

    def _service(self, service: Node, given: Sequence[Syntax]) -> Node:
        """By convention, `Import.call(rows)` is `Import.new(rows).call`. It may also take the arguments itself."""
        if any(each.descendant_count > _SIMPLE for each in given):
            return service
        lowered = self.each(given)
        args, named = [each for each in lowered if type(each) is not Pair], [e for e in lowered if type(e) is Pair]
        return Call(service.start, service.end, service, args, named, "new")

    def _without_block(self, site: _Site, has_arguments: bool) -> Node:
        start, end, receiver, name = site.syntax.start_byte, site.syntax.end_byte, site.receiver, site.name
        if receiver is None and name in _THROWS:
            return Exit(start, end, "throw", Unknown(start, end, [*site.args, *site.named]))
        if receiver and (operator := self._as_operator(site, receiver)):
            return operator
        is_known = (
            name in (_ALWAYS_CALLED if receiver else FUNCTIONS) or name in self.defined or name.endswith(("?", "!"))
        )
        if has_arguments or is_known or name in ("new", *_COUNTING, *_WITH_INDEX):
            return self._call(site)
        return Field(start, end, receiver or This(start, start), name)

    def _as_operator(self, site: _Site, receiver: Node) -> Node | None:
        """Methods that the shared tree has an operator for."""
        start, end, name, args = site.syntax.start_byte, site.syntax.end_byte, site.name, site.args
        if name in _COMPARISONS and not args:
            return Binary(start, end, _COMPARISONS[name], receiver, Constant(end, end, None if name == "nil?" else 0))
        if name in ("present?", "any?") and not args:
            return Unary(start, end, "not", Call(start, end, Field(start, end, receiver, "empty?"), []))
        if name in ("is_a?", "kind_of?", "instance_of?", "in?") and len(args) == 1:
            return Binary(start, end, "in" if name == "in?" else "is-a", receiver, args[0])
        if name == "class" and isinstance(receiver, This):
            is_namesake = self.source.startswith(f".{self.method_name}".encode(), end)  # That is another method.
            return This(start, end, inherited=is_namesake, of_class=True)
        if name in ("min", "max") and isinstance(receiver, Collection) and len(receiver.items) > 1 and not args:
            return Call(start, end, Name(start, start, name), receiver.items)
        if name == "clamp" and args:
            *lower, upper = args[0].args if isinstance(args[0], Call) and args[0].name == "Range" else args
            raised = Call(start, end, Name(start, start, "max"), [receiver, *lower])
            return Call(start, end, Name(start, start, "min"), [raised, upper])
        if (
            name == "join"
            and args
            and not (isinstance(args[0], Constant) and not re.search(r"\w\w", str(args[0].value)))
        ):
            return Unknown(start, end, [receiver, *args])  # A path, not a list.
        if name in _COUNTING:
            return self.range(site.syntax, [receiver, *args])
        if name in ("try", "try!", "send", "public_send") and args and isinstance(args[0], Constant):
            sent = _Site(site.syntax, receiver, str(args[0].value) or name, args[0].end, args[1:], site.named)
            return self._without_block(sent, bool(sent.args or sent.named))
        return None

    def _call(self, site: _Site, callback: Node | None = None) -> Node:
        start, end, receiver, name = site.syntax.start_byte, site.syntax.end_byte, site.receiver, site.name
        args, named = site.args, site.named
        if named and name in METHODS:  # `index.merge(key => value)` takes a hash.
            args, named = [*args, Collection(named[0].start, named[-1].end, Kind.MAP, named)], []
        if name in ("update_column", "update_attribute") and len(args) == 2:
            args, named = [], [Pair(args[0].start, args[1].end, *args)]
        args = [*args, callback] if callback else args
        if name == "new":
            if isinstance(receiver, Name) and receiver.id == "Array":
                sized = Call(start, end, Field(start, end, self.range(site.syntax, args), "to_a"), [])
                return sized if args else Collection(start, end, Kind.LIST, [])
            own = Name(start, site.name_end, self.class_name or name)
            return Call(
                start, end, own if receiver is None or isinstance(receiver, This) else receiver, args, named, "new"
            )
        if name == "call" and isinstance(receiver, Name) and receiver.id in self.locals:
            return Call(start, end, receiver, args, named)
        if receiver is None and (not self.class_name or (name in FUNCTIONS and name not in self.defined)):
            return Call(start, end, Name(start, site.name_end, name), args, named)
        return Call(start, end, Field(start, site.name_end, receiver or This(start, start), name), args, named)

    def _with_block(self, site: _Site, block: Syntax) -> Node:
        start, end, receiver, name = site.syntax.start_byte, site.syntax.end_byte, site.receiver, site.name
        is_written = block.type in _BLOCKS
        if receiver is None and is_written and name in ("loop", "lambda", "proc"):
            return Loop(start, end, self.loop_body(block)) if name == "loop" else self._callback(block, None)
        if receiver and is_written and name in _LENT:
            return self._lent(site, receiver, block)
        if is_written and _RUNS_ONCE.fullmatch(name):
            return self._in_place(site, block)
        if not is_written and not self.text(block).startswith((":", "&:", "&method(:")):
            return self._call(site, self.inner(block))
        source, has_index = receiver, name in _WITH_INDEX
        enumerator = receiver.callee if isinstance(receiver, Call) else receiver
        if isinstance(enumerator, Field) and name.startswith("with_") and f".{enumerator.name}" in ITERATIONS:
            source, name = enumerator.owner, enumerator.name if has_index else name  # `xs.map.with_index`
        elif isinstance(enumerator, Field) and enumerator.name in _WITH_INDEX:
            source, has_index = enumerator.owner, True
        elif receiver is None and name.startswith("each_with_"):
            source = This(start, start)
        iteration = ITERATIONS.get(f".{name}")
        if source is None or (iteration is None and name not in (*_WITH_INDEX, *_WITH_OBJECT)):
            if not (_ITERATOR.search(name) or (receiver and name in _COUNTING)):
                return self._call(site, self._callback(block, None))
            site.name = _PIECES.get(name, name)
            source = self._without_block(site, has_arguments=True)
            source.end = block.start_byte
        if name in _WITH_OBJECT and site.args and is_written:
            return self._with_object(site, source, block)
        if is_written and (iteration is None or iteration.walk is Walk.EACH):
            return self._each(site, source, block, self._block_parameters(block), has_index)
        iteration = iteration or _EACH
        callback = self._callback(block, iteration, has_index=has_index)
        seed = site.args[0] if site.args and source is receiver else None
        return Loop(start, end, callback, source, iteration=iteration, method=name, seed=seed)

    def _block_parameters(self, block: Syntax, listed: Syntax | None = None) -> list[Syntax]:
        listed = listed or block.child_by_field_name("parameters")
        shadows = listed.children_by_field_name("locals") if listed else []
        return [each for each in self.named(listed) if each not in shadows] if listed else []

    def _element(self, block: Syntax, names: Sequence[Syntax]) -> Node:
        """What binds the element: several names take it apart, and none leave it to `it` or `_1`."""
        if names:
            return self.target(names[0]) if len(names) == 1 else self.pattern(names)
        implicit = "_1" if self.source.find(b"_1", block.start_byte, block.end_byte) >= 0 else "it"
        self.locals.add(implicit)
        return Name(block.start_byte, block.start_byte, implicit)

    def _each(self, site: _Site, source: Node, block: Syntax, names: list[Syntax], has_index: bool) -> Loop:
        """A plain loop, so that `next`, `break` and `return` keep their meaning."""
        outer = set(self.locals)
        key = self.target(names.pop()) if has_index and len(names) > 1 else None
        target, body = self._element(block, names), self.loop_body(block)
        self.locals = outer
        start, end = site.syntax.start_byte, site.syntax.end_byte
        return Loop(start, end, body, source, target, key, method=site.name)

    def _with_object(self, site: _Site, source: Node, block: Syntax) -> Node:
        names, seed = self._block_parameters(block), site.args[0]
        memo = self.local(names.pop()) if len(names) > 1 else Name(seed.start, seed.start, "<memo>")
        loop = self._each(site, source, block, names, has_index=False)
        result = Name(memo.start, memo.end, memo.id)
        return Block(loop.start, loop.end, [Assign(seed.start, seed.end, memo, seed), loop, result])

    def _lent(self, site: _Site, receiver: Node, block: Syntax) -> Node:
        """`value.tap { |name| ... }` is a binding and its statements."""
        name = self._element(block, self._block_parameters(block))
        parts = [
            Assign(receiver.start, receiver.end, name, receiver),
            self.body(block.child_by_field_name("body"), block),
        ]
        if site.name == "tap" and isinstance(name, Name):
            parts.append(Name(name.start, name.end, name.id))
        return Block(site.syntax.start_byte, site.syntax.end_byte, parts)

    def _in_place(self, site: _Site, block: Syntax) -> Node:
        """`transaction { ... }` is the call, then the block's statements."""
        call, names = self._call(site), self._block_parameters(block)
        call.end = block.start_byte
        first = Assign(call.start, call.end, self._element(block, names), call) if names else call
        outer, self.in_callback = self.in_callback, True
        body = self.body(block.child_by_field_name("body"), block)
        self.in_callback = outer
        return Block(call.start, block.end_byte, [first, body])

    def _callback(
        self, block: Syntax, iteration: Iteration | None, listed: Syntax | None = None, has_index: bool = False
    ) -> Function:
        outer = self.locals, self.in_callback
        self.locals, self.in_callback = set(self.locals), True
        try:
            if block.type not in _BLOCKS:
                parameters, body = self._by_symbol(block, iteration)
            else:
                parameters = self._callback_parameters(block, iteration, listed, has_index)
                body = returning(self.body(block.child_by_field_name("body"), block))
        finally:
            self.locals, self.in_callback = outer
        return self.function(block, "", lambda: (parameters, None, body), is_lambda=True)

    def _callback_parameters(
        self, block: Syntax, iteration: Iteration | None, listed: Syntax | None, has_index: bool
    ) -> list[Parameter]:
        names = self._block_parameters(block, listed)
        if iteration is None or (len(names) > 1 and (iteration.walk is Walk.FOLD or has_index)):
            return self.parameters(listed or block.child_by_field_name("parameters"))
        target = self._element(block, names)
        return [Parameter(target.start, target.end, target)]

    def _by_symbol(self, block: Syntax, iteration: Iteration | None) -> tuple[list[Parameter], Node]:
        """`&:name` as `{ |item| item.name }`, and `&method(:name)` as `{ |item| name(item) }`."""
        start, end, written = block.start_byte, block.end_byte, self.text(block)
        name = written.partition(":")[2].rstrip(")") or "call"
        names = ["<0>", "<1>"] if iteration and iteration.walk is Walk.FOLD else ["<0>"]
        values: list[Node] = [Name(start, start, each) for each in names]
        receiver = values.pop(0) if written.startswith((":", "&:")) else None
        if receiver and values and not name[:1].isalpha():
            value: Node = Binary(start, end, name, receiver, values[0])
        else:
            value = self._without_block(_Site(block, receiver, name, end, values, []), bool(values))
        return [Parameter(start, start, Name(start, start, each)) for each in names], Exit(start, end, "return", value)
