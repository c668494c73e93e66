"""CX-4: a loop sorts, sums, indexes or compiles the same thing on every round."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="CX-4",
    section=4,
    title="loop-invariant recompute",
    short_title="invariant recompute",
    cwe=(1176,),
    oracle="V593",
    package=__name__,
    has_remedy=True,
    precedence=3,
    is_one_per_line=True,
)
