"""C#'s types as `TypeRef`s."""

from tree_sitter import Node as Syntax

from scanners.lanes.braces import child
from scanners.lanes.lowering import Lowering
from scanners.lanes.tree import TypeRef

ANY = TypeRef("object")


def declared(lowering: Lowering, syntax: Syntax | None) -> TypeRef | None:
    if syntax is None:
        return None
    match syntax.type:
        case "generic_name":
            return TypeRef(lowering.text(syntax.named_child(0)), arguments(lowering, syntax))
        case "qualified_name" | "alias_qualified_name":
            last = declared(lowering, syntax.child_by_field_name("name")) or ANY
            outer = lowering.field_text(syntax, "qualifier")
            return TypeRef(f"{outer}.{last.name}", last.args) if outer else last
        case "array_type":
            element = declared(lowering, syntax.child_by_field_name("type")) or ANY
            return TypeRef("byte[]") if element.name == "byte" else TypeRef("Array", (element,))
        case "tuple_type":
            return TypeRef("Tuple", tuple(declared(lowering, each) or ANY for each in lowering.named(syntax)))
        case "nullable_type" | "ref_type" | "scoped_type" | "tuple_element" | "primary_constructor_base_type":
            return declared(lowering, syntax.child_by_field_name("type"))
    name = lowering.text(syntax)
    return None if name in ("var", "void") else TypeRef(name)


def arguments(lowering: Lowering, name: Syntax | None) -> tuple[TypeRef, ...]:
    listed = child(name, "type_argument_list")
    return tuple(declared(lowering, each) or ANY for each in lowering.named(listed)) if listed else ()
