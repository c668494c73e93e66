"""The reports as Markdown: plain for a terminal, or escaped and linked for a comment. And as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from scanners.index.symbols import Cite
from scanners.intent.model import BOUNDS, Construct, Intent, Judgement, Vetting
from scanners.intent.wording import names, ticked
from scanners.report.escape import cell, code, folded, permalink, plain, prose
from scanners.report.phrases import listed, shortened

_MOST_CITES = 2
_MOST_ROWS = 60  # In a comment.
_MOST_BYTES = 58_000
_MOST_NAMES = 8
_LONGEST_NAME = 120
_MOST_BANNED = 30
_TAG_ORDER = ("ACCIDENTAL", "UNKNOWN", "ESSENTIAL")
_PLURALS = {"branch": "branches", "class": "classes"}


@dataclass(frozen=True)
class _Page:
    links: str | None  # The base of permalinks; None for a terminal.

    def text(self, text: str) -> str:
        return prose(text) if self.links else plain(text)

    def cites(self, cites: Sequence[Cite]) -> str:
        shown = [self._cite(each) for each in cites[:_MOST_CITES]]
        return ", ".join(shown) + f" and {len(cites) - _MOST_CITES:,} more" * (len(cites) > _MOST_CITES)

    def _cite(self, cite: Cite) -> str:
        return f"[{code(str(cite))}]({permalink(self.links, cite.path, cite.line)})" if self.links else plain(str(cite))

    def cited(self, text: str, cites: Sequence[Cite]) -> str:
        return self.text(text) + f" ({self.cites(cites)})" * bool(cites)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[str]], room: int) -> Iterator[str]:
        """In a comment, rows beyond `room` bytes are counted and left out."""
        yield f"| {' | '.join(header)} |"
        yield "|---" * len(header) + "|"
        lines = [f"| {' | '.join(map(cell, row))} |" for row in rows]
        for number, line in enumerate(lines):
            room -= len(line.encode())
            if self.links and (number == _MOST_ROWS or room < 0):
                yield f"\n{len(lines) - number:,} more rows: run `complexity-bot intent` for all."
                return
            yield line


def intent_markdown(intent: Intent, links: str | None = None) -> str:
    page, budget = _Page(links), intent.budget
    evidence = [(each.source, page.cites(each.cites), page.text(each.proves)) for each in intent.evidence]
    banned = listed(map(ticked, intent.banned_vocabulary), _MOST_BANNED)
    measured = budget.measured
    lines = [
        *("### Goal", page.text(intent.goal)),
        *("", "### Evidence"),
        *(page.table(("Source", "path:line", "What it proves"), evidence, _MOST_BYTES // 4) if evidence else ["None."]),
        *("", "### Minimum necessary path"),
        *(f"{number}. {page.text(step)}" for number, step in enumerate(intent.path, 1)),
        *("", "### Complexity budget"),
        f"- decisions: {budget.decisions}",
        f"- boundary crossings: {budget.boundary_crossings}",
        f"- passes over the data: {budget.passes}",
        f"- bounds: function {BOUNDS.lines} lines, complexity {BOUNDS.complexity}, {BOUNDS.parameters} parameters, "
        f"nesting depth {BOUNDS.nesting}",
        f"- measured: function {measured.lines} lines, complexity {measured.complexity}, {measured.parameters} "
        f"parameter{'s' * (measured.parameters != 1)}, nesting depth {measured.nesting}"
        + f" (each the most among {budget.functions} functions)"
        * (budget.functions > 1),
        *("", "### Classification"),
        *page.table(("Construct", "Tag", "Evidence or reason"), _rows(intent.constructs, page), _MOST_BYTES // 2),
        *("", "### Verdict", f"**{intent.verdict}**" if links else intent.verdict, "", page.text(intent.expectation)),
        *("", "### Banned vocabulary", page.text(banned) or "None."),
    ]
    report = "\n".join(lines)
    blocks = [f"## Intent: {page.text(f'`{intent.target}`')}", *_cuts(intent.constructs, page)]
    return "\n\n".join([*blocks, folded(f"The full report: {intent.verdict}", report) if links else report]) + "\n"


def _cuts(constructs: Sequence[Construct], page: _Page) -> Iterator[str]:
    """What can go, and then what may."""
    proved = [each for each in constructs if each.judgement.tag == "ACCIDENTAL"]
    suspects = [each for each in constructs if each.judgement.tag == "UNKNOWN" and each.judgement.smell]
    if not (proved or suspects):
        yield "Nothing was shown to be removable."
    for title, group in (("Can go:", proved), ("May go, though this was not proved:", suspects)):
        lines = [f"- {label}: {reason}" for label, _, reason in _rows(group, page, names_patterns=False)]
        more = [f"- and {len(lines) - _MOST_NAMES} more"] * (len(lines) > _MOST_NAMES)
        yield from [title, "\n".join([*lines[:_MOST_NAMES], *more])] * bool(lines)


def _rows(constructs: Sequence[Construct], page: _Page, names_patterns: bool = True) -> Iterator[tuple[str, str, str]]:
    """One row for all the constructs that share a reason; what can go comes first, and suspects next."""
    groups: dict[tuple[object, ...], list[Construct]] = {}
    for each in constructs:
        judgement = each.judgement
        groups.setdefault((judgement.tag, judgement.reason, judgement.smell), []).append(each)

    def rank(group: list[Construct]) -> tuple[int, bool, bool]:
        judgement = group[0].judgement
        return _TAG_ORDER.index(judgement.tag), judgement.smell is None, judgement.by_flow

    for group in sorted(groups.values(), key=rank):
        judgement = group[0].judgement
        firsts = [cite for each in group for cite in each.judgement.cites[:1]]
        cites = list(dict.fromkeys([*firsts, *(cite for each in group for cite in each.judgement.cites)]))
        yield (
            page.text(_label(group)),
            judgement.tag,
            page.cited(_reason(judgement) if names_patterns else judgement.reason, cites),
        )


def _reason(judgement: Judgement) -> str:
    is_suspect = judgement.smell and judgement.tag == "UNKNOWN"
    return f"Suspect ({judgement.smell}). {judgement.reason}" if is_suspect else judgement.reason


def _label(group: Sequence[Construct]) -> str:
    """Such as "parameters `a` and `b`; loop at line 7"."""
    kinds: dict[str, list[Construct]] = {}
    for each in group:
        kinds.setdefault(each.kind, []).append(each)
    labels = []
    most = len(group) * 2 if group[0].judgement.tag == "ACCIDENTAL" else _MOST_NAMES
    for kind, members in kinds.items():
        lines = [str(each.place.line) for each in members if " at line " in each.name]
        holders: dict[str, list[str]] = {}
        for each in (each for each in members if " at line " not in each.name):
            holders.setdefault(each.within if kind in ("parameter", "field") else "", []).append(each.name)
        named = [names(held, most) + f" of {ticked(holder)}" * bool(holder) for holder, held in holders.items()]
        at_lines = [f"at line{'s' * (len(set(lines)) > 1)} {listed(lines, 2 * most)}"] * bool(lines)
        noun = _PLURALS.get(kind, f"{kind}s") if len(members) > 1 else kind
        is_too_many = len(named) > most // 2
        labels.append(f"{len(members)} {noun}" if is_too_many else f"{noun} {'; '.join([*named, *at_lines])}")
    return "; ".join(labels)


def vetting_markdown(vetting: Vetting, links: str | None = None) -> str:
    page = _Page(links)
    rows = [
        (
            page.cited(f"`{shortened(each.name, _LONGEST_NAME)}`", [each.place]),
            each.verdict,
            page.cited(each.reason, each.cites),
        )
        for each in vetting.cases
    ]
    lines = [f"## Test vetting: {page.text(f'`{vetting.target}`')}"]
    lines += ["", *page.table(("Proposed case", "Verdict", "Reason"), rows, _MOST_BYTES * 3 // 4)] if rows else []
    lines += [line for note in vetting.notes for line in ("", page.text(note))]
    if rows:
        rejected = [f"- {page.text(each)}" for each in vetting.rejected_behavior[:_MOST_BANNED]]
        lines += ["", "### Rejected behavior", *(rejected or ["None."])]
    return "\n".join(lines) + "\n"


def intent_json(intent: Intent) -> dict[str, Any]:
    return {
        "schema": 1,
        "target": intent.target,
        "verdict": intent.verdict,
        "expectation": intent.expectation,
        "goal": intent.goal,
        "evidence": [
            {"source": each.source.lower(), "cites": list(map(str, each.cites)), "proves": each.proves}
            for each in intent.evidence
        ],
        "minimum_path": list(intent.path),
        "budget": {**asdict(intent.budget), "bounds": asdict(BOUNDS)},
        "constructs": list(map(_construct_json, intent.constructs)),
        "banned_vocabulary": list(intent.banned_vocabulary),
    }


def _construct_json(construct: Construct) -> dict[str, Any]:
    judgement = construct.judgement
    return {
        "name": construct.name,
        "kind": construct.kind,
        "tag": judgement.tag,
        "evidence": _Page(None).cited(judgement.reason, judgement.cites),
        "cites": list(map(str, judgement.cites)),
        "pattern": judgement.smell and str(judgement.smell),
        "by_flow": judgement.by_flow,
        "path": construct.place.path,
        "line": construct.place.line,
        "within": construct.within,
    }


def vetting_json(vetting: Vetting) -> dict[str, Any]:
    cases = [
        {
            "name": each.name,
            "verdict": each.verdict,
            "reason": each.reason,
            "cites": list(map(str, each.cites)),
            "path": each.place.path,
            "line": each.place.line,
        }
        for each in vetting.cases
    ]
    rest = {"rejected_behavior": list(vetting.rejected_behavior), "notes": list(vetting.notes)}
    return {"schema": 1, "target": vetting.target, "cases": cases, **rest}
