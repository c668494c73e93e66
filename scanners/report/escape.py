"""Keeps a stranger's text as text, wherever it is written.

After these functions it cannot mention anyone, link, close a fence, forge a hidden marker, issue a workflow command
or steer a terminal.
"""

import re
from collections.abc import Callable

_BREAK = "\u200b"  # A zero-width space: invisible, but it ends a mention, a reference or a link.

# Controls but for tab and newline, line separators, direction overrides, and the surrogates of undecodable bytes.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_BREAK = re.compile(r"[\r\n]\s*")
_COMMAND_AT_LINE_START = re.compile(r"^([^\S\n]*):(?=:)", re.MULTILINE)
_CODE_SPAN = re.compile(r"`([^`]+)`")
_MARKUP = re.compile(r"[\\`*_\[\]~$]")
_BLOCK_START = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+#=|])")
_AUTOLINK = re.compile(r"@|#(?=\d)|gh-(?=\d)|:(?=//)|www(?=\.)", re.IGNORECASE)


def plain(text: str) -> str:
    """One line for a terminal or a log."""
    return plain_block(_one_line(text))


def plain_block(text: str) -> str:
    """Any number of lines for a terminal or a log."""
    # A runner obeys `::name::` at the start of a line, and `##[name]` anywhere in it.
    return _COMMAND_AT_LINE_START.sub(r"\1: ", _printable(text)).replace("##[", "## [")


def prose(text: str) -> str:
    """One line of Markdown, in which only what stood between backticks is formatted."""
    line = _with_code(plain(text).strip(), lambda words: _MARKUP.sub(r"\\\g<0>", _inert(words)), code)
    return _BLOCK_START.sub(r"\1\\\2", line)


def html(text: str) -> str:
    """As `prose`, for the inside of an HTML element."""
    return _with_code(plain(text), _inert, lambda source: f"<code>{_inert(source)}</code>")


def code(text: str) -> str:
    """A Markdown code span."""
    source = _without_markers(plain(text)) or " "
    ticks = "`" * (_longest_backtick_run(source) + 1)
    padding = " " if "`" in source else ""
    return f"{ticks}{padding}{source}{padding}{ticks}"


def cell(markdown: str) -> str:
    """The result of `prose` or `code`, for a table."""
    return markdown.replace("|", "\\|")


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block."""
    source = _without_markers(plain_block(text)).removesuffix("\n")
    fence = "`" * max(3, _longest_backtick_run(source) + 1)
    return f"{fence}{language}\n{source}\n{fence}"


def folded(title: str, markdown: str) -> str:
    """A collapsed section. The title is escaped here; the body must be safe already."""
    return f"<details><summary>{html(title)}</summary>\n\n{markdown}\n\n</details>"


def permalink(base: str, path: str, line: int | None = None) -> str:
    """The address of a file or a line, under a base such as `https://github.com/o/r/blob/SHA`."""
    return f"{base.rstrip('/')}/{uri(path)}" + (f"#L{line}" if line else "")


def uri(path: str) -> str:
    from urllib.parse import quote

    return quote(path, errors="surrogateescape")


def json_text(value: object) -> str:
    """JSON that reads back the same and is safe to print."""
    import json

    return json.dumps(value, indent=2).replace("##[", "##\\u005b")


def workflow_data(text: str) -> str:
    """The message of a workflow command."""
    return plain_block(text).replace("%", "%25").replace("\n", "%0A")


def workflow_property(text: str) -> str:
    return workflow_data(text).replace(":", "%3A").replace(",", "%2C")


def clip(text: str, max_bytes: int) -> str:
    """The text within a limit in UTF-8 bytes, with an ellipsis where it was cut."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= max_bytes:
        return text
    ellipsis = "…" if max_bytes >= len("…".encode()) else ""
    return encoded[: max_bytes - len(ellipsis.encode())].decode(errors="ignore") + ellipsis


def _one_line(text: str) -> str:
    return _LINE_BREAK.sub(" ", text)


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def _with_code(text: str, words: Callable[[str], str], source: Callable[[str], str]) -> str:
    parts = _CODE_SPAN.split(text)
    # Two spans that touched would merge their backticks.
    rendered = (source(part) if index % 2 else words(part) or _BREAK for index, part in enumerate(parts))
    return "".join(rendered).strip(_BREAK)


def _inert(words: str) -> str:
    unlinked = _AUTOLINK.sub(rf"\g<0>{_BREAK}", words)
    return unlinked.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _without_markers(source: str) -> str:
    return source.replace("<!--", f"<{_BREAK}!--")


def _longest_backtick_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
