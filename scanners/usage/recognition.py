"""Matches a function against the frameworks' rules for entry points."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.serving import EntryRule
from scanners.lanes.tree import Assign, Call, Cast, Class, Collection, Field, Function, Name, Node, Pair, Parameter
from scanners.resolve.facts import CodeFacts
from scanners.usage.dispatch import Dispatch
from scanners.usage.paths import Paths
from scanners.usage.signatures import signatures, type_name


class Candidate:
    """One function, with what the rules ask about it worked out at most once."""

    def __init__(self, function: Function, project: CodeFacts) -> None:
        self._function, self._project = function, project

    def rule(self) -> tuple[EntryRule, Call | None] | None:
        """The first rule that fits, with the call that registers the function. An inner rule yields to any other."""
        rules = (each for each in self._function.home.lane.frameworks.entries if self._fits(each))
        for rule in sorted(rules, key=lambda each: each.is_inner):
            calls = self._registrations if rule.registrar else ()
            call = next((call for call, names in calls if self._registers(rule, call, names)), None)
            if call or not rule.registrar:
                return rule, call
        return None

    def registering(self, view: Class) -> tuple[EntryRule, Call] | None:
        """The call that makes a route of a class which runs the function."""
        rules = [each for each in view.home.lane.frameworks.entries if each.side == "request" and each.registrar]
        mentions = (each.node for each in self._project.calls.references(view) if not each.call)
        calls = (each.parent for each in mentions if isinstance(each.parent, Call))
        fitting = (
            (rule, each) for each in calls for rule in rules if self._registers(rule, each, self._chains(each.callee))
        )
        return next(fitting, None)

    def _fits(self, rule: EntryRule) -> bool:
        function, owner = self._function, self._function.owner
        if function is function.home.main and (rule.name or rule.test or rule.public or rule.export or not rule.path):
            return False
        return (
            (not rule.path or matches(rule.path, function.home.path))
            and (not rule.name or matches(rule.name, function.name))
            and (not rule.decorator or _any_chain(rule.decorator, function.decorators))
            and (not rule.class_decorator or _any_chain(rule.class_decorator, owner.decorators if owner else ()))
            and (not rule.owner or (owner is not None and matches(rule.owner, owner.name)))
            and (not rule.base or any(matches(rule.base, each) for each in self._bases))
            and (not rule.public or (function.is_public if owner else function.is_public or bool(self._exports)))
            and (not rule.export or any(matches(rule.export, each) for each in self._exports))
            and (not rule.key or matches(rule.key, _key_path(function)))
            and (not rule.parameters or matches(rule.parameters, self._signatures))
            and (not rule.returns or matches(rule.returns, type_name(function.returns, function.home)))
            and (not rule.test or rule.test(function))
        )

    @cached_property
    def _bases(self) -> Sequence[str]:
        return self._project.names.ancestor_names(self._function.owner) if self._function.owner else ()

    @cached_property
    def _signatures(self) -> str:
        return signatures(self._function)

    @cached_property
    def _exports(self) -> Sequence[str]:
        function = self._function
        exports = function.home.exports.items() if function.is_unit and not function.owner else ()
        return [name for name, node in exports if self._stands_for(node, set())]

    def _stands_for(self, node: Node, seen: set[Node]) -> bool:
        """Whether an exported value is the function, or wraps it."""
        if node in seen:
            return False
        seen.add(node)
        symbol = self._project.names.symbol(node)
        holder = symbol.definitions[0].node if isinstance(symbol, Variable) and symbol.definitions else None
        inner = _wrapped_by(node) if isinstance(node, Call) else [getattr(holder, "value", None)]
        return symbol is self._function or any(self._stands_for(each, seen) for each in inner if each)

    @cached_property
    def _registrations(self) -> Sequence[tuple[Call, Sequence[str]]]:
        """The calls that are handed the function, each with the chains that it goes by."""
        mentions = [each.node for each in self._project.calls.references(self._function) if not each.call]
        pending: list[Node] = [self._function, *mentions]
        found = []
        for node in pending:
            for call, argument in _takers(node):
                found.append((call, self._chains(call.callee)))
                pending += [each for each in self._inside(call, argument) if each not in pending]
        return found

    def _inside(self, call: Call, argument: Node) -> Iterator[Node]:
        """Where the project's own wrapper holds its argument: a mention, or a closure that calls it."""
        parameter = self._project.shared(Dispatch).parameter_for(call, argument)
        if parameter and isinstance(parameter.target, Name) and parameter.target.variable:
            holders = (each.scope if _is_called(each) else each for each in parameter.target.variable.uses)
            yield from (each for each in holders if each is not parameter.scope)

    def _chains(self, callee: Node) -> Sequence[str]:
        """A router or queue goes by its own name, by the call that made it, and by its type."""
        root = callee
        while isinstance(root, Field | Call) and not isinstance(self._project.names.symbol(root), Variable):
            root = root.owner if isinstance(root, Field) else root.callee
        symbol, whole = self._project.names.symbol(root), chain(callee)
        first = symbol.definitions[0].node if isinstance(symbol, Variable) and symbol.definitions else None
        if not isinstance(first, Assign | Parameter) or root is callee:
            return [whole]
        made = chain(first.value) if isinstance(first, Assign) and isinstance(first.value, Call) else ""
        starts = filter(None, (made, type_name(first.type, first.module)))
        return [whole, *(each + whole.removeprefix(chain(root)) for each in starts)]

    def _registers(self, rule: EntryRule, call: Call, names: Sequence[str]) -> bool:
        if not any(matches(rule.registrar, each) for each in names):
            return False
        paths = Paths(self._project)
        first = paths.text(call.args[0]) if rule.at_path and call.args else None
        is_own_router = call.receiver is not None and paths.is_router(call.receiver)
        return not rule.at_path or (is_own_router and first is not None and first.startswith("/"))


def _wrapped_by(call: Call) -> Sequence[Node | None]:
    """Its arguments, and the handler among its options: `guarded({ schema, handler })`."""
    options = (item for each in call.args if isinstance(each, Collection) for item in each.items)
    return [*call.args, *(each.value for each in options if isinstance(each, Pair) and each.name == "handler")]


def _takers(node: Node) -> Iterator[tuple[Call, Node]]:
    """The calls that are given the node, directly or inside wrappers and records, each with that argument."""
    for above in node.ancestors():
        if isinstance(above, Call) and above.callee is not node:
            yield above, node
        elif not isinstance(above, Pair | Collection | Cast):
            return
        node = above


def _is_called(node: Node) -> bool:
    return isinstance(node.parent, Call) and node.parent.callee is node


def _any_chain(pattern: str, nodes: Sequence[Node]) -> bool:
    return any(matches(pattern, chain(each)) for each in nodes)


def _key_path(function: Function) -> str:
    keys = []
    for above in function.ancestors():
        if isinstance(above, Pair):
            keys.append(above.name or "")
        elif isinstance(above, Assign):
            keys.append(chain(above.target))
        elif not isinstance(above, Collection | Cast):
            break
    return ".".join(reversed(keys))
