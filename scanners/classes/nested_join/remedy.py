"""Counts comparisons at N and 4N items, and groups the inner collection."""

from scanners.classes.nested_join.fix import fix_join
from scanners.proof.growth import Growth
from scanners.proof.remedy import Remedy

REMEDY = Remedy(Growth, (fix_join,), "a patch is written only where the inner loop first tests that one key is equal")
