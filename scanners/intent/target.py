"""Finds the one function, class or module that was asked for."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from scanners.engine.code import Code
from scanners.index.symbols import Symbol
from scanners.intent.model import TargetError
from scanners.intent.wording import ticked
from scanners.lanes import SQL, lane_name
from scanners.lanes.module import Module
from scanners.lanes.tree import Class, Function
from scanners.report.phrases import listed

_DEFINED = re.compile(rb"(?:def|class|function|func|fun|fn|const) +(\w{3,})")
_MOST_CHOICES = 12


@dataclass(frozen=True)
class Target:
    module: Module
    definition: Function | Class | None  # None for the whole module.

    @property
    def name(self) -> str:
        return name_of(self.definition) if self.definition else self.module.path

    def __str__(self) -> str:
        return f"{self.module.path}:{self.name}" if self.definition else self.module.path


def name_of(definition: Function | Class) -> str:
    if not definition.name:
        return str(definition.line)
    return definition.qualified_name if isinstance(definition, Function) else definition.name


def find_target(code: Code, asked: str) -> Target:
    asked = asked.strip().removesuffix("()")
    path, colon, name = asked.replace("::", ":").partition(":")
    if not colon or lane_name(path) is None:
        is_file = lane_name(asked) is not None and ("/" in asked or bool(_paths(code, asked)))
        path, name = (asked, "") if is_file or "/" in asked else ("", asked)
    name = re.sub(r"::?|(?<=\w)#", ".", name)
    if not (path or name):
        raise TargetError("Name a function, class or file, as in `app/orders.py:total`.")
    if not path:
        return _by_name(code, name)
    module = _module(code, path)
    if not name:
        return Target(module, None)
    return _at_line(module, int(name)) if name.isdecimal() and len(name) < 10 else _in_file(code, module, name)


def _paths(code: Code, path: str) -> list[str]:
    path = posixpath.normpath(path)
    return [path] if path in code.files.roles else [each for each in code.files.roles if each.endswith(f"/{path}")]


def _module(code: Code, path: str) -> Module:
    found = _paths(code, path)
    if len(found) > 1:
        raise _ambiguous(path, found)
    if not found:
        sources = [each for each in code.files.roles if lane_name(each)]
        near = get_close_matches(posixpath.basename(path), set(map(posixpath.basename, sources)))
        alike = [each for each in sources if posixpath.basename(each) in near]
        raise _missing(f"There is no file {ticked(path)}.", get_close_matches(path, alike, cutoff=0))
    if lane_name(found[0]) in (None, SQL):
        raise TargetError(f"`{found[0]}` is not in a language whose functions can be read.")
    if (module := code.project.index.module(found[0])) is None:
        raise TargetError(f"`{found[0]}` cannot be read: {code.project.index.unread[found[0]]}.")
    return module


def _at_line(module: Module, line: int) -> Target:
    definitions: list[Function | Class] = [*module.units, *module.classes]
    around = [each for each in definitions if each.line <= line <= each.end_line]
    if not around:
        raise TargetError(f"No function or class is at `{module.path}:{line}`.")
    return Target(module, min(around, key=lambda each: each.end - each.start))


def _in_file(code: Code, module: Module, name: str) -> Target:
    outer: list[Function | Class] = [*module.units, *(each for each in module.classes if each.form != "extension")]
    inner = [each for unit in module.units for each in unit.find(Function) if each is not unit]
    named = [each for each in (*outer, *inner) if each.name]
    found = [each for each in named if name_of(each) == name] or [
        each for each in named if f".{name_of(each)}".endswith(f".{name}")
    ]
    if name == "default" and not found and (exported := module.exports.get(name)):
        found = [each for each in outer if exported.holds(each) or code.project.names.symbol(exported) is each][:1]
    if not found:
        spellings = {spelling: name_of(each) for each in named for spelling in (each.name, name_of(each))}
        near = get_close_matches(name, spellings, cutoff=0.5) or list(spellings)[:_MOST_CHOICES]
        elsewhere = [f"{each.path}:{each}" for each in _candidates(code, name)]
        choices = [*elsewhere, *(spellings[each] for each in near)]
        raise _missing(f"`{module.path}` has no function or class {ticked(name)}.", choices)
    bodies = [each for each in found if not _is_signature(each)] or found
    if len(bodies) > 1:
        is_named_apart = len(set(map(name_of, bodies))) == len(bodies)
        raise _ambiguous(name, [f"{module.path}:{name_of(each) if is_named_apart else each.line}" for each in bodies])
    return Target(module, bodies[0])


def _is_signature(definition: Function | Class) -> bool:
    """An overload's stub or a property's setter shares the name of the definition that is meant."""
    is_setter = isinstance(definition, Function) and definition.role == "setter"
    return is_setter or any(each.text.endswith("overload") for each in definition.decorators)


def _candidates(code: Code, dotted: str) -> list[Symbol]:
    outer, _, name = dotted.rpartition(".")
    found = [each for each in code.definitions(name) if each.kind in ("function", "class")] if name else []
    owner = outer.rpartition(".")[2]
    if not outer:
        return found
    folder = outer.replace(".", "/")
    found = [each for each in found if each.owner == owner or re.search(rf"(^|/){re.escape(folder)}\b", each.path)]
    return found or [each for each in code.members_named(owner, name) if each.kind == "function"]


def _by_name(code: Code, name: str) -> Target:
    found = _candidates(code, name)
    if len(found) > 1:
        raise _ambiguous(name, [f"{each.path}:{each}" for each in found])
    if found:
        module, symbol = _module(code, found[0].path), found[0]
        return _in_file(code, module, str(symbol) if symbol.kind == "function" else symbol.name)
    words = {word for path in code.files.with_role("code") for word in _DEFINED.findall(code.files.content(path))}
    near = get_close_matches(name.rpartition(".")[2], sorted(word.decode() for word in words), cutoff=0.7)
    choices = [f"{each.path}:{each}" for word in near for each in _candidates(code, word)[:2]]
    raise _missing(f"No function or class is named {ticked(name)}.", choices)


def _missing(message: str, nearest: Sequence[str]) -> TargetError:
    return TargetError(f"{message} Nearest: {_choices(nearest)}." if nearest else message)


def _ambiguous(asked: str, choices: Sequence[str]) -> TargetError:
    return TargetError(f"{ticked(asked)} is ambiguous. Choose {_choices(choices)}.")


def _choices(choices: Sequence[str]) -> str:
    return listed((f"`{each.replace('`', '')}`" for each in choices), _MOST_CHOICES, "or")
