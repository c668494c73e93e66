"""How the title of a task says what kind of work it is. The patterns are for lower-cased text."""

import re
from typing import Literal

Kind = Literal["bug", "feature", "refactor", "removal", "performance"]

_LEAD = r"^(?:\[[^\]]*\] ?|\w+(?:\(\w+\))?: )?(?:please )?"
KINDS: dict[Kind, re.Pattern[str]] = {
    "performance": re.compile(r"\b(?:slow\w*|speed up|faster|optimi[sz]\w+|performance|latency|n\+1|quadratic)\b"),
    "removal": re.compile(rf"{_LEAD}(?:remove|drop|delete|deprecate|retire)\b"),
    "refactor": re.compile(
        rf"{_LEAD}(?:rename|move|extract|split|replace|convert|port|merge|consolidate|simplify|rewrite"
        r"|upgrade|migrat\w+)\b"
        r"|\b(?:refactor\w*|clean ?up|restructure)\b"
    ),
    "feature": re.compile(
        rf"{_LEAD}(?:add(?:s|ed)?|allow|build|create|enable|implement|integrate|introduce|support|let|provide|expose|extend)\b"
    ),
    "bug": re.compile(rf"{_LEAD}(?:fix(?:es|ed)?|correct|repair)\b"),
}
PREFIXES: dict[str, Kind] = {"fix": "bug", "bug": "bug", "feat": "feature", "perf": "performance"}
TICKET = re.compile(r"^(?:fixes |closes )?#?\d+[: -]+| \(#\d+\)$")
NOUN = re.compile(r"\b[a-z]{4,}\b")
SMALL_CHANGE = re.compile(
    rf"{_LEAD}(?:document|update|change|increase|decrease|raise|lower|set|tweak|adjust|hide|show|bump|make)\b"
)
MOVES_DATA = re.compile(r"\b(?:move|convert|copy|split)\b.*\b(?:data|records|rows)\b")
BREAKS_A_NAME = re.compile(rf"{_LEAD}(?:rename|move|replace|merge|remove|drop|delete|retire)\b")
_DESTROY = r"(?:delete|remove|drop|purge|truncate|wipe|erase|destroy|clear|reset|overwrite)"
_STORE = r"(?:database|db|bucket|backups?)"
_DATA = r"(?:data|rows|records|entries|accounts|users|customers|orders|tables?)"
# The data must be what the verb acts on: "remove the database dependency" and "drop support for tables" destroy none.
_OBJECT = r"(?: (?!(?:for|of|to|on|in|from|when|that|support|down|long)\b)[\w'-]+){0,4}?"
_OBJECT_END = r"(?=\W*$| (?:and|from|in|on|of|for|older|that|where|with|before|after)\b)"
DESTROYS_DATA = re.compile(
    rf"{_LEAD}(?:{_DESTROY}{_OBJECT} {_STORE}{_OBJECT_END}"
    rf"|{_DESTROY}{_OBJECT} {_DATA}{_OBJECT_END}.*\b(?:from|in|on) (?:\w+ ){{0,2}}(?:{_STORE}|prod|production)\b"
    rf"|{_DESTROY} (?:the |our )?(?:all|every|prod|production|live){_OBJECT} {_DATA}(?!.* (?:from|in|on) ){_OBJECT_END}"
    rf"|(?:update|rewrite|{_DESTROY}) (?:all|every) .* (?:in|from) (?:the )?prod(?:uction)? {_STORE}\b"
    rf"|(?:drop|truncate|purge|wipe|erase){_OBJECT} {_DATA}{_OBJECT_END})"
)
NOT_REAL_DATA = re.compile(
    r"\b(?:ui|view|page|screen|form|list|menu|response|report|export|cache|docs?|readme|tests?|fixtures?|mock|sample"
    r"|local|button|endpoint|fails?|crashes|does(?: not|n't))\b"
)
_PROSE = r"(?:readme|docs|documentation|changelog|release notes|contributing guide)"
IN_PROSE = re.compile(
    rf"{_LEAD}(?:document\b|(?:\w+ )(?:the |our )?{_PROSE}\b(?=\W*$| (?:for|on|about|with|to)\b))|^docs: "
    rf"|\bin (?:the |our )?(?:\w+ )?{_PROSE}\W*$|\b(?:to|from) (?:the |our )?(?:readme|changelog|release notes)\W*$"
)
ABOUT_TEXT = re.compile(
    r"^docs: |^document (?:how|why|what|that|the|it)\b|\b(?:typos?|spelling|wording|link|example)\b"
)
ONE_TYPO = re.compile(r"\b(?:typo|misspelling|spelling (?:mistake|error))\b")
SWITCHES = re.compile(r"\b(?:set up|to use|support|from .+ to)\b")
WISH = re.compile(r"\b(?:should|would|could|ability|proposal|feature|request:|option to|support for|new)\b")
STATES_A_FACT = re.compile(
    r"\b(?:is|are|was|has|have|shows|returns|opens|gets|appears|disappears|loses?|stops|can see)\b"
)
# "Add a test for the OAuth flow" builds a test, and "show the payment date" builds no payments.
SETTING = re.compile(r" (?:on|in|to|for|from|of|at) (?:the|our|its|a|an) .*")
SMALL_THING = re.compile(
    r"^(?:document|explain|log)\b|\b(?:tests?|button|link|flag|option|check|warning|message|logging|log line"
    r"|hint|date|text)\b"
)
