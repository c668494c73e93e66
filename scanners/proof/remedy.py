"""How a class plugs into the proof."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scanners.cost.facts import Project
from scanners.fixes.edits import Patch
from scanners.fixes.propose import Writer
from scanners.fixes.site import Site
from scanners.model import Proof, Target
from scanners.proof.oracle import Oracle


@dataclass(frozen=True)
class Remedy:
    """What a class's `remedy.py` exports as `REMEDY`."""

    oracle: Callable[[Site], Oracle] | None  # May raise `NotApplicable`. None if the class is read from a model.
    writers: Sequence[Writer] = ()  # Tried in order.
    by_hand: str = ""  # Why no patch is written, when no writer says more.
    in_sql: Callable[[Target, Project], Proof] | None = None  # For a row whose code is a query.
    is_cured: Callable[[Site, Patch], bool] | None = None  # With no oracle: whether the model says so of a patch.
