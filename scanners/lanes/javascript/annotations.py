"""TypeScript's types as `TypeRef`s."""

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering
from scanners.lanes.tree import TypeRef

_NAMES = ("type_identifier", "nested_type_identifier", "identifier", "member_expression", "predefined_type")
_WRAPPERS = ("type_annotation", "parenthesized_type", "readonly_type", "optional_type")
_ABSENT = ("null", "undefined", "void", "never")
_ANY = TypeRef("any")


def annotation(lowering: Lowering, syntax: Syntax | None) -> TypeRef | None:
    if syntax is None:
        return None
    kind = syntax.type
    if kind in _NAMES:
        name = lowering.text(syntax)
        return None if name in _ABSENT else TypeRef(name)
    children = lowering.named(syntax)
    if kind == "object_type":
        return _record(lowering, children)
    if not children:
        return None
    if kind in _WRAPPERS:
        return annotation(lowering, children[0])
    if kind == "array_type":
        return TypeRef("Array", (annotation(lowering, children[0]) or _ANY,))
    if kind == "tuple_type":
        return TypeRef("Tuple", tuple(annotation(lowering, child) or _ANY for child in children))
    if kind == "generic_type":
        return TypeRef(lowering.text(children[0]), arguments(lowering, children[-1]))
    if kind in ("union_type", "intersection_type"):
        present = [each for child in children if (each := annotation(lowering, child))]
        return TypeRef("|", tuple(present)) if len(present) > 1 else next(iter(present), None)
    if kind == "type_query":
        return TypeRef("typeof", (TypeRef(lowering.text(children[0])),))
    if kind in ("literal_type", "template_literal_type"):
        return TypeRef("string") if lowering.text(syntax)[0] in "'\"`" else None
    return _ANY


def arguments(lowering: Lowering, syntax: Syntax | None) -> tuple[TypeRef, ...]:
    return tuple(annotation(lowering, each) or _ANY for each in lowering.named(syntax)) if syntax else ()


def _record(lowering: Lowering, members: list[Syntax]) -> TypeRef:
    fields = []
    for member in members:
        declared = annotation(lowering, member.child_by_field_name("type")) or _ANY
        if member.type == "index_signature":
            return TypeRef("Record", (_ANY, declared))
        fields.append((lowering.field_text(member, "name"), declared))
    return TypeRef("{}", fields=tuple(fields))
