"""A JavaScript fold that does nothing but add to an empty container is a `map`, a `flatMap` or `Object.fromEntries`."""

import re

from scanners.classes.copied_accumulator.copies import Copy, class_of, copy_at, entry_of
from scanners.classes.copied_accumulator.declared import Declared, has_es2019
from scanners.fixes.draft import Draft
from scanners.fixes.edits import Edit, Patch, replace
from scanners.fixes.safety import is_empty, is_list, need, result_of
from scanners.fixes.site import Site
from scanners.fixes.style import NoFix
from scanners.fixes.syntax import is_async, source_of, syntax_at
from scanners.fixes.values import unchecked_source
from scanners.lanes.tables import Kind
from scanners.lanes.tree import Assign, Call, Collection, Exit, Loop, Name, Node, Pair, This

_ELEMENT_TYPE = re.compile(r"(?:readonly )?([\w.]+)\[\]|(?:Readonly)?Array<(.+)>")


def fix_whole_fold(site: Site) -> Patch:
    need(not site.is_python)
    copy = copy_at(site)
    callback, variable = copy.node.scope, copy.old.variable if isinstance(copy.old, Name) else None
    loop = callback.loop
    if not (loop and loop.source and variable and [each.source for each in variable.definitions] == ["accumulator"]):
        raise NoFix
    need(loop.method == "reduce" and variable.function is callback and len(variable.uses) <= 2)
    need(is_empty(loop.seed) and not class_of(loop.seed) and not class_of(copy.node) and len(copy.additions) == 1)
    need(result_of(callback) is copy.node and len(callback.parameters) > 1 and not is_async(callback))
    need(not (callback.text.startswith("function") and any(callback.find(This))))
    draft = Draft(site, loop)
    stated = next(iter(Declared(draft, variable).texts), "")
    write = _from_entries if copy.kind is Kind.MAP else _mapped
    return write(draft, copy, loop, loop.source, stated)


def _arrow(draft: Draft, copy: Copy, result: str) -> str:
    head = draft.style.arrow(", ".join(each.text for each in copy.node.scope.parameters[1:]))
    return f"{head} ({result})" if result.startswith("{") else f"{head} {result}"


def _check_library(draft: Draft) -> None:
    need(not draft.style.is_typed or has_es2019(draft.project, draft.style.module))


def _from_entries(draft: Draft, copy: Copy, loop: Loop, source: Node, stated: str) -> Patch:
    entry = copy.additions[0][0]
    if not isinstance(entry, Pair):
        raise NoFix
    _check_library(draft)
    # Any other type would need a cast that the compiler may refuse.
    need(not stated or (isinstance(loop.parent, Assign | Exit) and re.match(r"Record<(string|number),", stated)))
    key = entry_of(entry, draft.style)
    pair = f"[{key[1:-1] if key[0] == '[' else draft.style.quoted(key[1:])}, {source_of(entry.value, False)}]"
    value_type = f"<{stated.partition(',')[2].strip()[:-1]}>" if stated else ""
    built = f"Object.fromEntries{value_type}({source_of(source)}.map({_arrow(draft, copy, pair)}))"
    return draft.patch([replace(loop, built)], "Build the object at once, with `Object.fromEntries`.")


def _mapped(draft: Draft, copy: Copy, loop: Loop, source: Node, stated: str) -> Patch:
    site, [(addition, is_many)] = draft.site, copy.additions
    callee = syntax_at(loop.module, loop.start, loop.end).child_by_field_name("function")
    name = callee.child_by_field_name("property") if callee else None
    if name is None or "\n" in addition.text:
        raise NoFix
    need(copy.kind is Kind.LIST and is_list(site, source))
    if is_many:
        _check_library(draft)
        # `flatMap` flattens what `concat` does, but a spread also takes a set or text.
        need(isinstance(copy.node, Call) or (is_list(site, addition) and not unchecked_source(site.project, addition)))
    method = "flatMap" if is_many else "map"
    arrow = _arrow(draft, copy, source_of(addition, False))
    edit = Edit(name.start_byte, loop.end, f"{method}{_type_argument(loop, addition, stated)}({arrow})")
    return draft.patch([edit], f"Build the array at once, with `{method}`.")


def _type_argument(loop: Loop, addition: Node, stated: str) -> str:
    """The declared type of the elements must stay where a variable takes its type from it, or a literal does."""
    is_inferred = isinstance(loop.parent, Assign) and loop.parent.type is None
    if not stated or not (is_inferred or any(addition.find(Collection)) or not isinstance(addition, Call | Loop)):
        return ""
    if found := _ELEMENT_TYPE.fullmatch(stated):
        return f"<{found[1] or found[2]}>"
    raise NoFix
