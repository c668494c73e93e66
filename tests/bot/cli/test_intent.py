import pytest

from tests.cli import run
from tests.repos import Repo

FILES = {
    "shop/totals.py": "def _total(rows, verbose=False):\n    return sum(rows)\n\ndef show(x):\n    print(_total(x))\n",
    "README.md": "A shop.\n",
}
PROPOSED = "from shop.totals import _total\ndef test_sum():\n    assert _total([1]) == 1\n"


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "repo").mkdir()
    Repo(tmp_path / "repo").commit(FILES)
    return tmp_path / "repo"


def test_the_report_as_text_and_as_json(shop):
    text = run("intent", "shop/totals.py:_total", "--repo", shop)
    data = run("intent", "_total", "--format", "json", cwd=shop).json
    assert (text.code, text.err) == (0, "")
    assert "| parameter `verbose` | ACCIDENTAL |" in text.out
    assert [(each["name"], each["tag"]) for each in data["constructs"]] == [
        ("rows", "ESSENTIAL"),
        ("verbose", "ACCIDENTAL"),
    ]


def test_a_path_may_be_relative_to_the_working_folder_or_absolute(shop):
    for target, folder in (("totals.py:_total", shop / "shop"), (f"{shop}/shop/totals.py:_total", shop)):
        assert run("intent", target, "--format", "json", cwd=folder).json["target"] == "shop/totals.py:_total"


def test_an_issue_is_evidence(shop, tmp_path):
    (tmp_path / "task.md").write_text("Make _total skip refunds.")
    assert "skip refunds" in run("intent", "_total", "--issue", tmp_path / "task.md", cwd=shop).out


@pytest.mark.parametrize("place", ["repo/test_totals.py", "elsewhere.py"])
def test_a_test_file_is_vetted_wherever_it_lies(shop, tmp_path, place):
    (tmp_path / place).write_text(PROPOSED)
    data = run("intent", "_total", "--vet", tmp_path / place, "--format", "json", cwd=shop).json
    assert [(each["name"], each["verdict"]) for each in data["cases"]] == [("test_sum", "KEEP")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["_totl"], "Nearest: `shop/totals.py:_total`"),
        (["README.md:shop"], "No function or class"),
        (["_total", "--vet", "test_missing.py"], "test_missing.py: no such file"),
        (["_total", "--vet", "README.md"], "not a test file"),
    ],
)
def test_bad_input_gets_one_line(shop, arguments, message):
    result = run("intent", *arguments, cwd=shop)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
