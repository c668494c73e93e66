"""The comment on a linked issue. It is written in the child process, and is the same for the same input."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from handlers.investigate_wording import Writer
from scanners.report.escape import cell, folded, prose
from scanners.report.wording import count
from scanners.settings import Rubric, Settings
from scanners.snapshot import Snapshot
from scanners.triage.rubric import SIGNAL_LABELS, Score, announce

if TYPE_CHECKING:
    from scanners.engine.code import Code
    from scanners.index.texts import Texts
    from scanners.triage.reading import Reading
    from scanners.triage.search import Search

T = TypeVar("T")


def write_comments(snapshot: Snapshot, texts: list[str], settings: Settings, links: str) -> list[str]:
    """One for each issue's text; empty where there is nothing to score."""
    from scanners.engine.code import Code
    from scanners.triage.search import Search

    code = Code(snapshot, settings.options)
    search = Search(code)
    return [_comment(text, code, search, settings.rubric, Writer(links)) for text in texts]


def _comment(text: str, code: "Code", search: "Search", thresholds: Rubric, writer: Writer) -> str:
    from scanners.triage.reading import EmptyAsk, read, score
    from scanners.triage.starts import starting_points

    try:
        reading = read(text, code, search=search)
    except EmptyAsk:
        return ""
    scored, starts = score(reading, thresholds), starting_points(reading)
    announcement = writer.announcement(announce(scored))
    if not starts:
        return announcement
    lines = []
    for number, start in enumerate(starts, 1):
        lines.append(f"{number}. {writer.claim(start.place)}" + f", {prose(start.routes)}" * bool(start.routes))
        lines += [f"   - {writer.claim(each, start.place.cites[0])}" for each in start.findings]
    lines += ["", "Its words fit two parts of the code equally well. Which is meant?"] * reading.is_tied
    details = [_signals(scored, writer), _proposal(reading), _assessment(reading, writer) if reading.is_task else ""]
    details += map(prose, reading.caveats)
    details.append(f"<sub>Read at {writer.commit()}, before the linked pull request. No language model was used.</sub>")
    scoring = folded("How this was scored", "\n\n".join(filter(None, details)))
    return "\n\n".join(
        ["**Where to start reading**, going by this issue's words:", "\n".join(lines), announcement, scoring]
    )


def _signals(score: Score, writer: Writer) -> str:
    lines = ["| Signal | Score | Observable | Where |", "|---|--:|---|---|"]
    for name, signal in score.signals.by_name().items():
        where = "<br>".join(map(writer.link, signal.cites))
        lines.append(f"| {SIGNAL_LABELS[name]} | {signal.score} | {cell(prose(signal.observable))} | {cell(where)} |")
    return "\n".join(lines)


def _proposal(reading: "Reading") -> str:
    from scanners.triage.proposal import CONFIG_NAME, parse_config, score_proposal

    files = reading.code.files
    config, mistake = _configured(files, CONFIG_NAME, parse_config)
    result = score_proposal(reading.ask.text, files, config)
    drivers = ", ".join(f"{each.reason} {each.score}/{each.max}" for each in result.dimensions if each.score)
    tier = result.tier.replace("_", " ")
    return (
        f"**Proposal score:** {result.score}, {tier} tier, {count(result.suggested_agents, 'agent')} "
        f"({drivers}).{mistake}"
    )


def _assessment(reading: "Reading", writer: Writer) -> str:
    from scanners.index.symbols import Cite
    from scanners.triage.assessor import assess, describe
    from scanners.triage.criteria import CRITERIA_PATH, parse_criteria

    criteria, mistake = _configured(reading.code.files, CRITERIA_PATH, parse_criteria)
    result = assess(reading, criteria)
    lines = [f"- {label}: {prose(text)}" for label, text in describe(result)]
    if result.named_files:
        lines.append(f"- Files: {', '.join(writer.link(Cite(path)) for path in result.named_files[:5])}")
    return f"**Assessment:** {prose(result.rationale)}{mistake}\n\n" + "\n".join(lines)


def _configured(files: "Texts", path: str, parse: Callable[[bytes], T]) -> tuple[T, str]:
    try:
        return parse(files.optional(path)), ""
    except ValueError as error:
        return parse(b""), " " + prose(f"The defaults were used: {error}.")
