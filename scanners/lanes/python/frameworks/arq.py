"""arq."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("arq"),
    entries=(EntryRule("job", "job", registrar=r"^arq\.(\w+\.)?(cron|func)$"),),
)
