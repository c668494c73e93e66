"""What a test reads and asserts, as far as its own text shows."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from scanners.index.symbols import Cite
from scanners.intent.cases import Assertion, Case
from scanners.intent.vocabulary import LOGGING
from scanners.lanes.tree import (
    Assign,
    Call,
    Cast,
    Constant,
    Field,
    Function,
    Index,
    Name,
    Node,
    Pair,
    Step,
    This,
    Try,
)
from scanners.resolve.bodies import results_of
from scanners.resolve.flow import is_tested
from scanners.resolve.variables import step_of

_COUNTING = re.compile(r"Called(?:Times|Once)$|_once$|NumQueries$|num_queries$")
_COUNTING_TOO = re.compile(r"_once_with$|Called(?:Exactly)?OnceWith$")
_COUNT = re.compile(
    r"\b(?:call_count|await_count|callCount|calledOnce)\b|\bcalls\.length\b|len\([\w.]*(?:calls|call_args_list)\)"
)
_CALL_ORDER = re.compile(r"has_calls$|Nth(?:Called|Returned)|Called(?:Before|After)|invocationCallOrder|mock_calls")
_LOG = re.compile(
    r"(?i)caplog|assert(?:No)?Logs|\b(?:mock_?)?(?:logger|logging|console)(?:_?mock|_?spy)?\b|\b(?:log|warn)_?(?:spy|mock)\b|mock_?log\b"
)
_PATCHING = re.compile(r"patch|spyOn|setattr|stub")
MEMBERSHIP = ("in", "not in", "assertIn", "assertNotIn")


@dataclass(frozen=True)
class Objection:
    what: str  # A noun phrase.
    why: str
    is_whole: bool = True  # The assertion pins nothing else.
    cites: tuple[Cite, ...] = ()

    @property
    def behavior(self) -> str:
        return f"{self.what[0].upper()}{self.what[1:]}: {self.why}"


def words_in(node: Node) -> set[str]:
    """The names in it, with those in dotted strings such as a patch's target."""
    words = {each.id for each in node.find(Name)} | {each.name for each in node.find(Field)}
    texts = (each.value for each in node.find(Constant) if isinstance(each.value, str))
    return words | {text.rpartition(".")[2] for text in texts if " " not in text}


def reached_names(root: Node) -> Iterator[str]:
    """The names by which a test reaches into other code: not its own variables, nor the fields of its data."""
    for node in root.walk():
        if isinstance(node, Name) and _is_imported(node):
            yield node.id
        elif isinstance(node, Field) and (
            node.name.startswith(("_", "cache_")) or isinstance(node.owner, Cast) or _is_imported(node.owner)
        ):
            yield node.name
        elif isinstance(node, Call) and _PATCHING.search(node.callee.text):
            yield from (str(each.value).rpartition(".")[2] for each in node.args[:2] if isinstance(each, Constant))


def _is_imported(node: Node) -> bool:
    return isinstance(node, Name) and (node.variable is None or "import" in node.variable.sources)


def sources_of(use: Name | Field) -> list[Node]:
    """What a test's variable was given: in the test, by a fixture, or while setting up."""
    module = use.module
    if isinstance(use, Field):
        writes = (each.parent for each in module.mentions(use.name) if isinstance(use.owner, This))
        return [
            each.value for each in writes if isinstance(each, Assign) and each.value and each.target.text == use.text
        ]
    definitions = use.variable.definitions if use.variable else ()
    fixtures = [
        each for each in module.units if each.name == use.id and any(d.source == "parameter" for d in definitions)
    ]
    values = [each.node.value for each in definitions if isinstance(each.node, Assign) and each.node.value]
    return [*values, *(each for fixture in fixtures for each in results_of(fixture))]


def keys_read(assertion: Assertion) -> Iterator[Step]:
    for node in assertion.operands[0].walk() if assertion.operands else ():
        if isinstance(node, Field | Index):
            yield node.name if isinstance(node, Field) else step_of(node.key)
        elif isinstance(node, Call) and node.name == "get" and node.args:
            yield step_of(node.args[0])
        elif isinstance(node, Name) and node.variable:
            yield from (step for each in node.variable.definitions for step in each.steps)
    if assertion.matcher in (*MEMBERSHIP, "toHaveProperty"):
        yield from map(step_of, assertion.operands)


def texts_in(node: Node) -> list[str]:
    value = node.value if isinstance(node, Pair) else node
    texts = [each.value for each in value.find(Constant) if isinstance(each.value, str)]
    return texts or [node.text.strip("/^$")] * node.text.startswith("/")


def compared_texts(function: Function) -> Iterator[str]:
    for handler in (each for attempt in function.find(Try) for each in attempt.handlers):
        yield from (
            each.value
            for each in handler.find(Constant)
            if isinstance(each.value, str) and is_tested(each) and each.value
        )


def patches_for(assertion: Assertion, case: Case) -> list[Node]:
    """The decorators that made the mocks which the assertion names. The lowest makes the first parameter."""
    patches = [each for each in reversed(case.function.decorators) if "patch" in each.text.partition("(")[0]]
    used = {each.variable for each in assertion.node.find(Name)}
    pairs = zip(patches, case.function.parameters, strict=False)
    return [patch for patch, parameter in pairs if getattr(parameter.target, "variable", None) in used]


def on_logs(assertion: Assertion, origins: Sequence[Node], case: Case) -> Objection | None:
    sources = [*origins, *patches_for(assertion, case)]
    texts = [assertion.matcher, *(each.text for each in sources if not isinstance(each, Constant))]
    is_logged = any(_LOG.search(each) or LOGGING.match(each) for each in texts)
    return Objection("a log line", "no caller sees the logs.") if is_logged else None


def on_calls(assertion: Assertion) -> Objection | None:
    is_count = bool(_COUNTING.search(assertion.matcher) or _COUNT.search(assertion.node.text))
    is_count = is_count or (assertion.matcher == "toHaveLength" and assertion.operands[0].text.endswith(".calls"))
    if is_count or _COUNTING_TOO.search(assertion.matcher):
        return Objection("a call count", "how often a collaborator is called is method, not outcome.", bool(is_count))
    if _CALL_ORDER.search(assertion.matcher) or (assertion.operands and _CALL_ORDER.search(assertion.operands[0].text)):
        return Objection("the order of calls", "nothing outside depends on the order of its steps.")
    return None
