"""Finds the calls that may run a method because they name it on a base class, an interface or an untyped object."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from scanners.index.written import is_distinctive
from scanners.lanes.module import Module
from scanners.lanes.tree import Call, Class, Collection, Field, Function, Member, Name, Node
from scanners.resolve.bodies import argument_for
from scanners.resolve.calls import Reference, is_own_call
from scanners.resolve.facts import CodeFacts

_MOST_FILES = 150  # A name in more files is too plain to tell anything.


def family_references(method: Function, project: CodeFacts) -> Iterator[Reference]:
    declarations = list(_declarations(method, project))
    typed = [each for declared in declarations for each in project.calls.references(declared) if each.call]
    yield from typed
    yield from () if declarations else _in_ancestors(method, project)
    if declarations and all(is_own_call(each.node) for each in typed) and is_distinctive(method.name):
        yield from _untyped(method, declarations[-1], project)


def handed_to_libraries(owner: Class, project: CodeFacts) -> Iterator[Call]:
    """The calls that give another package an object of the class, where any interface of that package may fit it."""
    lane = owner.home.lane
    for module in project.index.modules_with(owner.name, lane) if lane.frameworks.structural_interfaces else ():
        literals = (each for unit in module.units for each in module.nodes_of(unit) if isinstance(each, Collection))
        for made in (each for each in literals if each.type and each.type.name.rpartition(".")[2] == owner.name):
            kept = getattr(getattr(made.parent, "target", None), "variable", None)
            for given in (made, *(kept.uses if kept else ())):
                if isinstance(call := given.parent, Call) and _leaves_the_project(given, call, project):
                    yield call


def _leaves_the_project(given: Node, call: Call, project: CodeFacts) -> bool:
    """Whether a third party's function takes it, or one of the project's takes it as a third party's type."""
    if (callee := project.calls.callee(call)) is None:
        return _is_third_party(call.receiver.id if isinstance(call.receiver, Name) else "", call.module)
    takers = (each for each in callee.parameters if argument_for(call, each) is given)
    foreign = (each.type.name for each in takers if each.type and not project.types.stated(each).cls)
    return any(_is_third_party(each.rpartition(".")[0], callee.home) for each in foreign)


def _is_third_party(package: str, module: Module) -> bool:
    """The standard library's paths have no host in them, and it mostly prints or encodes what it is given."""
    return any(each.local == package and "." in each.source.partition("/")[0] for each in module.imports)


def _declarations(method: Function, project: CodeFacts) -> Iterator[Function | Member]:
    """What the method overrides or implements, nearest first."""
    ancestors = project.names.lineage(method.owner) if method.owner else ()
    for owner in (each for each in ancestors if method.owner and each.name != method.owner.name):
        named: Sequence[Function | Class | Member] = [*owner.definitions, *owner.members]
        yield from (each for each in named if each.name == method.name and not isinstance(each, Class))
    if method.owner and (interfaces := method.home.lane.frameworks.structural_interfaces):
        for module in project.index.modules_with(method.name, method.home.lane, interfaces):
            for owner in (each for each in module.classes if each.form == "interface"):
                wanted = [each for each in owner.definitions if isinstance(each, Function)]
                declared = [each for each in wanted if each.name == method.name]
                if declared and all(_has(method.owner, each, project) for each in wanted):
                    yield declared[0]


def _in_ancestors(method: Function, project: CodeFacts) -> Iterator[Reference]:
    """An ancestor may call a method that it leaves to its heirs without declaring it."""
    for owner in project.names.lineage(method.owner)[1:] if method.owner else ():
        own = (each for each in owner.home.mentions(method.name) if owner.holds(each) and is_own_call(each))
        yield from (Reference(each) for each in own if project.calls.meaning(each) is None)


def _has(owner: Class, wanted: Function, project: CodeFacts) -> bool:
    found = project.names.member(owner, wanted.name)
    return isinstance(found, Function) and len(found.parameters) == len(wanted.parameters)


def _untyped(method: Function, root: Function | Member, project: CodeFacts) -> Iterator[Reference]:
    """Sure when the family is alone in having a method of that name."""
    lane = method.home.lane
    if len(project.index.files_with(method.name, lane)) > _MOST_FILES:
        return
    modules = list(project.index.modules_with(method.name, lane))
    owners = (each.owner for module in modules for each in module.units if each.name == method.name and each.owner)
    is_alone = all(root.parent in project.names.lineage(each) for each in owners)
    for node in (each for module in modules for each in module.mentions(method.name)):
        if isinstance(node, Field) and isinstance(node.parent, Call) and project.calls.meaning(node) is None:
            yield Reference(node, guessed=not is_alone)
