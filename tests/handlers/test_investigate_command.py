import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from handlers.investigate_command import Command, parse_command

PIECES = ["/investigate", " ", "\n", "\r\n", "`", "```", "> ", "<!--", "-->", "help", "vet", "dismiss", "7", "f", "é"]
COMMENTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("body", "command"),
    [
        ("/investigate", Command("bare")),
        ("Odd.\r\n/Investigate  \r\n\r\nThanks", Command("bare")),
        ("/investigate who calls `f`?", Command("ask", "who calls `f`?")),
        ("/investigate\nwho calls `f`?", Command("ask", "who calls `f`?")),
        ("/investigate why?\n\n```\ntrace\n```", Command("ask", "why?\n\n```\ntrace\n```")),
        ("/investigate help me find `f`", Command("ask", "help me find `f`")),
        ("/investigate intent `a/b.py:C.f()`", Command("intent", "a/b.py:C.f")),
        ("/investigate vet f", Command("vet", "f")),
        ("/investigate dismiss #12: at most five rows", Command("dismiss", "at most five rows", 12)),
        ("> /investigate a\n\n/investigate b", Command("ask", "b")),
    ],
)
def test_commands(body, command):
    assert parse_command(body) == command


@pytest.mark.parametrize(
    "words", ["help", "--deep", "???", "intent", "vet a b", "dismiss", "dismiss 3", "dismiss 0 why", "dismiss one why"]
)
def test_anything_malformed_asks_for_help(words):
    assert parse_command(f"/investigate {words}") == Command("help")


@pytest.mark.parametrize(
    "body",
    [
        "Try /investigate here",
        "/investigated it",
        "/investigate/x",
        "`/investigate`",
        "`a\n/investigate\nb`",
        "    /investigate",
        "~~~\n/investigate\n~~~",
        "> quoted\n/investigate still quoted",
        "<!--\n/investigate\n-->",
        "Text <!--\n/investigate\n-->",
        "<pre>\n/investigate\n</pre>",
    ],
)
def test_no_command(body):
    assert parse_command(body) is None


@seed(4)
@settings(max_examples=400, deadline=None, database=None)
@given(COMMENTS)
def test_any_comment_parses_soundly_and_is_inert_when_quoted_or_fenced(body):
    command = parse_command(body)
    if command:
        assert "/investigate" in body.lower()
        assert bool(command.text) == (command.verb not in ("bare", "help"))
        assert (command.row > 0) == (command.verb == "dismiss")
    lines = body.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    assert parse_command("\n".join(f"> {line}" for line in lines)) is None
    fence = "`" * (body.count("`") + 3)
    assert parse_command(f"{fence}\n{body}\n{fence}") is None
