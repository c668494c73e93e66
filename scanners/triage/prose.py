"""Separates what the author of an issue wrote from the template, the logs and the markup around it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt

Section = Literal["title", "body", "steps", "observed", "schema", "aside", "environment"]

MAX_CHARACTERS = 65_536  # GitHub's own limit for a body.
_MAX_SENTENCE = 600

_SECTIONS: dict[Section, re.Pattern[str]] = {
    "steps": re.compile(r"reproduc|^steps|^repro\b"),
    "observed": re.compile(r"^(?:observed|actual|current|what happened)"),
    "schema": re.compile(r"^(?:database|db|schema|data model|model) changes|^schema$|^migrations?$"),
    "aside": re.compile(r"alternative|workaround|^use.case|^impact|out of scope|non-goals"),
    "environment": re.compile(
        r"\bversions?$|^environment|^technical details|^deployment type|edition$|complete the following|^screenshots?"
        r"|^(?:feature|change|issue) type|^area$|^working on this|existing issue|^checklist|code of conduct"
        r"|^system info|^(?:desktop|mobile|browser|platform|os)$"
    ),
}
_BOLD_HEADING = re.compile(r"(?:\*\*|__)([^*_`]{3,70})(?:\*\*|__):?")
_PLAIN_HEADING = re.compile(r"(?i)(?:steps to reproduce|to reproduce|(?:expected|actual|observed) \w+)[\w ]{0,20}:?")
_BOILERPLATE = re.compile(
    r"(?i)a clear and concise description|^_?no response_?$|^(?:n/?a|none|todo|no|yes)\.?$|^\[ \] [\w/ (),.]{0,40}$"
    r"|^(?:\[[ x]\] )?i(?: have|'ve|’ve)? (?:searched|confirmed|read|checked|agree)"
)
_LOG_LINE = re.compile(
    r'^File ".+", line \d+|^at \S.{0,300}:\d+|^Traceback \(|^from \S+:\d+:in |^#\d+ /|^\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d'
    r"|^\[?(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b[]: ]|^Caused by: |^[\w.]+(?:Error|Exception): |^\{\".+\}$"
)
_IMAGE = re.compile(r"!\[[^\]\n]{0,300}\]\([^)\s]{0,500}\)")
_LINK = re.compile(r"\[([^\]\n]{0,300})\]\([^)\s]{0,500}\)")
_URL = re.compile(r"https?://[^\s<>()\[\]`\"']+")
_TAG = re.compile(r"</?(?:a|b|br|details|div|em|i|img|kbd|p|pre|span|strong|sub|summary|sup|video)\b[^<>]{0,500}>")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+(?=[A-Z`(\"])")
_SPAN_OR_COMMENT = re.compile(r"(?<!`)(`{1,9})(?!`).*?(?<!`)\1(?!`)|<!--.*?(?:-->|\Z)", re.DOTALL)
_LIST_MARK = re.compile(r"^(?:[-*+]|\d+[.)])\s+")

_blocks = MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True)
class Sentence:
    text: str  # Code keeps its backticks; links are reduced to their words.
    section: Section
    listed: bool = False  # An item of a list.


@dataclass(frozen=True)
class Ask:
    sentences: tuple[Sentence, ...]
    links: tuple[str, ...]
    logs: tuple[str, ...]  # The lines of code blocks and pasted output.
    truncated: bool

    @property
    def title(self) -> str:
        return " ".join(self.said("title"))

    def said(self, *sections: Section) -> list[str]:
        return [sentence.text for sentence in self.sentences if sentence.section in sections]

    @property
    def text(self) -> str:
        return "\n".join(sentence.text for sentence in self.sentences)


def read_ask(text: str, template_lines: Collection[str] = ()) -> Ask:
    """Reads a question, or an issue whose first line is its title. `template_lines` holds `template_key`s."""
    sentences: list[Sentence] = []
    links: list[str] = []
    logs: list[str] = []
    section: Section = "title"
    for kind, line in _lines(_without_comments(text[:MAX_CHARACTERS])):
        heading = line if kind == "heading" else _heading_in(line)
        is_title = section == "title" and not (heading and (_section_of(heading) != "body" or kind != "heading"))
        if kind == "code" or (_LOG_LINE.search(line) and not is_title):
            logs.append(line)
        elif heading and not is_title:
            section = _section_of(heading)
        elif section != "environment" and (is_title or not _is_boilerplate(line, template_lines)):
            line = _IMAGE.sub("", _TAG.sub("", line))
            links += [url.rstrip(".,;:") for url in _URL.findall(line)]
            words = _URL.sub("", _LINK.sub(r"\1", line)).replace("**", "").replace("``", "`").replace("’", "'")
            parts = (part.strip()[:_MAX_SENTENCE] for part in _SENTENCE_END.split(" ".join(words.split())))
            sentences += [Sentence(part, section, kind == "item") for part in parts if part]
            if is_title:
                section = "body"
    return Ask(tuple(sentences), tuple(links), tuple(logs), len(text) > MAX_CHARACTERS)


def spoken_lines(text: str) -> dict[int, str]:
    """The lines that are the author's own: in no quote, list, code or HTML. They are numbered from 0."""
    lines: dict[int, str] = {}
    for token in _blocks.parse(text[:MAX_CHARACTERS]):
        if token.type == "inline" and token.level == 1 and token.map:
            # A code span or a comment may run over several lines of a paragraph.
            hidden = _SPAN_OR_COMMENT.sub(lambda match: match[0].replace("\n", "\n`"), token.content)
            lines |= dict(enumerate(hidden.split("\n"), token.map[0]))
    return lines


def without_code(text: str) -> str:
    """The text outside code and HTML."""
    tokens = _blocks.parse(text[:MAX_CHARACTERS])
    return "\n".join(_SPAN_OR_COMMENT.sub("`", token.content) for token in tokens if token.type == "inline")


def template_key(line: str) -> str:
    """A line without the marks that differ between a template and the issue made from it."""
    return " ".join(re.findall(r"\w+", re.sub(r"^\[[ xX]\]", "", _LIST_MARK.sub("", line.strip())))).lower()


def _is_boilerplate(line: str, template_lines: Collection[str]) -> bool:
    return bool(_BOILERPLATE.search(line)) or template_key(line) in template_lines


def _without_comments(text: str) -> str:
    first, *rest = text.split("<!--")
    return first + "".join(part.partition("-->")[2] for part in rest)


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, as a heading, an item of a list, code or prose."""
    previous, depth = "", 0
    for token in _blocks.parse(text):
        depth += {"list_item_open": 1, "list_item_close": -1}.get(token.type, 0)
        if token.type in ("fence", "code_block") or token.content.startswith("<pre"):
            kind = "code"
        else:
            kind = "heading" if previous == "heading_open" else "item" if depth else "prose"
        yield from ((kind, line.strip()) for line in token.content.split("\n") if line.strip())
        previous = token.type


def _heading_in(line: str) -> str:
    if bold := _BOLD_HEADING.fullmatch(line):
        return bold[1]
    return line if _PLAIN_HEADING.fullmatch(line) else ""


def _section_of(heading: str) -> Section:
    words = heading.lower().strip(" :?*#")
    return next((section for section, pattern in _SECTIONS.items() if pattern.search(words)), "body")
