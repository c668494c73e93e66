"""Sails, whose configuration names actions by their files."""

import re
from collections.abc import Iterator

from scanners.lanes.framework import Framework
from scanners.lanes.module import Module
from scanners.lanes.serving import EntryRule, Listed, Table
from scanners.lanes.tables import words
from scanners.lanes.tree import Assign, Collection, Constant, Function, Pair

_CONTROLLERS = r"(^|/)api/controllers/"


def _names(action: Function) -> Iterator[str]:
    file = re.sub(rf"^.*{_CONTROLLERS}|\.\w+$", "", action.home.path)
    yield from [file] if action.name in ("fn", "") else [f"{file}.{action.name}", f"{file}/{action.name}"]


def _helper_chain(helper: Function) -> str:
    """`api/helpers/loans/renew-one.js` is `sails.helpers.loans.renewOne`."""
    file = re.search(r"(?:^|/)api/helpers/(.*)\.js$", helper.home.path) if helper.name == "fn" else None
    return "sails.helpers." + re.sub(r"-(\w)", lambda dash: dash[1].upper(), file[1]).replace("/", ".") if file else ""


def _settings(module: Module) -> Iterator[Pair]:
    records = (each.value for each in module.statements if isinstance(each, Assign) and each.value)
    return (pair for record in records for pair in record.children() if isinstance(pair, Pair) and pair.name)


def _routes(module: Module) -> Iterator[Listed]:
    for pair in _settings(module):
        verb, _, path = str(pair.name).rpartition(" ")
        target = pair.value.entry("action") if isinstance(pair.value, Collection) else pair.value
        if isinstance(target, Constant):
            yield Listed(str(target.value), path, tuple(verb.upper().split()))


def _policies(module: Module) -> Iterator[Listed]:
    """The most specific first."""
    for pair in sorted(_settings(module), key=lambda each: ("*" in str(each.name), -len(str(each.name)))):
        is_open = isinstance(pair.value, Constant) and pair.value.value is True
        yield Listed(str(pair.name), guards=(pair.value,), is_open=is_open)


FRAMEWORK = Framework(
    packages=words("sails"),
    entries=(
        EntryRule("request", "action", path=_CONTROLLERS, export=r"^fn$", inputs=r"^0 "),
        EntryRule("request", "action", path=_CONTROLLERS, export=".", parameters=r"^0 [^;]*; 1 "),
        EntryRule("request", "helper", has_route=False, path=r"(^|/)api/helpers/", export=r"^fn$", is_inner=True),
    ),
    application=r"exports\.routes *=",
    call_chains=(_helper_chain,),
    route_tables=(Table(_routes, _names, path=r"(^|/)config/routes\.js$"),),
    guard_tables=(Table(_policies, _names, path=r"(^|/)config/policies\.js$"),),
    queries=r"^[A-Z]\w*[a-z]\.(find|stream)\(\)$",
)
