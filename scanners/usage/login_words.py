"""The names by which code speaks of logins. They are read in functions, fields and constants, never in locals."""

import re
from collections.abc import Iterable

_BREAKS = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[^A-Za-z\d]+")
_LOGIN = (
    r"auth[nz]?|authed|authenticat\w+|authori[sz]\w+|log ?in|logged|sign(ed)? ?in|\w*jwt|o ?auth2?|oidc|bearer|api ?key"
    r"|perm(ission)?s?|roles?|current (\w+ )?(user|account)|principal|claims|protected|secured|passport"
)
_ADMIN = r"(super ?|sys ?)?admin(s|istrator)?|super ?user|staff|elevat(ed|ion)"

ABOUT_LOGIN = re.compile(rf"\b({_LOGIN}|{_ADMIN})\b")
ABOUT_IDENTITY = re.compile(rf"\b({_LOGIN}|{_ADMIN}|user|session|(?<!csrf )token|identity|credentials?|anonymous)\b")
ADMIN = re.compile(rf"^(?!.*\b(or|not|non|any)\b).*\b({_ADMIN})\b")
REQUIRING = re.compile(
    r"\b(requir\w+|req|ensure\w*|only|must|needs?|protected|secured|guard|verify|enforce|assert|check|restrict\w*"
    r"|authenticated?|authori[sz]ed?|authed|is|has)\b"
)
DEMANDING = re.compile(rf"^(require|ensure|assert|must( be)?) ({_LOGIN}|{_ADMIN}|user|session)\b")
OPTIONAL = re.compile(
    r"\b(optional(?! false)\w*|maybe|try|if|conditional\w*"
    r"|or (none|null|read ?only|anon\w*)|(auto error|required) false)\b"
)
WAIVING = re.compile(
    r"\b(public|anonymous|permit all|unauthenticated|(no|skip|without) auth\w*|(auth\w*|login) not required)\b"
)
A_RIGHT = re.compile(r"\b(permission|role)s?\b")
FOR_ANYONE = re.compile(r"\b(public (permission|role)|(permission|role)s? public|public true)\b")
SETTINGS = re.compile(r"\b(config(uration)?|settings|env(iron)?)$")
THE_USER = re.compile(
    r"(^|\b(current|get|is) )(user( id)?|authed|authenticated|logged( in)?|(user )?signed in|principal|identity)$"
)
NO_LOGIN = re.compile(
    r"\b(401|unauthori[sz]ed|(un|not )authenticated|authentication (failed|error|exception|required)"
    r"|www authenticate|challenge result)\b"
)
NO_RIGHT = re.compile(r"\b(403|forbid(den)?|(permission|access) denied|deny access|not allowed|authorization error)\b")
TO_LOGIN = re.compile(r"^(?=.*\bredirect).*\b(log ?in|sign ?in|new (\w+ )?session)\b")
REPLY = re.compile(r"\b(redirect\w*|abort\w*|render|head|halt|status|not found|error|throw|send|json|write header)\b")
THE_VERB = re.compile(r"\brequest\b.*\bmethod\b|\bmethod\b.*\brequest\b|^method( [a-z]+)?$")
NO_VERB = re.compile(r"\b(405|method not allowed)\b")
WHICH_ROUTE = re.compile(r"^(?!.*\boptions\b).*\b(path|pathname|url|uri|endpoint|safe methods|method)\b")


def spaced(names: Iterable[str]) -> str:
    """`requireAdmin` and `ROLE_ADMIN` as "require admin role admin"."""
    return " ".join(word.lower() for name in names for word in _BREAKS.split(name) if word)
