"""Where the structure that a walk goes over comes from."""

from collections.abc import Iterator
from itertools import islice, product

from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.normal import form_of, said_by
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Call,
    Class,
    Constant,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    This,
)
from scanners.resolve.bodies import emitted, own_nodes
from scanners.resolve.calls import is_own_call
from scanners.resolve.flow import always_exits, loops_around, runner
from scanners.resolve.frames import Value
from scanners.resolve.variables import OWN, Write
from scanners.size.evidence import UNKNOWN, Origin, Size, Source, largest, unknown
from scanners.size.tracing import GLANCE

_MOST_STEPS = 20
_MOST_TRACES = 12
_SHAPE_TEST = r"(?i)^_?(is|has)_?\w*(tree|forest|acyclic|dag|cycle)"


def source_of(walk: Traversal, project: Project) -> Size:
    """The size of the table that is looked up in; else of the first node, or of the text that is consumed."""
    tables = filter(None, (_table(each.node) for each in walk.moves if each.kind in ("lookup", "ask")))
    sizes = [project.sizes.of(each) for each in tables]
    if not sizes and walk.subject is not None:
        sizes = [project.sizes.of(walk.subject, steps=steps, effort=2 * GLANCE) for steps in ((), (ELEMENT,))]
    if not sizes and walk.edge == "none":
        sizes = [project.sizes.of(each, effort=2 * GLANCE) for each in _read_by(walk, project)]
    if not sizes and walk.function.owner is not None and walk.function.home.lane.overflow_is_fatal:
        sizes = _of_own_fields(walk.function, walk.function.owner, project)
    return largest([each for each in sizes if each.stored] or sizes) if sizes else UNKNOWN


def _of_own_fields(method: Function, owner: Class, project: Project) -> list[Size]:
    """What the callers' objects hold, first in the fields that the method itself reads."""
    read = {said_by(each) for each in own_nodes(method)}
    fields = sorted((each.name for each in owner.members), key=lambda name: name not in read)
    objects = [call.receiver for call in project.calls.callers(method) if call.receiver and runner(call) is not method]
    asked = islice(product(fields, objects), _MOST_TRACES)
    sizes = [project.sizes.of(each, steps=(name,)) for name, each in asked]
    return sizes + [unknown(method, Source.TOO_FAR)] * (len(fields) * len(objects) > _MOST_TRACES)


def follows_own_table(walk: Traversal) -> bool:
    """Whether every link is looked up in a table that the walking function makes and fills itself."""
    tables = [_table(each.node) for each in walk.moves if each.kind == "lookup"]
    variables = [each.variable if isinstance(each, Name) else None for each in tables]
    made = [
        each.definitions[0].node if each and each.definitions and not each.is_top_level else None for each in variables
    ]
    return bool(made) and all(isinstance(each, Assign) and not isinstance(each.value, Name | Field) for each in made)


def copies_links(walk: Traversal, project: Project) -> bool:
    """Whether its table takes every link that it is given, unlike a search's, which takes each node once."""
    tables = filter(None, (_table(each.node) for each in walk.moves if each.kind == "lookup"))
    writes = [write for table in tables for write in project.variables.writes_to(table) if write.effect == "add"]
    return bool(writes) and all(_is_plain_copy(each) for each in writes)


def _is_plain_copy(write: Write) -> bool:
    loops = list(loops_around(write.node))
    is_untested = bool(loops) and all(each.source for each in loops) and not next(loops[-1].find(If), None)
    is_link = (
        isinstance(write.value, Name | Field) and write.key is not None and form_of(write.key) != form_of(write.value)
    )
    return is_untested and is_link


def compresses_path(walk: Traversal, project: Project) -> bool:
    """Whether a recursion stores its result back as the link that it followed, as union-find does."""
    tables = filter(None, (_table(each.node) for each in walk.moves if each.kind == "lookup"))
    stored = (write.value for table in tables for write in project.variables.writes_to(table) if write.value)
    return not walk.branches and any(walk.site in project.flow.values(each) for each in stored)


def shape_check(walk: Traversal) -> Node | None:
    """A test by which the function that holds the walk refuses what is not a tree."""
    holders = (each for each in (walk.function, *walk.function.ancestors()) if isinstance(each, Function))
    nodes = (node for each in holders if walk.function.unit.holds(each) for node in own_nodes(each))
    tests = (each for each in nodes if isinstance(each, If) and always_exits(each.then))
    return next(
        (each.test for each in tests if any(matches(_SHAPE_TEST, one.name) for one in each.test.find(Call))), None
    )


def is_parser(walk: Traversal, project: Project) -> bool:
    is_guessed = walk.cycle is None or any(hop.guessed for hop in walk.route)
    return not is_guessed and next(_read_by(walk, project), None) is not None


def _read_by(walk: Traversal, project: Project) -> Iterator[Node]:
    """What a recursion consumes, itself or through its own object's helpers, such as `advance`."""
    functions = walk.cycle.functions if walk.cycle else [walk.function]
    nodes = [
        each for function in functions for each in own_nodes(function) if isinstance(each, Name) or is_own_call(each)
    ]
    called = filter(None, (project.calls.callee(each) for each in nodes if isinstance(each, Call)))
    getters = (
        each for each in map(project.names.symbol, nodes) if isinstance(each, Function) and each.role == "getter"
    )
    consumed = (
        each for function in dict.fromkeys([*functions, *called, *getters]) for each in _consumed(function, project)
    )
    yield from {form_of(each): each for each in consumed}.values()


def _table(lookup: Node) -> Node | None:
    if isinstance(lookup, Index):
        return lookup.owner
    if isinstance(lookup, Call) and matches(lookup.module.lane.frameworks.file_reads, chain(lookup)):
        return lookup
    return lookup.receiver if isinstance(lookup, Call) else lookup.source if isinstance(lookup, Loop) else lookup


def _consumed(parser: Function, project: Project) -> Iterator[Node]:
    """What a function reads piece by piece, where that outlives the call: a parser's text or tokens."""
    for node in own_nodes(parser):
        use = project.library.does(node, Op.TAKE, Op.TAKE_FRONT, Op.GET)
        if use and use.op is Op.GET and not (use.operand and next(use.operand.find(This), None)):
            continue  # A lookup by key, not at the object's own position.
        is_read = isinstance(node, Index) and not isinstance(node.key, Constant)
        whole = use.subject if use else node.owner if is_read and isinstance(node, Index) else None
        access = project.variables.access(whole)
        is_own = access is not None and access.root == OWN
        if whole and (is_own or any(isinstance(each, Parameter | This) for each in project.variance.inputs(whole))):
            yield whole


def column_of(rows: Size) -> str:
    """The column that a lookup table was read from: `pluck("parent_id", "id")`."""
    ancestors = rows.place.ancestors() if rows.place else ()
    statement = next((each for each in ancestors if isinstance(each, Assign)), None)
    steps = steps_of(statement.value if statement else rows.place)
    names = (each.value for step in steps for each in step.args if isinstance(each, Constant))
    return next((name for name in names if isinstance(name, str) and name != "id" and name.isidentifier()), "")


def filing_key(walk: Traversal, project: Project) -> str:
    """The link that a lookup table was made from: `parent_id` in `children[row.parent_id].append(row.id)`."""
    trail = [Value(table) for each in walk.moves if each.kind == "lookup" and (table := _table(each.node))]
    filings: list[Node] = []
    for value in trail:
        node = value.node
        if isinstance(node, Loop) and node.iteration and node.iteration.returns is Kind.MAP:
            filings += emitted(node)
        elif access := project.variables.access(node):
            filings += (each.node for _, each in project.variables.writes(access, node) if each.effect == "add")
        onward = (each for each in project.provenance.upstream(value) if each not in trail)
        trail.extend(onward if len(trail) < _MOST_STEPS else ())
    parts = (
        part for each in filings for name in each.walk() for one in project.flow.values(name) for part in one.walk()
    )
    fields = (each for each in parts if isinstance(each, Field) and getattr(each.parent, "callee", None) is not each)
    names = list(
        dict.fromkeys(each.name for each in fields if each.name.lower() != "id" and not isinstance(each.owner, This))
    )
    keys = [each for each in names if project.relations.self_key(each, walk.function.home.lane)] or names
    return keys[0] if len(keys) == 1 else ""


def steps_taken(walk: Traversal, project: Project) -> tuple[Node, Size]:
    """The counter that ends a recursion first, and its range: where it starts, or what it is compared with."""
    ranges: list[tuple[Node, Size]] = []
    for counter in walk.counters:
        name = counter.target
        uses = name.variable.uses if isinstance(name, Name) and name.variable else []
        compared = filter(None, (project.library.comparison(use.parent) for use in uses if use.parent))
        limits = [each for left, _, right in compared for each in (left, right) if each not in uses]
        limits = limits or [use.parent.owner for use in uses if isinstance(use.parent, Index) and use.parent.key is use]
        size = largest(project.sizes.of(each) for each in (counter, *limits))
        if limits or not size.is_small:
            ranges.append((name, size))
    return min(ranges, key=lambda each: each[1].rank, default=(walk.site, UNKNOWN))


def is_supplied(walk: Traversal, source: Size) -> bool:
    """Whether the structure is data, or a caller hands it straight to the walking function."""
    is_handed = isinstance(source.place, Parameter) and source.place.scope is walk.function.unit and not source.built
    is_guess = any(hop.guessed for hop in walk.route)
    return source.is_open and not source.indirect and (source.origin is Origin.DATA or is_handed) and not is_guess
