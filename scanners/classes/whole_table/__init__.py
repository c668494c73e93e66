"""DB-3: every row is fetched only to count, test, sum, filter or keep a few."""

from scanners.classes.declaration import DefectClass

CLASS = DefectClass(
    id="DB-3",
    section=0,
    title="all rows fetched to use a few",
    short_title="all rows fetched",
    cwe=(1049,),
    oracle="",
    package=__name__,
    pack="database",
    has_remedy=True,
    triggers=("query",),
)
