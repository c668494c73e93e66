"""Python's type annotations as `TypeRef`s."""

import re

from tree_sitter import Node as Syntax

from scanners.lanes.lowering import Lowering
from scanners.lanes.tree import TypeRef

_QUOTED = re.compile(r"""["']+\s*(?:Optional\[)?([\w.]+)(?:\[["']?([\w.]+))?""")
_ANY = TypeRef("Any")


def annotation(lowering: Lowering, syntax: Syntax) -> TypeRef | None:
    """None for `None`, and for what is no type."""
    kind, children = syntax.type, lowering.named(syntax)
    if kind in ("type", "parenthesized_expression"):
        return annotation(lowering, children[0]) if children else None
    if kind in ("identifier", "attribute", "member_type"):
        return TypeRef(lowering.text(syntax))
    if kind == "string":
        quoted = _QUOTED.match(lowering.text(syntax))
        return TypeRef(quoted[1], (TypeRef(quoted[2]),) if quoted[2] else ()) if quoted else None
    if kind in ("union_type", "binary_operator"):
        return _union([annotation(lowering, child) for child in children])
    if kind == "call" and children:  # `conlist(str, max_length=5)`
        return TypeRef(lowering.text(children[0]), notes=(lowering.lower(syntax),))
    if kind in ("generic_type", "subscript") and len(children) > 1:
        arguments = lowering.named(children[1]) if kind == "generic_type" else children[1:]
        return _applied(lowering, lowering.text(children[0]), arguments)
    return None


def _applied(lowering: Lowering, name: str, arguments: list[Syntax]) -> TypeRef | None:
    short = name.rpartition(".")[2]
    if short == "Annotated" and arguments:
        inner = annotation(lowering, arguments[0]) or _ANY
        notes = [lowering.inner(each) if each.type == "type" else lowering.lower(each) for each in arguments[1:]]
        return TypeRef(inner.name, inner.args, notes=(*inner.notes, *notes))
    types = [annotation(lowering, each) for each in arguments]
    if short in ("Optional", "Union"):
        return _union(types)
    return TypeRef(name, tuple(each or _ANY for each in types))


def _union(types: list[TypeRef | None]) -> TypeRef | None:
    present = [each for each in types if each]
    return TypeRef("|", tuple(present)) if len(present) > 1 else next(iter(present), None)
