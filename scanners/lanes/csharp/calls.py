"""C#'s calls, constructions and LINQ. Operators on a database query are SQL, so they stay calls and are no loops."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.braces import child, children, clamped, method_call, returned, span
from scanners.lanes.csharp import library
from scanners.lanes.csharp.expressions import Expressions
from scanners.lanes.csharp.frameworks.ef_core import DATABASE_SET
from scanners.lanes.csharp.types import arguments, declared
from scanners.lanes.tables import Iteration, Kind, Walk
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Collection,
    Constant,
    Details,
    Emit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Spread,
    TypeRef,
    Unary,
    Unknown,
)

_DATABASE_SET = re.compile(DATABASE_SET.encode() + rb"$")
_STARTS_QUERY = re.compile(r"Set|AsQueryable|AsNoTracking|Include|ThenInclude|FromSql\w*|\w+Query|\w*Queryable")
_ENDS_QUERY = re.compile(
    r"To(List|Array|HashSet|Dictionary|Lookup|Immutable\w+)(Async)?|As(Async)?Enumerable|(First|Single)\w*"
)
_FORMATTERS = ("string.Format", "String.Format")
_TAKES = {"TryDequeue": "Dequeue", "TryPop": "Pop", "TryTake": "Pop", "TryPeek": "Peek"}


class Calls(Expressions):
    def on_invocation_expression(self, syntax: Syntax) -> Node:
        function = syntax.children[0]
        callee, given = self.lower(function), children(syntax.child_by_field_name("arguments"), "argument")
        callee = callee.callee if isinstance(callee, Call) and function.type.startswith("member_") else callee
        if isinstance(callee, Name) and callee.id == "nameof":
            return Constant(*span(syntax), self.text(given[0]) if given else "")
        if isinstance(callee, Field) and given and (tried := self._tried(syntax, callee, given)):
            return tried
        args, named = self.arguments(given)
        types = arguments(self, function.child_by_field_name("name") or function)
        call = Call(callee.start, syntax.end_byte, callee, args, named, type_args=types)
        if not isinstance(callee, Field):
            return call
        if callee.name == "Any" and not args:
            return Unary(call.start, call.end, "not", method_call(call.start, call.end, callee.owner, "IsEmpty"))
        if any(isinstance(each, Function) for each in args) and self._is_query(callee.owner):
            return call
        if callee.name == "ToDictionary" and len(args) == 2 and isinstance(args[1], Function):
            values = self.call(syntax, Field(callee.start, callee.end, callee.owner, "ToDictionaryOf"), args[1:])
            return Block(call.start, call.end, [args[0], values])
        node = self.formatted(self.call(syntax, callee, args, named, type_args=types), _FORMATTERS)
        node.start = call.start
        return clamped(node, "Clamp", "Math.Min", "Math.Max")

    def _tried(self, syntax: Syntax, callee: Field, given: Sequence[Syntax]) -> Node | None:
        """`map.TryGetValue(key, out var x)` tests for the key and binds `map[key]`; so too for taking from a queue."""
        start, end, out = callee.start, syntax.end_byte, given[-1]
        owner = syntax.children[0].child_by_field_name("expression")
        if owner is None or not child(out, "out"):
            return None
        value: Node
        if callee.name == "TryGetValue" and len(given) == 2:
            value = Index(start, end, self.lower(owner), self.lower(given[0]))
            test: Node = method_call(start, end, callee.owner, "ContainsKey", self.lower(given[0]))
        elif callee.name in _TAKES and len(given) == 1:
            value = method_call(start, end, self.lower(owner), _TAKES[callee.name])
            test = Binary(start, end, ">", Field(start, end, callee.owner, "Count"), Constant(end, end, 0))
        else:
            return None
        declares = child(out, "declaration_expression") is not None
        self.hoisted.append(Assign(start, end, self.target(out), value, declares=declares))
        return test

    def _is_query(self, node: Node) -> bool:
        while isinstance(node, Call):
            if _ENDS_QUERY.fullmatch(node.name):
                return False
            if _STARTS_QUERY.fullmatch(node.name):
                return True
            node = node.receiver or Unknown(node.start, node.end)
        if isinstance(node, Name):
            return f"query {node.id}" in self.meanings or node.id.lower().endswith(("query", "queryable"))
        if isinstance(node, Cast):
            return node.type.name.endswith(("Queryable", "DbSet"))
        return isinstance(node, Field) and _DATABASE_SET.search(self.source[node.start : node.end]) is not None

    def note_query(self, name: str, kind: TypeRef | None, value: Node | None) -> None:
        """Remembers, for the rest of the function, a variable that holds a query which has not run."""
        if (kind and kind.name.endswith(("Queryable", "DbSet"))) or (value and self._is_query(value)):
            self.meanings = {**self.meanings, f"query {name}": self.name}

    def arguments(self, given: Sequence[Syntax]) -> tuple[list[Node], list[Pair]]:
        args, named = [], []
        for each in given:
            value, name = self.lower(each.children[-1]), each.child_by_field_name("name")
            if name is None:
                args.append(value)
            else:
                named.append(Pair(*span(each), self.word(name), value))
        return args, named

    def on_object_creation_expression(self, syntax: Syntax) -> Node:
        return self.created(syntax, declared(self, syntax.child_by_field_name("type")))

    on_implicit_object_creation_expression = on_object_creation_expression

    def initial(self, syntax: Syntax | None, kind: TypeRef | None) -> Node | None:
        """A declaration's value; `new()` and `[]` take their type from it."""
        if syntax is not None and syntax.type == "implicit_object_creation_expression":
            return self.created(syntax, kind)
        value = self.lower(syntax) if syntax else None
        if isinstance(value, Collection) and kind and syntax and syntax.type == "collection_expression":
            value.kind, value.type = library.KINDS.get(kind.name, Kind.LIST), kind
        return value

    def created(self, syntax: Syntax, kind: TypeRef | None) -> Node:
        args, named = self.arguments(children(child(syntax, "argument_list"), "argument"))
        listed = child(syntax, "initializer_expression")
        items = [self._item(each) for each in self.named(listed)] if listed else []
        name = kind.name.rpartition(".")[2] if kind else ""
        container = library.KINDS.get(name)
        if container and items:
            copied = [
                Spread(each.start, each.end, each)
                for each in args
                if b"Comparer" not in self.source[each.start : each.end]
            ]
            return Collection(*span(syntax), container, [*copied, *items], kind)
        named += [
            each if isinstance(each, Pair) else Pair(each.start, each.end, Unknown(each.start, each.start), each)
            for each in items
        ]
        callee = Name(*span(syntax.child_by_field_name("type") or syntax.children[0]), name)
        return Call(*span(syntax), callee, args, named, "new", kind.args if kind else ())

    def _item(self, syntax: Syntax) -> Node:
        if syntax.type == "initializer_expression" and len(parts := self.named(syntax)) == 2:
            return Pair(*span(syntax), self.lower(parts[0]), self.lower(parts[1]))
        if syntax.type != "assignment_expression":
            return self.lower(syntax)
        left = syntax.children[0]
        return Pair(
            *span(syntax),
            self.word(left) if left.type == "identifier" else self.inner(left),
            self.field(syntax, "right"),
        )

    def attributes(self, syntax: Syntax) -> list[Node]:
        """Always calls, so that one pattern matches `[HttpGet]` with or without arguments."""
        made: list[Node] = []
        for each in (each for listed in children(syntax, "attribute_list") for each in children(listed, "attribute")):
            name = self.field_text(each, "name").rpartition(".")[2].removesuffix("Attribute")
            args, named = self.arguments(children(child(each, "attribute_argument_list"), "attribute_argument"))
            if name in ("Range", "Length") and len(args) == 2:
                name, args = "MaxLength", args[1:]
            made.append(Call(*span(each), Name(*span(each), name), args, named))
        return made

    def parameters(self, listed: Syntax | None) -> list[Parameter]:
        if listed is None or listed.type == "implicit_parameter":
            return [Parameter(*span(listed), self.name(listed))] if listed else []
        parameters = [self._parameter(each) for each in children(listed, "parameter")]
        if name := listed.child_by_field_name("name"):  # The grammar leaves a `params` array loose in the list.
            kind = listed.child_by_field_name("type") or name
            parameters.append(Parameter(kind.start_byte, name.end_byte, self.name(name), declared(self, kind)))
            parameters[-1].gathers = "positional"
        return parameters

    def _parameter(self, syntax: Syntax) -> Parameter:
        name, kind = syntax.child_by_field_name("name") or syntax, declared(self, syntax.child_by_field_name("type"))
        default = self.lower(syntax.children[-1]) if child(syntax, "=") else None
        self.note_query(self.text(name), kind, None)
        return Parameter(*span(syntax), self.name(name), kind, default, self.attributes(syntax))

    def on_lambda_expression(self, syntax: Syntax) -> Node:
        def details() -> Details:
            parameters, body = (
                self.parameters(syntax.child_by_field_name("parameters")),
                self.lower(syntax.children[-1]),
            )
            return parameters, None, body if syntax.children[-1].type == "block" else returned(body)

        return self.function(syntax, "", details, decorators=self.attributes(syntax), is_lambda=True)

    on_anonymous_method_expression = on_lambda_expression

    def on_query_expression(self, syntax: Syntax) -> Node:
        first, *clauses = self.named(syntax)
        source = self.lower(first.children[-1])
        if self._is_query(source):
            return method_call(*span(syntax), source, "Select")
        target, body = self.field(first, "name"), self._clauses(clauses, syntax.end_byte)
        return Loop(*span(syntax), body, source, target, iteration=Iteration(Walk.MAP, Kind.STREAM), method="Select")

    def _clauses(self, clauses: Sequence[Syntax], end: int) -> Node:
        if not clauses:
            return Unknown(end, end)
        clause, start = clauses[0], clauses[0].start_byte
        if clause.type == "select_clause" and len(clauses) == 1:
            return Emit(start, end, self.inner(clause))
        rest = self._clauses(clauses[1:], end)
        if clause.type == "from_clause":
            return Loop(start, end, rest, self.lower(clause.children[-1]), self.field(clause, "name"))
        if clause.type == "where_clause":
            return If(start, end, self.inner(clause), rest)
        if clause.type == "let_clause":
            bound = Assign(*span(clause), self.field(clause, "name"), self.lower(clause.children[-1]), declares=True)
            return Block(start, end, [bound, rest])
        return Block(start, end, [Unknown(*span(clause), self.each(clause.named_children)), rest])  # `join` hashes.
