"""The hooks and subscribers that TypeORM, MikroORM and Sequelize run when a row is written."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_EVENT = r"(Insert|Create|Update|Save|Remove|Destroy|Delete|Validate|Load|Flush)"

FRAMEWORK = Framework(
    packages=words("typeorm @mikro-orm sequelize-typescript"),
    entries=(
        EntryRule("request", "model hook", decorator=rf"\b(Before|After)(Bulk)?{_EVENT}\b", has_route=False),
        EntryRule(
            "request", "model hook", base=r"Subscriber(Interface)?$", name=rf"^(before|after){_EVENT}$", has_route=False
        ),
    ),
)
