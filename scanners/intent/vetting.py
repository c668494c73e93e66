"""Vets proposed tests: which of them would make accidental behaviour a requirement."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence

from scanners.change import FileChange
from scanners.engine.code import Code
from scanners.index.scope import is_test
from scanners.index.symbols import cite
from scanners.intent.analyst import classify
from scanners.intent.assertions import Objection
from scanners.intent.cases import Case, cases_in
from scanners.intent.model import VettedCase, Vetting
from scanners.intent.pins import Pins
from scanners.intent.study import Study
from scanners.lanes import lane_name
from scanners.options import Options
from scanners.report.phrases import listed
from scanners.report.wording import count
from scanners.snapshot import Overlay, Snapshot

_WHOLE_FILE = [range(sys.maxsize)]


class _WithFiles(Overlay):
    """An overlay that may also add files."""

    def paths(self) -> Sequence[str]:
        return sorted({*self._under.paths(), *self._files})


def vet_tests(
    snapshot: Snapshot, symbol: str, changes: Sequence[FileChange], options: Options | None, files: Mapping[str, bytes]
) -> Vetting:
    code = Code(_WithFiles(snapshot, files), options)
    touched = {**dict(_touched_lines(changes)), **dict.fromkeys(files, _WHOLE_FILE)}
    proposed = [case for path, lines in touched.items() for case in _cases(code, path, lines)]
    # The proposed tests are no evidence, or each would justify itself.
    ignored = {path: list(lines) for path, lines in touched.items()}
    for case in proposed:
        ignored[case.node.module.path].append(range(case.node.line, case.node.end_line + 1))
    study = Study(code, symbol, ignored=ignored)
    pins = Pins(study, classify(study))
    related = [each for each in proposed if pins.is_about_the_target(each)]
    judged = [_judge(each, pins) for each in related]
    behaviors = (each.behavior for _, objections in judged for each in objections)
    notes = [
        f"`{path}` could not be read: {code.project.index.unread[path]}."
        for path in touched
        if path in code.project.index.unread
    ]
    if not proposed:
        notes.append("No test case was found to vet." if files else "The change adds or edits no test case.")
    elif others := len(proposed) - len(related):
        notes.append(f"Not vetted: {count(others, 'case')} in which neither it nor any part of it is named.")
    return Vetting(str(study.target), tuple(case for case, _ in judged), tuple(dict.fromkeys(behaviors)), tuple(notes))


def _touched_lines(changes: Sequence[FileChange]) -> Iterator[tuple[str, list[range]]]:
    for change in changes:
        if change.path and is_test(change.path) and lane_name(change.path):
            edits = change.edits if change.old_path else None
            added = [range(each.new_start, each.new_start + each.new_count) for each in edits or ()]
            yield change.path, _WHOLE_FILE if edits is None else added


def _cases(code: Code, path: str, lines: Sequence[range]) -> Iterator[Case]:
    module = code.project.index.module(path)
    for case in cases_in(module) if module else ():
        if any(each and each.start <= case.node.end_line and case.node.line < each.stop for each in lines):
            yield case


def _judge(case: Case, pins: Pins) -> tuple[VettedCase, list[Objection]]:
    place = cite(case.node)
    if objection := pins.against_case(case):
        return VettedCase(case.name, place, "REJECT", f"It pins {objection.what}.", objection.cites), [objection]
    verdicts = [(each, pins.against(each, case)) for each in case.assertions]
    objections = [objection for _, objection in verdicts if objection]
    cites = tuple(dict.fromkeys(place for each in objections for place in each.cites))
    if not objections and (leaning := pins.interior_in(case.function)):
        return VettedCase(case.name, place, "WEAKEN", f"Drop {leaning.what} from its setup; keep the rest."), [leaning]
    if not objections:
        reason, support = pins.support(case)
        return VettedCase(case.name, place, "KEEP", reason, support), []
    if all(objection and objection.is_whole for _, objection in verdicts):
        reason = f"It pins only {listed(each.what for each in objections)}."
        return VettedCase(case.name, place, "REJECT", reason, cites), objections
    drops: dict[str, list[str]] = {}
    for assertion, objection in verdicts:
        if objection:
            drops.setdefault(objection.what, []).append(str(assertion.node.line))
    parts = (f"{what} (line{'s' * (len(set(lines)) > 1)} {listed(lines)})" for what, lines in drops.items())
    return VettedCase(case.name, place, "WEAKEN", f"Drop {listed(parts)}; keep the rest.", cites), objections
