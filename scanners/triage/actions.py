"""Reads what an ask wants done, from the grammar around a verb and never from the verb alone."""

import re
from collections.abc import Iterator

from scanners.triage.prose import Ask, Section

REQUESTING: tuple[Section, ...] = ("title", "body", "schema")
_NEGATION = re.compile(r"\b(?:not|never|no|without|cannot|unable|nothing|neither|nor|avoid|instead of)\b|n't\b")
_ABOUT_THE_CODE = re.compile(r"(?:where|when|why|how often) (?:do|did) we\b")  # It asks for nothing to be done.
_CLAUSE_BREAK = re.compile(r"[;:—–]| - |, (?:but|so|and|then) | but | so ")

# What stands before a verb when its action is asked for, rather than reported.
_ASKED = (
    r"(?:^(?:\[[\w ]+\] )?|\b(?:please|let's|let us|and|then|we(?:'ll| will| can| could| may| might as well)?"
    r"|(?:we|i|you|one) (?:should|must|need to|want to|plan to|have to|ought to|propose to|would like to)"
    r"|(?:i|we)'d like to|(?:can|could|should|shall|may) (?:we|i|you)|(?:safe|ok|okay|fine|time|need|needs|going) to"
    r"|(?:this|the) (?:change|pr|proposal|issue)(?: will)?|if (?:we|i)|before (?:we|i)|propose|suggest|consider) )"
    r"(?:(?:just|also|now|safely|simply|completely|finally|probably|fully|still|permanently) )*"
)
_PASSIVE = r"\b(?:can|could|should|must|needs? to|safe to|will|ought to)\b(?: [\w`.()]+){0,3}? be (?:\w+ly )?"
_DELETE = r"(?:delet(?:es?|ing)|remov(?:es?|ing)|drop(?:s|ping)?|purge|truncate|wipe|get rid of|rip out|retire)"
_IRREVERSIBLE = {
    "a migration": re.compile(
        rf"{_ASKED}(?:migrate|backfill)\b|{_PASSIVE}(?:migrated|backfilled)\b|^(?:data "
        r"|schema )?migration (?:of|from|to)\b"
        rf"|{_ASKED}(?:move|convert|copy)\b.{{0,40}}\b(?:data|records|rows) (?:to"
        rf"|into)\b.{{0,30}}\b(?:database|schema|table)"
        r"|\b(?:needs?|requires?|add|adding|write|run)\b(?: \w+){0,3} (?:migration"
        r"|backfill)\b(?! (?:guide|docs?|notes?))"
        rf"|{_ASKED}(?:add|rename|alter|create)\b.{{0,60}}\b(?:(?:database|db) (?:column|table|field)"
        r"|column (?:to|on) the \S+ table)"
    ),
    "a deletion": re.compile(rf"{_ASKED}{_DELETE}\b(?P<object>.*)|{_PASSIVE}(?:deleted|removed|dropped|purged)\b"),
    "a production write": re.compile(
        rf"{_ASKED}(?:run|update|write|apply|deploy|patch|reset|rotate|fix)\b.{{0,80}}"
        r"\b(?:(?:in|on|to|against) (?:the )?prod(?:uction)?|production (?:data|database|db|rows|records))\b"
    ),
    "an outbound message": re.compile(
        rf"{_ASKED}(?:(?:send|post)\b.{{0,40}}\bto|e-?mail|notify|tell) (?:all |every |the |our |affected )+"
        r"(?:\w+ )?(?:customers?|users?|subscribers?|clients?)\b"
    ),
    "closing a ticket": re.compile(rf"{_ASKED}close (?:this(?: one)?\W*$|#\d|(?:\w+ ){{1,2}}(?:issue|ticket|bug)s?\b)"),
}
# "Delete button does nothing" reports a fault, and "remove the extra padding" destroys nothing.
_FEATURE_OR_TRIFLE = re.compile(
    r"^ (?:button|action|dialog|modal|endpoint|view|page|link|icon|menu|option|confirmation|permission|request|down)\b"
    r"|^(?: \S+){0,4} (?:typo|padding|margin|whitespace|space|border|comma|quotes?|shadow|underline|warning)s?\b"
)
_FAULT = re.compile(
    r"\b(?:bugs?|errors?|exceptions?|crash\w*|fail\w*|broken|breaks?|wrong\w*|incorrect\w*|unable|cannot|can't|miss\w*"
    r"|(?:does|do|did|is|are|was|will|wo)(?: not|n't)|throws?|raises?|ignor\w+|regress\w+|typos?|hangs?|slow|leaks?"
    r"|invalid|unexpected\w*|prevents?|causes?|results? in|[45]0\d|\w+error)\b"
)
CHANGE = re.compile(
    rf"{_ASKED}(?:add|allow|change|fix|implement|make|move|refactor|rename|replace|rewrite|support|update|upgrade"
    rf"|improve|create|extract|introduce|optimi[sz]e|triage|work through|go through)\b|{_ASKED}{_DELETE}\b"
    r"|\bshould (?:be|have|not|also)\b|\bwould be (?:nice|good|great|useful)\b"
)
DELETION = _IRREVERSIBLE["a deletion"]


def reports_fault(text: str) -> bool:
    return bool(_FAULT.search(text.lower()))


def affirmed(pattern: re.Pattern[str], sentences: list[str]) -> Iterator[re.Match[str]]:
    """The matches in lower-cased clauses, but for those that a negation precedes or interrupts."""
    for sentence in sentences:
        for clause in _CLAUSE_BREAK.split(sentence.lower()):
            clause = clause.strip()
            for match in () if _ABOUT_THE_CODE.match(clause) else pattern.finditer(clause):
                end = match.start("object") if match.groupdict().get("object") else match.end()
                if not _NEGATION.search(clause[clause.rfind(", ", 0, match.start()) + 1 : end]):
                    yield match


def irreversible_action(ask: Ask) -> str:
    """What the answer would authorise and nobody can take back, such as "a deletion"; or nothing."""
    if any(not re.match(r"(?i)no\b|none|n/a", sentence) for sentence in ask.said("schema")):
        return "a migration"
    for action, pattern in _IRREVERSIBLE.items():
        for match in affirmed(pattern, ask.said(*REQUESTING)):
            if _is_request(match, ask):
                return action
    return ""


def _is_request(match: re.Match[str], ask: Ask) -> bool:
    """Tells "Delete the table" from "Delete fails", and from the "delete it" of a bug's story."""
    rest = match.groupdict().get("object") or ""
    if _FEATURE_OR_TRIFLE.search(rest) or re.search(
        r"\b(?:when|after|able to|ability|allow\w*)\b", match.string[: match.start()]
    ):
        return False
    is_bare = not re.search(
        r"\b(?:we|please|let's|safe|ok|okay|should|propose|requires?|needs?)\b|can i\b", match[0].removesuffix(rest)
    )
    if not is_bare:
        return True
    if re.match(r"\w+ing\b", match[0]) or re.search(
        r"\b(?:fails?|crash\w*|throws?|raises?|causes?|breaks|errors? out|returns|does(?: not|n't))\b", rest
    ):
        return False
    if match.string in ask.title.lower():
        return True
    is_listed = any(each.listed and match.string in each.text.lower() for each in ask.sentences)
    is_story = reports_fault(ask.title) or ask.said("steps") or (is_listed and not CHANGE.search(ask.title.lower()))
    return not is_story


def deleted_from(ask: Ask) -> frozenset[str]:
    """The words, in lower case, that say where something is to be deleted rather than what."""
    objects = (match["object"] or "" for match in affirmed(DELETION, ask.said("title")))
    what, _, where = re.sub(r" (?:in|inside|within|from|of|to) ", "\n", next(objects, "")).partition("\n")
    return frozenset(re.findall(r"\w+", where)) - frozenset(re.findall(r"\w+", what))
