"""Finds where a file is loaded whole: by an import, by its path in a string, or by a path that is put together."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial

from scanners.index.patterns import all_found, in_bytes
from scanners.index.written import innermost, module_word, nodes_at
from scanners.lanes.module import Module
from scanners.lanes.tree import Binary, Call, Constant, Import, Node, Template
from scanners.resolve.facts import CodeFacts
from scanners.resolve.names import Namespace

_PATH = r"[\w@~$./-]*"
_QUOTED = rf"""["'`]({_PATH}[./]{_PATH})["'`]"""
_HOLE = r"""(?:\$?\{|\*|%s|["'] ?\+)"""


class Loading:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._values: dict[Module, Sequence[Node]] = {}
        self._patterns: dict[tuple[str, str], Sequence[tuple[str, Node]]] = {}

    def values(self, module: Module) -> Sequence[Node]:
        """The names that other files import the whole file or its default export as, and the strings that name it."""
        if module not in self._values:
            self._values[module] = list(dict.fromkeys([*self._quoted(module), *self._dotted(module)]))
        return self._values[module]

    def importers(self, module: Module) -> Iterator[Module]:
        return (node.module for node in self._naming(module))

    def by_pattern(self, module: Module) -> Iterator[Node]:
        """The calls that load any file of its folder: `import_module(f"shop.jobs.{name}")`."""
        word = module_word(module.path)
        for start, call in self._loads_from(posixpath.basename(module.path.rpartition(f"/{word}")[0]), module):
            if self._leads_to(module, call.module.path, start + word):
                yield call

    def _quoted(self, module: Module) -> Iterator[Node]:
        for node in self._naming(module):
            if not isinstance(node, Import):
                is_url = str(getattr(node, "value", "")).startswith("/") and not _is_loaded(node)
                yield from [node] * (not is_url)
            elif node.member in (None, "default"):
                yield from node.module.mentions(node.local)

    def _naming(self, module: Module) -> Iterator[Node]:
        """The strings, and the imports with a string, that lead to the file."""
        index, word = self._project.index, module_word(module.path)
        found = index.survey.ask(f"finds {_QUOTED}", index.files_with(word, module.lane), partial(all_found, _QUOTED))
        for path, source in ((path, each) for path, sources in found.items() for each in sources if word in each):
            if self._leads_to(module, path, source) and (user := index.module(path)):
                starts = (each.start() for each in re.finditer(re.escape(source.encode()), user.source))
                around = (node for each in starts for node in nodes_at(user, each))
                imports = [each for each in user.imports if each.source == source]
                yield from imports or (each for each in around if isinstance(each, Constant) and each.value == source)

    def _dotted(self, module: Module) -> Iterator[Node]:
        """Where packages are imported by name, as in `from shop import urls`."""
        names, word = self._project.names, module_word(module.path)
        for user in self._project.index.modules_with(word, module.lane, rf"import [^\n]*\b{re.escape(word)}\b"):
            for each in (each for each in user.imports if each.member == word or each.source.endswith(f".{word}")):
                found = names.imported(each)
                if isinstance(found, Namespace) and module in names.modules(found):
                    yield from user.mentions(each.local)

    def _loads_from(self, folder: str, near: Module) -> Sequence[tuple[str, Node]]:
        key, index = (near.lane.name, folder), self._project.index
        if key not in self._patterns:
            found = self._patterns[key] = []
            opening = rf"""["'`]({_PATH}\b{re.escape(folder)}[./]){_HOLE}"""
            for user in index.modules_with(folder, near.lane, opening) if folder else ():
                for match in in_bytes(opening).finditer(user.source):
                    text = innermost(nodes_at(user, match.start(1)))
                    found += [(match[1].decode(), call) for call in self._loads(text)]
        return self._patterns[key]

    def _loads(self, text: Node | None) -> Iterator[Call]:
        while text is not None and isinstance(text.parent, Template | Binary):
            text = text.parent
        if text is not None:
            loaders = text.module.lane.frameworks.loaders
            calls = (each for each in text.scope.body.find(Call) if each.name in loaders and each.args)
            yield from (each for each in calls if text in self._project.flow.values(each.args[0]))

    def _leads_to(self, module: Module, user: str, source: str) -> bool:
        is_its_path = "/" in source and f"/{module.path}".endswith(f"/{source.lstrip('/')}")
        return is_its_path or module.path in module.lane.locate(self._project.index.layout, user, source)


def _is_loaded(text: Node) -> bool:
    return isinstance(text.parent, Call) and text.parent.name in text.module.lane.frameworks.loaders
