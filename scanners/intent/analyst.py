"""Classifies every construct of a target, and puts the report together."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from scanners.index.symbols import Cite, cite
from scanners.intent import budget
from scanners.intent.contract import Contract, interior_names
from scanners.intent.control import Control
from scanners.intent.flags import Flags
from scanners.intent.inputs import Inputs
from scanners.intent.model import WITHOUT_EVIDENCE, Construct, Intent, unknown
from scanners.intent.results import result_parts
from scanners.intent.structure import class_parts, function_part, shared_helper_part
from scanners.intent.study import Part, Study
from scanners.intent.suspects import suspect_parts
from scanners.intent.target import name_of
from scanners.intent.waste import wasted_parts
from scanners.lanes.tree import Class, Function


def report_on(study: Study) -> Intent:
    parts, definition = classify(study), study.target.definition
    banned = interior_names(study)
    contract = Contract(study, parts, banned)
    verdict, expectation = budget.verdict(study, parts)
    return Intent(
        target=str(study.target),
        place=cite(definition) if definition else Cite(study.target.module.path),
        goal=contract.goal(),
        evidence=contract.evidence(),
        path=contract.path(),
        budget=budget.budget(study, parts),
        constructs=tuple(
            Construct(each.name, each.kind, cite(each.node), _holder(study, each), each.judgement) for each in parts
        ),
        verdict=verdict,
        expectation=expectation,
        banned_vocabulary=tuple(banned),
    )


def classify(study: Study) -> list[Part]:
    flags, definition = Flags(study), study.target.definition
    parts = [part for function in study.functions for part in _function_parts(study, function, flags)]
    classes = study.target.module.classes if definition is None else [definition]
    for each in classes:
        parts += class_parts(study, each) if isinstance(each, Class) and each.form == "class" else ()
    parts += [shared_helper_part(study, each) for each in study.shared_helpers]
    return [_cited_from_outside(study, each) for each in (*parts, *flags.parts())]


def _cited_from_outside(study: Study, part: Part) -> Part:
    """Cite or downgrade."""
    judgement = part.judgement
    if judgement.tag != "ESSENTIAL":
        return part
    outside = tuple(each for each in judgement.cites if not study.covers(each))
    return replace(part, judgement=replace(judgement, cites=outside) if outside else WITHOUT_EVIDENCE)


def _function_parts(study: Study, function: Function, flags: Flags) -> Iterator[Part]:
    whole = function_part(study, function)
    yield from filter(None, [whole])
    inputs, fields = Inputs(study, function), list(result_parts(study, function))
    unread = [node for each in fields if each.judgement.tag == "ACCIDENTAL" for node in each.removes]
    control = Control(study, inputs, flags, unread)
    for part in (
        *inputs.parts.values(),
        *fields,
        *control.parts(),
        *suspect_parts(study, function),
        *wasted_parts(study, function),
    ):
        if whole and whole.kind != "layer" and whole.judgement.tag == "ACCIDENTAL":
            yield replace(part, judgement=replace(whole.judgement, reason="Nothing calls the function that holds it."))
        elif function.damaged and part.judgement.tag == "ACCIDENTAL":
            yield replace(part, judgement=unknown("Its function could not be parsed in full."))
        else:
            yield part


def _holder(study: Study, part: Part) -> str:
    """Empty for what lies directly in the target."""
    holders = (each for each in part.node.ancestors() if each in study.functions or isinstance(each, Class))
    holder = next(holders, None)
    is_named = (
        isinstance(holder, Function | Class) and holder is not study.target.definition and study.is_inside(holder)
    )
    return name_of(holder) if is_named and isinstance(holder, Function | Class) else ""
