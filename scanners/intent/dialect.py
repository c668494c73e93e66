"""What the analyst must know of a language beyond its shared tree, and the words that many languages share."""

import re
from dataclasses import dataclass

from scanners.lanes.tree import Node


@dataclass(frozen=True)
class Dialect:
    is_modelled: bool = False  # Its calls, truth values and equality are known well enough to evaluate.
    absent: str = ""  # The value of an argument that is left out, where any may be.
    reflection: re.Pattern[str] = re.compile(r"\b(?:binding|compact|extract|func_get_args?|eval|super)\b|\$\$")
    has_global_scripts: bool = False  # A file without imports or exports shares all its names.


_DIALECTS = {
    "python": Dialect(True, reflection=re.compile(r"\b(?:locals|vars|eval|exec|currentframe|_getframe)\(")),
    "javascript": Dialect(True, "undefined", re.compile(r"\barguments\b|\beval\("), has_global_scripts=True),
}

ADMITS_NOTHING = re.compile(r"\b(?:None|Optional|null|undefined|Any|any|unknown|object|Nullable|nil)\b|\?")
LOGGING = re.compile(r"(?i)(?:^|\.)_*(?:log|logger|logging|console|warnings)(?:\.|\(\)$)")
COMPATIBILITY = re.compile(r"(?i)legacy|deprecat|backwards?[ _-]?compat|\bcompat(?:ibility)?\b")
MEASUREMENT = re.compile(r"(?i)\d ?(?:ms|s|seconds|x|×|%)(?![a-z])|\b(?:slow|benchmark|latency|timeout)")
CACHE_NAME = re.compile(r"(?i)cache|memo(?!ry)")
# Pairs of calls of which the second gives back what the first was given, or makes the first pointless.
UNDOING = (
    *(("dumps", "loads"), ("stringify", "parse"), ("encode", "decode"), ("split", "join"), ("lower", "upper")),
    *(("toLowerCase", "toUpperCase"), ("serialize", "deserialize"), ("normalize", "denormalize")),
    *(("quote", "unquote"), ("escape", "unescape"), ("reverse", "reverse"), ("reversed", "reversed")),
)


def dialect_of(node: Node) -> Dialect:
    return _DIALECTS.get(node.module.lane.name, Dialect())
