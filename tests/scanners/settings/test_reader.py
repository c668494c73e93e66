import codecs
from dataclasses import replace

import jsonschema
import pytest
import yaml

from scanners.index.scope import Scope
from scanners.options import Options
from scanners.settings import SETTINGS_PATH, Post, Rubric, Settings, parse_settings, read_settings
from scanners.settings.keys import KEYS, json_schema
from scanners.snapshot import MemorySnapshot

EVERY_KEY = """\
version: 1
roots: [src, wörker]
ignore: ["*.gen.ts"]
classes: [CX-1, RC-2]
budget: 250000
headroom: 10
fail-on: high
assume-reachable: true
proof: false
entry-points: ["Plugin.run"]
collections:
  small: [self.columns]
  data-sized: ["*.rows"]
drafts: false
trial: false
post:
  annotations: findings
  coverage: false
  suggestions: false
  linked-issues: false
rubric:
  normal: 4
  deep: 9
"""
EXPECTED = Settings(
    Options(
        assume_reachable=True,
        proof=False,
        budget=250_000,
        classes=("CX-1", "RC-2"),
        roots=("src", "wörker"),
        ignore=("*.gen.ts",),
        entry_points=("Plugin.run",),
        small_collections=("self.columns",),
        data_collections=("*.rows",),
    ),
    fail_on="high",
    drafts=False,
    post=Post("findings", False, False, False),
    rubric=Rubric(4, 9),
)


@pytest.mark.parametrize(
    "content",
    [
        EVERY_KEY.encode(),
        EVERY_KEY.encode("utf-8-sig"),
        EVERY_KEY.encode("utf-16"),
        EVERY_KEY.encode("latin-1"),
        codecs.BOM_UTF16_BE + EVERY_KEY.encode("utf-16-be"),
        EVERY_KEY.replace("\n", "\r\n").encode(),
        f"---\n{EVERY_KEY}---\n".encode(),
        EVERY_KEY.replace(" ", "\xa0").encode(),
    ],
    ids=["utf-8", "bom", "utf-16", "latin-1", "utf-16 be", "crlf", "document markers", "no-break spaces"],
)
def test_every_key_is_read_however_the_file_was_saved(content):
    assert parse_settings(content) == EXPECTED


@pytest.mark.parametrize("content", [None, b"", b"\n", b"# nothing yet\n", codecs.BOM_UTF8, b"post:\nroots:\n"])
def test_no_file_is_needed(content):
    assert parse_settings(content) == Settings()


@pytest.mark.parametrize("budget", ["2000000", "2_000_000", "2,000,000", "2e6", "2.0E+6", '"2000000"'])
def test_numbers_as_people_write_them(budget):
    assert parse_settings(f"budget: {budget}".encode()) == Settings(Options(budget=2_000_000))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fail_on: high", ":2: `fail_on` is not a setting. Did you mean `fail-on`?"),
        ("suggestions: false", "Did you mean `post.suggestions`?"),
        ("post:\n  anotations: none", ":3: `post.anotations` is not a setting. Did you mean `post.annotations`?"),
        ("fail-on: hihg", "not `hihg`. Did you mean `high`?"),
        ("classes:\n  - CX-1\n  - CX2", ":4: `classes` takes one of CX-1,"),
        ("drafts: maybe", "`drafts` takes true or false"),
        ("rubric: {deep: -1}", "`rubric.deep` takes a whole number from 2 to 11"),
        ("rubric: {normal: 9}", "`rubric.normal` (9) must be below `rubric.deep` (8)"),
        ("post: false", "`post` takes lines of `key: value`"),
        ("roots: [[a]]", "`roots` takes a list of plain values"),
        ("roots: &loop [*loop]", "`roots` takes a list of plain values"),
        ("budget: 6", "`budget` was already set on line 1"),
        ("version: 2", "this release reads version 1"),
        ("engine-dir: /x", "`engine-dir` is not a setting"),
    ],
)
def test_a_mistake_is_named_and_costs_only_its_key(text, expected):
    settings = parse_settings(f"budget: 5\n{text}\n".encode())
    (mistake,) = settings.mistakes
    assert mistake.startswith(SETTINGS_PATH)
    assert expected in mistake
    assert replace(settings, mistakes=()) == Settings(Options(budget=5))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"ignore:\n  - *.ts\n", ":2: not valid YAML: a pattern that starts with `*` needs quotes"),
        (b"post:\n\tcoverage: no\n", ":2: not valid YAML: YAML takes spaces here, not a tab"),
        (b"- a\n", ":1: the file should hold lines of `key: value`"),
        (b"budget: 5\n---\nbudget: 6\n", ":3: a second YAML document"),
        (b"\0\1\2\0\0", "binary file"),
        (b"[" * 600, "nested too deeply"),
        (b"#" * 200_000, "larger than 100,000 bytes"),
    ],
    ids=["star", "tab", "list", "two documents", "binary", "deep", "huge"],
)
def test_an_unreadable_file_gives_the_defaults(content, expected):
    settings = parse_settings(content)
    assert expected in settings.mistakes[0]
    assert replace(settings, mistakes=()) == Settings()


def test_a_trial_posts_nothing():
    assert parse_settings(b"trial: yes\npost: {suggestions: true}").post == Post("none", False, False, False)


def test_settings_come_from_a_snapshot():
    assert read_settings(MemorySnapshot({SETTINGS_PATH: EVERY_KEY, "src/a.py": "", "wörker/b.py": ""})) == EXPECTED
    assert read_settings(MemorySnapshot({})) == Settings()


def test_a_root_with_no_file_is_pointed_out():
    (mistake,) = read_settings(MemorySnapshot({SETTINGS_PATH: "roots: [./src/, scr]", "src/a.py": ""})).mistakes
    assert "`scr`, which holds no file" in mistake


def test_a_misnamed_file_is_pointed_out():
    settings = read_settings(MemorySnapshot({".github/complexity-bot.yaml": "budget: 5"}))
    assert settings.mistakes == (f".github/complexity-bot.yaml is not read: rename it to {SETTINGS_PATH}.",)


def test_the_schema_agrees_with_the_reader():
    assert all(f"{name.rpartition('.')[2]}:" in EVERY_KEY for name in KEYS)
    jsonschema.validate(yaml.safe_load(EVERY_KEY), json_schema())
    for wrong in ({"fail_on": "high"}, {"classes": ["CX-7"]}, {"post": {"coverage": 1}}, {"budget": 0}):
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(wrong, json_schema())


@pytest.mark.parametrize("pattern", ["*.[a-Z]", "[9-0]/x", "a\\"])
def test_a_bad_pattern_is_named_and_costs_only_itself(pattern):
    settings = parse_settings(f"ignore:\n  - old/\n  - '{pattern}'\n".encode(), "s.yml")
    assert settings.options.ignore == ("old/",)
    assert settings.mistakes == (
        f"s.yml:3: `ignore` has `{pattern}`, which is not a valid pattern. That pattern is left out.",
    )


def test_a_bad_pattern_in_gitattributes_or_the_options_is_skipped():
    snapshot = MemorySnapshot({".gitattributes": "*.[a-Z] linguist-generated\nmade.py linguist-generated\n"})
    scope = Scope(snapshot, Options(ignore=("[z-a]",)))
    assert (scope.is_production("app.py"), scope.is_production("made.py")) == (True, False)
