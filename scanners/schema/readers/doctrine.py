"""Reads Doctrine's entities and their repositories."""

from __future__ import annotations

import re

from scanners.lanes.tree import Class, Function, Member, Node
from scanners.schema.readers.jpa import JpaReader
from scanners.schema.tables import Loading, Table


class DoctrineReader(JpaReader):
    model_files = r"ORM\\(Entity|MappedSuperclass)\b"

    def option(self, member: Member, declaration: Node, name: str) -> str:
        """Before PHP 8 they are written in the comment, which the tree does not take apart."""
        commented = re.search(rf'\b{name} *= *"?([\w\\]+)', member.text)
        return (super().option(member, declaration, name) or (commented[1] if commented else "")).rpartition("\\")[2]

    def loading(self, member: Member, fetch: str, target: Table | None) -> Loading:
        return Loading.EAGER if fetch == "EAGER" else Loading.LAZY

    def managed_by(self, cls: Class) -> Table | None:
        table = self.named(cls.name.removesuffix("Repository"), cls.home.path)
        return table if table.model else None

    def scope(self, table: Table, name: str, on_query: bool) -> Function | None:
        names = self.project.names
        repository = names.global_name(table.model.home, f"{table.name}Repository") if table.model else None
        return (
            next(iter(names.methods(repository, name)), None)
            if isinstance(repository, Class) and not on_query
            else None
        )


READER = DoctrineReader
