"""Small questions that every reader asks of a declaration."""

import re
from collections.abc import Iterator

from scanners.lanes.tree import Call, Class, Collection, Constant, Member, Node
from scanners.resolve.facts import CodeFacts

_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def text_of(node: Node | None) -> str:
    """The value of a string literal; empty for anything else."""
    return node.value if isinstance(node, Constant) and isinstance(node.value, str) else ""


def texts_of(node: Node | None) -> list[str]:
    return list(filter(None, map(text_of, node.items if isinstance(node, Collection) else [node])))


def is_true(node: Node | None) -> bool:
    return isinstance(node, Constant) and node.value is True


def argument(call: Call, position: int, keyword: str) -> Node | None:
    return call.keyword(keyword) or next(iter(call.args[position:]), None)


def members_of(cls: Class | None, project: CodeFacts) -> Iterator[Member]:
    """Its own and its inherited members, but none that is overridden."""
    seen = set()
    for owner in project.names.lineage(cls) if cls else ():
        for member in owner.members:
            if member.name not in seen:
                seen.add(member.name)
                yield member


def setting(cls: Class | None, name: str, project: CodeFacts) -> Node | None:
    """The value of a class's attribute, its own or inherited."""
    member = project.names.field(cls, name) if cls else None
    return member.value if isinstance(member, Member) else None


def meta_setting(cls: Class | None, name: str, project: CodeFacts) -> Node | None:
    """The value of an attribute of the class's inner `Meta`."""
    metas = (each for owner in (project.names.lineage(cls) if cls else ()) for each in owner.definitions)
    values = (setting(each, name, project) for each in metas if isinstance(each, Class) and each.name == "Meta")
    return next(filter(None, values), None)


def snake_case(name: str) -> str:
    return _WORD_START.sub("_", name).lower()
