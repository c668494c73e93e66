"""For an ask that names nothing in the repository: looks for the names and messages that its words suggest."""

import re
from itertools import pairwise

from scanners.index.symbols import Cite
from scanners.index.texts import LIVE, Role, Texts
from scanners.report.wording import count
from scanners.triage.answer import Claim, Conclusion, Verdict, part, quoted
from scanners.triage.artifacts import Artifact
from scanners.triage.passes import spellings
from scanners.triage.reading import Reading

_MOST_PHRASES = 8
_LAST_LOG_LINES = 50
_CONTROL_FILES = 20
_FILLER = re.compile(
    r"the|and|for|why|how|who|what|does|did|this|that|with|when|where|not|are|was|can|from|calls?|safe"
)
_MESSAGE = re.compile(r'["“]([^"“”\n]{12,120})["”]|(?:Error|Exception): ([^\n"]{12,120})')


def described_artifact(reading: Reading) -> Artifact | None:
    """The definition whose name is two neighbouring words of the title: "the retry wrapper" is `retryWrapper`."""
    words = re.findall(r"[a-z]{3,}", reading.ask.title.lower())
    phrases = [pair for pair in pairwise(words) if not any(map(_FILLER.fullmatch, pair))]
    for phrase in map(" ".join, phrases[:_MOST_PHRASES]):
        found = [symbol for name in spellings(phrase) if "-" not in name for symbol in reading.code.definitions(name)]
        if found:
            return Artifact(phrase, found[0], tuple(found[1:]))
    return None


def without_subject(reading: Reading) -> Conclusion:
    files, named = reading.code.files, reading.named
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
    messages = [
        a or b for a, b in _MESSAGE.findall("\n".join([reading.ask.text, *reading.ask.logs[-_LAST_LOG_LINES:]]))
    ]
    hits = [hit for text in [*named.proposed, *messages][:_MOST_PHRASES] for hit in _hits(files, text, *LIVE)]
    text = "No conclusion was drawn: the text names no file or symbol that could be found. Put one between backticks."
    return Conclusion("no-conclusion", Claim(text), part("Where its words occur", hits, leads=True))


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
