"""Finds a template that names a method, and so runs it when a page is rendered."""

from __future__ import annotations

from functools import cached_property, partial

from scanners.index.patterns import all_found
from scanners.index.texts import role_of
from scanners.lanes.tree import Function
from scanners.resolve.facts import CodeFacts

_MEMBER = r"[\w)\]](?:&?\.|->|::)([a-z_]\w*)"


class TemplateUses:
    def __init__(self, project: CodeFacts) -> None:
        self._index = project.index

    def naming(self, method: Function) -> str | None:
        return self._first_users.get(method.name.rstrip("?!"))

    @cached_property
    def _first_users(self) -> dict[str, str]:
        paths = [
            each for each in self._index.layout.paths() if each.endswith(".blade.php") or role_of(each) == "template"
        ]
        found = self._index.survey.ask(f"finds {_MEMBER}", paths, partial(all_found, _MEMBER))
        return {name: path for path, names in reversed(found.items()) for name in names}
