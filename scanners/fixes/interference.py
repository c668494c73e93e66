"""Whether anything that runs in a loop can change what a patch reads before it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scanners.cost.facts import Project
from scanners.fixes.safety import is_fresh, quoted, values_of
from scanners.fixes.syntax import syntax_at
from scanners.fixes.values import certain_kind
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Kind, Op
from scanners.lanes.tree import ELEMENT, Call, Emit, Field, Index, Loop, Name, Node, Slice, Spread
from scanners.resolve.aliases import ANYTHING, Alias, Aliases, Guess, TooMuchCode, same_step
from scanners.resolve.effects import ANYWHERE, BINDING, Change, Effects
from scanners.resolve.variables import OWN, step_of


@dataclass(frozen=True)
class Read:
    owners: Sequence[Alias]
    field: str  # As in `Change`.
    node: Node  # What to call it.
    owner: Node | None = None


@dataclass(frozen=True)
class Threat:
    site: Node  # In the loop.
    read: Node
    place: Node  # The write itself, which may be in a function that the site calls.
    is_seen: bool  # A write to the very object, and not only a call or a name that might lead there.

    @property
    def text(self) -> str:
        if self.is_seen:
            where = "" if self.place is self.site else f" ({self.place.module.path}:{self.place.line})"
            return f"{_called(self.site)} changes {quoted(self.read)} during the loop{where}"
        if _suspends(self.site):
            return f"nothing changes {quoted(self.read)} while the loop waits at {quoted(self.site)}"
        return f"{_called(self.site)} does not change {quoted(self.read)}"


def _called(site: Node) -> str:
    return quoted(site.callee) if isinstance(site, Call) and len(site.text) > 40 else quoted(site)


def reads_of(project: Project, value: Node, with_contents: bool = False) -> Iterator[Read]:
    """All that working the value out reads. `with_contents` adds the elements of the value itself."""
    aliases = project.shared(Aliases)

    def read(owner: Node, field: str, node: Node) -> Read:
        return Read(_objects(aliases, owner), field, node, owner)

    if with_contents:
        yield read(value, ELEMENT, value)
    for node in value.walk():
        if isinstance(node, Name) and isinstance(variable := project.names.symbol(node), Variable):
            yield from [] if value.holds(variable.holder) else [Read([Alias(variable)], BINDING, node)]
        elif isinstance(node, Field) and getattr(node.parent, "callee", None) is not node:
            is_computed = aliases.getter(node) or _may_be_computed(project, node)
            is_length = node.name in node.module.lane.length_fields
            yield read(node.owner, ANYTHING if is_computed else ELEMENT if is_length else node.name, node)
        elif isinstance(node, Index):
            yield read(node.owner, step if isinstance(step := step_of(node.key), str) else ELEMENT, node)
        elif isinstance(node, Slice | Spread | Loop) and (source := node.children()[0]):
            yield read(source, ELEMENT, source)
        elif use := project.library.use(node):
            key = step_of(use.operand) if use.op is Op.GET and use.operand else ELEMENT
            is_deep = use.op is Op.TEXT and use.call.receiver is not use.subject  # As JSON, or by its own `__str__`.
            for each in use.inputs:
                yield read(
                    each,
                    ANYTHING if is_deep else key if isinstance(key, str) else ELEMENT,
                    node if key != ELEMENT else each,
                )


def _objects(aliases: Aliases, node: Node) -> list[Alias]:
    """Widened aliases no longer tell a container from what it holds, but a variable's own new containers are known."""
    variable = node.variable if isinstance(node, Name) else None
    values = values_of(variable) if variable and not variable.is_top_level else []
    made = [Alias(each, is_new=True) for each in values if each and is_fresh(each)]
    if made and len(made) == len(values) and all(map(_is_made_by, made, map(aliases.of, values))):
        return made
    return [each for each in aliases.of(node) if not each.wraps]


def _is_made_by(made: Alias, aliases: Sequence[Alias]) -> bool:
    return any(each.is_new and each.root is made.root for each in aliases)


def _may_be_computed(project: Project, field: Field) -> bool:
    if not project.index.may_have_getter(field.name, field.module.lane) or project.types.declared(field.owner):
        return False
    return any(each.role == "getter" for each in project.calls.methods_named(field.name, field.module))


def worst_threat(project: Project, reads: Iterable[Read], nodes: Iterable[Node]) -> Threat | None:
    """Raises `TooMuchCode` if none was found before the search had to stop."""
    project.shared(Aliases).allow_more()
    worst = None
    try:
        for threat in _threats(project, reads, nodes):
            if threat.is_seen:
                return threat
            worst = worst or threat
    except TooMuchCode:
        if worst is None:
            raise
    return worst


def _threats(project: Project, reads: Iterable[Read], nodes: Iterable[Node]) -> Iterator[Threat]:
    effects = project.shared(Effects)
    wide = [(each, effects.aliases.with_callers(each.owners)) for each in reads]
    given: dict[Alias, list[Alias]] = {}
    for node in nodes:
        changes = list(effects.at(node))
        if isinstance(node, Emit) and node.is_yield:  # Whoever takes it runs before the next round.
            changes += [Change(each, ANYTHING, node) for each in effects.aliases.of(node.value)]
        if _suspends(node):
            changes.append(Change(Alias(ANYWHERE), ANYTHING, node))
        for change in dict.fromkeys(changes):
            if change.target not in given:
                given[change.target] = effects.aliases.with_callers([change.target])
            targets = given[change.target]
            effects.aliases.spend(1 + len(targets) * sum(len(owners) for _, owners in wide) // 20)
            for read, owners in wide:
                is_direct = any(_reaches(change, change.target, read, each) for each in read.owners)
                is_possible = (
                    is_direct
                    or _may_be_the_same(project, change, read)
                    or any(_reaches(change, target, read, each) for target in targets for each in owners)
                )
                if is_possible and not _is_out_of_reach(project, change, read):
                    yield Threat(node, read.node, change.place, is_direct and _is_seen(project, change, read))


def _is_out_of_reach(project: Project, change: Change, read: Read) -> bool:
    """Whether the types alone show that the change leaves a collection's elements as they are."""
    if read.field != ELEMENT or read.owner is None:
        return False
    kind = certain_kind(project, read.owner)
    if kind is Kind.TUPLE and read.owner.module.lane.name == "python":
        return True
    if kind is not Kind.LIST:
        return False
    is_named = change.field not in (ELEMENT, ANYTHING, BINDING)
    return is_named or (change.owner is not None and certain_kind(project, change.owner) in (Kind.MAP, Kind.SET))


def _is_seen(project: Project, change: Change, read: Read) -> bool:
    if ANYTHING in (change.field, read.field):
        return False
    if change.owner and read.owner and project.variables.same(change.owner, read.owner):
        return True
    return change.target.guess is Guess.NONE and any(
        each.guess is Guess.NONE and not (each.is_new and ELEMENT in each.steps) and change.target.is_same(each)
        for each in read.owners
    )


def _reaches(change: Change, target: Alias, read: Read, owner: Alias) -> bool:
    if target.root == ANYWHERE:
        return _is_shared(owner, read)
    if BINDING in (change.field, read.field):
        return change.field == read.field and target.root is owner.root
    if owner.wraps or (target.wraps and change.field != ANYTHING):
        return False
    if read.field == ANYTHING and owner.leads_to(target):
        return True
    return (
        target.leads_to(owner)
        if change.field == ANYTHING
        else target.is_same(owner) and _same_field(change.field, read.field)
    )


def _is_shared(owner: Alias, read: Read) -> bool:
    """Whether it outlives the function that reads it. A variable counts only for what it holds."""
    is_kept = owner.root == OWN or (
        isinstance(owner.root, Variable) and owner.root.is_top_level and not _is_foreign(owner.root)
    )
    return (
        is_kept
        and read.field != BINDING
        and not any(step.endswith("()") for step in owner.steps)
        and owner.guess is not Guess.ARGUMENT
    )


def _is_foreign(variable: Variable) -> bool:
    return all(each.source == "import" for each in variable.definitions)


def _same_field(written: str, read: str) -> bool:
    """A relation and its key are one field, as `order` and `order_id`; so are `id` and `pk`."""
    stems = {re.sub(r"(?<=.)(_id|Id)$", "", name).replace("pk", "id") for name in (written, read)}
    return len(stems) == 1 or same_step(written, read)


def _may_be_the_same(project: Project, change: Change, read: Read) -> bool:
    """Whether a field of that name is written on an object from elsewhere: two queries can give one row."""
    is_named = not {change.field, read.field} & {ELEMENT, ANYTHING, BINDING}
    if not (is_named and _same_field(change.field, read.field) and change.owner and read.owner):
        return False
    if change.target.is_new or all(each.is_new for each in read.owners):
        return False
    one, other = (project.types.declared(each).cls for each in (change.owner, read.owner))
    return not (one and other) or one in project.names.lineage(other) or other in project.names.lineage(one)


def _suspends(node: Node) -> bool:
    """Whether other code gets to run here."""
    if isinstance(node, Emit):
        return node.is_yield
    if isinstance(node, Loop) and node.iteration is None:
        return any(
            each.type in ("await", "async") and not each.is_named
            for each in syntax_at(node.module, node.start, node.end).children
        )
    return node.is_awaited
