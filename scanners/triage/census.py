"""Accounts for every place where a name is written.

The search starts from the text and not from the tree, so a use that no lane models is still seen. A place is left out
only when it provably means something else.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import basename, dirname

from scanners.lanes.binding import Variable
from scanners.lanes.module import Module, word_offsets
from scanners.lanes.tree import Assign, Block, Call, Class, Constant, Field, Import, Name, Node, Pair, Parameter, This
from scanners.resolve.names import Namespace
from scanners.triage.code import Code
from scanners.triage.files import LIVE, Role, role_of
from scanners.triage.symbols import Symbol, Use, UseKind

_COMMENT = re.compile(rb"^\s*(?:#[ #]|//|/\*|\* )|\s(?:#|//) ")
_LONGEST_LINE = 300
_NEARBY_LINES = 8


@dataclass(frozen=True)
class Census:
    uses: tuple[Use, ...]
    complete: bool  # False when production files were matched as text only, to stay within the budget.


def find_uses(code: Code, symbol: Symbol, roles: tuple[Role, ...], budget: int) -> Census:
    """`budget` is the bytes of source that may be parsed."""
    search = _FileSearch(code, symbol, budget) if symbol.is_path else _SymbolSearch(code, symbol, budget)
    uses = {use for use in search.run(roles) if not (symbol.is_path and symbol.spans(use.path, 0))}
    return Census(tuple(sorted(uses, key=lambda use: (use.path, use.line, use.kind, use.resolved))), search.complete)


def likely_uses(code: Code, symbol: Symbol, census: Census) -> list[Use]:
    """A match of a common name measures the word, so it counts only where its owner has just been named."""
    is_distinctive, owner = code.has_distinctive_name(symbol), symbol.owner.lower()

    def is_near_owner(use: Use) -> bool:
        before = code.files.lines(use.path)[max(0, use.line - _NEARBY_LINES) : use.line]
        return module_word(use.path) == owner or owner.encode() in b" ".join(before).lower()

    matches = (use for use in census.uses if use.kind != "comment")
    return [use for use in matches if use.resolved or is_distinctive or (owner and is_near_owner(use))]


def module_word(path: str) -> str:
    """The word by which an import names the file."""
    stem = basename(path).partition(".")[0]
    return basename(dirname(path)) or stem if stem in ("index", "__init__", "mod") else stem or basename(path)


class _Search:
    def __init__(self, code: Code, symbol: Symbol, budget: int) -> None:
        self.code, self.symbol, self.budget = code, symbol, budget
        self.project, self.files = code.project, code.files
        self.complete = True

    def modules(self, word: str, roles: tuple[Role, ...]) -> Iterator[tuple[str, Module | None]]:
        """The files that hold the word, the likeliest users first, parsed while the budget lasts."""
        hint = (self.symbol.owner or module_word(self.symbol.path)).encode(errors="replace")

        def rank(path: str) -> tuple[bool, bool, bool]:
            return path != self.symbol.path, role_of(path) not in LIVE, hint not in self.files.content(path)

        for path in sorted(self.files.containing(word, *roles), key=rank):
            is_source = role_of(path) in ("code", "test", "migration")
            if is_source and self.budget <= 0:
                self.complete &= role_of(path) != "code"
            module = self.project.index.module(path) if is_source and self.budget > 0 else None
            self.budget -= len(module.source) if module else 0
            yield path, module


class _SymbolSearch(_Search):
    def run(self, roles: tuple[Role, ...]) -> Iterator[Use]:
        name = self.symbol.name
        self.exported_as: set[str] = set()
        self.inherited = self.code.overridden(self.symbol)
        for path, module in self.modules(name, roles):
            if module:
                yield from self._in_module(module)
            elif self.complete or role_of(path) != "code":
                yield from (Use("text", path, line) for _, line in self.files.occurrences(name, path))
        # An importer of `default`, or of an export under another name, need never write the definition's own.
        for word in sorted(self.exported_as - {name}):
            for _, module in self.modules(word, tuple(role for role in roles if role in ("code", "test"))):
                yield from self._under_aliases(module, module.imports) if module else ()

    def _in_module(self, module: Module) -> Iterator[Use]:
        name = self.symbol.name
        accounted = self.code.outline(module).declarations(name)
        for node in module.mentions(name):
            offset = _name_offset(node, name)
            if offset not in accounted and (use := self._mention(node, offset)):
                yield use
            accounted.add(offset)
        for offset in word_offsets(module.source, name.encode()):
            if offset not in accounted:
                yield from self._unmodelled(module, offset)
        for exported, target in module.exports.items():
            if exported != name and not self.symbol.owner and self._exports_it(target):
                self.exported_as.add(module_word(module.path) if exported == "default" else exported)

    def _exports_it(self, target: Node) -> bool:
        names = self.project.names
        return self._is_it(names.imported(target) if isinstance(target, Import) else names.symbol(target) or target)

    def _is_it(self, meaning: object) -> bool:
        if found := self.code.symbol_of(meaning):
            return found == self.symbol
        # `export default observer(Page)` stands for what it wraps.
        if isinstance(meaning, Call) and meaning.module.path == self.symbol.path:
            return any(self._is_it(self.project.names.symbol(each) or each) for each in meaning.args)
        return False

    def _mention(self, node: Name | Field, offset: int) -> Use | None:
        meaning = self.project.calls.meaning(node)
        if meaning is None and isinstance(node, Field):
            meaning = self._instance_field(node)
        if self._is_it(meaning):
            return self._use(node, offset, resolved=True)
        return self._use(node, offset, resolved=False) if self._may_be_it(node, meaning) else None

    def _instance_field(self, node: Field) -> Node | None:
        """A field that its class declares only by assigning to it."""
        cls = self.project.types.declared(node.owner).cls
        declared = self.code.declared_in(list(self.project.names.lineage(cls)), node.name) if cls else []
        return self.code.node(declared[0]) if declared else None

    def _may_be_it(self, node: Name | Field, meaning: object) -> bool:
        if meaning is None:
            # A name imported from elsewhere is no member of a class.
            return not (self.symbol.owner and isinstance(node, Name) and node.variable)
        other = self.code.symbol_of(meaning)
        if other is None:
            return not isinstance(meaning, Variable | Namespace | Class) and not isinstance(node, Name)
        if isinstance(node, Field) and isinstance(node.owner, This) and node.owner.inherited:
            return False
        if self.symbol.kind == "field" and self.symbol in self.code.overridden(other):
            return True
        # A call to the member that this one overrides, or to an interface's, may run this one.
        owner = self.code.owner(other)
        return other in self.inherited or bool(self.symbol.owner and owner and owner.form == "interface")

    def _use(self, node: Name | Field, offset: int, *, resolved: bool) -> Use:
        module, parent = node.module, node.parent
        kind: UseKind = "read"
        if isinstance(parent, Call) and parent.callee is node:
            kind = "call"
        elif isinstance(parent, Assign) and parent.target is node:
            kind = "write"
        elif any(each in (node, parent) for each in module.exports.values()):
            kind = "import"
        return self._at(kind, module, offset, resolved=resolved)

    def _at(self, kind: UseKind, module: Module, offset: int, *, resolved: bool = False) -> Use:
        line = module.line_at(offset)
        return Use(kind, module.path, line, resolved, self.code.symbol_at(module.path, line))

    def _unmodelled(self, module: Module, offset: int) -> Iterator[Use]:
        """An import, a string, a comment, a type, a key or a named argument."""
        around = nodes_at(module, offset)
        innermost = min(reversed(around), key=lambda each: each.end - each.start, default=None)
        name = self.symbol.name
        if isinstance(innermost, Constant):
            is_key = isinstance(innermost.parent, Pair) and innermost.parent.key is innermost
            is_docstring = isinstance(innermost.parent, Block) and not is_key
            is_listed = any(isinstance(each, Assign) and each.target.text == "__all__" for each in around)
            yield self._at("comment" if is_docstring else "import" if is_listed else "string", module, offset)
        elif is_comment(module.source, offset):
            yield self._at("comment", module, offset)
        elif imports := [each for each in around if isinstance(each, Import)]:
            yield from self._imports(module, offset, imports)
        elif isinstance(innermost, Parameter) and innermost.name == name:
            return
        elif self.symbol.kind == "class" and (meaning := self.project.names.global_name(module, name)):
            yield from [self._at("read", module, offset, resolved=True)] * self._is_it(meaning)
        else:
            yield self._at("text", module, offset)

    def _imports(self, module: Module, offset: int, imports: list[Import]) -> Iterator[Use]:
        name = self.symbol.name
        named = [each for each in imports if name in (each.member, each.local.strip("<>"))]
        meanings = [self.project.names.imported(each) for each in named]
        if any(map(self._is_it, meanings)):
            yield self._at("import", module, offset, resolved=True)
            yield from self._under_aliases(module, named)
        elif None in meanings:
            yield self._at("import", module, offset)

    def _under_aliases(self, module: Module, imports: list[Import]) -> Iterator[Use]:
        words = (self.symbol.name, *self.exported_as)
        for each in imports:
            is_candidate = each.member in words or any(word in each.source for word in words)
            if is_candidate and each.local != self.symbol.name and self._is_it(self.project.names.imported(each)):
                yield self._at("import", module, each.start, resolved=True)
                for node in module.mentions(each.local):
                    if self._is_it(self.project.calls.meaning(node)):
                        yield self._use(node, _name_offset(node, each.local), resolved=True)


class _FileSearch(_Search):
    def run(self, roles: tuple[Role, ...]) -> Iterator[Use]:
        word = module_word(self.symbol.path)
        as_path = re.compile(rf"[/.'\"]{re.escape(word)}(?:['\"/:]|\.\w)|{re.escape(basename(self.symbol.path))}\b")
        for path, module in self.modules(word, roles):
            for offset, line in self.files.occurrences(word, path):
                imports = [each for each in nodes_at(module, offset) if isinstance(each, Import)] if module else []
                if any(map(self._leads_here, imports)):
                    yield Use("import", path, line, resolved=True)
                elif not imports and as_path.search(self.files.line(path, line)[:_LONGEST_LINE]):
                    yield Use("comment" if is_comment(self.files.content(path), offset) else "text", path, line)

    def _leads_here(self, node: Import) -> bool:
        module = node.module
        inner = f"{node.source}{'' if node.source.endswith('.') else '.'}{node.member}"
        paths = (
            path
            for source in (node.source, inner)
            for path in module.lane.locate(self.project.index.layout, module.path, source)
        )
        return any(self.symbol.spans(path, 0) for path in paths)


def _name_offset(node: Name | Field, name: str) -> int:
    offsets = list(word_offsets(node.module.source, name.encode(), max(node.start, node.end - _LONGEST_LINE), node.end))
    return offsets[-1] if offsets else node.start


def nodes_at(module: Module, offset: int) -> list[Node]:
    unit = module.unit_at(offset)
    regions = [unit] if unit else [each for each in module.classes if each.start <= offset < each.end]
    return [
        node
        for region in (module.main, *regions)
        for node in module.nodes_of(region)
        if node.start <= offset < node.end
    ]


def is_comment(source: bytes, offset: int) -> bool:
    return _COMMENT.search(source[max(0, offset - _LONGEST_LINE) : offset].rpartition(b"\n")[2]) is not None
