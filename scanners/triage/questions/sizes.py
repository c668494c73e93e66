"""How large can it get? Its source and its caps, as the scan traces them."""

from collections.abc import Iterable, Iterator, Sequence

from scanners.index.symbols import cite
from scanners.lanes.tree import Assign, Call, Class, Field, Function, Loop, Name, Node
from scanners.resolve.bodies import own_nodes, results_of, yields_of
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
    if table := _of_table(evidence):
        return table
    label, values = _asked(evidence, names)
    asked = _largest_first(evidence, values[:_MOST_READS])
    held = {size.place: (node, size) for node, size in reversed(_largest_first(evidence, _collections(evidence)))}
    parts = [each for each in reversed(held.values()) if _is_telling(each[1])]
    if asked and (_is_telling(asked[0][1]) or not parts):
        node, size = asked[0]
        text, parts = f"{label[0].upper()}{label[1:]} {extent(size)}.", []
    elif fetched := next((each for each in parts if each[1].stored), None):  # As for a reply that wraps its rows.
        (node, size), parts = fetched, [each for each in parts if each is not fetched]
        text = f"The most rows that {evidence.title} handles are in {quoted(node.text)}, which {extent(size)}."
    else:
        claim = Claim(f"No conclusion was drawn on the size of {label} as a whole.", (evidence.symbol.cite,))
        return Conclusion("no-conclusion", claim, part("Its collections", _claims(parts), leads=True))
    steps = filter(None, (size.place, size.extent.place if size.extent else None, *size.trail, *size.via, node))
    trail = [Claim(evidence.quote(each), (each,)) for each in map(cite, steps)]
    return Conclusion(
        "no-conclusion" if size.origin in (Origin.UNKNOWN, Origin.NOTHING) else "answered",
        Claim(text, (cite(size.place or node),)),
        (*part("What decides it", trail, leads=True), *part("Its other collections", _claims(parts), leads=True)),
    )


def _largest_first(evidence: Evidence, nodes: Iterable[Node]) -> list[tuple[Node, Size]]:
    sized = ((each, evidence.code.project.sizes.of(each)) for each in nodes)
    return sorted(sized, key=lambda each: each[1].rank, reverse=True)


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
    if size.origin is Origin.CODE:
        return "is fixed by the code" + (f" at {number(size.bound)}" if size.bound else "") + why
    if size.origin is Origin.PER_ELEMENT:
        return f"is a part of one record{why}"
    if size.origin in (Origin.UNKNOWN, Origin.NOTHING):
        return f"has an unknown size{why}"
    return (
        f"grows with {'its callers’ input' if size.origin is Origin.CALLER else 'the data'}{why}, and no cap was found"
    )


def _claims(sized: Iterable[tuple[Node, Size]]) -> list[Claim]:
    return [
        Claim(f"{quoted(node.text)} {extent(size)}", tuple(dict.fromkeys(map(cite, (node, size.place or node)))))
        for node, size in sized
    ]


def _is_telling(size: Size) -> bool:
    return size.origin in (Origin.DATA, Origin.CAPPED)


def _asked(evidence: Evidence, names: Sequence[str]) -> tuple[str, list[Node]]:
    """What the question is about, in words and as values."""
    symbol, node = evidence.symbol, evidence.code.node(evidence.symbol)
    if isinstance(node, Function):
        fields = [each for each in node.find(Assign) if isinstance(each.target, Field) and each.target.name in names]
        found = (each.variable for each in node.find(Name) if each.id in names and each.id != symbol.name)
        variable = next((each for each in found if each and not each.is_top_level), None)
        if variable:
            return f"`{variable.name}` in {evidence.title}", [*reads_of(variable)[-1:]]
        if fields:
            return f"{quoted(fields[0].target.text)} in {evidence.title}", [each.value for each in fields if each.value]
        return f"the result of {evidence.title}", [*results_of(node), *yields_of(node)]
    if isinstance(node, Class):
        return f"`{symbol}`", []
    reads = [use.node for use in evidence.resolved if use.node and use.kind == "read"]
    return f"`{symbol}`", reads or [*filter(None, [getattr(node, "value", None)])]


def _collections(evidence: Evidence) -> Iterator[Node]:
    """What its loops go over, and the rows that it fetches and keeps."""
    sizes = evidence.code.project.sizes
    for node in (node for each in evidence.functions[:1] for node in own_nodes(each)):
        if isinstance(node, Loop) and node.source:
            yield node.source
        elif isinstance(node, Assign) and isinstance(node.value, Call | Field) and sizes.of(node.value).stored:
            yield node.value
