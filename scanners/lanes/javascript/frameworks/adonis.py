"""AdonisJS and Strapi, whose controllers are found by their folder."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("@adonisjs @strapi"),
    entries=(EntryRule("request", "controller action", path=r"(?i)(^|/)controllers/", parameters=r"^0 (ctx\b|\{)"),),
    guard_fields=words("policies"),
)
