"""What the presenters of Rails' and Laravel's views share: the files, and running one with its context."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property

from scanners.index.words import Words
from scanners.lanes.lowering import Unparsable
from scanners.lanes.module import Module
from scanners.lanes.template import PAGE, TemplateModule
from scanners.lanes.tree import Call, Node
from scanners.schema.presenters.reading import Reading, merged
from scanners.schema.queries.containers import part
from scanners.schema.queries.effects import Repetition, Statement
from scanners.schema.queries.values import Frame, Values, record
from scanners.usage.facts import UsageFacts


class Views(Reading):
    suffixes: tuple[str, ...] = ()

    def __init__(self, project: UsageFacts) -> None:
        super().__init__(project)
        self._modules: dict[str, TemplateModule | None] = {}

    def lower(self, module: Module) -> None:
        raise NotImplementedError

    @cached_property
    def paths(self) -> dict[str, list[str]]:
        """By the name under which code knows them: "orders/index"."""
        index = self.project.index
        found: dict[str, list[str]] = {}
        for path in index.layout.paths():
            if path.endswith(self.suffixes) and index.scope.is_production(path):
                found.setdefault(name_of(path), []).append(path)
        return found

    @cached_property
    def _words(self) -> Words:
        index = self.project.index
        return Words(index.survey, [path for each in self.paths.values() for path in each], index.source)

    def templates_with(self, word: str) -> Iterable[str]:
        return self._words.holding(word.rstrip("?!"))

    def module(self, path: str, near: Node) -> TemplateModule | None:
        if path not in self._modules:
            self._modules[path] = None
            index = self.project.index
            try:
                if (source := index.source(path)) is not None:
                    self._modules[path] = TemplateModule(path, source, near.module.lane, self.lower)
            except Unparsable as error:
                index.errors[path] = error.with_traceback(None)
        return self._modules[path]

    def render(self, paths: Iterable[str], context: Values, node: Node) -> Iterator[Statement]:
        for template in filter(None, (self.module(each, node) for each in paths)):
            if page := template.function(PAGE):
                args = [part(context, each.name.lstrip("$"), node) for each in page.parameters]
                yield from self.run(page, context, args, node)[1]

    def render_each(
        self, paths: Iterable[str], context: Values, name: str, given: Node, call: Call, frame: Frame
    ) -> Iterator[Statement]:
        """Once for each element of a list, which the template knows by the name."""
        rows = self.evaluation.value(given, frame)

        def body(row: Values) -> Iterator[Statement]:
            return self.render(paths, merged(context, record([(name, row)], call), node=call.module.main), call)

        return self.each(rows, Repetition(call, rows, frame.function, given=given), body)


def name_of(path: str) -> str:
    folder, slash, file_name = f"/{path}".partition("/views/")[2].rpartition("/")
    return folder + slash + file_name.partition(".")[0]
