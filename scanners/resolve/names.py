"""Follows a name to its definition, through imports, re-exports, classes and inheritance."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeGuard

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tables import Api, Op
from scanners.lanes.tree import (
    Assign,
    Call,
    Cast,
    Class,
    Collection,
    Field,
    Function,
    Import,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    This,
    TypeRef,
)

if TYPE_CHECKING:
    from scanners.resolve.facts import CodeFacts

_NEAREST_FILES = 30  # Of those that hold a name. Further ones are parsed only if their text seems to declare it.


class Namespace(NamedTuple):
    """An imported module or package, as one file spells it."""

    importer: Module
    source: str


Symbol = Node | Variable | Namespace
"""A `Function`, `Class`, `Member` or field `Parameter`; a variable; a module; or an exported expression."""


class Names:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._symbols: dict[Node, Symbol | None] = {}
        self._globals: dict[tuple[Module, str], Symbol | None] = {}
        self._located: dict[Namespace, list[Module]] = {}
        self._lineages: dict[Class, list[Class]] = {}
        self._declared: dict[Class, dict[str, list[Node]]] = {}

    def symbol(self, node: Node) -> Symbol | None:
        """What a name or a dotted path stands for, as far as that needs no types."""
        if node not in self._symbols:
            self._symbols[node] = None
            self._symbols[node] = self._resolve(node)
        return self._symbols[node]

    def _resolve(self, node: Node) -> Symbol | None:
        if isinstance(node, Name):
            if node.module.lane.implicit_this and (node.variable is None or node.variable.is_top_level):
                owners = (each for each in node.ancestors() if isinstance(each, Class))
                if found := next(filter(None, (self.member(owner, node.id) for owner in owners)), None):
                    return found
            return self._settled(node.variable) if node.variable else self.global_name(node.module, node.id)
        if isinstance(node, Field):
            if isinstance(node.owner, This):
                return self._own_member(
                    node.owner, node.name, isinstance(node.parent, Call) and node.parent.callee is node
                )
            outer = self.symbol(node.owner)
            inner = self.inside(outer, node.name)
            if inner is None and isinstance(outer, Class) and node.name[:1].isupper():
                return self._shared(node.module, node.name, outer.name)  # A namespace that many files reopen.
            return inner
        if isinstance(node, Cast):
            return self.symbol(node.value)
        return node if isinstance(node, Function | Class) else None

    def _own_member(self, this: This, name: str, is_called: bool) -> Symbol | None:
        holder = holder_of(this)
        if isinstance(holder, Class):
            lineage = self.lineage(holder)[this.inherited :]
            namesakes = next((found for each in lineage if (found := self._declarations(each).get(name))), ())
            return _preferred(namesakes, is_called)
        sections = (holder.entry(each) for each in sorted(this.module.lane.frameworks.sections)) if holder else ()
        return next(filter(None, (self.inside(each, name) for each in (holder, *sections))), None)

    def global_name(self, module: Module, dotted: str) -> Symbol | None:
        """A top-level name as the module sees it, such as a type's."""
        key = (module, dotted)
        if key not in self._globals:
            self._globals[key] = None
            outer, _, name = dotted.rpartition(".")
            found = self.inside(self.global_name(module, outer), name) if outer else self._visible(module, name)
            is_foreign = dotted.partition(".")[0] in module.import_names and not self._is_located(module, dotted)
            self._globals[key] = found or (None if is_foreign else self._shared(module, name, outer))
        return self._globals[key]

    def _visible(self, module: Module, name: str) -> Symbol | None:
        if name in module.variables:
            return self._settled(module.variables[name])
        stars = (Namespace(module, each.source) for each in module.imports if each.local == "*")
        return next(filter(None, (self.inside(star, name) for star in stars)), None)

    def _is_located(self, module: Module, dotted: str) -> bool:
        """Whether the import behind a name leads into the project."""
        # complexity-bot: ignore[CX-5] the imports of one file are few
        imports = (each for each in module.imports if each.local == dotted.partition(".")[0])
        return any(self.modules(Namespace(module, each.source)) for each in imports)

    def _shared(self, module: Module, name: str, qualifier: str) -> Symbol | None:
        """A definition in another file that the language makes visible without an import."""
        sharing, folder = module.lane.sharing, posixpath.dirname(module.path)
        if sharing == "none" or (sharing == "folder" and qualifier):
            return None
        paths = self._project.index.files_declaring(name, module.lane)
        paths = [path for path in paths if sharing == "project" or posixpath.dirname(path) == folder]
        if qualifier:  # `ActiveRecord::Base` is not the project's own `Base`.
            holders = set(self._project.index.files_with(qualifier.rpartition(".")[2], module.lane))
            paths = [path for path in paths if path in holders]
        paths.sort(key=lambda path: _distance(path, name, module.path))
        far = paths[_NEAREST_FILES:]
        defining = set(self._project.index.files_defining(name, module.lane) if far else ())
        for path in (*paths[:_NEAREST_FILES], *filter(defining.__contains__, far)):
            other = self._project.index.module(path)
            variable = other.variables.get(name) if other else None
            if variable and variable.definitions and variable.definitions[0].source != "import":
                return self._settled(variable)
            if nested := next(
                (each for each in (other.classes if other else ()) if each.name == name and each.form != "extension"),
                None,
            ):
                return nested
        return None

    def _settled(self, variable: Variable) -> Symbol | None:
        """The function, class or import behind a variable that is only another name for one."""
        definitions = variable.definitions
        if not definitions:
            return variable
        if isinstance(definitions[0].node, Import):
            return self.imported(definitions[0].node)
        last = definitions[-1]
        if last.source == "declaration":
            return last.node
        given = [each for each in definitions if getattr(each.node, "value", each) is not None]
        if given == [last] and isinstance(last.node, Assign) and last.node.value and not last.steps:
            return self._definition_in(last.node.value) or variable
        return variable

    def _definition_in(self, value: Node) -> Function | Class | None:
        while isinstance(value, Cast) or (isinstance(value, Call) and value.args and _is_wrapper(value)):
            value = value.value if isinstance(value, Cast) else value.args[0]
        found = self.symbol(value) if isinstance(value, Name | Function | Class) else None
        return found if isinstance(found, Function | Class) else None

    def imported(self, node: Import) -> Symbol | None:
        namespace = Namespace(node.module, node.source)
        if node.member is not None:
            return self.inside(namespace, node.member)
        modules = self.modules(namespace)
        whole = self._exported(modules[0], "default") if modules else None
        return whole if isinstance(whole, Function | Class) else namespace

    def modules(self, namespace: Namespace) -> Sequence[Module]:
        if namespace not in self._located:
            importer = namespace.importer
            paths = importer.lane.locate(self._project.index.layout, importer.path, namespace.source)
            self._located[namespace] = [module for path in paths if (module := self._project.index.module(path))]
        return self._located[namespace]

    def inside(self, outer: Symbol | None, name: str) -> Symbol | None:
        if isinstance(outer, Namespace):
            found = next(filter(None, (self._exported(each, name) for each in self.modules(outer))), None)
            if found is None and outer.importer.lane.implicit_this:  # The source may end with a class's name.
                last = outer.source.rpartition(".")[2]
                owners = (each for home in self.modules(outer) for each in home.classes if each.name == last)
                found = next(filter(None, (self.member(each, name) for each in owners)), None)
            inner = Namespace(outer.importer, submodule(outer.source, name))
            return found or (inner if self.modules(inner) else None)
        if isinstance(outer, Class):
            return self.member(outer, name)
        if isinstance(outer, Variable) and len(outer.definitions) == 1:
            assign = outer.definitions[0].node
            outer = assign.value if isinstance(assign, Assign) and not outer.definitions[0].steps else None
        entry = outer.entry(name) if isinstance(outer, Collection) else None
        return self._definition_in(entry) if entry else None

    def _exported(self, module: Module, name: str) -> Symbol | None:
        key = (module, f"export {name}")
        if key not in self._globals:
            self._globals[key] = None  # This ends a circle of re-exports.
            node = module.exports.get(name)
            if isinstance(node, Import):
                found = self.imported(node)
            elif node is not None:
                found = self._definition_in(node) or self.symbol(node) or node
            else:
                found = None if name == "default" else self._visible(module, name)
            self._globals[key] = found
        return self._globals[key]

    def member(self, owner: Class, name: str) -> Node | None:
        return _preferred(self.overloads(owner, name))

    def field(self, owner: Class, name: str) -> Node | None:
        return _preferred(self.overloads(owner, name), is_called=False)

    def overloads(self, owner: Class, name: str) -> Sequence[Node]:
        """The declarations of a name in the nearest class that has any."""
        return next((found for each in self.lineage(owner) if (found := self._declarations(each).get(name))), ())

    def methods(self, owner: Class, name: str) -> list[Function]:
        """Every method of that name in the class and its ancestors, nearest first."""
        declared = (node for each in self.lineage(owner) for node in self._declarations(each).get(name, ()))
        return [each for each in declared if isinstance(each, Function) and each.role != "constructor"]

    def constructor(self, owner: Class) -> Function | None:
        methods = (method for each in self.lineage(owner) for method in each.definitions)
        return next((each for each in methods if isinstance(each, Function) and each.role == "constructor"), None)

    def _declarations(self, owner: Class) -> dict[str, list[Node]]:
        if owner not in self._declared:
            declared = self._declared[owner] = {}
            for each in owner.definitions:
                if isinstance(each, Function) and each.role == "constructor":
                    declared.update({field.name: [field] for field in each.parameters if field.is_field})
            named: list[Member | Function | Class] = [*owner.members, *owner.definitions]
            for node in named:
                if _is_reached_by_name(node, owner):
                    declared.setdefault(node.name, []).append(node)
        return self._declared[owner]

    def lineage(self, owner: Class) -> Sequence[Class]:
        """The class, its other parts, and its ancestors in the project, nearest first."""
        if owner not in self._lineages:
            self._lineages[owner] = [owner]
            lineage = dict.fromkeys([owner, *self._parts(owner)])
            for part in list(lineage):
                for base in part.bases:
                    if found := self._base(self.global_name(part.home, base.name)):
                        lineage.update(dict.fromkeys(self.lineage(found)))
            self._lineages[owner] = list(lineage)
        return self._lineages[owner]

    def _base(self, symbol: Symbol | None) -> Class | None:
        """Also the class that a factory declares: `extends model(config)`, or a variable that holds such a call."""
        made = symbol.definitions[0].node if isinstance(symbol, Variable) and symbol.definitions else None
        if isinstance(made, Assign) and isinstance(made.value, Call):
            symbol = self.symbol(made.value.callee)
        if isinstance(symbol, Function) and symbol.home.lane.passes_records:
            return next(symbol.body.find(Class), None)
        return symbol if isinstance(symbol, Class) and made is None else None

    def _parts(self, owner: Class) -> Iterator[Class]:
        lane, folder = owner.home.lane, posixpath.dirname(owner.home.path)
        near = (
            [path for path in self._project.index.files_with(owner.name, lane) if posixpath.dirname(path) == folder]
            if lane.sharing != "none"
            else []
        )
        for module in filter(None, [owner.home, *map(self._project.index.module, near), *self._far_homes(owner)]):
            for each in module.classes:
                if each.name == owner.name and "extension" in (each.form, owner.form) and not extended_type(each):
                    yield each

    def _far_homes(self, part: Class) -> Iterator[Module]:
        """The files that declare or extend the same type, wherever they are."""
        lane = part.home.lane
        declared = self.global_name(part.home, part.name) if lane.far_parts else None
        if isinstance(declared, Class):
            others = self._project.index.modules_with(part.name, lane, rf"{lane.far_parts}{re.escape(part.name)}\b")
            yield declared.home
            yield from (each for each in others if self.global_name(each, part.name) is declared)

    def ancestor_names(self, owner: Class) -> list[str]:
        """The full names of all that the class inherits from, in the project or not."""
        names = []
        for each in self.lineage(owner):
            for base in each.bases:
                root, dot, rest = base.name.partition(".")
                names.append(each.home.import_names.get(root, root) + dot + rest)
        return names


def _distance(path: str, name: str, user: str) -> tuple[bool, bool, int]:
    """Orders the files that may define a name: those named after it, the user's own, then the nearest."""
    file_name = posixpath.basename(path).partition(".")[0].replace("_", "").lower()
    return file_name != name.lower(), path != user, -len(posixpath.commonpath([path, user]))


def _is_reached_by_name(node: Member | Function | Class, owner: Class) -> bool:
    if isinstance(node, Function):
        return node.role != "setter" and not (node.role == "constructor" and node.name == owner.name)
    return not (isinstance(node, Class) and node.form == "extension")


def _preferred(namesakes: Sequence[Node], is_called: bool = True) -> Node | None:
    """The last declaration wins; but where a field and a method can share a name, the name alone is the field."""
    if len(namesakes) > 1 and isinstance(namesakes[0], Member) and namesakes[0].module.lane.overloads:
        return namesakes[0]
    if not is_called and namesakes and isinstance(namesakes[0], Member | Parameter) and not is_field(namesakes[-1]):
        return namesakes[0]
    return namesakes[-1] if namesakes else None


def is_field(symbol: object) -> TypeGuard[Member | Parameter | Function]:
    """Whether a bare name for it reads a field of the own object, stored or computed."""
    is_getter = isinstance(symbol, Function) and symbol.role == "getter" and symbol.owner is not None
    return is_getter or isinstance(symbol, Member | Parameter)


def extended_type(owner: Class) -> TypeRef | None:
    """The type that an extension adds methods to from outside, such as `List<Order>`."""
    base = owner.bases[0] if owner.form == "extension" and owner.bases else None
    return base if base and base.name.rpartition(".")[2] == owner.name else None


def submodule(package: str, name: str) -> str:
    return f"{package}{name}" if package.endswith(".") else f"{package}.{name}"


def holder_of(node: Node) -> Class | Collection | None:
    """The class, or the object literal, that `This` means at the node."""
    for each in node.ancestors():
        if isinstance(each, Class):
            return each
        if isinstance(each, Function) and not each.is_lambda and isinstance(each.parent, Pair):
            holder = each.parent.parent
            section = holder.parent if holder else None
            is_section = isinstance(section, Pair) and section.name in node.module.lane.frameworks.sections
            holder = section.parent if section and is_section else holder
            return holder if isinstance(holder, Collection) else None
    return None


def declared_in(node: Node) -> Class | None:
    return next((each for each in node.ancestors() if isinstance(each, Class)), None)


def _is_wrapper(call: Call) -> bool:
    lane, name = call.module.lane, chain(call.callee)
    api = lane.functions.get(name)
    return (isinstance(api, Api) and api.op is Op.HOLD) or matches(lane.frameworks.memoisers, name)
