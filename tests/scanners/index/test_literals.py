import re

import pytest

from scanners.index.literals import needles_of, search

TEXTS = (b"", b"jsonLimit: 5", b"app.use(Auth)", b"CIRCULAR", b"recycle", b"sub-tree", b"ab", b"color", b"colour bar")


@pytest.mark.parametrize(
    ("pattern", "needles"),
    [
        (r"(?:bodyLimit|jsonLimit) *: *(\d+)", {b"bodyLimit", b"jsonLimit"}),
        (r"\bapp\.use\((?i:AUTH)", {b"app.use("}),
        (r"(?i)Cycl|circular|sub.?tree", {b"cycl", b"circular", b"tree"}),
        (r"colou?r( bar)?", {b"colo"}),
        (r"(?!never)\w+", set()),
        (r"color|ab", set()),
        (r"(color)*", set()),
    ],
)
def test_needles_never_hide_a_match(pattern, needles):
    assert needles_of(pattern) == needles
    for text in TEXTS:
        assert bool(search(pattern, text)) == bool(re.search(pattern.encode(), text))
