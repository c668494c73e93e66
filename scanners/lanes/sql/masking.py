"""Turns SQL as programs hold it into plain SQL of the same length, so that offsets stay those of the file."""

import re

GAP = "\0"  # Stands where the file has something that is no part of the SQL.
HOLE = "\1"  # Starts a value or a piece of SQL that the program fills in.
PARAMETER = "\2"  # Starts a value that the driver binds.

NAME = r"""(?:[\w$\0\1\2\x80-\xff]+|"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\])"""
QUALIFIED_NAME = rf"(?:{NAME}\.)*({NAME})"

_BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_TOKEN = re.compile(
    rf"""(?P<comment>--[^\n]*|/\*.*?(?:\*/|\Z)|\{{%[^\n]{{0,200}}?%\}}|\{{\#[^\n]{{0,200}}?\#\}})
    |(?P<text>'[^']*')
    |(?P<hole>[$\#]?{_BRACES}|<%=[^\n]{{0,200}}?%>|%(?:\[\d+\]|\d+\$)?[sdvqIL]\b|(?<!\w)\$[A-Za-z_]\w*+(?!\$)(?:->\w+)*)
    |(?P<parameter>%\(\w+\)s|\$\d+|\?\d*|(?<![:\w\]]):\w+|(?<![<@\w])@\w+)""",
    re.VERBOSE | re.DOTALL,
)


def filled(mark: str, length: int) -> str:
    return mark.ljust(length, GAP)


def mask(sql: str) -> str:
    """Blanks comments and the insides of literals, and gives every placeholder one of two spellings."""

    def masked(token: re.Match[str]) -> str:
        length = len(token[0])
        if token.lastgroup == "text":
            return "'" + "x" * (length - 2) + "'"
        return filled({"comment": " ", "hole": HOLE, "parameter": PARAMETER}[token.lastgroup or ""], length)

    return _TOKEN.sub(masked, sql)


def closing(sql: str, opening: int) -> int | None:
    """The offset after the parenthesis that closes the one at `opening`."""
    depth = 0
    for parenthesis in re.compile(r"[()]").finditer(sql, opening):
        depth += 1 if parenthesis[0] == "(" else -1
        if depth == 0:
            return parenthesis.end()
    return None


def spelled(masked: str) -> str:
    """Masked text as sqlglot can read it."""
    plain = masked.replace(GAP, "").replace(HOLE, "_hole").replace(PARAMETER, "_parameter")
    return plain.encode("latin-1").decode(errors="replace")


def bare(name: str) -> str:
    return spelled(name).strip('"`[]')
