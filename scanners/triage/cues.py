"""Reads what kind of question an ask is, what it asserts, and what its answer would cost if wrong."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import basename
from typing import Literal

from scanners.index.symbols import Symbol
from scanners.triage.actions import (
    CHANGE,
    DELETION,
    REQUESTING,
    affirmed,
    deleted_from,
    irreversible_action,
    reports_fault,
)
from scanners.triage.prose import Ask
from scanners.triage.rubric import Override, Signal

Topic = Literal[
    "deletion",
    "absence",
    "result",
    "reach",
    "cost",
    "size",
    "slowness",
    "exits",
    "writers",
    "readers",
    "runs",
    "callers",
    "definition",
    "other",
]

_QUESTION = re.compile(
    r"^(?:who|what|where|which|why|how|when(?= (?:is|does|do)\b)|is|are|does|do(?! not)|did|has|explain|list|show me"
    r"|find|(?:can|could|should) (?:we|i|\S+ be))\b|\?\W*$"
)
_LOOKUP = re.compile(r"^(?:who|what|where|which|why|how|explain|list|show me|find)\b")
_WHY_OR_HOW = re.compile(r"\bwhy\b|\bhow (?:does|is|did|are|come)\b|\b(?:explain|know|understand) how\b|^explain\b")
_WHY_OR_WHEN = re.compile(r"^(?:why|when) (?:does|do|did|would|will|am)\b")

_ABSENCE = re.compile(
    r"\b(?:nothing|nobody|no one|no other \w+|no code)(?: else)?(?: \S+){0,3}? "
    r"(?:calls?|uses?|reads?|references?|imports?)\b"
    r"|\b(?:never|not|no longer|isn't|aren't)(?: being)? (?:called|used|read|referenced|needed|required)\b"
    r"(?! (?:when|if|for|on|as|after|(?:in|by) (?!any|prod|the (?:code"
    r"|repo|project))))"  # That is a fault, not an absence.
    r"|\bunused\b|\bdead code\b|\bno (?:other |more |remaining )?(?:callers|call sites|references|usages|uses)\b"
    r"|\bonly (?:ever )?(?:called|used|read) (?:by|from|in)\b|\bonly caller\b|\bonly \S+ (?:calls|uses|reads)\b"
)
_OBSOLETE = re.compile(r"\b(?:superseded|obsolete|obviat\w+|redundant|(?:been|was) replaced|unnecessary)\b")
_KNOWN_USER = re.compile(
    r"\b(?:only(?: ever)?(?: (?:called|used|read))?(?: by| from| in)?|besides|except|but|apart from|other than"
    r"|only caller\b.{0,80} is) `?(?!caller)([\w./-]*\w)|([\w./-]*\w)[`()]* is the only caller"
)
_ATTRIBUTION = re.compile(
    r"\b(?:caused by|causes|is the (?:cause|culprit|reason)|root cause|due to|because of|(?:comes|stems) from"
    r"|(?:fails?|breaks?|happens?|slow|crashes|hangs) because|introduced (?:in|by)|regression (?:from|in|of)"
    r"|already (?:been )?(?:fixed|handled|merged|resolved)|was fixed|superseded by|was (?:renamed|moved|replaced)"
    r"|blam(?:es?|ed|ing)|at fault|attribut(?:es|ed) (?:\S+ ){0,2}to"
    r"|(?:traced|tracked) (?:it|this)|(?:problem|bug|issue|error) (?:is|lies) (?:in|here|that)"
    r"|the runtime (?:reads|uses)"
    r"|i (?:think|believe|suspect|recall|remember)(?! (?:we|it would|that would))|according to|is considered"
    r"|(?:ticket|comment|issue|colleague|changelog|docs?|documentation|readme) (?:says?|said|states?|claims?))\b"
)
_DOCS = r"(?:docs?|documentation|docstring|readme|manual|comment|ticket|spec|changelog|help text)"
_SOURCE_SPEAKS = re.compile(
    rf"\b{_DOCS}\b.{{0,80}}\b(?:says?|said|states?|claims?|describes?|promises?|lists?|shows?|suggests?)\b"
    rf"|\b(?:according to|per) the {_DOCS}|\b(?:is|as) documented\b"
)
_CONTRAST = re.compile(
    r"\b(?:but|however|actually|instead|yet|whereas|while|although|in (?:fact|reality|practice|the code))\b"
)
_DISAGREEMENT = re.compile(
    rf"\bdisagrees?\b|\bcontradict\w*|\bcontrary to the {_DOCS}|\bin (?:the )?code\b.{{0,60}}\bin (?:the )?{_DOCS}\b"
    rf"|\b{_DOCS}\b.{{0,60}}\b(?:(?:not|n't) match|(?:is|are) (?:wrong|incorrect|outdated)|differs? from)"
    rf"|(?:(?:not|n't) match|differs? from|inconsistent with) (?:the |its )?{_DOCS}\b"
)
_NUMBERS = {"one": 1, "a single": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_CALLER_COUNT = re.compile(
    rf"\b(?:has|are|is|only|exactly) (\d{{1,4}}|{'|'.join(_NUMBERS)}) (?:call ?sites?|callers?)\b"
)
_ENUMERATED = re.compile(r"\b(?:these|the following|each of the|all) (\d{1,3}) (?:\w+ ){0,2}?\w+s\b")

_ENTRIES = r"(?:routes?|endpoints?|jobs?|tasks?|views|urls?|entry ?points?|apis?|requests|pages|handlers|workers?)"
_WRITE = r"(?:set|written|assigned|updated|changed|modified|stored|saved|populated|filled|incremented|cleared|reset)"
_RESULT = r"(?:results?|returns?|returned|returning|output|shape)"
_TOPICS: dict[Topic, re.Pattern[str]] = {
    "deletion": re.compile(
        r"\bdo (?:we|i) (?:still )?need \S+$|^is \S+ (?:still )?(?:needed|necessary)\W*$|\bcan \S+ go\W*$"
    ),
    "result": re.compile(
        rf"\b(?:breaks?|affect\w*|impact|depends?|rel(?:y|ies)|chang\w+)\b.*\b{_RESULT}\b|\bcallers?\b.*\bdo with\b"
        rf"|\b{_RESULT}\b.*\b(?:breaks?|affected)\b|\bwhat (?:\w+ )?breaks?\b|\bhow is the {_RESULT} .*used"
        rf"|\b(?:who|what|callers?) uses? (?:the|its|it's) {_RESULT}"
    ),
    "reach": re.compile(
        rf"\b(?:which|what|any|from) (?:\w+ ){{0,3}}{_ENTRIES}\b.*\b(?:reach|call|use|hit|trigger|run|lead|end)"
        r"|\breach(?:ed|able)\b|\b(?:how|when) (?:is|does) it (?:get )?(?:triggered|invoked)"
        r"|\bwho can (?:call|reach|trigger)|\bwhat (?:reaches|triggers|leads to|ends up)\b"
        r"|\b(?:without|needs?|requires?) (?:a |being )?(?:log|auth|sign)"
    ),
    "cost": re.compile(
        r"\bhow many (?:\w+ )?(?:queries|loops|round.?trips)|\b(?:what|how much) (?:does|do|will) .*\bcost\b"
        r"|\bhow (?:expensive|costly)|\bcost of\b|\bn\+1|\b(?:which|what) (?:\w+ )?queries\b"
    ),
    "size": re.compile(
        r"\bhow (?:large|big|long(?= can)|many)\b(?!.*\b(?:call|us(?:e|age)))|\b(?:un)?(?:bounded|capped)\b"
        r"|\b(?:maximum|max) size|\bsize of\b|\b(?:limit|cap|bound) (?:on|to)\b|\bis it limited"
    ),
    "slowness": re.compile(
        r"\b(?:slow(?:er|ly|ness)?|hangs?|hanging|freez\w+|tim(?:es?|ing) out|takes? (?:so long|forever|minutes)"
        r"|quadratic|spins?|complexity of"
        r"|infinite loop|never (?:returns|finishes|ends)|stack overflow|recursionerror)\b"
    ),
    "exits": re.compile(
        r"^(?:why|when|under (?:what|which)|in (?:what|which)|what (?:makes|causes))\b.*(?:n't\b|\b(?:skip|refus|reject"
        r"|return|rais|throw|fail|ignor|drop|den[yi]|omit|exclud|abort|block|forbid|bail|error|invalid|not\b|nothing|[45]\d\d\b))"
        r"|^where\b.*\b[45]\d\d\b"
    ),
    "writers": re.compile(
        r"\b(?:who|what|which)\b.{0,30}\b(?:writes?|sets?|assigns?|mutates?|updates|changes|modifies)\b|\bwriters\b"
        rf"|\bwhere\b.*\b{_WRITE}\b|\bwhere do (?:we|i|you) (?:set|write|assign|update|change)\b"
    ),
    "readers": re.compile(r"\b(?:who|what|which)\b.{0,30}\breads\b|\breaders\b|\bwhere\b.*\bread\b"),
    "runs": re.compile(
        r"\bwhat (?:\w+ )?(?:does|do) (?:\w+ ){0,4}it (?:\w+ ){0,2}(?:run|call|execute|trigger|invoke|hit)\b"
        r"|\b(?:what|which|who) (?:\w+ ){0,2}(?:handles|serves|is behind|runs (?:for|on|when))\b"
        r"|\bwhat does (?:it|this) do\b|\bhow does (?:it|this) work\b"
        r"|\bwhat happens\b|\bit (?:is )?(?:handled|served)"
    ),
    "callers": re.compile(
        r"\b(?:who|what|which \w+)(?: else| still)? (?:calls?|uses?|imports?|references?|invokes?|depends? on"
        r"|is (?:calling|using))\b"
        r"|\b(?:callers|call ?sites?|usages?|uses of|references to)\b|^(?:where|is|are)\b.*\b(?:called|used"
        r"|imported|referenced)\b"
        r"|\b(?:(?:does|do|is) any\w+|who's|what's)(?: else| still)? (?:call|use|using|read)"
        r"|\bsafe to (?:rename|move)\b"
    ),
    "definition": re.compile(r"\bwhere(?:'s| is| are| does| do)\b|\bdefin(?:ed|ition|es)\b|\bdeclared\b"),
}
_OVERRIDES = (
    (
        re.compile(r"\b(?:don't|do not|no need to) go deep\b(?! in)|\bnormal is (?:fine|enough)"),
        Override("normal", "ceiling"),
    ),
    (
        re.compile(r"(?:^|[,.;:!?`—–(-] ?|\b(?:please|let's|and|you) )go deep\b(?! in| enough)"),
        Override("deep", "floor"),
    ),
    (
        re.compile(r"(?:^|[,.;:!?`—–(-] ?|\b(?:but|so) )(?:light is (?:fine|enough|ok)|(?:please )?keep it light)\b"),
        Override("light", "ceiling"),
    ),
)


@dataclass(frozen=True)
class Cues:
    cost: Signal
    contradiction: Signal
    action: str  # What the answer would authorise and nobody can take back; or nothing.
    deleted_from: frozenset[str]  # In "remove the check in `f`", `f`: it is not what would go.
    topic: Topic
    is_question: bool
    asks_why_or_how: bool
    claims_absence: bool  # "Nothing else calls it."
    allows_one_user: bool  # The claim says "else" or "only".
    known_users: tuple[str, ...]  # The names after that "only" or "besides", in lower case.
    claimed_callers: int | None  # "It has exactly two call sites."
    items: int  # The length of a finite list to work through; 0 without one.
    override: Override | None

    def deletes_only_part_of(self, symbol: Symbol) -> bool:
        return self.deleted_from.issuperset(re.findall(r"\w+", basename(symbol.name).lower()))


def read_cues(ask: Ask) -> Cues:
    title = [sentence.lower() for sentence in ask.said("title")]
    said = [sentence.lower() for sentence in ask.said(*REQUESTING, "observed")]
    is_question = any(_QUESTION.search(sentence) for sentence in title)
    action = irreversible_action(ask)
    absence = _first(_ABSENCE, (sentence for sentence in said if not _LOOKUP.search(sentence)))
    count = _first(_CALLER_COUNT, said)
    items = _first(_ENUMERATED, title)
    topic = _topic(title, said, action, bool(absence))
    return Cues(
        cost=_cost(ask, action, is_question and not items),
        contradiction=_contradiction(said, absence, count, decides=topic in ("deletion", "absence")),
        action=action,
        topic=topic,
        is_question=is_question,
        asks_why_or_how=is_question and bool(_first(_WHY_OR_HOW, title)),
        claims_absence=bool(absence) and topic in ("absence", "deletion"),
        deleted_from=deleted_from(ask),
        allows_one_user=bool(absence and re.search(r"\b(?:else|other|only)\b", absence[0])),
        known_users=tuple(map("".join, _KNOWN_USER.findall(absence.string))) if absence else (),
        claimed_callers=(_NUMBERS.get(count[1]) or int(count[1])) if count else None,
        items=int(items[1]) if items else 0,
        override=next((override for pattern, override in _OVERRIDES if _first(pattern, said)), None),
    )


def denies_use(comment: str) -> bool:
    """Whether a comment on a definition says that nothing uses it."""
    claim = _ABSENCE.search(comment.lower())
    return claim is not None and not re.search(r"else|other|only|needed|required", claim[0])


def _first(pattern: re.Pattern[str], sentences: Iterator[str] | list[str]) -> re.Match[str] | None:
    return next(filter(None, map(pattern.search, sentences)), None)


def _cost(ask: Ask, action: str, is_question: bool) -> Signal:
    if action:
        return Signal(2, f"the answer authorises {action}")
    if not is_question or ask.said("steps") or any(affirmed(CHANGE, ask.said(*REQUESTING))):
        return Signal(1, "informs a change that review would catch")
    if reports_fault(ask.title) or re.search(r"(?i)\bwhy (?:did|does|is)\b.*\bnot\b", ask.title):
        return Signal(1, "informs a fix that review would catch")
    return Signal(0, "informs a conversation")


def _contradiction(
    said: list[str], absence: re.Match[str] | None, count: re.Match[str] | None, *, decides: bool
) -> Signal:
    if _first(_DISAGREEMENT, said):
        return Signal(2, "the ask reports that two sources disagree")
    for index, sentence in enumerate(said):
        spoken = _SOURCE_SPEAKS.search(sentence)
        if spoken and _CONTRAST.search(" ".join(said[index : index + 4])):
            return Signal(2, "what is written and what happens disagree")
    if decides and (ground := absence or _first(_OBSOLETE, said)):
        return Signal(2, f'"{ground[0]}" is asserted, and decides the answer')
    asserted = absence or _first(_ATTRIBUTION, (each for each in said if not _LOOKUP.search(each))) or count
    return Signal(1, f'"{asserted[0]}" rests on one source') if asserted else Signal(0, "nothing attributed")


def _topic(title: list[str], said: list[str], action: str, claims_absence: bool) -> Topic:
    if _first(_TOPICS["result"], title) and _first(re.compile(rf"\b{_RESULT}\b"), title):
        return "result"
    if action == "a deletion" or (action and any(affirmed(DELETION, said))):
        return "deletion"
    if claims_absence and _first(_ABSENCE, title):
        return "absence"
    words = [
        re.sub(r'`[^`]*`|"[^"]*"|(?:\b(?:get|post|put|patch|delete) )?(?<!\w)/\S*[^\s?]|\w+_\w+', "it", sentence)
        for sentence in title
    ]
    rest: Topic = "exits" if _first(_WHY_OR_WHEN, words) else "other"
    return next((topic for topic, pattern in _TOPICS.items() if _first(pattern, words)), rest)
