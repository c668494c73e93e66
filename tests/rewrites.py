"""Edits that keep the meaning of a program, and so every verdict. Each gives (start, end, new text) in a module."""

import re
from itertools import pairwise

from scanners.cost.facts import Project
from scanners.lanes.module import word_offsets
from scanners.lanes.normal import MIRRORED
from scanners.lanes.tree import Binary, Block, Call, Constant, Field, Function, Index, Loop, Name, Pair, Pattern
from scanners.resolve.flow import loops_around
from scanners.snapshot import MemorySnapshot

SUGGESTIVE_NAMES = "settings columns options seen visited depth parent cursor cache limit rows tags root page".split()  # noqa: SIM905
SUGGESTIVE_WORDS = "assert await recycle bin: a cycle, visited, max depth, limit 10, parent is null, admin only"
FUNCTIONS = {
    "python": "\ndef {name}({parameters}):\n    return {body}\n",
    "javascript": "\nfunction {name}({parameters}) {{ return {body}; }}\n",
}
"""How to add a function, in the lanes where a file may have one outside any class."""


def nodes(module, kind):
    return [each for unit in module.units for each in module.nodes_of(unit) if isinstance(each, kind)]


def rename_locals(module, project, chance):
    for unit in module.units:
        free = [name for name in SUGGESTIVE_NAMES if name not in unit.text]
        chance.shuffle(free)
        variables = dict.fromkeys(each.variable for each in unit.find(Name) if each.variable)
        for variable, name in zip((each for each in variables if _is_renamable(each, unit)), free, strict=False):
            sigil = "$" * variable.uses[0].text.startswith("$")
            yield from {(use.start, use.end, sigil + name) for use in variable.uses}


def _is_renamable(variable, unit):
    """A parameter's name is part of an interface, as is a name that a string, a comment or a shorthand repeats."""
    if variable.is_top_level or any(each.source not in ("value", "element", "key") for each in variable.definitions):
        return False
    word = variable.name.lstrip("$")
    if not variable.uses or word in ("it", "_") or any(use.text.lstrip("$") != word for use in variable.uses):
        return False
    is_shorthand = any(isinstance(use.parent, Pair) and use.parent.key.start == use.start for use in variable.uses)
    is_field = any(isinstance(step, str) for each in variable.definitions for step in each.steps)
    written = len(list(word_offsets(unit.home.source, word.encode(), unit.start, unit.end)))
    return not is_shorthand and not is_field and written == len({use.start for use in variable.uses})


def add_comments(module, project, chance):
    mark = "#" if module.lane.name in ("python", "ruby") else "//"
    for start in {each.start for block in nodes(module, Block) for each in block.statements if each.end > each.start}:
        indent = module.source[module.offset_of(module.line_at(start)) : start]
        if not indent.strip() and not module.has_directives:
            yield start, start, f"{mark} {SUGGESTIVE_WORDS}\n{indent.decode()}"


def flip_comparisons(module, project, chance):
    for test in nodes(module, Binary):
        first, second = sorted((test.left, test.right), key=lambda side: side.start)
        is_plain = all(isinstance(side, Name | Field | Index | Call | Constant) for side in (first, second))
        is_whole = test.text == f"{first.text} {test.written} {second.text}" and len(list(test.find(Binary))) == 1
        if is_plain and is_whole and re.fullmatch(r"[<>]=?|[=!]==?", test.written):
            yield test.start, test.end, f"{second.text} {MIRRORED.get(test.written, test.written)} {first.text}"


def _called_functions(module, project):
    """The file's own plain functions, each with the calls that other functions make to it."""
    calls = {}
    for call in nodes(module, Call) if module.lane.name in FUNCTIONS else ():
        function = project.names.symbol(call.callee) if isinstance(call.callee, Name) and call.form == "call" else None
        is_own = isinstance(function, Function) and function in module.units and not function.decorators
        if is_own and not call.named and len(call.args) == len(function.parameters) and not call.is_awaited:
            calls.setdefault(function, []).append(call)
    return {function: made for function, made in calls.items() if not any(each.gathers for each in function.parameters)}


def _added(module, name, parameters, body):
    return FUNCTIONS[module.lane.name].format(name=name, parameters=parameters, body=body)


def nest_helpers(module, project, chance):
    """Five more functions stand between each call and its callee."""
    for function, calls in _called_functions(module, project).items():
        names = [*(f"{function.name}_{step}" for step in "abcde"), function.name]
        given = ", ".join(f"p{at}" for at in range(len(function.parameters)))
        yield from ((call.callee.start, call.callee.end, names[0]) for call in calls)
        added = "".join(_added(module, name, given, f"{onward}({given})") for name, onward in pairwise(names))
        yield len(module.source), len(module.source), added


def extract_helpers(module, project, chance):
    """A loop's test for an element moves to a function of its own."""
    for number, test in enumerate(nodes(module, Binary | Call) if module.lane.name in FUNCTIONS else ()):
        is_python = module.lane.name == "python"
        is_test = getattr(test, "op", "") == "in" if is_python else getattr(test, "name", "") == "includes"
        sides = project.library.membership(test) if is_test and next(loops_around(test), None) else None
        if sides and all(
            isinstance(side, Name | Field) and not any(side.find(Call | Loop | Pattern)) for side in sides
        ):
            name = f"holds_{len(module.path)}_{number}"
            yield test.start, test.end, f"{name}({sides[0].text}, {sides[1].text})"
            body = "p1 in p0" if is_python else "p0.includes(p1)"
            yield len(module.source), len(module.source), _added(module, name, "p0, p1", body)


def add_harmless_callers(module, project, chance):
    """Fifteen callers with literals come before the real ones."""
    for function, calls in _called_functions(module, project).items():
        model = next((call for call in calls if not function.holds(call)), None)
        kinds = [project.types.kind(each) for each in model.args] if model else [None]
        if kinds and all(kind and kind.value == "list" for kind in kinds):
            body = f"{function.name}({', '.join(['[1, 2]'] * len(kinds))})"
            yield 0, 0, "".join(_added(module, f"{function.name}_{at}", "", body) for at in range(15))


def reorder_functions(module, project, chance):
    functions = [each for each in module.statements if isinstance(each, Function) and each.declares]
    spans = [(min(part.start for part in (each, *each.decorators)), each.end) for each in functions]
    spans = [(module.offset_of(module.line_at(start)), end) for start, end in spans]
    if (
        module.lane.name in FUNCTIONS
        and not module.has_directives
        and all(one[1] < other[0] for one, other in pairwise(spans))
    ):
        for (start, end), (other_start, other_end) in zip(spans, reversed(spans), strict=True):
            yield start, end, module.source[other_start:other_end].decode()


REWRITES = (
    rename_locals,
    flip_comparisons,
    extract_helpers,
    add_harmless_callers,
    nest_helpers,
    reorder_functions,
    add_comments,
)


def rewritten(files, rewrite, chance):
    project = Project.of(MemorySnapshot(files))
    changed = dict(files)
    for path in files:
        if (module := project.index.module(path)) and not module.damage:
            source = module.source
            for start, end, text in sorted(dict.fromkeys(rewrite(module, project, chance)), reverse=True):
                source = source[:start] + text.encode() + source[end:]
            changed[path] = source.decode()
    return changed
