"""How far a language's calls and values can be trusted to show in its shared tree."""

import re
from dataclasses import dataclass

from scanners.lanes.tree import Node


@dataclass(frozen=True)
class Dialect:
    is_modelled: bool = False  # Its calls, truth values and equality are known well enough to evaluate.
    absent: str = ""  # The value of an argument that is left out, where any may be.
    reflection: re.Pattern[bytes] = re.compile(rb"\b(?:binding|compact|extract|func_get_args?|eval|super)\b|\$\$")
    has_global_scripts: bool = False  # A file without imports or exports shares all its names.


_DIALECTS = {
    "python": Dialect(True, reflection=re.compile(rb"\b(?:locals|vars|eval|exec|currentframe|_getframe)\(")),
    "javascript": Dialect(True, "undefined", re.compile(rb"\barguments\b|\beval\("), has_global_scripts=True),
}


def dialect_of(node: Node) -> Dialect:
    return _DIALECTS.get(node.module.lane.name, Dialect())
