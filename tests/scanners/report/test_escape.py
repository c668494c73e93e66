import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from scanners.report import escape

PIECES = [
    *(
        "`",
        "```",
        "~~~",
        "\\",
        "|",
        "\n",
        "\r",
        " ",
        "    ",
        "*",
        "_",
        "#",
        "1",
        ".",
        "-",
        "=",
        ">",
        "!",
        "[",
        "]",
        "(",
        ")",
    ),
    *("@team", "#12", "GH-3", "<!--", "-->", "<b>", "</details>", "&#64;", "https://", "www.", "a", "é"),
    *("::", ":", "::error::", "##[", "\x1b[2J", "\x9b", "\u202e", "\u2028", "\udcff", "\0", "\t", "\xa0"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
seeded = settings(derandomize=True, max_examples=300, deadline=None, database=None)
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
LINKED = re.compile(r"@\w|#\d|GH-\d|://|www\.")


@seeded
@given(hostile)
def test_prose_is_one_paragraph_of_words_and_code(text):
    escaped = escape.prose(text)
    tokens = MARKDOWN.parse(escaped)
    assert [token.type for token in tokens] in ([], ["paragraph_open", "inline", "paragraph_close"])
    for child in tokens[1].children if tokens else ():
        assert child.type == "code_inline" or (child.type == "text" and not LINKED.search(child.content))
    assert "<!--" not in escaped


@seeded
@given(hostile)
def test_a_cell_stays_in_its_column(text):
    tokens = MARKDOWN.parse(f"| a | b |\n|---|---|\n| {escape.cell(escape.prose(text))} | end |")
    assert [token.content for token in tokens if token.type == "inline"][-1] == "end"


@seeded
@given(hostile)
def test_nothing_leaves_a_fence_or_a_code_span(text):
    assert [token.type for token in MARKDOWN.parse(escape.fenced(text))] == ["fence"]
    assert [child.type for child in MARKDOWN.parseInline(escape.code(text))[0].children] == ["code_inline"]
    assert "<!--" not in escape.fenced(text) + escape.code(text)


@seeded
@given(hostile)
def test_html_holds_only_our_own_tags(text):
    escaped = escape.html(text)
    assert not re.search("[<>\n]", re.sub("</?code>", "", escaped))
    assert not LINKED.search(escaped)


@seeded
@given(hostile)
def test_plain_text_gives_no_order_to_a_runner_or_a_terminal(text):
    for escaped in (escape.plain_block(text), escape.json_text([text])):
        assert not any(line.lstrip().startswith("::") for line in escaped.splitlines())
        assert not re.search("##\\[|[\0\r\x1b\x9b\u202e]", escaped)
        assert escaped.encode().decode() == escaped
    assert len(escape.plain(text).splitlines()) <= 1
    assert json.loads(escape.json_text(text)) == text


@pytest.mark.parametrize("text", ["`a.b` has no cap (5 × 5).", "Use `Vec::new()` once", "`x[i] < y`, then stop"])
def test_ordinary_sentences_are_left_as_they_are(text):
    assert escape.prose(text) == escape.plain(text) == text


def test_workflow_values_cannot_end_their_field():
    assert escape.workflow_property("a,b::c%0A\nd") == "a%2Cb%3A%3Ac%250A%0Ad"


def test_a_permalink_quotes_its_path():
    assert (
        escape.permalink("https://h/o/r/blob/1/", "a (b)/é#.py", 3)
        == "https://h/o/r/blob/1/a%20%28b%29/%C3%A9%23.py#L3"
    )


@pytest.mark.parametrize(("limit", "clipped"), [(8, "éééé"), (6, "é…"), (2, "é"), (0, "")])
def test_clip_counts_bytes_and_splits_no_character(limit, clipped):
    assert escape.clip("éééé", limit) == clipped
