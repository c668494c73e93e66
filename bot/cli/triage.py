"""The commands that size up an ask: rubric, investigate, assess and score-proposal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.common import (
    CommandError,
    Format,
    FormatOption,
    Project,
    RepoOption,
    open_project,
    print_json,
    print_text,
    read_file,
    warn,
)
from scanners.triage.rubric import SIGNAL_LABELS, Score, announce

if TYPE_CHECKING:
    from scanners.triage.answer import Answer, Claim, Part
    from scanners.triage.reading import Reading

AskArgument = Annotated[
    str, typer.Argument(help="A question, or an issue with its title first. - reads standard input.")
]


def rubric(ask: AskArgument, repo: RepoOption = Path(), output: FormatOption = Format.text) -> None:
    """Say how much investigation a question or an issue deserves, from five counted signals."""
    from scanners.triage.reading import score
    from scanners.triage.starts import starting_points
    from scanners.triage.summary import summarise

    project = open_project(repo)
    reading = _read(ask, project)
    scored = score(reading, project.settings.rubric)
    summary = summarise(reading, scored).text
    starts = starting_points(reading)
    if output is Format.json:
        print_json({**_score_json(scored), "summary": summary, "places": list(map(asdict, starts))})
        return
    lines = [announce(scored), "", summary, ""]
    for name, signal in scored.signals.by_name().items():
        lines.append(f"{SIGNAL_LABELS[name]:<20} {signal.score}  {signal.observable}")
        lines += [f"{'':<24}{cite}" for cite in signal.cites]
    lines += ["", "Where to start reading"] * bool(starts)
    for start in starts:
        lines += [f"  {_cited(start.place)} {start.routes}".rstrip()]
        lines += [f"    {_cited(each)}" for each in start.findings]
    print_text("\n".join(lines))


def investigate(ask: AskArgument, repo: RepoOption = Path(), output: FormatOption = Format.text) -> None:
    """Answer a question about the code: who calls it, what it costs, why it refuses, where something is done."""
    from scanners.triage import investigation
    from scanners.triage.reading import score

    project = open_project(repo)
    reading = _read(ask, project)
    if output is Format.text:
        print_text(announce(score(reading, project.settings.rubric)))
    answer = investigation.investigate(reading, project.settings.rubric, project.history)
    if output is Format.text:
        print_text("\n".join(_answer_lines(answer)))
        return
    findings = {key: value for key, value in asdict(answer).items() if key not in ("first", "second")}
    print_json({**_score_json(answer.first), "rescore": _score_json(answer.second, answer.first), **findings})


def assess(ask: AskArgument, repo: RepoOption = Path(), output: FormatOption = Format.text) -> None:
    """Assess a task: its level, files, services, risk, workflow and agents."""
    from scanners.triage import assessor
    from scanners.triage.criteria import CRITERIA_PATH, parse_criteria

    reading = _read(ask, open_project(repo))
    with _mistakes_reported():
        criteria = parse_criteria(reading.code.files.optional(CRITERIA_PATH))
    result = assessor.assess(reading, criteria)
    if output is Format.json:
        print_json(asdict(result))
        return
    facts = [*assessor.describe(result), *[("Files", ", ".join(result.named_files))] * bool(result.named_files)]
    print_text("\n".join([result.rationale, "", *(f"{label:<12}{text}" for label, text in facts)]))


def score_proposal(
    file: Annotated[Path, typer.Argument(help="A proposal, or JSON with proposal_text. - reads standard input.")],
    repo: RepoOption = Path(),
    output: FormatOption = Format.text,
) -> None:
    """Score a proposal against the codebase, and say how many agents should break it down."""
    from scanners.index.texts import Texts
    from scanners.triage import proposal
    from scanners.triage.proposal_request import read_request

    with _mistakes_reported():
        content = _standard_input() if str(file) == "-" else read_file(file)
        request = read_request(content, is_json=file.suffix.lower() == ".json")
        files = Texts(open_project(repo / request.get("project_dir", "")).snapshot)
        settings = files.optional(proposal.CONFIG_NAME)
        if (folder := request.get("bookends_dir")) and (repo / folder / proposal.CONFIG_NAME).is_file():
            settings = read_file(repo / folder / proposal.CONFIG_NAME)
        elif folder:
            warn(f"{folder} holds no {proposal.CONFIG_NAME}")
        arguments = (proposal.parse_config(settings), request.get("platform", ""), request.get("readiness_report"))
        result = proposal.score_proposal(request["proposal_text"], files, *arguments)
    if output is Format.json:
        print_json({"skill": "bookend-score-complexity", "status": "success", **asdict(result)})
        return
    lines = [f"Score {result.score}, tier {result.tier}, suggested agents {result.suggested_agents}", ""]
    lines += [f"{each.name:<21}{each.score:>3}/{each.max:<3} {each.reason}" for each in result.dimensions]
    print_text("\n".join(lines))


@contextmanager
def _mistakes_reported() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise CommandError(str(error)) from None


def _standard_input() -> bytes:
    return sys.stdin.buffer.read()


def _read(ask: str, project: Project) -> "Reading":
    from scanners.engine.code import Code
    from scanners.triage.reading import EmptyAsk, read

    try:
        reading = read(
            _standard_input().decode(errors="replace") if ask == "-" else ask,
            Code(project.snapshot, project.settings.options),
        )
    except EmptyAsk as error:
        raise CommandError(str(error)) from None
    for caveat in reading.caveats:
        warn(caveat)
    return reading


def _score_json(score: Score, before: Score | None = None) -> dict[str, Any]:
    return {
        "band": score.band,
        "total": score.total,
        "announcement": announce(score, before, in_full=True),
        "signals": asdict(score.signals),
    }


def _answer_lines(answer: "Answer") -> Iterator[str]:
    yield announce(answer.second, answer.first)
    for conclusion in answer.conclusions:
        yield f"\n{_cited(conclusion.claim)}"
        yield from map(_part_text, conclusion.parts)
    for each in answer.disagreements:
        yield f"\nDisagreement\n  said:  {_cited(each.said)}\n  found: {_cited(each.found)}"
    yield from map(_part_text, answer.evidence)
    yield ""
    yield from answer.caveats
    yield answer.timing
    yield f"Not searched: {'; '.join(answer.not_searched)}."


def _cited(claim: "Claim") -> str:
    return claim.text + f" ({_places(claim)})" * bool(claim.cites)


def _places(claim: "Claim") -> str:
    """A line in the same file as the one before it goes by its number alone."""
    pairs = zip(claim.cites, (None, *claim.cites), strict=False)
    return ", ".join(f":{each.line}" if last and last.path == each.path else str(each) for each, last in pairs)


def _part_text(part: "Part") -> str:
    if not part.title:
        return "\n" + " ".join(map(_cited, part.claims))
    lines = ["  ".join(["", *filter(None, [_places(each)]), each.text]) for each in part.claims]
    return "\n".join([f"\n{part.title}", *lines, *[f"  and {part.omitted:,} more"] * bool(part.omitted)])
