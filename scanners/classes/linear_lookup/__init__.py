"""CX-1: a list is searched once per element of another collection, or of itself."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="CX-1",
    section=1,
    title="linear lookup in a loop",
    short_title="linear lookup in a loop",
    cwe=(407, 1067),
    oracle="V590",
    package=__name__,
    has_remedy=True,
    precedence=5,
    triggers=("loop", "recursion"),
    is_high_on_requests=True,
)
