"""The report for a terminal."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from scanners.index.scope import TEST
from scanners.model import CLASSES, Report, Row
from scanners.report import rows, spec, wording
from scanners.report.escape import plain, plain_block

_STYLES = {"bold": "1", "dim": "2", "high": "1;31", "medium": "1;33", "low": "1;34", "code": "36", "good": "32"}
_CODE = re.compile(r"`[^`]+`")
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
    top: int = 0,
) -> str:
    """With `everything`, the closed and unreviewed rows are listed too; with `tests`, each row's test.

    `hints` name the flags that show more, for a reader who can give them. Past `top` rows, the rest are only counted.
    """
    page = _Page(colour, width, tests, ", which --all lists" * hints)
    quiet = wording.with_status(report, "unreviewed", "hardening", "refuted", "suppressed")
    older = wording.older(report)
    wanted = report.shown + (older + quiet) * everything
    listed = list(enumerate(wanted[: top or None], 1))
    blocks = [page.answer(report), *(page.row(*each) for each in listed), page.rest(wanted[len(listed) :])]
    if not everything:
        blocks.append(page.briefly("Not judged", report.not_judged))
        blocks.append(page.briefly("Not new", older))
        blocks.append(page.briefly("Suppressed", wording.with_status(report, "suppressed")))
    blocks += [page.next_steps(report, everything) if hints else "", page.left_out(report, everything)]
    blocks.append(page.style("dim", spec.block(report, listed, everything, page.hint)))
    return "\n\n".join(filter(None, blocks)) + "\n"


@dataclass(frozen=True)
class _Page:
    colour: bool
    width: int
    tests: bool
    hint: str

    def style(self, name: str, text: str) -> str:
        return f"\x1b[{_STYLES[name]}m{text}\x1b[0m" if self.colour and text else text

    def answer(self, report: Report) -> str:
        is_good = not (report.shown or report.blocked or report.not_read)
        return self.style("good" if is_good else "bold", wording.headline(report))

    def row(self, number: int, row: Row) -> str:
        label, site, grade = f"{number}. ", plain(wording.site(row)), rows.grade(row)
        indent, kind = " " * len(label), f"{CLASSES[row.defect].title} ({row.defect})"
        gap = "  " if len(f"{label}{site}  {grade} · {kind}") <= self.width else f"\n{indent}"
        lines = [f"{label}{self.style('bold', site)}{gap}{self.style(row.severity, grade)} · {kind}"]
        lines.append(self.paragraph(row.message, indent, hanging=""))
        places = rows.Places(row)
        for detail in (*rows.details(row, places, self.tests), *_trail(row, places), *_patch(row)):
            lines.append(self.paragraph(f"{detail.label}: {detail.text}", indent))
            lines += [_code(detail.code, indent)] * bool(detail.code)
        if self.tests and row.proof.test:
            lines += ["", _code(row.proof.test, indent)]
        return "\n".join(lines)

    def rest(self, unlisted: list[Row]) -> str:
        words = f"And {len(unlisted):,} more ({wording.tally(unlisted)}). --top 0 lists every one."
        return self.style("bold", self.paragraph(words, "")) if unlisted else ""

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
            verified = "the verified fix" if fixes == 1 else f"the {fixes:,} verified fixes"
            steps.append(f"--fix applies {verified}, and --diff previews that.")
        if unsafe := sum(bool(row.fix.check) for row in report.shown):
            steps.append(f"--unsafe-fixes adds {wording.count(unsafe, 'diff')} with something to check.")
        if guessed := wording.unmeasured(report):
            steps.append(
                f"`complexity-bot sizes --database URL` measures your tables. Their sizes are guessed for "
                f"{wording.count(guessed, 'place')}."
            )
        if not self.tests and any(row.proof.test or rows.settling_test(row) for row in report.shown):
            steps.append("--tests shows how to test each one.")
        unjudged = len(wording.with_status(report, "unreviewed"))
        if not everything and unjudged > len(report.not_judged):
            steps.append(f"--all adds {wording.count(unjudged, 'place')} that the scan could not judge.")
        return "\n".join(["Next:", *(self.paragraph(step, "  ") for step in steps)]) if steps else ""

    def briefly(self, title: str, listed: list[Row]) -> str:
        lines = [f"{title}:"]
        for row in listed[:_MOST_BRIEF_ROWS]:
            words = row.reason if row.status == "suppressed" else row.message
            lines.append(f"  {plain(wording.site(row))}  {row.defect}  {plain(words)}")
            if row.status == "unreviewed":
                lines.append(self.paragraph(f"But {wording.trail_end(row)}.", "    "))
        if len(listed) > _MOST_BRIEF_ROWS:
            lines.append(f"  and {len(listed) - _MOST_BRIEF_ROWS:,} more{self.hint}")
        return "\n".join(lines) if listed else ""

    def paragraph(self, text: str, indent: str, hanging: str = "  ") -> str:
        wrapper = textwrap.TextWrapper(
            self.width, indent, indent + hanging, break_long_words=False, break_on_hyphens=False
        )
        # Short code stays on one line. `plain` leaves no NUL in the text, so one can stand for a space.
        glued = _CODE.sub(
            lambda match: match[0].replace(" ", "\0") if len(match[0]) <= self.width // 2 else match[0], plain(text)
        )
        # Escaped after wrapping too, since wrapping makes new line starts.
        wrapped = plain_block(wrapper.fill(glued).replace("\0", " "))
        return _CODE.sub(lambda match: self.style("code", match[0]), wrapped)


def _code(source: str, indent: str) -> str:
    return textwrap.indent(plain_block(source).rstrip("\n"), indent + "    ")


def _patch(row: Row) -> Iterator[rows.Detail]:
    """A safe fix needs no reading, and --diff prints it."""
    if row.fix.patch and row.fix.check:
        yield rows.Detail("Unsafe patch", "not applied by --fix alone", row.fix.patch)
    elif row.fix.reason and not row.fix.patch:
        yield rows.Detail("No patch", row.fix.reason)


def _trail(row: Row, places: rows.Places) -> Iterator[rows.Detail]:
    way_in = rows.way_in(row)[:_MOST_PLACES]
    # "Reached by" says it all for a row that stands under its route's own first line.
    if not all(each.role == "entry" and each.path == row.path and each.line < row.line for each in way_in):
        yield rows.Detail("Called from", " → ".join(places.trail(way_in)))
    if others := rows.other_sites(row):
        names = places.trail(others[:_MOST_PLACES])
        rest = len(others) - len(names)
        yield rows.Detail("Also at", ", ".join(names) + f" and {rest:,} more" * bool(rest))
