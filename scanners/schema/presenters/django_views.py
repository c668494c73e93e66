"""Django's generic views and admin lists: the rows that they fetch by themselves, and what they show of each."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from scanners.lanes.orm import Form, Role
from scanners.lanes.serving import Access
from scanners.lanes.tree import Call, Class, Function, Node
from scanners.schema.presenters.reading import Reading, listed_names, merged
from scanners.schema.presenters.templates import Templates
from scanners.schema.queries import loads
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.values import (
    OPAQUE,
    Frame,
    How,
    Instance,
    Limit,
    Literal,
    Load,
    Stored,
    Values,
    only,
    record,
    texts,
)
from scanners.schema.readers.declarations import argument, is_true
from scanners.usage.entries import Entry
from scanners.usage.routes import Route

_VIEW = r"^(django\.views|django_filters\.views|django_tables2|rest_framework)\b"
_LIST = r"^django\.views\..*(ListView|MultipleObject\w+|ArchiveView)$|^django_filters\.views\.FilterView$"
_DETAIL = r"^django\.views\..*(DetailView|SingleObjectMixin|UpdateView|DeleteView)$"
_ADMIN = r"\bModelAdmin$|\bUserAdmin$"
_ADMIN_PAGE = 100


def as_query(values: Values, node: Node) -> Values:
    """All rows of a model or manager; a query as it is."""
    found = only(Stored, values)
    fresh = (replace(each, form=Form.QUERY, is_class=False, made=node) for each in found if each.form is not Form.ROW)
    return tuple(fresh) or OPAQUE


def paged(rows: Values, size: Node | float | None, place: Node) -> Values:
    return tuple(
        replace(each, limit=Limit(size, place, is_page=True)) if isinstance(each, Stored) else each for each in rows
    )


def one_of(rows: Values) -> Values:
    return tuple(replace(each, form=Form.ROW) for each in only(Stored, rows) if each.is_many) or OPAQUE


class DjangoViews(Reading):
    def shows_one_row(self, view: Class) -> bool:
        return self.descends(view, rf"{_DETAIL}|^rest_framework\.generics\.(Retrieve|Update|Destroy)\w*View$")

    def inherited(self, owner: Instance, name: str, node: Node, frame: Frame) -> Values | None:
        cls = owner.cls
        if name == "qs" and isinstance(owner.made, Call) and self.descends(cls, r"^django_filters\..*FilterSet$"):
            source = argument(owner.made, 1, "queryset")
            home = frame if frame.function.holds(owner.made) else self.frame_at(owner.made)
            return as_query(self.evaluation.value(source, home) if source else self.meta(cls, "model"), node)
        if name == "get_queryset" and self.descends(cls, _ADMIN):
            return as_query(self._administered(cls), node)
        if name not in ("get_queryset", "get_object", "object", "object_list", "get_context_data") or not self.descends(
            cls, _VIEW
        ):
            return None
        if name == "get_queryset":
            declared = self.member(cls, "queryset") or self.member(cls, "model")
            return as_query(self.constant(declared.value), node) if declared else None
        if name == "get_context_data":
            named = node.named if isinstance(node, Call) else ()
            given = record(((each.name or "", self.evaluation.value(each.value, frame)) for each in named), node)
            return merged(self._context(owner), given, node=node)
        rows = self.value_of(owner, "get_object" if name == "object" else "get_queryset", cls)
        return one_of(rows) if name == "get_object" else rows

    def _context(self, view: Instance) -> Values:
        cls = view.cls
        entries: list[tuple[str, Values]] = [("view", (view,))]
        is_list = self.descends(cls, _LIST)
        if is_list or self.descends(cls, _DETAIL):
            rows = self.value_of(view, "get_queryset" if is_list else "get_object", cls)
            if is_list and (size := self.member(cls, "paginate_by")) and self.constant(size.value) != (Literal(None),):
                rows = paged(rows, size.value, size)
            elif is_list and (chooser := self.project.names.member(cls, "get_paginate_by")):
                rows = paged(rows, None, chooser)
            named = texts(self.constant(self.member(cls, "context_object_name")))
            default = [each.table.name.lower() + "_list" * is_list for each in only(Stored, rows) if each.table]
            entries += [
                (name, rows)
                for name in (*(named or default), *(("object_list", "page_obj") if is_list else ("object",)))
            ]
        return record(entries, cls)

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        for cls in unit.home.classes if unit is unit.home.main else ():
            if self.descends(cls, _ADMIN):
                yield from self._admin_list(cls)
            elif self.descends(cls, r"^(django\.views\.generic|django_filters\.views)\b"):
                yield from self._page(cls)

    def _page(self, cls: Class) -> Iterator[Statement]:
        view, named = Instance(cls, cls), self.member(cls, "template_name")
        is_generic = self.descends(cls, _LIST) or self.descends(cls, _DETAIL)
        if not (named or is_generic):
            return
        context = merged(self.value_of(view, "get_context_data", cls), node=cls)
        names = self.constant(named) or self._default_template(view)
        entry = self.entry_of(cls, "get")
        for statement in self.project.shared(Templates).page(names, context, cls):
            yield replace(statement, repetitions=tuple(replace(each, entry=entry) for each in statement.repetitions))

    def _default_template(self, view: Instance) -> Values:
        suffix = "list" if self.descends(view.cls, _LIST) else "detail"
        tables = filter(None, (each.table for each in only(Stored, self.value_of(view, "get_queryset", view.cls))))
        return tuple(
            Literal(f"{each.sql_name.removesuffix(f'_{each.name.lower()}')}/{each.name.lower()}_{suffix}.html")
            for each in tables
        )

    def _administered(self, cls: Class) -> Values:
        uses = (each.node.parent for each in self.project.calls.references(cls))
        calls = (
            each
            for each in (*cls.decorators, *uses)
            if isinstance(each, Call) and each.name == "register" and each.args
        )
        return next((self.constant(each.args[0]) for each in calls), ())

    def _admin_list(self, cls: Class) -> Iterator[Statement]:
        shown = self.member(cls, "list_display")
        if shown is None:
            return
        admin, columns = Instance(cls, cls), listed_names(self.constant(shown))
        size = self.member(cls, "list_per_page")
        queries = only(Stored, self.value_of(admin, "get_queryset", cls))
        joined = tuple(self._joined(each, cls, [name for name, _ in columns]) for each in queries)
        rows = paged(joined, size.value if size else _ADMIN_PAGE, size or shown)
        entry = Entry(
            cls.home.main, "request", f"admin list `{cls.name}`", find_route=lambda: Route(access=Access.ADMIN)
        )
        yield from self.each(
            rows,
            Repetition(shown, rows, cls, entry=entry),
            lambda row: (each for name, place in columns for each in self._column(admin, row, name, place)),
        )

    def _joined(self, query: Stored, cls: Class, columns: list[str]) -> Stored:
        """The admin joins by itself, unless the query has joins of its own."""
        asked = self.member(cls, "list_select_related")
        if query.table is None or any(getattr(each, "name", "") == "select_related" for each in query.steps):
            return query
        if asked and listed_names(values := self.constant(asked)):
            return replace(
                query, loads=query.loads | loads.asked(Role.LOAD, values, query.orm, query.table), last=asked
            )
        shows_relation = any(name in query.table.declared for name in columns)
        is_on = shows_relation or (asked is not None and is_true(asked.value))
        return replace(query, loads=query.loads | {Load((), How.ALL_TO_ONE)}) if is_on else query

    def _column(self, admin: Instance, row: Values, name: str, place: Node) -> Iterator[Statement]:
        method = self.project.names.member(admin.cls, name)
        if isinstance(method, Function):
            value, issued = self.run(method, (admin,), [row], place)
        else:
            value, issued = self.read(row, [] if name == "__str__" else name.split("__"), place)
        yield from (*issued, *self.statements.as_text(value, place))


PRESENTER = DjangoViews
