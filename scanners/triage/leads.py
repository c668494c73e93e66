"""For an ask that names nothing in the repository: looks for the names and messages that its words suggest."""

import re
from itertools import pairwise

from scanners.triage.answer import Claim, Conclusion, part, quoted
from scanners.triage.artifacts import Artifact
from scanners.triage.evidence import SEARCHED
from scanners.triage.files import LIVE
from scanners.triage.passes import spellings
from scanners.triage.reading import Reading
from scanners.triage.rubric import Cite

_MOST_PHRASES = 8
_MOST_HITS = 10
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
    messages = [a or b for a, b in _MESSAGE.findall("\n".join([reading.ask.text, *reading.ask.logs[-50:]]))]
    hits = []
    for text in dict.fromkeys([*named.missing, *named.proposed, *messages][:_MOST_PHRASES]):
        for path in files.containing(text, *(LIVE if text in messages else SEARCHED))[:_MOST_HITS]:
            line = next(files.occurrences(text, path))[1]
            hits.append(Claim(quoted(files.line(path, line)), (Cite(path, line),)))
    parts = part("Where its words occur", hits, leads=True)
    control = _control(reading) if named.missing else None
    if control:
        text = f"No definition of `{named.missing[0]}` was found in this repository."
        return Conclusion("not-found", Claim(text), (*parts, *part("", [control], leads=True)))
    text = "No conclusion was drawn: the text names no file or symbol that could be found. Put one between backticks."
    return Conclusion("no-conclusion", Claim(text), parts)


def _control(reading: Reading) -> Claim | None:
    code = reading.code
    for symbol in (
        each for path in code.files.with_role("code")[:_CONTROL_FILES] for each in code.symbols_in(path)[:1]
    ):
        if symbol in code.definitions(symbol.name):
            return Claim(f"Control: the same search does find the definition of `{symbol}`.", (symbol.cite,))
    return None
