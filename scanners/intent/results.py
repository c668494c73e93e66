"""Tags the fields of a function's result by what its callers read."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.index.symbols import cite
from scanners.intent.model import WITHOUT_EVIDENCE, Judgement, Smell, essential, unknown
from scanners.intent.study import Part, Study
from scanners.lanes.dialect import dialect_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Call, Cast, Class, Collection, Exit, Function, If, Name, Node, Pair, Step, This
from scanners.resolve.bodies import results_of, yields_of
from scanners.usage.reading import Reading, is_hidden, reads_of
from scanners.usage.uses import Site

_READ_BY_THE_RUNTIME = frozenset({"then", "toJSON", "toString", "valueOf", "length", "next", "done"})
_PLAIN_BASES = ("TypedDict", "typing.TypedDict")
_NO_SHAPE = ("any", "Any", "object", "unknown")


def result_parts(study: Study, function: Function) -> Iterator[Part]:
    fields: dict[Step, list[Node]] = {}
    records = [] if yields_of(function) else [record for each in results_of(function) for record in _records(each)]
    for record in records:
        for step, node in _fields(study, record):
            fields.setdefault(step, []).append(node)
    readings = [(site, study.reading(site, function)) for site in study.sites(function)]
    for step, nodes in fields.items():
        judgement = _read(study, function, step, readings) or _unread(study, function, step, readings, fields)
        if judgement.tag == "ACCIDENTAL":
            judgement = _kept_by_its_type(study, function, records) or judgement
        name = step if isinstance(step, str) else f"result[{step}]"
        yield Part(name, "field", nodes[0], judgement, nodes)


def _records(value: Node) -> Iterator[Node]:
    """The expressions that a returned value is, looking through a variable that only carries it to the exit."""
    if isinstance(value, If):
        for side in filter(None, (value.then, value.otherwise)):
            yield from _records(side)
    elif isinstance(value, Name) and (variable := value.variable) and not is_hidden(variable):
        made = variable.definitions[0] if len(variable.definitions) == 1 else None
        is_only_returned = all(isinstance(each.parent, Exit) for each in reads_of(variable))
        if made and isinstance(made.node, Assign) and made.node.value and not made.steps and is_only_returned:
            yield made.node.value
    else:
        yield value.value if isinstance(value, Cast) else value


def _fields(study: Study, record: Node) -> Iterator[tuple[Step, Node]]:
    if isinstance(record, Collection) and record.kind is Kind.MAP:
        yield from ((each.name, each) for each in record.items if isinstance(each, Pair) and each.name)
    elif isinstance(record, Collection) and record.kind is Kind.TUPLE:
        if not any(each.text.startswith("*") for each in record.items):
            yield from enumerate(record.items)
    elif isinstance(record, Call) and isinstance(study.project.calls.target(record), Class):
        yield from ((each.name, each) for each in record.named if each.name)


def _kept_by_its_type(study: Study, function: Function, records: list[Node]) -> Judgement | None:
    """A field that no caller reads may still be read by the result's own code, or be part of a shared type."""
    made = [study.project.calls.target(each) for each in records if isinstance(each, Call)]
    has_methods = any(
        isinstance(each, This) and each.scope is not record.scope for record in records for each in record.walk()
    )
    if has_methods or not all(isinstance(each, Class) and _is_plain_record(each) for each in made):
        return unknown("No caller reads it, but the result's own code may. Check that.", smell=Smell.UNREAD)
    declared = study.project.types.resolve(function.returns, function.home)
    shapes = [each for each in (declared.cls, *made) if isinstance(each, Class)]
    near = {
        function.home.path,
        *(each.cite.path for each in study.sites(function)),
        *(each.home.path for each in shapes),
    }
    is_foreign = declared.ref is not None and not declared and declared.ref.name not in _NO_SHAPE
    if is_foreign or any(set(study.code.files.containing(each.name, "code")) - near for each in shapes):
        reason = "No caller reads it, but it belongs to a type that others share. Narrow the type to drop it."
        return unknown(reason, *map(cite, shapes), smell=Smell.UNREAD)
    return None


def _is_plain_record(made: Class) -> bool:
    are_marks_plain = all(each.text.rpartition(".")[2].startswith("dataclass") for each in made.decorators)
    return are_marks_plain and not made.definitions and all(each.name in _PLAIN_BASES for each in made.bases)


def _read(study: Study, function: Function, step: Step, readings: list[tuple[Site, Reading]]) -> Judgement | None:
    places = [(site, each.fields.get(step) or each.methods.get(str(step))) for site, each in readings]
    readers = [(site, node) for site, node in places if node and site.is_sure]
    if outside := [(site, node) for site, node in readers if not study.is_inside(site.node)]:
        others = (each.escape or step in each.fields for site, each in readings if not site.is_test)
        only = "only " * (outside[0][0].is_test and not any(others) and study.sees_every_caller(function))
        reason = f"Read {only}by tests." if outside[0][0].is_test else "Read by callers."
        return essential(reason, *(cite(node) for _, node in outside))
    if readers and (observer := study.observer(function)):
        return essential(f"Carries data towards {observer.outcome}.", *observer.cites, by_flow=True)
    if guessed := [node for _, node in places if node]:
        return unknown("A call that may be of this function reads it. Check its target.", cite(guessed[0]))
    return None


def _unread(
    study: Study, function: Function, step: Step, readings: list[tuple[Site, Reading]], fields: dict[Step, list[Node]]
) -> Judgement:
    if not any(site.is_sure for site, _ in readings):
        if places := study.triggers.of(function):
            return unknown("It goes to a framework. Check what is read beyond that to decide.", places[0])
        return WITHOUT_EVIDENCE
    for site, reading in readings:
        strangers = [node for name, node in (*reading.methods.items(), *reading.fields.items()) if name not in fields]
        escapes = [node for way, node in reading.ways.items() if way != "test"] + strangers
        if site.is_test and site.is_sure and "compare" in reading.ways:
            return essential("A test compares the whole result.", cite(reading.ways["compare"]))
        if escapes:
            return unknown(
                "No caller in sight names it, but the result escapes. Follow it to decide.", cite(escapes[0])
            )
    is_any_read = any(each in fields for _, reading in readings for each in (*reading.fields, *reading.methods))
    is_tested = any("test" in reading.ways for _, reading in readings)
    if step in _READ_BY_THE_RUNTIME or (is_tested and not is_any_read) or not dialect_of(function).is_modelled:
        return unknown("No caller in sight names it, but it may be read implicitly. Check that.", smell=Smell.UNREAD)
    has_calls = any(any(node.find(Call)) for node in fields[step])
    claim = "No caller reads it, and the result goes no further." + " Keep any effect of computing it." * has_calls
    return study.proven(function, Smell.UNREAD, claim, *(site.cite for site, _ in readings))
