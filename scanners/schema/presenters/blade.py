"""Laravel's Blade views, with their includes and components, tied to the call that fills them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from inflection import camelize

from scanners.index.patterns import chain, matches, steps_of
from scanners.lanes.module import Module
from scanners.lanes.php import blade
from scanners.lanes.tables import Lane
from scanners.lanes.template import INCLUDE
from scanners.lanes.tree import Call, Field, Function, Node
from scanners.schema.presenters.reading import merged
from scanners.schema.presenters.views import Views, name_of
from scanners.schema.queries.effects import Statement
from scanners.schema.queries.values import Frame, Holder, Values, only, record, texts
from scanners.schema.readers.declarations import text_of

_MAKERS = r"(^|\.)(view|loadView|markdown|View\.make)$|^view\(\)\.make$"


class Blade(Views):
    suffixes = (blade.SUFFIX,)

    def lower(self, module: Module) -> None:
        blade.lower(module)

    def has_own_object(self, unit: Function) -> bool:
        is_action = unit.is_public and unit.role == "plain"
        return is_action and unit.owner is not None and unit.owner.name.endswith("Controller")

    def inputs(self, call: Call) -> Sequence[Node]:
        if call.name in (INCLUDE, blade.EACH, blade.COMPONENT):
            return call.args
        if not (call.args and call.name in ("view", "loadView", "markdown", "make")):
            return ()
        return (
            [each for step in _with_steps(call) for each in step.args] if matches(_MAKERS, chain(call.callee)) else ()
        )

    def at_call(self, call: Call, frame: Frame) -> Iterable[Statement]:
        value, main = self.evaluation.value, call.module.main
        folder = "components/" if call.name == blade.COMPONENT else ""
        names = (folder + each.rpartition("::")[2].replace(".", "/") for each in texts(value(call.args[0], frame)))
        paths = [path for each in names for path in self.paths.get(each, self.paths.get(f"{each}/index", []))]
        if call.name == blade.EACH:
            is_whole = len(call.args) > 2
            return self.render_each(paths, (), text_of(call.args[2]), call.args[1], call, frame) if is_whole else ()
        given = [value(each, frame) for each in call.args[1:]]
        if call.name == INCLUDE:
            given = [
                frame.this,
                record(((each.name or "", value(each.value, frame)) for each in call.named), main),
                *given,
            ]
        elif call.name == blade.COMPONENT:
            entries = (each for holder in only(Holder, given[0]) for each in holder.entries)
            given = [
                record(((camelize(str(each.step).replace("-", "_"), False), each.values) for each in entries), main)
            ]
        given += [self._added(each, frame) for each in _with_steps(call)[1:]]
        return self.render(paths, merged(*given, node=main), call)

    def _added(self, step: Call, frame: Frame) -> Values:
        """`->with('orders', $orders)`, `->with([...])` or `->withOrders($orders)`."""
        given = [self.evaluation.value(each, frame) for each in step.args]
        if step.name == "with" and len(given) < 2:
            return given[0] if given else ()
        name = text_of(step.args[0]) if step.name == "with" else camelize(step.name.removeprefix("with"), False)
        return record([(name, given[-1])], step) if given else ()

    def filling(self, path: str, lane: Lane) -> Iterator[Node | str]:
        if not path.endswith(self.suffixes):
            return
        index, name = self.project.index, name_of(path)
        word = max(re.findall(r"\w+", posixpath.basename(name)), key=len, default="")
        spelled = "[./]".join(map(re.escape, name.removeprefix("components/").split("/")))
        naming = re.compile(rf"""(['":.]|<x-){spelled}['"\s/>]""".encode())
        yield from (each for each in self.templates_with(word) if naming.search(index.source(each) or b""))
        for user in index.files_with(word, lane):
            offsets = [each.start() for each in naming.finditer(index.source(user) or b"")]
            if offsets and (module := index.module(user)):
                yield from filter(None, map(module.unit_at, offsets))


def _with_steps(maker: Call) -> list[Call]:
    """The call, and those chained to it that add to the view's data."""
    last = maker
    while isinstance(last.parent, Field) and isinstance(last.parent.parent, Call):
        last = last.parent.parent
    later = (each for each in steps_of(last) if each.end > maker.end and each.name.startswith("with"))
    return [maker, *reversed(list(later))]


PRESENTER = Blade
