"""Reads what one guard asks of a caller. `Access.OPEN` means that it asks for no login."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.serving import Access
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Class,
    Collection,
    Constant,
    Exit,
    Field,
    Function,
    If,
    Member,
    Name,
    Node,
    Pair,
    Parameter,
    Spread,
    Switch,
    Try,
)
from scanners.resolve.facts import CodeFacts
from scanners.resolve.names import Symbol
from scanners.usage import login_words as words
from scanners.usage.conditions import (
    arguments_of,
    described,
    is_local,
    name_of,
    needed,
    outside_functions,
    subject_of,
)
from scanners.usage.login_words import spaced
from scanners.usage.refusals import Role, arms_by_verb, asked_by_gate, asked_by_result, leaves, refusal_in


def strictest(demands: Iterable[Access]) -> Access:
    return max(demands, default=Access.OPEN)


class Guards:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._known: dict[tuple[object, Role], Access] = {}

    def waives(self, guard: Node) -> bool:
        """Whether it declares the route public."""
        if isinstance(guard, Collection):
            return bool(guard.items) and all(map(self.waives, guard.items))
        if matches(guard.module.lane.frameworks.anonymous, described(guard)):
            return True
        if isinstance(guard, Pair):
            return self.waives(guard.value)
        if isinstance(guard, Call) and guard.name in guard.module.lane.frameworks.carriers:
            return bool(guard.args) and all(map(self.waives, guard.args))
        says_so = words.WAIVING.search(spaced([name_of(guard)])) or words.FOR_ANYONE.search(spaced(arguments_of(guard)))
        return _is_mark(guard) and bool(says_so) and self.demand(guard) < Access.LOGIN

    def demand(self, guard: Node) -> Access:
        return self._once(guard, Role.MIDDLEWARE, lambda: self._of_expression(guard))

    def demand_of_all(self, guard: Node) -> Access:
        """For a guard of every route. Its name says nothing of which routes its code lets through."""
        if isinstance(guard, Collection):
            return strictest(map(self.demand_of_all, guard.items))
        symbol = self._meaning(guard.value if isinstance(guard, Pair) else guard)
        asked = self._of_symbol(symbol) if isinstance(symbol, Function | Class) else self.demand(guard)
        return min(asked, Access.LOGIN)  # It asks for an administrator only where a route's marks tell it to.

    def of_function(self, function: Function, role: Role) -> Access:
        return self._once(function.body, role, lambda: self._of_body(function, role))

    def of_class(self, owner: Class) -> Access:
        names = owner.home.lane.frameworks.guard_methods
        lineage = self._project.names.lineage(owner)
        methods = (each for part in lineage for each in part.definitions if isinstance(each, Function))
        read = (self.of_function(each, Role.PREDICATE) for each in methods if each.name in names)
        return self._once(owner, Role.PREDICATE, lambda: strictest([*read, self.of_bases(owner)]))

    def of_bases(self, owner: Class) -> Access:
        tables = owner.home.lane.frameworks
        bases = self._project.names.ancestor_names(owner)
        is_admin = any(matches(tables.admin, each) for each in bases)
        is_login = any(matches(tables.authenticated, each) for each in bases)
        return Access.ADMIN if is_admin else Access.LOGIN if is_login else Access.OPEN

    def _once(self, key: object, role: Role, work: Callable[[], Access]) -> Access:
        if (key, role) not in self._known:
            self._known[key, role] = Access.OPEN
            self._known[key, role] = work()
        return self._known[key, role]

    def _of_expression(self, guard: Node) -> Access:
        tables = guard.module.lane.frameworks
        if isinstance(guard, Class):
            return self._of_symbol(guard)
        if isinstance(guard, Function):
            return self._as_named(guard, self._of_symbol(guard), spaced([guard.name]), is_read=True)
        if isinstance(guard, Pair | Spread):
            by_key = Access.OPEN if self.waives(guard) else min(self._by_library(guard), Access.LOGIN)
            return max(self.demand(guard.value), by_key if isinstance(guard, Pair) else Access.OPEN)
        if isinstance(guard, Collection):
            return strictest(map(self.demand, guard.items))
        if isinstance(guard, Binary | If):
            sides = [self.demand(each) for each in guard.children()[-2:] if each]
            is_either = isinstance(guard, If) or guard.op in ("|", "or", "??")
            return max(min(sides), min(max(sides), Access.UNKNOWN)) if is_either else max(sides)
        if isinstance(guard, Call) and guard.name in tables.carriers:
            return strictest(map(self.demand, [*guard.args, *guard.named]))
        if matches(tables.identifying, described(guard)) or matches(tables.anonymous, described(guard)):
            return Access.OPEN
        symbol = self._meaning(guard)
        asked = self._by_library(guard) or (self._of_symbol(symbol) if symbol else Access.OPEN)
        given = (each for each in getattr(guard, "args", ()) if isinstance(each, Function) and not symbol)
        asked = strictest([asked, *(self.of_function(each, Role.PREDICATE) for each in given)])
        name = spaced([name_of(guard) if symbol or isinstance(guard, Constant) else chain(guard)])
        return self._as_named(guard, asked, name, is_read=_can_be_read(symbol))

    def _as_named(self, guard: Node, asked: Access, name: str, is_read: bool) -> Access:
        """Its name and arguments settle what its code leaves open, and narrow a login to administrators."""
        given = spaced(arguments_of(guard))
        if asked < Access.LOGIN and words.ABOUT_LOGIN.search(name):
            is_meant = not is_read or words.REQUIRING.search(name) or asked is Access.UNKNOWN
            asked = Access.LOGIN if is_meant else Access.UNKNOWN
        elif asked is Access.OPEN and words.REQUIRING.search(name) and words.ABOUT_IDENTITY.search(name):
            asked = Access.UNKNOWN if is_read else Access.LOGIN
        elif _is_mark(guard) and words.A_RIGHT.search(given) and not words.FOR_ANYONE.search(given):
            asked = max(asked, Access.LOGIN)
        if asked >= Access.LOGIN and words.OPTIONAL.search(f"{name} {given}"):
            return Access.UNKNOWN
        is_one_role = not any(isinstance(each, Collection) and len(each.items) > 1 for each in outside_functions(guard))
        is_for_admins = words.ADMIN.search(spaced([name_of(guard)])) or (is_one_role and words.ADMIN.search(given))
        return Access.ADMIN if asked >= Access.UNKNOWN and is_for_admins else asked

    def _by_library(self, guard: Node) -> Access:
        tables, text = guard.module.lane.frameworks, described(guard)
        if matches(tables.admin, text):
            return Access.ADMIN
        return Access.LOGIN if matches(tables.authenticated, text) else Access.OPEN

    def _meaning(self, guard: Node) -> Symbol | None:
        if isinstance(guard, Constant) and isinstance(guard.value, str) and "." in guard.value.strip("."):
            source, _, name = guard.value.rpartition(".")
            paths = guard.module.lane.locate(self._project.index.layout, guard.module.path, source)
            homes = filter(None, map(self._project.index.module, paths))
            return next((self._project.names.global_name(home, name) for home in homes), None)
        if isinstance(guard, Call):
            return self._project.calls.target(guard)
        is_class = isinstance(guard, Field) and guard.name == "class"
        return self._project.calls.meaning(guard.owner if is_class and isinstance(guard, Field) else guard)

    def _of_symbol(self, symbol: Symbol) -> Access:
        if isinstance(symbol, Function):
            return self.of_function(symbol, Role.MIDDLEWARE)
        if isinstance(symbol, Class):
            made = self._project.names.constructor(symbol)
            own = [self.of_class(symbol), *map(self.demand, symbol.decorators)]
            return strictest([*own, self.of_function(made, Role.MIDDLEWARE) if made else Access.OPEN])
        holder = symbol.definitions[0].node if isinstance(symbol, Variable) and symbol.definitions else symbol
        if isinstance(holder, Assign | Member) and holder.value:
            return self.demand(holder.value)
        return Access.UNKNOWN if isinstance(holder, Parameter) else Access.OPEN

    def of_parameters(self, function: Function) -> Access:
        """What is injected may be a guard: `Depends(current_user)`, `@AuthenticationPrincipal`, an extractor."""
        return strictest(each for parameter in function.parameters for each in self._of_parameter(parameter))

    def _of_parameter(self, parameter: Parameter) -> Iterator[Access]:
        tables, declared = parameter.module.lane.frameworks, parameter.type
        symbol = self._project.names.global_name(parameter.module, declared.name) if declared else None
        for mark in injections(parameter, self._project):
            if isinstance(mark, Call) and mark.name in tables.carriers:
                yield self.demand(mark)
            else:
                yield self._by_library(mark)
        if isinstance(symbol, Class) and any(
            matches(tables.extractors, each) for each in self._project.names.ancestor_names(symbol)
        ):
            is_for_admins = words.ADMIN.search(spaced([symbol.name]))
            yield Access.ADMIN if self.of_class(symbol) and is_for_admins else self.of_class(symbol)

    def _of_body(self, function: Function, role: Role) -> Access:
        return max(self.of_parameters(function), self._of_code([function.body], role))

    def _of_code(self, statements: Sequence[Node], role: Role) -> Access:
        """What running these asks for, whichever way they go."""
        asked, most = Access.OPEN, Access.ADMIN
        for at, node in enumerate(statements):
            arms = arms_by_verb(node, statements[at + 1 :], self._project.flow) if role is Role.HANDLER else ()
            if each_verb := [self._of_code(each, role) for each in arms]:
                return max(asked, min(each_verb), min(max(each_verb), Access.UNKNOWN))
            if isinstance(node, If):
                asked = max(asked, min(most, self._of_branch(node, statements[at + 1 :], role)))
                most = min(most, self._after_early_pass(node, role))
            else:
                asked = max(asked, min(most, self._of_statement(node, role)))
        return asked

    def _of_statement(self, node: Node, role: Role) -> Access:
        if isinstance(node, Function):
            return Access.OPEN if role is Role.HANDLER else self.of_function(node, role)
        if isinstance(node, Switch):
            is_refusing = any(refusal_in(each, role) or self._of_code([each], role) for each in node.arms)
            return Access.UNKNOWN if is_refusing else Access.OPEN
        if isinstance(node, Try):
            caught = (refusal_in(each, role) for each in node.handlers if role is not Role.HANDLER)
            return strictest([self._of_code([node.body], role), *filter(None, caught)])
        own = self._of_call(node, role) if isinstance(node, Call | Field | Name) else Access.OPEN
        if isinstance(node, Exit) and node.kind == "return" and node.value and role is Role.PREDICATE:
            own = asked_by_result(node.value, self._project.flow)
        return max(own, self._of_code([each for each in node.children() if each], role))

    def _of_call(self, node: Call | Field | Name, role: Role) -> Access:
        if is_local(node) or (isinstance(node.parent, Call) and node.parent.callee is node):
            return Access.OPEN
        name, tables = spaced([name_of(node)]), node.module.lane.frameworks
        if isinstance(node, Call) and (node.name in tables.carriers or self._by_library(node)):
            return self.demand(node)
        is_hinted = words.ABOUT_IDENTITY.search(name) is not None
        if not (isinstance(node, Call) or is_hinted):
            return Access.OPEN
        callee = self._project.names.symbol(node.callee if isinstance(node, Call) else node)
        callee = callee or (self._meaning(node) if is_hinted else None)
        is_run = isinstance(callee, Function) and (isinstance(node, Call) or callee.role == "getter")
        is_near = isinstance(callee, Function) and (callee.home is node.module or role is not Role.HANDLER)
        if isinstance(callee, Function) and is_run and (is_hinted or is_near):
            inner = Role.HANDLER if role is Role.HANDLER and not is_hinted else Role.MIDDLEWARE
            asked = self.of_function(callee, inner)
            is_for_admins = words.ADMIN.search(spaced([name_of(node), *arguments_of(node)]))
            return Access.ADMIN if asked and is_for_admins and is_hinted else asked
        is_check = isinstance(node.parent, Block) and words.REQUIRING.search(name) and words.ABOUT_LOGIN.search(name)
        return (
            self._as_named(node, Access.LOGIN, name, is_read=False)
            if is_check or (isinstance(node, Call) and words.DEMANDING.search(name))
            else Access.OPEN
        )

    def _of_branch(self, branch: If, rest: Sequence[Node], role: Role) -> Access:
        tested = self._of_code([branch.test], role)
        other = [branch.otherwise] if branch.otherwise else rest if leaves(branch.then) else []
        for outcome, code in ((False, [branch.then]), (True, other)):
            refusals = [found for each in code if (found := refusal_in(each, role)) is not None]
            if refusals and (asked := asked_by_gate(branch.test, outcome, max(refusals), role, self._project.flow)):
                return max(tested, asked, self._of_code([branch.otherwise] if branch.otherwise else [], role))
        arms = [self._of_code([each], role) if each else Access.OPEN for each in (branch.then, branch.otherwise)]
        for outcome, arm in zip((False, True), arms, strict=True):  # The arm for strangers says what they meet.
            if any(map(words.ABOUT_IDENTITY.search, needed(branch.test, outcome, self._project.flow))):
                tested = max(tested, min(arm, Access.LOGIN))
        return max(tested, min(arms), min(max(arms), Access.UNKNOWN))

    def _after_early_pass(self, branch: If, role: Role) -> Access:
        """The most that later code can ask of everyone, once a branch has let some requests through."""
        if role is Role.HANDLER or not leaves(branch.then) or refusal_in(branch.then, role) is not None:
            return Access.ADMIN
        if self._of_code([branch.test], role) >= Access.LOGIN:  # The test has refused them itself.
            return Access.ADMIN
        flow = self._project.flow
        lacks_login = any(map(words.ABOUT_IDENTITY.search, needed(branch.test, False, flow)))
        is_for_some = words.WHICH_ROUTE.search(subject_of(branch.test, flow))
        return Access.UNKNOWN if lacks_login or is_for_some else Access.LOGIN


def injections(parameter: Parameter, project: CodeFacts) -> Iterator[Node]:
    """A parameter's marks and default, and the calls in an alias that its type names."""
    declared = parameter.type
    yield from filter(None, (*parameter.decorators, *(declared.notes if declared else ()), parameter.default))
    alias = project.names.global_name(parameter.module, declared.name) if declared else None
    if isinstance(alias, Variable) and alias.definitions and isinstance(alias.definitions[0].node, Assign):
        yield from alias.definitions[0].node.find(Call)


def _is_mark(guard: Node) -> bool:
    return isinstance(guard.parent, Function | Class) and isinstance(getattr(guard, "callee", guard), Name)


def _can_be_read(symbol: Symbol | None) -> bool:
    """An annotation has no code: what it is called is all that it says."""
    return isinstance(symbol, Function | Variable | Member) or (isinstance(symbol, Class) and bool(symbol.definitions))
