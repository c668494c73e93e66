"""RC-3: a recursion solves the same subproblem again and again."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="RC-3",
    section=9,
    title="exponential recursion",
    short_title="exponential recursion",
    cwe=(407,),
    oracle="V597",
    package=__name__,
    has_remedy=True,
    precedence=7,
    triggers=("recursion",),
    is_high_on_requests=True,
)
