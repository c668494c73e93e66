"""The report for a terminal."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from scanners.index.scope import TEST
from scanners.model import CLASSES, Report, Row
from scanners.report import wording
from scanners.report.escape import plain, plain_block

_STYLES = {"bold": "1", "dim": "2", "high": "1;31", "medium": "1;33", "low": "1;34", "code": "36", "good": "32"}
_TAG_COLUMN = 60
_MOST_PLACES = 8
_MOST_BRIEF_ROWS = 10
_MOST_LEFT_OUT = 5


def render(
    report: Report,
    *,
    everything: bool = False,
    tests: bool = False,
    colour: bool = False,
    width: int = 110,
    hints: bool = True,
) -> str:
    """With `everything`, the closed and unreviewed rows are listed too; with `tests`, each row's failing test.

    `hints` name the flags that show more, for a reader who can give them.
    """
    page = _Page(colour, width, tests, ", which --all lists" * hints)
    quiet = wording.with_status(report, "unreviewed", "hardening", "refuted", "suppressed") if everything else []
    older = wording.older(report)
    blocks = [
        page.style("dim", f"complexity-scan — lanes: {plain(report.lanes)}\nContext: {plain(report.context)}"),
        page.answer(report),
        *(page.row(number, row) for number, row in enumerate(report.shown + (older + quiet) * everything, 1)),
    ]
    if not everything:
        blocks.append(page.briefly("Not judged", report.not_judged))
        blocks.append(page.briefly("Not new", older))
        blocks.append(page.briefly("Suppressed", wording.with_status(report, "suppressed")))
    blocks += [page.left_out(report, everything), page.next_steps(report, everything) if hints else ""]
    blocks += [wording.verification(report), wording.coverage_block(report, everything, page.hint)]
    return "\n\n".join(filter(None, blocks)) + "\n"


@dataclass(frozen=True)
class _Page:
    colour: bool
    width: int
    tests: bool
    hint: str

    def style(self, name: str, text: str) -> str:
        return f"\x1b[{_STYLES[name]}m{text}\x1b[0m" if self.colour else text

    def answer(self, report: Report) -> str:
        findings = sum(row.status == "finding" for row in report.shown)
        tally = f"Findings: {findings} · Unconfirmed: {len(report.shown) - findings}"
        line = self.style("bold" if report.shown or report.blocked or report.not_read else "good", tally)
        is_bare = not report.shown and (report.blocked or wording.is_empty(report))
        return f"{line}\n{wording.headline(report)}" if is_bare or report.not_read or report.not_judged else line

    def row(self, number: int, row: Row) -> str:
        label, site = f"{number}. ", plain(wording.site(row))
        gap = " " * max(3, _TAG_COLUMN - len(label + site))
        head = f"{label}{self.style('bold', site)}{gap}{wording.tag(row)}   "
        lines = [head + self.style(row.severity, wording.grade(row))]
        lines += [self.paragraph(text, " " * len(label)) for text in _paragraphs(row)]
        if self.tests and row.proof.test:
            lines += ["", textwrap.indent(plain_block(row.proof.test).rstrip("\n"), " " * (len(label) + 4))]
        return "\n".join(lines)

    def left_out(self, report: Report, everything: bool) -> str:
        """Tests are only counted, since nobody expects them to be scanned."""
        listed = (
            report.left_out
            if everything
            else [each for each in report.left_out if each.reason != TEST][:_MOST_LEFT_OUT]
        )
        lines = [f"  {plain(each.path)}: {wording.left_out_reason(each)}" for each in listed]
        if rest := sum(each.files for each in report.left_out) - sum(each.files for each in listed):
            lines.append(f"  and {rest:,} more{self.hint}")
        title = wording.left_out_title(report)
        text = "\n".join([f"{title}:", *lines]) if listed else f"{title}: {TEST}"
        return self.style("dim", text) if report.left_out else ""

    def next_steps(self, report: Report, everything: bool) -> str:
        steps = []
        if fixes := sum(row.fix.verified for row in report.shown):
            steps.append(f"--fix applies the verified {'fix' if fixes == 1 else 'fixes'}, and --diff previews that.")
        if not self.tests and any(row.proof.test for row in report.shown):
            steps.append("--tests prints a failing test for each counted row.")
        if not everything and len(wording.with_status(report, "unreviewed")) > len(report.not_judged):
            steps.append("--all lists the unreviewed rows.")
        return self.style("dim", " ".join(steps)) if steps else ""

    def briefly(self, title: str, rows: list[Row]) -> str:
        lines = [f"{title}:"]
        for row in rows[:_MOST_BRIEF_ROWS]:
            words = row.reason if row.status == "suppressed" else row.message
            lines.append(f"  {plain(wording.site(row))}  {row.defect}  {plain(words)}")
            if row.status == "unreviewed":
                lines.append(self.paragraph(f"But {wording.trail_end(row)}.", "    "))
        if len(rows) > _MOST_BRIEF_ROWS:
            lines.append(f"  and {len(rows) - _MOST_BRIEF_ROWS:,} more{self.hint}")
        return "\n".join(lines) if rows else ""

    def paragraph(self, text: str, indent: str) -> str:
        wrapper = textwrap.TextWrapper(
            self.width, indent, indent + "  ", break_long_words=False, break_on_hyphens=False
        )
        # Escaped after wrapping too, since wrapping makes new line starts.
        wrapped = plain_block(wrapper.fill(plain(text)))
        return re.sub(r"`[^`]+`", lambda match: self.style("code", match[0]), wrapped)


def _paragraphs(row: Row) -> Iterator[str]:
    defect = CLASSES[row.defect]
    yield f"§{defect.section} {defect.title} ({row.defect}, {wording.cwe(row)}) — {row.message}"
    yield from (f"{label}: {text}" for label, text in wording.row_details(row))
    elsewhere = [place for place in row.related if (place.path, place.line) != (row.path, row.line)]
    if elsewhere:
        places = dict.fromkeys(
            f"{place.role} {'line ' if place.path == row.path else place.path + ':'}{place.line}" for place in elsewhere
        )
        yield "See: " + ", ".join(list(places)[:_MOST_PLACES])
