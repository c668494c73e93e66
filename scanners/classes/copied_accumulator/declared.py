"""The accumulator's declared type, which must let a type checker accept adding in place."""

import posixpath
import re
from collections.abc import Iterator

from tree_sitter import Node as Syntax

from scanners.cost.facts import Project
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit
from scanners.fixes.syntax import annotation_syntax, syntax_at, text_of
from scanners.lanes.binding import Variable
from scanners.lanes.module import Module
from scanners.lanes.tree import Assign, Cast, Collection, Loop

_READ_ONLY = re.compile(r"readonly\s+(?=.*\[\]$)|Readonly(?=(Array|Set|Map)<)", re.S)
_GROWS = re.compile(r"(?i:list|set|dict|defaultdict|OrderedDict|Mutable\w+|Array|Map|Record)\b.*|.*\[\]|any|Any", re.S)
_ANY_KEY = re.compile(r"Record<(string|any|PropertyKey)\b.*|\{\s*\[\w+: string\].*|any", re.S)


class Declared:
    def __init__(self, draft: Draft, variable: Variable) -> None:
        self._draft, self._variable = draft, variable
        self._syntaxes = list(_annotations(variable))
        self.texts = [text_of(each, variable.function.home) for each in self._syntaxes]

    @property
    def takes_any_key(self) -> bool:
        """Whether `object[key] = value` is accepted, whatever the key."""
        style = self._draft.style
        return style.is_python or not style.is_typed or (bool(self.texts) and all(map(_ANY_KEY.fullmatch, self.texts)))

    def made_writable(self, is_object: bool) -> list[Edit]:
        """Drops `readonly`, which nothing that is given the accumulator can tell. `Object.assign` needs no type."""
        draft, name = self._draft, f"`{self._variable.name}`"
        edits = []
        for syntax, text in zip(self._syntaxes, self.texts, strict=True) if not is_object else ():
            if found := _READ_ONLY.match(text):
                edits.append(Edit(syntax.start_byte, syntax.start_byte + found.end(), ""))
            elif not _GROWS.fullmatch(text.removeprefix("typing.")):
                draft.assume(f"the type of {name} allows adding to it")
        seed = (
            self._variable.function.loop.seed
            if self._variable.definitions[0].source == "accumulator" and self._variable.function.loop
            else None
        )
        if draft.style.is_typed and not (self.texts or is_object) and isinstance(seed, Collection) and not seed.items:
            draft.assume(f"the compiler can infer the type of {name} from an empty seed")
        return edits


def _annotations(variable: Variable) -> Iterator[Syntax]:
    made, module = variable.definitions[0].node, variable.function.home
    value = made.seed if isinstance(made, Loop) else made.value if isinstance(made, Assign) else None
    declared = variable.function.parameters[0] if isinstance(made, Loop) else made
    yield from filter(None, [annotation_syntax(declared)])
    if isinstance(made, Loop) and (
        stated := syntax_at(module, made.start, made.end).child_by_field_name("type_arguments")
    ):
        yield from stated.named_children[:1]
    if isinstance(value, Cast):
        yield from syntax_at(module, value.start, value.end).named_children[1:]


def has_es2019(project: Project, module: Module) -> bool:
    """False if the nearest tsconfig.json gives the compiler a library from before `flatMap` and `fromEntries`."""
    folder = module.path
    while folder:
        folder = posixpath.dirname(folder)
        if project.index.layout.has(path := posixpath.join(folder, "tsconfig.json")):
            text = project.index.layout.text(path).lower()
            stated = re.search(r'(?m)^[^/\n]*"lib"\s*:\s*\[([^\]]*)', text) or re.search(
                r'(?m)^[^/\n]*"target"\s*:\s*("\w+")', text
            )
            return stated is not None and bool(re.search(r'"es(next|2019|20[2-9]\d)"', stated[1]))
    return True
