import pytest

from handlers.check_runs import TREE_NAME
from handlers.repository import TryLater
from scanners.settings import SETTINGS_PATH
from tests.samples import CLEAN, SETTINGS, SLOW, SLOW_FUNCTION
from tests.standin.git import Link, Submodule


@pytest.fixture
def repo(github):
    return github.repository(CLEAN)


async def checked(bot, pull):
    await bot.deliver(pull.event("opened"))
    return pull.runs[-1]


def marks(run):
    return [(each["path"], each["start_line"]) for each in run.annotations if each["annotation_level"] == "warning"]


async def test_a_new_finding_is_annotated_and_summarised(github, bot, repo):
    pull = repo.open_pull(SLOW)
    run = await checked(bot, pull)
    assert (run.conclusion, run.title, marks(run)) == ("neutral", "1 new finding", [("roster.py", 2)])
    assert f"{repo.html_url}/blob/{pull.head_sha}/roster.py#L2" in run.summary
    assert "Class coverage:" in run.summary and run.annotations[-1]["message"].count("§") == 10
    assert github.calls("POST .*/check-runs")[0].data["status"] == "in_progress"


async def test_a_clean_change_passes_without_a_comment(bot, repo):
    pull = repo.open_pull({"README.md": "Words\n"})
    run = await checked(bot, pull)
    assert (run.conclusion, run.title.startswith("Nothing to check")) == ("success", True)
    assert pull.comments == pull.review_comments == pull.reviews == []


async def test_what_the_base_branch_did_since_is_not_the_authors(bot, repo):
    repo.commit(SLOW)
    pull = repo.open_pull({"other.py": "a = 1\n"})
    pull.base_sha = repo.commit(CLEAN)
    assert (await checked(bot, pull)).conclusion == "success"


async def test_odd_files_stop_nothing_and_shift_no_line(bot, repo):
    repo.commit({"moved.py": "a = 1\n" * 9, "gone.py": "b = 2\n"})
    odd = {
        "é b/ü.py": ("\ufeff# \f \u2028 \r\n" + SLOW_FUNCTION.replace("\n", "\r\n")).encode(),
        "wide.py": SLOW_FUNCTION.encode("utf-16"),  # Binary to git, so it has no patch.
        "binary.py": bytes(range(256)),
        "broken.py": "def f(:\n  for x in",
        "link.py": Link("roster.py"),
        "module": Submodule("1" * 40),
    }
    run = await checked(bot, repo.open_pull({**odd, "moved.py": None, "renamed.py": "a = 1\n" * 9, "gone.py": None}))
    assert sorted(marks(run)) == [("wide.py", 2), ("é b/ü.py", 3)]
    assert "binary.py: binary file" in run.summary and "link.py: symbolic link" in run.summary


@pytest.mark.parametrize("files", [350, 3050])
async def test_a_finding_beyond_githubs_file_lists_is_found(bot, repo, files):
    filler = {f"a/{number}.txt": str(number) for number in range(files)}
    repo.commit({"z/old.py": SLOW_FUNCTION.replace("emails", "names")})
    moved = {"z/old.py": None, "z/new.py": SLOW_FUNCTION.replace("emails", "names")}
    assert marks(await checked(bot, repo.open_pull({**filler, **moved, **SLOW}))) == [("roster.py", 2)]


async def test_annotations_go_fifty_at_a_time_and_a_retry_repeats_none(github, bot, repo):
    pull = repo.open_pull({"many.py": "".join(SLOW_FUNCTION.replace("repeated", f"f{n}") for n in range(120))})
    event = pull.event("opened")
    github.fault("PATCH .*/check-runs", 502, after=True, skip=1)
    with pytest.raises(TryLater):
        await bot.deliver(event)
    await bot.deliver(event)
    (run,) = pull.runs
    assert sorted(marks(run)) == [("many.py", line) for line in range(2, 242, 2)]


@pytest.mark.parametrize(("setting", "conclusion"), [("low", "failure"), ("high", "neutral"), ("never", "neutral")])
async def test_fail_on_comes_from_the_base_branch(bot, repo, setting, conclusion):
    repo.commit({SETTINGS_PATH: f"{SETTINGS}fail-on: {setting}\n"})
    pull = repo.open_pull({**SLOW, SETTINGS_PATH: "fail-on: never\nignore: ['*.py']\n"})
    assert (await checked(bot, pull)).conclusion == conclusion


async def test_a_mistake_in_the_settings_is_shown_and_the_scan_goes_on(bot, repo):
    repo.commit({SETTINGS_PATH: f"{SETTINGS}fail_onn: low\n".encode("utf-16")})
    run = await checked(bot, repo.open_pull(SLOW))
    assert (run.conclusion, marks(run)) == ("neutral", [("roster.py", 2)])
    assert "fail_onn" in run.summary and "fail-on" in run.summary


async def test_trial_mode_writes_only_the_summary(bot, repo):
    repo.commit({SETTINGS_PATH: f"{SETTINGS}trial: true\nfail-on: low\n"})
    pull = repo.open_pull(SLOW, body=f"Fixes #{repo.open_issue('`repeated` is wrong').number}")
    run = await checked(bot, pull)
    assert (run.conclusion, run.annotations, repo.issues[1].comments) == ("neutral", [], [])
    assert "roster.py" in run.summary and "Trial mode" in run.summary


async def test_drafts_can_wait_until_they_are_ready(bot, repo):
    repo.commit({SETTINGS_PATH: f"{SETTINGS}drafts: false\n"})
    pull = repo.open_pull(SLOW, draft=True)
    await checked(bot, pull)
    pull.draft = False
    await bot.deliver(pull.event("ready_for_review"))
    assert [run.conclusion for run in pull.runs] == ["skipped", "neutral"]


async def test_an_added_suppression_is_listed(bot, repo):
    silenced = SLOW_FUNCTION.replace("    return", "    # complexity-bot: ignore[CX-1] a form allows ten\n    return")
    run = await checked(bot, repo.open_pull({"roster.py": silenced}))
    assert "Suppression added at `roster.py:2`" in run.summary and "a form allows ten" in run.summary


async def test_a_late_delivery_for_an_old_head_or_a_closed_pull_request_is_dropped(bot, repo):
    pull = repo.open_pull(SLOW)
    late = pull.event("opened")
    pushed = pull.push(CLEAN)
    await bot.deliver(late)
    pull.state = "closed"
    await bot.deliver(pushed)
    assert repo.check_runs == []


async def test_a_push_that_the_api_does_not_show_yet_is_waited_for(bot, repo):
    pull = repo.open_pull(CLEAN)
    before = (pull.head_sha, pull.updated_at)
    pushed = pull.push(SLOW)
    pull.head_sha, pull.updated_at = before
    with pytest.raises(TryLater):
        await bot.deliver(pushed)


async def test_reruns_work_though_a_forks_events_name_no_pull_request(bot, repo):
    pull = repo.open_pull(SLOW)
    suite = {"check_suite": {"head_sha": pull.head_sha, "head_branch": None, "pull_requests": []}}
    await bot.deliver(repo.event("check_suite", "rerequested", **suite))
    await bot.deliver(pull.runs[0].event())
    await bot.deliver(repo.event("check_suite", "rerequested", **suite))
    assert [marks(run) for run in pull.runs] == [[("roster.py", 2)]] * 3


async def test_a_merge_group_is_checked_and_can_be_rerun(bot, repo):
    base = repo.branches["main"]
    head = repo.git.commit(base, SLOW)
    group = {"head_sha": head, "base_sha": base, "head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{base}"}
    await bot.deliver(repo.event("merge_group", "checks_requested", merge_group=group))
    await bot.deliver(repo.runs(head)[0].event())
    assert [marks(run) for run in repo.runs(head)] == [[("roster.py", 2)]] * 2


async def test_the_button_scans_everything_in_a_run_that_cannot_fail(bot, repo):
    repo.commit({**SLOW, SETTINGS_PATH: f"{SETTINGS}fail-on: low\n"})
    pull = repo.open_pull({"README.md": "Words\n"})
    run = await checked(bot, pull)
    await bot.deliver(run.event("requested_action", requested_action={"identifier": run.actions[0]["identifier"]}))
    whole = pull.runs[1]
    assert (run.conclusion, whole.name, whole.conclusion, whole.title) == ("success", TREE_NAME, "neutral", "1 finding")


@pytest.mark.parametrize(("setting", "conclusion"), [("", "neutral"), ("fail-on: high\n", "failure")])
async def test_a_blocked_scan_gives_its_cause_and_how_to_rerun(github, bot, repo, setting, conclusion):
    repo.commit({SETTINGS_PATH: SETTINGS + setting})
    github.fault("git/trees", 404)
    run = await checked(bot, repo.open_pull(SLOW))
    assert (run.conclusion, run.title.startswith("Blocked: GitHub did not list")) == (conclusion, True)
    assert "Re-run" in run.summary


async def test_a_second_push_takes_few_requests_and_no_tarball(github, bot, repo):
    repo.commit({f"m{n}.py": f"a = {n}\n" for n in range(40)})
    loop = "def total(rows):\n    for row in rows:\n        yield row + {}\n"
    pull = repo.open_pull({"roster.py": loop.format(0)})
    await checked(bot, pull)
    github.requests.clear()
    await bot.deliver(pull.push({f"m{n}.py": loop.format(n) for n in range(1, 30)}))
    assert pull.runs[0].conclusion == "success"
    assert len(github.requests) <= 12 and github.calls("tarball") == []
