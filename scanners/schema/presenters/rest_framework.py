"""Django REST framework: what a serializer reads of each row, and the rows that a generic view hands it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scanners.index.patterns import chain, matches
from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Class, Field, Function, Member, Node, This
from scanners.schema.presenters.django_views import as_query, one_of, paged
from scanners.schema.presenters.reading import Reading, has_rows, listed_names, unsure
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.repeated import Repeated
from scanners.schema.queries.values import (
    OPAQUE,
    Frame,
    Instance,
    Literal,
    Stored,
    Values,
    only,
    record,
    stored_at,
    texts,
)
from scanners.schema.readers.declarations import argument, is_true, members_of, meta_setting, text_of

_SERIALIZER = r"^rest_framework\S*Serializer$|^(drf|rest)_\w+\..*Serializer$"
_VIEW = r"^rest_framework\.(generics|viewsets|mixins)\."
_ACTIONS = {
    "list": r"^rest_framework\..*(ListModelMixin|ModelViewSet|List\w*APIView)$",
    "retrieve": r"^rest_framework\..*(RetrieveModelMixin|ModelViewSet|Retrieve\w*APIView)$",
}
_REPLACEABLE = ("serializer_class", "queryset")
_BY_KEY = r"(PrimaryKeyRelatedField|HyperlinkedRelatedField)$"
_READS_NOTHING = r"(HiddenField|HyperlinkedIdentityField)$"
_OWN_ARGUMENTS = {
    *("instance", "many", "source", "context", "read_only", "required", "allow_null", "allow_empty", "partial"),
    *("label", "help_text", "default", "validators", "style"),
}


class RestFramework(Reading):
    def describes_rows(self, cls: Class) -> bool:
        return self.descends(cls, rf"{_SERIALIZER}|^rest_framework\S*Field$")

    def preset(self, method: Function) -> tuple[tuple[str, Values], ...]:
        marks = [each for each in method.decorators if isinstance(each, Call) and each.name == "action"]
        if not ((marks or method.name in _ACTIONS) and method.owner and self.descends(method.owner, _VIEW)):
            return ()
        # An action's keywords replace the view's own attributes.
        own = ((each.name, each.value) for mark in marks for each in mark.named if each.name in _REPLACEABLE)
        return (("action", (Literal(method.name),)), *((name, self.constant(value)) for name, value in own if name))

    def inherited(self, owner: Instance, name: str, node: Node, frame: Frame) -> Values | None:
        if name not in ("filter_queryset", "paginate_queryset", "get_serializer_class", "get_serializer"):
            return None
        if not self.descends(owner.cls, _VIEW):
            return None
        if name == "get_serializer_class":
            own = dict(owner.preset).get("serializer_class")
            return own or self.constant(self.member(owner.cls, "serializer_class")) or OPAQUE
        if name == "get_serializer":
            classes = only(Instance, self.value_of(owner, "get_serializer_class", owner.cls))
            return tuple(Instance(each.cls, each.cls) for each in classes) or OPAQUE
        rows = self.evaluation.value(node.args[0], frame) if isinstance(node, Call) and node.args else OPAQUE
        return rows if name == "filter_queryset" else self._page_of(owner, rows) or (Literal(None),)

    def _page_of(self, view: Instance, rows: Values) -> Values:
        """Empty if the view does not page."""
        chosen, lane = self.member(view.cls, "pagination_class"), view.cls.home.lane
        if chosen and self.constant(chosen) == (Literal(None),):
            return ()
        if not (chosen or self.project.index.first_match(r"""['"]DEFAULT_PAGINATION_CLASS['"]""", lane)):
            return ()
        classes = only(Instance, self.constant(chosen))
        own = next(
            filter(None, (self.member(each.cls, name) for each in classes for name in ("page_size", "default_limit"))),
            None,
        )
        default = self.project.index.first_match(r"""['"]PAGE_SIZE['"]: *(\d{1,9})\b""", lane)
        return paged(rows, own.value if own else int(default[2]) if default else None, own or chosen or view.cls)

    def inputs(self, call: Call) -> Sequence[Node]:
        given = argument(call, 0, "instance")
        may_be = "serializer" in call.name.lower() or call.keyword("many") is not None
        return [given] if given and may_be and call.keyword("data") is None else ()

    def at_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        rows = self.evaluation.value(self.inputs(call)[0], frame)
        is_many = is_true(call.keyword("many"))
        for serializer in self._serializers(self.evaluation.value(call, frame)) if is_many or has_rows(rows) else ():
            shown = self._or_declared(rows, serializer, call)
            issued = self._present(serializer, shown, is_many, Repetition(call, shown, frame.function), ())
            yield from unsure(
                (each if each.node is call else each.through(call) for each in issued), _picks_fields(call)
            )

    def _or_declared(self, rows: Values, serializer: Class, place: Node) -> Values:
        """Where the rows were not traced, they are those of the serializer's model."""
        models = () if has_rows(rows) else only(Stored, self.meta(serializer, "model"))
        return (
            tuple(replace(stored_at(place, each.orm, Form.ROWS, each.table), is_traced=False) for each in models)
            or rows
        )

    def _serializers(self, values: Values) -> list[Class]:
        return list(dict.fromkeys(each.cls for each in only(Instance, values) if self.descends(each.cls, _SERIALIZER)))

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        for cls in unit.home.classes if unit is unit.home.main else ():
            for action in (name for name, bases in _ACTIONS.items() if self.descends(cls, bases)):
                yield from self._of_action(cls, action)

    def _of_action(self, cls: Class, action: str) -> Iterator[Statement]:
        request = record([("method", (Literal("GET"),))], cls)
        view = Instance(cls, cls, preset=(("action", (Literal(action),)), ("request", request)))
        entry = self.entry_of(cls, action if self.descends(cls, r"ViewSet") else "get")
        for method in self.project.names.methods(cls, action):
            if method.owner is not cls:
                found = self.project.shared(Repeated).in_frame(self.evaluation.frame(method, (view,)))
                for each in (each for each in found if each.query.is_traced):
                    yield replace(
                        each, repetitions=tuple(replace(one, entry=entry, runner=cls) for one in each.repetitions)
                    )
            if not _calls_parent(method):
                return
        rows = self.value_of(view, "filter_queryset", cls, as_query(self.value_of(view, "get_queryset", cls), cls))
        if action == "retrieve":
            rows = (
                self.value_of(view, "get_object", cls) if self.project.names.member(cls, "get_object") else one_of(rows)
            )
        else:
            rows = self._page_of(view, rows) or rows
        serializers = self._serializers(self.value_of(view, "get_serializer_class", cls))
        named = self.member(cls, "serializer_class")
        place = named if named and named.parent is cls else cls
        doubt = "that this is the serializer which the view picks" if len(serializers) > 1 else ""
        for serializer in serializers if action == "list" or has_rows(rows) else ():
            shown = self._or_declared(rows, serializer, place)
            repetition = Repetition(place, shown, cls, entry=entry, doubt=doubt)
            yield from (
                each.through(place) for each in self._present(serializer, shown, action == "list", repetition, ())
            )

    def _present(
        self, serializer: Class, rows: Values, is_many: bool, repetition: Repetition, around: tuple[Class, ...]
    ) -> Iterator[Statement]:
        def body(row: Values) -> Iterable[Statement]:
            is_worth_reading = has_rows(row) or not around  # Its methods may query whatever they are given.
            return self._of_row(serializer, row, repetition, (*around, serializer)) if is_worth_reading else ()

        if around.count(serializer) > 1:
            return iter(())
        # A list class of the project's own is there to load for the whole list.
        is_batching = is_many and meta_setting(serializer, "list_serializer_class", self.project) is not None
        return unsure(self.each(rows, repetition, body) if is_many else body(rows), is_batching)

    def _of_row(
        self, serializer: Class, row: Values, outer: Repetition, around: tuple[Class, ...]
    ) -> Iterator[Statement]:
        this = (Instance(serializer, serializer),)
        methods = self.project.names.methods(serializer, "to_representation")
        if methods:
            yield from self.statements.of(self.evaluation.frame(methods[0], this, [row]))
        if all(map(_calls_parent, methods)):
            for name, place in self._fields(serializer, row):
                if isinstance(place, Member) and isinstance(place.value, Call):
                    yield from self._declared(this[0], place, place.value, row, outer, around)
                else:
                    yield from self._of_model(serializer, name, place, row)

    def _fields(self, serializer: Class, row: Values) -> list[tuple[str, Node]]:
        declared: dict[str, Node] = {
            each.name: each
            for each in members_of(serializer, self.project)
            if isinstance(each.value, Call) and self._is_field(each.value)
        }
        listed, left_out = self.meta(serializer, "fields"), self.meta(serializer, "exclude")
        names = dict(listed_names(listed))
        if not names:
            place = meta_setting(serializer, "fields", self.project) or meta_setting(
                serializer, "exclude", self.project
            )
            tables = [each.table for each in only(Stored, row) if each.table and (texts(listed) or left_out)]
            own = (
                name for each in tables for name, relation in each.declared.items() if relation.key or relation.through
            )
            names = {**{name: place for name in own if place}, **declared}
        options = self.meta(serializer, "extra_kwargs")
        hidden = {name for name, _ in listed_names(left_out)} | {
            name for name in names if self.read(options, [name, "write_only"], serializer)[0] == (Literal(True),)
        }
        return [(name, declared.get(name, place)) for name, place in names.items() if name not in hidden]

    def _is_field(self, call: Call) -> bool:
        return any(each.endswith(("Field", "Serializer")) for each in self._kinds(call))

    def _kinds(self, call: Call) -> list[str]:
        own = self.project.names.symbol(call.callee)
        return [chain(call.callee), *(self.project.names.ancestor_names(own) if isinstance(own, Class) else ())]

    def _of_model(self, serializer: Class, name: str, place: Node, row: Values) -> Iterator[Statement]:
        """A field that is made from the model. It shows a relation by its key, unless `depth` nests it."""
        is_nested = any(isinstance(each, Literal) and each.value for each in self.meta(serializer, "depth"))
        if is_nested or not _holds_key(row, name):
            value, issued = self.read(row, [name], place)
            yield from (*issued, *self.statements.going_through(value, place))

    def _declared(
        self, this: Instance, member: Member, call: Call, row: Values, outer: Repetition, around: tuple[Class, ...]
    ) -> Iterator[Statement]:
        kinds, is_many = self._kinds(call), is_true(call.keyword("many"))
        if is_true(call.keyword("write_only")) or any(matches(_READS_NOTHING, each) for each in kinds):
            return
        if any(each.endswith("SerializerMethodField") for each in kinds):
            method = self.project.names.member(
                this.cls, text_of(argument(call, 0, "method_name")) or f"get_{member.name}"
            )
            if isinstance(method, Function):
                value, issued = self.run(method, (this,), [row], member)
                yield from (*issued, *self.statements.going_through(value, member))
            return
        *way, last = (text_of(call.keyword("source")) or member.name).split(".")
        owner, issued = self.read(row, way, member)
        yield from issued
        own = self.project.names.symbol(call.callee)
        overridden = self.project.names.member(own, "use_pk_only_optimization") if isinstance(own, Class) else None
        is_by_key = any(matches(_BY_KEY, each) for each in kinds) and not (overridden or call.keyword("lookup_field"))
        if is_by_key and not is_many and _holds_key(owner, last):
            yield from self.read(owner, [f"{last}_id"], member)[1]  # The key itself may have been left out.
            return
        if isinstance(own, Class) and self.project.names.member(own, "get_attribute"):
            return
        value, issued = self.read(owner, [] if last == "*" else [last], member)
        yield from issued
        child = call.keyword("child")
        inner = child if isinstance(child, Call) else call
        repetition = replace(outer, loop=member, over=value)
        for each in self._shown(inner, value, is_many or child is not None, repetition, around):
            yield each if each.node is member else each.through(member)

    def _shown(
        self, field: Call, value: Values, is_many: bool, repetition: Repetition, around: tuple[Class, ...]
    ) -> Iterator[Statement]:
        own, member = self.project.names.symbol(field.callee), repetition.loop
        if isinstance(own, Class) and self.descends(own, _SERIALIZER):
            if _picks_fields(field):  # Going on through all its fields, and theirs, would visit the whole schema.
                return self.statements.going_through(value, member)
            return self._present(own, value, is_many, repetition, around)
        method = self.project.names.member(own, "to_representation") if isinstance(own, Class) else None

        def body(one: Values) -> Iterable[Statement]:
            if isinstance(method, Function) and isinstance(own, Class):
                return self.statements.of(self.evaluation.frame(method, (Instance(own, own),), [one]))
            return self.statements.as_text(one, member) if field.name in ("StringRelatedField", "CharField") else ()

        return (
            self.each(value, repetition, body)
            if is_many
            else iter([*self.statements.going_through(value, member), *body(value)])
        )


def _holds_key(rows: Values, name: str) -> bool:
    relations = (each.table.declared.get(name) for each in only(Stored, rows) if each.table and each.form is Form.ROW)
    return any(each and each.key for each in relations)


def _calls_parent(method: Function) -> bool:
    return any(
        each.name == method.name and isinstance(each.owner, This) and each.owner.inherited
        for each in method.body.find(Field)
    )


def _picks_fields(call: Call) -> bool:
    """An argument that the framework does not know is the project's way to choose among the fields."""
    return any(each.name not in _OWN_ARGUMENTS for each in call.named)


PRESENTER = RestFramework
