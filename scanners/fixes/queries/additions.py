"""Adds a step or an option to a query, laid out as the code around it is."""

import re
from collections.abc import Iterable, Iterator, Sequence

from scanners.cost.facts import Project
from scanners.fixes.edits import Edit
from scanners.fixes.safety import need, quoted
from scanners.fixes.style import NoFix, Style
from scanners.fixes.syntax import indent_at
from scanners.lanes.orm import Orm, Role
from scanners.lanes.query_forms import Hook, Option, Step
from scanners.lanes.tree import Call, Class, Collection, Node, Pair
from scanners.resolve.flow import runner
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.messages import meanings


def spelled(addition: Step | Option) -> str:
    if isinstance(addition, Option):
        return f"{addition.key}: {addition.value}"
    arguments = ", ".join(addition.arguments)
    return arguments if addition.only_gathers else f".{addition.method}({arguments})"


def with_steps(place: Node, steps: Iterable[Step], orm: Orm, project: Project) -> Iterator[Edit]:
    """`place` holds the query before it runs."""
    chain, added = [each for each in _chain(place) if _is_orms_own(each, project)], []
    for step in steps:
        alike = (each for each in chain if each.name == step.method and each.args and not each.named)
        if (step.gathers or step.only_gathers) and (known := next(alike, None)):
            yield _appended(known, known.args, step.arguments)
        else:
            need(not step.only_gathers, f"what the query fetches is not listed in a `{step.method}` beside it")
            added.append(spelled(step))
    if not added:
        return
    gap = _gap(place)
    if is_idle(place, orm, project) and (
        idle := re.search(rb"\.\w+\(\)$", place.module.source[place.start : place.end])
    ):
        yield Edit(place.start + idle.start(), place.end, gap.join(added))
    else:
        yield Edit(place.end, place.end, gap + gap.join(added))


def with_hook(cls: Class, hook: Hook, steps: Sequence[Step], style: Style) -> Edit:
    """Adds the method after the class's last member."""
    last = max((*cls.members, *cls.definitions), key=lambda each: each.end)
    need(not any(each.only_gathers for each in steps), "what the query fetches is not listed in this class")
    lines = [each.replace("{steps}", "".join(map(spelled, steps))) for each in hook.lines]
    edit = style.after(last, lines)
    return Edit(edit.start, edit.end, f"\n{edit.text}")


def is_idle(node: Node, orm: Orm, project: Project) -> bool:
    """Whether it is a step that changes nothing."""
    is_named = isinstance(node, Call) and node.name == orm.forms.idle_step and node.receiver and not node.args
    return isinstance(node, Call) and bool(is_named) and _is_orms_own(node, project)


def _chain(node: Node | None) -> Iterator[Call]:
    while isinstance(node, Call):
        yield node
        node = node.receiver


def _is_orms_own(call: Call, project: Project) -> bool:
    evaluation = project.shared(Evaluation)
    return not evaluation.effect(call, evaluation.root(runner(call))).entered


def _gap(place: Node) -> str:
    """A new line, if the chain's steps have lines of their own and no backslash continues them."""
    whole = place
    while whole.parent and isinstance(call := whole.parent.parent, Call) and call.receiver is whole:
        whole = call
    source = place.module.source
    gaps = (source[each.receiver.end : each.callee.end] for each in _chain(whole) if each.receiver)
    found = next(filter(None, (re.fullmatch(rb"[^\\]*(\n[ \t]*)\.\w+", each) for each in gaps)), None)
    has_comment = re.match(rb"[ \t]*(#|//)", source[place.end : place.end + 80])
    return found[1].decode() if found and not has_comment else ""


def _appended(holder: Node, items: Sequence[Node], texts: Iterable[str]) -> Edit:
    source, last = holder.module.source, items[-1]
    is_stacked = not source[source.rfind(b"\n", 0, last.start) + 1 : last.start].strip()
    gap = f",\n{indent_at(source, last.start)}" if is_stacked else ", "
    rest = source[last.end : holder.end - 1]
    end = last.end + len(rest) - len(rest.lstrip(b")"))  # The item may be in brackets of its own.
    return Edit(end, end, "".join(gap + each for each in texts))


def option_positions(call: Call, orm: Orm) -> set[int]:
    return {each.args.index(Role.OPTIONS) for each in meanings(orm, call.name, call) if Role.OPTIONS in each.args}


def with_options(call: Call, options: Sequence[Option], orm: Orm, project: Project) -> Edit:
    """`call` runs the query. Its record of options must be written out, and lack the keys."""
    texts = list(map(spelled, options))
    positions = option_positions(call, orm)
    if call.args and isinstance(project.names.symbol(call.args[0]), Class):  # `manager.find(Shop)`
        positions.discard(0)
    need(_is_orms_own(call, project), "a helper runs the query, and its other callers need not load the same")
    need(positions and not call.named, f"{quoted(call.callee)} takes no options")
    record = call.args[-1] if len(call.args) - 1 in positions else None
    if isinstance(record, Collection):
        keys = [each.name if isinstance(each, Pair) else None for each in record.items]
        need(None not in keys, "the query's options are worked out as it runs")
        taken = next((each.key for each in options if each.key in keys), None)
        need(not taken, f"the query already has its own `{taken}`")
        if record.items:
            return _appended(record, record.items, texts)
        return Edit(record.start, record.end, f"{{ {', '.join(texts)} }}")
    if record is not None or len(call.args) not in positions:
        raise NoFix("the query's options are not written out in the call")
    written = f"{{ {', '.join(texts)} }}"
    return _appended(call, call.args, [written]) if call.args else Edit(call.end - 1, call.end - 1, written)
