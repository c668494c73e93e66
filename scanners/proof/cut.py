"""Chooses the code to run: the flagged function or its loop alone, with the definitions that it needs.

Whatever is left out (other functions, imports, fields, earlier variables) becomes input, or a stub.
"""

import builtins
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from scanners.fixes.site import Site, node_at, nodes_around
from scanners.fixes.syntax import statement_range
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tables import words
from scanners.lanes.tree import (
    Assign,
    Call,
    Class,
    Collection,
    Field,
    Function,
    Import,
    Loop,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    This,
)
from scanners.model import Span
from scanners.proof.engines import PYTHON_MODULES
from scanners.proof.instrument import KEPT_DECORATORS
from scanners.resolve.names import Namespace, Symbol

PYTHON_PACKAGES = frozenset(name.partition(".")[0] for name in PYTHON_MODULES)
JAVASCRIPT_LIBRARIES = ("lodash", "path", "react", "vue")  # Those with stand-ins in guest/library.js.
_PYTHON_GLOBALS = frozenset(dir(builtins)) - {"open", "input", "print"}
_JAVASCRIPT_GLOBALS = words(
    "Array Boolean Date Error Infinity JSON Map Math NaN Number Object Promise RangeError RegExp Set String Symbol "
    "TypeError WeakMap WeakSet isFinite isNaN parseFloat parseInt"
)
_ENVIRONMENT = re.compile(r"\b(?:environ|getenv|__file__)\b")
_LONGEST_HELPER = 3000  # Bytes.
_MOST_DEFINITIONS = 40


@dataclass(frozen=True)
class Scope:
    form: Literal["function", "statements", "expression"]
    span: Span
    helpers: bool = True  # Also take the small functions that it calls and that need no stub themselves.


@dataclass
class Cut:
    scope: Scope
    module: Module
    entry: Function | None
    parameters: Sequence[Parameter] = ()  # Those of the entry that are given.
    imports: list[Import] = field(default_factory=list)
    definitions: dict[str, Node] = field(default_factory=dict)  # Functions and values by name, each after its needs.
    classes: dict[Class | None, list[Function | Member]] = field(default_factory=dict)  # None: loose methods.
    constructed: set[Class] = field(default_factory=set)
    renames: dict[Span, str] = field(default_factory=dict)  # Aliases and `module.name`, to the definition's name.
    given: dict[str, None] = field(default_factory=dict)  # Variables of the surrounding function that are inputs.
    nodes: list[Node] = field(default_factory=list)  # Everything in the scope itself.


def span_of(node: Node) -> Span:
    return Span(node.module.path, node.start, node.end)


def is_method(function: Function) -> bool:
    parent = function.parent
    is_stored = isinstance(parent, Assign) and isinstance(parent.target, Field)
    return is_stored or isinstance(parent, Class | Pair)


def scopes(site: Site, is_work: bool, cover: Span | None = None) -> list[Scope]:
    """What to try running, the most faithful first. Each holds the loop, and `cover` if given.

    `is_work` says that the operation shows its defect alone, as a recursive call does not.
    """
    inner = site.loop or site.operation
    module = inner.module
    start, end = (min(inner.start, cover.start), max(inner.end, cover.end)) if cover else (inner.start, inner.end)
    around = [each for each in nodes_around(module, start, end) if isinstance(each, Function) and each.loop is None]
    named = [each for each in reversed(around) if not (site.is_python and each.is_lambda)]
    if site.function and site.loop is None and cover is None and site.function not in named:
        named.insert(0, site.function)
    found = [Scope("function", span_of(each)) for each in named[:2]]
    if site.loop or is_work:
        found.insert(1, Scope("statements", Span(module.path, *statement_range(module, start, end))))
    if site.loop and site.loop.iteration and cover is None:
        found.append(Scope("expression", span_of(site.loop)))
    return [*found, *(Scope(each.form, each.span, helpers=False) for each in found[:2])]


def cut_out(site: Site, scope: Scope) -> Cut | None:
    module = site.project.index.module(scope.span.path)
    if module is None:
        return None
    entry = node_at(module, scope.span.start, scope.span.end, Function) if scope.form == "function" else None
    if entry is None and scope.form == "function":
        return None
    return _Cutter(site, Cut(scope, module, entry, entry.parameters if entry else ())).finish()


class _Cutter:
    def __init__(self, site: Site, cut: Cut) -> None:
        self._names, self._cut, self._is_python = site.project.names, cut, site.is_python
        self._taken: set[Node] = set()
        self._contained: dict[Node, bool] = {}
        spans = [*site.target.helpers, *filter(None, [site.target.function])]
        helpers = [
            node_at(module, at.start, at.end, Function)
            for at in spans
            if (module := site.project.index.module(at.path))
        ]
        if not self._is_inside(site.operation):
            helpers += [site.operation.scope.unit]
        # The function around a loop that runs alone is needed only if the loop calls it.
        self._needed = [each for each in helpers if each and each is not each.home.main]

    def finish(self) -> Cut:
        cut, span = self._cut, self._cut.scope.span
        if cut.entry:
            self._take_function(cut.entry)
            cut.nodes = list(cut.entry.walk())
        else:
            region = cut.module.unit_at(span.start)
            region = region if region and region.start < span.start and span.end <= region.end else cut.module.main
            roots = [node for node in cut.module.nodes_of(region) if self._is_inside(node)]
            cut.nodes = [each for node in roots if not (node.parent and node.parent in roots) for each in node.walk()]
            self._follow(cut.nodes, span)
        for helper in self._needed:
            surrounds = helper.module is cut.module and helper.start <= span.start and span.end <= helper.end
            if not self._is_inside(helper) and (not surrounds or is_method(helper)):
                self._take_function(helper)
        return cut

    def _is_inside(self, node: Node, span: Span | None = None) -> bool:
        span = span or self._cut.scope.span
        return node.module.path == span.path and span.start <= node.start and node.end <= span.end

    def _references(self, nodes: list[Node], span: Span) -> Iterator[Name | Field]:
        """The names in the nodes that get their first value outside them, and the members of imported modules."""
        for node in nodes:
            if isinstance(node, Name):
                definitions = node.variable.definitions if node.variable else ()
                if not (definitions and self._is_inside(definitions[0].node, span)):
                    yield node
            elif isinstance(node, Field) and isinstance(node.owner, This | Name):
                is_member = isinstance(node.owner, This) or isinstance(self._names.symbol(node.owner), Namespace)
                if is_member:
                    yield node

    def _follow(self, nodes: list[Node], span: Span) -> None:
        # A library's loop, such as lodash's `filter`, keeps no node for the name that it is called by.
        callees = (re.match(r"[\w$]*", each.text[:80]) for each in nodes if isinstance(each, Loop) and each.method)
        variables = [nodes[0].module.variables.get(callee[0]) for callee in callees if callee]
        variables += [each.variable for each in nodes if isinstance(each, Name)]
        libraries = (self._library(each) for each in dict.fromkeys(variables))
        self._cut.imports += [
            each for each in libraries if each and each not in self._cut.imports and not self._is_inside(each, span)
        ]
        for reference in self._references(nodes, span):
            if isinstance(reference, Name) and self._library(reference.variable):
                continue
            symbol = self._names.symbol(reference)
            name = self._take(symbol, reference, span) if len(self._taken) < _MOST_DEFINITIONS else None
            if name and name != reference.text:
                self._cut.renames[span_of(reference)] = name
            elif (
                name is None
                and isinstance(reference, Name)
                and reference.variable
                and not reference.variable.is_top_level
            ):
                self._cut.given[reference.id] = None

    def _take(self, symbol: Symbol | None, reference: Name | Field, span: Span) -> str | None:
        """Adds the definition behind a reference if it belongs in the cut, and gives the name that it has there."""
        if isinstance(symbol, Function):
            if symbol in self._needed or symbol in self._taken or self._is_small_helper(symbol):
                return self._take_function(symbol)
        elif isinstance(symbol, Class):
            if symbol.form == "class" and any(each.owner is symbol for each in self._needed):
                if isinstance(reference.parent, Call) and reference.parent.callee is reference:
                    self._take_construction(symbol)
                return symbol.name
        elif isinstance(symbol, Member):
            is_constant = symbol.name.isupper() or "readonly " in symbol.text
            if is_constant and symbol.value and not _is_empty(symbol.value) and self._is_contained(symbol.value, False):
                self._take_member(symbol)
        elif isinstance(symbol, Variable) and (value := self._first_value(symbol, span)):
            if value not in self._taken:
                self._taken.add(value)
                self._follow(list(value.walk()), span_of(value))
                self._cut.definitions.setdefault(symbol.name, value)
            return symbol.name
        return None

    def _take_function(self, function: Function) -> str | None:
        name = function_name(function)
        if function not in self._taken:
            self._taken.add(function)
            dropped = [each for each in function.decorators if not KEPT_DECORATORS.match(each.text)]
            nodes = [each for each in function.walk() if not any(other.holds(each) for other in dropped)]
            self._follow(nodes, span_of(function))
            if is_method(function):
                self._cut.classes.setdefault(function.owner, []).append(function)
            else:
                self._cut.definitions.setdefault(name, function)
        return None if is_method(function) else name

    def _take_member(self, member: Member) -> None:
        if member not in self._taken and member.value and isinstance(member.parent, Class):
            self._taken.add(member)
            self._follow(list(member.value.walk()), span_of(member.value))
            self._cut.classes.setdefault(member.parent, []).append(member)

    def _take_construction(self, owner: Class) -> None:
        self._cut.constructed.add(owner)
        for member in owner.members:
            if member.value and self._is_contained(member.value, False):
                self._take_member(member)
        for method in owner.definitions:
            if isinstance(method, Function) and method.role == "constructor":
                self._take_function(method)

    def _library(self, variable: Variable | None) -> Import | None:
        """The import behind a variable, if the sandbox has that library."""
        definitions = variable.definitions if variable else ()
        node = definitions[0].node if definitions else None
        if isinstance(node, Import) and node.local == "_" and not self._is_python:
            return node  # By long custom lodash, also through a project's own wrapper.
        if not isinstance(node, Import) or self._names.modules(Namespace(node.module, node.source)):
            return None
        package = re.split(r"[./]", node.module.lane.canonical(node.source))[0]
        if self._is_python:
            return node if node.source in PYTHON_MODULES or node.source in PYTHON_PACKAGES else None
        return node if package in JAVASCRIPT_LIBRARIES else None

    def _first_value(self, variable: Variable, span: Span) -> Node | None:
        """The value that a variable surely has when the code starts, if the sandbox can work it out."""
        first = variable.definitions[0] if variable.definitions else None
        assign = first.node if first and not first.steps else None
        if not isinstance(assign, Assign) or assign.op or assign.value is None:
            return None
        value = assign.value
        if variable.is_top_level and (
            variable.function.home is not self._cut.module or self._cut.entry or value.start > span.start
        ):
            if len(variable.definitions) > 1 or _is_empty(value):  # An empty container is filled from elsewhere.
                return None
        elif any(assign.end <= use.start < span.start for use in variable.uses) and not _is_fixed(variable, value):
            return None
        return value if self._is_contained(value, self._cut.scope.helpers) else None

    def _is_small_helper(self, function: Function) -> bool:
        return self._cut.scope.helpers and not is_method(function) and self._is_contained(function, True)

    def _is_contained(self, node: Node, may_call: bool) -> bool:
        """Whether the code is short, and runs with nothing but the language and other such code."""
        if not may_call and any(call.args for call in node.find(Call)):
            return False
        if node not in self._contained:
            self._contained[node] = True  # For a function that calls itself.
            self._contained[node] = (
                len(self._contained) < 4 * _MOST_DEFINITIONS
                and node.end - node.start <= _LONGEST_HELPER
                and not _ENVIRONMENT.search(node.text)
                and not any(node.find(This))
                and all(self._is_known(each, node) for each in self._references(list(node.walk()), span_of(node)))
            )
        return self._contained[node]

    def _is_known(self, reference: Name | Field, user: Node) -> bool:
        symbol = self._names.symbol(reference)
        root = reference.owner if isinstance(reference, Field) else reference
        if isinstance(root, Name) and self._library(root.variable):
            return True
        if isinstance(symbol, Function):
            return self._is_small_helper(symbol)
        if isinstance(symbol, Variable):
            return self._first_value(symbol, span_of(user)) is not None
        if isinstance(reference, Field):
            return False
        return reference.variable is None and reference.id in (
            _PYTHON_GLOBALS if self._is_python else _JAVASCRIPT_GLOBALS
        )


def function_name(function: Function) -> str:
    """The name that the cut binds a function to."""
    parent = function.parent
    if isinstance(parent, Assign) and isinstance(parent.target, Name):
        return parent.target.id
    return function.name if re.fullmatch(r"[\w$]+", function.name) else "__entry__"


def _is_empty(value: Node) -> bool:
    return (
        not value.items
        if isinstance(value, Collection)
        else isinstance(value, Call) and not any(value.find(Collection)) and not value.args
    )


def _is_fixed(variable: Variable, value: Node) -> bool:
    """Whether the variable is assigned once, to something that its uses cannot change."""
    return len(variable.definitions) == 1 and not any(isinstance(each, Collection | Call) for each in value.walk())
