"""Where to start on an issue: a few places, each with the routes that reach it and what the scan finds there."""

from dataclasses import dataclass

from scanners.engine.analysis import tuned_runtime
from scanners.index.symbols import Cite, Symbol
from scanners.lanes.tree import Function
from scanners.model import SHOWN
from scanners.report.phrases import listed
from scanners.triage.anatomy import scan_rows, title
from scanners.triage.answer import Claim
from scanners.triage.questions.routes import reaches
from scanners.triage.reading import Reading

_NAMED_ROUTES = 2
_MOST_FINDINGS = 2


@dataclass(frozen=True)
class Start:
    place: Claim
    routes: str  # Such as "reached from `GET /cart`"; or nothing.
    findings: tuple[Claim, ...]


@tuned_runtime()
def starting_points(reading: Reading) -> list[Start]:
    return [_start(reading, each) for each in reading.places]


def _start(reading: Reading, symbol: Symbol) -> Start:
    code, node = reading.code, reading.code.node(symbol)
    found = reaches(code, [node]) if isinstance(node, Function) else []
    entries = [each.entry for each in found if not each.guessed and each.entry.side in ("request", "job")]
    verb = "which serves" if entries and entries[0].function is node else "reached from"
    entries = [each for each in entries if each.label != title(code, symbol)]
    routes = f"{verb} {listed((each.label for each in entries), _NAMED_ROUTES)}" * bool(entries)
    rows = [row for row in scan_rows(code, [symbol]) if row.status in SHOWN] if node else []
    findings = tuple(Claim(row.message, (Cite(row.path, row.line),)) for row in rows[:_MOST_FINDINGS])
    return Start(Claim(title(code, symbol), (symbol.cite,)), routes, findings)
