"""Tells whether a walk down a stored tree starts at the rows with no parent, from which no cycle can be reached."""

import re

from scanners.cost.facts import Project
from scanners.cost.traversals import Traversal
from scanners.index.patterns import matches
from scanners.lanes.tree import Assign, Call, Collection, Constant, Field, Index, Loop, Name, Node, Parameter
from scanners.resolve.calls import argument_for
from scanners.resolve.flow import conditions, runner
from scanners.resolve.provenance import Value
from scanners.schema.relations import stem

_NO_PARENT = (
    r"(?i)parent\w*[\"']?(\W{0,6}|\W+(is|is_|eq|isnull)\W+)(none|null|nil|undefined)\b|parent\w*__isnull=True|isnull\W+(\w+\.)?parent"
    r"|(!|not )\(?[\w.]*parent\w*\b|parent\w*(\(\))?\.(nil\?|is_none|IsZero)|whereNull\W+parent|\broot(s|_nodes)\b"
)
_MOST_STEPS = 30


def starts_at_root(walk: Traversal, link: str, project: Project) -> Node | None:
    """The place that picks the roots, if every way into the walk starts there."""
    key = project.relations.self_key(link, walk.function.home.lane) if link else None
    names = filter(None, ("parent", stem(key.field if key else link)))
    pattern = _NO_PARENT.replace("parent", f"(?:{'|'.join(map(re.escape, names))})")
    starts = _starts(walk, project)
    found = [_picks_roots(each, pattern, project) for each in starts]
    return found[0] if found and all(found) else None


def _starts(walk: Traversal, project: Project) -> list[Node]:
    if walk.cycle is None:
        definitions = project.flow.reaching(walk.subject) if isinstance(walk.subject, Name) else ()
        return [each.node for each in definitions if not walk.site.holds(each.node)]
    functions = walk.cycle.functions
    starts: list[Node] = []
    for function in functions:
        for call in (each for each in project.calls.callers(function) if not any(one.holds(each) for one in functions)):
            subject = walk.subject if isinstance(walk.subject, Parameter) and function is walk.function else None
            given = (
                argument_for(call, subject) or subject.default
                if subject
                else call.args[0]
                if call.args
                else call.receiver
            )
            starts.append(given or call)
        # Where a call needs no parentheses, `root.outline` is one.
        bare = (each.node for each in project.calls.references(function) if not each.call and not function.parameters)
        starts += [each.owner for each in bare if isinstance(each, Field) and not function.holds(each)]
    return starts


def _is_map(entry: Index, project: Project) -> bool:
    """Whether rows are filed under their parents there, so that the key 0 means no parent, not the first row."""
    return any(
        write.key and matches("(?i)parent", write.key.text) for write in project.variables.writes_to(entry.owner)
    )


def _picks_roots(start: Node, pattern: str, project: Project) -> Node | None:
    trail, seen = [Value(start)], {start}
    for value in trail:
        node = value.node
        key = node.key if isinstance(node, Index) else node.args[0] if isinstance(node, Call) and node.args else node
        is_null = isinstance(key, Constant) and key.value is None and (key is not node or node is start)
        is_null |= (
            isinstance(node, Index) and isinstance(key, Constant) and key.value in (0, "") and _is_map(node, project)
        )
        if is_null or (isinstance(node, Call | Loop | Assign) and matches(pattern, node.text)):
            return node
        if tested := next(
            (
                test
                for test, _ in conditions(node)
                if runner(test) is runner(node) and matches(pattern, (test.parent or test).text[:200])
            ),
            None,
        ):
            return tested
        added = (
            (each.value for each in project.variables.writes_to(node) if each.value) if isinstance(node, Name) else ()
        )
        copied = project.variables.copied(node) if isinstance(node, Collection) else ()
        onward = [*project.provenance.upstream(value), *map(Value, (*added, *copied))]
        trail.extend(each for each in onward if each.node not in seen and len(seen) < _MOST_STEPS)
        seen.update(each.node for each in onward)
    return None
