"""What the project's classes and models declare of a field: whether it can be missing, and whether it can be a key."""

import re
from collections.abc import Sequence

from scanners.cost.facts import Project
from scanners.fixes.syntax import annotation_of
from scanners.lanes.tables import Kind, words
from scanners.lanes.tree import Assign, Call, Constant, Field, Member, Name, Node, Parameter, This, TypeRef

_SCALAR_TYPES = words(
    "str int bool bytes float string number boolean bigint UUID UUID4 EmailStr date datetime Decimal Literal Path"
)
_SCALAR_COLUMN = re.compile(
    r"(Char|Text|Slug|Email|UUID|\w*Integer|URL|Date\w*|Decimal|\w*Auto|Boolean)Field"
    r"|String|\w*Integer|Text|Unicode\w*|Uuid|UUID|Date\w*|Boolean|Numeric"
)
_ABSENT = re.compile(r"\b(None|Optional|NotRequired|Any|null|undefined|any|unknown)\b|^\?")
_MOST_FILES = 40


def declarations_of(project: Project, field: Field) -> Sequence[Member | Parameter]:
    """The field's declaration; or, if its owner's class is not known, all those of that name."""
    if owner := project.types.of(field.owner).cls:
        found = project.names.field(owner, field.name)
        return [found] if isinstance(found, Member | Parameter) else []
    return declarations_named(project, field.name, field)


def declarations_named(project: Project, name: str, near: Node) -> Sequence[Member]:
    lane = near.module.lane
    modules = list(project.index.modules_with(name, lane, rf"\n[ \t]+(?:\w+ )*{re.escape(name)}[?!]? *(?::|= )"))
    classes = (each for module in modules for each in module.classes) if len(modules) <= _MOST_FILES else ()
    return [member for owner in classes for member in owner.members if member.name == name]


def is_required(declared: Member | Parameter | Assign) -> bool:
    """Whether the declaration rules out a missing value."""
    if declared.type is not None:
        return not _ABSENT.search(annotation_of(declared))
    column = declared.value if isinstance(declared, Member) else None
    if not isinstance(column, Call):
        return False
    options = {pair.name: pair.value.value for pair in column.named if isinstance(pair.value, Constant)}
    if column.name.endswith(("Field", "ForeignKey")):  # Django's columns are required unless they say otherwise.
        return column.keyword("null") is None or options.get("null") is False
    return options.get("nullable") is False or options.get("primary_key") is True


def is_optional(declared: Member | Parameter | Assign) -> bool:
    """Whether the declaration provides for a missing value."""
    if declared.type is not None:
        return bool(_ABSENT.search(annotation_of(declared)))
    return (
        isinstance(declared, Member)
        and isinstance(declared.value, Call)
        and not is_required(declared)
        and (any(map(declared.value.keyword, ("null", "nullable"))) or declared.value.name == "Column")
    )


def is_scalar(project: Project, declared: Member | Parameter) -> bool:
    if declared.type is not None:
        return is_scalar_type(project, declared.type, declared)
    column = declared.value if isinstance(declared, Member) else None
    named = [column, *column.args[:2]] if isinstance(column, Call) else []
    return any(
        _SCALAR_COLUMN.fullmatch(each.id if isinstance(each, Name) else getattr(each, "name", "")) for each in named
    )


def is_scalar_type(project: Project, ref: TypeRef, place: Node) -> bool:
    if ref.name == "|":
        return all(is_scalar_type(project, each, place) for each in ref.args)
    found = project.types.resolve(ref, place.module, place)
    is_enum = found.cls is not None and (
        found.cls.form == "enum"
        or any(name.endswith(("Enum", "Choices")) for name in project.names.ancestor_names(found.cls))
    )
    is_named = found.ref is not None and found.ref.name.rpartition(".")[2] in _SCALAR_TYPES
    return is_enum or is_named or found.kind in (Kind.STRING, Kind.NUMBER, Kind.BYTES)


def element_type(project: Project, subject: Node) -> str:
    """The type of a list's elements as its own declaration spells it, if that means the same where the list is read."""
    made = (
        (each.node for each in subject.variable.definitions if not each.steps)
        if isinstance(subject, Name) and subject.variable
        else ()
    )
    declared = (
        declarations_of(project, subject)
        if isinstance(subject, Field)
        else [each for each in made if getattr(each, "type", None)]
    )
    for each in declared[:1] if len(declared) == 1 else ():
        found = re.fullmatch(r"(?:readonly )?([\w.]+)\[\]|[\w.]+[\[<]([\w.]+)(?:, \.\.\.)?[\]>]", annotation_of(each))
        name = (found[1] or found[2]) if found else ""
        is_own = isinstance(subject, Name) or (isinstance(subject, Field) and isinstance(subject.owner, This))
        if name in ("str", "int", "string", "number"):
            return name
        if each.module is subject.module and (is_own or name.partition(".")[0] in subject.module.variables):
            return name
    return ""
