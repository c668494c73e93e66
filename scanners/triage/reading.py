"""An ask set against a repository: what it names, how far that reaches, and the five signals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scanners.engine.analysis import tuned_runtime
from scanners.engine.code import Code
from scanners.index.symbols import Cite, Symbol, file_symbol
from scanners.index.texts import LIVE, Texts
from scanners.lanes import lane_name
from scanners.report.wording import count
from scanners.settings import Rubric
from scanners.triage.artifacts import Artifact, Named, resolve
from scanners.triage.cues import Cues, read_cues
from scanners.triage.mentions import Mention, find_mentions
from scanners.triage.prose import Ask, read_ask, template_key
from scanners.triage.questions.messages import find_message
from scanners.triage.routing import handlers_of
from scanners.triage.rubric import Score, Signal, Signals, decide
from scanners.triage.search import Search
from scanners.triage.size import size_signal
from scanners.usage.symbol_uses import find_uses, likely_uses
from scanners.usage.uses import Use

_PROBE_BYTES = 500_000  # The source that may be parsed before the announcement.
_PLACES = 3
_CLOSE = 0.85  # Of the best file's score.
_TIED = 0.95
_HANDFUL = 6
_BOUNDED_FILES = 3
_TENS = 100
_ENGLISH = re.compile(r"\b(?:the|is|to|of|and|it|this|for|with|when|not|on|who|what|why|where|how|should|add|fix)\b")


class EmptyAsk(ValueError):
    def __init__(self) -> None:
        super().__init__("there is nothing to read: the text is empty, or holds only a template")


@dataclass(frozen=True)
class Footprint:
    uses: tuple[Use, ...]  # In production code, templates and configuration.
    complete: bool


@dataclass(frozen=True)
class Reading:
    ask: Ask
    cues: Cues
    named: Named
    reach: Footprint
    code: Code
    search: Search
    mentions: tuple[Mention, ...]
    is_searched: bool  # Whether the score may count what the search finds. For a question, that is pass 1.

    @property
    def settled(self) -> list[Symbol]:
        return [each.symbol for each in self.named.subjects if not (each.rivals or each.is_plain_word)]

    @cached_property
    def places(self) -> list[Symbol]:
        """Where to start reading, each in another file: what the ask names, and then what its words find."""
        messages = (self.code.files.cite(*each) for each in find_message(self.code, self.ask)[:1])
        quoted = [self.code.symbol_at(each.path, each.line) or file_symbol(each.path) for each in messages]
        leads = sorted(self.search.leads(self.ask), key=lambda each: -each.file_score)
        named = [each for each in self.settled if each.kind != "folder"][: _PLACES - 1]
        rivals = {one for each in self.named.subjects if each.rivals for one in (each.symbol, *each.rivals)}
        named += [one for each in leads for one in rivals if one.is_path and one.path == each.symbol.path][:1]
        requests = [each.route for each in self.mentions if " " in each.route][:1]
        quoted += [symbol for each in requests for symbol in handlers_of(self.code, each)[:1]]
        firsts: dict[str, Symbol] = {}
        for symbol in (*named, *quoted, *(each.symbol for each in leads)):
            firsts.setdefault(symbol.path, symbol)
        return list(firsts.values())[:_PLACES]

    @property
    def is_tied(self) -> bool:
        """Whether its words fit two parts of the product equally well, so that the work could go either way."""
        leads = self.search.leads(self.ask) if self.located else []
        return len(self.code.files.surfaces(each.symbol.path for each in leads if each.file_score >= _TIED)) > 1

    @cached_property
    def located(self) -> list[Symbol]:
        """For an ask that names nothing: the best definition in each file that fits about as well as the best."""
        leads = self.search.leads(self.ask) if self.is_searched and not self.named.subjects else []
        close = {each.symbol.path: each for each in reversed(leads) if each.file_score >= _CLOSE}
        return [each.symbol for each in sorted(close.values(), key=lambda each: -each.file_score)]

    @property
    def is_english(self) -> bool:
        """False only on evidence, since a few words can lack every common English one."""
        words = re.sub(r"`[^`]*`", "", self.ask.text).lower()
        letters = [each for each in words if each.isalpha()]
        mostly_latin = sum(each.isascii() for each in letters) >= len(letters) / 2
        return mostly_latin and (bool(_ENGLISH.search(words)) or (len(words.split()) < 8 and words.isascii()))

    @property
    def is_task(self) -> bool:
        return not self.cues.is_question or self.cues.cost.score == 1

    @property
    def caveats(self) -> tuple[str, ...]:
        notes = {
            "Only the first 65,536 characters were read.": self.ask.truncated,
            "The text does not look English: its names and paths were read, its requests and claims were not.": (
                not self.is_english
            ),
        }
        return tuple(note for note, applies in notes.items() if applies)


@tuned_runtime()
def read(text: str, code: Code, subject: Cite | None = None, search: Search | None = None) -> Reading:
    """`subject` is the line that the text comments on. Raises `EmptyAsk`."""
    ask = read_ask(text, _template_lines(code.files))
    mentions = find_mentions(ask)
    if not (mentions or subject or re.search(r"\w", ask.text)):
        raise EmptyAsk
    cues = read_cues(ask)
    here = [Mention("body", subject.path, subject.line)] if subject else []
    mentions = [*here, *(each for each in mentions if each.certain or each.name[:1].isupper() or not here)]
    named = resolve(mentions, ask.text, code, is_question=cues.is_question)
    if here and (not named.subjects or named.subjects[0].rivals):
        named = resolve(here, "", code, is_question=True)
    reach = reach_of(named.subjects, code, cues, _PROBE_BYTES)
    return Reading(ask, cues, named, reach, code, search or Search(code), tuple(mentions), not cues.is_question)


def _template_lines(files: Texts) -> frozenset[str]:
    """The lines of the repository's issue templates, which are not the words of an issue's author."""
    templates = [path for path in files.paths() if "issue_template" in path.lower()]
    lines = (line for path in templates for line in files.content(path).decode(errors="replace").split("\n"))
    keys = (template_key(re.sub(r"^[\s-]*(?:label|value):", "", line)) for line in lines)
    return frozenset(key for key in keys if key.count(" ") >= 2)


def reach_of(subjects: Sequence[Artifact], code: Code, cues: Cues, budget: int) -> Footprint:
    """A file is its own scope, unless the question is who needs it."""
    needs_users = cues.topic in ("deletion", "absence", "callers", "readers")
    uses: list[Use] = []
    complete = True
    settled = [each.symbol for each in subjects if not each.rivals]
    for symbol in (each for each in settled if needs_users or not each.is_path):
        census = find_uses(code, symbol, LIVE, budget // len(subjects))
        complete &= census.has_all_production_code
        uses += likely_uses(code, symbol, census)
    return Footprint(tuple(uses), complete)


def score(reading: Reading, thresholds: Rubric) -> Score:
    """The score before pass 1."""
    subjects = reading.named.subjects
    names_one = len(subjects) == 1 and not subjects[0].rivals and subjects[0].symbol.kind != "folder"
    light_start = names_one and reading.cues.asks_why_or_how
    return decide(signals_of(reading), thresholds, light_start=light_start, override=reading.cues.override)


def signals_of(reading: Reading) -> Signals:
    is_named, is_found = reading.named.subjects or reading.cues.items, len(reading.located) == 1
    cap = "the ask names its artifact" if is_named else "its words lead to one file" * is_found
    size = size_signal(reading.code.files, cap)
    return Signals(_scope(reading), reading.cues.contradiction, size, _ambiguity(reading), reading.cues.cost)


def _scope(reading: Reading) -> Signal:
    named, files = reading.named, reading.code.files
    if reading.cues.items:
        return Signal(1, f"{count(reading.cues.items, 'item')}, enumerable up front")
    if named.subjects and all(each.rivals for each in named.subjects):
        first = named.subjects[0]
        paths = {each.path for each in (first.symbol, *first.rivals)}
        is_wide = len(paths) > _BOUNDED_FILES and len(files.surfaces(paths)) > 1
        return Signal(
            1 + is_wide, f"`{first.written}` → {len(first.rivals) + 1} definitions in {count(len(paths), 'file')}"
        )
    if named.subjects:
        signal = _reach_signal([each for each in named.subjects if not each.rivals], reading.reach, files)
        if named.proposed and not signal.score:
            return replace(
                signal, score=1, observable=f"{signal.observable}; `{named.proposed[0]}` is yet to be written"
            )
        return signal
    if named.proposed:
        return Signal(2, f"`{named.proposed[0]}` is only proposed, so its reach is unknown until searched")
    if located := reading.located:
        surfaces = files.surfaces(each.path for each in located)
        spread = count(len(located), "file") + f" across {len(surfaces)} surfaces" * (len(surfaces) > 1)
        points = 2 if len(surfaces) > 1 else int(len(located) > 1)
        return Signal(points, f"a search of its words → {spread}", tuple(each.cite for each in located[:4]))
    if named.missing:
        return Signal(2, f"`{named.missing[0]}` is not defined here, so its reach is unknown until searched")
    if reading.is_searched:
        return Signal(2, "no file or symbol is named or fits its words, so the count is unknown")
    return Signal(2, "no file or symbol is named, so the count is unknown until searched")


def _reach_signal(subjects: Sequence[Artifact], reach: Footprint, files: Texts) -> Signal:
    symbols = [each.symbol for each in subjects]
    names = ", ".join(f"`{symbol}`" for symbol in symbols[:2]) + f" and {len(symbols) - 2} more" * (len(symbols) > 2)
    cites = (*(symbol.cite for symbol in symbols), *(use.cite for use in reach.uses[:3]))
    folders = tuple(f"{symbol.path}/" for symbol in symbols if symbol.kind == "folder")
    paths = {symbol.path for symbol in symbols if symbol.kind != "folder"} | {use.path for use in reach.uses}
    paths |= {path for path in files.with_role(*LIVE) if path.startswith(folders)}
    surfaces = files.surfaces(paths)
    crosses = len(surfaces) > 1 or len({lane_name(path) for path in paths} - {None}) > 1
    hits = len(symbols) + len(reach.uses)
    if hits >= _TENS or (crosses and len(paths) > _BOUNDED_FILES):
        points = 2
    else:
        points = int(not reach.complete or len(paths) > 2 or (len(paths) == 2 and hits > _HANDFUL))
    spread = count(len(paths), "file") + f" across {len(surfaces)} surfaces" * (len(surfaces) > 1)
    if reach.uses or not all(symbol.is_path for symbol in symbols):
        spread = f"{'' if reach.complete else 'at least '}{count(hits, 'hit')} in {spread}"
    return Signal(points, f"{names} → {spread}", tuple(dict.fromkeys(cites)))


def _ambiguity(reading: Reading) -> Signal:
    named = reading.named
    for artifact in named.subjects:
        if artifact.rivals:
            referents = (artifact.symbol, *artifact.rivals)
            observable = f"`{artifact.written}` → {len(referents)} plausible referents"
            return Signal(2, observable, tuple(each.cite for each in referents[:5]))
    for artifact in named.subjects:
        if artifact.unlikely:
            observable = f"`{artifact.written}` → one likely referent, {len(artifact.unlikely)} unlikely"
            return Signal(1, observable, tuple(each.cite for each in (artifact.symbol, *artifact.unlikely[:4])))
    if reading.is_tied:
        return Signal(
            2, "its words fit two parts of the code equally well", tuple(each.cite for each in reading.located[:4])
        )
    if len(located := reading.located) > 1:
        observable = f"its words → one likeliest place, {len(located) - 1} nearly as likely"
        return Signal(1, observable, tuple(each.cite for each in located[:4]))
    return Signal(0, "each name has one referent" if named.subjects else "no name has two referents")
