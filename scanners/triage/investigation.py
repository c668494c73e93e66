"""Runs an investigation: pass 1, a new score, then the passes that the band buys."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from scanners.engine.analysis import tuned_runtime
from scanners.lanes.tree import Assign, Field, Name
from scanners.report.wording import count
from scanners.settings import Rubric
from scanners.snapshot import History
from scanners.triage import passes
from scanners.triage.answer import Answer, Conclusion, Disagreement, Part
from scanners.triage.artifacts import Artifact, Named
from scanners.triage.conclusions import ask_which, conclude, conclude_unnamed
from scanners.triage.evidence import PARSE_BYTES, Evidence
from scanners.triage.leads import described_artifact, without_subject
from scanners.triage.reading import Reading, reach_of, score, signals_of
from scanners.triage.rubric import Band, Score, Signal, decide

Pass = Callable[[Evidence], tuple[Part, ...]]

_MOST_SUBJECTS = 4


@tuned_runtime()
def investigate(reading: Reading, thresholds: Rubric, history: History | None) -> Answer:
    started = time.perf_counter()
    first = score(reading, thresholds)
    reading = _after_search(reading)
    unnamed = conclude_unnamed(reading)
    subjects, known = _split_subjects(reading)
    subjects = tuple(each for each in subjects if not (unnamed and each.rivals))
    ambiguous = [each for each in subjects if each.rivals]
    studied = [Evidence(each.symbol, reading.code, known) for each in subjects if not each.rivals]

    found = [passes.first_pass(each) for each in studied]
    disagreements = tuple(clash for each in studied for clash in passes.disagreements(each, reading.cues))
    second = _rescore(reading, thresholds, disagreements)
    later = _later_passes(second.band, history) if studied else {}
    for run in later.values():
        found = [(*parts, *run(each)) for parts, each in zip(found, studied, strict=True)]

    conclusions = [unnamed] if unnamed else [*map(ask_which, ambiguous), *(conclude(each, reading) for each in studied)]
    return Answer(
        first=first,
        second=second,
        conclusions=tuple(conclusions or [without_subject(reading)]),
        disagreements=disagreements,
        evidence=_background(studied, found, conclusions),
        passes=("definition and direct callers", *later),
        seconds=time.perf_counter() - started,
        not_searched=_not_searched(reading, studied, second.band, history),
        caveats=tuple(_assumptions(subjects)),
    )


def _after_search(reading: Reading) -> Reading:
    """The reading with what the quick probe left open now counted."""
    named = reading.named
    # In "where is email sent?" and "where do we set the colour?", no word is a name.
    is_described = reading.cues.topic in ("definition", "writers", "readers") and len(reading.ask.title.split()) > 4
    if is_described and not any(each.certain or each.route for each in reading.mentions) and not reading.settled:
        named = Named((), (), ())
    elif not (named.subjects or named.missing or named.proposed) and (described := described_artifact(reading)):
        named = replace(named, subjects=(described,))
    reach = reach_of(named.subjects, reading.code, reading.cues, PARSE_BYTES)
    return replace(reading, named=named, reach=reach, is_searched=True)


def _split_subjects(reading: Reading) -> tuple[tuple[Artifact, ...], tuple[Artifact, ...]]:
    """In "only `a` calls `b`", `b` is the subject and `a` is a user that the asker knows of."""
    subjects = _without_locals(reading)
    known = tuple(each for each in subjects if each.written.lower() in reading.cues.known_users)
    rest = tuple(each for each in subjects if each not in known)
    return (rest[:_MOST_SUBJECTS], known) if rest else (subjects[:_MOST_SUBJECTS], ())


def _without_locals(reading: Reading) -> tuple[Artifact, ...]:
    """In "how large can `rows` get in `export`?", `rows` is no definition elsewhere."""
    functions = [node for each in reading.settled if each.kind == "function" and (node := reading.code.node(each))]
    names = (each for function in functions for each in function.find(Name))
    local = {each.id for each in names if each.variable and not each.variable.is_top_level}
    targets = (each.target for function in functions for each in function.find(Assign))
    local |= {each.name for each in targets if isinstance(each, Field) and reading.cues.topic == "size"}
    return tuple(each for each in reading.named.subjects if each.written not in local) or reading.named.subjects


def _rescore(reading: Reading, thresholds: Rubric, disagreements: tuple[Disagreement, ...]) -> Score:
    signals = signals_of(reading)
    if disagreements:
        found = disagreements[0].found
        signals = replace(signals, contradiction=Signal(2, "the code contradicts what was said of it", found.cites))
    return decide(signals, thresholds, override=reading.cues.override)


def _later_passes(band: Band, history: History | None) -> dict[str, Pass]:
    if band == "light":
        return {}
    later: dict[str, Pass] = {
        "callers": passes.callers,
        "writers and readers": passes.writers_and_readers,
        "tests and configuration": passes.tests_and_configuration,
    }
    if history:
        later["recent commits"] = partial(passes.recent_commits, history=history)
    if band == "deep":
        later |= {"refutation": passes.refutation, "surfaces not searched": passes.other_surfaces}
    return later


def _background(
    studied: list[Evidence], found: list[tuple[Part, ...]], conclusions: list[Conclusion]
) -> tuple[Part, ...]:
    """The passes' parts, but for those that only repeat a conclusion's."""
    shown = {
        claim
        for each in conclusions
        for claims in ((each.claim,), *(part.claims for part in each.parts))
        for claim in claims
    }
    background = []
    for each, parts in zip(studied, found, strict=True):
        for part in parts:
            if not (shown.issuperset(part.claims) or (part.omitted and part.claims[0] in shown)):
                background.append(replace(part, title=f"{part.title} (`{each.symbol}`)") if len(studied) > 1 else part)
                shown.update(part.claims)
    return tuple(background)


def _assumptions(subjects: tuple[Artifact, ...]) -> list[str]:
    return [
        f"`{each.written}` was taken to mean `{each.symbol.cite}`, the likeliest of "
        f"{len(each.unlikely) + 1} definitions."
        for each in subjects
        if each.unlikely and not each.rivals
    ]


def _not_searched(reading: Reading, studied: list[Evidence], band: Band, history: History | None) -> tuple[str, ...]:
    files = reading.code.files
    unread = sorted(files.unread)
    gaps = {
        "other repositories and installed packages": True,
        "names built at run time or stored as data": True,
        "images, archives, translations and lock files": len(files.roles) < len(files.paths()),
        "generated and vendored files": band != "deep" and bool(files.with_role("generated")),
        "history": band == "light" or not history or not studied,
        f"{count(len(unread), 'unreadable file')}, such as `{''.join(unread[:1])}`": bool(unread),
        "some files that hold the name, since there were too many to parse": any(
            not each.census.has_all_production_code for each in studied
        ),
        f"the names after the first {_MOST_SUBJECTS}": len(reading.named.subjects) > _MOST_SUBJECTS,
    }
    gaps["the requests and claims of a text that does not look English"] = not reading.is_english
    gaps["the text after its first 65,536 characters"] = reading.ask.truncated
    missing = reading.named.missing if studied and reading.cues.topic not in ("size", "readers", "writers") else ()
    undefined = (f"`{name}`, for which no definition was found" for name in missing)
    return (*(gap for gap, applies in gaps.items() if applies), *undefined)
