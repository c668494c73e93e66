"""What every presenter does: read attributes by name, call methods by name, and go through rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from scanners.index.patterns import matches
from scanners.lanes.tree import ELEMENT, Class, Function, Member, Node
from scanners.resolve.flow import runner
from scanners.schema.presenters import Presenter
from scanners.schema.queries.containers import elements
from scanners.schema.queries.effects import Entered, Repetition, Statement
from scanners.schema.queries.evaluation import Evaluation
from scanners.schema.queries.statements import Statements
from scanners.schema.queries.values import OPAQUE, Entry, Frame, Holder, Instance, Stored, Values, only, texts, within
from scanners.schema.readers.declarations import meta_setting
from scanners.usage import entries
from scanners.usage.facts import UsageFacts


class Reading(Presenter):
    def __init__(self, project: UsageFacts) -> None:
        super().__init__(project)
        self.evaluation = project.shared(Evaluation)
        self.statements = project.shared(Statements)
        self._ancestors: dict[tuple[Class, str], bool] = {}

    def descends(self, cls: Class, pattern: str) -> bool:
        """Whether the full name of one of its ancestors matches."""
        if (cls, pattern) not in self._ancestors:
            self._ancestors[cls, pattern] = any(
                matches(pattern, each) for each in self.project.names.ancestor_names(cls)
            )
        return self._ancestors[cls, pattern]

    def frame_at(self, node: Node) -> Frame:
        return self.evaluation.root(runner(node))

    def constant(self, node: Node | None) -> Values:
        """The value of an expression in a declaration."""
        return self.evaluation.value(node, self.frame_at(node)) if node else ()

    def member(self, cls: Class, name: str) -> Member | None:
        found = self.project.names.field(cls, name)
        return found if isinstance(found, Member) and found.value else None

    def meta(self, cls: Class, name: str) -> Values:
        return self.constant(meta_setting(cls, name, self.project))

    def read(self, values: Values, names: Sequence[str], node: Node) -> tuple[Values, list[Statement]]:
        """Follows attributes as a framework does, calling those that are methods. `node` is what declares them."""
        issued: list[Statement] = []
        for name in names:
            known = tuple(each for each in values if isinstance(each, Stored | Instance | Holder))
            effect = self.evaluation.messages.send(known, name, node, self.frame_at(node))
            issued += self.statements.of_effect(effect, node)
            values = self.evaluation.given_by(effect, node)
        return values, issued

    def run(self, method: Function, this: Values, args: Sequence[Values], node: Node) -> tuple[Values, list[Statement]]:
        entered = Entered(self.evaluation.frame(method, this, args))
        return self.evaluation.result(entered, node), [
            each.through(node) for each in self.statements.of_entered(entered)
        ]

    def value_of(self, owner: Instance, name: str, node: Node, *args: Values) -> Values:
        """The result of an object's method or the value of its field, the project's own or its framework's."""
        method = self.project.names.member(owner.cls, name)
        if isinstance(method, Function):
            return self.evaluation.result(Entered(self.evaluation.frame(method, (owner,), args)), method)
        if args:
            return args[0]
        return self.evaluation.given_by(self.evaluation.messages.send((owner,), name, node, self.frame_at(node)), node)

    def each(
        self, rows: Values, repetition: Repetition, body: Callable[[Values], Iterable[Statement]]
    ) -> Iterator[Statement]:
        """The query for the rows, and what the body issues for each."""
        loop = repetition.loop
        yield from self.statements.going_through(rows, loop)
        for statement in body(elements(rows, loop)):
            repeated = statement.repeated(repetition)
            yield replace(repeated, once_for=None) if statement.once_for is loop else repeated

    def entry_of(self, view: Class, action: str) -> entries.Entry | None:
        """The entry point of a handler that the view has from its framework."""
        handler = Function(view.start, view.start, action, view.home, None, details=((), None, view.home.main.body))
        handler.parent, handler.scope = view, view.scope
        return self.project.entries.of_view(view, handler)


def has_rows(values: Values) -> bool:
    return any(isinstance(each, Stored) and not each.is_class for each in within(values))


def listed_names(values: Values) -> list[tuple[str, Node]]:
    """The strings of a list, each with its place."""
    listed = (each for holder in only(Holder, values) for each in holder.entries)
    return [(name, each.node) for each in listed for name in texts(each.values)]


def unsure(statements: Iterable[Statement], is_unsure: bool = True) -> Iterator[Statement]:
    return (replace(each, is_unsure=True) if is_unsure else each for each in statements)


def merged(*contexts: Values, node: Node) -> Values:
    """One record of several. A later one's names replace those of the earlier."""
    found: dict[object, Entry] = {}
    for context in contexts:
        holders = [each for each in only(Holder, context) if each.is_map]
        for name in dict.fromkeys(each.step for holder in holders for each in holder.entries if each.step != ELEMENT):
            values = tuple(
                value for holder in holders for each in holder.entries if each.step == name for value in each.values
            )
            found[name] = Entry(name, tuple(dict.fromkeys(values)) or OPAQUE, node)
    return (Holder(tuple(found.values()), is_map=True),)
