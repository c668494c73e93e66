"""DB-2: a relation or column is loaded for each row, because the query left it out."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="DB-2",
    section=0,
    title="lazy load per element",
    short_title="lazy load per element",
    cwe=(1073,),
    oracle="",
    package=__name__,
    pack="database",
    has_remedy=True,
    triggers=("loop", "query"),
)
