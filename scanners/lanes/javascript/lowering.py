"""JavaScript's and TypeScript's statements, classes and modules, lowered to the shared tree."""

from __future__ import annotations

from collections.abc import Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.javascript.annotations import annotation, arguments
from scanners.lanes.javascript.expressions import Expressions, name_function
from scanners.lanes.javascript.grammars import parse_script
from scanners.lanes.module import Module
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Class,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    Loop,
    Member,
    Name,
    Node,
    Pair,
    Pattern,
    Switch,
    Try,
    TypeRef,
    Unknown,
)

_FIELDS = ("public_field_definition", "field_definition", "property_signature")
_FUNCTIONS = ("arrow_function", "function_expression")


def lower(module: Module) -> None:
    Statements(module).lower_file(parse_script(module.path, module.source))


class Statements(Expressions):
    def on_statement_block(self, syntax: Syntax) -> Node:
        return self.block(syntax)

    def on_expression_statement(self, syntax: Syntax) -> Node:
        node = self.inner(syntax)
        if isinstance(node, Assign) and isinstance(node.target, Field) and node.value:
            return self._common_js(node, node.target, node.value)
        return node

    def _common_js(self, assign: Assign, target: Field, value: Node) -> Node:
        """Reads `module.exports = …`, `exports.name = …` and `Type.prototype.name = function`."""
        path = self.source[target.start : target.end].decode(errors="replace").removeprefix("module.").split(".")
        if path == ["exports"]:
            self._export("default", value)
            record = value.args[0] if isinstance(value, Call) and value.name == "freeze" and value.args else value
            for item in record.items if isinstance(record, Collection) else ():
                if isinstance(item, Pair) and item.name:
                    self._export(item.name, item.value)
        elif len(path) == 2 and path[0] == "exports":
            self._export(path[1], value)
        elif len(path) == 3 and path[1] == "prototype" and isinstance(value, Function):
            value.name, value.is_public = path[2], not path[2].startswith("_")
            return Class(assign.start, assign.end, path[0], self.module, (), [value], form="extension")
        return assign

    def on_lexical_declaration(self, syntax: Syntax) -> Node:
        bindings: list[Node] = []
        for each in self.named(syntax):
            target, value = self.target(each.child_by_field_name("name"), each), self.optional(each, "value")
            if imports := self._required(each, target, value):
                bindings.extend(imports)
                continue
            name_function(value, target.id if isinstance(target, Name) else "")
            declared = annotation(self, each.child_by_field_name("type"))
            declares = syntax.type == "lexical_declaration"
            start = each.start_byte if bindings else syntax.start_byte
            bindings.append(Assign(start, each.end_byte, target, value, declares=declares, type=declared))
        return self.several(syntax, bindings)

    on_variable_declaration = on_lexical_declaration

    def _required(self, syntax: Syntax, target: Node, value: Node | None) -> list[Node]:
        call, member = (value.owner, value.name) if isinstance(value, Field) else (value, None)
        if not (isinstance(call, Call) and call.args and isinstance(call.args[0], Constant)):
            return []
        if not (
            call.name == "require" or (call.name == "import" and call in self.module.awaited and not call.receiver)
        ):
            return []
        source = str(call.args[0].value)
        if isinstance(target, Name):
            return [self.imported(syntax, target.id, source, member)]
        parts = target.parts if isinstance(target, Pattern) else ()
        return [self.imported(syntax, part.id, source, str(step)) for step, part in parts if isinstance(part, Name)]

    def on_for_in_statement(self, syntax: Syntax) -> Node:
        bound = self.target(syntax.child_by_field_name("left"), syntax)
        loop = Loop(syntax.start_byte, syntax.end_byte, self.field(syntax, "body"), self.field(syntax, "right"))
        loop.target, loop.key = (bound, None) if self.field_text(syntax, "operator") == "of" else (None, bound)
        loop.reuses_variable = self.field_text(syntax, "kind") in ("", "var")
        return loop

    def on_for_statement(self, syntax: Syntax) -> Node:
        condition = syntax.child_by_field_name("condition")
        test = self.lower(condition) if condition and condition.type != "empty_statement" else None
        body, step = self.field(syntax, "body"), self.optional(syntax, "increment")
        loop = Loop(syntax.start_byte, syntax.end_byte, body, test=test, step=step)
        return Block(loop.start, loop.end, [*self.statements(syntax.children_by_field_name("initializer")), loop])

    def on_while_statement(self, syntax: Syntax) -> Node:
        body, test = self.field(syntax, "body"), self.field(syntax, "condition")
        return Loop(syntax.start_byte, syntax.end_byte, body, test=test, tests_last=syntax.type == "do_statement")

    on_do_statement = on_while_statement

    def on_labeled_statement(self, syntax: Syntax) -> Node:
        body = self.field(syntax, "body")
        loop = body.statements[-1] if isinstance(body, Block) and body.statements else body
        if isinstance(loop, Loop):
            loop.label = self.field_text(syntax, "label")
        return body

    def on_switch_statement(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        cases = self.named(body) if body else []
        exhaustive = any(case.type == "switch_default" for case in cases)
        # A case with no statements of its own falls through to the next.
        arms = [self.block(case) for case in cases if case.child_by_field_name("body") or case == cases[-1]]
        return Switch(syntax.start_byte, syntax.end_byte, self.field(syntax, "value"), arms, exhaustive, True)

    def on_try_statement(self, syntax: Syntax) -> Node:
        handler, final = syntax.child_by_field_name("handler"), syntax.child_by_field_name("finalizer")
        handlers = [self.field(handler, "body")] if handler else []
        body = self.field(syntax, "body")
        return Try(syntax.start_byte, syntax.end_byte, body, handlers, self.field(final, "body") if final else None)

    def on_return_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "return", self.inner(syntax) if self.named(syntax) else None)

    def on_throw_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "throw", self.inner(syntax))

    def on_break_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "break", label=self.field_text(syntax, "label"))

    def on_continue_statement(self, syntax: Syntax) -> Node:
        return Exit(syntax.start_byte, syntax.end_byte, "continue", label=self.field_text(syntax, "label"))

    def on_import_statement(self, syntax: Syntax) -> Node:
        if required := next((each for each in syntax.named_children if each.type == "import_require_clause"), None):
            return self.imported(
                syntax, self.text(required.named_children[0]), self.field_text(required, "source")[1:-1]
            )
        source = self.field_text(syntax, "source")[1:-1]
        imports: list[Node] = []
        for part in (
            part for clause in syntax.named_children if clause.type == "import_clause" for part in self.named(clause)
        ):
            if part.type == "identifier":
                imports.append(self.imported(syntax, self.text(part), source, "default"))
            elif part.type == "namespace_import":
                imports.append(self.imported(syntax, self.text(part.named_children[-1]), source))
            else:
                imports.extend(self.imported(syntax, local, source, name) for name, local in self._specifiers(part))
        return self.several(syntax, imports)

    def _specifiers(self, syntax: Syntax) -> list[tuple[str, str]]:
        names = [(self.field_text(each, "name"), self.field_text(each, "alias")) for each in self.named(syntax)]
        return [(name, alias or name) for name, alias in names]

    def on_export_statement(self, syntax: Syntax) -> Node:
        declaration = syntax.child_by_field_name("declaration") or syntax.child_by_field_name("value")
        if declaration is None:
            return self._export_list(syntax)
        node = self.lower(declaration)
        if isinstance(node, Class):
            node.decorators = [*self.each(syntax.children_by_field_name("decorator")), *node.decorators]
        if any(child.type == "default" for child in syntax.children):
            self._export("default", node)
            return node
        for each in node.parts if isinstance(node, Unknown) else [node]:
            if isinstance(each, Function | Class):
                self._export(each.name, each)
            elif isinstance(each, Assign) and isinstance(each.target, Name):
                self._export(each.target.id, each.target)
        return node

    def _export_list(self, syntax: Syntax) -> Node:
        source = self.field_text(syntax, "source")[1:-1]
        clause = next((each for each in syntax.named_children if each.type.endswith(("_clause", "_export"))), None)
        if clause is None:
            return self.imported(syntax, "*", source) if source else self.block(syntax)
        exported: list[Node] = []
        names = self._specifiers(clause) if clause.type == "export_clause" else [("", self.text(clause).split()[-1])]
        for name, alias in names:
            # A re-export binds no local name, so it gets one that no code can spell.
            local = Name(clause.start_byte, clause.end_byte, name)
            exported.append(self.imported(syntax, f"<{alias}>", source, name or None) if source else local)
            self._export(alias, exported[-1])
        return self.several(syntax, exported)

    def _export(self, name: str, node: Node) -> None:
        self.module.exports[name] = node

    def on_internal_module(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        return self.several(syntax, self.statements(body.named_children) if body else [])

    def on_class_declaration(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        parts = self.named(body) if body else []
        is_interface = syntax.type == "interface_declaration"
        methods: list[Function] = []
        fields: list[Syntax] = []
        decorators: list[Syntax] = []
        for part in parts:
            value = part.child_by_field_name("value")
            if part.type == "decorator":
                decorators.append(part)
                continue
            is_declared = part.type == "abstract_method_signature" or (is_interface and part.type == "method_signature")
            if is_declared or part.type == "method_definition" or (value and value.type in _FUNCTIONS):
                own = [*decorators, *part.children_by_field_name("decorator")]
                methods.append(self._method(part, value or part, self.each(own)))
            elif part.type in _FIELDS:
                fields.append(part)
            decorators = []
        return Class(
            syntax.start_byte,
            syntax.end_byte,
            self.field_text(syntax, "name"),
            self.module,
            self._bases(syntax),
            methods,
            lambda: [self._member(each) for each in fields],
            self.each(syntax.children_by_field_name("decorator")),
            "interface" if is_interface else "class",
            is_public=False,
        )

    on_class = on_abstract_class_declaration = on_interface_declaration = on_class_declaration

    def _bases(self, syntax: Syntax) -> list[TypeRef]:
        clauses = [each for each in syntax.named_children if each.type in ("class_heritage", "extends_type_clause")]
        bases: list[TypeRef | None] = []
        for part in (part for clause in clauses for part in self.named(clause)):
            if part.type == "extends_clause":
                given = arguments(self, part.child_by_field_name("type_arguments"))
                bases.append(TypeRef(self.field_text(part, "value").partition("(")[0], given))
            else:
                listed = self.named(part) if part.type == "implements_clause" else [part]
                bases.extend(annotation(self, each) for each in listed)
        return [base for base in bases if base]

    def _member_name(self, syntax: Syntax) -> str:
        return (self.field_text(syntax, "name") or self.field_text(syntax, "property")).strip("'\"")

    def _method(self, declaration: Syntax, syntax: Syntax, decorators: Sequence[Node]) -> Function:
        method, name = self.callable(syntax, decorators), self._member_name(declaration)
        modifiers = {
            self.text(each) if each.type == "accessibility_modifier" else each.type for each in declaration.children
        }
        method.name, method.is_lambda = name.lstrip("#"), False
        method.is_public = not name.startswith(("#", "_")) and modifiers.isdisjoint(("private", "protected"))
        if name == "constructor":
            method.role = "constructor"
        elif "get" in modifiers:
            method.role = "getter"
        elif "set" in modifiers:
            method.role = "setter"
        elif "static" in modifiers:
            method.role = "static"
        return method

    def _member(self, syntax: Syntax) -> Member:
        return Member(
            syntax.start_byte,
            syntax.end_byte,
            self._member_name(syntax).lstrip("#"),
            annotation(self, syntax.child_by_field_name("type")),
            self.optional(syntax, "value"),
            self.each(syntax.children_by_field_name("decorator")),
        )

    def on_type_alias_declaration(self, syntax: Syntax) -> Node:
        name, meaning = self.field_text(syntax, "name"), annotation(self, syntax.child_by_field_name("value"))
        return Class(
            syntax.start_byte, syntax.end_byte, name, self.module, [meaning] if meaning else [], (), form="alias"
        )

    def on_enum_declaration(self, syntax: Syntax) -> Node:
        body = syntax.child_by_field_name("body")
        cases = self.named(body) if body else []

        def members() -> list[Member]:
            return [
                Member(
                    each.start_byte,
                    each.end_byte,
                    self._member_name(each) or self.text(each),
                    None,
                    self.optional(each, "value"),
                )
                for each in cases
            ]

        name = self.field_text(syntax, "name")
        return Class(syntax.start_byte, syntax.end_byte, name, self.module, (), (), members, form="enum")

    def on_function_signature(self, syntax: Syntax) -> Node:
        return Unknown(syntax.start_byte, syntax.end_byte)

    on_ambient_declaration = on_function_signature
