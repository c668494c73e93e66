"""Patches that several of JavaScript's ORMs spell alike."""

from collections.abc import Iterator, Set

from scanners.lanes.query_forms import Fetch, Writing
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Call, Collection, Constant, Node, Pair


def awaiting(fetch: Fetch, text: str) -> str | None:
    """A promise of the rows that is not awaited on the spot may be used in any way."""
    return f"await {text}" if fetch.node.is_awaited else None


def written_options(fetch: Fetch, method: str, harmless: Set[str]) -> list[Pair] | None:
    """The options of `model.method({...})`, if they are written out and all are among the harmless ones."""
    call = fetch.node
    if not (isinstance(call, Call) and call.name == method and call.receiver):
        return None
    record = call.args[0] if call.args else Collection(0, 0, Kind.MAP, ())
    if len(call.args) > 1 or not isinstance(record, Collection):
        return None
    options = [each for each in record.items if isinstance(each, Pair) and each.name in harmless]
    return options if len(options) == len(record.items) else None


def called_with(fetch: Fetch, method: str, options: list[str], writing: Writing) -> str | None:
    """Another method of the fetch's own receiver."""
    assert isinstance(fetch.node, Call) and fetch.node.receiver
    record = f"{{ {', '.join(options)} }}" if options else ""
    return awaiting(fetch, f"{writing.source(fetch.node.receiver)}.{method}({record})")


def with_option(fetch: Fetch, options: list[Pair], added: str) -> str | None:
    """The same call with one more option, laid out as the others are."""
    call = fetch.node
    assert isinstance(call, Call)
    source = call.module.source
    if not options:
        head = source[call.start : call.args[0].start if call.args else call.end - 1].decode()
        return awaiting(fetch, f"{head}{{ {added} }})")
    last = options[-1]
    lead = source[source.rfind(b"\n", 0, last.start) + 1 : last.start].decode()
    gap = ", " if lead.strip() else f",\n{lead}"
    return awaiting(
        fetch, f"{source[call.start : last.end].decode()}{gap}{added}{source[last.end : call.end].decode()}"
    )


def steps_in(node: Node | None) -> Iterator[Call]:
    """The calls of a chain, last first."""
    while isinstance(node, Call):
        yield node
        node = node.receiver


def limit_step(fetch: Fetch, amount: str, writing: Writing) -> str | None:
    """For a builder that runs when it is awaited. One in a variable would keep the limit for its other uses."""
    steps = list(steps_in(fetch.node))
    names = {each.name for each in steps}
    opening = steps[-1].args if steps else ()
    is_whole = "from" in names or (len(opening) == 1 and isinstance(opening[0], Constant) and not steps[-1].receiver)
    is_unrun = names.isdisjoint(("then", "catch", "execute", "all"))
    return awaiting(fetch, f"{fetch.node.text}.limit({amount})") if is_whole and is_unrun else None
