"""What the stored data's schema says: relations, keys that refer to their own table, and who may write them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from scanners.index.patterns import chain, declaration_of, matches
from scanners.lanes import SQL
from scanners.lanes.tables import Lane
from scanners.lanes.tree import (
    ELEMENT,
    Class,
    Constant,
    Function,
    If,
    Member,
    Node,
    Pair,
)
from scanners.resolve.facts import CodeFacts
from scanners.resolve.flow import always_exits
from scanners.usage.conditions import subject_of

if TYPE_CHECKING:
    from scanners.resolve.types import Type

_PRISMA_MODEL = re.compile(r"^model (\w+) \{([^}]*)", re.M)
_PRISMA_FIELD = re.compile(r"^[ \t]*(\w+)[ \t]+(\w+)(\[\])?", re.M)
# A relation's options that name its own model or table, whatever it refers to.
_NOT_THE_TARGET = r"^(backref|back_populates|related_name|(primary|secondary)join|order_by|foreign_keys|help_text)$"
_ON_CREATE = r"(?i)create|insert|save|clean|valid"
_ID_ENDING = re.compile(r"(_id|Id|ID)$")


@dataclass(frozen=True)
class SelfKey:
    """A field that refers to another row of its own table."""

    model: str  # Empty if only a table's column is known.
    field: str  # The side that is written: `parent`, also when asked for `children`.
    path: str
    line: int
    is_kept_acyclic: bool = False  # By a tree library.
    has_many_parents: bool = False
    is_lazy: bool = True  # Reading the field fetches the rows. Else it holds only what a query included: a tree.


def stem(key: str) -> str:
    """`parent` for `parent`, `parent_id` and `parentId`."""
    return _ID_ENDING.sub("", key)


class Relations:
    def __init__(self, project: CodeFacts) -> None:
        self._project = project
        self._members: dict[tuple[str, str], list[Member]] = {}
        self._scopes: dict[str, set[str]] = {}
        self._self_keys: dict[tuple[str, str], SelfKey | None] = {}
        self._key_holders: dict[tuple[str, str], set[str]] = {}

    def is_record(self, declared: Type) -> bool:
        """Whether a type describes stored rows: it has an id, or a schema has a model of its name."""
        if declared.cls is not None:
            marks = [*self._project.names.ancestor_names(declared.cls), *map(chain, declared.cls.decorators)]
            is_model = any(matches(declared.cls.home.lane.frameworks.model, mark) for mark in marks)
            return is_model or self._project.names.member(declared.cls, "id") is not None
        ref = declared.ref
        return ref is not None and (
            "id" in dict(ref.fields) or any(each[0] == ref.name for each in self._prisma_relations)
        )

    def is_to_many(self, field: str, lane: Lane) -> bool:
        in_prisma = any(name == field and is_list for _, name, _, is_list, _ in self._prisma_relations)
        return in_prisma or any(
            matches(lane.frameworks.to_many, declaration_of(each)) for each in self._relations(field, lane)
        )

    def is_relation(self, field: str, lane: Lane) -> bool:
        return any(name == field for _, name, *_ in self._prisma_relations) or bool(self._relations(field, lane))

    def relation_owner(self, field: str, lane: Lane) -> str:
        """The name of the model that has the field, if only one has."""
        relations = self._relations(field, lane)
        return getattr(relations[0].parent, "name", "") if len(relations) == 1 else ""

    def is_of_top_model(self, field: str, written: str, lane: Lane) -> bool:
        """Whether the field's model belongs to no other and holds several kinds of rows, as a tenant does."""
        owners, tables = [each.parent for each in self._relations(field, lane)], lane.frameworks
        owners = [each for each in owners if getattr(each, "name", "").lower() in written.lower()] or owners
        if len(owners) != 1 or not isinstance(owners[0], Class):
            return False
        texts = [declaration_of(each) for part in self._project.names.lineage(owners[0]) for each in part.members]
        held = [each for each in texts if matches(tables.to_many, each)]
        return len(held) > 1 and not any(matches(tables.to_one, each) for each in texts if each not in held)

    def related_model(self, field: str, lane: Lane) -> Class | None:
        """The model of the rows in a to-many field, if only one relation has that name."""
        relations = self._relations(field, lane)
        types = self._project.types
        return types.part(types.stated(relations[0]), ELEMENT).cls if len(relations) == 1 else None

    def row_limit(self, model: Class) -> tuple[Node, Node] | None:
        """The limit and the test by which a model counts its rows and refuses one more."""
        methods = (each for each in model.definitions if isinstance(each, Function) and "count" in each.text)
        for method in (
            each for each in methods if matches(_ON_CREATE, " ".join([each.name, *map(chain, each.decorators)]))
        ):
            for guard in method.body.find(If):
                sides = self._project.library.comparison(guard.test)
                is_count = sides and "count" in subject_of(sides[0], self._project.flow).split()
                if sides and is_count and sides[1] in (">", ">=") and always_exits(guard.then):
                    return sides[2], guard.test
        return None

    def is_scope(self, name: str, lane: Lane) -> bool:
        """Whether a model defines a step of its queries by this name."""
        if lane.name not in self._scopes:
            found = self._project.index.found(lane.frameworks.scopes, lane.name) if lane.frameworks.scopes else {}
            self._scopes[lane.name] = {each.lower() for names in found.values() for each in names}
        return name.lower() in self._scopes[lane.name]

    def self_key(self, field: str, lane: Lane) -> SelfKey | None:
        """The declaration by which `field`, in either direction, links rows of one table."""
        key = (lane.name, field)
        if key not in self._self_keys:
            self._self_keys[key] = next(self._find_self_keys(field, lane), None)
        return self._self_keys[key]

    def reverses_of(self, field: str, lane: Lane) -> list[str]:
        """The names by which a self key is followed the other way: `children` for `parent`."""
        key = self.self_key(field, lane)
        module = self._project.index.module(key.path) if key and key.model and key.is_lazy else None
        owners = (each for each in (module.classes if module else ()) if key and each.name == key.model)
        members = [each for owner in owners for each in owner.members if self._refers_to(each, owner)]
        given = (str(each.value) for member in members for each in member.find(Constant))
        names = dict.fromkeys([*(each.name for each in members), *filter(str.isidentifier, given)])
        found = ((name, self.self_key(name, lane)) for name in names)
        return [name for name, other in found if key and other and other.field == key.field != name != "self"]

    def meant_by(self, code: Node, field: str) -> set[str]:
        """Of several models that have this key, those that the code names, or else its class or file."""
        key = (code.module.lane.name, field)
        if key not in self._key_holders:
            self._key_holders[key] = {each.model for each in self._find_self_keys(field, code.module.lane)} - {""}
        models = self._key_holders[key]
        around = (
            each for each in code.ancestors() if isinstance(each, Function | Class) and each is not each.home.main
        )
        for part in (code, *around, None) if len(models) > 1 else ():
            letters = re.sub(r"[ _-]", "", (self._names_in(part) if part else code.module.path).lower())
            if named := {each for each in models if each.lower().replace("_", "").removesuffix("y") in letters}:
                return named
        return set()

    def _names_in(self, code: Node) -> str:
        """Those of its functions, types, fields and constants, but not of its locals. A class has only its own."""
        if isinstance(code, Class):
            return code.name
        functions = list(code.find(Function))
        types = (each.type.name for function in functions for each in function.parameters if each.type)
        parts = (code, *(each.body for each in functions))
        return ", ".join([*types, *(subject_of(each, self._project.flow) for each in parts)])

    def _find_self_keys(self, field: str, lane: Lane) -> Iterator[SelfKey]:
        for model, name, target, _, place in self._prisma_relations:
            if model == target and name == stem(field):
                yield place
        for member in (
            each for name in dict.fromkeys((field, stem(field))) for each in self._relations(name, lane, True)
        ):
            owner = member.parent
            if isinstance(owner, Class) and self._refers_to(member, owner):
                marks = [
                    *self._project.names.ancestor_names(owner),
                    *map(chain, owner.decorators),
                    declaration_of(member),
                ]
                is_managed = any(matches(lane.frameworks.tree_library, mark) for mark in marks)
                yield SelfKey(
                    owner.name,
                    self._written_side(member, owner),
                    member.module.path,
                    member.line,
                    is_managed,
                    "ManyToMany" in declaration_of(member),
                )
        yield from self._paired_keys(field, lane)
        yield from (
            place
            for column, place in self._sql_keys
            if stem(column).replace("_", "").lower() == stem(field).replace("_", "").lower()
        )

    def _paired_keys(self, field: str, lane: Lane) -> Iterator[SelfKey]:
        """A field of its class's own type beside an id named after it: a relation by convention."""
        name, names = stem(field), self._project.names
        for key in (f"{name}Id", f"{name}ID") if lane.frameworks.relations_by_name and name.isidentifier() else ():
            for module in self._project.index.modules_with(key, lane, lane.frameworks.relations_by_name):
                for owner in module.classes:
                    member = names.member(owner, name) if names.member(owner, key) else None
                    if isinstance(member, Member) and member.type and member.type.name == owner.name:
                        yield SelfKey(owner.name, name, module.path, member.line)

    def _written_side(self, member: Member, owner: Class) -> str:
        tables = owner.home.lane.frameworks
        sides = (
            each
            for each in (member, *owner.members)
            if matches(tables.to_one, declaration_of(each)) and self._refers_to(each, owner)
        )
        names = [each.name for each in sides if not matches(tables.to_many, declaration_of(each))]
        return next((each for each in names if each in declaration_of(member)), next(iter(names), member.name))

    def _refers_to(self, member: Member, owner: Class) -> bool:
        if member.type and owner.name in (member.type.name, *(each.name for each in member.type.args)):
            return True
        table = next((each.value for each in owner.members if each.name == "__tablename__"), None)
        names = [owner.name, "'self'", '"self"', *([str(table.value)] if isinstance(table, Constant) else [])]
        target = declaration_of(member).removeprefix(member.name)
        for option in (each for each in member.find(Pair) if matches(_NOT_THE_TARGET, each.name or "")):
            target = target.replace(declaration_of(option), "")
        return re.search(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)", target) is not None

    def _relations(self, field: str, lane: Lane, or_reverse: bool = False) -> list[Member]:
        """The relation fields with this name; with `or_reverse`, also those that give their other side this name."""
        key, tables = (lane.name, field), lane.frameworks
        if key not in self._members:
            pattern = "|".join(filter(None, (tables.to_many, tables.to_one)))
            modules = self._project.index.modules_with(field, lane, pattern) if pattern and field.isidentifier() else ()
            members = (member for module in modules for owner in module.classes for member in owner.members)
            self._members[key] = [
                each for each in members if field in each.text and matches(pattern, declaration_of(each))
            ]
        quoted = (f"'{field}'", f'"{field}"') if or_reverse else ()
        return [
            each
            for each in self._members[key]
            if each.name == field or any(name in declaration_of(each) for name in quoted)
        ]

    @cached_property
    def _prisma_relations(self) -> list[tuple[str, str, str, bool, SelfKey]]:
        """Each relation's model, field, target model, whether it is a list, and its place."""
        relations = []
        for path in (path for path in self._project.index.snapshot.paths() if path.endswith(".prisma")):
            text = self._project.index.layout.text(path)
            models = list(_PRISMA_MODEL.finditer(text))
            names = {model[1] for model in models}
            line, counted = 1, 0
            for model in models:
                for field in _PRISMA_FIELD.finditer(text, *model.span(2)):
                    line, counted = line + text.count("\n", counted, field.start()), field.start()
                    if field[2] in names:
                        relations.append(
                            (
                                model[1],
                                field[1],
                                field[2],
                                bool(field[3]),
                                SelfKey(model[1], "parent" if field[3] else field[1], path, line, is_lazy=False),
                            )
                        )
        return relations

    @cached_property
    def _sql_keys(self) -> list[tuple[str, SelfKey]]:
        sources = self._project.index.sources(self._project.index.files_matching("(?i)references", SQL))
        if not sources:
            return []
        from scanners.lanes.sql import self_references

        found = ((path, source, key) for path, source in sources for key in self_references(source))
        return [
            (key.column, SelfKey("", key.column, path, source.count(b"\n", 0, key.offset) + 1))
            for path, source, key in found
        ]
