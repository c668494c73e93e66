"""DataLoader."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_LOADERS = (EntryRule("request", "batch loader", has_route=False, registrar=r"^dataloader$", inputs=r"^0 "),)

FRAMEWORK = Framework(
    packages=words("dataloader"),
    entries=_LOADERS,
    batch_loaders=_LOADERS,
    deferring=r"^DataLoader$",
)
