"""How large can it get? Its source and its caps, as the scan traces them."""

from collections.abc import Iterator, Sequence

from scanners.index.symbols import Cite, cite
from scanners.lanes.tree import Assign, Class, Function, Loop, Name, Node
from scanners.resolve.calls import own_nodes, results_of
from scanners.resolve.provenance import yields_of
from scanners.schema.catalogue import Catalogue
from scanners.size.evidence import Origin, Size
from scanners.size.extents import Extents
from scanners.triage.answer import Claim, Conclusion, part, quoted
from scanners.triage.evidence import Evidence
from scanners.usage.reading import reads_of
from scanners.verdict.judgement import number

_MOST_READS = 12


def explain_size(evidence: Evidence, names: Sequence[str]) -> Conclusion | None:
    """`names` are those in the question, of which one may be a variable of the subject."""
    sizes, symbol = evidence.code.project.sizes, evidence.symbol
    if table := _of_table(evidence):
        return table
    label, values = _asked(evidence, names)
    sized = sorted(
        ((each, sizes.of(each)) for each in values[:_MOST_READS]), key=lambda each: each[1].rank, reverse=True
    )
    held = [(each, sizes.of(each)) for each in _collections(evidence.functions)]
    held = sorted(
        {each[1].place: each for each in reversed(held) if _is_telling(each[1])}.values(),
        key=lambda each: each[1].rank,
        reverse=True,
    )
    others = part(
        "What it handles",
        [Claim(f"{quoted(node.text)} {extent(size)}", _places(node, size)) for node, size in held],
        leads=True,
    )
    if not sized:
        return None
    node, size = sized[0]
    if size.origin in (Origin.UNKNOWN, Origin.NOTHING) or (held and not _is_telling(size)):
        text = f"No conclusion was drawn on the size of {label} as a whole." + " These are its collections." * bool(
            held
        )
        return Conclusion("no-conclusion", Claim(text, (symbol.cite,)), others)
    steps = dict.fromkeys(
        map(
            cite,
            (*filter(None, [size.place, size.extent.place if size.extent else None]), *size.trail, *size.via, node),
        )
    )
    trail = part("What decides it", [Claim(evidence.quote(each), (each,)) for each in steps], leads=True)
    text = f"{label[0].upper()}{label[1:]} {extent(size)}."
    return Conclusion("answered", Claim(text, (cite(size.place or node),)), trail)


def _of_table(evidence: Evidence) -> Conclusion | None:
    project, symbol, model = evidence.code.project, evidence.symbol, evidence.code.node(evidence.symbol)
    table = project.shared(Catalogue).of_class(model) if isinstance(model, Class) else None
    if table is None:
        return None
    known = project.shared(Extents).of(table)
    cites = (*map(cite, filter(None, [known.place])), symbol.cite)
    if not known.words:
        text = f"Nothing in the code shows how many `{symbol}` rows there are. `complexity-bot sizes` measures that."
        return Conclusion("no-conclusion", Claim(text, cites))
    return Conclusion("answered", Claim(f"What is known of the size of `{symbol}`: {known.words}.", cites))


def extent(size: Size) -> str:
    """Such as "holds at most 50"."""
    known = "; ".join(filter(None, (size.why, size.extent.words if size.extent else "")))
    why = f" ({known})" * bool(known)
    if size.is_open and size.stays_few:
        return f"has no cap, but stays small{why}"
    if size.origin is Origin.CAPPED:
        limit = (
            f"at {number(size.bound)}" if size.bound is not None else "by a limit whose value the code does not show"
        )
        return f"is capped {limit}{why}"
    if size.origin <= Origin.CODE:
        return "is fixed by the code" + (f" at {number(size.bound)}" if size.bound else "") + why
    if size.origin is Origin.PER_ELEMENT:
        return f"is a part of one record{why}"
    if size.origin is Origin.UNKNOWN:
        return f"has an unknown size{why}"
    return (
        f"grows with {'its callers’ input' if size.origin is Origin.CALLER else 'the data'}{why}, and no cap was found"
    )


def _places(node: Node, size: Size) -> tuple[Cite, ...]:
    return tuple(dict.fromkeys(map(cite, filter(None, (node, size.place)))))


def _is_telling(size: Size) -> bool:
    return size.origin in (Origin.DATA, Origin.CAPPED)


def _asked(evidence: Evidence, names: Sequence[str]) -> tuple[str, list[Node]]:
    """What the question is about, in words and as values."""
    symbol, node = evidence.symbol, evidence.code.node(evidence.symbol)
    if isinstance(node, Function):
        found = (each.variable for each in node.find(Name) if each.id in names and each.id != symbol.name)
        variable = next((each for each in found if each and not each.is_top_level), None)
        if variable:
            return f"`{variable.name}` in `{symbol}`", [*reads_of(variable)[-1:]]
        return f"the result of `{symbol}`", [*results_of(node), *yields_of(node)]
    if isinstance(node, Class):
        return f"`{symbol}`", []
    reads = [use.node for use in evidence.resolved if use.node and use.kind == "read"]
    return f"`{symbol}`", reads or [*filter(None, [getattr(node, "value", None)])]


def _collections(functions: Sequence[Function]) -> Iterator[Node]:
    for node in (node for each in functions[:1] for node in own_nodes(each)):
        if isinstance(node, Loop) and node.source:
            yield node.source
        elif isinstance(node, Assign) and node.value and isinstance(node.target, Name):
            yield node.value
