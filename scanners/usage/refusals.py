"""Reads a refusal, and what the test that leads to it asks of a caller."""

from collections.abc import Sequence
from enum import Enum, auto

from scanners.lanes.serving import Access
from scanners.lanes.tree import Binary, Call, Exit, If, Node, Switch
from scanners.resolve.flow import Flow
from scanners.usage import login_words as words
from scanners.usage.conditions import name_of, needed, outside_branches, reads_only_settings, subject_of
from scanners.usage.login_words import spaced


class Role(Enum):
    HANDLER = auto()  # It has work of its own, so a refusal counts only where it is about the caller.
    MIDDLEWARE = auto()
    PREDICATE = auto()  # It refuses by giving a false value.


def asked_by_result(value: Node, flow: Flow) -> Access:
    needs = list(needed(value, True, flow))
    if any(map(words.ADMIN.search, needs)):
        return Access.ADMIN
    if any(words.THE_USER.search(each) or words.ABOUT_LOGIN.search(each) for each in needs):
        return Access.LOGIN
    is_test = isinstance(value, Binary) and words.ABOUT_IDENTITY.search(subject_of(value, flow))
    return Access.UNKNOWN if is_test else Access.OPEN


def asked_by_gate(test: Node, outcome: bool, refusal: Access, role: Role, flow: Flow) -> Access:
    """What is asked by a test that must have this outcome for the request to go on."""
    if reads_only_settings(test):
        return Access.OPEN
    needs, subject = list(needed(test, outcome, flow)), subject_of(test, flow)
    if words.WHICH_ROUTE.search(subject) and not words.WAIVING.search(subject) and role is not Role.HANDLER:
        return min(refusal, Access.UNKNOWN)
    if any(map(words.ADMIN.search, needs)):
        return Access.ADMIN
    if any(map(words.THE_USER.search, needs)) and (refusal or role is not Role.HANDLER):
        return Access.LOGIN
    if refusal and words.ABOUT_IDENTITY.search(subject):
        return Access.LOGIN
    return min(refusal, Access.UNKNOWN) if role is Role.HANDLER else refusal


def refusal_in(code: Node, role: Role) -> Access | None:
    """LOGIN if the code answers "who are you?", UNKNOWN for "you may not", OPEN for any other refusal."""
    nodes = list(outside_branches(code))
    said = spaced(name_of(each) for each in nodes if not isinstance(each, Call))
    if words.NO_LOGIN.search(said) or words.TO_LOGIN.search(said):
        return Access.LOGIN
    if words.NO_RIGHT.search(said):
        return Access.UNKNOWN
    forks = (each for each in nodes if isinstance(each, If) and each.otherwise)
    for arms in ([refusal_in(arm, role) for arm in (each.then, each.otherwise) if arm] for each in forks):
        if None not in arms:
            return max(filter(None, arms), default=Access.OPEN)
    exits = [each for each in nodes if isinstance(each, Exit)]
    is_false = role is Role.PREDICATE and any(getattr(each.value, "value", None) is False for each in exits)
    is_reply = role is not Role.HANDLER and words.REPLY.search(said)
    return Access.OPEN if is_false or is_reply or any(each.kind == "throw" for each in exits) else None


def arms_by_verb(fork: Node, rest: Sequence[Node], flow: Flow) -> list[Sequence[Node]]:
    """What a handler runs for each verb that it serves, if this is where it tells them apart."""
    test = fork.test if isinstance(fork, If) else fork.subject if isinstance(fork, Switch) else None
    if test is None or not words.THE_VERB.search(subject_of(test, flow)):
        return []
    arms: list[Sequence[Node]]
    if isinstance(fork, If):
        if not (fork.otherwise or any(each.parent is fork.then for each in fork.then.find(Exit))):
            return []
        arms = [[fork.then], [fork.otherwise] if fork.otherwise else rest]
    else:
        arms = [[each] for each in getattr(fork, "arms", ())]
    if rest and rest not in arms:  # What follows the fork counts for every verb.
        return []
    return [arm for arm in arms if arm and not _refuses_the_verb(arm)]


def _refuses_the_verb(code: Sequence[Node]) -> bool:
    nodes = [each for statement in code for each in outside_branches(statement)]
    said = spaced(name_of(each) for each in nodes if not isinstance(each, Call))
    return words.NO_VERB.search(said) is not None and not any(isinstance(each, If) for each in nodes)


def leaves(code: Node) -> bool:
    return any(isinstance(each, Exit) for each in outside_branches(code))
