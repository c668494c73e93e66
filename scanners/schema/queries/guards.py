"""The conditions around a statement that keep it from running on every round."""

from __future__ import annotations

from dataclasses import replace

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.orm import Method
from scanners.lanes.tree import Assign, Binary, Block, Call, Class, Exit, Field, Function, Name, Node, This, Try
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import atoms, conditions, enclosing_conditions, loops_around
from scanners.resolve.variables import OWN, Access, Write
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import Frame, Given, Instance, Load, Stored, only
from scanners.schema.readers.declarations import snake_case, text_of


def guarded(statement: Statement, node: Node, frame: Frame, evaluation: Evaluation) -> Statement | None:
    """None if it runs only on a failure, once for a whole batch, or for a relation that the row already has."""
    project = evaluation.project
    if _handles_failure(node) or _is_batched(statement, node, project) or _awaits_flush(statement, node):
        return None
    if statement.kind == "read" and _fills_what_is_loaded(node, frame, evaluation):
        return None
    tests = [each for test, _ in conditions(node) if frame.function.holds(test) for each in atoms(test)]
    probes = statement.query.orm.probes
    asked_before = [*tests, *_tests_of_making(statement, node, frame)] if probes else []
    calls = (each for test in asked_before for each in _meant(test, project).find(Call) if each.name in probes)
    if any(_asks_what_is_loaded(each, frame, evaluation) for each in calls) or _is_fallback(statement, tests):
        statement = replace(statement, is_unsure=True)
    loop = next(loops_around(node), frame.function)  # A test that is made before the loop spares none of its rounds.
    for test in filter(loop.holds, tests) if statement.kind != "write" else ():
        if _asks_a_cache(asked := _meant(test, project)):
            return replace(statement, memo=asked)
        if memo := _memo(test, node, project):
            access, write = memo
            if write.effect != "set" or write.key or "[*]" in access.steps:
                return replace(statement, memo=write.node)
            if statement.once_for is None or frame.function.holds(statement.once_for):
                statement = replace(statement, once_for=_owner(access, frame))
    return statement


def _tests_of_making(statement: Statement, node: Node, frame: Frame) -> list[Node]:
    """A lazy query may be made in one branch, and run after the branches have met."""
    made = statement.query.origin
    is_beside = frame.function.holds(made) and all(each.holds(made) for each in loops_around(node))
    tests = enclosing_conditions(made) if statement.kind == "read" and is_beside else ()
    return [each for test, truth in tests if not truth and frame.function.holds(test) for each in atoms(test)]


def _fills_what_is_loaded(node: Node, frame: Frame, evaluation: Evaluation) -> bool:
    """`if (!order.shop) await ...`, where a relation is absent unless the query loaded it, and this one did."""
    own = (test for test, truth in conditions(node) if not truth and frame.function.holds(test))
    for test in own if node.module.lane.io_gives_promises else ():
        owner, path = test, tuple[str, ...]()
        while isinstance(owner, Field):
            path = (owner.name, *path)
            owner = owner.owner
        rows = only(Stored, evaluation.value(owner, frame)) if path and _is_fetched_for(node, path[0], test) else []
        if rows and all(Load(path) in each.loads for each in rows):
            return True
    return False


def _is_fetched_for(node: Node, relation: str, test: Node) -> bool:
    """Whether the statement around the node names the relation. Any other work is for the rows that have none."""
    statement = next((each for each in (node, *node.ancestors()) if isinstance(each.parent, Block)), node)
    names = (
        each.name if isinstance(each, Field) else text_of(each) for each in statement.walk() if not test.holds(each)
    )
    return any(snake_case(relation) in snake_case(each) for each in names)


def _asks_a_cache(node: Node) -> bool:
    """`cache.get(key)`, of a library's cache. Its `set` is not seen as a write to the same place."""
    if not (isinstance(node, Call) and node.receiver and node.name in ("get", "aget")):
        return False
    module = node.module
    name = chain(node.receiver)
    is_imported = any(name.startswith(each) for each in module.import_names.values())
    return is_imported and matches(module.lane.frameworks.memoisers, name)


def _asks_what_is_loaded(probe: Call, frame: Frame, evaluation: Evaluation) -> bool:
    """Asking a row for a field that its model has tells nothing of what the query added to it."""
    if probe.receiver or len(probe.args) < 2:
        return True
    subjects, name = evaluation.value(probe.args[0], frame), text_of(probe.args[1])
    if not only(Stored, subjects):
        return bool(only(Given, subjects))
    tables = (each.table for each in only(Stored, subjects))
    return not any(each and (name in each.columns or each.relation(name)) for each in tables)


def _is_fallback(statement: Statement, tests: list[Node]) -> bool:
    """`lines_count ?? lines().count()`: it runs only if the list's query did not work that number out."""
    relation = statement.query.relation
    names = (each.name for each in tests if isinstance(each, Field) and getattr(each.parent, "op", "") in ("??", "or"))
    return relation is not None and any(each.startswith(f"{snake_case(relation.name)}_") for each in names)


def _handles_failure(node: Node) -> bool:
    child = node
    for each in node.ancestors():
        if isinstance(each, Function) and each.loop is None:
            return False
        last = each.statements[-1] if isinstance(each, Block) and not isinstance(each.parent, Function) else each
        if (isinstance(last, Exit) and last.kind == "throw") or (isinstance(each, Try) and child in each.handlers):
            return True
        child = each
    return False


def _awaits_flush(statement: Statement, node: Node) -> bool:
    orm, holders = statement.query.orm, (each for each in node.ancestors() if isinstance(each, Function | Class))
    method = orm.methods.get(getattr(statement.node, "name", "")) if orm.unit_of_work else None
    marks = (mark for each in holders for mark in each.decorators)
    return (
        isinstance(method, Method)
        and method.awaits_flush
        and any(matches(orm.unit_of_work, chain(each)) for each in marks)
    )


def _is_batched(statement: Statement, node: Node, project: CodeFacts) -> bool:
    """`if count % 500 == 0`, or `if len(batch) >= 500` around a statement that takes a list."""
    for test, truth in enclosing_conditions(node):
        sides = project.library.comparison(test)
        if any(isinstance(each, Binary) and each.op == "%" for each in (sides[0] if sides else test,)):
            return True
        is_bulk = statement.keys is not None or statement.query.table is None
        is_full = sides and truth and sides[1] in (">", ">=", "==") and getattr(sides[2], "value", None) not in (0, 1)
        if is_bulk and sides and is_full and project.library.measured(sides[0]):
            return True
    return False


def _meant(test: Node, project: CodeFacts) -> Node:
    """The tested expression; for a variable with one value, that value."""
    sides = project.library.comparison(test)
    subject = sides[0] if sides else test
    made = [each.node for each in project.flow.reaching(subject)] if isinstance(subject, Name) else []
    return made[0].value if len(made) == 1 and isinstance(made[0], Assign) and made[0].value else subject


def _memo(test: Node, node: Node, project: CodeFacts) -> tuple[Access, Write] | None:
    """The write by which the node's result is kept in the very place that the test looks at."""
    member, sides = project.library.membership(test), project.library.comparison(test)
    for place in [member[0]] if member else [_meant(test, project), sides[0] if sides else test]:
        access = project.variables.access(place) or _probed(place)
        if access is None or (isinstance(access.root, str) and access.root != OWN):
            continue
        for target, write in project.variables.writes(access, node):
            if write.value is not None and write.node.end >= node.end and _flows(node, write.value, project):
                is_keyed = len(target.steps) < len(access.steps) or member is not None
                if is_keyed or _outlives(access, node):
                    return (access.then("[*]") if is_keyed else access), write
    return None


def _probed(node: Node) -> Access | None:
    """The own field that a call asks for by name: `hasattr(self, "_books")`."""
    args = node.args if isinstance(node, Call) and node.receiver is None else ()
    name = text_of(args[1]) if len(args) > 1 and isinstance(args[0], This) else ""
    return Access(OWN, (name,)) if name else None


def _flows(node: Node, value: Node, project: CodeFacts) -> bool:
    definitions = (each.node for name in value.find(Name) for each in project.flow.reaching(name))
    return value.holds(node) or any(isinstance(each, Assign) and each.holds(node) for each in definitions)


def _outlives(access: Access, node: Node) -> bool:
    """A local that is tested and then set is only a default, unless it was made before the loop."""
    root = access.root
    first = root.definitions[0] if isinstance(root, Variable) and root.definitions else None
    return first is None or (first.source == "value" and not access.steps)


def _owner(access: Access, frame: Frame) -> Node:
    if isinstance(access.root, Variable) and access.root.definitions:
        return access.root.definitions[0].node
    owners = (each.made for each in frame.this if isinstance(each, Stored | Instance) and not each.is_class)
    return next(owners, frame.function.home.main)
