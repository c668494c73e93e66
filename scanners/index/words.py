"""Which of some files hold a word."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from scanners.index.survey import Survey

_SEARCHES_WORTH_AN_INDEX = 40
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))


def word_pattern(word: str) -> re.Pattern[bytes]:
    # The literal comes first, and looks behind itself, because only then does `re` search for it quickly.
    literal = re.escape(word.encode(errors="replace"))
    return re.compile(literal + rb"(?<!\w" + literal + rb")(?!\w)")


def _vocabulary(source: bytes) -> str:
    """Each word once, between spaces."""
    return b" ".join((b"", *set(source.translate(_WORDS_ONLY).split()), b"")).decode()


class Words:
    """Searches each file's vocabulary for the first words, and then indexes them all."""

    def __init__(self, survey: Survey, paths: Sequence[str], source: Callable[[str], bytes | None]) -> None:
        self._vocabularies = survey.ask("words", paths, _vocabulary)
        self._source = source
        self._found: dict[str, Sequence[str]] = {}
        self._index: dict[str, list[str]] = defaultdict(list)

    def holding(self, word: str) -> Sequence[str]:
        """The paths of the files in which the word, or the phrase, stands whole."""
        if word not in self._found:
            parts = _vocabulary(word.encode(errors="replace")).split()
            self._found[word] = self._with_word(word) if parts == [word] else self._with_phrase(word, parts)
        return self._found[word]

    def index(self) -> None:
        for path, vocabulary in () if self._index else self._vocabularies.items():
            for word in vocabulary.split():
                self._index[word].append(path)

    def _with_word(self, word: str) -> Sequence[str]:
        if self._index or len(self._found) >= _SEARCHES_WORTH_AN_INDEX:
            self.index()
            return self._index.get(word, ())
        spaced = f" {word} "
        return [path for path, vocabulary in self._vocabularies.items() if spaced in vocabulary]

    def _with_phrase(self, phrase: str, parts: Sequence[str]) -> Sequence[str]:
        pattern = word_pattern(phrase)
        likely = self.holding(max(parts, key=len)) if parts else self._vocabularies
        return [path for path in likely if pattern.search(self._source(path) or b"")]
