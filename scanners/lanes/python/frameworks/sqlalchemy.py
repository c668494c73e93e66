"""SQLAlchemy, with SQLModel and Flask-SQLAlchemy."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("sqlalchemy sqlmodel flask_sqlalchemy advanced_alchemy"),
    queries=r"\.(filter_by|scalars|exec)\(\)$|\.(execute|exec)\(\)\.(all|mappings|unique)\(\)$",
    lookups=r"\.(one_or_none|scalar|scalar_one|scalar_one_or_none|get_or_404|first_or_404)\(\)$",
    query_steps=words("filter_by outerjoin options scalars unique mappings exec yield_per"),
    model=r"\b(DeclarativeBase|SQLModel|declarative_base|Base)$",
    to_many=r"[lL]ist\[.*relationship\(",
    to_one=r"relationship\(",
)
