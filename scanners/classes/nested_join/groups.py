"""Writes the map from each key to its elements, in their order."""

from collections.abc import Callable

from scanners.fixes.edits import Edit
from scanners.fixes.indexing import AboveLoop, Indexing
from scanners.fixes.matching import Join
from scanners.fixes.safety import need, quoted
from scanners.fixes.style import key_name, noun
from scanners.fixes.values import is_declared_optional
from scanners.lanes.tree import Function, Loop, Name, Node


def groups(
    join: Join, index: Indexing, wanted: Node | None = None
) -> tuple[str, list[Edit], Callable[[str], list[str]]]:
    """The map's name, the edits that build it, and the lines that add one element. `wanted` is the key looked up."""
    style, name = index.style, index.name(noun(index.subject), "by", key_name(join.key))
    item, group = _element_name(join, index), "" if style.is_python else style.name("group")

    def note(value: str) -> list[str]:
        key = join.key_of(value)
        if style.is_python:
            return [f"{name}[{key}].append({value})"]
        if index.additions:  # These lines may be written twice in one block, so they declare nothing.
            return [
                f"if (!{name}.has({key})) {name}.set({key}, []);",
                f"{name}.get({key}){style.typed('?')}.push({value});",
            ]
        return [
            f"const {group} = {name}.get({key});",
            f"if ({group}) {group}.push({value});",
            f"else {name}.set({key}, [{value}]);",
        ]

    body = [f"\t{line}" for line in note(item)]
    if style.is_python:
        maker, imports = style.imported("collections", "defaultdict")
        value, fill = f"{maker}(list)", [f"for {item} in {index.items}:", *body]
        annotation = _annotation(index, wanted or join.wanted)
    else:
        value, imports, annotation = new_map(index, "[]"), [], ""
        is_callback = join.loop.method == "forEach"
        head = f"{index.items}.forEach(({item}) => {{" if is_callback else f"for (const {item} of {index.items}) {{"
        fill = [head, *body, "});" if is_callback else "}"]
    return name, [*index.declare(name, value, annotation, [] if index.starts_empty else fill), *imports], note


def new_map(index: Indexing, suffix: str) -> str:
    style = index.style
    need(
        not style.is_typed or index.element_type,
        f"the type of the elements of {quoted(index.subject)} has no name here",
    )
    return f"new Map{style.typed(f'<unknown, {index.element_type}{suffix}>')}()"


def _annotation(index: Indexing, wanted: Node) -> str:
    """mypy infers a local's type from the first append, but then refuses a key that may be None."""
    is_inferred = isinstance(index, AboveLoop) and not index.starts_empty
    if not index.style.is_typed or (is_inferred and not is_declared_optional(index.draft.project, wanted)):
        return ""
    if index.element_type:
        return f"dict[object, list[{index.element_type}]]"
    if index.subject.scope.unit.returns:  # Only a function with all its annotations can be under a strict check.
        index.draft.assume("the type checker accepts a `dict` whose elements' type is not stated")
    return "dict"


def _element_name(join: Join, index: Indexing) -> str:
    """The scan's own, unless a new loop would overwrite, or hide, another variable of that name."""
    style, own = index.style, join.element.id
    names = (each for each in style.module.named_in(index.home.unit).get(own, ()) if isinstance(each, Name))
    holders = (each.variable.holder if each.variable else None for each in names)
    is_enclosed = all(isinstance(each, Loop) or (isinstance(each, Function) and each.is_lambda) for each in holders)
    is_same_loop = join.loop.iteration is None and index.home.holds(join.loop)
    is_free = (not style.is_python or is_enclosed or is_same_loop) and all(
        each.id != own for each in index.subject.find(Name)
    )
    return own if is_free else style.element_name(index.subject)
