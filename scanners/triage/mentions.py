"""Finds files and symbols in an ask, written as people write them. Nothing here looks at the repository."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import unquote

from scanners.lanes.tables import words
from scanners.triage.prose import Ask, Sentence

Source = Literal["title", "body", "trace", "aside"]

_MAX_MENTIONS = 60
_MAX_FRAME = 400

_EXTENSIONS = (
    "py|pyi|pyc|js|jsx|mjs|cjs|ts|tsx|mts|vue|svelte|go|java|kt|kts|cs|rb|rake|erb|php|rs|sql|sh|html|css|scss|less"
    "|json|ya?ml|toml|ini|cfg|conf|xml|md|rst|txt|proto|graphql|gradle|tf|swift|dart|c|h|cpp|scala|ex|exs"
)
_FILE_NAME = rf"(?:[\w.@+-]{{1,80}}\.(?:{_EXTENSIONS})|\.env[\w.]{{0,20}})"
_FILE = rf"(?<![\w./@+-])(?P<path>(?:[\w.@+-]{{0,80}}/){{0,20}}{_FILE_NAME})(?!\w|\.\w)"
_PATH = re.compile(rf"{_FILE}(?:(?::|#L|,? line )(\d{{1,7}})|::?([A-Za-z_](?:[\w.]*\w)?))?", re.ASCII)
_ROUTE = re.compile(r"(?:\b(?:GET|POST|PUT|PATCH|DELETE) |(?<=`))/[\w/:<>{}\[\].-]{0,120}[\w>}\]/]")
_PERMALINK = re.compile(r"/(?:blob|blame)/[^/]+/([^#?]+)(?:\?[^#]*)?(?:#L(\d{1,7}))?")
_FRAMES = (
    re.compile(r'File "(?P<path>[^"]+)", line (?P<line>\d{1,7})(?:, in (?P<function>\w+))?'),
    re.compile(r"\bat (?:async |new )?(?P<function>[\w.$<>]+) ?(?:\[as \w+\] )?\((?P<path>[^()]+?):(?P<line>\d{1,7})"),
    re.compile(r"\bat (?P<function>[\w.]+)\([^()]*\) in (?P<path>.+):line (?P<line>\d{1,7})"),
    re.compile(rf"{_FILE}[:(](?P<line>\d{{1,7}})(?:(?::in [`']| - )(?P<function>[\w.#]+))?"),
)
_NAME = r"[A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*"
_CODE = re.compile(r"`([^`]+)`")
_COMMAND_LINE = re.compile(r"\.(?:py|js|sh|rb|php) +(?!line\b)[\w-]")
_WHOLE_NAME = re.compile(r"[@.<:]?((?!\d)[\w$]+(?:(?:\.|::|#|->)[\w$]+)*[?!]?)(?:\(.*\)| ?/?>)?")
_BARE_NAME = re.compile(rf"(?<![\w@/.$-])({_NAME})(\((?=[\w)*'\"]))?", re.ASCII)
_CODE_SHAPED = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_|_[A-Za-z]|\w\w(?:\.|::|#|->)[A-Za-z_]\w")
_KIND = r"(?:function|method|class|model|field|column|constant|variable|property|component|helper|hook|setting)"
_NAMED_BY_KIND = re.compile(rf"\b(\w+) {_KIND}s?\b|\b(?:function|method|class|constant|variable) (\w+)")
_NAMED_BY_QUESTION = re.compile(
    r"(?i)\b(?:(?:who|what|else|anything|nothing) (?:still )?(?:calls|uses|reads|writes|sets|imports|using|calling)"
    r"|(?:callers|uses|usages) of|references to|still need|where does"
    rf"|safe to (?:delete|remove|drop)|where is|why (?:is|does)|how does) ({_NAME})"
    rf"|\bis ({_NAME}) (?:safe to|(?:still )?(?:used|called)|unused|dead)"
    rf"|\bcan (?:we|i) (?:safely )?(?:delete|remove|drop) ({_NAME})\?"
)
_ADDED = re.compile(r"(?i)\b(?:add|introduce|new|named)(?: an?| the| new| optional)* `?([\w./]*\w)")
_NOT_NAMES = words(
    "a all an and any each every false get it its my new nil no none null of old one or our same self some that the "
    "there these this those to true undefined unused which with your e.g i.e github javascript typescript "
    "postgresql mysql oauth graphql macos ios node.js next.js vue.js"
)


@dataclass(frozen=True)
class Mention:
    source: Source
    path: str = ""
    line: int = 0
    name: str = ""  # Dotted. With a path, the symbol or the frame's function in that file.
    certain: bool = True  # False for a plain word that only its place in the sentence marks as a name.
    proposed: bool = False  # The ask wants it added.
    route: str = ""  # As in `POST /codes`.

    def __str__(self) -> str:
        return self.route or self.name or (f"{self.path}:{self.line}" if self.line else self.path)


def find_mentions(ask: Ask) -> list[Mention]:
    """Each mention once, in the order of the text; the frames of a trace come last, the innermost first."""
    added = set(_ADDED.findall(ask.text))
    found = [
        replace(mention, proposed=str(mention) in added)
        for sentence in ask.sentences
        for mention in _in_sentence(sentence)
    ]
    for url in ask.links:
        if link := _PERMALINK.search(url):
            found.append(Mention("body", unquote(link[1]), int(link[2] or 0)))
    unique: dict[tuple[str, int, str], Mention] = {}
    for mention in found:
        key = (mention.path, mention.line, mention.name or mention.route)
        first = unique.setdefault(key, mention)
        unique[key] = replace(first, certain=first.certain or mention.certain)
    return [*list(unique.values())[:_MAX_MENTIONS], *_frames(ask.logs)[:_MAX_MENTIONS]]


def _in_sentence(sentence: Sentence) -> Iterator[Mention]:
    source: Source = "aside" if sentence.section in ("steps", "aside") else "body"
    if sentence.section == "title":
        source = "title"
    # The script in a quoted command line is how something was run, and not what is wrong.
    commandless = _CODE.sub(lambda code: "" if _COMMAND_LINE.search(code[1]) else code[0], sentence.text)
    for path, line, name in _PATH.findall(commandless.replace("\\", "/")):
        if path.lower() not in _NOT_NAMES:
            yield Mention(source, path, int(line or 0), name)
    text = _PATH.sub(" ", re.sub(r"\b([A-Z]{3,6}) `(/[^`]*)`", r"\1 \2", sentence.text).replace("\\", "/"))
    yield from (Mention(source, route=route, certain=False) for route in _ROUTE.findall(text))
    text = _ROUTE.sub(" ", text)
    for index, part in enumerate(_CODE.split(text)):
        if index % 2 and re.fullmatch(r"[\w.-]+(?:/[\w.-]*)+", part):
            yield Mention(source, part.rstrip("/"))
        elif index % 2 and (whole := _WHOLE_NAME.fullmatch(part.strip())):
            yield from _named(source, whole[1])
        else:
            for name, called in _BARE_NAME.findall(re.sub(r"\(s\)", "", part)):
                if called or _CODE_SHAPED.search(name):
                    # Products are spelled as classes are, and an error's name is a symptom rather than a place.
                    is_symptom = source == "body" and name.endswith(("Error", "Exception"))
                    is_certain = bool(called or index % 2 or not (name[0].isupper() and name.isalnum()))
                    yield from _named("aside" if is_symptom else source, name, certain=is_certain)
    for pattern in (_NAMED_BY_QUESTION, _NAMED_BY_KIND):
        for match in pattern.finditer(_CODE.sub("…", text)):
            yield from _named(source, match[match.lastindex or 0], certain=False)


def _named(source: Source, written: str, *, certain: bool = True) -> Iterator[Mention]:
    name = re.sub(r"^(?:self|this|cls)\.", "", re.sub(r"::|#|->", ".", written).replace("$", ""))
    if name and name.lower() not in _NOT_NAMES:
        yield Mention(source, name=name, certain=certain)


def _frames(logs: tuple[str, ...]) -> list[Mention]:
    frames = []
    for text in logs:
        text = text[:_MAX_FRAME].replace("\\", "/")
        if frame := next(filter(None, (pattern.search(text) for pattern in _FRAMES)), None):
            function = re.split(r"[.#]", frame["function"] or "")[-1]
            frames.append(
                Mention("trace", frame["path"], int(frame["line"]), function if function.isidentifier() else "")
            )
    innermost_last = any(line.startswith("File ") or "most recent call last" in line for line in logs)
    return list(dict.fromkeys(reversed(frames) if innermost_last else frames))
