import pytest

from scanners.triage.cues import read_cues
from scanners.triage.prose import read_ask, template_key
from scanners.triage.rubric import Override


def cues(text, template=()):
    return read_cues(read_ask(text, {template_key(line) for line in template}))


@pytest.mark.parametrize(
    "text",
    [
        "Is `old_export` safe to delete?",
        "Can we drop the legacy column?",
        "Can `old_export` be removed?",
        "Remove the v1 importer",
        "chore: remove the v1 importer",
        "Tidy the importer\n\nIt has had its day, so I think we should remove it.",
        "Store colours\n\n### Database changes\n\nA new field on Outlet.",
        "Colours on templates\n\nThis requires a data migration.",
        "Can I run this backfill against production?",
        "Should we email all affected customers?",
        "Can we close this ticket?",
        "Nothing else calls `sync`, so delete it",
    ],
)
def test_an_irreversible_action_that_is_asked_for_costs_2(text):
    assert cues(text).cost.score == 2


@pytest.mark.parametrize(
    "text",
    [
        "Totals are wrong\n\nCloses #12, see https://github.com/o/r/pull/3/delete-migration",
        "Speed up the importer\n\nDo not delete the cache. No migration is needed.",
        "Speed up the importer\n\nThis doesn't require a migration, and we should not remove anything.",
        "Crash on save\n\n### Steps to reproduce\n\n1. Create a page\n2. Delete it",
        "Crash on save\n\nCreate a page and then delete it.",
        "Pages come back\n\n1. Create a page\n2. Delete it\n3. Reload",
        "Deleting a device raises an error",
        "Delete button does nothing",
        "Allow users to delete their drafts",
        "Drafts\n\nUsers should be able to archive and delete drafts.",
        "Remove the extra padding under the header",
        "Fix the total\n\n<!-- Please remove this section. Does it need a migration? -->",
        "Fix the total\n\n```\nDROP TABLE users; -- we should delete this\n```",
        "Fix the total\n\n### Database changes\n\nNone",
        "Fix the total\n\n### Alternatives considered\n\nWe could remove the feature.",
        "Fix the total\n\n- [ ] This requires a migration",
    ],
)
def test_an_action_that_is_only_mentioned_costs_1(text):
    assert cues(text).cost.score == 1


@pytest.mark.parametrize(
    "text", ["Who calls `delete_user`?", "How does the migration runner work?", "where is X defined"]
)
def test_a_lookup_costs_nothing(text):
    assert cues(text).cost.score == 0


def test_the_repositorys_own_template_moves_no_score():
    line = "Please remove any data that you consider private; the bug is caused by nothing else."
    text = f"Fix the total\n\n{line}"
    assert cues(text).cost.score == 2
    assert (cues(text, [line]).cost.score, cues(text, [line]).contradiction.score) == (1, 0)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("Who calls `f`?", 0),
        ("What causes the timeout?", 0),
        ("Totals are wrong\n\nTraceback (most recent call last):\nCaused by: java.io.IOException", 0),
        ("The timeout is caused by `retry`", 1),
        ("Fix `f`; the ticket says the retry wrapper is the cause.", 1),
        ("`f` is wrong\n\nThe docs say that it returns None. It actually returns a tuple.", 2),
        ("The default does not match the documentation", 2),
        ("Is it true that nothing else calls `f`?", 2),
        ("Remove `f`, it is unused", 2),
    ],
)
def test_contradiction(text, score):
    assert cues(text).contradiction.score == score


@pytest.mark.parametrize(
    ("text", "override"),
    [
        ("Who calls `f`? Go deep on this.", Override("deep", "floor")),
        ("who calls f, light is fine", Override("light", "ceiling")),
        ("Who calls `f`? No need to go deep.", Override("normal", "ceiling")),
        ("It crashes when I go deep into the tree", None),
        ("The status light is fine but the fan is not", None),
    ],
)
def test_overrides(text, override):
    assert cues(text).override == override


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("what calls f()?", "callers"),
        ("Where is `f` used?", "callers"),
        ("Is `f` still used?", "callers"),
        ("who reads `RATE`", "readers"),
        ("Who sets `RATE`?", "writers"),
        ("Where is `f` defined?", "definition"),
        ("Where is `slow_query` defined?", "definition"),
        ("Is it safe to remove `f`?", "deletion"),
        ("What breaks if we delete `f`?", "deletion"),
        ("Is `f` dead code?", "absence"),
        ("nothing else calls `f`, right?", "absence"),
        ("Why does `f` hang?", "slowness"),
        ("who's calling f", "callers"),
        ("Do we still need `f`?", "deletion"),
        ("Nothing other than `g` calls `f`, correct?", "absence"),
        ("`f` is not used when searching", "other"),
        ("Is `f` thread safe?", "other"),
    ],
)
def test_topic(text, topic):
    assert cues(text).topic == topic
