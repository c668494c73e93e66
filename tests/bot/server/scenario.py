"""One pull request that makes the App write everything that it can, and what must then stand exactly once."""

from scanners.settings import SETTINGS_PATH
from tests.demo import sample
from tests.samples import SETTINGS, SLOW_FUNCTION
from tests.standin.bots import wait_until
from tests.standin.state import APP_LOGIN

_MORE_FINDINGS = 60  # More annotations than one request takes.
# Go has no proof to run, which keeps that many findings quick.
_PREPENDS = """
func Reverse{}(xs []int) (ys []int) {{
    for _, x := range xs {{
        ys = append([]int{{x}}, ys...)
    }}
    return ys
}}
"""


def busy_pull(github, **where):
    repo = github.repository({**sample.BASE, SETTINGS_PATH: "assume-reachable: true\n"}, **where)
    many = "package many\n" + "".join(map(_PREPENDS.format, range(_MORE_FINDINGS)))
    return repo.open_pull({**sample.CHANGE, "many.go": many}, body=f"Fixes #{repo.open_issue(*sample.ISSUE).number}")


def small_pull(github, settings="", **where):
    repo = github.repository({SETTINGS_PATH: SETTINGS + settings}, **where)
    return repo.open_pull({"roster.py": SLOW_FUNCTION})


def completed(pull, sha=None):
    """The commit's one run, once it has ended."""
    runs = wait_until(lambda: (runs := pull.repo.runs(sha or pull.head_sha)) and runs[-1].conclusion and runs)
    assert len(runs) == 1
    return runs[0]


def idle(*processes):
    """Waits until no job is running or waiting."""

    def is_idle():
        stored = {
            (line["delivery"], job)
            for each in processes
            for line in each.logged("delivery stored")
            for job in line["jobs"]
        }
        return stored <= {(line["delivery"], line["job"]) for each in processes for line in each.logged("job done")}

    wait_until(is_idle, pause=0.1)


def assert_written_once(pull):
    run = completed(pull)
    places = [(each["path"], each["start_line"]) for each in run.annotations]
    assert (run.conclusion, len(places), len(set(places))) == ("neutral", _MORE_FINDINGS + 2, _MORE_FINDINGS + 2)
    assert (len(pull.reviews), len(pull.review_comments)) == (1, 1)
    assert [each.user for each in pull.repo.issues[1].comments] == [APP_LOGIN]
