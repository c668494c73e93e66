"""Finds each class's oracle and patch writers. They load the sandbox, so none is imported before it is needed."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from scanners.classes import CLASSES

if TYPE_CHECKING:
    from scanners.proof.remedy import Remedy


def remedy_of(defect: str) -> Remedy | None:
    declared = CLASSES[defect]
    return import_module(f"{declared.package}.remedy").REMEDY if declared.has_remedy else None
