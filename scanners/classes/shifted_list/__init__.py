"""CX-3: a list is changed at its front in a loop, which moves every other element."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="CX-3",
    section=3,
    title="O(n) container operation in a loop",
    short_title="O(n) container op",
    cwe=(407,),
    oracle="V592",
    package=__name__,
    has_remedy=True,
    precedence=6,
)
