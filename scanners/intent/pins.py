"""What a test's assertions pin, and whether anything outside the implementation depends on it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from scanners.index.symbols import Cite
from scanners.index.texts import LIVE
from scanners.intent.assertions import (
    MEMBERSHIP,
    Objection,
    compared_texts,
    keys_read,
    on_calls,
    on_logs,
    patches_for,
    reached_names,
    sources_of,
    texts_in,
    words_in,
)
from scanners.intent.cases import Assertion, Case, case_around
from scanners.intent.errors import catches, error_name, messages_of, throws_in
from scanners.intent.inputs import Inputs
from scanners.intent.model import Smell
from scanners.intent.study import Part, Study
from scanners.intent.values import Input
from scanners.intent.wording import ticked
from scanners.lanes.tables import Kind
from scanners.lanes.tree import (
    Assign,
    Call,
    Collection,
    Field,
    Function,
    Import,
    Index,
    Name,
    Node,
    Pair,
    This,
)
from scanners.resolve.variables import step_of
from scanners.usage.uses import Site

_MESSAGE = re.compile(r"\.message\b|\.args\b|\bstr\([\w.]*(?:value|exception|error|exc|err|\be)\)")
_EQUALITY = re.compile(
    r"==|assert(?:List|Sequence|Tuple|Dict)?Equals?|(?:resolves\.)?to(?:Be|Equal|StrictEqual|MatchObject)|deep\w*Equal"
)
_UNORDERED = re.compile(r"\b(?:sorted|set|Set|Counter|arrayContaining)\(|\.(?:sort|toSorted)\(")
_MATCHING = re.compile(r"[=!]=|\b(?:in|case)\s|(?i:includes|match|search|starts_?with|ends_?with|indexOf)\(")
_DEEPEST_ORIGIN = 4


class Pins:
    def __init__(self, study: Study, parts: Sequence[Part]) -> None:
        self._study, self._parts = study, parts
        self._cut = [each for each in parts if each.judgement.tag == "ACCIDENTAL"]
        self._interior = set(self._interior_names())
        self._entrances = {each.name: each for each in study.roots if each.name not in self._interior}
        self._entrances |= {each.owner.name: each for each in study.roots if each.owner and each.role == "constructor"}

    def _interior_names(self) -> Iterator[str]:
        """What a test can reach though no production code outside does."""
        study = self._study
        for function in (*study.functions, *study.shared_helpers):
            is_used = any(not each.is_test for each in study.outside(function))
            is_offered = function.is_public or function.name in function.home.exports
            is_private = function.name.startswith("_") and not function.is_public
            if function is not study.target.definition and (
                function in study.helpers or is_private or not (is_used or is_offered)
            ):
                yield function.name
        for node in (node for function in study.functions for node in function.walk()):
            is_own = isinstance(node, Field) and isinstance(node.owner, This)
            is_global = isinstance(node, Name) and node.variable is not None and node.variable.is_top_level
            name = node.text.rpartition(".")[2] if is_own or is_global else ""
            if (
                len(name) > 1
                and name.startswith("_")
                and not name.endswith("__")
                and name != study.target.name.rpartition(".")[2]
            ):
                yield name
        yield from (each.name for each in self._parts if each.kind == "cache")
        yield from ("cache_info",) * any(each.kind == "cache" for each in self._parts)

    def is_about_the_target(self, case: Case) -> bool:
        """It names the target or a part of it, itself or through a fixture or helper of its file."""
        module, definition = case.node.module, self._study.target.definition
        known = {*self._entrances, *self._interior, *([definition.name] if definition else [])} - {""}
        known |= {each.name for each in self._study.target.module.classes if definition is None}
        known |= {each.local for each in module.imports if self._imports_it(each)}
        shared = [each for each in module.units if not case_around(each.body) and not each.holds(case.node)]
        for unit in (each for each in shared if known & words_in(each)):
            stored = (each.target for each in unit.find(Assign) if isinstance(each.target, Field))
            known |= {unit.name, *(each.text.rpartition(".")[2] for each in stored)} - {""}
        words = words_in(case.function) | {word for each in self._origins(case.function) for word in words_in(each)}
        return bool(known & words) or any(self._is_requested(each, case) for each in self._study.roots)

    def _imports_it(self, node: Import) -> bool:
        found = self._study.project.names.imported(node) if node.member == "default" else None
        return node.member in self._entrances or any(found is each for each in self._study.roots)

    def _is_requested(self, function: Function, case: Case) -> bool:
        route = self._study.triggers.route(function)
        return bool(route) and f"/{route}" in case.node.text

    def _calls(self, node: Node) -> Iterator[tuple[Call, Function]]:
        for call in node.find(Call):
            found = self._entrances.get(call.name) or self._study.project.calls.callee(call)
            if found in self._study.roots and found is not None:
                yield call, found

    def _origins(self, node: Node) -> list[Node]:
        """The node, and the expressions whose values its variables were given."""
        found, level = [node], [node]
        for _ in range(_DEEPEST_ORIGIN):
            uses = (each for outer in level for each in outer.walk() if isinstance(each, Name | Field))
            level = list(dict.fromkeys(each for use in uses for each in sources_of(use) if each not in found))
            found += level
        return found

    def against_case(self, case: Case) -> Objection | None:
        """An objection that holds whatever the case asserts."""
        calls = list(self._calls(case.function))
        objections = [self._against_call(*each) for each in calls]
        if objections and all(objections):
            return objections[0]
        return None if calls else self.interior_in(case.function)

    def interior_in(self, *nodes: Node) -> Objection | None:
        named = sorted(self._interior & {word for each in nodes for word in reached_names(each)})
        return Objection(f"the interior name {ticked(named[0])}", "a rewrite need not have it.") if named else None

    def _against_call(self, call: Call, function: Function) -> Objection | None:
        """The call gives an accidental input a value that no caller gives."""
        inputs = Inputs(self._study, function)
        site = Site(call.callee, "resolved") if isinstance(call.callee, Name | Field) else None
        for each in inputs.all:
            part = next((part for part in self._cut if part.node is each.node), None)
            if site and part and part.judgement.smell is not Smell.UNREAD and self._departs(inputs, each, site):
                what = f"the accidental parameter {ticked(each.name)}"
                return Objection(what, part.judgement.reason, cites=part.judgement.cites)
        for part in (each for each in self._cut if site and each.kind == "branch" and function.holds(each.node)):
            live = {inputs.truth_at(part.node, each) for each in self._study.sites(function)}
            if site and None not in live and inputs.truth_at(part.node, site) not in (None, *live):
                return Objection(f"the accidental {part.name}", part.judgement.reason, cites=part.judgement.cites)
        return None

    def _departs(self, inputs: Inputs, wanted: Input, site: Site) -> bool:
        given, usual = inputs.given(site, wanted), inputs.only_value(wanted)
        is_usual = usual is not None and given.value is not None and given.value.identity == usual.identity
        return given.how != "hidden" and not is_usual and (given.how == "passed" or usual is not None)

    def against(self, assertion: Assertion, case: Case) -> Objection | None:
        subjects = assertion.operands[1:2] if assertion.matcher in MEMBERSHIP else assertion.operands[:1]
        origins = [each for operand in subjects for each in self._origins(operand)]
        calls = [each for origin in origins for each in self._calls(origin)]
        objections = [self._against_call(*each) for each in calls]
        if objections and all(objections):
            return objections[0]
        return (
            self._on_interior(assertion, origins, case)
            or on_logs(assertion, origins, case)
            or on_calls(assertion)
            or self._on_message(assertion, case)
            or (self._on_field(assertion) or self._on_order(assertion, calls[0][1]) if calls else None)
        )

    def _on_interior(self, assertion: Assertion, origins: Sequence[Node], case: Case) -> Objection | None:
        sources = [assertion.node, *(each for each in origins if not any(self._calls(each)))]
        return self.interior_in(*sources, *patches_for(assertion, case))

    def _on_message(self, assertion: Assertion, case: Case) -> Objection | None:
        if not (assertion.expects_an_error or _MESSAGE.search(assertion.node.text)):
            return None
        operands = assertion.operands[1:] if assertion.expects_an_error else assertion.operands
        texts = [text for each in operands if not any(self._calls(each)) for text in texts_in(each)]
        if not texts or any(map(self._is_matched_elsewhere, texts)):
            return None
        what, why = "an exact error message", "no caller matches its text."
        return Objection(what, why, is_whole=not (assertion.expects_an_error and self._error_is_needed(case)))

    def _is_matched_elsewhere(self, message: str) -> bool:
        """Whether a string outside the implementation holds the message, or is a part of it that a caller looks for."""
        study, files = self._study, self._study.code.files
        callers = [site.node.scope for root in study.roots for site in study.outside(root) if not site.is_test]
        if any(text in message or message in text for each in callers for text in compared_texts(each)):
            return True
        others = (path for path in files.containing(message, *LIVE) if path not in study.ignored)
        places = ((path, line) for path in others for _, line in files.occurrences(message, path))
        lines = (files.line(path, line) for path, line in places if path != study.target.module.path)
        return " " in message and any(map(_MATCHING.search, lines))

    def _error_is_needed(self, case: Case) -> bool:
        words = words_in(case.function)
        for function in self._study.functions:
            throws = throws_in(function)
            named = [
                each
                for each in throws
                if error_name(each) in words or set(messages_of(each)) & set(messages_of(case.function))
            ]
            if any(any(catches(self._study, function, each)) for each in named):
                return True
        return False

    def _on_field(self, assertion: Assertion) -> Objection | None:
        read = set(keys_read(assertion))
        expected = {each.name for operand in assertion.operands[1:] for each in operand.find(Pair)}
        for part in (each for each in self._cut if each.kind == "field"):
            is_read = part.name in {f"result[{each}]" if isinstance(each, int) else each for each in read}
            if is_read or part.name in expected:
                what = f"the unread field {ticked(part.name)}"
                return Objection(what, part.judgement.reason, is_read or len(expected) == 1, part.judgement.cites)
        return None

    def _on_order(self, assertion: Assertion, function: Function) -> Objection | None:
        study, operands = self._study, assertion.operands
        if len(operands) < 2 or not _EQUALITY.fullmatch(assertion.matcher):
            return None
        subject, expected = operands[:2]
        is_about_order = bool(_UNORDERED.search(expected.text)) and subject.text in expected.text
        is_about_order |= isinstance(subject, Index) and isinstance(step_of(subject.key), int)
        is_sequence = isinstance(expected, Collection) and expected.kind is Kind.LIST and len(expected.items) > 1
        if _UNORDERED.search(subject.text) or not (is_about_order or is_sequence):
            return None
        sites = study.sites(function)
        if not sites or study.gap(function) or not all(study.reading(each, function).ignores_order for each in sites):
            return None
        why = "callers only search, count or sort the result."
        return Objection("the order of the result", why, is_about_order, tuple(each.cite for each in sites))

    def support(self, case: Case) -> tuple[str, tuple[Cite, ...]]:
        """Why a case without objections stays."""
        words, study = words_in(case.function), self._study
        functions = [function for _, function in self._calls(case.function)] or study.roots
        keys = {key for each in case.assertions for key in keys_read(each)}
        needed = [each for each in self._parts if each.judgement.tag == "ESSENTIAL" and not each.judgement.by_flow]
        if field := next((each for each in needed if each.kind == "field" and each.name in keys), None):
            return f"It pins the field {ticked(field.name)}. {field.judgement.reason}", field.judgement.cites
        if any(each.expects_an_error for each in case.assertions):
            throws = (
                (each, throw) for each in study.functions for throw in throws_in(each) if error_name(throw) in words
            )
            for catch in (catch for function, throw in throws for catch in catches(study, function, throw)):
                return f"It pins {ticked(catch.error)}, which other code depends on.", (
                    Cite(catch.node.module.path, catch.node.line),
                )
        elif observer := next(filter(None, map(study.observer, functions)), None):
            return f"It pins {observer.outcome}.", observer.cites
        return "Nothing shows that what it pins is accidental, and what is unknown is preserved.", ()
