"""Django and Jinja templates, tied to the calls and decorators that fill them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from scanners.index.patterns import chain, matches
from scanners.index.words import Words
from scanners.lanes.module import Module
from scanners.lanes.python.templates import SUFFIXES, lower
from scanners.lanes.tables import Lane
from scanners.lanes.template import BLOCK, EXTENDS, FILTER, INCLUDE, MACRO, PAGE, TAG, TemplateModule
from scanners.lanes.tree import Call, Constant, Field, Function, Loop, Name, Node, Spread, This
from scanners.schema.presenters.reading import Reading, has_rows, merged
from scanners.schema.queries.effects import Entered, Statement
from scanners.schema.queries.values import OPAQUE, Closure, Frame, Holder, Values, only, record, texts
from scanners.schema.readers.declarations import is_true, text_of
from scanners.usage.facts import UsageFacts

_RENDERERS = r"^(render|render_to_string|render_to_response|(render|stream)_template|\w*TemplateResponse)$"
_REGISTERED = r"\.(simple_tag|inclusion_tag|filter|template_filter|app_template_filter|assignment_tag)(\(\))?$"
_CALLS = (INCLUDE, EXTENDS, BLOCK, MACRO, TAG, FILTER)


class Templates(Reading):
    def __init__(self, project: UsageFacts) -> None:
        super().__init__(project)
        self._modules: dict[str, TemplateModule | None] = {}
        self._read: dict[TemplateModule, frozenset[str] | None] = {}
        self._registered: dict[str, Function | None] = {}

    def named(self, name: str, near: Node) -> TemplateModule | None:
        """The template whose path ends in the name; of several, the nearest."""
        index, name = self.project.index, _bare(name)
        paths = [each for each in index.layout.named(posixpath.basename(name)) if f"/{each}".endswith(f"/{name}")]
        paths = [
            each
            for each in paths
            if name.endswith(SUFFIXES) and index.scope.is_production(each) and each != near.module.path
        ]
        path = max(
            paths,
            key=lambda each: (
                f"/{each}".endswith(f"/templates/{name}"),
                len(posixpath.commonpath([each, near.module.path])),
            ),
            default=None,
        )
        if path is not None and path not in self._modules:
            source = index.source(path)
            self._modules[path] = None if source is None else TemplateModule(path, source, near.module.lane, lower)
        return self._modules[path] if path else None

    @cached_property
    def _words(self) -> Words:
        index = self.project.index
        paths = [
            each for each in index.layout.paths() if each.endswith(SUFFIXES[:5]) and index.scope.is_production(each)
        ]
        return Words(index.survey, paths, index.source)

    def templates_with(self, word: str) -> Iterable[str]:
        return self._words.holding(word)

    def filling(self, path: str, lane: Lane) -> Iterator[Node | str]:
        index, file_name = self.project.index, posixpath.basename(path)
        word = max(re.findall(r"\w+", file_name.partition(".")[0]), key=len, default="")
        if not (word and path.endswith(SUFFIXES)):
            return
        spelled = file_name.encode(errors="replace")
        quoted = re.compile(rb"""['"]([^'"\n]*%s)['"]""" % re.escape(spelled))

        def offsets(user: str) -> list[int]:
            source = index.source(user) or b""
            names = quoted.finditer(source) if spelled in source else ()
            return [
                each.start() for each in names if f"/{path}".endswith(f"/{_bare(each[1].decode(errors='replace'))}")
            ]

        yield from filter(offsets, self.templates_with(word))
        for user in index.files_with(word, lane):
            if (found := offsets(user)) and (module := index.module(user)):
                yield from (_unit_near(module, each) for each in found)
        if default := re.fullmatch(r"(\w+)_(list|detail)\.html", file_name):  # A generic view names it after its model.
            views = index.files_with(f"{default[2].title()}View", lane)
            named = (each for each in views if default[1].encode() in (index.source(each) or b"").lower())
            yield from (module.main for module in map(index.module, named) if module)

    def page(self, names: Values, context: Values, node: Node) -> Iterable[Statement]:
        """A page that is given no rows may still go through a relation of the user, or of another unknown object."""
        templates = filter(None, (self.named(each, node) for each in texts(names)))
        loops = (loop for template in templates for unit in template.units for loop in unit.find(Loop))
        may_query = has_rows(context) or any(isinstance(getattr(each.source, "owner", None), Field) for each in loops)
        return self.render(names, context, node) if may_query else ()

    def render(self, names: Values, context: Values, node: Node, is_parent: bool = False) -> Iterator[Statement]:
        """Only a parent needs more than it names itself: its children's blocks, and all that they read."""
        listed = (value for holder in only(Holder, names) if not holder.is_map for value in holder.at("[*]"))
        for template in filter(None, (self.named(each, node) for each in texts((*names, *listed)))):
            needed = context if is_parent else _narrowed(context, self._names_in(template))
            yield from self._run(template.function(PAGE), needed, node)

    def named_by(self, text: Constant) -> Sequence[Function]:
        call, name = text.parent, text_of(text)
        if isinstance(call, Call) and call.name in (TAG, FILTER) and call.args[0] is text:
            return list(filter(None, [self._function_named(name, call)]))
        template = self.named(name, text) if name.endswith(SUFFIXES) else None
        return template.units if template else ()

    def _names_in(self, template: TemplateModule) -> frozenset[str] | None:
        """What it may read of its context, with the templates that it names. None if it picks one as it runs."""
        if template not in self._read:
            names: set[str] = set()
            functions, is_open = list(template.units), False
            for function in functions:
                for node in function.walk():
                    if isinstance(node, Field) and isinstance(node.owner, This):
                        names.add(node.name)
                    elif isinstance(node, Constant) and text_of(node):
                        names.update([] if node.module.is_template else [text_of(node)])  # A tag's key.
                        functions += [each for each in self.named_by(node) if each not in functions]
                    elif isinstance(node, Call) and node.name in (INCLUDE, EXTENDS):
                        is_open = is_open or not text_of(node.args[0])
            self._read[template] = None if is_open else frozenset(names)
        return self._read[template]

    def _run(
        self, function: Function | None, context: Values, node: Node, args: Sequence[Values] = ()
    ) -> list[Statement]:
        return self.run(function, context, args, node)[1] if function else []

    def inputs(self, call: Call) -> Sequence[Node]:
        given = [
            *(each.value if isinstance(each, Spread) else each for each in call.args),
            *(each.value for each in call.named),
        ]
        if call.module.is_template:
            return given if call.name in _CALLS else ()
        is_renderer = matches(_RENDERERS, call.name) or any(text_of(each).endswith(SUFFIXES[:5]) for each in given)
        return given if is_renderer else ()

    def at_call(self, call: Call, frame: Frame) -> Iterable[Statement]:
        value = self.evaluation.value
        given = [value(each, frame) for each in self.inputs(call)]
        named = record(((each.name or "", value(each.value, frame)) for each in call.named), call)
        if call.module.is_template:
            return self._in_template(call, given, named, frame)
        context = merged(*given, named, node=call)
        loaded = call.receiver.args[:1] if isinstance(call.receiver, Call) else ()  # `get_template(name).render()`
        names = tuple(each for values in (*given, *(value(each, frame) for each in loaded)) for each in values)
        return self.page(names, context, call)

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        """A decorator that names a template renders it with what the function returns."""
        shared = unit.owner.decorators if unit.owner and unit.decorators else ()
        for mark in (each for each in (*unit.decorators, *shared) if isinstance(each, Call)):
            given = (*mark.args, *(each.value for each in mark.named))
            if names := tuple(
                value for each in given if text_of(each).endswith(SUFFIXES) for value in self.constant(each)
            ):
                context = merged(self.evaluation.result(Entered(self.evaluation.root(unit)), unit), node=unit)
                yield from self.page(names, context, unit.body)

    def _in_template(self, call: Call, given: Sequence[Values], named: Values, frame: Frame) -> Iterable[Statement]:
        own, name = call.module, text_of(call.args[0])
        assert isinstance(own, TemplateModule)
        if call.name in (TAG, FILTER):
            return self._of_registered(name, call, frame)
        if call.name == MACRO:
            home = self.named(name, call) if name else own
            macro = home.function(text_of(call.args[1])) if home else None
            return self._run(macro, frame.this, call, self._arguments(macro, call, 2, frame)) if macro else ()
        context = merged(frame.this, named, node=own.main)
        if call.name == INCLUDE:
            return self.render(given[0], context, call)
        blocks = record(
            ((each.name, (Closure(each, None),)) for each in own.units if each.name.startswith(BLOCK)), own.main
        )
        context = merged(blocks, context, node=own.main)  # A child's blocks are in the context already, and win.
        if call.name == EXTENDS and any(self.named(each, call) for each in texts(given[0])):
            return self.render(given[0], context, call, is_parent=True)
        wanted = (each for each in only(Holder, context)[0].entries if str(each.step).startswith(BLOCK))
        chosen = (each.values for each in wanted if call.name == EXTENDS or each.step == f"{BLOCK}{name}")
        return [
            found
            for each in chosen
            for block in only(Closure, each)
            for found in self._run(block.function, context, call)
        ]

    def _arguments(
        self, function: Function, call: Call, skipped: int, frame: Frame, first: Values | None = None
    ) -> list[Values]:
        plain = Call(call.start, call.end, call.callee, call.args[skipped:], call.named)
        plain.parent, plain.scope = call.parent, call.scope
        return self.evaluation.messages.objects.arguments(function, plain, frame, first)

    def _of_registered(self, name: str, call: Call, frame: Frame) -> Iterator[Statement]:
        function = self._function_named(name, call)
        if function is None:
            yield from (
                each
                for shown in call.args[1:2]
                for each in self.statements.going_through(self.evaluation.value(shown, frame), shown)
            )
            return
        marks = [each for each in function.decorators if isinstance(each, Call)]
        takes_context = any(is_true(each.keyword("takes_context")) for each in marks)
        keys = frozenset(map(text_of, function.body.find(Constant)))
        args = self._arguments(function, call, 1, frame, _narrowed(frame.this, keys) if takes_context else None)
        result, issued = self.run(function, OPAQUE, args, call)
        yield from issued
        for mark in (each for each in marks if each.name == "inclusion_tag" and each.args):
            yield from self.render(self.constant(mark.args[0]), merged(result, node=function), call)

    def _function_named(self, name: str, near: Node) -> Function | None:
        """The project's own tag or filter."""
        if name not in self._registered:
            modules = self.project.index.modules_with(name, near.module.lane, r"@\w+\.(\w+_tag|\w*filter)\b")
            self._registered[name] = next(
                (unit for each in modules for unit in each.units if _registered_as(unit) == name), None
            )
        return self._registered[name]


def _narrowed(context: Values, names: frozenset[str] | None) -> Values:
    """Without the other names, so that the pages which share a template also share its summary."""
    if names is None:
        return context
    kept = (each for holder in only(Holder, context) for each in holder.entries if each.step in names)
    return (Holder(tuple(kept), is_map=True),)


def _bare(name: str) -> str:
    """Without a package before it, as in Pyramid's `shop:templates/list.html`."""
    return name.rpartition(":")[2].lstrip("./")


def _unit_near(module: Module, offset: int) -> Function:
    decorated = (each for each in module.units if any(mark.start <= offset < mark.end for mark in each.decorators))
    return module.unit_at(offset) or next(decorated, module.main)


def _registered_as(function: Function) -> str:
    mark = next((each for each in function.decorators if matches(_REGISTERED, chain(each))), None)
    if not isinstance(mark, Call):
        return function.name if mark and not isinstance(mark, Name) else ""
    first = text_of(mark.args[0]) if mark.args and mark.name != "inclusion_tag" else ""
    return text_of(mark.keyword("name")) or first or function.name


PRESENTER = Templates
