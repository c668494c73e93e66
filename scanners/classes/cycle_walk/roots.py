"""Tells whether a walk down a tree starts at the rows with no parent, from which no cycle can be reached."""

import re

from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.index.patterns import matches
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Index,
    Loop,
    Name,
    Node,
    Pair,
    Parameter,
    Unary,
)
from scanners.resolve.bodies import argument_for
from scanners.resolve.flow import conditions, runner
from scanners.resolve.frames import Value
from scanners.schema.relations import stem

_ASKS_FOR_NULL = r"(?i)^(where_?|is_?)?(null|nil\??|none|zero|blank\?)$"
_GIVES_ROOTS = r"(?i)^(get_?)?root(s|_?nodes)$"
_MOST_STEPS = 40


def starts_at_root(walk: Traversal, link: str, project: Project) -> Node | None:
    """The place that picks the roots, if every way into the walk starts there."""
    key = project.relations.self_key(link, walk.function.home.lane) if link else None
    if walk.lists_its_links or (key is not None and key.has_many_parents):
        return None  # A node on a cycle can also hang from a root.
    names = filter(None, ("parent", stem(key.field if key else link)))
    roots = _Roots(f"(?i:{'|'.join(map(re.escape, names))})", project)
    found = [roots.picked_for(each) for each in _starts(walk, project)]
    return found[0] if found and all(found) else None


def _starts(walk: Traversal, project: Project) -> list[Node]:
    if walk.cycle is None:
        definitions = project.flow.reaching(walk.subject) if isinstance(walk.subject, Name) else ()
        return [each.node for each in definitions if not walk.site.holds(each.node)]
    starts: list[Node] = []
    for function in walk.cycle.functions:
        subject = walk.subject if isinstance(walk.subject, Parameter) and function is walk.function else None
        for call in project.cycles.entering(walk.cycle, function):
            first = call.args[0] if call.args else call.receiver
            starts.append((argument_for(call, subject) or subject.default if subject else first) or call)
        # Where a call needs no parentheses, `root.outline` is one.
        bare = (each.node for each in project.calls.references(function) if not each.call and not function.parameters)
        starts += [each.owner for each in bare if isinstance(each, Field) and not function.holds(each)]
    return starts


class _Roots:
    def __init__(self, parent: str, project: Project) -> None:
        """`parent` is a pattern for the field that holds a row's parent."""
        self._parent, self._project = parent, project

    def picked_for(self, start: Node) -> Node | None:
        project = self._project
        trail, seen = [Value(start)], {start}
        for value in trail:
            node = value.node
            if self._is_no_parent(node, node is start):
                return node
            if isinstance(node, Call | Loop | Assign | Field) and any(map(self._picks, node.walk())):
                return node
            for test, truth in conditions(node):
                if runner(test) is runner(node) and self._says_no_parent(test, truth):
                    return test
            added = (each.value for each in project.variables.writes_to(node)) if isinstance(node, Name) else ()
            copied = project.variables.copied(node) if isinstance(node, Collection) else ()
            onward = [*project.provenance.upstream(value), *map(Value, filter(None, (*added, *copied)))]
            trail.extend(each for each in onward if each.node not in seen and len(seen) < _MOST_STEPS)
            seen.update(each.node for each in onward)
        return None

    def _is_no_parent(self, node: Node, is_given: bool) -> bool:
        """Null, given as the parent whose children are wanted; or 0, where rows are filed under their parents."""
        key = node.key if isinstance(node, Index) else node.args[0] if isinstance(node, Call) and node.args else node
        if not isinstance(key, Constant):
            return False
        if key.value is None:
            return key is not node or is_given
        filings = self._project.variables.writes_to(node.owner) if isinstance(node, Index) else ()
        return key.value in (0, "") and any(each.key and self._reads_parent(each.key) for each in filings)

    def _picks(self, node: Node) -> bool:
        """Whether a part of a query or a filter asks for no parent."""
        if isinstance(node, Constant):
            return matches(rf"(?i){self._parent}\w*\W*\sis\s+null\b", str(node.value))
        if isinstance(node, Pair):
            is_flag = (node.name or "").endswith("__isnull") and getattr(node.value, "value", None) is True
            return matches(self._parent, node.name or "") and (is_flag or _is_nothing(node.value))
        if isinstance(node, Call) and (matches(_ASKS_FOR_NULL, node.name) or any(map(_is_null, node.args))):
            named = (each for each in (node.receiver, *node.args[:1]) if isinstance(each, Field | Constant))
            return any(
                matches(self._parent, str(getattr(each, "name", None) or getattr(each, "value", ""))) for each in named
            )
        if isinstance(node, Field):
            is_asked = matches(_ASKS_FOR_NULL, node.name) and self._reads_parent(node.owner)
            return is_asked or matches(_GIVES_ROOTS, node.name)
        if isinstance(node, Unary) and node.op == "not":
            return self._says_no_parent(node.value, False)
        return isinstance(node, Binary) and node.op in ("==", "not in") and self._says_no_parent(node, True)

    def _says_no_parent(self, test: Node, truth: bool) -> bool:
        if isinstance(test, Binary) and test.op == ("or" if truth else "and"):
            return any(self._says_no_parent(each, truth) for each in (test.left, test.right))
        if isinstance(test, Unary) and test.op == "not":
            return self._says_no_parent(test.value, not truth)
        if isinstance(test, Binary) and test.op in ("==", "!=", "in", "not in"):
            is_about = self._reads_parent(test.left) and ("in" in test.op or _is_nothing(test.right))
            return is_about and truth == (test.op in ("==", "not in"))
        return self._picks(test) if truth else self._reads_parent(test)

    def _reads_parent(self, node: Node) -> bool:
        names = (each for each in node.find(Name))
        steps = (step for name in names for each in self._project.flow.reaching(name) for step in each.steps)
        parts = (part for one in node.walk() for value in self._project.flow.values(one) for part in value.walk())
        read = (
            each.name if isinstance(each, Field) else each.value for each in parts if isinstance(each, Field | Constant)
        )
        return any(matches(self._parent, str(each)) for each in (*read, *steps))


def _is_null(node: Node) -> bool:
    return isinstance(node, Constant) and node.value is None


def _is_nothing(node: Node) -> bool:
    if isinstance(node, Call):
        return matches(_ASKS_FOR_NULL, node.name)
    return isinstance(node, Constant) and node.value in (None, 0, "")
