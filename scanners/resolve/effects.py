"""What a call may change: its arguments, its receiver's fields and outer variables, directly or through other calls.

A call that cannot be resolved may change all that it receives.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from dataclasses import field as attribute

from scanners.index.patterns import chain
from scanners.lanes.binding import Variable
from scanners.lanes.tables import Op
from scanners.lanes.tree import (
    ELEMENT,
    Assign,
    Block,
    Call,
    Class,
    Field,
    Function,
    Index,
    Loop,
    Name,
    Node,
    Parameter,
    Pattern,
    Slice,
    Unary,
)
from scanners.resolve.aliases import ANYTHING, Alias, Aliases
from scanners.resolve.facts import CodeFacts
from scanners.resolve.fixpoint import Fixpoint
from scanners.resolve.library import Use
from scanners.resolve.variables import step_of

BINDING = "[=]"
"""In place of a field: the variable is given another value."""
ANYWHERE = "anywhere"
"""In place of a root: any object that outlives the call."""
ELSEWHERE = "elsewhere"
"""In place of a root: an object that a callee fetched for itself."""

_MOST_CHANGES = 40  # More are widened, to one for each root and field.
_MOST_NAMESAKES = 4
_REORDERS = ("sort", "reverse", "fill")
# The standard libraries' functions that are not in the lanes' tables, and change nothing that they are given.
_READS_ONLY = re.compile(
    r"getattr|issubclass|callable|format|divmod|pow|\w*(Error|Exception)|Date|URL|BigInt|(en|de)codeURI\w*"
    r"|(bisect\.bisect|(math|re|json|itertools|statistics|datetime|decimal|uuid|Math|JSON|Number|Date|console)\.)[\w.]*"
)


@dataclass(frozen=True, slots=True)
class Change:
    target: Alias
    field: str  # A name; ELEMENT for the elements or for a field that is not named; ANYTHING; or BINDING.
    place: Node = attribute(compare=False)  # One such write, or a call that could not be resolved.
    owner: Node | None = attribute(default=None, compare=False)  # The expression whose field is written.


class Effects:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self.aliases = project.shared(Aliases)
        self._summaries: Fixpoint[Function, dict[Change, None]] = Fixpoint(self._grown, {})
        self._so_far: dict[Function, dict[Change, None]] = {}
        self._wide: set[Function] = set()

    def of(self, function: Function) -> Sequence[Change]:
        """The changes that outlast a call, in the function's own terms. Raises `TooMuchCode`."""
        return list(self._summaries.of(function))

    def _grown(self, function: Function) -> dict[Change, None]:
        self.aliases.spend((function.end - function.start) // 8)
        found = self._so_far.get(function, {}) | dict.fromkeys(self._summarised(function))
        if function in self._wide or len(found) > _MOST_CHANGES:
            self._wide.add(function)
            found = dict.fromkeys(replace(each, target=each.target.widened()) for each in found)
        self._so_far[function] = found
        return found

    def at(self, node: Node) -> Iterator[Change]:
        """What one node changes, apart from the nodes inside it."""
        if isinstance(node, Assign) and node.value is not None:
            yield from self._assigned(node.target, node)
        elif isinstance(node, Unary) and node.op == "delete":
            yield from self._assigned(node.value, node)
        elif isinstance(node, Loop) and node.method in ("sort", "remove"):
            yield from self._changed(node.source, ELEMENT, node)
        elif isinstance(node, Field) and (getter := self.aliases.getter(node)):
            yield from self._through(node, getter)
        elif isinstance(node, Call) and node.form != "tag":  # A tag only describes what is to be rendered.
            use = self._project.library.use(node)
            yield from self._of_library(use) if use else self._of_call(node)

    def _summarised(self, function: Function) -> Iterator[Change]:
        if function.damaged:
            yield Change(Alias(ANYWHERE), ANYTHING, function)
        for change in (each for node in function.body.walk() for each in self.at(node)):
            root = change.target.root
            holder = root.holder if isinstance(root, Variable) else root
            is_given = isinstance(root, Parameter) and root.scope is function
            if isinstance(holder, Node) and function.holds(holder) and not is_given:
                # An object that it only fetched may be one that others hold, which matters if they read that field.
                if change.target.is_new or change.field in (ELEMENT, ANYTHING, BINDING):
                    continue
                change = replace(change, target=Alias(ELSEWHERE))
            yield change

    def _changed(self, owner: Node | None, field: str, place: Node) -> Iterator[Change]:
        return (Change(each, field, place, owner) for each in self.aliases.of(owner) if not each.wraps)

    def _assigned(self, target: Node, place: Node) -> Iterator[Change]:
        symbol = self._project.names.symbol(target) if isinstance(target, Name | Field) else None
        if isinstance(symbol, Variable):
            yield Change(Alias(symbol), BINDING, place)
        if isinstance(place, Assign) and place.op in ("+", "|", "-", "&", "*") and target.module.lane.name == "python":
            yield from self._changed(target, ELEMENT, place)  # A list or a set takes it in place.
        if isinstance(target, Pattern):
            yield from (each for _, part in target.parts for each in self._assigned(part, place))
        elif isinstance(target, Index | Slice):
            step = step_of(target.key) if isinstance(target, Index) else ELEMENT
            yield from self._changed(target.owner, step if isinstance(step, str) else ELEMENT, place)
        elif isinstance(target, Field):
            is_length = target.name in target.module.lane.length_fields
            yield from self._changed(target.owner, ELEMENT if is_length else target.name, place)
            if self._project.index.may_have_getter(target.name, target.module.lane):
                setters = (
                    each
                    for each in self._project.calls.methods_named(target.name, target.module)
                    if each.role == "setter"
                )
                yield from (change for each in setters for change in self._through(target, each))

    def _of_library(self, use: Use) -> Iterator[Change]:
        call, project = use.call, self._project
        writes = project.variables.changes(call)
        for write in writes:
            key = step_of(write.key) if write.key and use.op in (Op.PUT, Op.GET_OR_PUT) else ELEMENT
            yield from self._changed(write.target, key if isinstance(key, str) else ELEMENT, call)
        if call.name in _REORDERS:
            yield from self._changed(call.receiver, ELEMENT, call)
        if call.receiver and call.receiver is use.subject and project.types.kind(call.receiver) is None:
            # Only its name says that this is the library's: `order.tickets.add(ticket)` also sets the ticket's key.
            is_relation = call.name in ("add", "set", "remove") and isinstance(call.receiver, Field)
            if is_relation or use.op in (Op.VALIDATE, Op.WAIT):
                yield from self._unresolved(call)
        yield from self._of_callbacks(call)

    def _of_call(self, call: Call) -> Iterator[Change]:
        calls = self._project.calls
        callee = calls.callee(call)
        if callee is None and (isinstance(calls.target(call), Class) or self._only_reads(call)):
            return
        namesakes = calls.methods_named(call.name, call.module) if call.receiver else ()
        if callee is None:
            is_untyped = call.receiver is not None and not self._project.types.declared(call.receiver)
            runs = list(namesakes) if is_untyped and len(namesakes) <= _MOST_NAMESAKES else []
        else:
            heirs = (
                each for each in namesakes if each.owner and callee.owner in self._project.names.lineage(each.owner)
            )
            runs = list(dict.fromkeys([callee, *heirs, *calls.implementations(callee)]))
        for function in runs:
            yield from self._through(call, function)
        if callee is None or _is_only_declared(callee):
            yield from self._unresolved(call)
        yield from self._of_callbacks(call)

    def _only_reads(self, call: Call) -> bool:
        variable = call.callee.variable if isinstance(call.callee, Name) else None
        is_own_value = variable is not None and bool(variable.sources - {"import"})
        is_query = bool(self._project.library.stored(call))
        return is_query or (not is_own_value and bool(_READS_ONLY.fullmatch(chain(call.callee))))

    def _of_callbacks(self, call: Call) -> Iterator[Change]:
        """A function that is handed on by name may be run, on anything."""
        for each in (*call.args, *(pair.value for pair in call.named)):
            function = self._project.calls.meaning(each) if isinstance(each, Name | Field) else None
            if isinstance(function, Function) and function.role != "getter":
                yield from self._through(each, function)

    def _through(self, call: Node, function: Function) -> Iterator[Change]:
        for change in self.of(function):
            self.aliases.spend(1)
            if change.target.root == ELSEWHERE:
                yield change
            else:
                targets = self.aliases.in_caller(change.target, call, function)
                yield from (
                    replace(change, target=replace(each, wraps=()))
                    for each in targets
                    if change.field == ANYTHING or not each.wraps
                )

    def _unresolved(self, call: Call) -> Iterator[Change]:
        given = (alias for each in (*call.args, *call.named) for alias in self.aliases.of(each))
        return (Change(replace(each, wraps=()), ANYTHING, call) for each in (*self.aliases.receiver(call), *given))


def _is_only_declared(function: Function) -> bool:
    """Whether its body is for another to give: an interface's method, or an abstract one."""
    body = function.body
    statements = body.statements if isinstance(body, Block) else [body]
    does_work = any(
        isinstance(each, Assign | Call)
        for one in statements
        if getattr(one, "kind", "") != "throw"
        for each in one.walk()
    )
    gives_result = any(getattr(each, "kind", "") == "return" for each in body.walk())
    return not (does_work or gives_result) and function.role != "constructor"
