"""Reads MikroORM's entities."""

from scanners.lanes.tree import Call, Member
from scanners.schema.readers.entities import EntityReader
from scanners.schema.tables import Loading


class MikroOrmReader(EntityReader):
    def loading(self, member: Member, declaration: Call) -> Loading:
        return Loading.ON_REQUEST


READER = MikroOrmReader
