"""CX-2: what was gathered so far is copied each time something is added."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="CX-2",
    section=2,
    title="copy-per-iteration accumulation",
    short_title="copy-per-iteration",
    cwe=(407, 1046),
    oracle="V591",
    package=__name__,
    has_remedy=True,
    precedence=2,
)
