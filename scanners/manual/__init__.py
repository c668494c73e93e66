"""One page for each class. `explain`, SARIF's help and docs/classes.md all show these."""

from importlib import resources


def page(defect: str) -> str:
    return resources.files(__name__).joinpath(f"{defect}.md").read_text(encoding="utf-8")
