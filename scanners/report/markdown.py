"""The report as a check's summary: the answer, a table of rows, then folded details."""

import textwrap
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from scanners.model import Place, Report, Row
from scanners.report import spec, wording
from scanners.report.escape import cell, clip, code, fenced, folded, permalink, prose
from scanners.report.rows import Detail, Places, evidence, kind, other_sites, remedy, settling_test, way_in
from scanners.suppression import ADDED

_GROWTH_CLASSES = ("CX-1", "CX-2", "CX-3", "CX-5")
_MOST_REMARKS = 20
_LONGEST_LINE = 600  # Bytes of one message, so that a single row cannot use up the limit.


def render(
    report: Report,
    *,
    links: str | None = None,
    limit: int | None = None,
    everything: bool = False,
    warnings: Sequence[str] = (),
    numbers: Mapping[str, int] | None = None,
    dismissable: bool = False,
) -> str:
    """To fit `limit` bytes, details go first, then rows, and the page says so.

    `links` is the base of permalinks. `numbers` keeps a row's number by its fingerprint, for `/investigate dismiss`.
    """
    page = _Page(report, links, everything, warnings, numbers or {}, dismissable)
    total = len(report.rows)
    whole = page.render(listed=total, detailed=total)
    if limit is None or _size(whole) <= limit:
        return whole
    listed = _most(total, lambda rows: _size(page.render(rows, 0)) <= limit // 2)
    detailed = _most(listed, lambda rows: _size(page.render(listed, rows)) <= limit)
    shortened = page.render(listed, detailed)
    return shortened if _size(shortened) <= limit else clip(page.answer(), limit)


def facts(details: Sequence[Detail], row: Row) -> str:
    """A list, with any code in the row's language under its item."""
    suffix = PurePosixPath(row.path).suffix[1:]
    lines = []
    for each in details:
        lines.append(f"- **{each.label}:** {prose(each.text)}")
        if each.code:
            lines.append(textwrap.indent(fenced(each.code, suffix if suffix.isalnum() else ""), "  "))
    return "\n".join(lines)


def _size(text: str) -> int:
    return len(text.encode())


def _most(ceiling: int, fits: Callable[[int], bool]) -> int:
    return max(0, bisect_left(range(ceiling + 1), True, key=lambda number: not fits(number)) - 1)


@dataclass(frozen=True)
class _Page:
    report: Report
    links: str | None
    everything: bool
    warnings: Sequence[str]
    numbers: Mapping[str, int]
    dismissable: bool

    def render(self, listed: int, detailed: int) -> str:
        report = self.report
        shown = [(self.numbers.get(row.fingerprint, position), row) for position, row in enumerate(report.shown, 1)]
        blocks = [self.answer(), self.warning(), self.not_read()]
        first = wording.FIRST_ROWS
        explained = [self.details(number, row) for number, row in shown[:detailed]]
        blocks.append(self.table(shown[:listed][:first]))
        if rest := shown[first:listed]:
            title = f"{len(rest):,} more: {wording.tally([row for _, row in rest])}"
            blocks.append(folded(title, "\n\n".join([self.table(rest), *explained[first:]])))
        blocks += explained[:first]
        if detailed < len(shown):
            blocks.append(
                f"To fit, this page lists {min(listed, len(shown)):,} of {len(shown):,} rows "
                f"and explains {detailed:,}. The command line prints them all."
            )
        blocks.append(self.not_judged(listed))
        if suppressed := wording.with_status(report, "suppressed"):
            blocks.append(f"**Suppressed**\n\n{self.bullets(suppressed, listed)}")
        if added := [note for note in report.notes if note.startswith(ADDED)]:
            blocks.append(_list(added, "- "))
        if older := wording.older(report):
            title = f"{wording.count(len(older), 'older row')}, not new"
            blocks.append(folded(title, self.bullets(older, listed)))
        for status in ("unreviewed", "hardening", "refuted") if self.everything else ():
            if rows := wording.with_status(report, status):
                blocks.append(folded(f"{len(rows):,} {status}", self.bullets(rows, listed)))
        coded = fenced(spec.block(report, shown[:detailed]), "text")
        blocks += [self.left_out(), folded(wording.coverage_title(report), coded)]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def answer(self) -> str:
        return f"### {_line(wording.headline(self.report))}"

    def warning(self) -> str:
        return f"> [!WARNING]\n{_list(self.warnings, '> - ')}" if self.warnings else ""

    def not_read(self) -> str:
        lines = [
            f"{code(clip(each.path, _LONGEST_LINE))}: {_line(each.reason)}" for each in self.report.unread if each.fails
        ]
        return f"**Not read**\n\n{_first_few(lines)}\n\n{wording.WAY_OUT}" if lines else ""

    def not_judged(self, listed: int) -> str:
        rows = self.report.not_judged
        lines = [
            f"{self.place(row.path, row.line)}: {_line(row.message)} But {_line(wording.trail_end(row))}."
            for row in rows[:listed]
        ]
        intro = (
            "**Not judged.** These may be slow on large data, and the scan could not tell. They do not fail the check."
        )
        return f"{intro}\n\n{_first_few(lines, total=len(rows))}" if rows else ""

    def left_out(self) -> str:
        entries = self.report.left_out
        lines = [
            f"{code(clip(each.path, _LONGEST_LINE))}: {_line(wording.left_out_reason(each))}"
            for each in entries[:_MOST_REMARKS]
        ]
        way_in = "If production code is among these, list all the production folders in `roots` in the settings."
        body = f"{_first_few(lines, total=len(entries))}\n\n{way_in}"
        return folded(wording.left_out_title(self.report), body) if entries else ""

    def table(self, rows: Sequence[tuple[int, Row]]) -> str:
        lines = ["| # | Severity | What |", "|--:|---|---|"]
        for number, row in rows:
            severity = f"**{row.severity}**" if row.status == "finding" else "unconfirmed"
            head = " · ".join(
                [self.place(row.path, row.line, short=True), gist(row), *["fix ready"] * row.fix.verified]
            )
            what = f"{head}<br>{_line(row.message)} {_line(row.fix.text)}"
            lines.append(f"| {number} | {severity} | {cell(what)} |")
        return "\n".join(lines) if rows else ""

    def details(self, number: int, row: Row) -> str:
        """The table has said what is wrong and what to do. This says why."""
        fix = remedy(row) if row.fix.patch else [Detail("No patch", row.fix.reason)] * bool(row.fix.reason)
        lines = [facts(evidence(row, Places(row)), row)]
        for label, joint, places in (
            ("Path", " → ", [*way_in(row), Place("operation", row.path, row.line)] if way_in(row) else []),
            ("Data from", ", ", [place for place in row.related if place.role in ("source", "cap")]),
            ("Also at", ", ", other_sites(row)),
        ):
            lines += [f"- **{label}:** {joint.join(self.trail(places))}"] * bool(places)
        lines.append(facts([*settling_test(row), *fix], row))
        blocks = ["\n".join(filter(None, lines))]
        if row.fix.patch:
            blocks.append(fenced(row.fix.patch, "diff"))
        if row.proof.test:
            language = "python" if row.path.endswith(".py") else "ts"
            blocks.append(folded("A test that fails until this is fixed", fenced(row.proof.test, language)))
        ignore = f"{code(f'complexity-bot: ignore[{row.defect}] your reason')} in a comment above the line"
        way_out = f"Comment `/investigate dismiss {number} your reason`, or put" if self.dismissable else "Put"
        blocks.append(f"<sub>Not a problem? {way_out} {ignore}.</sub>")
        title = f"{number}. {kind(row)}" + f", in `{row.function}`" * bool(row.function)
        return folded(title, "\n\n".join(filter(None, blocks)))

    def trail(self, places: Sequence[Place]) -> Iterator[str]:
        """A file is named when it changes."""
        previous = None
        for path, line in dict.fromkeys((place.path, place.line) for place in places):
            if path != previous:
                yield self.place(path, line, short=True)
            else:
                yield f"[line {line}]({permalink(self.links, path, line)})" if self.links else f"line {line}"
            previous = path

    def bullets(self, rows: Sequence[Row], listed: int) -> str:
        lines = []
        for row in rows[:listed]:
            words = [row.reason] if row.status == "suppressed" else [row.message, row.reason]
            lines.append(f"- {self.place(row.path, row.line)} {row.defect}: {' '.join(map(_line, words))}".rstrip())
        if len(rows) > listed:
            lines.append(f"- and {len(rows) - listed:,} more")
        return "\n".join(lines)

    def place(self, path: str, line: int, short: bool = False) -> str:
        if not self.links:
            return code(f"{path}:{line}")
        label = "/".join(path.split("/")[-2:]) if short else path
        return f"[{code(f'{label}:{line}')}]({permalink(self.links, path, line)})"


def gist(row: Row) -> str:
    """The class, and how fast the counted work grew."""
    parts = [f"**{kind(row)}**"]
    if row.defect in _GROWTH_CLASSES and wording.is_counted(row) and len(row.proof.runs) > 1:
        small, large = row.proof.runs[0], row.proof.runs[-1]
        if small.n and small.count:
            parts.append(f"{large.n / small.n:,.0f}× the data took {large.count / small.count:,.0f}× the work")
    return " · ".join(parts)


def _list(remarks: Sequence[str], bullet: str) -> str:
    return _first_few([_line(text) for text in remarks[:_MOST_REMARKS]], bullet, len(remarks))


def _first_few(lines: Sequence[str], bullet: str = "- ", total: int = 0) -> str:
    """Of lines that are already Markdown."""
    first = lines[:_MOST_REMARKS]
    rest = max(total, len(lines)) - len(first)
    return "\n".join(bullet + line for line in [*first, *[f"and {rest:,} more"] * bool(rest)])


def _line(text: str) -> str:
    return prose(clip(text, _LONGEST_LINE))
