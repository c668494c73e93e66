"""What each kind of database tells about its tables without reading them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import sqlalchemy as sa

from scanners.measurements import Group

KEY_NAME = r"(_id|_ID|[a-z0-9](Id|ID))$"
"""Many applications declare no constraints, so a column named like a key is measured too."""


@dataclass
class Listed:
    schema: str | None
    name: str
    rows: int | None  # The database's own estimate, if it has one.
    keys: dict[str, str] = field(default_factory=dict)  # Each key column, and the table that it refers to or "".
    groups: dict[str, Group] = field(default_factory=dict)  # As far as the statistics tell.


class Catalog(Protocol):
    """One module of this package."""

    NAME: str

    def engine(self, url: sa.URL, seconds: int) -> sa.Engine:
        """Its connections cannot write."""

    def limit(self, connection: sa.Connection, seconds: float) -> None:
        """Makes the next statement fail once it has run or waited this long."""

    def tables(self, connection: sa.Connection) -> Iterator[Listed]: ...
