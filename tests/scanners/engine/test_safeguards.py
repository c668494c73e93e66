"""A safeguard that a change takes away is reported even where the data cannot be traced."""

from textwrap import dedent

import pytest

from tests.scanners.engine.test_check import checked

ROUTE = """
from flask import Flask
from elsewhere import outside
app = Flask(__name__)

@app.get("/x")
def view():
    return work(outside.things, outside.other)
"""


def shown(before, after):
    base, head = ({"app.py": dedent(each) + ROUTE} for each in (before, after))
    report = checked(base, head)
    assert not report.unread
    return [(row.defect, row.status) for row in report.shown]


def edited(source, *replacements):
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


VISITED = """
    def work(box, seen):
        if box.key in seen: return
        seen.add(box.key)
        if box.hidden: return
        for part in box.parts:
            work(part, seen)
"""
CAPPED = """
    def work(box, level):
        if level > 50: raise ValueError
        return [work(part, level + 1) for part in box.parts]
"""
ITSELF = """
    def work(name, settings):
        if name.startswith("@"):
            if name == settings.fallback: return ""
            return work(settings.fallback, settings)
        return name
"""
STACK = """
    def work(box, out):
        pending = [box]
        while pending:
            box = pending.pop()
            out.append(box.key)
            pending.extend(box.parts)
"""
RECURSION = """
    def work(box, out):
        out.append(box.key)
        for part in box.parts:
            work(part, out)
"""
READER = """
    def work(tokens, goal):
        reached = 0
        while reached < goal and tokens.has_more():
            reached += tokens.take().width
        return reached
"""
PAGES = """
    def work(feed, out):
        mark, last = feed.first, None
        while mark:
            if mark == last: break
            if mark == out.goal: break
            last = mark
            mark = feed.read(mark, out)
"""
DRAWS = """
    def work(names, most):
        tries = 0
        while names.is_taken(names.draw()):
            if tries > 10: break
            tries += 1
"""
ONCE = """
    def work(client, order, is_repeat=False):
        reply = client.send(order)
        if reply.is_stale and not is_repeat:
            client.sign_in()
            return work(client, order, True)
        return reply
"""
BY_POSITION = """
    def work(words, other):
        at = 0
        while at < len(words):
            other.add(words[at])
            at = at + 1
"""
SPLITTING = """
    def work(words, other):
        if isinstance(words, str): return work(words.split(), other)
        other.update(words)
"""
INDEXED = """
    def work(rows, others):
        known = {other.key for other in others}
        return [row for row in rows if row.key not in known]
"""
HOISTED = """
    def work(rows, others):
        ranked = sorted(others)
        return [row.place(ranked) for row in rows]
"""
CHECKED = """
    def below(key):
        found = []
        for part in outside.children[key]:
            found += [part, *below(part)]
        return found

    def work(row, parent):
        if parent in below(row.id): raise ValueError
        row.parent = parent
"""
UNCHECKED = edited(CHECKED, "if parent in below(row.id): raise ValueError", "")
AS_LIST = ("{other.key for other in others}", "[other.key for other in others]")


@pytest.mark.parametrize(
    ("before", "after", "defect"),
    [
        (VISITED, edited(VISITED, "if box.key in seen: return", "", "seen.add(box.key)", ""), "RC-2"),
        (CAPPED, edited(CAPPED, "if level > 50: raise ValueError", ""), "RC-1"),
        (ITSELF, edited(ITSELF, 'if name == settings.fallback: return ""', ""), "RC-2"),
        (STACK, RECURSION, "RC-1"),
        (READER, edited(READER, " and tokens.has_more()", ""), "RC-4"),
        (PAGES, edited(PAGES, "if mark == last: break", ""), "RC-4"),
        (DRAWS, edited(DRAWS, "if tries > 10: break", ""), "RC-4"),
        (ONCE, edited(ONCE, " and not is_repeat", ""), "RC-2"),
        (INDEXED, edited(INDEXED, *AS_LIST), "CX-1"),
        (HOISTED, edited(HOISTED, "ranked = sorted(others)", "", "ranked", "sorted(others)"), "CX-4"),
        (CHECKED, UNCHECKED, "RC-2"),
    ],
)
def test_taking_it_away_is_reported_and_adding_it_is_not(before, after, defect):
    assert shown(before, after) == [(defect, "unconfirmed")]
    assert shown(after, before) == []


FEW = edited(INDEXED, "in others", "in others[:5]")
COUNTED = edited(READER, "tokens.take().width", "1")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (VISITED, edited(VISITED, "if box.hidden: return", "")),
        (VISITED, edited(VISITED, "box.key in seen", "not outside.enter(box)", "seen.add(box.key)", "")),
        (CAPPED, edited(CAPPED, "if level > 50: raise ValueError", "outside.check(level)")),
        (CAPPED, edited(CAPPED, "50", "60")),
        (RECURSION, edited(RECURSION, "box.key", "box.name")),
        (READER, edited(READER, "tokens.has_more()", "not tokens.is_done")),
        (COUNTED, edited(COUNTED, " and tokens.has_more()", "")),
        (PAGES, edited(PAGES, "if mark == out.goal: break", "")),
        (HOISTED, edited(HOISTED, "sorted(others)", "others", "(ranked)", "(sorted(row.parts))")),
        (edited(CHECKED, " in below", " not in below"), UNCHECKED),
        (CHECKED, edited(CHECKED, "parent in below(row.id)", "parent in {row.id, *below(row.id)}")),
        (edited(DRAWS, "10", "most"), edited(DRAWS, "if tries > 10: break", "")),
        (ONCE, edited(ONCE, "reply.is_stale and ", "")),
        (BY_POSITION, SPLITTING),
        (FEW, edited(FEW, "{", "[", "}", "]")),
        (edited(INDEXED, *AS_LIST), edited(INDEXED, *AS_LIST, "[row for", "[row.key for")),
    ],
)
def test_one_that_moves_or_was_not_needed_is_left_alone(before, after):
    assert shown(before, after) == []


def test_a_nameless_handler_is_paired_by_its_place():
    source = """
        const app = require("express")();
        app.get("/a", (req, res) => res.end());
        app.get("/b", (req, res) => {
          let reached = 0;
          while (reached < req.goal && req.tokens.hasMore()) reached += req.tokens.take().width;
        });
    """
    report = checked({"app.js": source}, {"app.js": edited(source, " && req.tokens.hasMore()", "")})
    assert [(row.line, row.defect) for row in report.shown] == [(6, "RC-4")]


def test_an_ignore_comment_answers_the_row():
    after = edited(READER, " and tokens.has_more():", ":  # complexity-bot: ignore[RC-4] the goal is within the text")
    assert shown(READER, after) == []


def test_a_retry_that_waits_needs_its_cap_as_much():
    source = """
        export async function send(client, tries = 0) {
          const reply = await client.post();
          return reply.isStale && tries < 3 ? send(client, tries + 1) : reply;
        }
    """
    (row,) = checked({"send.js": source}, {"send.js": edited(source, " && tries < 3", "")}).shown
    assert row.defect == "RC-1" and "never ends" in row.message
