"""Which of some files hold a word."""

import re
from collections import defaultdict
from collections.abc import Sequence

_SEARCHES_WORTH_AN_INDEX = 40
_WORDS_ONLY = re.sub(rb"\W", b" ", bytes(range(256)))


def word_pattern(word: str) -> re.Pattern[bytes]:
    # The literal comes first, and looks behind itself, because only then does `re` search for it quickly.
    literal = re.escape(word.encode(errors="replace"))
    return re.compile(literal + rb"(?<!\w" + literal + rb")(?!\w)")


class Words:
    """Searches the bytes for the first few words, and then indexes them all."""

    def __init__(self, sources: Sequence[tuple[str, bytes]]) -> None:
        self._sources = sources
        self._found: dict[str, list[str]] = {}
        self._index: dict[bytes, list[str]] = defaultdict(list)

    def holding(self, word: str) -> Sequence[str]:
        """The paths of the files in which the word, or the phrase, stands whole."""
        if word not in self._found:
            literal = word.encode(errors="replace")
            if (self._index or len(self._found) >= _SEARCHES_WORTH_AN_INDEX) and literal.replace(b"_", b"a").isalnum():
                self.index()
                return self._index.get(literal, ())
            pattern = word_pattern(word)
            self._found[word] = [path for path, source in self._sources if literal in source and pattern.search(source)]
        return self._found[word]

    def index(self) -> None:
        for path, source in () if self._index else self._sources:
            for word in set(source.translate(_WORDS_ONLY).split()):
                self._index[word].append(path)
