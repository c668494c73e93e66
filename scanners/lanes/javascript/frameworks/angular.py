"""Angular."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("@angular"),
    entries=(
        EntryRule(
            "browser", "component", class_decorator=r"^@angular/core\.(Component|Directive|Pipe)\(\)$", public=True
        ),
    ),
    application=r"bootstrap(Module|Application)\(",
)
