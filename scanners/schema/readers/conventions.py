"""What Active Record and Eloquent have in common: models that extend one base, and names that follow from theirs."""

from collections.abc import Iterable, Sequence

from inflection import camelize, singularize

from scanners.index.patterns import matches
from scanners.lanes.tree import Class
from scanners.schema.tables import Reader, Table


class ConventionReader(Reader):
    base = ""  # The full name of an ancestor of every model.
    has_mixins = True

    def is_model(self, cls: Class) -> bool:
        return any(matches(self.base, each) for each in self.project.names.ancestor_names(cls))

    def named(self, name: str, near: str = "") -> Table:
        return super().named(camelize(singularize(name)) if name[:1].islower() else name, near)

    def tables_near(self, table: Table) -> Iterable[Table]:
        return ()  # Each side of a relation declares itself.

    def _owners(self, table: Table) -> Sequence[Class]:
        return self.project.names.lineage(table.model) if table.model else ()
