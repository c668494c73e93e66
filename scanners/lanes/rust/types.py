"""Rust's types as `TypeRef`s. References are dropped, and slices are vectors."""

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering
from scanners.lanes.tree import TypeRef

_NAMES = ("type_identifier", "primitive_type", "scoped_type_identifier", "identifier", "scoped_identifier")
_INSIDE = {
    "reference_type": "type",
    "pointer_type": "type",
    "type_binding": "type",
    "abstract_type": "trait",
    "dynamic_type": "trait",
}
ANY = TypeRef("_")


def type_of(lowering: Lowering, syntax: Syntax | None, own: str = "") -> TypeRef | None:
    """`own` is the type that `Self` means."""
    if syntax is None:
        return None
    kind = syntax.type
    if kind in _NAMES:
        name = lowering.text(syntax).replace("::", ".")
        return None if name == "_" else TypeRef(own if name == "Self" and own else name)
    if kind in _INSIDE:
        return type_of(lowering, syntax.child_by_field_name(_INSIDE[kind]), own)
    if kind == "bounded_type":
        return type_of(lowering, syntax.named_child(0), own)
    if kind == "array_type":
        return TypeRef("Vec", (type_of(lowering, syntax.child_by_field_name("element"), own) or ANY,))
    if kind == "tuple_type":
        return TypeRef("Tuple", arguments_of(lowering, syntax, own))
    if kind == "generic_type" and (outer := type_of(lowering, syntax.child_by_field_name("type"), own)):
        # A crate's own alias of `Result`, such as `BackendResult<T>`, wraps its value all the same.
        name = "Result" if outer.name.endswith("Result") else outer.name
        return TypeRef(name, arguments_of(lowering, syntax.child_by_field_name("type_arguments"), own))
    return None


def arguments_of(lowering: Lowering, listed: Syntax | None, own: str = "") -> tuple[TypeRef, ...]:
    given = [each for each in lowering.named(listed) if each.type != "lifetime"] if listed else []
    return tuple(type_of(lowering, each, own) or ANY for each in given)
