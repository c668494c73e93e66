"""Reads the entities of JPA, whose annotations Doctrine shares."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from scanners.index.patterns import chain
from scanners.lanes.tree import Call, Class, Function, Member, Node
from scanners.schema.readers.declarations import members_of, snake_case, text_of
from scanners.schema.tables import Column, Loading, Path, Reader, Relation, Table

_TO_MANY = ("OneToMany", "ManyToMany", "ElementCollection")
_TO_ONE = ("ManyToOne", "OneToOne")
_SETTINGS = re.compile(r"(^|/)(application[\w-]*\.(properties|ya?ml)|persistence\.xml)$")
_SELECTED = re.compile(
    r"(?is)\s*(?:select\s+(?:distinct\s+)?(?P<what>[\w\s,]+?)\s+)?from\s+[\w.\\:]+\s+(?:as\s+)?(\w+)"
)
_JOIN = re.compile(r"(?i)\bjoin\s+(fetch\s+)?(\w+)\.([\w.]+)(?:\s+(?:as\s+)?(?!(?:left|inner|join|where)\b)(\w+))?")
_HOOKS = tuple(f"{when}{what}" for when in ("Pre", "Post") for what in ("Persist", "Update", "Remove"))


def annotation(node: Class | Member | Function, *names: str) -> Node | None:
    return next((each for each in node.decorators if chain(each).removesuffix("()").rpartition(".")[2] in names), None)


class JpaReader(Reader):
    model_files = r"@(Entity|MappedSuperclass)\b"

    def is_model(self, cls: Class) -> bool:
        return annotation(cls, "Entity", "MappedSuperclass") is not None

    def tables_near(self, table: Table) -> Iterable[Table]:
        return ()  # Each side of a relation declares itself.

    def option(self, member: Member, declaration: Node, name: str) -> str:
        """The last word of its value: "LAZY", "Shop"."""
        given = declaration.keyword(name) if isinstance(declaration, Call) else None
        return (text_of(given) or chain(given).removesuffix(".class").rpartition(".")[2]) if given else ""

    def sql_name(self, table: Table) -> str:
        stated = annotation(table.model, "Table") if table.model else None
        return (text_of(stated.keyword("name")) if isinstance(stated, Call) else "") or snake_case(table.name)

    def columns(self, table: Table) -> Iterator[Column]:
        for member in members_of(table.model, self.project):
            if not annotation(member, *_TO_MANY, *_TO_ONE, "Transient"):
                yield Column(member.name, snake_case(member.name), is_primary=annotation(member, "Id") is not None)

    def relations(self, table: Table) -> Iterator[Relation]:
        for member in members_of(table.model, self.project):
            if declaration := annotation(member, *_TO_MANY, *_TO_ONE):
                is_many, back = annotation(member, *_TO_MANY) is not None, self.option(member, declaration, "mappedBy")
                target = self.target(member, declaration)
                yield Relation(
                    member.name,
                    table,
                    target,
                    is_many,
                    self.loading(member, self.option(member, declaration, "fetch"), target),
                    key=None if is_many or back else Column(f"{member.name}Id", f"{snake_case(member.name)}_id"),
                    reverse=back,
                    node=member,
                    through=self._links(table, member),
                )

    def _links(self, table: Table, member: Member) -> str:
        if annotation(member, "ManyToMany") is None:
            return ""
        stated = annotation(member, "JoinTable")
        return (stated and self.option(member, stated, "name")) or f"{table.sql_name}_{snake_case(member.name)}"

    def target(self, member: Member, declaration: Node) -> Table | None:
        held = member.type.args[-1] if member.type and member.type.args else member.type
        name = self.option(member, declaration, "targetEntity") or (held.name if held else "")
        found = self.project.names.global_name(member.module, name) if name else None
        return self.of_class(found) if isinstance(found, Class) else None

    def loading(self, member: Member, fetch: str, target: Table | None) -> Loading:
        is_to_one = annotation(member, *_TO_ONE) is not None
        shared = target.model if target and is_to_one else None
        is_spared = annotation(member, "BatchSize", "Fetch", "Cache") or (
            shared and annotation(shared, "BatchSize", "Cache", "Cacheable")
        )
        if is_spared or self._batches_all:
            return Loading.EAGER
        return Loading.FANS_OUT if fetch == "EAGER" or (is_to_one and not fetch) else Loading.LAZY

    @cached_property
    def _batches_all(self) -> bool:
        layout = self.project.index.layout
        return any("batch_fetch_size" in layout.text(each) for each in filter(_SETTINGS.search, layout.paths()))

    def forwarded(self, table: Table, name: str) -> Path:
        field = name[3:4].lower() + name[4:]
        return (field,) if name.startswith("get") and field in table.declared else ()

    def fetched_by(self, text: str) -> list[Path] | None:
        selected = _SELECTED.match(text)
        listed = re.findall(r"\w+", selected["what"] or selected[2]) if selected else []
        if selected is None or listed[:1] != [selected[2]]:
            return None
        paths: dict[str, Path] = {selected[2]: ()}
        fetched = []
        for fetches, owner, names, alias in _JOIN.findall(text):
            path = paths[alias] = (*paths.get(owner, ()), *names.split("."))
            fetched += [path] if fetches or alias in listed else []
        return fetched

    def hooks(self, table: Table) -> Node | None:
        owners = self.project.names.lineage(table.model) if table.model else ()
        marked = (each for owner in owners for each in (owner, *owner.definitions))
        return next(filter(None, (annotation(each, *_HOOKS, "EntityListeners", "Audited") for each in marked)), None)


READER = JpaReader
