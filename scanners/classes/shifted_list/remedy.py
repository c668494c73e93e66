"""Counts the cost of each element, which must not rise with their number."""

from scanners.classes.shifted_list.fix import fix_queue
from scanners.model import Run
from scanners.proof.growth import Growth
from scanners.proof.oracle import times
from scanners.proof.remedy import Remedy


class CostPerElement(Growth):
    costs = "copies"
    needs_list = True
    linear = 8  # The cost per element may double.

    def describe(self, runs: tuple[Run, ...]) -> str:
        return f"{super().describe(runs)}: the cost per element rises from {_each(runs[0])} to {_each(runs[1])}"

    def describe_fixed(self, runs: tuple[Run, ...]) -> str:
        return f"{times(runs)}, and {_each(runs[1])} per element"


def _each(run: Run) -> str:
    return f"{round(run.count / run.n):,}"


REMEDY = Remedy(
    CostPerElement, (fix_queue,), "a patch is written only where a local list is taken from or added to at its front"
)
