"""Check runs, with GitHub's limits."""

from tests.standin.calls import found, reply, require, route
from tests.standin.git import NoSuchObject
from tests.standin.state import CheckRun

_CONCLUSIONS = ("action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out")


@route("GET", "/repos/{owner}/{repo}/commits/{ref}/check-runs", "checks:read")
def listing(call):
    runs = [run for run in reversed(call.repo.runs(call["ref"])) if call.query.get("check_name", run.name) == run.name]
    if call.query.get("filter", "latest") == "latest":
        runs = list({run.name: run for run in reversed(runs)}.values())
    return call.page([run.json() for run in runs], lambda page: {"total_count": len(runs), "check_runs": page})


@route("POST", "/repos/{owner}/{repo}/check-runs", "checks:write")
def create(call):
    try:
        call.repo.git.resolve(call.data["head_sha"])
    except NoSuchObject:
        require(False, "No commit found for SHA")
    run = CheckRun(call.repo, call.data["name"], call.data["head_sha"], call.data.get("external_id", ""))
    _apply(run, call.data)
    call.repo.check_runs.append(run)
    return reply(run.json(), 201)


@route("PATCH", "/repos/{owner}/{repo}/check-runs/{check_run_id}", "checks:write")
def update(call):
    run = found(next((each for each in call.repo.check_runs if each.id == int(call["check_run_id"])), None))
    _apply(run, call.data)
    return run.json()


def _apply(run, data):
    _validate(data)
    if output := data.get("output"):
        run.title, run.summary = output["title"], output["summary"]
        run.annotations += output.get("annotations", [])
    run.actions = data.get("actions", run.actions)
    run.conclusion = data.get("conclusion", run.conclusion)
    run.status = "completed" if run.conclusion else data.get("status", run.status)  # It cannot be reopened.


def _validate(data):
    require(data.get("status") != "completed" or "conclusion" in data, "a completed run needs a conclusion")
    require(data.get("conclusion", "success") in _CONCLUSIONS, "conclusion")
    require(len(data.get("actions", [])) <= 3, "at most 3 actions")
    for action in data.get("actions", []):
        sizes = (len(action["label"]), len(action["identifier"]), len(action["description"]))
        require(all(size <= most for size, most in zip(sizes, (20, 20, 40), strict=True)), "an action is too long")
    if (output := data.get("output")) is None:
        return
    require(output.get("title") and output.get("summary"), "output needs a title and a summary")
    require(all(len(output.get(part, "").encode()) <= 65_535 for part in ("summary", "text")), "output is too long")
    require(len(output.get("annotations", [])) <= 50, "at most 50 annotations")
    for note in output.get("annotations", []):
        require(note["path"] and 1 <= note["start_line"] <= note["end_line"], "annotation's place")
        require(note["annotation_level"] in ("notice", "warning", "failure"), "annotation_level")
        require(0 < len(note["message"].encode()) <= 65_536 and len(note.get("title", "")) <= 255, "annotation's size")
        require("start_column" not in note or note["start_line"] == note["end_line"], "columns need a single line")
