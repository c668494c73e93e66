"""Judges recursive SQL, in its own files and inside other languages' strings."""

import re
from collections.abc import Iterator

from scanners.classes.cycle_walk.judge import judge_stored_key
from scanners.classes.cycle_walk.rule import SETTLING_TEST
from scanners.classes.cycle_walk.walkers import units_with
from scanners.cost.facts import Project
from scanners.index.patterns import matches
from scanners.index.scope import is_migration
from scanners.lanes import SQL, lane_name
from scanners.lanes.module import Module
from scanners.lanes.normal import said_by
from scanners.lanes.sql import RecursiveQuery, recursive_queries
from scanners.lanes.tree import Function
from scanners.model import SHOWN, Fix, Place, Proof, Row, Span, Target
from scanners.usage.reach import Reach
from scanners.verdict.judgement import Judgement
from scanners.verdict.reasons import Cause, Link
from scanners.verdict.rows import Assessed, Lines, entry_places, fingerprint
from scanners.verdict.severity import grade
from scanners.verdict.status import reach_of

_SELF_LIMITING_ENGINE = r"mssql|sql_?server|sqlclient|tedious|odbc|oracle|ojdbc"
_WORDING = {
    "RC-2": (
        "follows {edge} with no cycle check and no depth bound: on a cycle it never ends",
        "Add a `CYCLE` clause, or carry a depth column and bound it in the recursive term.",
        SETTLING_TEST,
    ),
    "RC-3": (
        "gives one row per path through {edge}, and shared nodes multiply the paths",
        "Use `UNION` on the node's key alone, so that each node is expanded once.",
        "run it on a chain of diamonds: the rows must grow with the nodes, not double",
    ),
    "RC-4": ("has no condition that ends it", "Bound the series in the recursive term.", "run it: it must end"),
}


def assess_queries(path: str, source: bytes, project: Project) -> Iterator[Assessed]:
    is_embedded = lane_name(path) != SQL
    queries = recursive_queries(source, is_embedded)
    if queries and _uses_only_sqlite(source, project):
        queries = recursive_queries(source, is_embedded, is_sqlite=True)
    for query in queries:
        defect = query.defect or "RC-2"
        if defect in project.options.classes:
            judgement = _judge(query, project)
            reach = None if judgement.closed else _reach(query, path, judgement, project)
            yield _assessed(query, defect, path, source, judgement, reach)


def _uses_only_sqlite(source: bytes, project: Project) -> bool:
    """Of the engines that recurse without the word RECURSIVE."""
    text = f"{project.index.manifests}\n{source.decode(errors='replace')}".lower()
    return "sqlite" in text and not matches(_SELF_LIMITING_ENGINE, text)


def _judge(query: RecursiveQuery, project: Project) -> Judgement:
    judgement = Judgement(is_grave=query.defect != "RC-3")
    if query.unreadable:
        return judgement.close(Cause.UNREADABLE, query.unreadable)
    if query.closed_by:
        return judgement.close(Cause.GUARDED, query.closed_by.words, precedent=query.closed_by.precedent)
    if query.defect == "RC-2":
        return judge_stored_key(judgement, query.column, project.index.lanes, project)
    if query.defect == "RC-3":
        judgement.doubt(Link.SHAPE, "that many paths lead to one row")
    return judgement


def _reach(query: RecursiveQuery, path: str, judgement: Judgement, project: Project) -> Reach | None:
    module = project.index.module(path) if not is_migration(path) else None
    if module and (unit := module.unit_at(query.start)):
        return reach_of(unit, judgement, project)
    name = query.routine
    if module and not name:  # A constant: whoever names it runs it.
        name = _holder(module, query.start)
    elif not name and not is_migration(path):
        name = _name_of_file(path, project)
    if is_migration(path) and not name:
        judgement.close(Cause.NOT_RUN, "it runs once, in a migration")
        return None
    if is_migration(path) and (later := _redefinition(name, path, project)):
        judgement.close(Cause.REPLACED, f"{later} replaces it")
        return None
    for lane in project.index.lanes if name else ():
        units = (each for each in units_with([name], lane, project) if _names(each, name))
        if reach := next(filter(None, map(project.reach.of, units)), None):
            return reach
    if not project.options.assume_reachable:
        judgement.doubt(Link.REACH, "that a route or job runs it")
    return None


def _names(unit: Function, name: str) -> bool:
    """In its code or its strings, and not only in a comment."""
    word = re.compile(rf"\b{re.escape(name)}\b")
    return any(word.search(said_by(each)) for each in unit.home.nodes_of(unit))


def _holder(module: Module, offset: int) -> str:
    """The top-level variable whose definition lies around the offset."""
    variables = module.variables.values()
    return next(
        (each.name for each in variables if any(one.node.start <= offset < one.node.end for one in each.definitions)),
        "",
    )


def _name_of_file(path: str, project: Project) -> str:
    """What code calls a file of SQL: the constant that it is read into, or else the file's own name."""
    file_name = path.rpartition("/")[2]
    stem = file_name.partition(".")[0]
    for module in (
        each for lane in project.index.lanes for each in project.index.modules_with(stem, lane, re.escape(file_name))
    ):
        at = module.source.find(file_name.encode(errors="surrogateescape"))
        return stem if module.unit_at(at) else _holder(module, at)
    return ""


def _redefinition(routine: str, path: str, project: Project) -> str | None:
    """A later migration in the same folder that creates or drops the routine."""
    statement = re.compile(
        rf"(?i)\b(create|drop)\b[\w\s]{{0,40}}\b(function|view|procedure)\s[\w\s.\"]{{0,40}}\b{re.escape(routine)}\b"
    )
    siblings = project.index.layout.in_folder(path.rpartition("/")[0])
    return next(
        (
            each
            for each in siblings
            if each > path and ".down." not in each and statement.search(project.index.layout.text(each))
        ),
        None,
    )


def _assessed(
    query: RecursiveQuery, defect: str, path: str, source: bytes, judgement: Judgement, reach: Reach | None
) -> Assessed:
    line, status = source.count(b"\n", 0, query.start) + 1, judgement.status
    problem, fix, test = _WORDING[defect]
    edge = f"`{'.'.join(filter(None, (query.table, query.column)))}`"
    likeness = fingerprint(defect, query.routine, query.name, edge)
    identity = fingerprint(likeness, source[query.start : query.end].decode(errors="replace"))
    related = (Place("operation", path, line), *judgement.places, *entry_places(reach))
    row = Row(
        defect=defect,
        status=status,
        severity=grade(defect, "cte", reach.entry if reach else None, judgement),
        path=path,
        line=line,
        end_line=line,
        fingerprint=identity,
        message=f"The recursive query `{query.name}` {problem.format(edge=edge)}.",
        fix=Fix(fix),
        function=query.routine,
        sizes=judgement.summary,
        entry=str(reach.entry) if reach else "",
        reason=judgement.reason,
        cause=judgement.closed.value if judgement.closed else "",
        unproven=tuple(link.value for link in judgement.unproven),
        settling_test=test,
        related=related,
        proof=Proof("static", "read from the code, not run") if status in SHOWN else Proof(),
        target=Target(SQL, "cte", None, None, Span(path, query.start, query.end)),
    )
    own = (Lines(path, line, source.count(b"\n", 0, query.end) + 1),)
    return Assessed(row, own, own, tuple(Lines(each.path, each.line, each.line) for each in related), (likeness,))
