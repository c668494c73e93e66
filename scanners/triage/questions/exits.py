"""Why does it skip, refuse or return that? The exit that does, with the conditions that lead there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from http import HTTPStatus
from typing import Literal

from scanners.engine.code import Code
from scanners.lanes.tables import Walk
from scanners.lanes.tree import Block, Call, Class, Constant, Emit, Exit, Function, If, Loop, Node, Pair, Switch, This
from scanners.report.wording import count
from scanners.resolve.bodies import own_nodes
from scanners.resolve.flow import is_tested
from scanners.triage.anatomy import cites_of, guarded, guards
from scanners.triage.answer import Claim, Conclusion, part, quoted
from scanners.triage.evidence import Evidence
from scanners.triage.questions.calls import Step, steps_from
from scanners.triage.search import closeness
from scanners.usage.reading import reading_of

Outcome = Literal["skip", "refuse", "return"]

_ASKED: dict[Outcome, re.Pattern[str]] = {
    "refuse": re.compile(
        r"\b(?:refus|reject|rais|throw|fail|den[yi]|error|exception|abort|forbid|block|invalid|[45]\d\d\b)"
    ),
    "return": re.compile(r"\b(?:returns?|gives?|yields?|come back)\b"),
    "skip": re.compile(r"\b(?:skip|ignor|drop|omit|miss|exclud|filter|leaves? out|nothing|never|not\b|bail)|n't\b"),
}
_VALUES: dict[str, object] = {"none": None, "null": None, "nil": None, "undefined": None, "false": False, "true": True}
_STATUS_NAMES = {each.name.replace("_", ""): each.value for each in HTTPStatus if each.value >= 400}
_STATUS_NUMBER = re.compile(r"(?i)(?:\w*(?:http|status|or)_?)?([45]\d\d)(?:\.0|_[A-Z_]+)?")
_STATUS_AFFIX = re.compile(r"^HTTP(?:RESPONSE)?|^STATUS|_|(?<!SERVER_)(?<!SERVER)ERROR$|EXCEPTION$")
_VERBS: dict[Outcome, str] = {"skip": "skips", "refuse": "refuses", "return": "returns"}
_HELPER_DEPTH = 2


@dataclass(frozen=True)
class _Way:
    node: Node  # An exit, a call that ends a request, or the test of a filter.
    outcomes: frozenset[Outcome]
    status: int | None
    step: Step | None = None  # The call that leads to the helper which holds it.

    @property
    def depth(self) -> int:
        return self.step.depth if self.step else 0

    @property
    def binds_its_caller(self) -> bool:
        """What a helper returns is only a value to its caller, unless it gives up or states a status."""
        is_return = isinstance(self.node, Exit) and self.node.kind == "return"
        gives_up = self.depth == 1 and isinstance(self.node, Exit) and self.node.value is None
        return bool(self.status) or gives_up or (isinstance(self.node, Exit) and not is_return)

    @property
    def claim(self) -> Claim:
        inside = f"in `{self.step.name}`: " if self.step else ""
        is_filter = "skip" in self.outcomes and not isinstance(self.node, Exit)
        text = f"keeps only what passes {quoted(self.node.text)}" if is_filter else guarded(self.node)
        return Claim(inside + text, cites_of(self.node))


def explain_exits(evidence: Evidence, question: str) -> Conclusion | None:
    symbol, asked = evidence.symbol, re.sub(rf"\S*/\S*|[\w.]*\b{re.escape(evidence.symbol.name)}\b", "", question)
    if not (outcome := _outcome_in(asked)):
        return _explain_deed(evidence, asked)
    ways = list({each.node: each for each in _all_ways(evidence, outcome)}.values())
    fitting = [each for each in ways if outcome in each.outcomes]
    if outcome == "refuse" and all(each.step for each in fitting):  # It may refuse by returning early.
        fitting += [each for each in ways if "skip" in each.outcomes and each.step is None]
    exact, what = _naming_the_value(fitting, asked)
    chosen = exact or fitting
    others = part("Its other exits", [each.claim for each in ways if each not in chosen and each.step is None])
    if what and not exact:
        text = (
            f"No line of {evidence.title} was found that gives {what}; it may come from a library or from middleware."
        )
        parts = part("Where it refuses", [each.claim for each in fitting], leads=True)
        return Conclusion("no-conclusion", Claim(text, (symbol.cite,)), (*parts, *others))
    if not chosen:
        return None
    details = re.sub("|".join(rf"(?:{each.pattern})\w*" for each in _ASKED.values()), "", asked.lower())
    scores = closeness(details.replace(what.strip("`").lower(), ""), [each.claim.text for each in chosen])
    ranks = {each: score / (1 + each.depth) for each, score in zip(chosen, scores, strict=True)}
    chosen.sort(key=lambda each: (-ranks[each], each.depth, each.node.module.path != symbol.path))
    best, does = chosen[0].claim, f"{evidence.title} {f'gives {what}' if what else _VERBS[outcome]}"
    if len(chosen) == 1:
        return Conclusion("answered", Claim(f"{does} in one place that was found: {best.text}.", best.cites), others)
    places = count(len(chosen), "place") + ", counting its helpers" * any(each.step for each in chosen)
    text = f"{does} in {places}; {'the closest to the question' if ranks[chosen[0]] else 'the first'} is {best.text}."
    rest = part("The others", [each.claim for each in chosen[1:]], leads=True)
    return Conclusion("answered", Claim(text, best.cites), (*rest, *others))


def _explain_deed(evidence: Evidence, asked: str) -> Conclusion | None:
    """For "why does it redirect?": the calls that bear the question's verb, and that a condition leads to."""
    nodes = (node for each in evidence.functions for node in own_nodes(each))
    calls = [each for each in nodes if isinstance(each, Call) and guards(each) and not is_tested(each)]
    scores = closeness(asked, [each.name for each in calls])
    claims = [Claim(guarded(each), cites_of(each)) for each, score in zip(calls, scores, strict=True) if score]
    if not claims:
        return None
    text = f"In {evidence.title}, {count(len(claims), 'call')} may do that; the first is {claims[0].text}."
    return Conclusion("leads", Claim(text, claims[0].cites), part("The others", claims[1:], leads=True))


def exits_among(code: Code, functions: Sequence[Function], question: str) -> list[Claim]:
    """For a question that names nothing: where its leads do what it asks about."""
    outcome = _outcome_in(question)
    ways = (way for each in functions for way in _ways(code, each) if outcome in way.outcomes and guards(way.node))
    return [Claim(f"in `{way.node.scope.unit.name}`: {way.claim.text}", way.claim.cites) for way in ways]


def _outcome_in(asked: str) -> Outcome | None:
    if re.search(r"\b(?:[45]\d\d|error|raise|throw)\b", asked):
        return "refuse"
    said = {each: found.start() for each, pattern in _ASKED.items() if (found := pattern.search(asked.lower()))}
    return min(said, key=said.__getitem__) if said else None


def _all_ways(evidence: Evidence, outcome: Outcome) -> Iterator[_Way]:
    """Its own; and where a helper, a decorator or middleware throws or skips for it."""
    code = evidence.code
    for function in evidence.functions:
        yield from _ways(code, function)
    for step in steps_from(code, evidence.functions, _HELPER_DEPTH) if outcome != "return" else ():
        if not any(getattr(each, "kind", "") == "throw" for each in step.site.ancestors()):  # It only makes the error.
            inner = step.function.find(Function) if step.is_wrapper else [step.function]
            ways = (way for each in inner if each.loop is None for way in _ways(code, each, step))
            is_heeded = step.is_wrapper or "iterate over" in reading_of(code.project, step.site).ways
            yield from (way for way in ways if outcome in way.outcomes and (is_heeded or way.binds_its_caller))


def _naming_the_value(ways: list[_Way], asked: str) -> tuple[list[_Way], str]:
    """Those that give the status or the constant that the question names, and its name."""
    if status := re.search(r"\b[45]\d\d\b", asked):
        return [each for each in ways if each.status == int(status[0])], f"a {status[0]}"
    if word := re.search(rf"(?i)\breturns? `?({'|'.join(_VALUES)})\b", asked):
        values = ((each, each.node.value) for each in ways if isinstance(each.node, Exit))
        exact = [each for each, value in values if getattr(value, "value", value) is _VALUES[word[1].lower()]]
        return exact, f"`{word[1]}`" * bool(exact)  # Otherwise a computed result may be that value.
    return [], ""


def _ways(code: Code, function: Function, step: Step | None = None) -> Iterator[_Way]:
    for node in own_nodes(function):
        if isinstance(node, Exit) and (outcomes := _outcomes(node, function)):
            status = _status_of(code, node)
            yield _Way(node, frozenset(outcomes | ({"refuse"} if status else set())), status, step)
        elif isinstance(node, Call) and (status := _ends_the_request(node)):
            yield _Way(node, frozenset(["refuse"]), status, step)
        elif isinstance(node, If) and isinstance(node.then, Emit) and node.otherwise is None:
            yield _Way(node.test, frozenset(["skip"]), None, step)
        elif isinstance(node, Loop) and node.iteration and node.iteration.walk is Walk.FILTER:
            yield _Way(node.body, frozenset(["skip"]), None, step)


def _ends_the_request(call: Call) -> int | None:
    """The status of `abort(403)` or `get_object_or_404(…)`, where no exit states it."""
    if any(isinstance(each, Exit) for each in list(call.ancestors())[:3]):
        return None
    return _status_in(call) if isinstance(call.parent, Block) or _STATUS_NUMBER.fullmatch(call.name) else None


def _outcomes(node: Exit, function: Function) -> set[Outcome]:
    if node.kind == "throw":
        return {"refuse"}
    around = (each for each in node.ancestors() if isinstance(each, Loop | Switch))
    left = next((each for each in around if isinstance(each, Loop) or each.breakable), None)
    if node.kind == "break" and isinstance(left, Switch):
        return set()
    is_early, gives_little = bool(guards(node)), _gives_little(node)
    if node.kind != "return" or node.scope is not function:
        return {"skip"} if is_early and gives_little else set()
    if is_early and gives_little and getattr(node.value, "value", None) is False:
        return {"return", "skip", "refuse"}
    return {"return", "skip"} if is_early else {"return"}


def _gives_little(node: Node) -> bool:
    return isinstance(node, Exit) and (node.value is None or isinstance(node.value, Constant))


def _status_of(code: Code, node: Exit) -> int | None:
    """The failing HTTP status that its value states, or that the project's error which it throws does."""
    values = [each for each in code.project.flow.values(node.value) if type(each) is not Function] if node.value else []
    made = (code.project.calls.target(each) for each in values if isinstance(each, Call) and node.kind == "throw")
    errors = (each for each in made if isinstance(each, Function | Class))
    return next(filter(None, map(_status_in, (*values, *errors))), None)


def _is_sole_argument(node: Node, call: Node) -> bool:
    """As in `head :forbidden`."""
    is_bare = isinstance(call, Call) and isinstance(call.receiver, This | None) and list(call.args) == [node]
    return is_bare and isinstance(node, Constant)


def _status_in(value: Node) -> int | None:
    """As `404`, `HTTP_404_NOT_FOUND`, `Http404`, `NotFoundError` or `"NOT_FOUND"`."""
    for node in value.walk():
        if isinstance(node, Function) and node is not value and not isinstance(value, Class):
            break
        name = str(node.value if isinstance(node, Constant) else getattr(node, "id", "") or getattr(node, "name", ""))
        number = _STATUS_NUMBER.fullmatch(name)
        if number and int(number[1]) in _STATUS_NAMES.values():
            return int(number[1])
        is_status = isinstance(node.parent, Pair) and node.parent.name == "status" and node.parent.value is node
        is_named = name != name.lower() or isinstance(node, Call) or is_status or _is_sole_argument(node, value)
        if is_named and (status := _STATUS_NAMES.get(_STATUS_AFFIX.sub("", name.upper()))):
            return status
    return None
