"""The repository that the stored files beside this one were made from. Its commit hashes never change."""

from pathlib import Path

from scanners.settings import SETTINGS_PATH

STORED = Path(__file__).with_name("7cf0789")
REASON = "a form allows ten"

_SLOW = "def repeated_{0}({0}: list[str]):\n    return [each for each in {0} if {0}.count(each) > 1]\n\n\n"


def roster(*names):
    return {"roster.py": "".join(map(_SLOW.format, names))}


def project():
    return {SETTINGS_PATH: (STORED / "settings.yml").read_text(), "legacy/old.py": _SLOW.format("codes")}


def first_push(github):
    """Rows 1, 2 and 3. The second is then dismissed."""
    repo = github.repository(project())
    repo.id = 77
    return repo.open_pull(roster("emails", "names", "phones"), updated_at="2026-02-01T00:00:00Z")


def second_push(pull):
    """Mends row 1. Returns three more pull requests, whose checks were running while this push waited."""
    pull.push(roster("names", "phones"))
    pull.updated_at = "2026-02-02T00:00:00Z"
    return [pull.repo.open_pull({"README.md": f"{n}\n"}, updated_at=pull.updated_at) for n in range(3)]
