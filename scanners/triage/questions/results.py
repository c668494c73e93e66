"""What would a change to its result break? What each caller does with it."""

from collections.abc import Iterator
from dataclasses import dataclass

from scanners.index.symbols import cite
from scanners.lanes.tree import Call, Function, Node
from scanners.report.phrases import listed
from scanners.report.wording import count
from scanners.resolve.flow import runner
from scanners.triage.anatomy import title
from scanners.triage.answer import Claim, Conclusion, part, quoted
from scanners.triage.evidence import Evidence, places
from scanners.usage.reading import Reading, Way, reading_of
from scanners.usage.uses import Use

_DOES: dict[Way, str] = {
    "test": "branches on it",
    "iterate over": "loops over it",
    "search": "searches it",
    "count": "takes its length",
    "reorder": "sorts it or makes a set of it",
    "compare": "compares it",
    "return": "returns it",
    "pass on": "passes it on",
}
_CITED_USES = 2
_NAMED_MEMBERS = 8
_FEW_CALLERS = 4  # With more, their own lines come before those where they use the result.


@dataclass(frozen=True)
class _Caller:
    name: str
    node: Node  # What gives the result.
    reading: Reading

    def claim(self, most: int) -> Claim:
        reading = self.reading
        deeds = [*_members(reading), *(_deed(way, node) for way, node in reading.ways.items())]
        uses = sorted([*reading.fields.values(), *reading.methods.values(), *reading.ways.values()], key=_line)
        cites = tuple(dict.fromkeys(map(cite, [self.node, *uses])))[: 1 + most]
        return Claim(f"{self.name} {'; '.join(deeds) or 'ignores it'}", cites)


def explain_result(evidence: Evidence) -> Conclusion | None:
    symbol, function = evidence.symbol, evidence.code.node(evidence.symbol)
    if not isinstance(function, Function):
        return None
    sure, possible = (list(_callers(evidence, uses, function)) for uses in (evidence.likely, evidence.unlikely))
    values = [use for use in evidence.likely if use.kind == "read" and function.role != "getter"]
    if not (sure or possible or values):
        return None
    readers = [each for each in sure if each.reading]
    merged = Reading()
    for each in readers:
        merged |= each.reading
    if readers:
        calls = count(len(readers), "call") + f" of {len(sure)}" * (len(readers) < len(sure))
        deeds = "; ".join([*_members(merged), *(_DOES[way] for way in merged.ways)])
        text = f"A change to the result of `{symbol}` reaches {calls}, where the code {deeds}."
    elif sure:
        text = f"No call that was found uses the result of `{symbol}`."
    else:
        text = f"No call is sure to be of `{symbol}`."
    others = len(possible) + len(values) + len(evidence.textual)
    text += f" {count(others, 'other place')} may use it." * bool(others)
    text += f" Tests name it in {places(evidence.in_tests)}." * bool(evidence.in_tests)
    most = _CITED_USES if len(sure) <= _FEW_CALLERS else 0
    parts = (
        *part("What each caller does with it", [each.claim(most) for each in readers], leads=True),
        *part("Calls that may be of it", [each.claim(0) for each in possible], leads=True),
        *part("Handed on as a value, to code that calls it", evidence.listed(values), leads=True),
        *part("Its name in templates, strings and unparsed code", evidence.listed(evidence.textual), leads=True),
        *part("Further up, where a caller returns it", list(_further(evidence, readers)), leads=True),
        *part("Callers that ignore the result", [each.claim(0) for each in sure if not each.reading]),
    )
    return Conclusion("answered", Claim(text, (symbol.cite,)), parts)


def _callers(evidence: Evidence, uses: list[Use], function: Function) -> Iterator[_Caller]:
    for use in uses:
        node = use.node.parent if use.node and use.kind == "call" else use.node if function.role == "getter" else None
        if node:
            within = evidence.within(use)
            yield _Caller(
                title(evidence.code, within) if within else "the file", node, reading_of(evidence.code.project, node)
            )


def _further(evidence: Evidence, readers: list[_Caller]) -> Iterator[Claim]:
    code = evidence.code
    for relay in dict.fromkeys(runner(each.node) for each in readers if "return" in each.reading.ways):
        if entry := code.project.entries.of(relay):
            yield Claim(f"it is the reply of {entry.label}", (cite(relay),))
        for call in code.project.calls.callers(relay):
            name = f"`{code.symbol_at(call.module.path, call.line) or call.module.path}`, through `{relay.name}`,"
            yield _Caller(name, call, reading_of(code.project, call)).claim(0)


def _members(reading: Reading) -> list[str]:
    fields = [f"`{each}`" if isinstance(each, str) else f"item {each}" for each in reading.fields]
    methods = [f"`{each}()`" for each in reading.methods]
    return [
        f"{verb} {listed(names, _NAMED_MEMBERS)}" for verb, names in (("reads", fields), ("calls", methods)) if names
    ]


def _deed(way: Way, node: Node) -> str:
    taker = next((each for each in list(node.ancestors())[:3] if isinstance(each, Call)), None)
    if way == "pass on" and taker and taker.name and not taker.callee.holds(node):
        return f"passes it to `{taker.name}`"
    return f"compares it in {quoted(node.parent.text)}" if way == "compare" and node.parent else _DOES[way]


def _line(node: Node) -> int:
    return node.line
