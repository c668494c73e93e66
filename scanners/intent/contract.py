"""The goal, the evidence and the minimum necessary path, all from outside the implementation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from scanners.index.symbols import Cite, cite
from scanners.index.texts import role_of
from scanners.index.written import is_distinctive
from scanners.intent.cases import Assertion, case_around
from scanners.intent.errors import Catch, catches, throws_in
from scanners.intent.inputs import Inputs
from scanners.intent.model import Evidence
from scanners.intent.study import Part, Study, has_result
from scanners.intent.target import name_of
from scanners.intent.values import Input
from scanners.intent.wording import cites, names, ticked
from scanners.lanes.binding import Variable
from scanners.lanes.tree import Assign, Call, Class, Constant, Field, Function, Index, Name, This
from scanners.report.phrases import listed, shortened
from scanners.report.wording import count
from scanners.resolve.flow import runner
from scanners.usage.reading import Reading
from scanners.usage.uses import Definition, Site, owner_of

_MOST_STATED_CASES = 6
_MOST_BOUNDARIES = 12
_LONGEST_SENTENCE = 160
_LONGEST_EXAMPLE = 60
_EQUALITY = re.compile(
    r"==|assertEquals?|assert(?:List|Dict|Tuple|Set)Equal|assertIs|(?:resolves\.)?to(?:Be|Equal|StrictEqual)"
)
_STATES = {"assertTrue": "true", "assertFalse": "false", "assertIsNone": "absent", "toBeNull": "absent"}
_STATES |= {"toBeUndefined": "absent", "toBeTruthy": "true", "toBeFalsy": "false", "": "true", "not": "false"}
_PROMISES = {
    "test": "is meaningful as a condition",
    "iterate over": "can be iterated",
    "search": "can be searched for a member",
    "count": "has a size",
}


def interior_names(study: Study) -> list[str]:
    """Helpers first, then private state, then local variables. A name that callers use too is not interior."""
    is_one_function = isinstance(study.target.definition, Function)
    inner = [each for each in study.functions if each is not study.target.definition]
    hidden = [each for each in inner if each in study.helpers or not (each.is_public or study.outside(each))]
    nodes = [node for function in study.functions for node in function.walk()]
    own = [each.name for each in nodes if isinstance(each, Field) and isinstance(each.owner, This)]
    variables = [each.variable for each in nodes if isinstance(each, Name) and each.variable]
    found = [each.name for each in (*hidden, *study.shared_helpers)]
    found += [name for name in own if name.startswith("_") and not name.endswith("__")]
    found += [each.name for each in variables if _is_interior(each) and len(each.name) > 2]
    boundary = {study.target.name.rpartition(".")[2]}
    for function in study.roots if is_one_function else (each for each in study.roots if each not in hidden):
        boundary |= {each.name for each in Inputs(study, function).all}
        boundary |= {str(name) for site in study.outside(function) for name in study.reading(site, function).fields}
    return [name for name in dict.fromkeys(found) if name and name not in boundary and not name.startswith("<")]


def _is_interior(variable: Variable) -> bool:
    if variable.is_top_level:
        return variable.name.startswith("_") and all(each.source == "value" for each in variable.definitions)
    return all(each.source != "import" for each in variable.definitions)


class Contract:
    def __init__(self, study: Study, parts: Sequence[Part], banned: Sequence[str]) -> None:
        self._study = study
        self._cut = {each.node for each in parts if each.judgement.tag == "ACCIDENTAL"}
        self._banned = set(banned)
        definition = study.target.definition
        self._is_one_function = isinstance(definition, Function)
        self._boundary = [each for each in study.roots if self._is_one_function or self._is_reached(each)]
        subjects: list[Definition] = [*self._boundary, *([] if definition is None else [definition])]
        subjects += study.target.module.classes if definition is None else []
        self._subjects = list(dict.fromkeys(subjects))
        sites = {site.node: site for each in self._subjects for site in study.outside(each)}.values()
        self._callers = [each for each in sites if not each.is_test]
        self._tests = [each for each in sites if each.is_test]
        self._cases = list(dict.fromkeys(filter(None, (case_around(each.node) for each in self._tests))))

    def _is_reached(self, function: Function) -> bool:
        return bool(self._study.outside(function) or self._study.triggers.of(function))

    @cached_property
    def _sees_all(self) -> bool:
        return all(map(self._study.sees_every_caller, self._subjects))

    @cached_property
    def _possible(self) -> list[Cite]:
        """Where production code or markup has its name, and nothing shows what is meant."""
        uses = (use for each in self._subjects for use in self._study.census(each).uses if not use.resolved)
        live = (each for each in uses if role_of(each.path) in ("code", "template") and each.kind != "comment")
        return [each for each in dict.fromkeys(each.cite for each in live) if not self._study.covers(each)]

    def goal(self) -> str:
        sentences = [self._who_calls(), self._what_they_get(), self._what_tests_claim(), *self._what_is_written()]
        if not (self._callers or self._tests or any(map(self._study.triggers.of, self._boundary))):
            maybe = f"No use of it is certain, but {count(len(self._possible), 'place')} may be one."
            sentences[0] = maybe if self._possible else "No caller or test is in sight to show what it must do."
        return " ".join(filter(None, sentences))

    def _who_calls(self) -> str:
        triggered = [each for each in self._boundary if self._study.triggers.of(each)]
        if not self._callers:
            if triggered:
                runs = "runs" if all(map(self._study.project.entries.of, triggered)) else "may run"
                return f"A framework {runs} it, as {listed(map(self._role, triggered))}."
            return "Only tests use it." if self._sees_all else "Tests use it, and production code may do so unseen."
        callers = [each for each in map(_caller_name, self._callers) if each.strip("`") not in self._banned]
        files = count(len({each.cite.path for each in self._callers}), "file")
        bound = "at least " * (not self._sees_all)
        return f"It serves {listed(callers, 3)} ({bound}{count(len(self._callers), 'use')} in {files})."

    def _role(self, function: Function) -> str:
        entry = self._study.project.entries.of(function)
        if entry:
            return entry.label
        if self._study.triggers.templates(function):
            return "a value in templates"
        return f"a hook of {ticked(function.owner.name)}" if function.owner else "a callback"

    def _what_they_get(self) -> str:
        if not self._is_one_function:
            used = [each.name for each in self._boundary if each.name and each.role != "constructor"]
            return f"They use {names(used, 6)}." if used else ""
        function = self._boundary[0]
        if not any(each.call or function.role == "getter" for each in self._study.outside(function)):
            return ""
        supplied = [each.name for each in self._supplied(function)]
        giving = f"supply {names(supplied, 6)}, and " if supplied else ""
        return f"They {giving}{_uses(self._reading(function), function)}."

    def _what_tests_claim(self) -> str:
        return f"{count(len(self._cases), 'test')} {'pins' if len(self._cases) == 1 else 'pin'} it." * bool(self._cases)

    def _what_is_written(self) -> Iterator[str]:
        for label, line in self._ticket_lines():
            yield f"Issue {label} says: “{line}”" * self._is_clean(line)
        if (said := self._description()) and self._is_clean(said[0]):
            yield f"Its own description, the weakest evidence: “{said[0]}”"

    def _ticket_lines(self) -> Iterator[tuple[str, str]]:
        """The sentence of each issue that names the target, or else its title."""
        word = re.compile(rf"\b{re.escape(self._study.target.name.rpartition('.')[2])}\b")
        for ticket in self._study.tickets[:3]:
            sentences = [each for each in re.split(r"(?<=[.!?]) |\n", ticket.text[:20_000]) if each.strip()]
            if chosen := next(filter(word.search, sentences), sentences[0] if sentences else ""):
                yield ticket.label, shortened(chosen, _LONGEST_SENTENCE)

    def _description(self) -> tuple[str, Cite] | None:
        definition, module = self._study.target.definition, self._study.target.module
        start = min(each.line for each in (definition, *definition.decorators)) if definition else 1
        above = module.source[max(0, module.offset_of(start) - 2000) : module.offset_of(start)].decode(errors="replace")
        inside = (definition or module.main).text[:2000]
        found = re.match(r'(?s)(?:(?:async |class |def )[^"]*?:\s*)?"""\s*(.+?)(?:"""|\n\s*\n)', inside)
        found = found or re.search(r"(?s)/\*\*((?:(?!\*/).)+?)(?:\n\s*\*\s*(?:\n|@)(?:(?!\*/).)*)?\*/\s*$", above)
        text = re.sub(r"(?m)^\s*\* ?", "", found[1]) if found else ""
        first = re.split(r"(?<=[a-z)]\.)\s", text.strip())[0]
        return (shortened(first, _LONGEST_SENTENCE), Cite(module.path, start)) if first else None

    def _is_clean(self, text: str) -> bool:
        """Free of interior names. An ordinary word that a local variable happens to bear is none."""
        words = re.findall(r"\w+", text)
        return not any(each in self._banned and not (each.isalpha() and each.islower()) for each in words)

    def _supplied(self, function: Function) -> list[Input]:
        inputs = Inputs(self._study, function)
        kept = (each for each in inputs.all if each.node not in self._cut)
        return [each for each in kept if any(given.how == "passed" for _, given in inputs.outside(each))]

    def _reading(self, function: Function) -> Reading:
        sites = self._study.outside(function)
        merged = Reading()
        for site in [each for each in sites if not each.is_test] or sites:
            if site.call or has_result(function):
                merged |= self._study.reading(site, function)
        return merged

    def evidence(self) -> tuple[Evidence, ...]:
        return (*self._caller_evidence(), *self._test_evidence(), *self._other_evidence())

    def _caller_evidence(self) -> Iterator[Evidence]:
        groups: dict[str, list[Cite]] = {}
        for function in self._boundary[:_MOST_BOUNDARIES]:
            if places := self._study.triggers.of(function):
                groups.setdefault("Ties it to the framework that runs it.", []).extend(places)
            for site in (each for each in self._study.outside(function) if not each.is_test):
                groups.setdefault(self._describe(site, function), []).append(site.cite)
        ranked = sorted(groups.items(), key=lambda each: -len(each[1]))
        most = 4 if self._is_one_function else _MOST_BOUNDARIES
        yield from (Evidence("Caller", tuple(dict.fromkeys(places)), text) for text, places in ranked[:most])
        if rest := [place for _, places in ranked[most:] for place in places]:
            yield Evidence("Caller", tuple(dict.fromkeys(rest)), "Use it in other ways.")
        if not groups and self._callers:
            yield Evidence("Caller", tuple(dict.fromkeys(each.cite for each in self._callers)), "Uses it.")
        elif not groups and self._possible:
            yield Evidence("Caller", tuple(self._possible), "Has its name, and may use it.")

    def _describe(self, site: Site, function: Function) -> str:
        if not self._is_one_function:
            return "Constructs it." if function.role == "constructor" else f"Uses {ticked(name_of(function))}."
        if site.call is None and function.role != "getter":
            return "Hands it on as a value."
        inputs = Inputs(self._study, function)
        passed = [each.name for each in inputs.all if inputs.given(site, each).how == "passed"]
        reading = self._study.reading(site, function)
        uses = _uses(reading, function, "s")
        return f"Passes {names(passed, 6)}; {uses}." if passed else f"{uses[0].upper()}{uses[1:]}."

    def _test_evidence(self) -> Iterator[Evidence]:
        if self._cases:
            assertions = sum(len(each.assertions) for each in self._cases)
            text = f"{count(len(self._cases), 'case')} with {count(assertions, 'assertion')}."
            yield Evidence("Test", cites(each.node for each in self._cases), text)
        elif self._tests:
            yield Evidence("Test", cites(each.node for each in self._tests), "Test code uses it outside any case.")

    def _other_evidence(self) -> Iterator[Evidence]:
        study, definition = self._study, self._study.target.definition
        yield from self._type_evidence()
        yield from (Evidence("Issue", (), f"{label}: “{line}”") for label, line in self._ticket_lines())
        if docs := [
            place
            for each in self._subjects
            for place in study.census(each).files("docs")
            if self._is_about(each, place)
        ]:
            yield Evidence("Docs", tuple(dict.fromkeys(docs)), "Names it.")
        if definition is not None:
            gap = study.gap(definition)
            text = f"Incomplete: {gap.reason}." if gap else "Complete: every mention in every file is accounted for."
            yield Evidence("Census", (gap.place,) if gap else (), text)

    def _is_about(self, definition: Definition, docs: Cite) -> bool:
        """The docs may use a plain word, or name another class's method."""
        files, is_compound = self._study.code.files, is_distinctive(getattr(definition, "name", ""))
        if owner := owner_of(definition):
            near = files.content(docs.path) if is_compound else files.line(docs.path, docs.line).encode()
            return owner.name.encode() in near
        return isinstance(definition, Class) or is_compound

    def _type_evidence(self) -> Iterator[Evidence]:
        for function in self._boundary if self._is_one_function else ():
            declared = [(ticked(each.name) if each.name else "an input", each.type) for each in function.parameters]
            for role, ref in (*declared, ("the result", function.returns)):
                found = self._study.project.types.resolve(ref, function.home).cls
                if found and not self._study.is_inside(found):
                    yield Evidence("Type", (cite(found),), f"{ticked(found.name)} gives the shape of {role}.")

    def path(self) -> tuple[str, ...]:
        steps = [step for each in self._boundary[:_MOST_BOUNDARIES] for step in self._steps(each)]
        steps += [each for each in self._tested_claims() if self._is_clean(each)][:_MOST_STATED_CASES]
        if len(self._boundary) > _MOST_BOUNDARIES:
            steps.append(f"{names((each.name for each in self._boundary[_MOST_BOUNDARIES:]), 8)} stay callable.")
        return tuple(dict.fromkeys(steps)) or ("None can be stated: nothing that was traced shows what must be true.",)

    def _steps(self, function: Function) -> Iterator[str]:
        if not self._study.outside(function):
            step = f"It keeps the signature and the outcome that a framework expects of {self._role(function)}."
            yield from [step] * bool(self._study.triggers.of(function))
            return
        accepts, result = self._accepts(function), _promise(self._reading(function), function)
        if not any(each.call for each in self._study.outside(function)) and function.role != "getter":
            result = "it keeps the signature and the outcome that those who are handed it expect"
        if self._is_one_function:
            yield from [f"It accepts {accepts}."] * bool(accepts)
            yield f"{result[0].upper()}{result[1:]}."
        else:
            label = function.owner.name if function.role == "constructor" and function.owner else name_of(function)
            yield f"{ticked(label)}{f' accepts {accepts};' if accepts else ':'} {result}."
        handled: dict[str, Catch] = {}
        for throw in (each for holder in (function, *self._study.helpers) for each in throws_in(holder)):
            handled |= {each.error: each for each in catches(self._study, function, throw) if each.error}
        for error, catch in handled.items():
            who = "a test expects" if catch.is_test else "a caller handles"
            yield f"A failure surfaces as {ticked(error)}, which {who}."

    def _accepts(self, function: Function) -> str:
        inputs = Inputs(self._study, function)
        described = []
        for each in self._supplied(function):
            supplies = [given for site, given in inputs.outside(each) if given.how != "hidden"]
            values = [given.value.text if given.value and given.value.form != "present" else None for given in supplies]
            choices = list(dict.fromkeys(values))
            notes = ["optional"] * any(given.how == "omitted" for given in supplies)
            if None not in choices and 1 < len(choices) <= 4:
                notes.append(names(choices, joint="or"))
            described.append(ticked(each.name) + f" ({'; '.join(notes)})" * bool(notes))
        return listed(described, 8)

    def _tested_claims(self) -> Iterator[str]:
        for case in self._cases:
            calls = [each.call for each in self._tests if each.call and case.function.holds(each.node)]
            example = next(filter(None, (_example(each, calls, self._is_one_function) for each in case.assertions)), "")
            is_title = case.claim.replace(" ", "_") not in self._study.target.name
            is_sentence = is_title and case.claim.count(" ") > 1 and not (example and case.node is case.function)
            if is_sentence:
                yield f"As a test has it: “{shortened(case.claim, _LONGEST_SENTENCE)}”."
            elif example:
                yield example


def _example(assertion: Assertion, calls: Sequence[Call], is_only_function: bool) -> str:
    """The assertion as a claim, if it pins the result for arguments that are written out."""
    operands = assertion.operands
    is_equality = _EQUALITY.fullmatch(assertion.matcher) is not None and len(operands) > 1
    if not (operands and (is_equality or assertion.matcher in _STATES)):
        return ""
    subject = inner = operands[0]
    while isinstance(inner, Field | Index):
        inner = inner.owner
    made = inner.variable.definitions if isinstance(inner, Name) and inner.variable else ()
    call = made[0].node.value if len(made) == 1 and isinstance(made[0].node, Assign) and not made[0].steps else inner
    if not isinstance(call, Call) or call not in calls:
        return ""
    written = [*call.args, *call.named, *operands[1:2]]
    arguments = ", ".join(each.text for each in (*call.args, *call.named))
    if any(name.variable and not name.variable.is_top_level for each in written for name in each.find(Name)):
        return ""
    if len(arguments) > _LONGEST_EXAMPLE or (is_equality and len(operands[1].text) > _LONGEST_EXAMPLE):
        return ""
    part = subject.module.source[inner.end : subject.end].decode(errors="replace")
    expected = ticked(operands[1].text) if is_equality else _STATES[assertion.matcher]
    given = f"Given {ticked(arguments)}" if arguments else "With no input"
    given += "" if is_only_function else f" to {ticked(call.name)}"
    return f"{given}, the result{f'’s {ticked(part)}' if part else ''} is {expected}."


def _caller_name(site: Site) -> str:
    function = runner(site.node)
    while not function.name and function is not function.home.main:
        registration = function.parent
        if isinstance(registration, Call) and registration.args and isinstance(registration.args[0], Constant):
            return ticked(registration.args[0].value)
        function = function.scope
    return ticked(function.qualified_name or function.home.path)


def _uses(reading: Reading, function: Function, ending: str = "") -> str:
    """What is done with the result. `ending` makes the verbs singular."""
    if function.role == "constructor":
        return f"keep{ending} the object"
    clauses = [f"read{ending} {names(map(_field_name, reading.fields), 6)}"] * bool(reading.fields)
    clauses += [f"call{ending} {names(reading.methods)}"] * bool(reading.methods)
    for way in reading.ways:
        verb, _, particle = way.partition(" ")
        verb += ending and ("es" if verb.endswith(("s", "h")) else "s")
        thing = "it" if clauses else "the result"
        clauses.append(f"{verb} {thing} on" if particle == "on" else " ".join(filter(None, (verb, particle, thing))))
    return listed(clauses, 6) or f"use{ending} no result"


def _field_name(step: object) -> str:
    return f"[{step}]" if isinstance(step, int) else str(step)


def _promise(reading: Reading, function: Function) -> str:
    if function.role == "constructor":
        return "it gives a usable object"
    own_methods = (each for each in reading.methods if each not in function.home.lane.methods)
    members = [*map(_field_name, reading.fields), *(f"{each}()" for each in own_methods)]
    clauses = [f"has {names(members, 8)}"] * bool(members) + [
        _PROMISES[way] for way in reading.ways if way in _PROMISES
    ]
    is_whole = bool(reading.ways.keys() & {"pass on", "return", "compare"}) or (bool(reading) and not clauses)
    clauses += ["is used whole, so any of it may be observed"] * is_whole
    return (
        f"the result {listed(clauses)}"
        if clauses
        else "it has the effect for which it is called: no call in sight uses a result"
    )
