"""The census of a thing that a person names, which may be a file or a folder."""

import re
from collections.abc import Iterator
from posixpath import basename

from scanners.index.symbols import Symbol
from scanners.index.texts import Role, role_of
from scanners.index.written import is_comment, module_word, nodes_at
from scanners.lanes import lane_name
from scanners.lanes.tree import Import
from scanners.resolve.names import submodule
from scanners.usage.census import Censuses
from scanners.usage.definitions import Definitions
from scanners.usage.uses import Census, Use

_LONGEST_LINE = 300
_NEARBY_LINES = 8


def find_uses(code: Definitions, symbol: Symbol, roles: tuple[Role, ...], budget: int) -> Census:
    """`budget` is the bytes of source that may be parsed."""
    censuses, definition = Censuses(code, budget), code.definition(symbol)
    if definition:
        return censuses.of(definition, roles)
    census = Census()
    census.others = [use for use in _of_path(censuses, symbol, roles, census) if not symbol.spans(use.path, 0)]
    return census


def likely_uses(code: Definitions, symbol: Symbol, census: Census) -> list[Use]:
    """A match of a common name measures the word, so it counts only where its owner has just been named."""
    is_distinctive, owner = code.has_distinctive_name(symbol), symbol.owner.lower()

    def is_near_owner(use: Use) -> bool:
        before = code.files.lines(use.path)[max(0, use.line - _NEARBY_LINES) : use.line]
        return module_word(use.path) == owner or owner.encode() in b" ".join(before).lower()

    matches = (use for use in census.uses if use.kind != "comment")
    return [use for use in matches if use.resolved or is_distinctive or (owner and is_near_owner(use))]


def _of_path(censuses: Censuses, symbol: Symbol, roles: tuple[Role, ...], census: Census) -> Iterator[Use]:
    files, word = censuses.code.files, module_word(symbol.path)
    as_path = re.compile(rf"[/.'\"]{re.escape(word)}(?:['\"/:]|\.\w)|{re.escape(basename(symbol.path))}\b")
    for path in sorted(files.containing(word, *roles), key=lambda path: role_of(path) != "code"):
        is_source = role_of(path) in ("code", "test", "migration") and lane_name(path) is not None
        module = censuses.module(path, censuses.budget) if is_source else None
        census.unparsed += [path] * (is_source and not module and censuses.spent > censuses.budget)
        for offset, line in files.occurrences(word, path):
            imports = [each for each in nodes_at(module, offset) if isinstance(each, Import)] if module else []
            if any(_leads_to(censuses.code, each, symbol) for each in imports):
                yield Use("import", path, line, resolved=True)
            elif not imports and as_path.search(files.line(path, line)[:_LONGEST_LINE]):
                yield Use("comment" if is_comment(files.content(path), offset) else "text", path, line)


def _leads_to(code: Definitions, node: Import, symbol: Symbol) -> bool:
    module, sources = node.module, (node.source, submodule(node.source, node.member or ""))
    paths = (path for source in sources for path in module.lane.locate(code.project.index.layout, module.path, source))
    return any(symbol.spans(path, 0) for path in paths)
