"""An investigation's result, as plain values. Texts have code between backticks, and hold a stranger's words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scanners.index.symbols import Cite
from scanners.report.phrases import shortened
from scanners.triage.rubric import Score

Verdict = Literal[
    "answered",
    "in-use",
    "not-shown-safe",
    "safe",
    "true",
    "false",
    "unproven",
    "not-found",
    "ambiguous",
    "leads",
    "no-conclusion",
]

_MOST_CLAIMS = 25
_QUOTED_CHARACTERS = 130


@dataclass(frozen=True)
class Claim:
    text: str
    cites: tuple[Cite, ...] = ()


@dataclass(frozen=True)
class Part:
    title: str
    claims: tuple[Claim, ...]
    omitted: int = 0
    leads: bool = False  # It holds what the question asked for; the other parts are background.


@dataclass(frozen=True)
class Disagreement:
    said: Claim
    found: Claim


@dataclass(frozen=True)
class Conclusion:
    verdict: Verdict
    claim: Claim
    parts: tuple[Part, ...] = ()


@dataclass(frozen=True)
class Answer:
    first: Score
    second: Score  # After pass 1.
    conclusions: tuple[Conclusion, ...]  # One for each subject.
    disagreements: tuple[Disagreement, ...]
    evidence: tuple[Part, ...]
    passes: tuple[str, ...]
    seconds: float
    not_searched: tuple[str, ...]
    caveats: tuple[str, ...]

    @property
    def timing(self) -> str:
        if len(self.passes) == 1:
            return f"One pass ran, in {self.seconds:.1f} s."
        return f"{len(self.passes)} passes ran in sequence, in {self.seconds:.1f} s: {'; '.join(self.passes)}."


def part(title: str, claims: Sequence[Claim], *, leads: bool = False) -> tuple[Part, ...]:
    """A part of limited length, or none without claims."""
    unique = tuple(dict.fromkeys(claims))
    return (Part(title, unique[:_MOST_CLAIMS], max(0, len(unique) - _MOST_CLAIMS), leads),) if unique else ()


def quoted(source: str) -> str:
    chained = re.sub(r"\s*\n\s*(?=[&?]?\.\w)", "", source)
    return f"`{shortened(chained, _QUOTED_CHARACTERS)}`"
