"""C#'s statements and declarations, lowered to the shared tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal

from tree_sitter import Node as Syntax

from scanners.lanes.braces import as_members, child, children, extended_value, prepended, returned, span
from scanners.lanes.csharp.calls import Calls
from scanners.lanes.csharp.source import parse_source
from scanners.lanes.csharp.types import ANY, declared
from scanners.lanes.module import Module
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Class,
    Details,
    Emit,
    Exit,
    Function,
    Loop,
    Member,
    Name,
    Node,
    Switch,
    Try,
    Unknown,
)

_FORMS: dict[str, Literal["class", "interface", "enum"]] = {
    "class_declaration": "class",
    "struct_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_METHODS = ("method_declaration", "constructor_declaration", "operator_declaration", "conversion_operator_declaration")
_PROPERTIES = ("property_declaration", "indexer_declaration")
_BODIES = ("block", "arrow_expression_clause")
_CURSOR_STEPS = ("MoveNext", "MoveNextAsync", "Read", "ReadAsync")


def lower(module: Module) -> None:
    Statements(module).lower_file(parse_source(module.source))


class Statements(Calls):
    on_using_directive = on_delegate_declaration = Calls.opaque
    on_lock_statement = on_checked_statement = on_unsafe_statement = on_using_statement = Calls.block

    def on_block(self, syntax: Syntax) -> Node:
        return self.with_jumps(syntax)

    def on_namespace_declaration(self, syntax: Syntax) -> Node:
        body, name = syntax.child_by_field_name("body") or syntax, syntax.child_by_field_name("name")
        return self.several(syntax, self.statements(each for each in body.named_children if each != name))

    on_file_scoped_namespace_declaration = on_namespace_declaration

    def on_variable_declaration(self, syntax: Syntax) -> Node:
        bindings: list[Node] = []
        for each in children(syntax, "variable_declarator"):
            kind, target = declared(self, syntax.child_by_field_name("type")), self.target(each.children[0])
            value = self.initial(each.children[-1] if child(each, "=") else None, kind)
            if isinstance(target, Name):
                self.note_query(target.id, kind, value)
                if isinstance(value, Function):
                    value.name = target.id
            start = (each if bindings else syntax).start_byte
            bindings.append(Assign(start, each.end_byte, target, value, declares=True, type=kind))
        return self.several(syntax, bindings)

    def on_foreach_statement(self, syntax: Syntax) -> Node:
        source, left = self.field(syntax, "right"), syntax.child_by_field_name("left")
        body = self.body(syntax.child_by_field_name("body"), syntax)
        kind = declared(self, syntax.child_by_field_name("type"))
        return Loop(*span(syntax), body, source, self.target(left) if left else None, type=kind)

    def on_for_statement(self, syntax: Syntax) -> Node:
        return self.counted_loop(syntax, "initializer")

    def cursor(self, loop: Loop) -> Node | None:
        test = loop.test
        return test.receiver if isinstance(test, Call) and test.name in _CURSOR_STEPS else None

    def on_labeled_statement(self, syntax: Syntax) -> Node:
        return self.lower(syntax.children[-1])

    def on_yield_statement(self, syntax: Syntax) -> Node:
        if child(syntax, "break"):
            return Exit(*span(syntax), "return")
        return Emit(*span(syntax), self.inner(syntax), is_yield=True)

    def on_switch_statement(self, syntax: Syntax) -> Node:
        subject = syntax.child_by_field_name("value") or syntax.children[0]
        cases = children(syntax.child_by_field_name("body"), "switch_section")
        # A case with no statements of its own falls through to the next.
        arms = [self.arm(case, subject) for case in cases if case.children[-1].type != ":"]
        exhaustive = any(child(case, "default") for case in cases)
        return Switch(*span(syntax), self.lower(subject), arms, exhaustive, breakable=True)

    def on_try_statement(self, syntax: Syntax) -> Node:
        handlers, final = children(syntax, "catch_clause"), child(child(syntax, "finally_clause"), "block")
        body = self.field(syntax, "body")
        return Try(*span(syntax), body, [self.block(each) for each in handlers], self.lower(final) if final else None)

    def on_catch_declaration(self, syntax: Syntax) -> Node:
        name = syntax.child_by_field_name("name")
        if name is None:
            return Unknown(*span(syntax))
        return Assign(
            *span(syntax), self.name(name), None, "", True, declared(self, syntax.child_by_field_name("type"))
        )

    def on_class_declaration(self, syntax: Syntax) -> Node:
        name, body = self.field_text(syntax, "name"), syntax.child_by_field_name("body")
        parts, listed = self.named(body) if body else [], child(syntax, "parameter_list")
        definitions = [
            each for part in parts for each in self._definitions(part, syntax.type == "interface_declaration")
        ]
        if listed is not None:
            definitions.insert(0, self.storing(listed, name, lambda: self.parameters(listed)))
        inherited = [each for each in children(syntax, "base_list") for each in self.named(each)]
        bases = [base for each in inherited if each.type != "argument_list" and (base := declared(self, each))]
        made = Class(*span(syntax), name, self.module, bases, definitions, lambda: self._members(listed, parts))
        made.decorators, made.form, made.is_public = (
            self.attributes(syntax),
            _FORMS[syntax.type],
            _has(syntax, "public"),
        )
        if not _has(syntax, "partial"):
            return made
        # Any part may be the one that a name finds, so each is an extension of an empty class of that name.
        made.form = "extension"
        whole = Class(made.start, made.start, name, self.module, (), (), is_public=made.is_public)
        return self.several(syntax, [whole, made])

    on_struct_declaration = on_record_declaration = on_class_declaration
    on_interface_declaration = on_enum_declaration = on_class_declaration

    def _definitions(self, part: Syntax, in_interface: bool) -> Iterator[Function | Class]:
        if part.type in _FORMS:
            yield from (each for each in self.statements((part,)) if isinstance(each, Class))
        elif part.type in _METHODS:
            yield self._method(part, in_interface)
        elif part.type in _PROPERTIES:
            yield from self._accessors(part)

    def _method(self, syntax: Syntax, in_interface: bool = False) -> Function | Class:
        listed = syntax.child_by_field_name("parameters")
        first = child(listed, "parameter")
        extended = first if first and self.text(child(first, "modifier")) == "this" else None
        kind = declared(self, extended and extended.child_by_field_name("type")) or ANY
        result = syntax.child_by_field_name("returns") or syntax.child_by_field_name("type")

        def details() -> Details:
            parameters = self.parameters(listed)
            own = {parameters.pop(0).name: lambda use: extended_value(kind, *span(use))} if extended else {}
            with self.meaning(own):
                return parameters, declared(self, result), self._body(syntax)

        name = self.field_text(syntax, "name") or f"operator {self.field_text(syntax, 'operator')}"
        made = self.function(syntax, name, details, decorators=self.attributes(syntax))
        made.is_public = in_interface or _has(syntax, "public")
        if extended is not None:
            return Class(*span(syntax), kind.name.rpartition(".")[2], self.module, [kind], [made], form="extension")
        if syntax.type == "constructor_declaration":
            made.role = "constructor"
        elif _has(syntax, "static"):
            made.role = "static"
        return made

    def on_local_function_statement(self, syntax: Syntax) -> Node:
        made = self._method(syntax)
        if isinstance(made, Function):
            made.declares = made.is_lambda = True
        return made

    on_method_declaration = on_local_function_statement

    def _body(self, syntax: Syntax) -> Node:
        body = child(syntax, *_BODIES)
        if body is None:
            return Block(syntax.end_byte, syntax.end_byte, ())
        delegated = child(child(syntax, "constructor_initializer"), "argument_list")
        first = self.each(children(delegated, "argument"))
        return prepended(first, self.lower(body) if body.type == "block" else returned(self.lower(body)))

    def _accessors(self, declaration: Syntax) -> Iterator[Function]:
        """A property's getter and setter, where they have code."""
        name = self.field_text(declaration, "name") or "this[]"
        for each in children(child(declaration, "accessor_list"), "accessor_declaration") or [declaration]:
            if child(each, *_BODIES):
                is_getter = each == declaration or self.field_text(each, "name") == "get"
                made = self._accessor(declaration, each, name)
                made.role, made.is_public = "getter" if is_getter else "setter", _has(declaration, "public")
                yield made

    def _accessor(self, declaration: Syntax, syntax: Syntax, name: str) -> Function:
        def details() -> Details:
            parameters = self.parameters(declaration.child_by_field_name("parameters"))
            return parameters, declared(self, declaration.child_by_field_name("type")), self._body(syntax)

        made = self.function(syntax, name, details)
        if syntax.prev_named_sibling is None:
            made.start = declaration.start_byte  # So that the first accessor holds the property's name.
        return made

    def _members(self, listed: Syntax | None, parts: Sequence[Syntax]) -> list[Member]:
        members = as_members(self.parameters(listed))
        for part in parts:
            fields = child(part, "variable_declaration")
            if fields is not None:
                members += (self._field(part, each, fields) for each in children(fields, "variable_declarator"))
            elif part.type == "enum_member_declaration" or (
                part.type in _PROPERTIES and not any(self._accessors(part))
            ):
                members.append(self._field(part, part, part))
        return members

    def _field(self, whole: Syntax, declarator: Syntax, typed: Syntax) -> Member:
        kind = declared(self, typed.child_by_field_name("type"))
        value = self.initial(self.named(declarator)[-1] if child(declarator, "=") else None, kind)
        return Member(*span(whole), self.field_text(declarator, "name"), kind, value, self.attributes(whole))


def _has(syntax: Syntax, modifier: str) -> bool:
    return any(child(each, modifier) for each in children(syntax, "modifier"))
