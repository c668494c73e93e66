"""CX-5: two collections are matched by comparing every pair."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="CX-5",
    section=5,
    title="nested-loop join",
    short_title="nested-loop join",
    cwe=(407,),
    oracle="V590",
    package=__name__,
    has_remedy=True,
    precedence=4,
    family="CX-1",
    is_high_on_requests=True,
)
