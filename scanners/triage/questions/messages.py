"""Where does this message come from? Its line, with the conditions that lead there."""

import re
from collections.abc import Iterator

from scanners.engine.code import Code
from scanners.index.symbols import cite
from scanners.index.texts import role_of
from scanners.index.written import innermost, is_comment, nodes_at
from scanners.lanes.tree import Block, Exit, Node
from scanners.report.wording import count
from scanners.triage.anatomy import cites_of, guarded, guards, located
from scanners.triage.answer import Claim, Conclusion, part, quoted
from scanners.triage.prose import Ask
from scanners.usage.symbol_uses import find_uses

_MESSAGE = re.compile(
    r"""["“]([^"“”\n]{8,200})["”]|(?<!\w)'([^'\n]{8,200})'(?!\w)"""
    r"""|`([^`(){}=\n]{8,200})`|(?:Error|Exception): (.{8,200})"""
)
_TRANSLATED = re.compile(r"""["']?([\w.-]{4,})["']?: """)
_LEAST_WORDS = 3  # Of a message that was filled in, and so is found only in part.
_MOST_WORDS = 16
_MOST_MESSAGES = 4
_MOST_PLACES = 12
_LAST_LOG_LINES = 50
_USER_BYTES = 300_000


def explain_message(code: Code, ask: Ask) -> Conclusion | None:
    found = find_message(code, ask)
    claims = list(dict.fromkeys(claim for path, offset in found for claim in _claims(code, path, offset)))
    if not claims:
        return None
    where = "one place:" if len(claims) == 1 else f"{count(len(claims), 'place')}; the first is"
    first = Claim(f"The message comes from {where} {claims[0].text}.", claims[0].cites)
    return Conclusion("answered", first, part("The others", claims[1:], leads=True))


def find_message(code: Code, ask: Ask) -> list[tuple[str, int]]:
    """The path and offset of each place in the code that gives the first quoted message which any does."""
    texts = ("".join(each) for each in _MESSAGE.findall("\n".join([ask.text, *ask.logs[-_LAST_LOG_LINES:]])))
    for message in [each for each in texts if " " in each.strip()][:_MOST_MESSAGES]:
        for fragment in _fragments(code, message.strip(" .!")):
            if places := list(_places(code, fragment)) or list(_translations(code, fragment)):
                return places[:_MOST_PLACES]
    return []


def _fragments(code: Code, message: str) -> Iterator[str]:
    """The message, and then its runs of words, the longest first, but for those with a word that is nowhere."""
    yield message
    words = message.split()[:_MOST_WORDS]
    is_known = [bool(code.files.containing(each.strip(".,:;!?"), "code", "template", "config")) for each in words]
    for length in range(len(words) - 1, max(_LEAST_WORDS, len(words) // 3) - 1, -1):
        starts = (start for start in range(len(words) - length + 1) if all(is_known[start : start + length]))
        yield from (" ".join(words[start : start + length]).strip(".,:;!?") for start in starts)


def _places(code: Code, text: str) -> Iterator[tuple[str, int]]:
    files = code.files
    for path in sorted(files.containing(text, "code", "template"), key=lambda path: role_of(path) != "code"):
        offsets = (offset for offset, _ in files.occurrences(text, path))
        yield from ((path, offset) for offset in offsets if not is_comment(files.content(path), offset))


def _translations(code: Code, text: str) -> Iterator[tuple[str, int]]:
    """The uses of the key under which a catalogue of translations holds it."""
    files = code.files
    lines = (
        files.line(path, line) for path in files.containing(text, "config") for _, line in files.occurrences(text, path)
    )
    for key in dict.fromkeys(found[1] for found in map(_TRANSLATED.match, lines) if found):
        for path, offset in _places(code, key):
            around = files.content(path)[offset - 1 : offset + len(key) + 1]
            yield from [(path, offset)] * (around[:1] in b".'\"" and around[-1:] in b"'\"")


def _claims(code: Code, path: str, offset: int) -> Iterator[Claim]:
    """A message that is kept in a constant or in an error's definition is followed to where that is used."""
    place, module = code.files.cite(path, offset), code.project.index.module(path)
    node = innermost(nodes_at(module, offset)) if module else None
    symbol = code.symbol_at(path, place.line)
    if node is None or symbol is None:
        yield Claim(quoted(code.files.line(path, place.line)), (place,))
        return
    statement = _statement(node)
    is_kept = not guards(statement) and getattr(statement, "kind", "") != "throw"
    holder = code.symbol_of(code.owner(symbol)) if symbol.kind == "field" or not symbol.name[0].isalpha() else None
    keepers = filter(None, (symbol, holder)) if is_kept else ()
    users = [use.node for each in keepers for use in find_uses(code, each, ("code",), _USER_BYTES).uses if use.resolved]
    exits: list[Node] = [each for each in map(_statement, filter(None, users)) if isinstance(each, Exit)]
    for each in exits[:_MOST_PLACES] or [statement]:
        here = cite(each)
        text = guarded(each) if each.scope is not each.module.main else quoted(code.files.line(path, place.line))
        cites = [*cites_of(each), *[place] * (each is exits[0])] if exits else [place, *cites_of(each)[1:]]
        yield Claim(located(code, here, text), tuple(dict.fromkeys(cites)))


def _statement(node: Node) -> Node:
    chain = (each for each in (node, *node.ancestors()) if isinstance(each, Exit) or isinstance(each.parent, Block))
    return next(chain, node)
