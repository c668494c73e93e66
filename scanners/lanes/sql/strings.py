"""Reads the SQL that starts at an offset in a program, whatever its language: strings, heredocs, concatenations.

It looks only around the offset, so an odd quote elsewhere in the file (a lifetime, a regex) cannot mislead it.
"""

import re

from scanners.lanes.sql.masking import GAP, HOLE, filled

_LONGEST_QUERY = 40_000
_LONGEST_JOINT = 400

_QUOTE = r'"""|\'\'\'|["\'`]'
_BEFORE = re.compile(
    r"""(?P<closed>"{3}.*?"{3}|"(?!"")(?:\\.|[^"\\])*"|'(?!'')(?:\\.|[^'\\])*'|`[^`]*`|[&<]'\w+)"""
    rf"|(?P<open>{_QUOTE})|(?P<comment>//|/\*(?!.*\*/)|#(?![{{\"\[])|--\s|^\s*\*\s)"
)
_DOCSTRING = re.compile(r"(?:\A(?:#.*\n|\s)*|:[ \t]*(?:#.*)?\r?\n\s*)[rR]?\Z")
_ESCAPE = re.compile(r"\\(\r?\n|.)")
_ESCAPED = {"n": "\n", "t": " ", "r": " ", "\n": " ", "\r\n": " "}
_OPERAND = r"""(?:[\w$@:\\]|->|\.(?=\w)|\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])+"""
_STRING_START = r"(?:[rfbuRF$@]{0,2}#*)"
_SPLICE = re.compile(
    rf"\s*(?:[+.]\s*(?!{_STRING_START}[\"'`]){_OPERAND}\s*[+.]|\)\s*\.\w+\({_OPERAND}\)\s*\.\w+\()"
    rf"\s*{_STRING_START}(?P<quote>{_QUOTE})"
)
_JOINT = re.compile(rf"(?://[^\n]*+|\#\s[^\n]*+|[^\"'`])*+(?P<quote>{_QUOTE})")
_LONG_SPLICE = re.compile(
    rf"""(\"\"\"|["`])\s*\+\s*{_OPERAND}\s*\+\s*{_STRING_START}\1|(["'])\s*\.\s*(?=\$|\w+(?:::|\()){_OPERAND}\s*\.\s*\2"""
)
_LONG_END = re.compile(r'"""|\'\'\'|"#|^[ \t]*[A-Z_]{2,};?[ \t]*\n\s*(?:end\b|[)}$]|\n)|["`\'][ \t]*[;)][;) ]*$', re.M)


def sql_at(source: str, start: int) -> str | None:
    """The SQL from `start` on, with all else as gaps and holes. None in a comment."""
    line_start = source.rfind("\n", 0, start) + 1
    quote = ""
    for token in _BEFORE.finditer(source[max(line_start, start - 2000) : start]):
        if token.lastgroup == "comment":
            return None
        if token.lastgroup == "open":
            quote = token[0]
            break
    if _in_long_comment(source, start):
        return None
    text = source[start : start + _LONGEST_QUERY]
    return _unescaped(_joined(text, quote) if quote else _long_string(text))


def _in_long_comment(source: str, start: int) -> bool:
    for opening, closing in (("/*", "*/"), ("=begin", "=end")):
        at = source.rfind(opening, 0, start)
        if at >= 0 and source.find(closing, at, start) < 0 and not source[source.rfind("\n", 0, at) + 1 : at].strip():
            return True
    at = source.rfind('"""', 0, start)
    is_inside = source.count('"""', 0, start) % 2 == 1
    return is_inside and _DOCSTRING.search(source, max(0, at - 300), at) is not None


def _long_string(text: str) -> str:
    """A string that was opened on an earlier line. Its end is a guess, so it is sought after the first UNION only."""
    text = _LONG_SPLICE.sub(lambda splice: filled(HOLE, len(splice[0])), text)
    text = re.sub(r'""(\w+)""', rf'{GAP}"\1"{GAP}', text)
    for end in _LONG_END.finditer(text, max(0, text.lower().find("union"))):
        if text.count("(", 0, end.start()) <= text.count(")", 0, end.start()) and not _closes_literal(text, end):
            return text[: end.start()]
    return text


def _closes_literal(text: str, end: re.Match[str]) -> bool:
    return text.count(end[0][0], text.rfind("\n", 0, end.start()) + 1, end.start()) % 2 == 1


def _joined(text: str, quote: str) -> str:
    """A string, and those added to it for as long as the statement goes on."""
    sql = ""
    while True:
        inside = re.compile(rf'(?:\\.|[$#]\{{[^{{}}]*\}}|""\w+""|(?!{quote}).)*+', re.DOTALL).match(text, len(sql))
        assert inside is not None
        sql += re.sub(r'""(\w+)""', rf'{GAP}"\1"{GAP}', inside[0])
        after = len(sql) + len(quote)
        splice = _SPLICE.match(text, after, after + _LONGEST_JOINT)
        joint = splice or _JOINT.match(text, after, after + _LONGEST_JOINT)
        if joint is None or not (splice or sql.count("(") > sql.count(")") or _only_joins(joint[0])):
            return sql
        quote = joint["quote"]
        sql += filled(HOLE if splice else "\n" if "\n" in joint[0] else GAP, joint.end() - len(sql))


def _only_joins(joint: str) -> bool:
    return bool(re.fullmatch(rf"[\s+.\\<]*{_STRING_START}\W+|[\s);]*\$?\w*\s*(?:\.\w+\(|[+.]=|<<)\s*\S{{1,4}}", joint))


def _unescaped(sql: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]).rjust(len(escape[0]), GAP), sql)
