"""Meteor's methods, publications and templates."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("meteor meteor-base"),
    entries=(
        EntryRule("request", "method", registrar=r"\bMeteor\.(methods|publish\w*)$|\bValidatedMethod$", inputs="."),
        EntryRule("request", "route", registrar=r"\bJsonRoutes\.add$"),
        EntryRule(
            "browser",
            "template",
            registrar=r"\bTemplate\.\w+\.(helpers|events|on[A-Z]\w+)$|\bBlazeComponent\.extendComponent$",
        ),
        EntryRule("browser", "document helper", registrar=r"^[A-Z]\w*\.helpers$", is_inner=True),
    ),
    application=r"Meteor\.(methods|publish|startup)\(",
)
