"""C#'s operators, literals and patterns, lowered to the shared tree."""

from __future__ import annotations

from collections.abc import Callable

from tree_sitter import Node as Syntax

from scanners.lanes.braces import Braces, child, children, function_call, operator, span
from scanners.lanes.csharp.types import ANY, declared
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Cast,
    Collection,
    Constant,
    Exit,
    Field,
    Index,
    Name,
    Node,
    Pair,
    Pattern,
    Slice,
    Spread,
    Switch,
    Template,
    This,
    Unary,
    Unknown,
)

_SEVERAL = ("tuple_expression", "tuple_pattern", "parenthesized_variable_designation")
_TOKENS = ("interpolation_start", "interpolation_brace", "interpolation_quote")
_NAMED_BY_TYPE = ("declaration_pattern", "recursive_pattern", "var_pattern")


class Expressions(Braces):
    skipped = frozenset(
        {
            "comment",
            "documentation_comment",
            "global_attribute",
            "empty_statement",
            "attribute_list",
            "modifier",
            "preproc_define",
            *_TOKENS,
        }
    )
    transparent = frozenset(
        {
            *("parenthesized_expression", "expression_statement", "global_statement"),
            *("collection_element", "expression_element", "interpolation", "constant_pattern", "when_clause"),
            *("checked_expression", "ref_expression", "arrow_expression_clause", "local_declaration_statement"),
        }
    )

    on_integer_literal = on_real_literal = Braces.numeral
    on_boolean_literal = on_null_literal = on_default_expression = Braces.keyword
    on_string_literal = on_verbatim_string_literal = on_raw_string_literal = on_character_literal = Braces.quoted
    on_conditional_expression = Braces.choice
    on_throw_expression = Braces.on_throw_statement
    on_implicit_parameter = on_predefined_type = Braces.name

    def on_this(self, syntax: Syntax) -> Node:
        return This(*span(syntax), inherited=syntax.type == "base")

    on_base = on_this

    def inner(self, syntax: Syntax) -> Node:
        own = child(syntax, "this")  # Not a named node in this grammar.
        return self.on_this(own) if own and not self.named(syntax) else super().inner(syntax)

    def on_return_statement(self, syntax: Syntax) -> Node:
        leave = super().on_return_statement(syntax)
        if isinstance(leave, Exit) and (own := child(syntax, "this")):
            leave.value = self.on_this(own)
        return leave

    def on_generic_name(self, syntax: Syntax) -> Node:
        return Name(*span(syntax), self.text(syntax.named_child(0)))

    def on_typeof_expression(self, syntax: Syntax) -> Node:
        return function_call(*span(syntax), "typeof")

    def on_interpolated_string_expression(self, syntax: Syntax) -> Node:
        parts = [self.lower(each) if each.type == "interpolation" else self.word(each) for each in self.named(syntax)]
        return Template(*span(syntax), parts)

    def on_member_access_expression(self, syntax: Syntax) -> Node:
        return self._member(syntax, self.field(syntax, "expression"))

    def _member(self, syntax: Syntax, owner: Node) -> Node:
        start, end, name = owner.start, syntax.end_byte, self.field_text(syntax, "name").partition("<")[0]
        if isinstance(owner, Name) and owner.id in ("string", "String") and name == "Empty":
            return Constant(start, end, "")
        member = Field(start, end, owner, name)
        return Call(start, end, member, ()) if name in ("Keys", "Values") else member

    def on_conditional_access_expression(self, syntax: Syntax) -> Node:
        """The grammar nests `a?.b?.c` to the right, and leaves each part's owner out of it."""
        owner = self.field(syntax, "condition")
        with self.meaning({"?": lambda _: owner}):
            return self.lower(syntax.children[-1])

    def _bound(self, syntax: Syntax) -> Node:
        owner = self.meanings.get("?")
        return owner(syntax) if owner else Unknown(syntax.start_byte, syntax.start_byte)

    def on_member_binding_expression(self, syntax: Syntax) -> Node:
        return self._member(syntax, self._bound(syntax))

    def on_element_binding_expression(self, syntax: Syntax) -> Node:
        return self._element(syntax, self._bound(syntax), syntax)

    def on_element_access_expression(self, syntax: Syntax) -> Node:
        return self._element(syntax, self.field(syntax, "expression"), syntax.children[-1])

    def _element(self, syntax: Syntax, owner: Node, listed: Syntax) -> Node:
        start, end, given = owner.start, syntax.end_byte, children(listed, "argument")
        part = child(given[0], "range_expression") if len(given) == 1 else None
        if part is not None:
            lower, upper = (self.lower(x) if x.is_named else None for x in (part.children[0], part.children[-1]))
            return Slice(start, end, owner, lower, upper)
        keys = self.each(given)
        return Index(start, end, owner, keys[0] if len(keys) == 1 else Collection(*span(listed), Kind.TUPLE, keys))

    def on_argument(self, syntax: Syntax) -> Node:
        return self.lower(syntax.children[-1])

    def on_prefix_unary_expression(self, syntax: Syntax) -> Node:
        op = syntax.children[0].type
        return self.unary(syntax, "-" if op == "^" else op, self.inner(syntax))

    def on_postfix_unary_expression(self, syntax: Syntax) -> Node:
        op = syntax.children[-1].type
        return self.inner(syntax) if op == "!" else self.unary(syntax, op, self.inner(syntax))

    def on_cast_expression(self, syntax: Syntax) -> Node:
        kind = declared(self, syntax.child_by_field_name("type"))
        return Cast(*span(syntax), self.field(syntax, "value"), kind or ANY)

    def on_as_expression(self, syntax: Syntax) -> Node:
        kind = declared(self, syntax.child_by_field_name("right"))
        return Cast(*span(syntax), self.field(syntax, "left"), kind or ANY)

    def on_is_expression(self, syntax: Syntax) -> Node:
        return Binary(*span(syntax), "is-a", self.field(syntax, "left"), self.field(syntax, "right"))

    def on_is_pattern_expression(self, syntax: Syntax) -> Node:
        return self._matches(syntax, lambda: self.field(syntax, "expression"), syntax.children[-1])

    def _matches(self, syntax: Syntax, subject: Callable[[], Node], pattern: Syntax) -> Node:
        start, end, parts = *span(syntax), self.named(pattern)
        if pattern.type == "negated_pattern" and parts:
            test = self._matches(syntax, subject, parts[0])
            if isinstance(test, Binary) and test.op == "==":
                return Binary(start, end, "!=", test.left, test.right)
            return Unary(start, end, "not", test)
        if pattern.type == "constant_pattern":
            return Binary(start, end, "==", subject(), self.inner(pattern))
        if pattern.type == "relational_pattern":
            return Binary(start, end, operator(pattern.children[0].type), subject(), self.inner(pattern))
        if binding := self.binding(pattern, subject):
            self.hoisted.append(binding)
        return Binary(start, end, "is-a", subject(), Unknown(*span(pattern)))

    def binding(self, pattern: Syntax, subject: Callable[[], Node]) -> Node | None:
        name = pattern.child_by_field_name("name") if pattern.type in _NAMED_BY_TYPE else None
        if name is None:
            return None
        kind = declared(self, pattern.child_by_field_name("type"))
        return Assign(*span(pattern), self.name(name), subject(), declares=True, type=kind)

    def arm(self, syntax: Syntax, subject: Syntax) -> Node:
        """A case: its values and the names that it binds, then its body."""
        patterns = [each for each in self.named(syntax) if each.type.endswith(("_pattern", "discard"))]
        head = [
            self.inner(each) if each.type == "constant_pattern" else self.binding(each, lambda: self.lower(subject))
            for each in patterns
        ]
        body = self.statements(each for each in syntax.named_children if each not in patterns)
        return Block(*span(syntax), [*filter(None, head), *body])

    def on_switch_expression(self, syntax: Syntax) -> Node:
        subject = syntax.children[0]
        arms = [self.arm(each, subject) for each in children(syntax, "switch_expression_arm")]
        return Switch(*span(syntax), self.lower(subject), arms, exhaustive=True)

    def target(self, syntax: Syntax) -> Node:
        if syntax.type in _SEVERAL:
            return Pattern(*span(syntax), list(enumerate(map(self.target, self.named(syntax)))))
        if syntax.type in ("argument", "declaration_expression"):
            return self.target(syntax.children[-1])
        return self.lower(syntax)

    def on_declaration_expression(self, syntax: Syntax) -> Node:
        """`out var name`: a new variable, which the call sets."""
        kind = declared(self, syntax.child_by_field_name("type"))
        self.hoisted.append(Assign(*span(syntax), self.target(syntax), Unknown(*span(syntax)), "", True, kind))
        return self.name(syntax.children[-1])

    def on_assignment_expression(self, syntax: Syntax) -> Node:
        left = syntax.children[0]
        if left.type not in (*_SEVERAL, "declaration_expression"):
            return self.assignment(syntax)
        declares = any(
            x.type == "declaration_expression" or child(x, "declaration_expression") for x in (left, *left.children)
        )
        return Assign(*span(syntax), self.target(left), self.field(syntax, "right"), declares=declares)

    def on_tuple_expression(self, syntax: Syntax) -> Node:
        return Collection(*span(syntax), Kind.TUPLE, self.each(syntax.named_children))

    def on_collection_expression(self, syntax: Syntax) -> Node:
        return Collection(*span(syntax), Kind.LIST, self.each(syntax.named_children))

    on_initializer_expression = on_collection_expression

    def on_spread_element(self, syntax: Syntax) -> Node:
        return Spread(*span(syntax), self.inner(syntax))

    def on_implicit_array_creation_expression(self, syntax: Syntax) -> Node:
        return self.lower(syntax.children[-1])

    def on_array_creation_expression(self, syntax: Syntax) -> Node:
        kind, items = syntax.child_by_field_name("type"), child(syntax, "initializer_expression")
        rank = kind.child_by_field_name("rank") if kind else None
        made = (
            self.lower(items)
            if items
            else function_call(*span(syntax), "new[]", *self.each(rank.named_children if rank else ()))
        )
        return Cast(*span(syntax), made, declared(self, kind) or ANY)

    def on_anonymous_object_creation_expression(self, syntax: Syntax) -> Node:
        items: list[Node] = []
        key = None
        for each in self.named(syntax):
            if each.next_sibling is not None and each.next_sibling.type == "=":
                key = each
                continue
            name = key or each.child_by_field_name("name") or each
            items.append(Pair((key or each).start_byte, each.end_byte, self.word(name), self.lower(each)))
            key = None
        return Collection(*span(syntax), Kind.MAP, items)

    def on_with_expression(self, syntax: Syntax) -> Node:
        changes = [self.lower(each.children[-1]) for each in children(syntax, "with_initializer")]
        return Block(*span(syntax), [*changes, self.lower(syntax.children[0])])
