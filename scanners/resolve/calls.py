"""Who calls whom. A call is followed through names and types; a match by name alone is marked as a guess."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, in_bytes, matches
from scanners.index.written import module_word
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Block,
    Call,
    Class,
    Exit,
    Field,
    Function,
    Import,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    This,
)
from scanners.resolve.flow import runner
from scanners.resolve.names import Namespace, Symbol, declared_in, extended_type, holder_of

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts
    from scanners.resolve.types import Type

_MOST_FILES = 60  # A name in more files is looked for only where its class or module is named too.
_SHORTEST_DISTINCT_NAME = 6


@dataclass(frozen=True, slots=True)
class Reference:
    node: Name | Field
    guessed: bool = False  # The receiver's type is unknown, and nothing else in the project has this name.

    @property
    def call(self) -> Call | None:
        parent = self.node.parent
        return parent if isinstance(parent, Call) and parent.callee is self.node else None


class Calls:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._meanings: dict[Node, Symbol | None] = {}
        self._references: dict[Node | Variable, Sequence[Reference]] = {}
        self._implementations: dict[Function, Sequence[Function]] = {}
        self._attachers: dict[str, dict[str, list[str]]] = {}
        self._partial: set[Node | Variable] = set()
        self._methods: dict[tuple[str, str], Sequence[Function]] = {}

    def meaning(self, node: Node) -> Symbol | None:
        """What a name or field stands for, using its owner's type where needed."""
        if node not in self._meanings:
            self._meanings[node] = None
            found = self._project.names.symbol(node)
            if found is None and isinstance(node, Field) and (owner := self._project.types.declared(node.owner).cls):
                found = self._project.names.member(owner, node.name)
            if found is None and isinstance(node, Field):
                found = self._attached_to_owner(node)
            if found is None and self._project.types.is_tracing:
                del self._meanings[node]  # In `at = at.next()`, the owner's type may be the one being traced.
                return None
            self._meanings[node] = found
        return self._meanings[node]

    def _attached_to_owner(self, read: Field) -> Function | None:
        """`Loans.renew = function`, on the same variable, or in the file or package that the owner imports."""
        names, is_call = self._project.names, isinstance(read.parent, Call)
        owner = names.symbol(read.owner) if is_call and read.module.lane.attaches else None
        if not isinstance(owner, Variable | Namespace):
            return None
        homes = names.modules(owner) if isinstance(owner, Namespace) else [owner.function.home]
        places = tuple(each.path.rpartition("index.")[0] or each.path for each in homes)
        near = [each for each in self._attached(read.name, read.module) if each[1].home.path.startswith(places)]
        found = [each for target, each in near if isinstance(owner, Namespace) or names.symbol(target.owner) is owner]
        return found[0] if len(found) == 1 else None

    def _attached(self, name: str, near: Module) -> Sequence[tuple[Field, Function]]:
        """The functions that are assigned to a field of that name, each with that field."""
        lane, index = near.lane, self._project.index
        if lane.name not in self._attachers:
            attachers = self._attachers[lane.name] = {}
            for path, names in index.found(lane.attaches, lane.name).items() if lane.attaches else ():
                for each in names:
                    attachers.setdefault(each, []).append(path)
        modules = filter(None, map(index.module, self._attachers[lane.name].get(name, ())))
        assigns = (
            each.parent for module in modules for each in module.mentions(name) if isinstance(each.parent, Assign)
        )
        pairs = ((each.target, each.value) for each in assigns)
        return [(field, value) for field, value in pairs if isinstance(field, Field) and isinstance(value, Function)]

    def target(self, call: Call) -> Symbol | None:
        found = self.meaning(call.callee)
        if not call.module.lane.overloads:
            return found
        if call.form == "new" and not isinstance(found, Class):  # A property may be named after its type.
            return self._project.names.global_name(call.module, call.name)
        if isinstance(found, Function | Member) and (overloads := self._namesakes(call, found)):
            found = self._overload(call, overloads)
        return found or self._overload(call, self._extensions(call))

    def _namesakes(self, call: Call, found: Function | Member) -> Sequence[Function]:
        if isinstance(found.parent, Class) and not extended_type(found.parent):
            return self._project.names.methods(found.parent, found.name)
        if found.scope is not found.module.main or not isinstance(found, Function):
            return ()
        return [each for each in found.home.units if each.name == found.name and _is_beside(each, found)]

    def _extensions(self, call: Call) -> Sequence[Function]:
        """The extension methods of that name that the receiver may have."""
        lane, receiver = call.module.lane, call.receiver
        if not lane.extension_methods or call.name in lane.methods or f".{call.name}" in lane.iterations:
            return []
        key = (lane.name, f"extension {call.name}")
        if key not in self._methods:
            modules = self._project.index.modules_with(call.name, lane, lane.extension_methods)
            named = (unit for module in modules for unit in module.units if unit.name == call.name)
            self._methods[key] = [each for each in named if each.owner and extended_type(each.owner)]
        if not self._methods[key] or (receiver is None and holder_of(call) is None):
            return []
        given = self._project.types.declared(receiver) if receiver else self._project.types.of_holder(call)
        fitting = [each for each in self._methods[key] if each.owner and self._extends(each.owner, given)]
        is_untyped = not given and given.ref is None and len(self._methods[key]) == 1
        return self._methods[key] if is_untyped and self._is_distinct(call.name, call.module) else fitting

    def _extends(self, extension: Class, given: Type) -> bool:
        names = [given.cls.name, *self._project.names.ancestor_names(given.cls)] if given.cls else []
        names += [given.ref.name] if given.ref else []
        wanted = self._project.types.resolve(extended_type(extension), extension.home)
        is_any_container = given.kind is not None and not wanted and bool(wanted.ref and wanted.ref.args)
        is_same_kind = wanted.kind is not None and wanted.kind is given.kind
        return is_same_kind or is_any_container or extension.name in (each.rpartition(".")[2] for each in names)

    def field_read(self, node: Node | None) -> str:
        """The field that a call does nothing but give: a record's accessor, or a getter, written or generated."""
        if not isinstance(node, Call) or node.args or (promised := node.module.lane.getter_field) is None:
            return ""
        if node.form != "call" or node.receiver is None or self._project.library.use(node):
            return ""
        target = self.target(node)
        if isinstance(target, Member):
            return target.name if target.type and not target.type.name.startswith("Function") else ""
        if isinstance(target, Function):
            return _returned_field(target)
        tables, name = node.module.lane.frameworks, chain(node)
        known = (tables.queries, tables.lookups, tables.inputs, tables.records, tables.code_sized)
        return "" if any(matches(each, name) for each in known) else promised(node.name)

    def callee(self, call: Call) -> Function | None:
        """The function that the call runs, if it is the project's own."""
        target = self.target(call)
        if isinstance(target, Class):
            own = [each for each in target.definitions if isinstance(each, Function) and each.role == "constructor"]
            return (len(own) > 1 and self._overload(call, own)) or self._project.names.constructor(target)
        if isinstance(target, Function) and target.owner and target.owner.form == "interface":
            return self._only_implementation(target) or target
        return target if isinstance(target, Function) else None

    def guess(self, call: Call) -> Function | None:
        """For a call on an untyped receiver, the project's only method with that distinctive name."""
        return self._only_method(call.callee) if isinstance(call.callee, Field) and not self.target(call) else None

    def _only_method(self, read: Field) -> Function | None:
        if not self._is_distinct(read.name, read.module):
            return None
        if self._project.types.declared(read.owner) or self._is_imported(read.owner):
            return None
        methods = self.methods_named(read.name, read.module)
        return methods[0] if len(methods) == 1 else None

    def _is_imported(self, node: Node) -> bool:
        definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
        return any(each.source == "import" for each in definitions) and not isinstance(
            self.meaning(node), Variable | Node
        )

    def _is_distinct(self, name: str, module: Module) -> bool:
        lane = module.lane
        is_builtin = name in lane.methods or name in lane.frameworks.query_steps
        return len(name) >= _SHORTEST_DISTINCT_NAME and not is_builtin

    def methods_named(self, name: str, near: Module) -> Sequence[Function]:
        key = (near.lane.name, name)
        if key not in self._methods:
            is_common = len(self._project.index.files_with(name, near.lane)) > _MOST_FILES
            modules = () if is_common else self._project.index.modules_declaring(name, near.lane)
            units = (unit for each in modules for unit in each.units if unit.name == name)
            attached = (function for _, function in (() if is_common else self._attached(name, near)))
            held = (each for each in units if each.owner or isinstance(each.parent, Pair))
            self._methods[key] = list(dict.fromkeys([*held, *attached]))
        return self._methods[key]

    def _only_implementation(self, declared: Function) -> Function | None:
        found = self.implementations(declared)
        return found[0] if len(found) == 1 else None

    def implementations(self, declared: Function) -> Sequence[Function]:
        """The methods that may run for an interface's; where classes need not declare it, going by the signature."""
        if declared not in self._implementations:
            self._implementations[declared] = ()
            self._implementations[declared] = list(self._implementing(declared))
        return self._implementations[declared]

    def _implementing(self, declared: Function) -> Iterator[Function]:
        interface, lane = declared.owner, declared.home.lane
        if interface is None or interface.form != "interface":
            return
        if not lane.overloads:
            namesakes: Iterable[Function] = self.methods_named(declared.name, declared.home) or self._beside(declared)
        else:
            heirs = rf"(implements|extends|:)[^{{;=]*\b{re.escape(interface.name)}\b[^;=]*\{{"
            paths = set(self._project.index.files_with(declared.name, lane))
            near = [path for path in self._project.index.files_with(interface.name, lane) if path in paths]
            near = [path for path in near if in_bytes(heirs).search(self._project.index.source(path) or b"")][
                :_MOST_FILES
            ]
            units = (unit for path in near if (module := self._project.index.module(path)) for unit in module.units)
            named = (each for each in units if each.name == declared.name)
            namesakes = (each for each in named if each.owner and interface in self._project.names.lineage(each.owner))
        for each in namesakes:
            if each.owner and each.owner.form != "interface" and _takes(each, len(declared.parameters)):
                yield each

    def _beside(self, declared: Function) -> list[Function]:
        """For a common name, the methods of those types in the interface's own package that have all its methods."""
        index, names, home = self._project.index, self._project.names, declared.home
        if home.lane.sharing != "folder" or declared.owner is None:
            return []
        folder, wanted = posixpath.dirname(home.path), [each.name for each in declared.owner.definitions]
        paths = (each for each in index.files_with(declared.name, home.lane) if posixpath.dirname(each) == folder)
        units = (unit for each in filter(None, map(index.module, paths)) for unit in each.units)
        named = (each for each in units if each.name == declared.name)
        return [each for each in named if each.owner and all(names.member(each.owner, name) for name in wanted)]

    def _overload(self, call: Call, overloads: Sequence[Function]) -> Function | None:
        """None if none takes these arguments: then the call runs one that a library's class declares."""

        def fit(candidate: Function) -> tuple[int, bool]:
            agreement = sum(self._agreement(*pair) for pair in zip(call.args, candidate.parameters, strict=False))
            is_sibling = candidate is not runner(call) and candidate.owner is overloads[0].owner
            return agreement, is_sibling  # In a tie, it is more likely a sibling than itself.

        taking = [each for each in overloads if _takes(each, len(call.args) + len(call.named))]
        return max(taking, key=fit) if len(taking) > 1 else next(iter(taking), None)

    def _agreement(self, argument: Node, parameter: Parameter) -> int:
        given, wanted = self._project.types.declared(argument), self._project.types.stated(parameter)
        if given.cls and wanted.cls:
            return (given.cls is wanted.cls) + (1 if wanted.cls in self._project.names.lineage(given.cls) else -1)
        if given.ref and wanted.ref and given.ref.name == wanted.ref.name:
            return 2 if given.ref.args == wanted.ref.args else 0
        if not (given and wanted):
            return 0
        if given.kind is wanted.kind and given.kind in (Kind.STRING, Kind.NUMBER):
            return 1
        return 0 if given.kind is wanted.kind or {given.kind, wanted.kind} <= {Kind.LIST, Kind.SET} else -1

    def callers(self, function: Function) -> Sequence[Call]:
        """The production calls of a function; of its class, for a constructor."""
        named = [call for each in self.references(called_as(function)) if (call := each.call)]
        return [*named, *self._project.indirect_calls(function)]

    def references(self, definition: Function | Class | Member | Variable) -> Sequence[Reference]:
        """Every mention of a definition in production code, its own file's first."""
        if definition not in self._references:
            self._references[definition] = ()
            self._references[definition] = list(self._search(definition)) if definition.name else ()
        return self._references[definition]

    def is_partial(self, definition: Function | Class | Member | Variable) -> bool:
        """Whether too many files hold its name for all of them to be searched for `references`."""
        self.references(definition)
        return definition in self._partial

    def _search(self, definition: Function | Class | Member | Variable) -> Iterator[Reference]:
        home = definition.function.home if isinstance(definition, Variable) else definition.module
        for module, name in self._spellings(definition, home):
            for node in _mentions(module, name, definition):
                if node.parent and getattr(node.parent, "target", None) is node and isinstance(definition, Function):
                    continue
                reference = Reference(node)
                meaning = self.target(reference.call) if reference.call else self.meaning(node)
                if self._is_same(meaning, definition):
                    yield reference
                elif meaning is None and self._guessed(reference, definition) is definition:
                    yield Reference(node, guessed=True)

    def _guessed(self, reference: Reference, wanted: object) -> Function | None:
        if reference.call:
            return self.guess(reference.call)
        is_getter = isinstance(wanted, Function) and wanted.role == "getter"
        return self._only_method(reference.node) if is_getter and isinstance(reference.node, Field) else None

    def _spellings(
        self, definition: Function | Class | Member | Variable, home: Module
    ) -> Iterator[tuple[Module, str]]:
        """The modules that may mention the definition, each with the name that it has there."""
        name = definition.name
        yield home, name
        owner = declared_in(definition) if isinstance(definition, Function | Member) else None
        is_local = (
            not definition.is_top_level if isinstance(definition, Variable) else definition.scope is not home.main
        )
        is_attached = isinstance(getattr(getattr(definition, "parent", None), "target", None), Field)
        if not is_attached and (is_local or self._is_unexported(definition, home)):
            return
        paths = set(self._project.index.files_with(name, home.lane))
        stem = module_word(home.path)
        if len(paths) > _MOST_FILES:
            self._partial.add(definition)
            paths &= set(self._project.index.files_with(owner.name if owner else stem, home.lane))
        if "default" in home.exports and not owner:
            paths.update(self._project.index.files_importing(home))
        if len(paths) > 2 * _MOST_FILES:
            self._partial.add(definition)
        for path in sorted(paths - {home.path})[: 2 * _MOST_FILES]:
            if module := self._project.index.module(path):
                aliases = (each.local for each in module.imports if self._is_alias(each, definition, stem))
                for spelling in dict.fromkeys([name, *aliases]):
                    is_renamed_export = spelling.startswith("<") and spelling[1:-1] not in (name, "default")
                    users = (
                        self._project.index.modules_with(spelling[1:-1], home.lane) if is_renamed_export else [module]
                    )
                    yield from ((user, spelling.strip("<>")) for user in users if spelling != f"<{name}>")

    def _is_unexported(self, definition: Function | Class | Member | Variable, home: Module) -> bool:
        """Whether its file lists its exports, and names this function neither there nor elsewhere at its top level."""
        variable = home.variables.get(definition.name)
        if not (home.exports and variable and isinstance(definition, Function)) or definition.name in home.exports:
            return False
        is_named_again = any(getattr(each.parent, "target", None) is not each for each in variable.uses)
        is_it = self._project.names.global_name(home, definition.name) is definition
        return is_it and not is_named_again and home.exports.get("default") is not definition

    def _is_alias(self, node: Import, definition: Function | Class | Member | Variable, stem: str) -> bool:
        may_be = node.member == definition.name or (node.member in (None, "default") and stem in node.source)
        return may_be and node.local != definition.name and self._project.names.imported(node) is definition

    def _is_same(self, meaning: Symbol | None, definition: Function | Class | Member | Variable) -> bool:
        if meaning is definition:
            return True
        if isinstance(meaning, Namespace) or not (isinstance(meaning, Function) and isinstance(definition, Function)):
            return False
        if not (meaning.owner and definition.owner) or meaning.owner is definition.owner:
            return False
        # A call to the method that this one overrides may run this one.
        overrides = meaning.owner in self._project.names.lineage(definition.owner)
        return overrides or (meaning.owner.form == "interface" and self._only_implementation(meaning) is definition)


def called_as(function: Function) -> Function | Class:
    return function.owner if function.role == "constructor" and function.owner else function


def _mentions(module: Module, name: str, definition: object) -> Iterable[Name | Field]:
    """A class's own methods can name it without spelling it: `new self`, `Self::new()`."""
    methods = definition.definitions if isinstance(definition, Class) and definition.home is module else ()
    units = (each for each in methods if isinstance(each, Function) and each.is_unit)
    own = (node for unit in units for node in module.named_in(unit).get(name, ()))
    return dict.fromkeys([*module.mentions(name), *own])


def _takes(function: Function, given: int) -> bool:
    parameters = function.parameters
    required = sum(each.default is None and not each.gathers for each in parameters)
    return required <= given and (given <= len(parameters) or any(each.gathers for each in parameters))


def _is_beside(one: Function, other: Function) -> bool:
    return (one.owner and one.owner.name) == (other.owner and other.owner.name)


def _returned_field(method: Function) -> str:
    body = method.body
    only = body.statements[0] if isinstance(body, Block) and len(body.statements) == 1 else body
    value = only.value if isinstance(only, Exit) and only.kind == "return" else None
    if isinstance(value, Field) and isinstance(value.owner, This):
        return value.name
    return value.id if isinstance(value, Name) and value.variable is None and value.id[:1].islower() else ""


def is_own_call(call: Node) -> bool:
    """Whether a method is called on the object that is running."""
    if isinstance(call, Call):
        return isinstance(call.receiver, This) or (call.receiver is None and holder_of(call) is not None)
    return isinstance(call, Field) and isinstance(call.owner, This)
