"""DataLoader, which calls its function once for all the keys of a tick, and not where it is made."""

from scanners.lanes.framework import Framework
from scanners.lanes.tables import words

FRAMEWORK = Framework(packages=words("dataloader"), deferring=r"^DataLoader$")
