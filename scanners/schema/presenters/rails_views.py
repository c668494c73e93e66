"""Rails' views, partials and helpers, tied to the action that fills them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from inflection import camelize, pluralize, tableize, underscore

from scanners.lanes.module import Module
from scanners.lanes.orm import Form
from scanners.lanes.ruby import templates
from scanners.lanes.tables import Lane
from scanners.lanes.tree import Block, Call, Exit, Function, Index, Node, Pair, This
from scanners.resolve.flow import enclosing_conditions
from scanners.schema.presenters.rails_actions import Actions, controller_name, format_around
from scanners.schema.presenters.reading import merged
from scanners.schema.presenters.views import Views, name_of
from scanners.schema.queries.containers import elements
from scanners.schema.queries.effects import Effect, Statement
from scanners.schema.queries.values import Frame, Holder, Instance, Stored, Values, only, record, texts
from scanners.schema.readers.declarations import is_true, text_of
from scanners.usage.facts import UsageFacts

_RENDERERS = ("render", "render_to_string", "partial!")
_ANSWERS = ("render", "redirect_to", "head", "send_data", "send_file")
_HELPERS = re.compile(r"(^|/)app/helpers/")


class RailsViews(Views):
    suffixes = templates.SUFFIXES

    def __init__(self, project: UsageFacts) -> None:
        super().__init__(project)
        self._actions = Actions(self.evaluation)

    def lower(self, module: Module) -> None:
        templates.lower(module)

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        """An action that does not answer by itself is answered by the views that have its name."""
        if self.has_own_object(unit):
            paths = self.paths.get(f"{controller_name(unit.home.path)}/{unit.name}", ())
            for path in paths if paths and not _always_answers(unit) else ():
                context = self._actions.variables(self.evaluation.root(unit), None, _format_of(path))
                yield from self.render([path], context, unit.body)

    def inputs(self, call: Call) -> Sequence[Node]:
        is_renderer = call.name in _RENDERERS or call.keyword("partial") is not None
        return [*call.args, *(each.value for each in call.named)] if is_renderer else ()

    def at_call(self, call: Call, frame: Frame) -> Iterator[Statement]:
        value, own = self.evaluation.value, call.module
        folder = controller_name(own.path)
        format_ = _format_of(own.path) if own.is_template else format_around(call) or "html"
        context = self._actions.variables(frame, call, format_) if folder else _variables_in(frame.this, own.main)
        first, partial = next(iter(call.args), None), call.keyword("partial")
        page = call.keyword("action") or call.keyword("template") or (first if folder and text_of(first) else None)
        folder = folder or posixpath.dirname(name_of(own.path))
        given = [value(each, frame) for each in (call.keyword("locals"), *call.args[1:2]) if each]
        named = record(((each.name or "", value(each.value, frame)) for each in call.named), call)
        context = merged(context, *given, () if partial or page else named, node=own.main)
        if page:
            for name in texts(value(page, frame)):
                yield from self.render(self._found(name, folder, format_), context, call)
        elif names := texts(value(partial or first or call.callee, frame)):
            rows = call.keyword("collection") or (first if partial else None)
            for name in names:
                issued = self._partial(name, folder, format_, context, rows, call, frame)
                yield from (each for each in issued if not _needs_missing_local(each, call, name))
        elif first:  # Rows name their own partial, and a component has its template beside it.
            for component in (each for each in only(Instance, value(first, frame)) if not each.is_class):
                yield from self.render(self._beside(component.cls.home.path), (component,), call)
            stored = only(Stored, (*value(first, frame), *elements(value(first, frame), call)))
            for model in dict.fromkeys(each.table.name for each in stored if each.table):
                name = f"{tableize(model)}/{underscore(model)}"
                yield from self._partial(name, folder, format_, context, first, call, frame)

    def _partial(
        self, name: str, folder: str, format_: str, context: Values, rows: Node | None, call: Call, frame: Frame
    ) -> Iterable[Statement]:
        place, slash, word = name.rpartition("/")
        paths = self._found(f"{place}{slash}_{word}", folder, format_)
        local = text_of(call.keyword("as")) or word
        subject = rows or call.keyword("object")
        values = self.evaluation.value(subject, frame) if subject else ()
        if rows and not any(each.form is Form.ROW for each in only(Stored, values)):
            issued = self.render_each(paths, context, local, rows, call, frame)
            return [replace(each, memo=call) for each in issued] if is_true(call.keyword("cached")) else issued
        return self.render(paths, merged(context, record([(local, values)] if values else [], call), node=call), call)

    def _beside(self, path: str) -> list[str]:
        stem = path.removesuffix(".rb")
        places = (f"{stem}.", f"{stem}/{posixpath.basename(stem)}.")
        return [each for each in self.paths.get("", ()) if each.startswith(places)]

    def _found(self, name: str, folder: str, format_: str) -> list[str]:
        name = name_of(f"views/{name.lstrip('/')}")
        places = [name] if "/" in name else [f"{folder}/{name}", f"application/{name}"]
        namesakes = [each for each in self.paths if each.endswith(f"/{name}")]  # From another controller's view.
        paths = next(filter(None, map(self.paths.get, places + namesakes * (len(namesakes) == 1))), [])
        return [each for each in paths if _format_of(each) == format_] or paths[:1]

    @cached_property
    def _helpers(self) -> dict[str, Function]:
        """What a view can call: the helpers' methods, and those that a controller lends it."""
        index = self.project.index
        own = filter(None, (index.module(each) for each in index.written("ruby") if _HELPERS.search(each)))
        found = {each.name: each for module in own for each in module.units if each.owner and not each.on_class}
        for module in filter(None, map(index.module, index.files_matching(r"\bhelper_method\b", "ruby"))):
            calls = (each for cls in module.classes for each in cls.decorators if isinstance(each, Call))
            lent = {text_of(each) for call in calls if call.name == "helper_method" for each in call.args}
            found.update((each.name, each) for each in module.units if each.name in lent)
        return found

    def mixed_in(self, name: str, node: Node, frame: Frame) -> Effect | None:
        owner = node.receiver if isinstance(node, Call) else getattr(node, "owner", None)
        is_in_view = node.module.is_template or _HELPERS.search(node.module.path)
        is_sent_to_view = (isinstance(owner, This) and is_in_view) or getattr(owner, "name", "") == "helpers"
        helper = self._helpers.get(name) if is_sent_to_view else None
        if helper is None or helper is frame.function:
            return None
        return self.evaluation.messages.objects.enter(helper, self.evaluation.declared.this(helper), node, frame)

    def has_own_object(self, unit: Function) -> bool:
        is_plain = unit.is_public and unit.owner is not None and not unit.decorators  # A filter has its mark.
        return is_plain and controller_name(unit.home.path) not in ("", "application")

    def served_by(self, unit: Function) -> Iterator[Function]:
        if unit.owner and not self.has_own_object(unit) and controller_name(unit.home.path):
            actions = (each for each in unit.owner.definitions if isinstance(each, Function) and each.is_public)
            yield from (each for each in actions if unit in self._actions.filters(each))

    def filling(self, path: str, lane: Lane) -> Iterator[Node | str]:
        if not path.endswith(self.suffixes):
            return
        index, (folder, word) = self.project.index, posixpath.split(name_of(path))
        if not word:
            component = camelize(posixpath.basename(path).partition(".")[0])
            yield from (*self.templates_with(component), *index.mentions(component, lane))
            return
        controllers = (each for each in index.written(lane.name) if controller_name(each) == folder)
        for module in filter(None, map(index.module, controllers)):
            yield from (each for each in module.units if each.name == word)
        words = {word.lstrip("_"), pluralize(word[1:]) if word.startswith("_") else word}
        naming = re.compile(rf"\b(render|partial)[^\n]*(?<![a-z\d])({'|'.join(map(re.escape, words))})\b".encode())
        yield from (each for each in self.templates_with("render") if naming.search(index.source(each) or b""))
        yield from (each for each in self.templates_with("partial") if naming.search(index.source(each) or b""))
        for user in index.files_with("render", lane):
            is_near = (
                controller_name(user) == folder
                or word.startswith("_")
                or folder.encode() in (index.source(user) or b"")
            )
            offsets = [each.start() for each in naming.finditer(index.source(user) or b"")] if is_near else []
            if offsets and (renderer := index.module(user)):
                yield from filter(None, map(renderer.unit_at, offsets))


def _format_of(path: str) -> str:
    parts = posixpath.basename(path).split(".")
    return parts[1].partition("+")[0] if len(parts) > 2 else "html"


def _always_answers(action: Function) -> bool:
    statements = action.body.statements if isinstance(action.body, Block) else [action.body]
    values = (each.value if isinstance(each, Exit) else each for each in statements)
    return any(isinstance(each, Call) and each.name in _ANSWERS for each in values)


def _needs_missing_local(statement: Statement, render: Call, partial: str) -> bool:
    """Whether it is under `if local_assigns[:wide]` in the partial, and the call surely passes no such local."""
    options = [render.keyword("locals"), *render.args[1:]]
    passed = [*render.named, *(item for each in options if each for item in getattr(each, "items", [each]))]
    if not all(isinstance(each, Pair) and each.name for each in passed):
        return False
    names = {partial.rpartition("/")[2], text_of(render.keyword("as"))}
    names.update(each.name for each in passed if isinstance(each, Pair) and each.name)
    inside = (each for each in (*statement.trail, statement.node) if each.module.is_template and each is not render)
    first = next(inside, None)
    tests = (test for test, truth in enclosing_conditions(first) if truth) if first else ()
    asked = (each for each in tests if isinstance(each, Index) and getattr(each.owner, "name", "") == "local_assigns")
    return any(text_of(each.key) not in (*names, "") for each in asked)


def _variables_in(context: Values, node: Node) -> Values:
    """A partial sees the instance variables, but not its caller's locals."""
    entries = (each for holder in only(Holder, context) for each in holder.entries)
    return record(((str(each.step), each.values) for each in entries if str(each.step).startswith("@")), node)


PRESENTER = RailsViews
