"""CX-6: every combination is built, and only then is the limit applied, if at all."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="CX-6",
    section=6,
    title="combinatorial generation",
    short_title="combinatorial generation",
    cwe=(407, 770),
    oracle="V594",
    package=__name__,
    has_remedy=True,
    precedence=1,
    triggers=("loop", "recursion"),
    is_high_on_requests=True,
)
