"""MikroORM."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("@mikro-orm"),
    queries=r"\.(getResultList|loadItems)\(\)$",
    removals=r"\.flush\(\)$",
    model=r"\b(BaseEntity|Entity(\(\))?)$",
    to_many=r"@(OneToMany|ManyToMany)\b",
    to_one=r"@(ManyToOne|OneToOne)\b",
    writes=r"\.nativeUpdate\(\)$",
)
