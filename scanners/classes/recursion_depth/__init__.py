"""RC-1: a function calls itself as deep as its input goes."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="RC-1",
    section=7,
    title="recursion depth set by input",
    short_title="recursion depth",
    cwe=(674,),
    oracle="V595",
    package=__name__,
    has_remedy=True,
    precedence=10,
    triggers=("recursion",),
)
