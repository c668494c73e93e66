"""Signs that a statement in a loop runs only a few times. Each is a doubt of the list's size, so none hides a row."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.cost.facts import Project
from scanners.cost.repeated_queries import PerElement, RepeatedQuery
from scanners.lanes.orm import Form
from scanners.lanes.tables import Walk
from scanners.lanes.tree import Assign, Call, Field, Index, Loop, Name, Node, Try
from scanners.resolve.flow import enclosing_conditions, loops_around, runner
from scanners.schema.queries.effects import Repetition
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import How, Load, Stored, only
from scanners.schema.tables import Table
from scanners.size.evidence import Origin
from scanners.size.extent import Evidence, Scale
from scanners.size.statement_rounds import listed_by
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, where
from scanners.verdict.reasons import Link

_FAR = 4  # Relations.


def weigh_frequency(defect: RepeatedQuery, judgement: Judgement, project: Project) -> None:
    first = defect.first
    if judgement.closed or judgement.doubts:
        return
    subject = quote(first.repetition.source or first.repetition.loop)
    if _is_parts(first):
        judgement.doubt(Link.SIZE, f"that {subject} holds more than a handful")
    elif saved := _saving_its_owner(defect, project):
        judgement.is_capped = True
        judgement.doubt(Link.SIZE, f"that {subject} is long: it is part of the one record saved at {where(saved)}")
    elif _is_far_from_one_row(first):
        judgement.doubt(Link.SIZE, f"that there are many rows {len(first.statement.query.path)} relations from one row")
    elif _goes_through_groups(first.repetition):
        judgement.doubt(Link.SIZE, "that there are many groups: it runs once for each")
    elif miss := _miss_before(defect, project):
        judgement.doubt(Link.SIZE, f"that {quote(miss)} is often missing: only then does it run")
    elif all(map(_is_made_on_failure, defect.parts)):
        made = where(first.statement.query.origin)
        judgement.doubt(Link.SIZE, f"that the first attempt often fails: only then is the query at {made} made")


def belongs_to_one_row(part: PerElement) -> bool:
    """Whether the list is one row's, and is either modest or only followed to further relations."""
    rows, extent = listed_by(part.repetition), part.rounds.extent
    if rows is None or extent is None or extent.evidence is Evidence.MEASURED or _is_under_a_list(part):
        return False
    return bool(extent.parent) and (extent.is_modest or (part.is_load and rows.relation is not None))


def _is_parts(part: PerElement) -> bool:
    """The parts of one row or one reply are most often two or three. A table of kinds or states is short too."""
    extent = part.rounds.extent
    is_by_hand = extent is not None and extent.is_modest and extent.evidence is Evidence.GROWTH
    is_of_a_row = extent is not None and bool(extent.parent) and (extent.scale <= Scale.LIKELY_FEW or is_by_hand)
    is_vocabulary = extent is not None and extent.is_modest and extent.evidence is Evidence.NAME and not extent.parent
    return (is_of_a_row or is_vocabulary or part.rounds.is_reply) and not _is_under_a_list(part)


def _is_under_a_list(part: PerElement) -> bool:
    """Then the few are many. The lists of one row's parts do not count."""
    others = (each for each in part.statement.repetitions if each.loop is not part.repetition.loop)
    return any(rows is None or rows.relation is None for rows in map(listed_by, others))


def _is_far_from_one_row(part: PerElement) -> bool:
    """As where response models nest one another: at each step, most rows have nothing."""
    rows = listed_by(part.repetition)
    is_related = part.is_load and rows is not None and rows.relation is not None
    return is_related and len(part.statement.query.path) >= _FAR and not _is_under_a_list(part)


def _goes_through_groups(repetition: Repetition) -> bool:
    source = repetition.source
    return isinstance(source, Loop) and source.iteration is not None and source.iteration.walk is Walk.GROUP


def _saving_its_owner(defect: RepeatedQuery, project: Project) -> Node | None:
    """For a list that was sent: where the function makes or changes one row that has such a list, as a form does."""
    first = defect.first
    loop, rounds = first.repetition.loop, first.rounds
    is_given = rounds.is_sent or (rounds.origin is Origin.CAPPED and not rounds.stored)
    if not (is_given and isinstance(loop, Loop)) or listed_by(first.repetition) or len(first.statement.repetitions) > 1:
        return None
    unit, tables = loop.scope.unit, {each.query.table for each in defect.beside if each.query.table}
    for node in unit.home.nodes_of(unit):
        if isinstance(node, Assign | Call) and not any(loops_around(node)):
            relations = (each for table in _saved_by(node, project) for each in table.relations)
            if any(each.is_many and each.target in tables for each in relations):
                return node
    return None


def _saved_by(node: Assign | Call, project: Project) -> Iterator[Table]:
    evaluation = project.shared(Evaluation)
    frame = evaluation.root(runner(node))
    if isinstance(node, Call):
        effect = evaluation.effect(node, frame)
        rows = [each for each in only(Stored, effect.values) if each.origin is node and Load((), How.NEW) in each.loads]
        rows += [each.query for each in effect.statements if each.kind == "write" and each.keys is None]
    else:
        owners = evaluation.value(node.target.owner, frame) if isinstance(node.target, Field) else ()
        rows = [each for each in only(Stored, owners) if each.form is Form.ROW]
    return (each.table for each in rows if each.table)


def _is_made_on_failure(part: PerElement) -> bool:
    """A lazy query that an exception handler makes in each round is a fallback, though it runs below the handler."""
    made, repetition = part.statement.query.origin, part.repetition
    tries = (each for each in made.ancestors() if isinstance(each, Try) and not each.holds(repetition.loop))
    is_in_handler = any(handler.holds(made) for each in tries for handler in each.handlers)
    is_in_round = repetition.loop.holds(made) or not runner(made).holds(repetition.loop)
    return part.statement.kind == "read" and is_in_handler and is_in_round


def _miss_before(defect: RepeatedQuery, project: Project) -> Node | None:
    """`found = index[key]; found ||= query`: the statement is a fallback, for what was not fetched beforehand."""
    misses = [next(_misses_on_the_way(each, project), None) for each in defect.parts]
    return misses[0] if all(misses) else None


def _misses_on_the_way(part: PerElement, project: Project) -> Iterator[Node]:
    loop = part.repetition.loop
    for node in part.repetition.trail[:1]:
        for test, truth in enclosing_conditions(node, loop) if loop.holds(node) else ():
            made = [each.node for each in project.flow.reaching(test)] if isinstance(test, Name) else []
            values = [each.value for each in made if isinstance(each, Assign) and each.value and not each.holds(node)]
            if not truth and any(_is_looked_up(each, loop, project) for each in values or [test]):
                yield test


def _is_looked_up(node: Node, loop: Node, project: Project) -> bool:
    """In a map that was made before the loop."""
    is_get = isinstance(node, Call) and node.name == "get" and len(node.args) == 1
    owner = node.owner if isinstance(node, Index) else node.receiver if is_get and isinstance(node, Call) else None
    made = project.flow.reaching(owner) if isinstance(owner, Name) else ()
    return bool(made) and not any(loop.holds(each.node) for each in made)
