"""JavaScript's and TypeScript's expressions, lowered to the shared tree."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.javascript.annotations import annotation, arguments
from scanners.lanes.lowering import Lowering, number
from scanners.lanes.normal import unary
from scanners.lanes.tables import Kind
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
    Exit,
    Field,
    Function,
    If,
    Index,
    Name,
    Node,
    Pair,
    Parameter,
    Pattern,
    Spread,
    Step,
    Template,
    This,
    Unknown,
)

_OPERATORS = {"===": "==", "!==": "!=", "&&": "and", "||": "or", "instanceof": "is-a", "!": "not"}
_FIELD_MODIFIERS = ("accessibility_modifier", "readonly")


class Expressions(Lowering):
    skipped = frozenset({"comment", "jsx_text", "jsx_closing_element", "empty_statement", "html_character_reference"})
    transparent = frozenset(
        {
            *("parenthesized_expression", "non_null_expression", "satisfies_expression"),
            *("jsx_expression", "computed_property_name", "template_substitution", "decorator", "else_clause"),
            "instantiation_expression",
        }
    )

    def target(self, syntax: Syntax | None, parent: Syntax) -> Node:
        if syntax is None:
            return Unknown(parent.start_byte, parent.start_byte)
        kind = syntax.type
        if kind in ("assignment_pattern", "object_assignment_pattern"):
            return self.target(syntax.child_by_field_name("left"), syntax)
        if kind == "rest_pattern":
            return self.target(next(iter(self.named(syntax)), None), syntax)
        if kind not in ("array_pattern", "object_pattern"):
            return self.lower(syntax)
        parts: list[tuple[Step | None, Node]] = []
        position = 0
        for part in syntax.children:
            position += part.type == ","
            if part.type == "pair_pattern":
                parts.append((self.field_text(part, "key"), self.target(part.child_by_field_name("value"), part)))
            elif part.is_named and part.type != "comment":
                bound = self.target(part, syntax)
                step = position if kind == "array_pattern" else self.source[bound.start : bound.end].decode()
                parts.append((None if part.type == "rest_pattern" else step, bound))
        return Pattern(syntax.start_byte, syntax.end_byte, parts, dict(self._defaults(syntax)))

    def _defaults(self, pattern: Syntax) -> Iterator[tuple[Step, Node]]:
        for part in pattern.named_children:
            given = (part.child_by_field_name("value") or part).child_by_field_name("right")
            if given:
                is_plain = given.type in ("true", "false", "null", "undefined")
                name = self.field_text(part, "key") or self.field_text(part, "left")
                yield name, self.lower(given) if is_plain else Unknown(given.start_byte, given.end_byte)

    def on_identifier(self, syntax: Syntax) -> Node:
        return self.name(syntax)

    on_shorthand_property_identifier_pattern = on_identifier

    def on_property_identifier(self, syntax: Syntax) -> Node:
        return self.word(syntax)

    def on_this(self, syntax: Syntax) -> Node:
        return This(syntax.start_byte, syntax.end_byte, inherited=syntax.type == "super")

    on_super = on_this

    def on_member_expression(self, syntax: Syntax) -> Node:
        name = self.field_text(syntax, "property").lstrip("#")
        owner = self.field(syntax, "object")
        return self._taking_await(Field(syntax.start_byte, syntax.end_byte, owner, name), owner)

    def _taking_await(self, node: Node, head: Node) -> Node:
        """The grammar reads `await f<T>(x).g()` as if only `f` were awaited."""
        if head in self.module.awaited and self.source.startswith(b"await", node.start):
            self.module.awaited.remove(head)
            self.module.awaited.add(node)
        return node

    def on_subscript_expression(self, syntax: Syntax) -> Node:
        return Index(syntax.start_byte, syntax.end_byte, self.field(syntax, "object"), self.field(syntax, "index"))

    def on_import(self, syntax: Syntax) -> Node:
        return Name(syntax.start_byte, syntax.end_byte, "import")

    def on_call_expression(self, syntax: Syntax) -> Node:
        callee, given = self.field(syntax, "function"), syntax.child_by_field_name("arguments")
        args = self.each(given.named_children if given.type == "arguments" else [given]) if given else []
        if isinstance(callee, Field) and args and isinstance(args[0], This):
            if callee.name == "call":
                callee, args = callee.owner, args[1:]
            elif callee.name == "apply" and isinstance(callee.owner, Name) and len(args) == 2:
                callee, args = callee.owner, [Spread(args[1].start, args[1].end, args[1])]
        if args and isinstance(args[0], Collection) and self.field_text(syntax, "function") == "Object.assign":
            copied = [
                item
                for each in args
                for item in (each.items if isinstance(each, Collection) else [Spread(each.start, each.end, each)])
            ]
            return Collection(syntax.start_byte, syntax.end_byte, Kind.MAP, copied)
        types = arguments(self, syntax.child_by_field_name("type_arguments"))
        return self._taking_await(self.call(syntax, callee, args, type_args=types), callee)

    def on_new_expression(self, syntax: Syntax) -> Node:
        given = syntax.child_by_field_name("arguments")
        args = self.each(given.named_children) if given else []
        types = arguments(self, syntax.child_by_field_name("type_arguments"))
        return Call(syntax.start_byte, syntax.end_byte, self.field(syntax, "constructor"), args, (), "new", types)

    def on_as_expression(self, syntax: Syntax) -> Node:
        children = self.named(syntax)
        if len(children) < 2:
            return self.inner(syntax)
        value, declared = self.lower(children[0]), annotation(self, children[1])
        return Cast(syntax.start_byte, syntax.end_byte, value, declared) if declared else value

    def on_type_assertion(self, syntax: Syntax) -> Node:
        children = self.named(syntax)
        value, declared = self.lower(children[-1]), arguments(self, children[0])
        return Cast(syntax.start_byte, syntax.end_byte, value, declared[0]) if declared else value

    def on_assignment_expression(self, syntax: Syntax) -> Node:
        target, value = self.target(syntax.child_by_field_name("left"), syntax), self.field(syntax, "right")
        if isinstance(target, Field):
            name_function(value, target.name)
        return Assign(syntax.start_byte, syntax.end_byte, target, value)

    def on_augmented_assignment_expression(self, syntax: Syntax) -> Node:
        op = self.field_text(syntax, "operator").removesuffix("=")
        target, value = self.field(syntax, "left"), self.field(syntax, "right")
        return Assign(syntax.start_byte, syntax.end_byte, target, value, _OPERATORS.get(op, op))

    def on_update_expression(self, syntax: Syntax) -> Node:
        start, end, op = syntax.start_byte, syntax.end_byte, self.field_text(syntax, "operator")[:1]
        return Assign(start, end, self.field(syntax, "argument"), Constant(end, end, 1), op)

    def on_binary_expression(self, syntax: Syntax) -> Node:
        op, left, right = self.field_text(syntax, "operator"), self.field(syntax, "left"), self.field(syntax, "right")
        return Binary(syntax.start_byte, syntax.end_byte, _OPERATORS.get(op, op), left, right)

    def on_unary_expression(self, syntax: Syntax) -> Node:
        op = self.field_text(syntax, "operator")
        return unary(syntax.start_byte, syntax.end_byte, _OPERATORS.get(op, op), self.field(syntax, "argument"))

    def on_ternary_expression(self, syntax: Syntax) -> Node:
        test, then = self.field(syntax, "condition"), self.field(syntax, "consequence")
        return If(syntax.start_byte, syntax.end_byte, test, then, self.optional(syntax, "alternative"))

    on_if_statement = on_ternary_expression

    def on_sequence_expression(self, syntax: Syntax) -> Node:
        return self.block(syntax)

    def on_spread_element(self, syntax: Syntax) -> Node:
        return Spread(syntax.start_byte, syntax.end_byte, self.inner(syntax))

    def on_yield_expression(self, syntax: Syntax) -> Node:
        value = self.inner(syntax)
        if any(child.type == "*" for child in syntax.children):
            value = Spread(value.start, value.end, value)
        return Emit(syntax.start_byte, syntax.end_byte, value, is_yield=True)

    def on_array(self, syntax: Syntax) -> Node:
        return Collection(syntax.start_byte, syntax.end_byte, Kind.LIST, self.each(syntax.named_children))

    def on_object(self, syntax: Syntax) -> Node:
        return Collection(syntax.start_byte, syntax.end_byte, Kind.MAP, self.each(syntax.named_children))

    def on_pair(self, syntax: Syntax) -> Node:
        pair = Pair(syntax.start_byte, syntax.end_byte, self.field(syntax, "key"), self.field(syntax, "value"))
        name_function(pair.value, pair.name or "")
        return pair

    def on_shorthand_property_identifier(self, syntax: Syntax) -> Node:
        return Pair(syntax.start_byte, syntax.end_byte, self.word(syntax), self.name(syntax))

    def on_method_definition(self, syntax: Syntax) -> Node:
        method = self.callable(syntax)
        return Pair(method.start, method.end, Constant(method.start, method.start, method.name), method)

    def on_function_expression(self, syntax: Syntax) -> Node:
        return self.callable(syntax)

    on_arrow_function = on_generator_function = on_function_expression
    on_function_declaration = on_generator_function_declaration = on_function_expression

    def callable(self, syntax: Syntax, decorators: Sequence[Node] = ()) -> Function:
        def details() -> Details:
            is_declared = kind.endswith("_signature")
            body = Block(syntax.end_byte, syntax.end_byte, []) if is_declared else self.field(syntax, "body")
            if not isinstance(body, Block):
                body = Exit(body.start, body.end, "return", body)
            single = syntax.child_by_field_name("parameter")
            listed = syntax.child_by_field_name("parameters")
            given = [single] if single else self.named(listed) if listed else []
            parameters = [each for each in map(self._parameter, given) if not isinstance(each.target, This)]
            return parameters, annotation(self, syntax.child_by_field_name("return_type")), body

        name, kind = self.field_text(syntax, "name").lstrip("#"), syntax.type
        declares = bool(name) and "method" not in kind
        is_lambda = kind == "arrow_function"
        return self.function(
            syntax, name, details, decorators=decorators, declares=declares, is_lambda=is_lambda, is_public=False
        )

    def _parameter(self, syntax: Syntax) -> Parameter:
        pattern = syntax.child_by_field_name("pattern") or syntax
        return Parameter(
            syntax.start_byte,
            syntax.end_byte,
            self.target(pattern, syntax),
            annotation(self, syntax.child_by_field_name("type")),
            self.optional(syntax, "right" if syntax.type == "assignment_pattern" else "value"),
            self.each(syntax.children_by_field_name("decorator")),
            "positional" if pattern.type == "rest_pattern" else "",
            is_field=any(child.type in _FIELD_MODIFIERS for child in syntax.children),
        )

    def on_jsx_element(self, syntax: Syntax) -> Node:
        start, end = syntax.start_byte, syntax.end_byte
        tag = syntax.child_by_field_name("open_tag") or syntax
        props = [self.lower(each) for each in tag.children_by_field_name("attribute")]
        inside = self.each(syntax.named_children[1:]) if syntax.type == "jsx_element" else []
        name = tag.child_by_field_name("name")
        if name is None or self.text(name)[:1].islower():
            return Unknown(start, end, [*props, *inside], is_markup=True)
        if inside:
            children = Unknown(inside[0].start, inside[-1].end, inside)
            props.append(Pair(children.start, children.end, Constant(start, start, "children"), children))
        return Call(start, end, self.lower(name), [Collection(name.end_byte, end, Kind.MAP, props)], form="tag")

    on_jsx_self_closing_element = on_jsx_element

    def on_jsx_attribute(self, syntax: Syntax) -> Node:
        start, end, children = syntax.start_byte, syntax.end_byte, self.named(syntax)
        value = self.lower(children[1]) if len(children) > 1 else Constant(end, end, True)
        return Pair(start, end, self.word(children[0]), value)

    def on_string(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, self.text(syntax)[1:-1])

    def on_template_string(self, syntax: Syntax) -> Node:
        children = syntax.named_children
        parts = [self.lower(each) if each.type == "template_substitution" else self.word(each) for each in children]
        return Template(syntax.start_byte, syntax.end_byte, parts)

    def on_number(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, number(self.text(syntax)))

    def on_true(self, syntax: Syntax) -> Node:
        return Constant(syntax.start_byte, syntax.end_byte, {"true": True, "false": False}.get(syntax.type))

    on_false = on_null = on_undefined = on_true

    def on_regex(self, syntax: Syntax) -> Node:
        return Unknown(syntax.start_byte, syntax.end_byte)


def name_function(value: Node | None, name: str) -> None:
    """Gives an anonymous function the name that it is stored under, also inside a wrapper such as `memo(...)`."""
    while isinstance(value, Call) and value.args and value.form == "call" and not isinstance(value.receiver, Call):
        value = value.args[0]
    if isinstance(value, Function) and not value.name:
        value.name = name
