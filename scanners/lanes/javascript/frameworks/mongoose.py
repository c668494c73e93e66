"""Mongoose."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("mongoose @nestjs/mongoose @typegoose"),
    query_steps=words("lean"),
    writes=r"\.findByIdAndUpdate\(\)$",
)
