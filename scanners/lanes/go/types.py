"""Go's types as `TypeRef`s, their zero values, and the validators in struct tags."""

import re

from tree_sitter import Node as Syntax

from scanners.lanes.braces import function_call, span
from scanners.lanes.go.library import KINDS
from scanners.lanes.lowering import Lowering
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Collection, Constant, Node, TypeRef

ANY = TypeRef("any")
_RULES = re.compile(r'\b(?:binding|validate):"([^"]*)"')
_CAP = re.compile(r"(?:^|,)(?:max|lte?|len)=(\d{1,18})")
_OWN_TAG = re.compile(r'\b(?:maxItems|maximum|maxLength):"(\d{1,18})"')


def declared(lowering: Lowering, syntax: Syntax | None) -> TypeRef | None:
    if syntax is None:
        return None

    def part(field: str) -> TypeRef:
        return declared(lowering, syntax.child_by_field_name(field)) or ANY

    match syntax.type:
        case "type_identifier" | "qualified_type" | "identifier" | "selector_expression":
            return TypeRef(lowering.text(syntax))
        case "pointer_type" | "parenthesized_type" | "type_elem":
            return declared(lowering, next(iter(lowering.named(syntax)), None))
        case "slice_type" | "array_type" | "implicit_length_array_type":
            element = part("element")
            return TypeRef("[]byte") if element.name == "byte" else TypeRef("[]", (element,))
        case "map_type":
            return TypeRef("map", (part("key"), part("value")))
        case "channel_type":
            return TypeRef("chan", (part("value"),))
        case "generic_type":
            given = syntax.child_by_field_name("type_arguments")
            args = tuple(declared(lowering, each) or ANY for each in lowering.named(given)) if given else ()
            return TypeRef(part("type").name, args)
        case "struct_type":
            return _inline_struct(lowering, syntax)
    return ANY


def struct_fields(lowering: Lowering, struct: Syntax) -> list[Syntax]:
    return [field for listed in lowering.named(struct) for field in lowering.named(listed)]


def _inline_struct(lowering: Lowering, syntax: Syntax) -> TypeRef:
    fields = [
        (lowering.text(name), declared(lowering, field.child_by_field_name("type")) or ANY)
        for field in struct_fields(lowering, syntax)
        for name in field.children_by_field_name("name")
        if name.is_named
    ]
    return TypeRef("{}", fields=tuple(fields))


def tag_caps(lowering: Lowering, field: Syntax) -> list[Node]:
    """`binding:"max=20"` as the call `max(20)`. Rules after `dive` are about the elements."""
    tag = field.child_by_field_name("tag")
    if tag is None:
        return []
    text = lowering.text(tag)
    own = [rules.partition("dive")[0] for rules in _RULES.findall(text)]
    caps = [*(cap for rules in own for cap in _CAP.findall(rules)), *_OWN_TAG.findall(text)]
    return [function_call(*span(tag), "max", Constant(*span(tag), int(cap))) for cap in caps]


def zero_value(kind: TypeRef | None, start: int, end: int) -> Node | None:
    match KINDS.get(kind.name) if kind else None:
        case Kind.LIST | Kind.MAP as container:
            return Collection(start, end, container, (), kind)
        case Kind.STRING:
            return Constant(start, end, "")
        case Kind.BYTES:
            return Constant(start, end, "", Kind.BYTES)
        case Kind.NUMBER:
            return Constant(start, end, 0)
    return None
