"""PHP's functions, classes and imports, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence

import tree_sitter_php
from tree_sitter import Language
from tree_sitter import Node as Syntax

from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.php.annotations import declared, documented
from scanners.lanes.php.idioms import Idioms
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Class,
    Details,
    Exit,
    Field,
    Function,
    Member,
    Name,
    Node,
    Parameter,
    This,
    TypeRef,
)

_LANGUAGE = Language(tree_sitter_php.language_php())
_RELATION = re.compile(
    rb"\{\s*return\s+\$this\s*->\s*(belongsTo|hasOne|hasMany|belongsToMany|morphMany)\(\s*([\w\\]+)::class"
)
_ANNOTATION = re.compile(r"@((?:[A-Z]\w*\\)*[A-Z]\w*)")
_LONGEST_COMMENT = 6000


def lower(module: Module) -> None:
    Definitions(module).lower_file(parse(_LANGUAGE, module.source))


class Definitions(Idioms):
    def on_namespace_definition(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        return self.several(syntax, self.statements(body.named_children) if body else [])

    def on_namespace_use_declaration(self, syntax: Syntax) -> Node:
        group = syntax.child_by_field_name("body")
        prefix = f"{self.text(syntax.named_children[0])}\\" if group else ""
        imports: list[Node] = []
        for clause in (group or syntax).named_children:
            if clause.type == "namespace_use_clause" and clause.named_children:
                path = (prefix + self.text(clause.named_children[0])).strip("\\").replace("\\", ".")
                namespace, _, member = path.rpartition(".")
                alias = self.field_text(clause, "alias")
                if namespace:
                    imports.append(self.imported(clause, alias or member, namespace, member))
        return self.several(syntax, imports)

    def on_const_declaration(self, syntax: Syntax) -> Node:
        constants = self._constants(syntax)
        return self.several(
            syntax, [Assign(c.start, c.end, Name(c.start, c.start, c.name), c.value) for c in constants]
        )

    def _constants(self, syntax: Syntax) -> list[Member]:
        elements = [self.named(each) for each in syntax.named_children if each.type == "const_element"]
        return [
            Member(name.start_byte, value.end_byte, self.text(name), value=self.lower(value))
            for name, value in (parts for parts in elements if len(parts) == 2)
        ]

    def _comment_start(self, syntax: Syntax) -> int:
        """Where the PHPDoc comment before a declaration starts; the declaration's own start if it has none."""
        start = syntax.start_byte
        at = self.source.rfind(b"/**", max(0, start - _LONGEST_COMMENT), start)
        is_adjacent = at >= 0 and not self.source[self.source.find(b"*/", at) + 2 : start].strip()
        return at if is_adjacent else start

    def _comment(self, syntax: Syntax) -> str:
        return self.source[self._comment_start(syntax) : syntax.start_byte].decode(errors="replace")

    def _attributes(self, syntax: Syntax) -> list[Node]:
        """Attributes, and the names of the annotations that did their work before PHP 8."""
        start = syntax.start_byte
        found: list[Node] = [
            Call(start, start, Name(start, start, name.rpartition("\\")[2]), [])
            for name in _ANNOTATION.findall(self._comment(syntax))
        ]
        listed = syntax.child_by_field_name("attributes")
        for attribute in (each for group in (self.named(listed) if listed else ()) for each in self.named(group)):
            args, named = self.arguments(attribute.child_by_field_name("parameters"), sigil="")
            found.append(Call(attribute.start_byte, attribute.end_byte, self.inner(attribute), args, named))
        return found

    def _function(self, syntax: Syntax, own_class: str) -> Function:
        def details() -> Details:
            self.class_name = own_class or self.class_name
            comment, listed = self._comment(syntax), syntax.child_by_field_name("parameters")
            parameters = [self._parameter(each, comment, own_class) for each in (self.named(listed) if listed else ())]
            result = declared(self.field_text(syntax, "return_type"), documented(comment, "return"), own_class)
            body = self.optional(syntax, "body") or Block(syntax.end_byte, syntax.end_byte, [])
            if isinstance(body, Block):
                body.statements = [*map(self._promotion, self._promoted(syntax)), *body.statements]
            is_arrow = syntax.type == "arrow_function"
            return parameters, result, Exit(body.start, body.end, "return", body) if is_arrow else body

        return self.function(syntax, self.field_text(syntax, "name"), details, decorators=self._attributes(syntax))

    def _promoted(self, function: Syntax) -> list[Syntax]:
        """A constructor's parameters that also declare properties."""
        listed = function.child_by_field_name("parameters")
        return [each for each in listed.named_children if each.type == "property_promotion_parameter"] if listed else []

    def _promotion(self, parameter: Syntax) -> Node:
        start, end, value = parameter.start_byte, parameter.end_byte, self.field(parameter, "name")
        name = self.field_text(parameter, "name").lstrip("&$")
        return Assign(start, end, Field(value.start, value.end, This(start, start), name), value)

    def _parameter(self, syntax: Syntax, comment: str, own_class: str) -> Parameter:
        name = self.field(syntax, "name")
        written = name.id if isinstance(name, Name) else ""
        return Parameter(
            syntax.start_byte,
            syntax.end_byte,
            name,
            declared(self.field_text(syntax, "type"), documented(comment, "param", written), own_class),
            self.optional(syntax, "default_value"),
            self._attributes(syntax),
            "positional" if syntax.type == "variadic_parameter" else "",
        )

    def on_function_definition(self, syntax: Syntax) -> Node:
        function = self._function(syntax, "")
        function.declares = True
        return function

    def on_anonymous_function(self, syntax: Syntax) -> Node:
        function = self._function(syntax, "")
        captures = [
            each for part in syntax.named_children if part.type.endswith("use_clause") for each in part.named_children
        ]
        function.is_lambda = True
        function.outer_names = frozenset(self.text(each).lstrip("& ") for each in captures if each.type == "by_ref")
        return function

    on_arrow_function = on_anonymous_function

    def _method(self, syntax: Syntax, own_class: str) -> Function:
        function = self._function(syntax, own_class)
        modifiers = {self.text(each).lower() for each in syntax.named_children if each.type.endswith("_modifier")}
        function.is_public = not modifiers & {"private", "protected"}
        function.role = (
            "constructor" if function.name == "__construct" else "static" if "static" in modifiers else "plain"
        )
        return function

    def on_class_declaration(self, syntax: Syntax) -> Node:
        name, body = self.field_text(syntax, "name"), syntax.child_by_field_name("body")
        parts = self.named(body) if body else []
        clauses = [
            each for each in (*syntax.named_children, *parts) if each.type.endswith(("_clause", "use_declaration"))
        ]
        written = [
            self.text(each) for clause in clauses for each in clause.named_children if each.type.endswith("name")
        ]
        methods = [each for each in parts if each.type == "method_declaration"]
        form = syntax.type.removesuffix("_declaration")
        return Class(
            syntax.start_byte,
            syntax.end_byte,
            name,
            self.module,
            [TypeRef(base.lstrip("\\").replace("\\", ".")) for base in written],
            [self._method(each, name) for each in methods if not self._relation(each, name)],
            lambda: [member for part in parts for member in self._members(part, name)],
            self._attributes(syntax),
            "enum" if form == "enum" else "interface" if form == "interface" else "class",
        )

    on_interface_declaration = on_trait_declaration = on_enum_declaration = on_anonymous_class = on_class_declaration

    def _members(self, syntax: Syntax, own_class: str) -> Sequence[Member]:
        start, end = syntax.start_byte, syntax.end_byte
        if syntax.type == "const_declaration":
            return self._constants(syntax)
        if syntax.type == "enum_case":
            return [Member(start, end, self.field_text(syntax, "name"))]
        if syntax.type == "method_declaration":
            promoted = (self._parameter(each, self._comment(syntax), own_class) for each in self._promoted(syntax))
            properties = [Member(p.start, p.end, p.name.lstrip("$"), p.type, None, p.decorators) for p in promoted]
            return properties or self._relation(syntax, own_class)
        type_ = declared(self.field_text(syntax, "type"), documented(self._comment(syntax), "var"), own_class)
        return [
            Member(
                self._comment_start(syntax),
                end,
                self.field_text(each, "name").lstrip("$"),
                type_,
                self.optional(each, "default_value"),
                self._attributes(syntax),
            )
            for each in syntax.named_children
            if each.type == "property_element"
        ]

    def _relation(self, method: Syntax, own_class: str) -> Sequence[Member]:
        """An Eloquent relation is declared as a method, and read as a property."""
        body = method.child_by_field_name("body")
        relation = _RELATION.match(self.source, body.start_byte, body.end_byte) if body else None
        row = declared(relation[2].decode(), "", own_class) if relation else None
        if relation is None or row is None:
            return []
        type_ = TypeRef("Collection", (row,)) if relation[1].endswith(b"Many") else row
        declaration = [self.inner(each) for each in self.named(body)[:1]] if body else []
        return [Member(method.start_byte, relation.end(), self.field_text(method, "name"), type_, None, declaration)]
