"""Recognises where data enters the code: requests, files, remote results and stores."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import reduce

from scanners.index.patterns import chain, matches, meant_chains
from scanners.lanes.normal import root_of
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Call,
    Class,
    Collection,
    Constant,
    Field,
    Function,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Step,
    This,
)
from scanners.resolve.bodies import parameter_named, results_of
from scanners.resolve.frames import Value
from scanners.resolve.library import number_in
from scanners.resolve.names import holder_of
from scanners.schema.facts import SchemaFacts
from scanners.size.evidence import Origin, Size, Source, unknown
from scanners.size.files import on_disk

_DEEPEST_INPUT = 3  # What lies deeper in a payload is mostly context that the server put there itself.
_FARTHEST_FORM = 40
_PAGE_SIZE = r"(?i:limit|per_?page|page_?size|max_?results)"
_PAGE_SIZE_IN_URL = re.compile(rf"\b{_PAGE_SIZE}=(\d+)")


def part_of_input(source: Size, steps: Sequence[Step]) -> Size:
    """A sender picks the size of every list in what it sends; but a record in such a list is one element."""
    lane = source.place.module.lane if source.place else None
    if source.is_sent and lane and lane.map_elements == "entries" and tuple(steps[-2:]) == (ELEMENT, 1):
        return part_of_input(source, steps[:-1]).loosely()  # Most likely an entry of a map.
    is_inside_element = any(step == ELEMENT or isinstance(step, int) for step in steps[:-1]) and steps[-1] != ELEMENT
    if is_inside_element:
        return Size(Origin.PER_ELEMENT, place=source.place, source=Source.FIELD, name="element")
    return source.loosely() if len(steps) > _DEEPEST_INPUT else source


class Origins:
    def __init__(self, project: SchemaFacts) -> None:
        self._project = project

    def named(self, value: Value) -> tuple[Size, Sequence[Step]] | None:
        """The size of what the lane's tables know by its chain, with the steps that go on from there."""
        node = value.node
        if not isinstance(node, Name | This | Call):
            return None
        tables, name = node.module.lane.frameworks, chain(node)
        root = root_of(node)
        is_local = isinstance(root, Name) and root.variable is not None and not root.variable.is_top_level
        # What a function calls its own variable says nothing. An import inside it keeps its meaning.
        own_name = (
            len(root.id) if isinstance(root, Name) and is_local and root.id not in node.module.import_names else 0
        )
        meant = meant_chains(node)
        if own_name and (value.steps or root is not node) and self._is_request(root):
            meant.append(f"request{name[own_name:]}")
        place = node.parent if isinstance(node.parent, Field) else node
        for taken in range(len(value.steps) + 1):
            rest = value.steps[taken:]
            if matches(tables.code_sized, f"?{name[own_name:]}" if own_name else name):
                return Size(Origin.CODE, place=place, source=Source.STRUCTURE), ()
            if sent := next((each for each in meant if matches(tables.inputs, each)), None):
                return _sent(place, sent, rest), rest
            if isinstance(node, Call) and not taken and (outside := on_disk(node, self._project) or _key_range(node)):
                return part_of_input(outside, rest), rest
            if any(matches(tables.records, each) for each in meant) and not self._is_inherited(node):
                is_reply = any(matches(tables.replies, each) for each in meant)
                records = (
                    self._of_reply(node, place, rest)
                    if is_reply
                    else Size(Origin.DATA, None, place, Source.RECORDS, indirect=len(rest) > 1)
                )
                return self._within_page(part_of_input(records, rest), node), rest
            if rest and rest[0] in tables.validated:
                if len(rest) == 1 and "cleaned" in str(rest[0]):
                    return Size(Origin.CODE, place=place, source=Source.FORM), ()
                return part_of_input(Size(Origin.DATA, place=place, source=Source.SENT), rest[1:]), rest[1:]
            if not rest or not isinstance(rest[0], str) or rest[0] == ELEMENT:
                break
            name, *meant = (f"{each}.{rest[0]}" for each in (name, *meant))
        return None

    def _is_request(self, name: Node) -> bool:
        """Whether it is the untyped first parameter of a route's handler, which no rule takes for anything else."""
        parameter = parameter_named(name)
        if parameter is None or parameter.type or parameter is not next(iter(parameter.scope.parameters), None):
            return False
        entries = self._project.entries
        entry = entries.of(parameter.scope)
        is_routed = entry is not None and entry.side == "request" and entry.registration is not None
        return is_routed and not entries.takes_input(parameter)

    def _is_inherited(self, call: Node) -> bool:
        """A method that one of the project's own objects has from a library: a model's `json()` reads no reply."""
        if not (isinstance(call, Call) and isinstance(call.receiver, Name)):
            return False
        return self._project.types.of(call.receiver).cls is not None and self._project.calls.target(call) is None

    def _of_reply(self, read: Node, place: Node, steps: Sequence[Step]) -> Size:
        """A reply may be a list, or wrap one. What lies deeper, or inside a single record, is only a part."""
        inner = steps[1:] if steps[:1] == ("data",) else steps
        declared = (self._project.types.resolve(each, read.module, read) for each in getattr(read, "type_args", ())[:1])
        if inner and inner[0] != ELEMENT and any(map(self._project.relations.is_record, declared)):
            return Size(Origin.PER_ELEMENT, None, place, Source.FIELD, "record")
        return Size(Origin.DATA, None, place, Source.REPLY, str(inner), indirect=len(inner) > 1)

    def held_by_page(self, value: Value, untraced: Size) -> Size:
        """Templates and stores pass values out of sight. What is declared there as a list of records is likely data."""
        node, types = value.node, self._project.types
        is_from_store = untraced.source is Source.UNTYPED_STORE
        source = Source.STORE if is_from_store else self._hidden_holder(node) if len(value.steps) <= 2 else None
        if source is None:
            return untraced
        typed = node.parent if isinstance(node.parent, Assign) and node.parent.type else node
        selector = next((each for each in getattr(node, "args", ()) if isinstance(each, Function)), None)
        # `const List: FC<Props> = (props) => ...`
        holder = node.scope.parent if isinstance(node, Parameter) else None
        props = holder.type.args[:1] if isinstance(holder, Assign) and holder.type else ()
        declared = [
            types.stated(typed),
            *(types.resolve(each, node.module, node) for each in props),
            *map(types.declared, results_of(selector) if selector else ()),
        ]
        elements = (reduce(types.part, (*value.steps, ELEMENT), each) for each in declared)
        if any(map(self._project.relations.is_record, elements)):
            return Size(Origin.DATA, None, node, source, str(value.steps), indirect=True)
        return unknown(node, Source.UNTYPED_STORE) if source is Source.STORE and not is_from_store else untraced

    def _hidden_holder(self, node: Node) -> Source | None:
        tables = node.module.lane.frameworks
        if isinstance(node, Call):
            name = chain(node)
            return (
                Source.PROP if matches(tables.props, name) else Source.STORE if matches(tables.stores, name) else None
            )
        uses = self._project.calls.references(node.scope) if isinstance(node, Parameter) and tables.stores else ()
        given_to = (each.node.parent for each in uses if isinstance(each.node.parent, Call) and not each.call)
        return Source.STORE if any(matches(tables.store_connectors, chain(each)) for each in given_to) else None

    def _within_page(self, records: Size, read: Node) -> Size:
        """A reply holds no more than its request asked for, as with `?limit=50`."""
        values = self._project.flow.values
        chained = self._project.library.does(read.scope.parent, Op.THEN)
        reply = chained.subject if chained else read.receiver if isinstance(read, Call) else None
        for request in (read, *(values(reply) if reply else ())):
            given = (*request.args, *request.named) if isinstance(request, Call) else ()
            for part in (part for argument in given for each in values(argument) for part in each.walk()):
                if asked := _page_size(part):
                    return records.at_most(Size(Origin.CODE, asked), part)
        return records

    def form_classes(self, form: Value) -> Iterator[Node]:
        """What names a form's class, where a helper is handed the class or the view declares it."""
        for call in (each for each in self._project.flow.values(form.node) if isinstance(each, Call)):
            view, field = holder_of(call), call.module.lane.frameworks.form_makers.get(call.name)
            declared = self._project.names.member(view, field) if field and isinstance(view, Class) else None
            if isinstance(declared, Member) and declared.value:
                yield declared.value
            elif isinstance(call.callee, Name) and form.frame:
                given = self._project.provenance.trail(Value(call.callee, (), form.frame), _FARTHEST_FORM)
                yield from (each.node for each in given if not self._is_handed_on(each.node))

    def _is_handed_on(self, node: Node) -> bool:
        return isinstance(node, Parameter) or (
            isinstance(node, Name) and node.variable is not None and not node.variable.is_top_level
        )

    def setting(self, value: Value) -> Value | None:
        """The definition behind `settings.MAX_ROWS`, which no import leads to."""
        node, name = value.node, str(value.steps[0]) if value.steps else ""
        if not (name.isupper() and isinstance(node, Name) and node.id == "settings"):
            return None
        modules = (each for each in self._project.index.modules_with(name, node.module.lane) if "settings" in each.path)
        definitions = [each.variables[name].definitions for each in modules if name in each.variables]
        assign = definitions[0][-1].node if len(definitions) == 1 and definitions[0] else None
        is_literal = isinstance(assign, Assign) and isinstance(assign.value, Constant | Collection)
        return Value(assign, value.steps[1:]) if assign and is_literal else None


def _sent(place: Node, name: str, steps: Sequence[Step]) -> Size:
    tables = place.module.lane.frameworks
    most = next((most for pattern, most in tables.field_limits.items() if matches(pattern, name)), None)
    if most and not steps:
        return Size(Origin.CAPPED, most, place, Source.FIELD_LIMIT)
    source = Source.URL if matches(tables.url_inputs, name) else Source.SENT
    return part_of_input(Size(Origin.DATA, place=place, source=source), steps)


def _key_range(call: Call) -> Size | None:
    if len(call.args) < 3 or not matches(call.module.lane.frameworks.key_ranges, chain(call)):
        return None
    first, last = number_in(call.args[1]), number_in(call.args[2])
    if first is not None and last is not None and (last >= 0 or first < 0):
        return Size(Origin.CAPPED, last - first + 1, call)
    return Size(Origin.DATA, place=call, source=Source.RECORDS) if last else Size(Origin.CAPPED, None, call)


def _page_size(part: Node) -> float | None:
    if isinstance(part, Pair) and re.fullmatch(_PAGE_SIZE, part.name or "") and isinstance(part.value, Constant):
        return int(digits) if (digits := str(part.value.value)).isdecimal() else None
    asked = _PAGE_SIZE_IN_URL.search(part.value) if isinstance(part, Constant) and isinstance(part.value, str) else None
    return int(asked[1]) if asked else None
