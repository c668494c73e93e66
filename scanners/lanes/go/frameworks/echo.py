"""Echo."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("github.com/labstack/echo"),
    application=r"echo\.New\w*\(",
    roots=r"^echo\.New\w*\(\)$",
    authenticated=r"^middleware\.(BasicAuth|KeyAuth|JWT)|^echojwt\.",
)
