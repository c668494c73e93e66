"""Beego and Revel."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("github.com/beego github.com/astaxie/beego github.com/revel/revel"),
    entries=(EntryRule("request", "controller action", base=r"\b(beego|web|revel)\.Controller$", public=True),),
    application=r"(beego|web)\.Run\w*\(",
    guard_methods=words("Prepare"),
)
