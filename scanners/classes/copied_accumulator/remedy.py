"""Counts the elements copied at N and 4N items, and adds in place."""

from scanners.classes.copied_accumulator.fix import fix_accumulator
from scanners.classes.copied_accumulator.folds import fix_whole_fold
from scanners.classes.copied_accumulator.tuples import fix_tuple
from scanners.fixes.site import Site
from scanners.proof.growth import Growth
from scanners.proof.remedy import Remedy


class Copies(Growth):
    costs = "copies"

    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.needs_list = site.target.shape != "sum"


REMEDY = Remedy(
    Copies,
    (fix_tuple, fix_whole_fold, fix_accumulator),
    "a patch is written only where a local collection is copied with more at its end",
)
