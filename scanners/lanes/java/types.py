"""Java's types as `TypeRef`s."""

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering
from scanners.lanes.tree import TypeRef

ANY = TypeRef("Object")


def declared(lowering: Lowering, syntax: Syntax | None) -> TypeRef | None:
    if syntax is None:
        return None
    match syntax.type:
        case "generic_type":
            return TypeRef(lowering.text(syntax.named_child(0)), arguments(lowering, syntax.named_children[-1]))
        case "array_type":
            return array_of(declared(lowering, syntax.child_by_field_name("element")))
        case "annotated_type" | "wildcard":
            return declared(lowering, syntax.named_children[-1]) if syntax.named_child_count else None
    name = lowering.text(syntax)
    return None if name in ("var", "void") else TypeRef(name)


def arguments(lowering: Lowering, syntax: Syntax | None) -> tuple[TypeRef, ...]:
    return tuple(declared(lowering, each) or ANY for each in lowering.named(syntax)) if syntax else ()


def array_of(element: TypeRef | None) -> TypeRef:
    return TypeRef("ByteArray") if element == TypeRef("byte") else TypeRef("Array", (element or ANY,))
