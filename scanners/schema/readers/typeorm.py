"""Reads TypeORM's entities."""

from scanners.lanes.tree import Call, Member
from scanners.schema.readers.declarations import is_true
from scanners.schema.readers.entities import EntityReader
from scanners.schema.readers.scripts import option
from scanners.schema.tables import Loading


class TypeOrmReader(EntityReader):
    def loading(self, member: Member, declaration: Call) -> Loading:
        is_promised = member.type is not None and member.type.name == "Promise"
        return Loading.LAZY if is_promised or is_true(option(declaration, "lazy")) else Loading.NEVER


READER = TypeOrmReader
