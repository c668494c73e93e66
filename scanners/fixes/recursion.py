"""Gives a recursive function one more parameter, which its own calls pass on."""

import re

from scanners.fixes.edits import Edit
from scanners.fixes.safety import need
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import syntax_at
from scanners.fixes.values import is_key
from scanners.lanes.tree import Block, Call, Field, Function, Name, Node, Parameter, This

# Django makes a new object each time it follows a relation, and cannot hash one that is not saved.
_DJANGO_LINK = (
    r"(?m)^[ \t]+{0}\s*=\s*(?:models\.)?(?:\w*ForeignKey|ParentalKey|OneToOneField|ManyToManyField)\("
    r"|related_name=.{0}[\"']"
)


def self_calls(site: Site) -> tuple[Function, list[Call]]:
    """The function and its calls of itself, if it can safely take one more parameter."""
    function = site.function
    if function is None or not isinstance(function.body, Block) or not function.body.statements:
        raise NoFix
    fixed = f"`{function.name}` cannot take one more parameter, since"
    need(
        not function.decorators and not any(each.gathers for each in function.parameters),
        f"{fixed} it is decorated or gathers its arguments",
    )
    references = site.project.calls.references(function)
    calls = [each.call for each in references if each.call and function.holds(each.node)]
    if owner := function.owner:  # A call on another record is resolved only if that record's type is known.
        names, others = site.project.names, site.project.calls.methods_named(function.name, function.home)
        rivals = [each.owner for each in others if each is not function and each.owner]
        if all(isinstance(each.receiver, This) for each in function.find(Call) if each.name == function.name):
            rivals = [each for each in rivals if owner in names.lineage(each) or each in names.lineage(owner)]
        need(others and not rivals, f"{fixed} another method has its name")
        calls = [each for each in function.find(Call) if each.receiver and each.name == function.name]
    need(calls, f"`{function.name}` calls itself only through other functions")
    need(
        all(each.call.form == "call" if each.call else _is_exported(each.node) for each in references),
        f"{fixed} it is passed as a value",
    )
    need(
        site.is_python or all(len(each.args) == len(function.parameters) for each in calls),
        f"{fixed} a call leaves some out",
    )
    return function, calls


def _is_exported(reference: Node) -> bool:
    return bool(
        re.match(
            r"\s*(export|module\.exports)\b",
            reference.module.source[reference.module.offset_of(reference.line) : reference.end].decode(),
        )
    )


def appended(node: Node, part: str, text: str) -> Edit:
    """Adds to the end of a function's parameters or a call's arguments."""
    listed = syntax_at(node.module, node.start, node.end).child_by_field_name(part)
    items = [each for each in listed.named_children if each.type != "comment"] if listed else []
    if listed is None or listed.type == "generator_expression":
        raise NoFix
    at = items[-1].end_byte if items else listed.end_byte - 1
    return Edit(at, at, f", {text}" if items else text)


def changing_parameters(function: Function, calls: list[Call]) -> list[tuple[Parameter, Node]]:
    """The parameters for which some call passes something else, each with the first such argument."""
    changing = []
    for position, parameter in enumerate(function.parameters):
        given = [
            call.keyword(parameter.name) or (call.args[position] if position < len(call.args) else None)
            for call in calls
        ]
        need(parameter.name and (all(given) or not any(given)))
        other = next((each for each in given if each and each.text != parameter.name), None)
        changing += [(parameter, other)] if other else []
    return changing


def visited_key(site: Site, holder: Name, region: Node) -> str:
    """A record goes by its `id` if the walk reads one; a value that is only passed on is itself a key."""
    fields = [
        each for each in region.find(Field) if isinstance(each.owner, Name) and each.owner.variable is holder.variable
    ]
    if identity := next((each for each in fields if each.name in ("id", "pk")), None):
        return identity.text
    need(not any(isinstance(each.parent, Call) and each.parent.callee is each for each in fields))
    return identity_of(site, holder, region) if fields else holder.id


def identity_of(site: Site, record: Node, region: Node) -> str:
    """What tells one record from another, going by the fields that the walk reads."""
    if not site.is_python or is_key(site.project, record):
        return record.text
    lane = record.module.lane
    names = dict.fromkeys(each.name for each in region.find(Field) if each.owner.text == record.text)
    is_django = any(site.project.index.first_match(_DJANGO_LINK.format(re.escape(name)), lane) for name in names)
    if is_django:
        return f"{record.text}.pk"
    return record.text if _is_hashed_by_identity(site, record) else f"id({record.text})"


def _is_hashed_by_identity(site: Site, record: Node) -> bool:
    """Whether its class, with all its ancestors, leaves equality as `object` has it."""
    names, owner = site.project.names, site.project.types.declared(record).cls
    if owner is None or names.member(owner, "__eq__") or any(each.decorators for each in names.lineage(owner)):
        return False
    own = {each.name for each in names.lineage(owner)}
    return all(
        each.rpartition(".")[2] in (*own, "DeclarativeBase", "ABC", "Generic") for each in names.ancestor_names(owner)
    )
