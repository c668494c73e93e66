"""Recognises where data enters the code: queries, requests, files and remote results."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, in_text, matches
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Call,
    Class,
    Collection,
    Constant,
    Field,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Step,
    Template,
    This,
)
from scanners.resolve.names import holder_of
from scanners.resolve.provenance import Value
from scanners.size.evidence import Origin, Size, Source, unknown

if TYPE_CHECKING:
    from scanners.size.facts import SizeFacts

_SQL_LIMIT = re.compile(r"\b(?:limit|fetch first|top)\s+(\d+|[$?:@%{])", re.I)
_IN = re.compile(r"\bin\b")
_TENANT = re.compile(
    r"(?i)org|team|tenant|workspace|account|store|shop(?!ping)|company|project|site|user|customer|(?<![a-z])group|school"
)
# Even a tenant has few of these.
_TRAITS = re.compile(
    r"(?i)(?<!trans)(?<!inter)(meta(data|_?fields)?|preferences|settings|options|roles|permissions|translations|attributes|properties"
    r"|addresses|memberships|actions|triggers|conditions)$"
)
_SET_UP_BY_HAND = re.compile(r"(?i:workflow)|(^|[a-z])(Action|Trigger|Rule)|^(action|trigger|rule)")
_HTTP_CALL = r"(?i)(^|\.)(axios|api|http|client)\w*\.(get|post|put|patch|delete)\(\)$"
_REFERENCE_TABLE = (
    r"(?i)(^|\.)_?(role|permission|currency|currencies|language|locale|country|countries)s?_?(repo\w*|dao|mapper)?\."
)
# The related rows of one row, loaded in one go and not filtered.
_WHOLE_RELATION = (
    r"^(?!self|this|cls|db|session)([a-z]\w*)\.(?!objects|query)\w+"
    r"(\.(preload|includes|eager_load|select_related|prefetch_related)\(\))+$"
)
_DEEPEST_INPUT = 3  # What lies deeper in a payload is mostly context that the server put there itself.
_HOOK = r"\buse[A-Z]\w*\(\)|^swr\b"
_PAGE_SIZE = re.compile(r"""(?i)\b(?:limit|per_?page|page_?size|max_?results)["']?(?:=|: *)["']?(\d+)""")
_KEY_LIST = re.compile(r"(id|pk|uuid|_id|email|slug)(__in)?")


def part_of_input(source: Size, steps: Sequence[Step]) -> Size:
    """A sender picks the size of every list in what it sends; but a record in such a list is one element."""
    is_inside_element = any(step == ELEMENT or isinstance(step, int) for step in steps[:-1]) and steps[-1] != ELEMENT
    if is_inside_element:
        return Size(Origin.PER_ELEMENT, place=source.place, source=Source.FIELD, name="element")
    return source.loosely() if len(steps) > _DEEPEST_INPUT else source


def _stays_few(field: str, owner: str) -> bool:
    return bool(_TRAITS.search(field) or _SET_UP_BY_HAND.search(owner))


def is_trait(rows: Size) -> bool:
    """Whether these are related rows that stay few, however they are queried."""
    relation = rows.place
    return isinstance(relation, Member) and _stays_few(relation.name, getattr(relation.parent, "name", ""))


class Origins:
    def __init__(self, project: SizeFacts) -> None:
        self._project = project

    def named(self, value: Value) -> tuple[Size, Sequence[Step]] | None:
        """The size of what the lane's tables know by its chain, with the steps that go on from there."""
        node = value.node
        if not isinstance(node, Name | This | Call):
            return None
        tables, name = node.module.lane.frameworks, chain(node)
        place = node.parent if isinstance(node.parent, Field) else node
        for taken in range(len(value.steps) + 1):
            rest = value.steps[taken:]
            if matches(tables.code_sized, name):
                return Size(Origin.CODE, place=place, source=Source.STRUCTURE), ()
            if matches(tables.inputs, name) and not self._is_reply(node):
                return part_of_input(Size(Origin.DATA, place=place, source=Source.SENT), rest), rest
            if matches(tables.records, name):
                if value.frame is not None and value.frame.depth > 1:
                    return unknown(node, Source.ANY_REPLY), ()
                # A shared hook stands for one endpoint, whose own limit is out of sight.
                is_loose = len(rest) > 1 or (value.frame is not None and matches(_HOOK, name))
                source = Source.REPLY if matches(tables.replies, name) else Source.RECORDS
                place = value.frame.call if value.frame and is_loose else place
                records = Size(Origin.DATA, place=place, source=source, indirect=is_loose)
                return self._within_page(part_of_input(records, rest), node), rest
            if rest and rest[0] in tables.validated:
                if len(rest) == 1 and "cleaned" in str(rest[0]):
                    return Size(Origin.CODE, place=place, source=Source.FORM), ()
                return part_of_input(Size(Origin.DATA, place=place, source=Source.SENT), rest[1:]), rest[1:]
            if not rest or not isinstance(rest[0], str) or rest[0] == ELEMENT:
                break
            name += f".{rest[0]}"
        return None

    def _within_page(self, records: Size, read: Node) -> Size:
        """A reply holds no more than its request asked for, as with `?limit=50`."""
        chained = self._project.library.does(read.scope.parent, Op.THEN)
        reply = chained.subject if chained else read.receiver if isinstance(read, Call) else None
        for request in (read, *(self._project.flow.values(reply) if reply else ())):
            given = (*request.args, *request.named) if isinstance(request, Call) else ()
            for part in (each for argument in given for each in self._project.flow.values(argument)):
                if asked := _PAGE_SIZE.search(part.text):
                    return records.at_most(Size(Origin.CODE, int(asked[1])), part)
        return records

    def _is_reply(self, node: Node) -> bool:
        """`req = await api.get(path)` is named like a request, and holds the answer to one."""
        return isinstance(node, Name) and any(
            matches(_HTTP_CALL, chain(each)) for each in self._project.flow.values(node)
        )

    def form_classes(self, form: Value) -> Iterator[Node]:
        """What names a form's class, where a helper is handed the class or the view declares it."""
        for call in (each for each in self._project.flow.values(form.node) if isinstance(each, Call)):
            view, field = holder_of(call), call.module.lane.frameworks.form_makers.get(call.name)
            declared = self._project.names.member(view, field) if field and isinstance(view, Class) else None
            if isinstance(declared, Member) and declared.value:
                yield declared.value
            elif isinstance(call.callee, Name) and form.frame:
                upstream = self._project.provenance.upstream
                sources = upstream(Value(call.callee, (), form.frame))
                yield from (
                    each.node for source in sources if isinstance(source.node, Parameter) for each in upstream(source)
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

    def queried(self, value: Value) -> Size | None:
        """The size of a query's rows, before any limit, or of a part of them."""
        node, steps = value.node, value.steps
        stored = self._project.library.stored(node)
        if stored == "row":
            return self.part_of_row(node, steps)
        if not stored:
            return None
        query = chain(node)
        if steps[:1] == ("rows",) or (steps[:1] == (0,) and "Count" in query):
            steps = steps[1:]
        if steps:
            return self.part_of_row(node, steps[1:])
        model = self._project.types.queried(node) if isinstance(node, Call) else None
        owner = in_text(_WHOLE_RELATION).search(query)
        is_few = matches(_REFERENCE_TABLE, query) or (owner is not None and not _TENANT.search(owner[1]))
        return self._stored(Size(Origin.DATA, place=node, source=Source.QUERY, stored=True, indirect=is_few), model)

    def part_of_row(self, place: Node, steps: Sequence[Step]) -> Size:
        if steps and self._project.relations.is_to_many(str(steps[-1]), place.module.lane):
            owners = [step for step in steps[:-1] if isinstance(step, str) and step != ELEMENT]
            written = owners[-1] if owners else place.text.partition("{")[0]
            declared = self._project.relations.relation_owner(str(steps[-1]), place.module.lane)
            return self.related_rows(place, str(steps[-1]), declared or written)
        return Size(Origin.PER_ELEMENT, place=place, source=Source.FIELD, name="row", stored=True)

    def related_rows(self, place: Node, field: str, owner: str) -> Size:
        """A tenant's rows grow with the data. Those of an ordinary row, such as an order's lines, seldom do."""
        is_tenant = bool(_TENANT.search(owner)) or self._project.relations.is_of_top_model(
            field, owner, place.module.lane
        )
        is_few = not is_tenant or _stays_few(field, owner)
        rows = Size(Origin.DATA, place=place, source=Source.RELATED, name=field, stored=True, indirect=is_few)
        return self._stored(rows, self._project.relations.related_model(field, place.module.lane))

    def _stored(self, rows: Size, model: Class | None) -> Size:
        """The rows, under any limit that their model checks before it adds one."""
        check = self._project.relations.row_limit(model) if model else None
        return rows.at_most(self._project.sizes.of(check[0]), check[1]) if check else rows

    def limits(self, call: Call) -> Iterator[tuple[Node | int | None, Node]]:
        """A query's limits among its arguments, each with its place: an expression, a number in SQL, or unknown."""
        keys = call.module.lane.frameworks.limits
        for pair in self.options(call):
            if pair.name in keys:
                yield pair.value, pair
        for text in filter(None, map(self._sql_text, call.args[:2])):
            if limit := _SQL_LIMIT.search(text.text):
                yield int(limit[1]) if limit[1].isdigit() else None, text

    def key_lists(self, call: Call) -> Iterator[Node]:
        """The lists of unique keys that a query selects by: it gives no more rows than they hold."""
        options = list(self.options(call)) if call.name != "exclude" else []
        where = (pair.value for pair in options if pair.name == "where" and isinstance(pair.value, Collection))
        for pair in [*options, *(item for each in where for item in each.items if isinstance(item, Pair))]:
            key = _KEY_LIST.fullmatch(pair.name or "")
            inner = pair.value.items[0] if isinstance(pair.value, Collection) and pair.value.items else None
            if key and isinstance(inner, Pair) and _IN.search(inner.key.text):
                yield inner.value
            elif key and (key[2] or self._project.types.declared(pair.value).kind is Kind.LIST):
                yield pair.value

    def options(self, call: Call) -> Iterator[Pair]:
        yield from call.named
        for argument in call.args:
            for record in self._project.flow.values(argument):
                yield from (item for item in record.children() if isinstance(item, Pair))

    def _sql_text(self, node: Node) -> Node | None:
        texts = (
            part
            for each in self._project.flow.values(node)
            for part in each.walk()
            if isinstance(part, Constant | Template)
        )
        return next((each for each in texts if "select " in each.text.lower()), None)
