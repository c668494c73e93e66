"""Python's statements and definitions, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.module import Module
from scanners.lanes.python.annotations import annotation
from scanners.lanes.python.expressions import Expressions
from scanners.lanes.python.source import parse_source
from scanners.lanes.tree import (
    Assign,
    Block,
    Class,
    Details,
    Exit,
    Function,
    If,
    Loop,
    Member,
    Name,
    Node,
    Parameter,
    Switch,
    Try,
    TypeRef,
    Unary,
    Unknown,
)

_OUTER_NAMES = re.compile(rb"(?:global|nonlocal) +([\w, ]+)")
_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")


def lower(module: Module) -> None:
    Statements(module).lower_file(parse_source(module.source))


class Statements(Expressions):
    def on_block(self, syntax: Syntax) -> Node:
        return self.block(syntax)

    def on_expression_statement(self, syntax: Syntax) -> Node:
        return self.several(syntax, self.each(syntax.named_children))

    def on_assignment(self, syntax: Syntax) -> Node:
        left, right = syntax.child_by_field_name("left"), syntax.child_by_field_name("right")
        value = self.lower(right) if right else None
        return Assign(syntax.start_byte, syntax.end_byte, self.target(left, syntax), value, type=self._type(syntax))

    def on_augmented_assignment(self, syntax: Syntax) -> Node:
        op = self.field_text(syntax, "operator").removesuffix("=")
        return Assign(syntax.start_byte, syntax.end_byte, self.field(syntax, "left"), self.field(syntax, "right"), op)

    def on_as_pattern(self, syntax: Syntax) -> Node:
        alias = syntax.child_by_field_name("alias")
        if alias is None or not alias.named_children:
            return self.inner(syntax)
        return Assign(
            syntax.start_byte, syntax.end_byte, self.target(alias.named_children[0], alias), self.inner(syntax)
        )

    def on_with_statement(self, syntax: Syntax) -> Node:
        items = [
            item for clause in syntax.named_children if clause.type == "with_clause" for item in self.named(clause)
        ]
        body = syntax.child_by_field_name("body")
        return self.several(syntax, [*map(self.inner, items), *self.statements(body.named_children if body else ())])

    def on_if_statement(self, syntax: Syntax) -> Node:
        otherwise: Node | None = None
        for clause in reversed(syntax.children_by_field_name("alternative")):
            if clause.type == "else_clause":
                otherwise = self.field(clause, "body")
            else:
                test, then = self.field(clause, "condition"), self.field(clause, "consequence")
                otherwise = If(clause.start_byte, syntax.end_byte, test, then, otherwise)
        test, then = self.field(syntax, "condition"), self.field(syntax, "consequence")
        return If(syntax.start_byte, syntax.end_byte, test, then, otherwise)

    def on_for_statement(self, syntax: Syntax) -> Node:
        target = self.target(syntax.child_by_field_name("left"), syntax)
        body = self.field(syntax, "body")
        return self._with_else(syntax, Loop(syntax.start_byte, body.end, body, self.field(syntax, "right"), target))

    def on_while_statement(self, syntax: Syntax) -> Node:
        body = self.field(syntax, "body")
        return self._with_else(syntax, Loop(syntax.start_byte, body.end, body, test=self.field(syntax, "condition")))

    def _with_else(self, syntax: Syntax, loop: Loop) -> Node:
        clause = syntax.child_by_field_name("alternative")
        if clause is None:
            return loop
        finished = Unknown(clause.start_byte, clause.start_byte)
        return self.several(
            syntax, [loop, If(clause.start_byte, clause.end_byte, finished, self.field(clause, "body"))]
        )

    def on_try_statement(self, syntax: Syntax) -> Node:
        body = [self.field(syntax, "body")]
        handlers: list[Node] = []
        final = None
        for clause in self.named(syntax)[1:]:
            if clause.type == "else_clause":
                body.append(self.field(clause, "body"))
            elif clause.type == "finally_clause":
                final = self.block(clause)
            else:
                handlers.append(self.block(clause))
        return Try(syntax.start_byte, syntax.end_byte, Block(body[0].start, body[-1].end, body), handlers, final)

    def on_match_statement(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        clauses = self.named(body) if body else []
        exhaustive = any(self.text(clause.named_child(0)) == "_" for clause in clauses if clause.named_child_count)
        arms = [self.block(clause) for clause in clauses]
        return Switch(syntax.start_byte, syntax.end_byte, self.field(syntax, "subject"), arms, exhaustive)

    def on_return_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "return", self.inner(syntax) if self.named(syntax) else None)

    def on_raise_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "throw", self.inner(syntax))

    def on_break_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "break")

    def on_continue_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "continue")

    def on_assert_statement(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        test, *message = self.each(syntax.named_children) or [Unknown(start, end)]
        failure = Exit(end, end, "throw", message[0] if message else None)
        return If(start, end, Unary(test.start, test.end, "not", test), failure, is_unless=True)

    def on_delete_statement(self, syntax: Syntax) -> Node:
        return Unary(syntax.start_byte, syntax.end_byte, "delete", self.inner(syntax))

    def on_import_statement(self, syntax: Syntax) -> Node:
        imports = []
        for part in syntax.children_by_field_name("name"):
            source, alias = self._name_and_alias(part)
            package = source.partition(".")[0]
            imports.append(self.imported(syntax, alias or package, source if alias else package))
        return self.several(syntax, imports)

    def on_import_from_statement(self, syntax: Syntax) -> Node:
        source = self.field_text(syntax, "module_name")
        names = [self._name_and_alias(part) for part in syntax.children_by_field_name("name")]
        imports = [self.imported(syntax, alias or member, source, member) for member, alias in names]
        return self.several(syntax, imports or [self.imported(syntax, "*", source)])

    def _name_and_alias(self, syntax: Syntax) -> tuple[str, str]:
        if syntax.type == "aliased_import":
            return self.field_text(syntax, "name"), self.field_text(syntax, "alias")
        return self.text(syntax), ""

    def on_decorated_definition(self, syntax: Syntax) -> Node:
        return self._definition(syntax, in_class=False) or Unknown(syntax.start_byte, syntax.end_byte)

    on_function_definition = on_class_definition = on_decorated_definition

    def _definition(self, syntax: Syntax, in_class: bool) -> Function | Class | None:
        decorators: list[Node] = []
        definition: Syntax | None = syntax
        if syntax.type == "decorated_definition":
            decorators = [self.inner(child) for child in syntax.named_children if child.type == "decorator"]
            definition = syntax.child_by_field_name("definition")
        if definition is None:
            return None
        if definition.type == "class_definition":
            return self._class(definition, decorators)
        return self._function(definition, decorators, in_class)

    def _function(self, syntax: Syntax, decorators: Sequence[Node], in_class: bool) -> Function:
        name = self.field_text(syntax, "name")
        marks = b" ".join(self.source[each.start : each.end].partition(b"(")[0] for each in decorators)
        has_receiver = in_class and b"staticmethod" not in marks

        def details() -> Details:
            outer, parameters = self.receiver, self.parameters(syntax.child_by_field_name("parameters"))
            if has_receiver and parameters and not parameters[0].gathers:
                self.receiver, parameters = parameters[0].name, parameters[1:]
            elif not function.is_unit:
                self.receiver = inherited
            declared = _OUTER_NAMES.findall(self.source, syntax.start_byte, syntax.end_byte)
            function.outer_names = frozenset(b",".join(declared).decode().replace(" ", "").split(","))
            try:
                return parameters, self._type(syntax, "return_type"), self.field(syntax, "body")
            finally:
                self.receiver = outer

        inherited = self.receiver
        is_public = not name.startswith("_") or name.endswith("__")
        function = self.function(syntax, name, details, decorators=decorators, declares=True, is_public=is_public)
        if in_class and name in ("__init__", "__post_init__"):
            function.role = "constructor"
        elif b"property" in marks:
            function.role = "getter"
        elif marks.endswith(b".setter"):
            function.role = "setter"
        elif b"staticmethod" in marks or b"classmethod" in marks:
            function.role = "static"
        return function

    def parameters(self, syntax: Syntax | None) -> list[Parameter]:
        parameters = []
        for each in self.named(syntax) if syntax else ():
            name = each.child_by_field_name("name") or (each.named_child(0) if each.type == "typed_parameter" else each)
            if name is None or name.type.endswith("_separator"):
                continue
            parameter = Parameter(
                each.start_byte, each.end_byte, self.name(name), self._type(each), self.optional(each, "value")
            )
            if name.type.endswith("splat_pattern") and name.named_children:
                parameter.target = self.name(name.named_children[0])
                parameter.gathers = "positional" if name.type == "list_splat_pattern" else "named"
            parameters.append(parameter)
        return parameters

    def _class(self, syntax: Syntax, decorators: Sequence[Node]) -> Class:
        body, parents = syntax.child_by_field_name("body"), syntax.child_by_field_name("superclasses")
        statements = body.named_children if body else []
        definitions = [self._definition(each, in_class=True) for each in statements if each.type in _DEFINITIONS]
        bases = [annotation(self, each) for each in (self.named(parents) if parents else ())]
        name = self.field_text(syntax, "name")
        is_enum = any(base and base.name.endswith(("Enum", "Choices", "Flag")) for base in bases)
        return Class(
            syntax.start_byte,
            syntax.end_byte,
            name,
            self.module,
            [base for base in bases if base],
            [each for each in definitions if each],
            lambda: self._members(statements),
            decorators,
            "enum" if is_enum else "class",
            is_public=not name.startswith("_"),
        )

    def _members(self, statements: Sequence[Syntax]) -> list[Member]:
        inner = (each.named_child(0) for each in statements if each.type == "expression_statement")
        assignments = [self.lower(each) for each in inner if each and each.type == "assignment"]
        return [
            Member(each.start, each.end, each.target.id, each.type, each.value)
            for each in assignments
            if isinstance(each, Assign) and isinstance(each.target, Name)
        ]

    def _type(self, syntax: Syntax, field: str = "type") -> TypeRef | None:
        declared = syntax.child_by_field_name(field)
        return annotation(self, declared) if declared else None
