"""Tags whole functions, classes and the fields of a class."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scanners.index.symbols import cite
from scanners.index.texts import LIVE
from scanners.index.written import is_prose, name_offset
from scanners.intent.model import WITHOUT_EVIDENCE, ConstructKind, Judgement, Smell, essential, unknown
from scanners.intent.study import Part, Study
from scanners.intent.target import name_of
from scanners.intent.wording import cites, ticked
from scanners.lanes.dialect import dialect_of
from scanners.lanes.module import word_offsets
from scanners.lanes.tree import Assign, Block, Call, Class, Constant, Exit, Field, Function, Name, Node, This
from scanners.usage.hidden import foreign_base
from scanners.usage.reading import reading_of, reflects

_MOST_USERS = 6  # Files that are searched for a read of a field.
_ASYNC = re.compile(rb"\basync\b")


def function_part(study: Study, function: Function) -> Part | None:
    """None for the target itself, unless it is a layer or has no caller."""
    is_target = function is study.target.definition
    kind: ConstructKind = "function" if is_target or study.outside(function) or function.is_public else "helper"
    kind = "helper" if function in study.helpers else kind
    if judgement := _forwarding(study, function):
        return Part(function.name, "layer", function, judgement, [function])
    judgement = _uncalled(study, function) or (None if is_target else _called(study, function))
    return (
        Part(function.name or f"function at line {function.line}", kind, function, judgement, [function])
        if judgement
        else None
    )


def shared_helper_part(study: Study, helper: Function) -> Part:
    users = study.neighbouring_uses(helper) or [
        each.node for each in study.outside(helper) if not helper.holds(each.node)
    ]
    if users:
        return Part(helper.name, "helper", helper, essential("Shared with other code.", *cites(users)))
    return Part(helper.name, "helper", helper, _called(study, helper))


def _called(study: Study, function: Function) -> Judgement:
    if sites := study.outside(function):
        return essential("Used by tests." if sites[0].is_test else "Used by callers.", *(each.cite for each in sites))
    if observer := study.observer(function):
        return essential(f"Helps to produce {observer.outcome}.", *observer.cites, by_flow=True)
    return WITHOUT_EVIDENCE


def _uncalled(study: Study, function: Function) -> Judgement | None:
    if any(not function.holds(each.node) for each in study.sites(function)) or study.gap(function):
        return None
    if _is_offered(function) or function.role == "constructor" or not dialect_of(function).is_modelled:
        reason = "Nothing names it, but it is public, so a tool may find it by convention. Rule that out to decide."
        return unknown(reason, smell=Smell.NO_CALLER)
    return study.proven(function, Smell.NO_CALLER, "Nothing names it, in any file.", cite(function))


def _forwarding(study: Study, function: Function) -> Judgement | None:
    call = _sole_call(function)
    handed = [*call.args, *(each.value for each in call.named)] if call else []
    if call is None or not function.parameters or function.role == "constructor":
        return None
    if [each.text.lstrip("*.") for each in handed] != [each.name for each in function.parameters]:
        return None
    if not all(isinstance(each, Name) or each.text.startswith(("*", "...")) for each in handed):
        return None
    if any(name.variable and name.variable.function is function for name in call.callee.find(Name)):
        return None
    callee = study.project.names.symbol(call.callee)
    is_same = isinstance(callee, Function) and callee is not function and _is_interchangeable(function, call, callee)
    if is_same and isinstance(callee, Function) and not any(each.is_test for each in study.sites(function)):
        claim = f"It only hands its arguments to {ticked(name_of(callee))}, which its callers can call themselves."
        return study.proven(function, Smell.FORWARDING, claim, *(each.cite for each in study.sites(function)))
    if study.project.library.use(call):
        return None
    return unknown(
        "It only hands its arguments on. It can go if callers may know what it hides.", smell=Smell.FORWARDING
    )


def _sole_call(function: Function) -> Call | None:
    body = function.body
    statements = [
        each for each in (body.statements if isinstance(body, Block) else [body]) if not isinstance(each, Constant)
    ]
    only = statements[0] if len(statements) == 1 else None
    value = only.value if isinstance(only, Exit) and only.kind == "return" else only
    return value if isinstance(value, Call) and value.form == "call" else None


def _is_interchangeable(function: Function, call: Call, callee: Function) -> bool:
    """Whether a call of the one means the same as a call of the other, wherever it stands."""
    if any(each.default or each.gathers for each in function.parameters) or not isinstance(call.parent, Exit):
        return False
    is_reachable = callee.owner in (None, function.owner) and _is_offered(callee) >= _is_offered(function)
    is_imported_late = isinstance(call.callee, Name) and call.callee.variable and not call.callee.variable.is_top_level
    is_alike = _is_async(function) == _is_async(callee) and dialect_of(function).is_modelled
    return is_reachable and is_alike and not is_imported_late and ("await" in call.parent.text) <= _is_async(callee)


def _is_offered(function: Function) -> bool:
    """Whether other files may use it."""
    exports = function.home.exports.values()
    return function.is_public or any(
        each.holds(function) or getattr(each, "id", "") == function.name for each in exports
    )


def _is_async(function: Function) -> bool:
    return _ASYNC.search(function.home.source, function.start, function.body.start) is not None


def class_parts(study: Study, owner: Class) -> Iterator[Part]:
    census = study.census(owner)
    heirs = [
        place
        for node, place in census.types
        if isinstance(node, Class) and any(owner.name in base.name for base in node.bases)
    ]
    users = [each.cite for each in study.outside(owner)]
    if len(heirs) == 1 and not any(each.call for each in census.sites):
        reason = "It has one subclass and no instance of its own. It can merge with that one unless others are to come."
        yield Part(owner.name, "layer", owner, unknown(reason, heirs[0], smell=Smell.ONE_INSTANCE))
    elif owner is not study.target.definition:
        users += [place for node, place in census.types if not study.is_inside(node)]
        judgement = (
            essential("Used by other code.", *users)
            if users
            else unknown("No code outside names it. Check who builds it.")
        )
        yield Part(owner.name, "class", owner, judgement)
    for name, node in _fields_of(owner).items():
        yield Part(name, "field", node, _field(study, owner, name, node), [node])


def _fields_of(owner: Class) -> dict[str, Node]:
    fields: dict[str, Node] = {each.name: each for each in owner.members}
    for method in (each for each in owner.definitions if isinstance(each, Function)):
        fields |= {each.name: each for each in method.parameters if each.is_field}
        for assign in method.find(Assign):
            if isinstance(assign.target, Field) and isinstance(assign.target.owner, This):
                fields.setdefault(assign.target.name, assign)
    return fields


def _field(study: Study, owner: Class, name: str, node: Node) -> Judgement:
    users = list(dict.fromkeys([owner.home, *(each.node.module for each in study.census(owner).sites)]))[:_MOST_USERS]
    reads = [
        each for module in users for each in module.mentions(name) if isinstance(each, Field) and not _is_written(each)
    ]
    outside = [
        each for each in reads if not study.is_inside(each) and study.project.types.declared(each.owner).cls is owner
    ]
    if outside:
        return essential("Read by callers.", *cites(outside))
    inside = [each for each in reads if each.module is owner.home and owner.start <= each.start < owner.end]
    methods = dict.fromkeys(each.scope.unit for each in inside if each.scope is not owner.home.main)
    if observer := next(filter(None, map(study.observer, methods)), None):
        return essential(f"Carries data towards {observer.outcome}.", *observer.cites, by_flow=True)
    if base := foreign_base(study.code, owner):
        return unknown(f"{ticked(base[0])} may read or store it. Check the framework's use.", cite(base[1]))
    if reads or not _is_named_only_to_be_set(study, owner, name) or not _instances_stay_in_sight(study, owner):
        return unknown(
            "No read of it leads to a caller, but instances or its name get out of sight. Follow them to decide."
        )
    if any(node.find(Call)) or not isinstance(node, Assign):
        return unknown(
            "Nothing reads it, but it may keep something alive or fill a constructor. Check that.", smell=Smell.UNREAD
        )
    places = (each.cite for each in study.census(owner).sites)
    return study.proven(
        owner, Smell.UNREAD, "It is set, but nothing reads it, and no instance gets out of sight.", *places
    )


def _is_written(field: Field) -> bool:
    parent = field.parent
    return isinstance(parent, Assign) and parent.target is field and not parent.op


def _is_named_only_to_be_set(study: Study, owner: Class, name: str) -> bool:
    home = owner.home
    if study.code.files.containing(name, *LIVE, "test", "migration", "generated") != [home.path]:
        return False
    seen = {name_offset(each) for each in home.mentions(name)}
    return all(each in seen or is_prose(home, each) for each in word_offsets(home.source, name.encode()))


def _instances_stay_in_sight(study: Study, owner: Class) -> bool:
    census = study.census(owner)
    own_uses = (each.parent for each in owner.find(This))
    if owner.decorators or owner.bases or any(isinstance(node, Class) for node, _ in census.types):
        return False
    if not all(isinstance(each, Field) and not each.name.startswith("__") for each in own_uses):
        return False
    if reflects(owner) or not dialect_of(owner).is_modelled:
        return False
    readings = [reading_of(study.project, each.call) if each.call else None for each in census.sites]
    return bool(readings) and all(
        each is not None
        and set(each.ways) <= {"test"}
        and not any(str(name).startswith("__") for name in (*each.fields, *each.methods))
        for each in readings
    )
