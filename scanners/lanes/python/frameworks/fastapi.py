"""FastAPI and Starlette."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("fastapi starlette"),
    entries=(EntryRule("job", "start-up task", registrar=r"^fastapi\.FastAPI$", parameters=r"^0 [^;]*$"),),
    roots=r"\b(FastAPI|Starlette)\(\)$",
    layers=words("add_middleware middleware"),
    carriers=words("Depends Security"),
    authenticated=r"^fastapi\.security\.|^starlette\.authentication\.requires\b",
    identifying=r"^starlette\.middleware\.authentication\.",
)
