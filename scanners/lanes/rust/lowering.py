"""Rust's functions, types, `impl` blocks and imports, lowered to the shared tree."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import parse
from scanners.lanes.module import Module
from scanners.lanes.results import returning
from scanners.lanes.rust.calls import Calls
from scanners.lanes.rust.macros import LANGUAGE, reparsed
from scanners.lanes.rust.types import ANY, type_of
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Class,
    Constant,
    Details,
    Function,
    Import,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    TypeRef,
)

_FOR_TESTS = re.compile(r"#\[(cfg\((all\()?test\b|([\w:]+::)?(test|bench|rstest|test_case)\b)")


def lower(module: Module) -> None:
    Items(module).lower_file(parse(LANGUAGE, module.source))
    roots = [Import(0, 0, root, root) for root in ("crate", "super") if f"{root}::".encode() in module.source]
    module.statements = [*roots, *module.statements]


class Items(Calls):
    def _attributed(self, children: Iterable[Syntax]) -> Iterator[tuple[Syntax, list[Syntax]]]:
        """Each item with the attributes before it. Tests share a file with their code, and are left out here."""
        attributes: list[Syntax] = []
        for child in children:
            if child.type == "attribute_item":
                attributes.append(child)
            elif child.type not in self.skipped:
                if not any(_FOR_TESTS.match(self.text(each)) for each in attributes):
                    yield child, attributes
                attributes = []

    def statements(self, children: Iterable[Syntax]) -> list[Node]:
        lowered: list[Node] = []
        for item, attributes in self._attributed(children):
            nodes = super().statements([item])
            if attributes and len(nodes) == 1 and isinstance(nodes[0], Function | Class):
                nodes[0].decorators = self._decorators(attributes)
            lowered += nodes
        return lowered

    def _decorators(self, attributes: Sequence[Syntax]) -> list[Node]:
        """Attributes as calls, and each derived trait as a name."""
        decorators: list[Node] = []
        for attribute in (each for item in attributes for each in self.named(item)):
            name, tokens = self.inner(attribute), attribute.child_by_field_name("arguments")
            if tokens is None:
                decorators.append(name)
            elif isinstance(name, Name) and name.id == "derive":
                decorators += [self.name(each) for each in tokens.named_children]
            else:
                args = self.each(reparsed(self.source, tokens).named_children)
                decorators.append(_with_keywords(Call(attribute.start_byte, attribute.end_byte, name, args)))
        return decorators

    def on_use_declaration(self, syntax: Syntax) -> Node:
        imports: list[Node] = []
        pending: list[tuple[Syntax, str]] = [(each, "") for each in syntax.children_by_field_name("argument")]
        while pending:
            part, prefix = pending.pop()
            if part.type in ("scoped_use_list", "use_list"):
                listed = part.child_by_field_name("list") or part
                inner = prefix + (f"{path}::" if (path := self.field_text(part, "path")) else "")
                pending += [(each, inner) for each in reversed(self.named(listed))]
                continue
            path = self.field_text(part, "path") if part.type == "use_as_clause" else self.text(part)
            source, _, member = (prefix + path).removesuffix("::self").strip(":").replace("::", ".").rpartition(".")
            local = self.field_text(part, "alias") or member
            imports.append(self.imported(part, local, source or member, member if source and member != "*" else None))
        return self.several(syntax, imports)

    def on_mod_item(self, syntax: Syntax) -> Node:
        """An inline module's items join the file's."""
        name, body = self.field_text(syntax, "name"), syntax.child_by_field_name("body")
        return (
            self.several(syntax, self.statements(body.named_children))
            if body
            else self.imported(syntax, name, f"self.{name}")
        )

    def on_const_item(self, syntax: Syntax) -> Node:
        target, type_ = self.field(syntax, "name"), type_of(self, syntax.child_by_field_name("type"))
        return Assign(
            syntax.start_byte, syntax.end_byte, target, self.optional(syntax, "value"), declares=True, type=type_
        )

    on_static_item = on_const_item

    def on_function_item(self, syntax: Syntax) -> Function:
        own_type, listed = self.own_type, syntax.child_by_field_name("parameters")
        is_closure = syntax.type == "closure_expression"

        def details() -> Details:
            outer, self.own_type = self.own_type, own_type
            try:
                parameters = [
                    self._parameter(each) for each in (self.named(listed) if listed else ()) if not self._is_self(each)
                ]
                result = type_of(self, syntax.child_by_field_name("return_type"), own_type)
                body = self.optional(syntax, "body") or Block(syntax.end_byte, syntax.end_byte, [])
                return parameters, result, returning(body) if result or is_closure else body
            finally:
                self.own_type = outer

        name, is_public = self.field_text(syntax, "name"), self.source.startswith(b"pub ", syntax.start_byte)
        return self.function(syntax, name, details, declares=not is_closure, is_lambda=is_closure, is_public=is_public)

    on_closure_expression = on_function_signature_item = on_function_item

    def _is_self(self, parameter: Syntax) -> bool:
        return parameter.type == "self_parameter" or self.field_text(parameter, "pattern") == "self"

    def _parameter(self, syntax: Syntax) -> Parameter:
        is_typed = syntax.type == "parameter"
        target = self.pattern((syntax.child_by_field_name("pattern") if is_typed else None) or syntax)
        type_ = type_of(self, syntax.child_by_field_name("type"), self.own_type) if is_typed else None
        return Parameter(syntax.start_byte, syntax.end_byte, target, type_)

    def on_impl_item(self, syntax: Syntax) -> Node:
        is_trait, body = syntax.type == "trait_item", syntax.child_by_field_name("body")
        own = type_of(self, syntax.child_by_field_name("name" if is_trait else "type")) or ANY
        trait, name = type_of(self, syntax.child_by_field_name("trait")), own.name.rpartition(".")[2]
        outer, self.own_type = self.own_type, name
        items = self.statements(body.named_children if body else ())
        self.own_type = outer
        methods = [item for item in items if isinstance(item, Function)]
        for method in methods:
            method.is_public |= is_trait or trait is not None
            takes_self = re.compile(rb"[^{;]*?\(\s*(&\s*('\w+\s+)?)?(mut\s+)?self\b").match(self.source, method.start)
            method.role = "plain" if takes_self else "static"
        constants = [
            Member(item.start, item.end, item.target.id, item.type, item.value)
            for item in items
            if isinstance(item, Assign) and isinstance(item.target, Name)
        ]
        bases, start, end = [trait] if trait else [], syntax.start_byte, syntax.end_byte
        return Class(
            start,
            end,
            name,
            self.module,
            bases,
            methods,
            lambda: constants,
            form="interface" if is_trait else "extension",
        )

    on_trait_item = on_impl_item

    def on_struct_item(self, syntax: Syntax) -> Node:
        name, aliased = self.field_text(syntax, "name"), type_of(self, syntax.child_by_field_name("type"))
        return Class(
            syntax.start_byte,
            syntax.end_byte,
            name,
            self.module,
            [aliased] if aliased else [],
            [],
            lambda: self._members(syntax.child_by_field_name("body"), name),
            form="alias" if aliased else "enum" if syntax.type == "enum_item" else "class",
            is_public=self.source.startswith(b"pub ", syntax.start_byte),
        )

    on_enum_item = on_union_item = on_type_item = on_struct_item

    def _members(self, body: Syntax | None, own: str) -> list[Member]:
        if body is None:
            return []
        if body.type == "ordered_field_declaration_list":
            types = enumerate(body.children_by_field_name("type"))
            return [Member(each.start_byte, each.end_byte, str(at), type_of(self, each, own)) for at, each in types]
        return [
            Member(
                each.start_byte,
                each.end_byte,
                self.field_text(each, "name"),
                self._held(each, own),
                None,
                self._decorators(notes),
            )
            for each, notes in self._attributed(body.named_children)
        ]

    def _held(self, member: Syntax, own: str) -> TypeRef | None:
        """A field's type, or a variant's payload."""
        payload = member.child_by_field_name("body")
        if payload is None:
            return type_of(self, member.child_by_field_name("type"), own)
        parts = [(each.name, each.type or ANY) for each in self._members(payload, own)]
        if payload.type == "ordered_field_declaration_list":
            return TypeRef("Tuple", tuple(type_ for _, type_ in parts))
        return TypeRef("{}", fields=tuple(parts))


def _with_keywords(call: Call) -> Call:
    """In an attribute, `max = 5` is a named argument."""
    args, named = [], []
    for each in call.args:
        if isinstance(each, Assign) and isinstance(each.target, Name) and each.value:
            key = Constant(each.target.start, each.target.end, each.target.id)
            named.append(Pair(each.start, each.end, key, each.value))
        else:
            args.append(_with_keywords(each) if isinstance(each, Call) else each)
    call.args, call.named = args, named
    return call
