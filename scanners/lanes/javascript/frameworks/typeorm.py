"""TypeORM."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("typeorm @nestjs/typeorm"),
    queries=r"\.(getRawMany|getManyAndCount)\(\)$",
    lookups=r"\.findOneBy(Or\w+)?\(\)$",
    cursor_inclusive=r"^(MoreThan|LessThan)OrEqual$",
    cursor_strict=r"^(MoreThan|LessThan)$",
    model=r"\b(BaseEntity|Entity(\(\))?)$",
    to_many=r"@(OneToMany|ManyToMany)\b",
    to_one=r"@(ManyToOne|OneToOne)\b",
    tree_library=r"\bTree\(\)$",
)
