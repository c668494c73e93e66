"""How many rows a query gives, and how often a loop repeats a statement."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scanners.lanes.orm import Form
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Block,
    Call,
    Collection,
    Exit,
    Field,
    Function,
    If,
    Index,
    Loop,
    Name,
    Node,
    Switch,
)
from scanners.resolve.flow import enclosing_conditions, within
from scanners.resolve.library import number_in
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.values import Holder, Instance, Stored, only
from scanners.schema.readers.declarations import text_of
from scanners.size.evidence import Origin, Size, Source, largest, unknown
from scanners.size.facts import SizeFacts


def rows_of(query: Stored, project: SizeFacts) -> Size:
    if limit := query.limit:
        given = project.sizes.of(limit.count) if isinstance(limit.count, Node) else Size(Origin.CODE, limit.count)
        bound = given.bound if given.origin <= Origin.CAPPED else None
        trail = tuple(filter(None, [given.place, *given.trail]))
        return Size(Origin.CAPPED, bound, limit.place, stored=True, trail=trail)
    keys = {*query.keys, *(f"{each}_id" for each in query.keys), *(["id"] if "pk" in query.keys else [])}
    if query.table and any(each <= keys for each in query.table.unique_keys):
        return Size(Origin.CODE, 1, query.origin, Source.ELEMENT)
    listed = project.sizes.of(query.key_list) if query.key_list and not query.keys else None
    if listed and listed.origin is Origin.CAPPED:
        return replace(listed, stored=True)
    # Even twenty statements are worth saving, so a parent's rows are not doubted here, as they are for a scan.
    extent = project.extents.of(query.table, query.keys, query.relation) if query.table else None
    source, name = (Source.RELATED, query.relation.name) if query.relation else (Source.QUERY, "")
    return Size(Origin.DATA, None, query.origin, source, name, stored=True, extent=extent)


def listed_by(repetition: Repetition) -> Stored | None:
    """The query whose rows the loop goes through, if need be by way of a list that holds them."""
    direct = [each for each in only(Stored, repetition.over) if each.is_many]
    held = (each for holder in only(Holder, repetition.over) for each in only(Stored, holder.at(ELEMENT)))
    rows = direct or [each for each in held if each.form is Form.ROW and each.is_listed]
    return min(rows, key=lambda each: (not each.is_traced, each.limit is not None), default=None)


def rounds_of(repetition: Repetition, project: SizeFacts) -> Size:
    loop, rows = repetition.loop, listed_by(repetition)
    if _is_for_one_name(repetition, project):
        return Size(Origin.CODE, 1, loop, Source.CONSTANT)
    if rows and rows.is_traced and rows.is_many:
        return rows_of(rows, project)
    if isinstance(repetition.given, Collection) and (written := project.sizes.of(repetition.given)).is_small:
        return written
    size = project.sizes.rounds(loop) if isinstance(loop, Loop) else unknown(loop)
    if rows and (rows.is_traced or rows.relation) and not (size.is_small or size.origin is Origin.CAPPED):
        return rows_of(rows, project)
    if size.origin in (Origin.UNKNOWN, Origin.PER_ELEMENT) and _asks_each_plugin(repetition):
        return Size(Origin.CODE, None, loop, Source.STRUCTURE)
    return largest([size])


def _is_for_one_name(repetition: Repetition, project: SizeFacts) -> bool:
    """A list of names picks among the loop's branches: `case "users":` runs for that one name."""
    loop = repetition.loop
    if not (isinstance(loop, Loop) and repetition.trail and loop.holds(repetition.trail[0])):
        return False
    uses, child = _uses_of_element(loop), repetition.trail[0]
    tests = (project.library.comparison(test) for test, truth in enclosing_conditions(child, loop) if truth)
    if any(each and each[0] in uses and each[1] == "==" and text_of(each[2]) for each in tests):
        return True
    arms = (each for each in within(child, loop) if isinstance(each.parent, Switch) and each.parent.subject in uses)
    return any(isinstance(each, Block) and each.statements and text_of(each.statements[0]) for each in arms)


def _asks_each_plugin(repetition: Repetition) -> bool:
    """Objects that are called through an interface, each with its own way to the database, are parts of the program."""
    loop, call = repetition.loop, repetition.trail[0] if repetition.trail else None
    if not (isinstance(loop, Loop) and isinstance(call, Call) and call.receiver in _uses_of_element(loop)):
        return False
    held = (each for holder in only(Holder, repetition.over) for each in only(Instance, holder.at(ELEMENT)))
    return any(each.cls.form == "interface" for each in held)


def takes_batches(repetition: Repetition, statement: Statement, project: SizeFacts) -> bool:
    """Whether a round stands for many elements, or for none: a chunk, a page, another attempt."""
    loop = repetition.loop
    if not isinstance(loop, Loop):
        return False
    if _is_one_of_lists(statement.keys, loop, project):
        return True
    if loop.source is None:
        return not _takes_one_at_a_time(loop, project) or _is_an_attempt(repetition.trail[0], loop)
    made = [each.node for each in project.flow.reaching(loop.source)] if isinstance(loop.source, Name) else []
    source = made[0].value if len(made) == 1 and isinstance(made[0], Assign) else loop.source
    ranged = project.library.does(source, Op.RANGE)
    if project.library.does(source, Op.CHUNK) or (
        ranged and len(ranged.inputs) > 2 and number_in(ranged.inputs[2]) not in (1, -1)
    ):
        return True
    query = statement.query
    is_next_page = query.limit is not None and query.limit.is_page and len(repetition.trail) == 1
    if query.is_many and query.limit and (ranged or (is_next_page and not loop.holds(query.limit.place))):
        return True
    return any(_is_used_as_list(each, statement, repetition.trail, project) for each in _uses_of_element(loop)) or any(
        isinstance(each, Stored) and each.is_many
        for holder in only(Holder, repetition.over)
        if not holder.is_map
        for each in holder.at(ELEMENT)
    )


def _is_one_of_lists(keys: Node | None, loop: Loop, project: SizeFacts) -> bool:
    """`batches[at]`, or the list of a map's entry: the round takes a whole group that was made beforehand."""
    made = project.flow.reaching(keys) if isinstance(keys, Name) else ()
    if len(made) == 1 and isinstance(made[0].node, Assign) and not made[0].steps:
        keys = made[0].node.value
    if isinstance(keys, Index) and loop.holds(keys) and isinstance(keys.owner, Name) and isinstance(keys.key, Name):
        return not any(loop.holds(each.node) for each in project.flow.reaching(keys.owner))
    is_value = any(each.node is loop and each.steps == (1,) for each in made)
    return is_value and project.library.does(loop.source, Op.ENTRIES) is not None


def _is_an_attempt(call: Node, loop: Loop) -> bool:
    """The answer is tested only to end the search, as for a name that is still free."""
    asking = (each for each in within(call, loop) if isinstance(each, If) and each.test.holds(call))
    return any(leaving.kind in ("break", "return") for each in asking for leaving in each.then.find(Exit))


def _takes_one_at_a_time(loop: Loop, project: SizeFacts) -> bool:
    """For a loop with no source: it counts up to a length by ones, or takes single items off a list."""
    step = loop.step
    if isinstance(step, Assign) and loop.test is not None:
        return step.value is None or number_in(step.value) == 1
    if loop.test is not None and _advances_a_cursor(loop, project):
        return True
    takes = (project.library.does(each, Op.TAKE, Op.TAKE_FRONT, Op.TAKE_AT) for each in loop.find(Call))
    return any(use and len(use.call.args) < 2 for use in takes)


def _advances_a_cursor(loop: Loop, project: SizeFacts) -> bool:
    evaluation = project.shared(Evaluation)
    cursors = (evaluation.stored(each.receiver) for each in loop.find(Call) if each.name == "next" and each.receiver)
    return any(each is not None and each.is_many for each in cursors)


def _uses_of_element(loop: Loop) -> list[Name]:
    target = loop.target
    if isinstance(loop.body, Function) and loop.iteration and loop.iteration.element < len(loop.body.parameters):
        target = loop.body.parameters[loop.iteration.element].target
    return (
        [each for each in target.variable.uses if loop.body.holds(each)]
        if isinstance(target, Name) and target.variable
        else []
    )


def _is_used_as_list(use: Name, statement: Statement, trail: Sequence[Node], project: SizeFacts) -> bool:
    above = use.parent
    if statement.keys is use and not statement.query.relation:
        return True
    view = project.library.does(above.parent if isinstance(above, Field) else above, Op.ENTRIES)
    listed = view.call if view and view.subject is use else use
    if isinstance(listed.parent, Loop) and listed.parent.source is listed:
        return statement.keys is not None or statement.query.table is None
    is_handed_on = statement.keys is not None and isinstance(above, Call) and use in above.args
    if not (is_handed_on and above in trail):
        return False
    # A helper for one element often calls the one for many, with a list of one.
    given = (each for call in trail[:-1] if isinstance(call, Call) for each in call.args)
    is_wrapped = any(isinstance(each, Collection) and each.kind is Kind.LIST and len(each.items) == 1 for each in given)
    return not is_wrapped and (project.types.kind(use) is Kind.LIST or _is_parameter(statement.keys))


def _is_parameter(node: Node | None) -> bool:
    definitions = node.variable.definitions if isinstance(node, Name) and node.variable else ()
    return any(each.source == "parameter" for each in definitions)
