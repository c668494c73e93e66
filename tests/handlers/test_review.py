"""From verified patches to a review, with reports made by hand."""

import difflib
import random
import re

import pytest

from handlers.pulls import compare_pull, read_pull
from handlers.review import review
from handlers.suggestions import Suggestion, as_one_range, suggestions_for
from scanners.model import Fix, Report, Row
from scanners.snapshot import MemorySnapshot

OLD = [f"line{number}\n" for number in range(1, 101)]
NEW = [line.upper() if 10 <= number <= 30 or number == 80 else line for number, line in enumerate(OLD, 1)]


def patch_between(old, new):
    return "".join(difflib.unified_diff(old, new, "a/a.py", "b/a.py"))


def finding(*lines, text="fixed\n", verified=True, status="finding"):
    fixed = [text if number in lines else line for number, line in enumerate(NEW, 1)]
    fix = Fix("Use a set.", patch_between(NEW, fixed), verified)
    return Row("CX-1", status, "medium", "a.py", lines[-1], lines[-1], f"row{lines}", "Slow.", fix, new=True)


def applied(lines, first, last, text):
    return "".join(lines[: first - 1]) + text + "".join(lines[last:])


@pytest.fixture
def pull(github):
    return github.repository({"a.py": "".join(OLD)}).open_pull({"a.py": "".join(NEW)})


@pytest.fixture
def post(bot, pull):
    async def post(*rows):
        repository, report = bot.repository(pull.repo), Report(rows, (), "", "")
        current = await read_pull(repository, pull.number)
        files = (await compare_pull(repository, current)).files
        await review(
            repository, current, report, suggestions_for(report, MemorySnapshot({"a.py": "".join(NEW)}), files)
        )

    return post


def test_one_range_does_what_the_whole_patch_does():
    chance = random.Random(5)
    for _ in range(500):
        old = [chance.choice("abc") + "\n" for _ in range(chance.randint(1, 25))]
        new = list(old)
        for _ in range(chance.randint(1, 3)):
            start = chance.randint(0, len(new))
            new[start : start + chance.randrange(3)] = chance.choices(["a\n", "x\n", "\n"], k=chance.randrange(3))
        if new != old:
            saved = "".join(old).replace("\n", chance.choice(["\n", "\r\n"])).encode()
            first, last, text = as_one_range(saved, patch_between(old, new))
            assert 1 <= first <= last <= len(old) and applied(old, first, last, text) == "".join(new)


async def test_one_review_holds_each_whole_fix_and_a_rerun_adds_nothing(post, pull):
    rows = [finding(12, 15, text="a = '```'\n"), finding(80)]
    for _ in range(2):
        await post(*rows)
    assert len(pull.reviews) == 1
    assert [(each.start_line, each.line) for each in pull.review_comments] == [(12, 15), (None, 80)]
    text = re.search(r"^````suggestion\n(.*?)^````$", pull.review_comments[0].body, re.MULTILINE | re.DOTALL)[1]
    assert patch_between(NEW, applied(NEW, 12, 15, text).splitlines(True)) == rows[0].fix.patch


async def test_what_one_click_cannot_safely_apply_is_not_suggested(post, pull):
    outside, across_hunks, altered = finding(1, 12), finding(30, 80), finding(12, text="<!-- complexity-bot:x -->\n")
    await post(outside, across_hunks, altered, finding(13, verified=False), finding(14, status="unconfirmed"))
    assert pull.reviews == []


async def test_ten_at_most_and_none_that_overlap(post, pull):
    rows = [finding(10, 12), *map(finding, range(11, 30))]
    for _ in range(2):
        await post(*rows)
    assert [each.line for each in pull.review_comments] == list(range(12, 22))


async def test_a_suggestion_is_withdrawn_once_when_its_finding_goes(post, pull):
    await post(finding(12), finding(80))
    pull.push({"b.py": ""})
    for rows in ([finding(80)], [finding(80)], [finding(12), finding(80)]):
        await post(*rows)
    gone, standing = pull.review_comments
    assert f"gone as of {pull.head_sha[:7]}" in gone.body and "```" not in gone.body
    assert (gone.edits, standing.edits) == (1, 0)


async def test_a_refused_review_is_no_error(post, pull):
    pull.locked = True
    await post(finding(12))
    assert pull.reviews == []


async def test_a_suggestion_that_github_will_not_take_costs_no_other(bot, pull):
    rows, repository = [finding(line) for line in (11, 12, 50, 80)], bot.repository(pull.repo)
    offers = [Suggestion(row.fingerprint, row.path, row.line, row.line, "fixed\n") for row in rows]
    await review(repository, await read_pull(repository, pull.number), Report(tuple(rows), (), "", ""), offers)
    assert [each.line for each in pull.review_comments] == [11, 12, 80]
