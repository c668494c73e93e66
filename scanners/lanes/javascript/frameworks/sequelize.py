"""Sequelize, with its TypeScript decorators."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("sequelize sequelize-typescript @sequelize"),
    queries=r"\.findAndCountAll\(\)$|(^|\.)sequelize\.(query|raw|all|execute)\(\)$",
    lookups=r"\.findByPk(Or\w+)?\(\)$",
    model=r"\bTable(\(\))?$",
    to_many=r"@(HasMany|BelongsToMany)\b",
    to_one=r"@(BelongsTo|ForeignKey)\b",
)
