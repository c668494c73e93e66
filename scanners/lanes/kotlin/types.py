"""Kotlin's types as `TypeRef`s."""

from tree_sitter import Node as Syntax

from scanners.lanes.braces import child, children
from scanners.lanes.lowering import Lowering
from scanners.lanes.tree import TypeRef

ANY = TypeRef("Any")
TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")


def declared(lowering: Lowering, syntax: Syntax | None) -> TypeRef | None:
    if syntax is None:
        return None
    if syntax.type == "function_type":
        return TypeRef("Function")
    if syntax.type != "user_type":
        return type_in(lowering, syntax)
    name = ".".join(lowering.text(each) for each in children(syntax, "identifier"))
    return TypeRef(name, arguments(lowering, child(syntax, "type_arguments")))


def type_in(lowering: Lowering, syntax: Syntax | None) -> TypeRef | None:
    return declared(lowering, child(syntax, *TYPES))


def arguments(lowering: Lowering, syntax: Syntax | None) -> tuple[TypeRef, ...]:
    return tuple(type_in(lowering, each) or ANY for each in children(syntax, "type_projection"))
