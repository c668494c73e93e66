"""Tags parameters and option keys by what the calls give for them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from scanners.intent.model import WITHOUT_EVIDENCE, Judgement, Smell, essential, unknown
from scanners.intent.presence import is_present
from scanners.intent.study import Part, Study
from scanners.intent.values import HIDDEN, Given, Input, Value, given, input_at, truth, value_of
from scanners.intent.wording import ticked
from scanners.lanes.dialect import dialect_of
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Binary,
    Call,
    Collection,
    Constant,
    Field,
    Function,
    If,
    Name,
    Node,
    Parameter,
    Pattern,
)
from scanners.usage.reading import is_hidden, reading_of, reads_of
from scanners.usage.uses import Site

Supply = tuple[Site, Given]


class Inputs:
    """The inputs of one function."""

    def __init__(self, study: Study, function: Function) -> None:
        self.study, self.function = study, function
        self._supplies: dict[Input, list[Supply]] = {}

    @cached_property
    def all(self) -> list[Input]:
        return [found for parameter in self.function.parameters for found in self._inputs_of(parameter)]

    def _inputs_of(self, parameter: Parameter) -> Iterator[Input]:
        target = parameter.target
        if isinstance(target, Pattern):
            for step, part in target.parts:
                variable = part.variable if isinstance(part, Name) else None
                is_key = isinstance(step, str) and step.isidentifier()
                yield Input(
                    str(step) if is_key else part.text, parameter, part, variable, str(step) if is_key else None
                )
        elif isinstance(target, Name):
            whole = Input(target.id, parameter, parameter, target.variable)
            yield whole
            yield from self._option_keys(whole)

    def _option_keys(self, whole: Input) -> Iterator[Input]:
        """The keys read from a parameter that every call gives as a literal record."""
        arguments = [each.node for site in self.study.sites(self.function) for each in [self.given(site, whole)]]
        are_records = all(
            each is None or (isinstance(each, Collection) and each.kind is Kind.MAP) for each in arguments
        )
        if whole.variable is None or len(whole.variable.definitions) > 1 or not (any(arguments) and are_records):
            return
        reading = reading_of(self.study.project, whole.variable)
        if reading.escape is None and not self._is_written_into(whole):
            for key, node in reading.fields.items():
                yield Input(str(key), whole.parameter, node, whole.variable, str(key))

    def _is_written_into(self, wanted: Input) -> bool:
        uses = wanted.variable.uses if wanted.variable else ()
        return any(self.study.project.variables.changes(each) for use in uses for each in _chain_above(use))

    @cached_property
    def _followed(self) -> list[Input]:
        return [each for each in self.all if each.variable and not is_hidden(each.variable)]

    def at(self, node: Node) -> Input | None:
        """The input whose value, as it was passed, the node is."""
        return input_at(node, self._followed)

    def given(self, site: Site, wanted: Input) -> Given:
        is_part = isinstance(wanted.parameter.target, Pattern) and wanted.key is None
        return HIDDEN if is_part else given(self.study.project, site, wanted)

    def supplies(self, wanted: Input) -> list[Supply]:
        """What each site gives. A recursive call that hands the input on unchanged adds nothing."""
        if wanted not in self._supplies:
            found = ((site, self.given(site, wanted)) for site in self.study.sites(self.function))
            self._supplies[wanted] = [
                (site, each) for site, each in found if not (each.node and self.at(each.node) is wanted)
            ]
        return self._supplies[wanted]

    def outside(self, wanted: Input) -> list[Supply]:
        return [each for each in self.supplies(wanted) if each[0].is_sure and not self.study.is_inside(each[0].node)]

    def is_supplied(self, wanted: Input) -> bool:
        """Whether some caller, seen or not, gives it."""
        return wanted.is_required or any(each.how == "passed" for _, each in self.supplies(wanted))

    def only_value(self, wanted: Input) -> Value | None:
        values = [each.value for _, each in self.supplies(wanted)]
        identities = {each.identity if each and each.form != "present" else None for each in values}
        return values[0] if len(identities) == 1 and None not in identities else None

    def truth_at(self, branch: Node, site: Site) -> bool | None:
        """The way that the branch goes for the site's arguments, if they settle it."""

        def lookup(node: Node) -> Value | None:
            found = self.at(node)
            if found is None:
                return value_of(self.study.project, node)
            supplied = self.given(site, found)
            value = supplied.value
            if value is None and _is_compared_with_nothing(node) and is_present(self.study, supplied.node):
                return Value("present", node.text)
            if value is None or (found.variable and len(reads_of(found.variable)) == 1):
                return value
            # A container may have been filled, and in some languages a callee can change a variable.
            return replace(value, is_empty=False) if dialect_of(node).is_modelled else None

        return truth(branch.test, lookup) if isinstance(branch, If) else None

    @cached_property
    def parts(self) -> dict[Input, Part]:
        judged = ((each, self._unread(each) or self._fixed(each) or self._needed(each)) for each in self.all)
        return {each: Part(each.name, "parameter", each.node, judgement) for each, judgement in judged}

    def _unread(self, wanted: Input) -> Judgement | None:
        variable, parameter = wanted.variable, wanted.parameter
        if variable is None or parameter.is_field or reads_of(variable) or is_hidden(variable):
            return None
        siblings = parameter.target.parts if isinstance(parameter.target, Pattern) else ()
        if any(step is None for step, _ in siblings):
            return None  # Naming a key keeps it out of the rest.
        if self.study.triggers.of(self.function) and not parameter.decorators:
            return unknown("It is never read, but the framework that runs the function may pass it.")
        if parameter.gathers or parameter.decorators or any(each.how == "hidden" for _, each in self.supplies(wanted)):
            return unknown("It is never read, but a signature may need it. List what calls pass.", smell=Smell.UNREAD)
        if gap := self.study.gap(self.function):
            reason = f"The body never reads it, but unseen callers may pass it: {gap.reason}."
            return unknown(reason, gap.place, smell=Smell.UNREAD)
        places = [site.cite for site, _ in self.supplies(wanted)]
        return self.study.proven(self.function, Smell.UNREAD, "Nothing reads it, so no outcome depends on it.", *places)

    def _fixed(self, wanted: Input) -> Judgement | None:
        supplies = self.supplies(wanted)
        if not any(site.is_sure for site, _ in supplies):
            return None
        shown = [each for each in supplies if each[1].how != "hidden"]
        value, places = self.only_value(wanted), [site.cite for site, _ in supplies]
        if shown and all(each.how == "omitted" for _, each in shown):
            if len(shown) < len(supplies):
                hidden = next(site.cite for site, each in supplies if each.how == "hidden")
                reason = "No call is seen to set it, but one does not show its arguments. Trace that one to decide."
                return unknown(reason, hidden, smell=Smell.ONE_VALUE)
            return self._never_set(wanted, value, supplies)
        if value is None or not self._is_a_choice(wanted, value, supplies):
            return None
        smell = Smell.ONE_INSTANCE if value.form == "definition" else Smell.ONE_VALUE
        claim = f"It is {ticked(value.text)} in {_calls(supplies)}, so that value can be built in."
        if _is_reassigned(wanted):
            claim = f"It is passed {ticked(value.text)} in {_calls(supplies)}, so {_starts_as(value)}."
        return self._unless_injected(supplies) or self.study.proven(self.function, smell, claim, *places)

    def _never_set(self, wanted: Input, value: Value | None, supplies: list[Supply]) -> Judgement:
        default = wanted.parameter.default
        is_made = (value is None or value.form == "present") and default is not None and not _is_name(default)
        if wanted.key is None and is_made and not (isinstance(default, Collection) and self._is_only_read(wanted)):
            reason = (
                "No call in sight sets it, but its default may hold state. Check that calls share nothing through it."
            )
            return unknown(reason, smell=Smell.ONE_VALUE)
        always = f"it is always {ticked(value.text)}" if value else "its default always applies"
        claim = f"It is left out in {_calls(supplies)}, so {_starts_as(value) if _is_reassigned(wanted) else always}."
        places = [site.cite for site, _ in supplies]
        return self._unless_injected(supplies) or self.study.proven(self.function, Smell.ONE_VALUE, claim, *places)

    def _is_only_read(self, wanted: Input) -> bool:
        if wanted.variable is None or self._is_written_into(wanted):
            return False
        reading = reading_of(self.study.project, wanted.variable)
        return not reading.methods and "pass on" not in reading.ways and "return" not in reading.ways

    def _is_a_choice(self, wanted: Input, value: Value, supplies: list[Supply]) -> bool:
        """A lone call's data is not an option with one value."""
        is_switch = value.is_nothing or isinstance(value.constant, bool) or wanted.parameter.default is not None
        return is_switch or sum(not site.is_test for site, _ in supplies) > 1

    def _unless_injected(self, supplies: list[Supply]) -> Judgement | None:
        tag = next((site for site, _ in supplies if site.call and site.call.form == "tag"), None)
        if tag is None:
            return None
        reason = "No element in sight varies it, but a parent component can inject props. Check the parents to decide."
        return unknown(reason, tag.cite, smell=Smell.ONE_VALUE)

    def _needed(self, wanted: Input) -> Judgement:
        if passed := [site for site, each in self.outside(wanted) if each.how == "passed"]:
            others = (each.how != "omitted" for site, each in self.supplies(wanted) if not site.is_test)
            only = "only " * (passed[0].is_test and not any(others) and self.study.sees_every_caller(self.function))
            reason = f"Set {only}by tests." if passed[0].is_test else "Supplied by callers."
            return essential(reason, *(each.cite for each in passed))
        observer = self.study.observer(self.function)
        sure = [(site, each) for site, each in self.supplies(wanted) if site.is_sure]
        inner = [site for site, each in sure if each.how == "passed"]
        hidden = [site.cite for site, each in sure if each.how == "hidden"]
        if observer is None:
            return WITHOUT_EVIDENCE
        if inner and all(self.function.holds(each.node) for each in inner):
            return unknown(
                "Only the recursion is seen to set it. A test of nested input would show whether it is needed."
            )
        if inner or (wanted.is_required and (hidden or not sure)):
            return essential(f"Carries data towards {observer.outcome}.", *observer.cites, by_flow=True)
        return unknown("No call in sight shows what it passes. Trace the arguments to decide.", *hidden[:1])


def _calls(supplies: list[Supply]) -> str:
    return {1: "its only call", 2: "both calls"}.get(len(supplies), f"all {len(supplies):,} calls")


def _is_reassigned(wanted: Input) -> bool:
    """Whether the body may give it another value than the call did."""
    variable = wanted.variable
    return variable is not None and (len(variable.definitions) > 1 or is_hidden(variable))


def _starts_as(value: Value | None) -> str:
    return f"it always starts as {ticked(value.text) if value else 'its default'} and can be a local variable"


def _is_compared_with_nothing(node: Node) -> bool:
    other = node.parent.right if isinstance(node.parent, Binary) and node.parent.op in ("==", "!=") else None
    return isinstance(other, Constant) and other.value is None


def _is_name(node: Node) -> bool:
    while isinstance(node, Field):
        node = node.owner
    is_local = isinstance(node, Name) and node.variable is not None and not node.variable.is_top_level
    return isinstance(node, Name | Constant) and not is_local


def _chain_above(use: Name) -> Iterator[Node]:
    """The expressions that start with the name, and the statement that writes to one of them."""
    node: Node = use
    while (parent := node.parent) is not None:
        if getattr(parent, "owner", None) is node or (isinstance(parent, Call) and parent.callee is node):
            yield (node := parent)
        else:
            if node is not use and not (isinstance(parent, Assign) and parent.value is node):
                yield parent
            return
