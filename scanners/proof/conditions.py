"""What a count assumes: a type that the code does not show, or something that a stub was made to do."""

from collections.abc import Iterator

from scanners.fixes.interference import worst_threat
from scanners.fixes.safety import quoted
from scanners.lanes.tree import Call
from scanners.proof.bench import Demonstration
from scanners.resolve.aliases import TooMuchCode
from scanners.resolve.flow import runner


def conditions_of(shown: Demonstration) -> list[str]:
    """Each can follow "if"."""
    return list(
        dict.fromkeys(
            [
                *_assumed_type(shown),
                *_stubbed_changes(shown),
                *shown.oracle.assumptions(shown.evidence, _stubbed_calls(shown), shown.setup.cut),
            ]
        )
    )


def _assumed_type(shown: Demonstration) -> Iterator[str]:
    site = shown.oracle.site
    if (
        site.subject
        and shown.oracle.needs_list
        and site.target.subject_kind is None
        and shown.evidence.reply.made_subject
    ):
        yield f"{quoted(site.subject)} is a list"


def _stubbed_calls(shown: Demonstration) -> list[Call]:
    """The calls in the repeated code that a stub answered."""
    site, names = shown.oracle.site, {each.rpartition(".")[2] for each in shown.evidence.reply.stubs}
    repeated = site.loop or site.function or site.operation
    once = site.loop.source if site.loop else None
    calls = (
        each
        for part in dict.fromkeys(
            [repeated, runner(site.operation) if not repeated.holds(site.operation) else repeated]
        )
        for each in part.find(Call)
    )
    return [each for each in calls if each.name in names and not (once and once.holds(each))]


def _stubbed_changes(shown: Demonstration) -> Iterator[str]:
    """A stub changes nothing, but the code that it stands for may change what the defect depends on."""
    project = shown.oracle.site.project
    try:
        threat = worst_threat(project, shown.oracle.steady(), _stubbed_calls(shown))
    except TooMuchCode:
        yield "the code behind the stubs leaves the data as it is"
        return
    if threat and isinstance(threat.site, Call):
        yield f"{quoted(threat.site.callee)} leaves {quoted(threat.read)} as it is"
