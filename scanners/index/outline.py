"""The definitions of one file. A class's fields are costly to lower, so they are read when first needed."""

from collections.abc import Iterable, Iterator

from scanners.index.symbols import Symbol, SymbolKind
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Assign, Call, Class, Constant, Field, Function, Node, Pair, This


class Outline:
    def __init__(self, module: Module) -> None:
        self.module = module
        self.nodes: dict[Symbol, Node] = {}
        self._symbols: dict[Node | Variable, Symbol] = {}  # Overloads and setters share a symbol.
        self._by_name: dict[tuple[Node | None, str], Symbol] = {}
        self._name_offsets: set[int] = set()
        self._unread = dict.fromkeys(module.classes)
        for each in module.classes:
            if each.name and each.form != "extension":
                self._add("class", each.name, each, each.parent if isinstance(each.parent, Class) else None)
        for unit in module.units:
            if name := unit.name or label_of(unit):
                self._add("function", name, unit, unit.owner)
        for name, variable in module.variables.items():
            if variable.definitions and isinstance(assign := variable.definitions[0].node, Assign):
                self._add("variable", name, assign, key=variable)

    def everything(self) -> list[Symbol]:
        self._read_fields(self.module.classes)
        return sorted(self.nodes, key=lambda each: each.line)

    def named(self, name: str) -> list[Symbol]:
        """A constructor that bears its class's name is left to the class."""
        self._read_fields_near(name)
        found = (each for each in self.nodes if each.name == name and (each.owner, each.kind) != (name, "function"))
        return sorted(found, key=lambda each: each.line)

    def nested(self, name: str) -> Iterator[Symbol]:
        """Functions inside functions, which join the outline only when they are asked for."""
        for unit in dict.fromkeys(map(self.module.unit_at, word_offsets(self.module.source, name.encode()))):
            for node in unit.find(Function) if unit else ():
                if node.name == name and node is not unit:
                    self._add("function", name, node, unit)
                    yield self._symbols[node]

    def member(self, owner: Class, name: str) -> Symbol | None:
        self._read_fields_near(name)
        return self._by_name.get((owner, name))

    def symbol_of(self, definition: Node | Variable) -> Symbol | None:
        if definition not in self._symbols and isinstance(definition, Node):
            self._read_fields(each for each in definition.ancestors() if isinstance(each, Class))
        return self._symbols.get(definition)

    def at(self, line: int) -> Symbol | None:
        """The innermost definition around the line."""
        found = self._innermost(line)
        if found and isinstance(node := self.nodes[found], Class) and line != found.line and node in self._unread:
            self._read_fields([node])
            return self._innermost(line)
        return found

    def declarations(self, name: str) -> set[int]:
        """Holds each offset at which the name is declared rather than used."""
        self._read_fields_near(name)
        return set(self._name_offsets)

    def _innermost(self, line: int) -> Symbol | None:
        around = (each for each in self.nodes if each.first_line <= line <= each.end_line and not self._is_set(each))
        return min(around, key=lambda each: (each.end_line - each.first_line, -each.first_line), default=None)

    def _is_set(self, symbol: Symbol) -> bool:
        """Whether it is a field that only an assignment in a constructor declares."""
        return symbol.kind == "field" and isinstance(self.nodes[symbol], Assign)

    def _read_fields_near(self, name: str) -> None:
        units = ((at, self.module.unit_at(at)) for at in word_offsets(self.module.source, name.encode()))
        offsets = [at for at, unit in units if unit is None or unit.role == "constructor"] if self._unread else []
        self._read_fields([each for each in self._unread if any(each.start < at < each.end for at in offsets)])

    def _read_fields(self, classes: Iterable[Class]) -> None:
        for owner in classes:
            if owner in self._unread:
                del self._unread[owner]
                for name, node in _fields(owner):
                    if not isinstance(node, Assign) or (owner, name) not in self._by_name:
                        self._add("field", name, node, owner)

    def _add(
        self,
        kind: SymbolKind,
        name: str,
        node: Node,
        owner: Class | Function | None = None,
        key: Variable | None = None,
    ) -> None:
        module, whole = self.module, _with_binding(node) if isinstance(node, Function) else node
        decorators = getattr(node, "decorators", ())
        offsets = word_offsets(module.source, name.encode(), module.offset_of(whole.line), whole.end)
        offset = next((at for at in offsets if not any(each.start <= at < each.end for each in decorators)), node.start)
        first = min(each.line for each in (whole, *decorators))
        symbol = Symbol(
            kind, name, module.path, module.line_at(offset), first, whole.end_line, owner.name if owner else ""
        )
        # Methods of two object literals are not one function, whatever their names.
        if not isinstance(node.parent, Pair | Call):
            symbol = self._by_name.setdefault((owner, name), symbol)
        self.nodes.setdefault(symbol, node)
        self._symbols[key or node] = symbol
        if not self._is_set(symbol):
            self._name_offsets.add(offset)


def _fields(owner: Class) -> Iterator[tuple[str, Node]]:
    yield from ((member.name, member) for member in owner.members)
    for method in owner.definitions:
        if isinstance(method, Function) and method.role == "constructor":
            yield from ((each.name, each) for each in method.parameters if each.is_field)
            for assign in method.find(Assign):
                if isinstance(assign.target, Field) and isinstance(assign.target.owner, This):
                    yield assign.target.name, assign


def label_of(function: Function) -> str:
    """What a handler with no name goes by: the string that it is registered under, or the key that holds it."""
    holder = _with_binding(function)
    if isinstance(holder, Call):
        return str(getattr(holder.args[0], "value", ""))
    return holder.name or "" if isinstance(holder, Pair) else ""


def _with_binding(function: Function) -> Node:
    """For `const f = memo(() => …)` the whole statement, and for `app.get("/", () => …)` the call."""
    for outer in [] if function.declares or function.owner else list(function.ancestors())[:3]:
        first = outer.args[0] if isinstance(outer, Call) and outer.args and not function.name else None
        if isinstance(outer, Assign | Pair) or (isinstance(first, Constant) and isinstance(first.value, str)):
            return outer
    return function
