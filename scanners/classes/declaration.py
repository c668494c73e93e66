"""What is declared of a defect class. Settings and reports read this, so it imports none of the analysis."""

from dataclasses import dataclass
from typing import Literal

Trigger = Literal["loop", "recursion", "query"]


@dataclass(frozen=True)
class DefectClass:
    id: str
    section: int
    title: str
    short_title: str  # As in the coverage block.
    cwe: tuple[int, ...]
    oracle: str
    package: str = ""  # Its folder, which holds `rule.py` and `manual.md`.
    pack: str = ""  # Empty for the spec's own classes.
    has_remedy: bool = False  # The folder also holds `remedy.py`, with its oracle and patch writers.
    precedence: int = 0  # Of the classes that fit one defect, the lowest names its cause best.
    triggers: tuple[Trigger, ...] = ("loop",)  # What a change must touch for the class to have work.
    family: str = ""  # The class whose fingerprints it shares, since one defect may be read as either.
    is_high_on_requests: bool = False
    is_one_per_line: bool = False  # One fix cures all of a line's candidates.

    @property
    def label(self) -> str:
        """Its section of the spec; a pack's classes have none."""
        return self.id if self.pack else f"§{self.section}"

    @property
    def manual(self) -> str:
        """Its page, which `explain`, SARIF's help and docs/classes.md all show."""
        from importlib import resources

        return resources.files(self.package).joinpath("manual.md").read_text(encoding="utf-8")
