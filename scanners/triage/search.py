"""Ranks the code by the words of an ask: first whole files, from their text, and then the definitions in the best."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, pairwise
from math import log
from posixpath import basename, splitext

from scanners.engine.code import Code
from scanners.index.scope import is_generated
from scanners.index.symbols import Symbol, file_symbol
from scanners.lanes.tables import words
from scanners.lanes.tree import Call, Function
from scanners.triage.prose import Ask, read_ask

_WORD_START = re.compile(r"(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])")
_DECLARED = re.compile(
    r"\b(?:def|class|function|func|fun|fn|interface|struct|enum) (?:\([^)]*\) )?(\w+)"
    r"|\n(?:export )?const (\w+)|\n[ \t]+(?:(?:public|private|protected|static|async) )+(?:\S+ )?(\w+)(?: =|\()"
)
_GRAMMAR = words(
    "a about after again all also an and any are as at be because been before being but by can cannot could did do "
    "does doesn don each for from get gets had has have how i if in into is isn it its just may me more must my no "
    "not of on only or other our out should so some such than that the their them then there these they this those "
    "to too up us was we were what when where whether which while who why will with without would you your s t "
    "bug chore code feat fix fixed fixes happen happens implemented issue please properly correctly"
)
_MOST_WORDS = 60
_LONGEST_FILE = 200_000  # Characters that are indexed.
_PARSED_FILES = 12
_BODY_WEIGHT = 0.3  # Of a word that is not in the title.
_FIELD_WEIGHTS = {"path": 1.75, "declared": 0.8, "text": 1.0}
_NEAR = 8  # Two words of the title within so many of each other are likely to speak of the same thing.
_MOST_NEAR = 8
_LONG_FILE = 60_000
_LINK_BONUS = 1.1
_NO_FUNCTION = 0.6  # Imports and declarations repeat the words of what is done elsewhere.
_LEAST_SHARE = 0.3  # Of the title's words, by their rarity, that a file must hold to be a lead.
_UNKNOWN_WORD = 0.4  # A word that no file holds is more often the author's own than the name of something new.
_CATALOGUE = re.compile(r"(?:^|/)(?:i18n|l10n|locales?|translations?|langs?)/(?:.*/)?[a-z]{2}(?:[-_]\w{2,4})?[./]")
_OWN_NOUN_FILES, _OWN_NOUN_SHARE = 4, 0.03


@dataclass(frozen=True)
class Lead:
    symbol: Symbol
    score: float
    file_score: float  # 1 for the best file.
    words: tuple[str, ...]  # Those of the ask that it holds, the rarest first.


def _split_names(text: str) -> str:
    """`sendDueReminder` becomes three words. The tokenizer splits at the rest."""
    return " ".join(_WORD_START.split(text))


def words_in(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", _split_names(name).lower())


def spellings(name: str) -> list[str]:
    """A name of several words in the other usual cases."""
    parts = words_in(name)
    pascal = "".join(map(str.capitalize, parts))
    forms = ("_".join(parts), "-".join(parts), "_".join(parts).upper(), pascal, pascal[:1].lower() + pascal[1:])
    return [form for form in forms if form != name] if len(parts) > 1 else []


class _Table:
    """Texts in a full-text index that knows a word by its stem."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._index = sqlite3.connect(":memory:")
        self._index.execute("CREATE VIRTUAL TABLE texts USING fts5(words, content='', tokenize='porter unicode61')")
        rows = ((number, _split_names(text).encode(errors="replace")) for number, text in enumerate(texts))
        self.size = self._index.executemany("INSERT INTO texts(rowid, words) VALUES (?, ?)", rows).rowcount

    def __del__(self) -> None:
        self._index.close()

    def hits(self, phrase: str) -> dict[int, float]:
        """How densely each text holds the phrase: BM25 without its factor for rarity, so about 1 for one mention."""
        found: dict[int, float] = {}
        for spelling in {phrase, phrase.replace(" ", "")}:
            rows = self._index.execute("SELECT rowid, -bm25(texts) FROM texts(?)", (f'"{spelling}"',)).fetchall()
            rarity = max(1e-6, log((self.size - len(rows) + 0.5) / (len(rows) + 0.5)))
            found |= {number: max(score / rarity, found.get(number, 0)) for number, score in rows}
        return found

    def near(self, one: str, other: str) -> list[int]:
        rows = self._index.execute("SELECT rowid FROM texts(?)", (f'NEAR("{one}" "{other}", {_NEAR})',))
        return [number for (number,) in rows]


class Search:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._leads: dict[Ask, list[Lead]] = {}

    @cached_property
    def _texts(self) -> dict[str, str]:
        files = self._code.files
        contents = ((path, files.content(path)) for path in files.with_role("code", "template"))
        written = ((path, content) for path, content in contents if content and not is_generated(content))
        return {path: content[:_LONGEST_FILE].decode(errors="replace") for path, content in written}

    @cached_property
    def _tables(self) -> dict[str, _Table]:
        texts = self._texts
        return {
            "path": _Table(f"{splitext(path)[0]} {_joined_names(path)}" for path in texts),
            "declared": _Table(" , ".join(map("".join, _DECLARED.findall(text))) for text in texts.values()),
            "text": _Table(f"{path}\n{text}" for path, text in texts.items()),
        }

    def leads(self, ask: Ask) -> list[Lead]:
        """The best first."""
        if ask not in self._leads:
            phrases = self._weighed(_phrases(ask))
            self._leads[ask] = sorted(self._within(self._files(phrases, ask), phrases), key=lambda each: -each.score)
        return self._leads[ask]

    def is_own_noun(self, word: str) -> bool:
        """Whether the project names so many files after it that it is what the project is about."""
        stems = self._stems
        return len(stems.hits(word)) >= max(_OWN_NOUN_FILES, _OWN_NOUN_SHARE * stems.size)

    @cached_property
    def _stems(self) -> _Table:
        return _Table(splitext(basename(path))[0] for path in self._code.files.with_role("code"))

    def _weighed(self, phrases: Mapping[str, float]) -> dict[str, float]:
        """A rare word says more."""
        table = self._tables["text"]
        return {each: weight * log(1 + table.size / (len(table.hits(each)) or 1)) for each, weight in phrases.items()}

    def _files(self, phrases: Mapping[str, float], ask: Ask) -> dict[str, float]:
        paths, scores = list(self._texts), defaultdict[str, float](float)
        for field, table in self._tables.items():
            for phrase, weight in phrases.items():
                for number, density in table.hits(phrase).items():
                    scores[paths[number]] += weight * density * _FIELD_WEIGHTS[field]
        words = [each for each in phrases if " " not in each]
        words = [each for each in words if each in ask.title.lower()] or words
        for pair in combinations(words[:_MOST_NEAR], 2):
            numbers = self._tables["text"].near(*pair)
            for number in numbers:
                scores[paths[number]] += log(1 + len(paths) / len(numbers)) / len(words)
        likely = sorted(scores, key=lambda path: -scores[path])[: _PARSED_FILES * 5]
        ranked = {path: scores[path] * self._prior(path) for path in likely}
        best = sorted(ranked, key=lambda path: (-ranked[path], path))[:_PARSED_FILES]
        holders = {each: {paths[number] for number in self._tables["text"].hits(each)} for each in words}
        held = (sum(phrases[each] for each in words if path in holders[each]) for path in best)
        asked = sum(phrases[each] * (1 if holders[each] else _UNKNOWN_WORD) for each in words)
        is_found = max(held, default=0) > _LEAST_SHARE * asked
        return {path: ranked[path] / ranked[best[0]] for path in best if is_found}

    def _prior(self, path: str) -> float:
        """More goes wrong in a long file near the root, and less in a script. Translations hold every word."""
        text, is_production = self._texts[path], self._code.project.index.scope.is_production(path)
        kind = 0.4 if _CATALOGUE.search(path) else 1 if is_production else 0.75
        return float(min(len(text), _LONG_FILE) ** 0.16 * 0.93 ** path.count("/") * kind)

    def _within(self, files: Mapping[str, float], phrases: Mapping[str, float]) -> list[Lead]:
        regions = {symbol: text for path in files for symbol, text in self._regions(path).items()}
        symbols, held = list(regions), defaultdict[Symbol, dict[str, float]](dict)
        for table in (_Table("" if each.is_path else str(each) for each in symbols), _Table(regions.values())):
            for phrase in phrases:
                for number, density in table.hits(phrase).items():
                    held[symbols[number]][phrase] = held[symbols[number]].get(phrase, 0) + density
        held |= {file_symbol(path): {} for path in files if not any(each.path == path for each in held)}
        totals = {
            symbol: sum(phrases[each] * found[each] for each in found)
            * (1 if symbol.kind == "function" else _NO_FUNCTION)
            for symbol, found in held.items()
        }
        top = max(totals.values(), default=0) or 1
        scores = {symbol: (files[symbol.path] + total / top) / 2 for symbol, total in totals.items()}
        linked = self._linked(sorted(scores, key=lambda each: -scores[each])[:_PARSED_FILES])
        return [
            Lead(each, score * (_LINK_BONUS if each in linked else 1), files[each.path], _rarest(held[each], phrases))
            for each, score in scores.items()
        ]

    def _regions(self, path: str) -> dict[Symbol, str]:
        """Each line goes to the innermost definition around it, and else to the file."""
        lines, module = self._texts[path].split("\n"), self._code.project.index.module(path)
        symbols = [each for each in self._code.outline(module).nodes if each.kind != "field"] if module else []
        holders = [file_symbol(path)] * len(lines)
        for symbol in sorted(symbols, key=lambda each: each.first_line - each.end_line):
            span = slice(symbol.first_line - 1, symbol.end_line)
            holders[span] = [symbol] * len(holders[span])
        regions: dict[Symbol, list[str]] = {}
        for holder, line in zip(holders, lines, strict=True):
            regions.setdefault(holder, []).append(line)
        return {symbol: "\n".join(held) for symbol, held in regions.items()}

    def _linked(self, symbols: Sequence[Symbol]) -> set[Symbol]:
        """Those that call another, or are called by one: two matches that work together are no coincidence."""
        code, names, linked = self._code, {each.name for each in symbols}, set()
        for symbol in symbols:
            node = code.node(symbol)
            for call in node.find(Call) if isinstance(node, Function) else ():
                callee = code.symbol_of(code.project.calls.callee(call)) if call.name in names else None
                if callee and callee in symbols and callee.path != symbol.path:
                    linked |= {symbol, callee}
        return linked


def closeness(question: str, texts: Sequence[str]) -> list[float]:
    """How well each text matches the question's words."""
    table, scores = _Table(texts), [0.0] * len(texts)
    for phrase, weight in _phrases(read_ask(question)).items():
        hits = table.hits(phrase)
        for number, density in hits.items():
            scores[number] += weight * density * log((1 + len(texts)) / len(hits))
    return scores


def _phrases(ask: Ask) -> dict[str, float]:
    """The words that say what it is about, and each pair of neighbours, with the weight of their place."""
    phrases: dict[str, float] = {}
    for sentence in (each for each in ask.sentences if each.section != "aside"):
        weight = 1 if sentence.section == "title" else _BODY_WEIGHT
        parts = words_in(sentence.text)
        telling = [each for each in parts if each not in _GRAMMAR and len(each) > 1 and not each.isdigit()]
        for word in telling:
            phrases.setdefault(word, weight)
        for first, second in pairwise(parts):
            if first in telling and second in telling:
                phrases.setdefault(f"{first} {second}", weight)
    return dict(list(phrases.items())[: 2 * _MOST_WORDS])


def _joined_names(path: str) -> str:
    """People write `StatusBadge` as one word too."""
    return " ".join(each.lower() for each in re.findall(r"\w+", path) if re.search("[a-z][A-Z]", each))


def _rarest(held: Iterable[str], phrases: Mapping[str, float]) -> tuple[str, ...]:
    return tuple(sorted((each for each in held if " " not in each), key=lambda each: -phrases[each]))
