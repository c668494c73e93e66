"""For an ask that names nothing in the repository: looks for the names and messages that its words suggest."""

import re
from itertools import pairwise

from scanners.engine.code import Code
from scanners.index.symbols import Cite
from scanners.index.texts import LIVE, Role, Texts, role_of
from scanners.lanes.tree import Function
from scanners.report.wording import count
from scanners.triage.anatomy import title
from scanners.triage.answer import Claim, Conclusion, Verdict, part, quoted
from scanners.triage.artifacts import Artifact
from scanners.triage.questions.exits import exits_among
from scanners.triage.reading import Reading
from scanners.triage.search import Lead, closeness, spellings

_MOST_PHRASES = 8
_MOST_LEADS = 6
_CONTROL_FILES = 20
_FILLER = re.compile(
    r"the|and|for|why|how|who|what|does|did|this|that|with|when|where|not|are|was|can|from|calls?|safe"
)


def described_artifact(reading: Reading) -> Artifact | None:
    """The definition whose name is two neighbouring words of the title: "the retry wrapper" is `retryWrapper`."""
    words = re.findall(r"[a-z]{3,}", reading.ask.title.lower())
    phrases = [pair for pair in pairwise(words) if not any(map(_FILLER.fullmatch, pair))]
    for phrase in map(" ".join, phrases[:_MOST_PHRASES]):
        found = [symbol for name in spellings(phrase) if "-" not in name for symbol in reading.code.definitions(name)]
        if found and role_of(found[0].path) == "code":
            return Artifact(phrase, found[0], tuple(found[1:]))
    return None


def without_subject(reading: Reading) -> Conclusion:
    files, named = reading.code.files, reading.named
    if request := next((each for each in named.missing if re.match(r"(?:[A-Z]+ )?/", each)), None):
        leads = ranked_leads(reading).parts
        return Conclusion("no-conclusion", Claim(f"No handler was found for `{request}`, but one may exist."), leads)
    control = _control(reading) if named.missing else None
    if control:
        name = named.missing[0]
        live, other = _hits(files, name, *LIVE), _hits(files, name, "migration", "test", "docs")
        parts = (*part("Where it is written", live, leads=True), *part("In tests, migrations and docs", other))
        text = f"No definition of `{name}` was found in this repository's code."
        if live:
            text += f" As a setting, a key or a name from elsewhere, it is written in {count(len(live), 'place')}."
        verdict: Verdict = (
            "not-found" if not live else "not-shown-safe" if reading.cues.topic == "deletion" else "answered"
        )
        return Conclusion(verdict, Claim(text), (*parts, *part("", [control], leads=True)))
    return ranked_leads(reading)


def ranked_leads(reading: Reading) -> Conclusion:
    code, described = reading.code, described_artifact(reading)
    leads = reading.search.leads(reading.ask)
    leads = [each for each in leads if not any(each.symbol.holds(other.symbol) for other in leads[:_MOST_LEADS])]
    leads = sorted(leads, key=lambda each: not (described and each.symbol == described.symbol))[:_MOST_LEADS]
    if not leads:
        text = "No conclusion was drawn: nothing in the code fits these words. Put a name between backticks."
        return Conclusion("no-conclusion", Claim(text))
    best = leads[0].symbol
    text = f"Start at {title(code, best)}. It is only a lead: the best match for the question's words."
    nodes = (code.node(each.symbol) for each in leads if reading.cues.topic == "exits")
    exits = exits_among(code, [each for each in nodes if isinstance(each, Function)], reading.ask.title)
    parts = (*part("Leads", [_lead(code, each) for each in leads], leads=True), *part("Their exits", exits, leads=True))
    return Conclusion("leads", Claim(text, (best.cite,)), parts)


def _lead(code: Code, lead: Lead) -> Claim:
    symbol = lead.symbol
    numbers = (
        range(symbol.line + 1, symbol.end_line + 1) if symbol.line else range(1, len(code.files.lines(symbol.path)))
    )
    lines = [code.files.line(symbol.path, each) for each in numbers]
    scores = closeness(" ".join(lead.words), lines)
    telling = f": {quoted(lines[scores.index(max(scores))])}" if any(scores) else ""
    return Claim(title(code, symbol) + telling, (symbol.cite,))


def _hits(files: Texts, text: str, *roles: Role) -> list[Claim]:
    cites = (Cite(path, line) for path in files.containing(text, *roles) for _, line in files.occurrences(text, path))
    return [Claim(quoted(files.line(cite.path, cite.line)), (cite,)) for cite in dict.fromkeys(cites)]


def _control(reading: Reading) -> Claim | None:
    code = reading.code
    for symbol in (
        each for path in code.files.with_role("code")[:_CONTROL_FILES] for each in code.symbols_in(path)[:1]
    ):
        if symbol in code.definitions(symbol.name):
            return Claim(f"Control: the same search does find the definition of `{symbol}`.", (symbol.cite,))
    return None
