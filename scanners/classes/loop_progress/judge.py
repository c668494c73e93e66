"""Judges RC-4: whether an input can really take the path that makes no progress."""

import re

from scanners.classes.loop_progress.stall import Stall
from scanners.cost.facts import Project
from scanners.index.patterns import matches
from scanners.lanes.normal import form_of, said_by
from scanners.lanes.quirks import Quirk
from scanners.lanes.tables import Op
from scanners.lanes.tree import Binary, Call, Class, Constant, Field, Index, Member, Name, Node, Pair, Parameter
from scanners.resolve.flow import conditions
from scanners.resolve.frames import Value
from scanners.resolve.library import number_in
from scanners.size.evidence import Origin
from scanners.size.validators import Constraint, constraints
from scanners.verdict.candidate import quote
from scanners.verdict.judgement import Judgement, where
from scanners.verdict.reasons import Cause, Link

_LOWER_BOUND = r"(?i)\b(gt|ge|gte|min|min_value|minimum|range)\b|positive"
_FROM_ZERO = r"(?i)\b(range\()?(ge|gte|min|min_value|minimum|range)\W{1,3}0\b|PositiveOrZero"
_MOST_STEPS = 40


def judge(stall: Stall, project: Project) -> Judgement:
    judgement = Judgement(is_grave=True, is_about_input=True)
    if stall.doubt:
        judgement.doubt(Link.SHAPE, stall.doubt)
    if stall.is_cut_short:
        return judgement.close(Cause.UNTRACED, f"the loop has too many paths to try them all ({where(stall.evidence)})")
    judgement.cite("operation", stall.evidence)
    if stall.text is not None:
        return _judge_text(stall.text, judgement, project)
    if stall.input is None:
        return judgement
    origin = stall.input
    while isinstance(origin, Call) and origin.receiver and not origin.args and not project.library.use(origin):
        origin = origin.receiver  # A conversion, such as a date's ordinal, is as free as what it converts.
    if stall.needs_zero and (quotient := _rounded_quotient(origin, project)) and not _lower_bound(origin, project):
        return judgement.doubt(Link.SIZE, f"that {quote(quotient)} can round down to zero")
    size = project.sizes.of(origin)
    if size.origin is Origin.CODE:
        return judgement.close(Cause.BY_CODE, f"{quote(stall.input)} is set by the code", size.place)
    is_difference = isinstance(origin, Binary) and origin.op == "-"  # Bounds on its parts do not bound it.
    if not is_difference and (check := _lower_bound(stall.input, project)):
        if stall.needs_zero:
            return judgement.close(Cause.GUARDED, f"{quote(stall.input)} is checked first", check)
        judgement.doubt(
            Link.CONTROL, f"that the check of {quote(stall.input)} lets through a value that misses the end"
        )
        return judgement
    is_sent = (size.origin is Origin.DATA and not size.stored) or size.origin is Origin.CAPPED
    if is_sent and size.place is not None and not size.indirect:
        judgement.summary = f"{quote(stall.input)} comes from outside with no lower bound ({where(size.place)})"
        return judgement.cite("source", size.place, size.why)
    if size.stored and size.origin is Origin.PER_ELEMENT:
        judgement.doubt(Link.SIZE, f"that {quote(stall.input)} can be stored as zero")
        return judgement
    if size.origin is Origin.CALLER and project.options.assume_reachable and stall.needs_zero and not size.indirect:
        judgement.doubt(Link.SIZE, f"that a caller can make {quote(stall.input)} zero")
        return judgement
    if size.origin >= Origin.UNKNOWN and stall.needs_zero and _moves_a_date(stall.evidence, project):
        # How often something recurs is nearly always a setting, though few settings can be traced.
        return judgement.doubt(Link.SIZE, f"that {quote(stall.input)} can be set to zero")
    return judgement.close(Cause.NOT_SUPPLIED, f"no user or row was seen to set {quote(stall.input)}")


def _moves_a_date(step: Node, project: Project) -> bool:
    values = (value for part in step.walk() for value in project.flow.values(part))
    calls = (call for each in values for call in each.find(Call))
    quirks = (Quirk.SPAN, Quirk.SETS_PART, Quirk.IN_PLACE)
    return any(project.library.quirk(each) in quirks or project.library.does(each, Op.PLUS, Op.ADD) for each in calls)


def _rounded_quotient(step: Node, project: Project) -> Binary | None:
    """`len(rows) // parts`, which is zero for few rows."""
    for value in project.flow.values(step):
        is_floored = (
            isinstance(value, Call) and matches("(?i)^(floor|trunc|int|round)$", value.name) and len(value.args) == 1
        )
        inner = value.args[0] if isinstance(value, Call) and is_floored else value
        if isinstance(inner, Binary) and inner.op in ("/", "//") and project.library.measured(inner.left):
            return inner if is_floored or inner.op == "//" or inner.module.lane.overloads else None
    return None


def _judge_text(text: Node, judgement: Judgement, project: Project) -> Judgement:
    size = project.sizes.of(text)
    if size.origin is Origin.CODE:
        return judgement.close(Cause.BY_CODE, f"{quote(text)} is set by the code", size.place)
    if size.origin is Origin.UNKNOWN:
        judgement.doubt(Link.SIZE, f"that {quote(text)} can end before the mark that the loop waits for")
    return judgement.cite("source", size.place, size.why)


def _is_positive(constraint: Constraint) -> bool:
    excludes_zero = number_in(constraint.value) != 0 or constraint.name == "gt"
    return matches(rf"{_LOWER_BOUND}|greater", constraint.name) and excludes_zero


def _sets_least(rule: Pair) -> bool:
    said = _declared(rule.value)
    return matches(rf"{_LOWER_BOUND}|between", said) and "min:0" not in said


def _declared(declaration: Node) -> str:
    """The validators that a declaration names, with their arguments."""
    parts = (each for each in declaration.walk() if isinstance(each, Name | Field | Constant))
    words = (said_by(each) for each in parts if each is not getattr(declaration, "target", None))
    return " ".join((*words, getattr(getattr(declaration, "type", None), "name", "")))


def _lower_bound(step: Node, project: Project) -> Node | None:
    """A test, clamp or validator that the step passes on its way to the loop."""
    trail, seen = [Value(step)], {Value(step)}
    for value in trail:
        node = value.node
        is_rounded_up = isinstance(node, Call) and node.name.lower().startswith("ceil")
        is_one_more = isinstance(node, Binary) and node.op == "+" and (number_in(node.right) or 0) >= 1
        if project.library.does(node, Op.MAX) or is_rounded_up or is_one_more:
            return node
        for test, truth in conditions(node):
            left, op, right = project.library.comparison(test) or (test, "", test)
            is_about = form_of(node) in (form_of(left), form_of(right)) and not test.holds(node)
            is_floor = form_of(left) == form_of(node) and op.startswith(">" if truth else "<") and number_in(right)
            if is_about and (not op or number_in(right) in (0, 1) or is_floor):
                return test
        if isinstance(node, Index) and isinstance(node.key, Constant):
            rules = (each for schema in project.entries.validators(node) for each in schema.find(Pair))
            if rule := next((each for each in rules if each.name == node.key.value and _sets_least(each)), None):
                return rule
        schemas = [*project.entries.schemas(node, value.steps)] if value.steps else []
        forms = list(project.sizes.origins.form_classes(value)) if value.steps else []
        schemas += [(form, value.steps[1:]) for form in forms]
        if (parsing := project.library.does(node, Op.VALIDATE)) and parsing.subject:
            schemas += [(parsing.subject, value.steps), (parsing.subject, value.steps[1:] or value.steps)]
        if least := next(
            (each for schema in schemas for each in constraints(*schema, project) if _is_positive(each)), None
        ):
            return least.place
        owner = project.types.stated(node).cls
        fields = [each for each in value.steps if each not in node.module.lane.frameworks.validated]
        declared = project.names.member(owner, str(fields[0])) if owner and fields else node
        if isinstance(declared, Member | Parameter) and matches(
            _LOWER_BOUND, re.sub(_FROM_ZERO, "", _declared(declared))
        ):
            return declared
        if owner and fields and isinstance(declared, Member) and matches(_FROM_ZERO, _declared(declared)):
            return None
        parts = () if isinstance(node, Class) else node.children()  # A bound on one field says nothing of another.
        onward = project.provenance.upstream(value) or [Value(each) for each in parts if each]
        trail.extend(each for each in onward if each not in seen and len(seen) < _MOST_STEPS)
        seen.update(onward)
    return None
