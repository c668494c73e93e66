"""A loop that does nothing but fill a new list without repeats has a one-line idiom."""

from scanners.fixes.edits import Patch, replace
from scanners.fixes.indexing import AboveLoop, Indexing
from scanners.fixes.safety import is_list, is_plain, uses_variable
from scanners.fixes.syntax import source_of
from scanners.lanes.tree import Assign, Block, Function, If, Loop, Name, Node, Unary


def without_repeats(index: Indexing, needle: Node, test: Node, asks_absence: bool) -> Patch | None:
    """`test` asks whether the needle is in the list, or with `asks_absence` whether it is not."""
    site, style, subject = index.draft.site, index.style, index.subject
    loop = site.loop
    if not (isinstance(index, AboveLoop) and index.starts_empty and isinstance(subject, Name) and subject.variable):
        return None
    if loop is not index.hoist.region or not isinstance(loop, Loop) or loop.source is None or loop.is_awaited:
        return None
    element, declaration = _element(loop), subject.variable.definitions[0].node
    if not (element and element.variable and isinstance(declaration, Assign) and declaration.value):
        return None
    is_alone = (
        _only_adds(loop, index, needle, test, asks_absence)
        and not loop.module.source[declaration.end : loop.start].strip(b"; \t\r\n")
        and all(loop.holds(use) for use in element.variable.uses)
        and not any(uses_variable(each, subject.variable) for each in (loop.source, needle))
    )
    if not (is_alone and is_plain(needle) and (style.is_python or is_list(site, loop.source))):
        return None
    items = source_of(loop.source, needle.text != element.id)
    if style.is_python:
        values = items if needle.text == element.id else f"{needle.text} for {element.id} in {items}"
        built = f"list(dict.fromkeys({values}))"
    else:
        values = items if needle.text == element.id else f"{items}.map(({element.id}) => {needle.text})"
        built = f"Array.from(new Set({values}))"
    edits = [replace(declaration.value, built), style.without(loop)]
    return index.draft.patch(edits, "Drop the repeats in one pass, which keeps their order.")


def _element(loop: Loop) -> Name | None:
    """The one name of a plain `for` or `forEach`."""
    if isinstance(loop.body, Function):
        parameters = loop.body.parameters if loop.method == "forEach" else ()
        target = parameters[0].target if len(parameters) == 1 else None
    else:
        is_plain_for = loop.text.startswith(("for ", "for(")) and not loop.text.startswith("for await")
        target = loop.target if is_plain_for and loop.end == loop.body.end else None
    is_element = isinstance(target, Name) and target.variable and target.variable.definitions[0].source == "element"
    return target if isinstance(target, Name) and is_element else None


def _only_adds(loop: Loop, index: Indexing, needle: Node, test: Node, asks_absence: bool) -> bool:
    """Whether the loop's whole body is `if needle is absent: append(needle)`."""
    guard = _only(loop.body.body if isinstance(loop.body, Function) else loop.body)
    if not (isinstance(guard, If) and guard.otherwise is None and list(index.additions) == [_only(guard.then)]):
        return False
    is_negated = isinstance(guard.test, Unary) and guard.test.op == "not" and guard.test.value is test
    return (guard.test is test if asks_absence else is_negated) and index.additions[0].args[0].text == needle.text


def _only(body: Node) -> Node | None:
    statements = body.statements if isinstance(body, Block) else [body]
    return statements[0] if len(statements) == 1 else None
