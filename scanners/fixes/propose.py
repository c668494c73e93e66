"""Picks the patch for a row, and checks what every patch must keep: the comments, and the meaning of built-in names."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from scanners.fixes.edits import Edit, Patch
from scanners.fixes.safety import need
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import descendants, indent_at, line_start, statement_range, syntax_at, text_of
from scanners.lanes.module import Module
from scanners.lanes.tree import Name
from scanners.resolve.aliases import TooMuchCode
from scanners.text import utf8

Writer = Callable[[Site], Patch]
"""Writes the patch for one form of a defect, or raises `NoFix`."""

_BUILT_IN = {
    "python": re.compile(r"(?<![\w.])(set|list|tuple|dict|enumerate|iter|len|id|reversed|object|ValueError)[(\[\])]"),
    "javascript": re.compile(r"(?<![\w.$])(Set|Map|Array|Object|JSON|Error)[(<.]"),
}


def propose(site: Site, writers: Iterable[Writer]) -> Patch:
    """Raises `NoFix`, with the first reason that a writer gave."""
    reason = ""
    for write in writers:
        try:
            patch = write(site)
        except NoFix as refusal:
            reason = reason or str(refusal)
            continue
        except TooMuchCode:
            raise NoFix("it calls too much other code to follow") from None
        module = site.project.index.module(patch.path)
        if module is None or not patch.path.isprintable():
            raise NoFix("a patch's header cannot name the file")
        need(
            b"\n" not in patch.source or b"\n" in utf8(site.project.index.snapshot.read(patch.path)),
            "the file's lines end in a bare CR",
        )
        _check_built_ins(module, patch)
        return _with_comments(module, patch)
    raise NoFix(reason)


def _check_built_ins(module: Module, patch: Patch) -> None:
    pattern = _BUILT_IN[module.lane.name]
    old = Counter(
        name for each in patch.edits for name in pattern.findall(patch.source[each.start : each.end].decode())
    )
    for name in Counter(name for each in patch.edits for name in pattern.findall(each.text)) - old:
        units = {module.unit_at(each.start) for each in patch.edits}
        local = (each for unit in units if unit for each in module.named_in(unit).get(name, ()))
        is_hidden = name in module.variables or any(isinstance(each, Name) and each.variable for each in local)
        need(not is_hidden, f"the patch needs the built-in `{name}`, a name that the file uses for something else")


def _with_comments(module: Module, patch: Patch) -> Patch:
    """A comment in code that is replaced goes above the statement."""
    edits, written = list(patch.edits), "".join(each.text for each in patch.edits)
    for edit in patch.edits:
        inside = (
            each
            for each in descendants(syntax_at(module, edit.start, edit.end))
            if edit.start <= each.start_byte < edit.end
        )
        lost = [
            text
            for each in inside
            if each.type == "comment" and (text := text_of(each, module).rstrip()) not in written
        ]
        if not lost:
            continue
        start = statement_range(module, edit.start, edit.end)[0]
        indent = indent_at(module.source, start)
        need(line_start(module.source, start) + len(indent) == start, "a comment would have no place to go")
        covering = next((each for each in edits if each.start < start < each.end), None)
        if covering:  # It removes whole lines.
            edits[edits.index(covering)] = replace(
                covering, text="".join(f"{indent}{each}\n" for each in lost) + covering.text
            )
        else:
            edits.append(Edit(start, start, "".join(f"{each}\n{indent}" for each in lost)))
    return replace(patch, edits=edits)
