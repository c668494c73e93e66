"""What is posted about rows whose every text is a stranger's."""

import random
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from handlers import limits
from handlers.check_runs import Target, open_run
from handlers.results import result_of
from handlers.scanning import Outcome
from scanners.model import CLASSES, Coverage, Fix, Place, Proof, Report, Row
from scanners.settings import Post, Settings

PIECES = [
    *(
        "@admin",
        "#12",
        "`",
        "``",
        "```",
        "~~~",
        "\n",
        "\r",
        "\n\n",
        " ",
        "|",
        "\\",
        "*",
        "é",
        "\0",
        "\u202e",
        "&#64;admin",
    ),
    *("<!-- complexity-bot:x -->", "</details>", "<img src=x>", "[a](https://evil.example)", "::error::", "# "),
]
ROW = Row("CX-1", "finding", "medium", "a.py", 1, 1, "f", "Slow.", Fix("Use a set."), new=True)
COVERAGE = tuple(Coverage(defect, "checked", "") for defect in CLASSES)
TARGET = Target("pull", "0" * 40, 1)
LINKS = "https://github.example/o/r/blob/sha"


def result(*rows, settings=None, warnings=()):
    return result_of(Outcome(Report(rows, COVERAGE, "", ""), warnings), settings or Settings(), TARGET, LINKS, {})


def hostile_row(chance):
    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 8)))

    texts = {name: text() for name in ("path", "message", "function", "sizes", "entry", "reason", "settling_test")}
    parts = {
        "fix": Fix(text(), text()),
        "proof": Proof(text=text(), test=text()),
        "related": (Place("cap", text(), 1),),
    }
    return replace(ROW, status=chance.choice(["finding", "unconfirmed", "suppressed"]), **texts, **parts)


@pytest.mark.parametrize("seed", range(4))
def test_a_strangers_text_stays_text_in_the_summary(seed):
    chance, renderer = random.Random(seed), MarkdownIt("commonmark").enable("table")
    for _ in range(60):
        row = hostile_row(chance)
        summary = result(row, warnings=(row.message,)).summary
        page = renderer.render(summary)
        outside_code = re.sub(r"<code.*?</code>|href=\"[^\"]*\"", "", page, flags=re.DOTALL)
        assert not re.search(r"@\w|#\d|<img|<h1", outside_code), summary
        assert "<!--" not in summary and page.count("<details>") == page.count("</details>"), summary
        assert all(link.startswith(LINKS) for link in re.findall(r'<a href="([^"]*)"', page)), summary


async def test_github_accepts_the_result_of_very_many_very_long_rows(github, bot):
    repo = github.repository()
    rows = [replace(ROW, line=line, message="é" * (70_000 if line == 1 else 300)) for line in range(1, 400)]
    run = await open_run(bot.repository(repo), replace(TARGET, sha=repo.branches["main"]), "delivery")
    await run.complete(result(*rows))
    (posted,) = repo.check_runs
    assert len(posted.annotations) == limits.ANNOTATIONS + 1
    assert f"first {limits.ANNOTATIONS} of 399 rows" in posted.summary


@pytest.mark.parametrize(
    ("post", "levels"),
    [
        (Post(), ["warning", "notice", "notice", "notice"]),
        (Post("findings", coverage=False), ["warning", "notice"]),
        (Post("none"), ["notice"]),
    ],
)
def test_the_settings_choose_the_annotations(post, levels):
    rows = (ROW, replace(ROW, status="unconfirmed"), replace(ROW, new=False, edited=True), replace(ROW, new=False))
    assert [each["annotation_level"] for each in result(*rows, settings=Settings(post=post)).annotations] == levels
