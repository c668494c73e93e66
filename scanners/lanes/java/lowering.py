"""Java's statements and declarations, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

import tree_sitter_java
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.braces import as_members, child, children, prepended, span
from scanners.lanes.java.expressions import Expressions
from scanners.lanes.java.repositories import query_body
from scanners.lanes.java.types import arguments, array_of, declared
from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Class,
    Details,
    Function,
    Loop,
    Member,
    Node,
    Switch,
    Try,
    TypeRef,
    Unknown,
)

_LANGUAGE = Language(tree_sitter_java.language())
_FORMS: dict[str, Literal["class", "interface", "enum"]] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}
_CONSTRUCTORS = ("constructor_declaration", "compact_constructor_declaration")
_CURSOR_STEPS = {"hasNext": b".next", "hasNextLine": b".nextLine", "hasMoreElements": b".nextElement", "next": b""}
_UNREAD_BY_GRAMMAR = re.compile(rb"(?<=case )final\b|(?<=\()final\b|(?:(?<=case )|(?<=instanceof ))(?:\w+\.)+(?=\w+\()")


def lower(module: Module) -> None:
    root = parse(_LANGUAGE, module.source)
    if root.has_error:
        root = parse(_LANGUAGE, _UNREAD_BY_GRAMMAR.sub(lambda match: b" " * len(match[0]), module.source))
    Statements(module).lower_file(root)


class Statements(Expressions):
    on_constructor_body = Expressions.on_block

    def on_import_declaration(self, syntax: Syntax) -> Node:
        path = self.text(child(syntax, "scoped_identifier", "identifier"))
        if child(syntax, "asterisk"):
            return self.imported(syntax, "*", path)
        source, _, name = path.rpartition(".")
        is_member = source.rpartition(".")[2][:1].isupper()
        imported = self.imported(syntax, name, source, name)
        imported.source = source if is_member else path
        return imported

    def on_local_variable_declaration(self, syntax: Syntax) -> Node:
        bindings: list[Node] = []
        for each in children(syntax, "variable_declarator"):
            start, name = (each if bindings else syntax).start_byte, each.child_by_field_name("name") or each
            value, kind = self.optional(each, "value"), self._type(syntax, each)
            bindings.append(Assign(start, each.end_byte, self.name(name), value, declares=True, type=kind))
        return self.several(syntax, bindings)

    def _type(self, declaration: Syntax, declarator: Syntax) -> TypeRef | None:
        kind = declared(self, declaration.child_by_field_name("type"))
        return array_of(kind) if declarator.child_by_field_name("dimensions") else kind

    def on_enhanced_for_statement(self, syntax: Syntax) -> Node:
        body, source = self.body(syntax.child_by_field_name("body"), syntax), self.field(syntax, "value")
        return Loop(*span(syntax), body, source, self.field(syntax, "name"), type=self._type(syntax, syntax))

    def on_for_statement(self, syntax: Syntax) -> Node:
        return self.counted_loop(syntax, "init")

    def cursor(self, loop: Loop) -> Node | None:
        test = loop.test
        if not isinstance(test, Call) or test.args or test.name not in _CURSOR_STEPS or loop.tests_last:
            return None
        return test.receiver if self.source.find(_CURSOR_STEPS[test.name], loop.start, loop.end) >= 0 else None

    def on_labeled_statement(self, syntax: Syntax) -> Node:
        label, *rest = self.named(syntax)
        return self.labelled(self.lower(rest[0]), self.text(label)) if rest else Unknown(*span(syntax))

    def on_synchronized_statement(self, syntax: Syntax) -> Node:
        return self.block(syntax)

    def on_yield_statement(self, syntax: Syntax) -> Node:
        return self.inner(syntax)

    def on_try_statement(self, syntax: Syntax) -> Node:
        listed, final = syntax.child_by_field_name("resources"), child(child(syntax, "finally_clause"), "block")
        body = prepended(self.each(listed.named_children) if listed else [], self.field(syntax, "body"))
        handlers = [self._handler(each) for each in children(syntax, "catch_clause")]
        return Try(*span(syntax), body, handlers, self.lower(final) if final else None)

    on_try_with_resources_statement = on_try_statement

    def _handler(self, syntax: Syntax) -> Node:
        caught = self.parameters(child(child(syntax, "catch_formal_parameter"), "identifier"))
        bindings = [Assign(each.start, each.end, each.target, None, declares=True) for each in caught]
        return Block(*span(syntax), [*bindings, self.field(syntax, "body")])

    def on_resource(self, syntax: Syntax) -> Node:
        name = syntax.child_by_field_name("name")
        if name is None:
            return self.inner(syntax)
        return Assign(*span(syntax), self.name(name), self.field(syntax, "value"), "", True, self._type(syntax, syntax))

    def on_switch_expression(self, syntax: Syntax) -> Node:
        cases = children(syntax.child_by_field_name("body"), "switch_rule", "switch_block_statement_group")
        subject = syntax.child_by_field_name("condition") or syntax
        labels = [label for case in cases for label in children(case, "switch_label")]
        exhaustive = any(child(label, "default") or child(label, "pattern") for label in labels)
        with self.meaning({"case": lambda _: self.lower(subject)}):
            # A case with no statements of its own falls through to the next.
            arms = [self.block(case) for case in cases if len(self.named(case)) > 1 or case == cases[-1]]
        return Switch(*span(syntax), self.field(syntax, "condition"), arms, exhaustive, breakable=True)

    def on_switch_label(self, syntax: Syntax) -> Node:
        return self.several(syntax, self.each(syntax.named_children))

    def on_type_pattern(self, syntax: Syntax) -> Node:
        parts, subject = self.named(syntax), self.meanings.get("case")
        value = subject(syntax) if subject else None
        return Assign(*span(syntax), self.name(parts[-1]), value, declares=True, type=declared(self, parts[0]))

    def on_object_creation_expression(self, syntax: Syntax) -> Node:
        kind, args = syntax.child_by_field_name("type"), self.each(self.given(syntax))
        types = arguments(self, child(kind, "type_arguments"))
        made = Call(*span(syntax), self.field(syntax, "type"), args, (), "new", types)
        body, base = child(syntax, "class_body"), declared(self, kind)
        if body is None or base is None:
            return made
        return Block(*span(syntax), [self._class(body, "", body, [base]), made])

    def on_class_declaration(self, syntax: Syntax) -> Class:
        clauses = children(syntax, "superclass", "super_interfaces", "extends_interfaces")
        listed = [each for clause in clauses for each in self.named(child(clause, "type_list") or clause)]
        bases = [base for each in listed if (base := declared(self, each))]
        made = self._class(syntax, self.field_text(syntax, "name"), syntax.child_by_field_name("body"), bases)
        made.form, made.decorators = _FORMS[syntax.type], self.annotations(syntax)
        made.is_public = _has(syntax, "public")
        return made

    on_record_declaration = on_interface_declaration = on_enum_declaration = on_class_declaration
    on_annotation_type_declaration = on_class_declaration

    def _class(self, syntax: Syntax, name: str, body: Syntax | None, bases: Sequence[TypeRef]) -> Class:
        parts = self.named(body) if body else []
        parts += [each for more in children(body, "enum_body_declarations") for each in self.named(more)]
        definitions: list[Function | Class] = []
        for part in parts:
            if part.type in _FORMS:
                definitions.append(self.on_class_declaration(part))
            elif part.type in ("method_declaration", "static_initializer", "block", *_CONSTRUCTORS):
                definitions.append(self._method(part, syntax.type == "interface_declaration"))
            elif part.type == "enum_constant" and (own := part.child_by_field_name("body")):
                definitions.append(self._class(own, "", own, [TypeRef(name)]))
        components = syntax.child_by_field_name("parameters")
        if components is not None:
            definitions.insert(0, self.storing(components, name, lambda: self.parameters(components)))
        return Class(*span(syntax), name, self.module, bases, definitions, lambda: self._members(components, parts))

    def _members(self, components: Syntax | None, parts: Sequence[Syntax]) -> list[Member]:
        members = as_members(self.parameters(components))
        for part in parts:
            if part.type == "enum_constant":
                given = Unknown(*span(part), self.each(self.given(part)))
                members.append(Member(*span(part), self.field_text(part, "name"), None, given))
            for each in children(part, "variable_declarator"):
                name, value = self.field_text(each, "name"), self.optional(each, "value")
                members.append(Member(*span(part), name, self._type(part, each), value, self.annotations(part)))
        return members

    def _method(self, syntax: Syntax, in_interface: bool) -> Function:
        def details() -> Details:
            body = syntax if syntax.type == "block" else child(syntax, "block", "constructor_body")
            parameters, result = self.parameters(syntax.child_by_field_name("parameters")), self._type(syntax, syntax)
            lowered = self.lower(body) if body else query_body(method, parameters, result)
            return parameters, result, lowered or Block(syntax.end_byte, syntax.end_byte, ())

        is_public = _has(syntax, "public") or (in_interface and not _has(syntax, "private"))
        method = self.function(syntax, self.field_text(syntax, "name"), details, is_public=is_public)
        method.decorators = self.annotations(syntax)
        if syntax.type in _CONSTRUCTORS:
            method.role = "constructor"
        elif _has(syntax, "static"):
            method.role = "static"
        return method

    def on_method_declaration(self, syntax: Syntax) -> Node:
        """Outside a class: in a compact source file, or where a syntax error broke the class."""
        method = self._method(syntax, in_interface=False)
        method.declares = True
        return method


def _has(syntax: Syntax, modifier: str) -> bool:
    return child(child(syntax, "modifiers"), modifier) is not None
