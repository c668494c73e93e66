"""Micronaut."""

from scanners.lanes.framework import Framework
from scanners.lanes.java.frameworks.common import INJECTED
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("io.micronaut"),
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"\b(Get|Post|Put|Patch|Delete)\(\)$",
            has_path=True,
            inputs=".",
            not_inputs=INJECTED,
        ),
    ),
    application=r"\n@Controller\(",
    class_paths=r"\bController\(\)$",
    authenticated=r"^Secured\(\)",
    anonymous=r"\bIS_ANONYMOUS\b",
)
