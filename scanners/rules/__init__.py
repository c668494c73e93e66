"""One module per class of defect. A rule names shapes; whether they matter is the verdict's question."""

from collections.abc import Callable, Iterator

from scanners.facts.project import Project
from scanners.lanes.tree import Function
from scanners.rules import (
    combinations,
    copied_accumulator,
    cycle_walk,
    exponential_recursion,
    invariant_recompute,
    linear_lookup,
    loop_progress,
    nested_join,
    recursion_depth,
    shifted_list,
)
from scanners.rules.candidate import Candidate

RULES: dict[str, Callable[[Function, Project], Iterator[Candidate]]] = {
    "CX-1": linear_lookup.find,
    "CX-2": copied_accumulator.find,
    "CX-3": shifted_list.find,
    "CX-4": invariant_recompute.find,
    "CX-5": nested_join.find,
    "CX-6": combinations.find,
    "RC-1": recursion_depth.find,
    "RC-2": cycle_walk.find,
    "RC-3": exponential_recursion.find,
    "RC-4": loop_progress.find,
}
