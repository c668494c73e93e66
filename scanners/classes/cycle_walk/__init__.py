"""RC-2: a walk follows references that can form a cycle, and nothing notices a repeat."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="RC-2",
    section=8,
    title="traversal that can meet a cycle",
    short_title="cycles",
    cwe=(835, 674),
    oracle="V596",
    package=__name__,
    has_remedy=True,
    precedence=8,
    triggers=("loop", "recursion"),
)
