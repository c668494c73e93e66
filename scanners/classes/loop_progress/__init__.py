"""RC-4: a loop can go round without coming nearer to its exit."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="RC-4",
    section=10,
    title="loop progress not guaranteed",
    short_title="loop progress",
    cwe=(835,),
    oracle="V598",
    package=__name__,
    has_remedy=True,
    precedence=9,
)
