"""Cheerio: queries over a parsed HTML document."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("cheerio"),
    documents=r"^cheerio\.load\(\)$",
    sibling_scans=r"^[\w$]+\(\)\.(parent\(\)\.(children|find)|siblings|prevAll|nextAll|index)\(\)$",
)
