"""DB-1: a statement is sent for each element of a list."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="DB-1",
    section=0,
    title="query per element",
    short_title="query per element",
    cwe=(1050, 1073),
    oracle="",
    package=__name__,
    pack="database",
    has_remedy=True,
    triggers=("loop", "query"),
)
