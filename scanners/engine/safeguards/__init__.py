"""Reports a safeguard that a change takes away.

Somebody thought it was needed, which stands in for the evidence about the data that the scan could not find.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from scanners.cost.facts import Project
from scanners.engine.analysis import internal_error
from scanners.engine.safeguards.edit import Edit, Loss
from scanners.engine.safeguards.exits import lost_exits
from scanners.engine.safeguards.shortcuts import lost_shortcuts
from scanners.engine.safeguards.walks import lost_guards
from scanners.engine.safeguards.writes import lost_write_checks
from scanners.engine.touch import Sides
from scanners.lanes.tree import Function
from scanners.model import SHOWN, Row, Unread
from scanners.verdict.judgement import Judgement
from scanners.verdict.reasons import Link
from scanners.verdict.rule import Rule


def with_lost_safeguards(
    rows: list[Row], units: Iterable[Function], sides: Sides, project: Project, former: Project, unread: list[Unread]
) -> list[Row]:
    """The rows, with an unconfirmed one for each loss. It takes the place of a weaker row about the same code."""
    edit = Edit(sides, project, former, rows)
    found: dict[tuple[str, int], Row] = {}
    for unit in units if sides.removals else ():
        try:
            for row in _rows(unit, edit):
                found.setdefault((row.path, row.line), row)
        except RecursionError:
            pass  # The analysis of the changed function met it too, and reported it.
        except Exception as error:  # One function's fault must not cost the rest of the check.
            unread.append(internal_error(unit, error))
    replaced = {(each.path, each.fingerprint) for each in found.values()}
    return [*(each for each in rows if (each.path, each.fingerprint) not in replaced), *found.values()]


def _rows(unit: Function, edit: Edit) -> Iterator[Row]:
    finders = (lost_guards, lost_write_checks, lost_exits, lost_shortcuts)
    losses = (each for finder in finders for each in finder(unit, edit))
    wanted = [each for each in losses if each.defect in edit.project.options.classes]
    rule = Rule[Loss](lambda *_: wanted, _judge, lambda candidate, _: candidate.work.outline)
    for _, result in rule.run(unit, edit.project):
        if result.row.status in SHOWN and not edit.is_reported(result):
            yield replace(result.row, new=True, edited=True, target=None)


def _judge(loss: Loss, project: Project) -> Judgement:
    return Judgement(is_about_input=True).doubt(Link.SIZE, loss.doubt)
