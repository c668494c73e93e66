"""Work inside one function that nothing needs: a value that is never read, and a count of rows that are at hand."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence

from scanners.index.patterns import steps_of
from scanners.index.symbols import cite
from scanners.intent.model import Smell, accidental, unknown
from scanners.intent.study import Part, Study
from scanners.intent.wording import ticked
from scanners.lanes.dialect import dialect_of
from scanners.lanes.normal import form_of
from scanners.lanes.tables import words
from scanners.lanes.tree import Assign, Block, Call, Collection, Constant, Function, Loop, Name, Node, Switch, Try
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import within
from scanners.usage.reading import is_hidden, reads_of

_COUNTS = words("count countDocuments getCount")
_FETCHES = words("all list find findAll findMany getMany to_a toArray")
_KEEPS_THE_ROWS = words("order_by orderBy select_related prefetch_related options only defer")
_SHAPING_KEYS = words("order orderBy select attributes transaction")
_DECLARERS = words("const let var")


def wasted_parts(study: Study, function: Function) -> Iterator[Part]:
    nodes = own_nodes(function) if dialect_of(function).is_modelled else ()
    for node in nodes:
        if isinstance(node, Assign) and _is_dead_store(study, node):
            has_effect = bool(node.value and any(node.value.find(Call)))
            claim = f"Nothing reads the value that it gives {ticked(node.target.text)}."
            judgement = accidental(Smell.UNREAD, claim + " Keep any effect of computing it." * has_effect, cite(node))
            yield Part(f"step at line {node.line}", "step", node, judgement, [node] * (not has_effect))
        elif isinstance(node, Call) and node.name in _COUNTS and (fetch := _fetch_of_the_same_rows(study, node, nodes)):
            reason = f"It counts the rows that line {fetch.line} fetches. Their length would do, if they cannot change."
            yield Part(f"step at line {node.line}", "step", node, unknown(reason, cite(fetch), smell=Smell.SECOND_PASS))


def _is_dead_store(study: Study, store: Assign) -> bool:
    variable = store.target.variable if isinstance(store.target, Name) else None
    if not (variable and store.value and variable.name.strip("_")) or store.op or not _is_plain_statement(store):
        return False
    if variable.function is not store.scope or is_hidden(variable):
        return False
    reads = reads_of(variable)
    # An error, or a case that falls through, takes paths that the flow graph lacks.
    jumps = (each for use in variable.uses for each in within(use, variable.function) if isinstance(each, Try | Switch))
    is_placeholder = isinstance(store.value, Constant | Collection) and not store.value.children()
    if reads and (is_placeholder or any(jumps)):
        return False
    return not any(each.node is store for read in reads for each in study.project.flow.reaching(read))


def _is_plain_statement(store: Assign) -> bool:
    """It is no binding of `with`, `using` or a handler, and its value is not used."""
    module, parent = store.module, store.parent
    lead = module.source[module.offset_of(store.target.line) : store.target.start].decode(errors="replace").strip()
    return isinstance(parent, Block) and (not lead or lead in _DECLARERS)


def _fetch_of_the_same_rows(study: Study, counting: Call, nodes: Sequence[Node]) -> Node | None:
    flow, counted = study.project.flow, _rows_of(counting)
    is_query = counting.receiver and (not counting.args or isinstance(counting.args[0], Collection))
    for node in nodes if is_query else ():
        is_fetch = (isinstance(node, Call) and node.name in _FETCHES) or (isinstance(node, Loop) and node.source)
        if not is_fetch or getattr(node.parent, "owner", None) is node:  # A further step may narrow it.
            continue
        if not counting.holds(node) and _rows_of(node) == counted and flow.can_follow(node, counting):
            names = [each for each in counting.find(Name) if each.variable and not each.variable.is_top_level]
            writes = (write.node for each in names for write in study.project.variables.writes_to(each))
            if not any(node.start < each.start < counting.start for each in writes):
                return node
    return None


def _rows_of(node: Node) -> Hashable:
    """Equal for two queries of the same rows, however they are ordered or finished."""
    if isinstance(node, Loop) and node.source:
        return _rows_of(node.source)
    if isinstance(node, Call) and node.receiver is None and node.name in _FETCHES and len(node.args) == 1:
        return _rows_of(node.args[0])
    steps = list(steps_of(node))
    root, forms = steps[-1].receiver or steps[-1].callee if steps else node, list[Hashable]()
    for step in steps:
        if step.name in _COUNTS | _FETCHES:
            options = [
                each for given in step.args for each in (given.items if isinstance(given, Collection) else [given])
            ]
            forms += [form_of(each) for each in options if getattr(each, "name", "") not in _SHAPING_KEYS]
        elif step.name not in _KEEPS_THE_ROWS:
            forms.append((step.name, *map(form_of, (*step.args, *step.named))))
    return form_of(root), *forms
