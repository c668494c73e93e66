"""The size of what a program reads from disk: the files in a folder, and a file that it saved itself."""

from collections.abc import Hashable, Iterator

from scanners.index.patterns import chain, matches
from scanners.lanes.normal import form_of
from scanners.lanes.tree import Binary, Call, Constant, Field, Name, Node, Template
from scanners.resolve.facts import CodeFacts
from scanners.resolve.frames import Value
from scanners.size.evidence import Origin, Size, Source

_NEAREST = 30  # A path that is not recognised within these steps stays as doubtful as any other.


def on_disk(call: Call, project: CodeFacts) -> Size | None:
    tables, name = call.module.lane.frameworks, chain(call)
    is_listing = matches(tables.listings, name)
    if not (is_listing or matches(tables.file_reads, name)) or project.calls.callee(call):
        return None
    paths = [each for each in (*call.args[:1], call.receiver) if each]
    if any(_is_beside_the_code(each, project) for each in paths):
        return Size(Origin.CODE, place=call, source=Source.OWN_FILES) if is_listing else None
    if is_listing:
        return Size(Origin.DATA, place=call, source=Source.LISTING, indirect=not matches(tables.deep_listings, name))
    read = _spellings(_path_of(call), project)
    is_saved = any(read & _spellings(_path_of(each), project) for each in _writes_beside(call))
    return Size(Origin.DATA, place=call, source=Source.SAVED) if is_saved else None


def _path_of(call: Call) -> Node | None:
    """A method of a path object takes no path: `path.read_text()`."""
    is_module = isinstance(call.receiver, Name) and call.receiver.id in call.module.import_names
    is_method = call.receiver is not None and not is_module and call.name.endswith(("_text", "_bytes"))
    return call.receiver if is_method else next(iter(call.args), None)


def _writes_beside(read: Call) -> Iterator[Call]:
    module = read.module
    tables = module.lane.frameworks
    for call in (each for unit in (module.main, *module.units) for each in module.nodes_of(unit) if type(each) is Call):
        mode = call.args[1].value if len(call.args) > 1 and isinstance(call.args[1], Constant) else None
        is_opened_to_write = call.name == read.name and mode in ("w", "wb", "wt", "a", "ab")
        if is_opened_to_write or matches(tables.file_writes, chain(call)):
            yield call


def _spellings(path: Node | None, project: CodeFacts) -> set[Hashable]:
    values = project.provenance.trail(Value(path), _NEAREST) if path else ()
    return {form_of(each.node) for each in values if not each.steps and not _is_null(each.node)}


def _is_null(node: Node) -> bool:
    return isinstance(node, Constant) and not node.value


def _is_beside_the_code(path: Node, project: CodeFacts) -> bool:
    pending = [path]
    for node in pending:
        if matches(node.module.lane.frameworks.own_paths, chain(node)):
            return True
        parts = node.children() if isinstance(node, Call | Binary | Template | Field) else ()
        onward = (*filter(None, parts), *(each.node for each in project.provenance.upstream(Value(node), False)))
        pending += [each for each in onward if each not in pending][: _NEAREST - len(pending)]
    return False
