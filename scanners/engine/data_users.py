"""What a change means for the database classes."""

from collections.abc import Sequence

from scanners.cost.facts import Project
from scanners.engine.touch import Touched
from scanners.lanes.tree import Function


def is_near_data(touched: Touched, edited: Sequence[Function], project: Project) -> bool:
    """Whether it edits anything that can hold a query or a field: a function or a class."""
    return bool(edited) or any(touched.hits(each) for module in touched.modules(project) for each in module.classes)
