"""Tags the branches, loops and flags of one function."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scanners.index.symbols import Cite, cite
from scanners.intent import proofs
from scanners.intent.errors import catches, judge_handler, throws_in
from scanners.intent.flags import Flags
from scanners.intent.inputs import Inputs
from scanners.intent.model import WITHOUT_EVIDENCE, ConstructKind, Judgement, Smell, accidental, essential, unknown
from scanners.intent.outcome import Outcome, only_logs
from scanners.intent.study import Part, Study
from scanners.intent.suspects import suspect_branch, suspect_loop
from scanners.intent.values import Input
from scanners.intent.vocabulary import ADMITS_NOTHING
from scanners.intent.wording import names, ticked
from scanners.lanes.dialect import dialect_of
from scanners.lanes.tree import (
    Assign,
    Binary,
    Block,
    Call,
    Constant,
    Emit,
    Exit,
    Field,
    Function,
    If,
    Loop,
    Member,
    Name,
    Node,
    Switch,
    Try,
)
from scanners.resolve.bodies import results_of
from scanners.resolve.flow import always_exits, atoms
from scanners.usage.reading import reflects


class Control:
    def __init__(self, study: Study, inputs: Inputs, flags: Flags, unread: Sequence[Node]) -> None:
        self._study, self._inputs, self._flags, self._unread = study, inputs, flags, unread
        self._function = inputs.function
        self._outcome = Outcome(study.project, self._function, unread)
        self._dead: list[tuple[Node, Part]] = []

    def parts(self) -> Iterator[Part]:
        for node in self._function.body.walk():
            if isinstance(node, If):
                yield self._unreachable("branch", node) or self._branch(node)
            elif isinstance(node, Switch):
                yield self._unreachable("branch", node) or _part("branch", node, self._switch(node))
            elif isinstance(node, Loop):
                judgement = suspect_loop(self._study, node) or self._by_flow(node, node.source or node.test)
                yield self._unreachable("loop", node) or _part("loop", node, judgement)
            elif isinstance(node, Try):
                for each in node.handlers:
                    yield self._unreachable("branch", each) or _part("branch", each, self._handler(node, each), each)
            elif isinstance(node, Function) and node.loop is None and node.name and _is_declared(node):
                helper = self._unreachable("helper", node) or _part("helper", node, self._nested(node), node)
                yield replace(helper, name=node.name)
            elif isinstance(node, Assign) and _starts_a_flag(node):
                flag = self._unreachable("flag", node) or _part("flag", node, self._by_flow(node, None))
                yield replace(flag, name=node.target.text)

    def _unreachable(self, kind: ConstructKind, node: Node) -> Part | None:
        cause = next((part for region, part in self._dead if region.holds(node)), None)
        if cause is None or (isinstance(node, Function) and node.declares):  # A declaration may be hoisted out.
            return None
        reason = f"Only a side of the branch at line {cause.node.line} that never runs leads to it."
        if cause.judgement.tag == "UNKNOWN":
            reason = f"It stands or falls with the branch at line {cause.node.line}."
        return _part(kind, node, replace(cause.judgement, reason=reason))

    def _branch(self, branch: If) -> Part:
        if judgement := proofs.same_arms(branch):
            return _part("branch", branch, judgement, branch.test, branch.then)
        # Even a `yield` that never runs makes its function a generator.
        if not any(each.is_yield for each in branch.find(Emit)) and (decided := self._decided(branch)):
            outcome, judgement = decided
            dead = branch.otherwise if outcome else branch.then
            part = _part("branch", branch, judgement, *filter(None, (branch.test, dead)))
            self._dead += [(dead, part)] if dead else []
            return part
        judgement = self._witnessed(branch) or self._expected_error(branch) or suspect_branch(branch)
        judgement = judgement or self._on_unknown_input(branch)
        return _part("branch", branch, judgement or self._guard(branch) or self._undecided(branch))

    def _decided(self, branch: If) -> tuple[bool, Judgement] | None:
        """The one way that the test always goes."""
        if earlier := proofs.settled_earlier(branch):
            reason = f"An earlier check already settles it: {_always(earlier[0])}."
            return earlier[0], accidental(Smell.EXCLUDED_STATE, reason, cite(earlier[1]))
        if decided := self._flags.decide(branch.test):
            return decided[0], self._flags.judge(decided[1], _always(decided[0]))
        used, sites = self._inputs_in(branch.test), self._study.sites(self._function)
        outcomes = {self._inputs.truth_at(branch, site) for site in sites}
        if not used or len(outcomes) != 1 or (outcome := outcomes.pop()) is None:
            return None
        is_fixed = all(self._inputs.only_value(each) for each in used)
        claim = f"For every {names(each.name for each in used)} that is ever passed, {_always(outcome)}."
        smell = Smell.ONE_VALUE if is_fixed else Smell.EXCLUDED_STATE
        if any(site.call and site.call.form == "tag" for site in sites):
            return outcome, unknown(f"{claim} But a parent component can inject props.", sites[0].cite, smell=smell)
        return outcome, self._study.proven(self._function, smell, claim, *(each.cite for each in sites))

    def _inputs_in(self, test: Node) -> list[Input]:
        return list(dict.fromkeys(filter(None, (self._inputs.at(each) for each in test.walk()))))

    def _witnessed(self, branch: If) -> Judgement | None:
        """Calls whose written arguments send the test each way."""
        sites = self._study.outside(self._function) if self._inputs_in(branch.test) else []
        outcomes = [(self._inputs.truth_at(branch, site), site) for site in sites]
        taken, skipped = ([site.cite for outcome, site in outcomes if outcome is wanted] for wanted in (True, False))
        if taken and skipped:
            return essential("Taken for one call's arguments, and not for another's.", taken[0], skipped[0])
        return (
            essential("Taken for a call's written arguments.", taken[0]) if taken and len(sites) > len(taken) else None
        )

    def _on_unknown_input(self, branch: If) -> Judgement | None:
        for each in self._inputs_in(branch.test):
            if self._inputs.parts[each].judgement.tag == "UNKNOWN" and self._study.observer(self._function):
                return unknown(f"It stands or falls with {ticked(each.name)}.")
        return None

    def _expected_error(self, branch: If) -> Judgement | None:
        for throw in _own_throws(branch):
            for catch in catches(self._study, self._function, throw):
                error = ticked(catch.error) if catch.error else "the error"
                who = "a test expects" if catch.is_test else "a caller handles"
                return essential(f"Raises {error}, which {who}.", cite(catch.node))
        return None

    def _guard(self, branch: If) -> Judgement | None:
        """A test of whether a value is there."""
        subjects = [_presence_subject(each) for each in atoms(branch.test)]
        if None in subjects or self._study.observer(self._function) is None:
            return None
        for subject in filter(None, subjects):
            if judgement := self._declared_presence(subject, len(subjects) == 1):
                return judgement
        if branch.otherwise is None and always_exits(branch.then) and not self._study.triggers.of(self._function):
            return unknown(
                "A guard: no caller, test or type was found to bring this state about. A test of it would decide."
            )
        return None

    def _declared_presence(self, subject: Node, is_whole_test: bool) -> Judgement | None:
        if found := self._inputs.at(subject):
            declared = found.parameter.text.partition(found.name)[2] if found.key is None else ""
            passing = [site.cite for site, each in self._inputs.outside(found) if each.value is None]
            is_typed, is_optional = bool(found.parameter.type and declared), ADMITS_NOTHING.search(declared)
            if is_typed and is_optional and passing:
                return essential("Its type lets the input be absent, and callers pass data.", passing[0])
            if is_typed and not is_optional and is_whole_test and isinstance(subject.parent, Binary):
                reason = f"The type of {ticked(found.name)} excludes this state, but nothing enforces that."
                return unknown(f"{reason} Check what callers pass.", *passing[:1], smell=Smell.EXCLUDED_STATE)
        source = self._declaration(subject)
        if source and not self._study.is_inside(source) and _admits_nothing(source):
            return essential("Tests a value whose source may give none.", cite(source))
        return None

    def _declaration(self, subject: Node) -> Function | Member | None:
        """The field that is tested, or the function whose result is."""
        definitions = subject.variable.definitions if isinstance(subject, Name) and subject.variable else ()
        made = definitions[0].node if len(definitions) == 1 and not definitions[0].steps else None
        value = made.value if isinstance(made, Assign) else subject
        calls = self._study.project.calls
        found = calls.callee(value) if isinstance(value, Call) else calls.meaning(value) if value else None
        return found if isinstance(found, Function | Member) else None

    def _undecided(self, branch: If) -> Judgement:
        if only_logs(branch.then) and (branch.otherwise is None or only_logs(branch.otherwise)):
            return unknown("It only logs. Whoever reads the logs can decide.")
        is_for_a_client = bool(self._study.triggers.of(self._function))
        if _own_throws(branch) and self._study.observer(self._function) and not is_for_a_client:
            return unknown("No caller or test in sight names its error. A test of it would decide.")
        return self._by_flow(branch, branch.test)

    def _switch(self, switch: Switch) -> Judgement:
        found = self._inputs.at(switch.subject) if switch.subject else None
        if found and self._inputs.parts[found].judgement.smell is Smell.ONE_VALUE:
            return unknown(f"It stands or falls with {ticked(found.name)}.")
        supplies = self._inputs.outside(found) if found else []
        choices = {each.value.identity: site.cite for site, each in supplies if each.value}
        if len(choices) > 1:
            return essential("Calls choose different cases.", *choices.values())
        return self._by_flow(switch, switch.subject)

    def _handler(self, attempt: Try, handler: Node) -> Judgement:
        judgement = proofs.needless_handler(attempt, handler) or judge_handler(self._study, attempt, handler)
        if judgement is None and self._study.observer(self._function) is None:
            return WITHOUT_EVIDENCE
        return judgement or unknown(
            "Nothing in sight raises what it handles. A test that forces the error would decide."
        )

    def _nested(self, helper: Function) -> Judgement:
        is_reflected = reflects(self._function) or not dialect_of(helper).is_modelled
        if not (self._study.sites(helper) or is_reflected or self._study.gap(helper)):
            return self._study.proven(helper, Smell.NO_CALLER, "Nothing names it.", cite(helper))
        return self._by_flow(helper, None)

    def _by_flow(self, node: Node, deciding: Node | None) -> Judgement:
        """ESSENTIAL where what callers supply drives the node, and the node changes what they get."""
        observer = self._study.observer(self._function)
        if observer is None:
            return WITHOUT_EVIDENCE
        if not self._outcome.is_changed_by(node):
            feeds = "only what no caller reads" if self._unread else "nothing that a caller can see"
            return unknown(f"It feeds {feeds}. It can go if running it has no effect.", smell=Smell.UNREAD)
        variables, has_own = self._outcome.inputs_of(deciding) if deciding else (set(), False)
        drivers = [each for each in self._inputs.all if each.variable in variables and self._inputs.is_supplied(each)]
        if drivers or has_own:
            driver = "what callers supply" if drivers else "its own object"
            return essential(f"Driven by {driver}; changes {observer.outcome}.", *observer.cites, by_flow=True)
        if source := self._set_elsewhere(deciding):
            return essential(f"Driven by state kept elsewhere; changes {observer.outcome}.", source, by_flow=True)
        if isinstance(node, If | Switch):
            return unknown("It was not traced to what callers supply. A test of each side would decide.")
        return essential(f"Helps to produce {observer.outcome}.", *observer.cites, by_flow=True)

    def _set_elsewhere(self, deciding: Node | None) -> Cite | None:
        """The declaration of a field or function, outside the implementation, that the test consults."""
        consulted = (
            self._declaration(each) for each in (deciding.walk() if deciding else ()) if isinstance(each, Name | Field)
        )
        return next((cite(each) for each in consulted if each and not self._study.is_inside(each)), None)


def _part(kind: ConstructKind, node: Node, judgement: Judgement, *removes: Node) -> Part:
    return Part(f"{kind} at line {node.line}", kind, node, judgement, removes)


def _always(outcome: bool) -> str:
    return "the test is always true, so only that side is needed" if outcome else "the test is never true"


def _own_throws(branch: If) -> list[Exit]:
    arms = (each for each in (branch.then, branch.otherwise) if each and not isinstance(each, If))
    found = (each for arm in arms for each in throws_in(arm))
    return [each for each in found if branch in (each.parent, each.parent and each.parent.parent)]


def _is_declared(function: Function) -> bool:
    parent = function.parent
    return isinstance(parent, Block) or (isinstance(parent, Assign) and isinstance(parent.target, Name))


def _starts_a_flag(assign: Assign) -> bool:
    variable = assign.target.variable if isinstance(assign.target, Name) else None
    if variable is None or len(variable.definitions) < 2 or variable.definitions[0].node is not assign:
        return False
    values = (getattr(each.node, "value", None) for each in variable.definitions)
    return all(isinstance(each, Constant) and isinstance(each.value, bool) for each in values)


def _presence_subject(test: Node) -> Node | None:
    if isinstance(test, Binary) and test.op in ("==", "!=") and isinstance(test.right, Constant):
        return test.left if test.right.value is None else None
    return test if isinstance(test, Name | Field) else None


def _admits_nothing(source: Function | Member) -> bool:
    if isinstance(source, Member):
        return ADMITS_NOTHING.search(source.text) is not None
    signature = source.module.source[
        source.parameters[-1].end if source.parameters else source.start : source.body.start
    ]
    gives_nothing = any(isinstance(each, Constant) and each.value is None for each in results_of(source))
    return gives_nothing or ADMITS_NOTHING.search(signature.decode(errors="replace").partition('"""')[0]) is not None
