import codecs

import pytest

from scanners.report.patch import Replacement, apply, replacements
from tests.reports import patch_between

BEFORE = "# é\nq = list(x)\n\x0c\nq.pop(0)\n"
AFTER = "import c\n# é\nq = deque(x)\n\x0c\nq.popleft()\n"
EDITS = [
    Replacement("a b.py", 1, (), ("import c",)),
    Replacement("a b.py", 2, ("q = list(x)",), ("q = deque(x)",)),
    Replacement("a b.py", 4, ("q.pop(0)",), ("q.popleft()",)),
]
SAVED_AS = {
    "plain": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "no last line end": lambda text: text.removesuffix("\n").encode(),
    "crlf, no last line end": lambda text: text.removesuffix("\n").replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: text.encode("latin-1"),
    "utf-16 le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16 be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}


def test_a_patch_is_read_as_replacements():
    patch = patch_between("a b.py", BEFORE.replace("\x0c", ""), AFTER.replace("\x0c", ""))
    assert replacements(patch) == EDITS


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_a_file_stays_as_it_was_saved(save):
    assert apply(save(BEFORE), EDITS) == save(AFTER)


def test_untouched_lines_keep_their_own_ends():
    assert apply(b"a\r\nb\nc\n", [Replacement("x", 3, ("c",), ("d",))]) == b"a\r\nb\nd\n"


def test_a_file_that_has_moved_on_is_refused():
    with pytest.raises(ValueError, match="line 4"):
        apply(BEFORE.replace("pop(0)", "pop()").encode(), EDITS)


@pytest.mark.parametrize("patch", ["", "--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n-a\n"])
def test_a_malformed_patch_is_refused(patch):
    with pytest.raises(ValueError):
        replacements(patch)
