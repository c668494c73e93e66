"""Counts comparisons at N and 4N items, and indexes the list."""

from scanners.classes.linear_lookup.first_positions import fix_first_position, fix_firsts
from scanners.classes.linear_lookup.fix import fix_lookup
from scanners.classes.nested_join.fix import fix_join
from scanners.fixes.site import Site
from scanners.proof.growth import Growth
from scanners.proof.remedy import Remedy


class Scans(Growth):
    def __init__(self, site: Site) -> None:
        super().__init__(site)
        self.needs_list = site.target.shape not in ("search", "pairwise")


REMEDY = Remedy(
    Scans,
    (fix_firsts, fix_lookup, fix_first_position, fix_join),
    "a patch is written only for a search by one value, or by one key that must be equal",
)
