"""Pyramid."""

from collections.abc import Iterator

from scanners.lanes.framework import Framework
from scanners.lanes.module import Module
from scanners.lanes.serving import EntryRule, Listed, Table
from scanners.lanes.tables import words
from scanners.lanes.tree import Call, Constant, Function


def _routes(module: Module) -> Iterator[Listed]:
    for call in (each.parent for each in module.mentions("add_route") if isinstance(each.parent, Call)):
        texts = [str(each.value) for each in call.args if isinstance(each, Constant)]
        if len(texts) > 1:
            yield Listed(texts[0], texts[1])


def _route_names(view: Function) -> Iterator[str]:
    marks = (*view.decorators, *(view.owner.decorators if view.owner else ()))
    names = (each.keyword("route_name") for each in marks if isinstance(each, Call))
    return (str(each.value) for each in names if isinstance(each, Constant))


FRAMEWORK = Framework(
    packages=words("pyramid"),
    entries=(
        EntryRule("request", "view", decorator=r"\b\w*view_config\(\)$"),
        EntryRule("request", "view", registrar=r"\.add_view$"),
        EntryRule("request", "event subscriber", has_route=False, decorator=r"^pyramid\.events\.subscriber\(\)$"),
    ),
    application=r"\n[ \t]*@view_config\(",
    route_tables=(Table(_routes, _route_names, words=("add_route",)),),
    guard_fields=words("permission"),
    authenticated=r"^permission=(?!None)",
    anonymous=r"\bNO_PERMISSION_REQUIRED\b",
)
