"""Reads Django's models, with their managers and the signals that watch them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from scanners.index.patterns import chain, matches
from scanners.lanes.binding import Variable
from scanners.lanes.tree import Assign, Call, Class, Collection, Field, Function, Member, Name, Node, Parameter
from scanners.schema.readers.declarations import argument, is_true, members_of, meta_setting, setting, text_of, texts_of
from scanners.schema.tables import Column, Reader, Relation, Table

_BASES = r"^django\..*\.(Model|Abstract\w*User)$|\b(MPTTModel|(MP|NS|AL)_Node|PolymorphicModel|TimeStampedModel)$"
_FIELDS = r"^django\.(contrib\.gis\.)?db\.models\.(\w+Field|ForeignKey)$"
_KINDS = {
    "generic": r"GenericForeignKey$",
    "key": r"(ForeignKey|ParentalKey)$",
    "one": r"OneToOneField$",
    "many": r"ManyToManyField$",
    "hidden": r"(GenericRelation|TaggableManager)$",
}
_MANAGER = r"Manager\b|\.as_manager\(\)$"
_USER = r"\.AUTH_USER_MODEL$|\.get_user_model\(\)$|^django\.contrib\.auth\.models\.User$"
_SIGNALS = ("post_save", "pre_save", "post_delete", "pre_delete")


class DjangoReader(Reader):
    model_files = r"models\.Model\b|models\.\w+Field\(|ForeignKey\(|ParentalKey\(|OneToOneField\(|ManyToManyField\("

    def is_model(self, cls: Class) -> bool:
        if any(matches(_BASES, each) for each in self.project.names.ancestor_names(cls)):
            return True
        may_be = bool(cls.bases) and any(name.startswith("django") for name in cls.home.import_names.values())
        return may_be and any(
            isinstance(each.value, Call) and matches(_FIELDS, chain(each.value.callee)) for each in cls.members
        )

    def sql_name(self, table: Table) -> str:
        if table.model is None:
            return table.name.lower()
        return (
            text_of(meta_setting(table.model, "db_table", self.project)) or f"{self._app(table)}_{table.name.lower()}"
        )

    def _app(self, table: Table) -> str:
        folders = table.path.split("/")[:-1]
        inside = folders[: folders.index("models")] if "models" in folders else folders
        return text_of(meta_setting(table.model, "app_label", self.project)) or "".join(inside[-1:])

    def _fields(self, table: Table) -> Iterator[tuple[Member, Call, str]]:
        """Each field with its call, and its kind of relation or "column"."""
        for member in members_of(table.model, self.project):
            if isinstance(call := member.value, Call):
                own = self.project.names.symbol(call.callee)
                names = [call.name, *(self.project.names.ancestor_names(own) if isinstance(own, Class) else ())]
                kind = next((kind for kind, pattern in _KINDS.items() for each in names if matches(pattern, each)), "")
                if kind or any(each.endswith("Field") for each in names):
                    yield member, call, kind or "column"

    def columns(self, table: Table) -> Iterator[Column]:
        fields = [each for each in self._fields(table) if each[2] in ("column", "key", "one")]
        if not any(is_true(call.keyword("primary_key")) for _, call, _ in fields):
            yield Column("id", "id", is_primary=True)
        for member, call, kind in fields:
            name = member.name if kind == "column" else f"{member.name}_id"
            yield Column(
                name, text_of(call.keyword("db_column")) or name, is_primary=is_true(call.keyword("primary_key"))
            )

    def relations(self, table: Table) -> Iterator[Relation]:
        for member, call, kind in self._fields(table):
            if kind != "column":
                yield Relation(
                    member.name,
                    table,
                    None if kind == "generic" else self._target(argument(call, 0, "to"), table),
                    is_many=kind in ("many", "hidden"),
                    key=table.columns.get(f"{member.name}_id") if kind in ("key", "one") else None,
                    reverse="" if kind in ("generic", "hidden") else self._reverse_name(table, call, kind),
                    node=member,
                    is_optional=is_true(call.keyword("null")),
                    is_joinable=kind != "generic",
                    through=f"{table.sql_name}_{member.name}" if kind == "many" else "",
                )

    def _reverse_name(self, table: Table, call: Call, kind: str) -> str:
        given = text_of(call.keyword("related_name") or meta_setting(table.model, "default_related_name", self.project))
        name = given.replace("%(class)s", table.name.lower()).replace("%(app_label)s", self._app(table))
        return "" if name.endswith("+") else name or table.name.lower() + ("" if kind == "one" else "_set")

    def reverse_of(self, relation: Relation) -> Relation | None:
        table = relation.owner
        if not relation.reverse or relation.target is None or self._is_inherited(relation) or self._is_abstract(table):
            return None
        is_many = relation.is_many or not any(
            member is relation.node and kind == "one" for member, _, kind in self._fields(table)
        )
        return Relation(
            relation.reverse,
            relation.target,
            table,
            is_many,
            reverse=relation.name,
            node=relation.node,
            through=relation.through,
        )

    def tables_near(self, table: Table) -> Iterator[Table]:
        words = [table.name, *(("AUTH_USER_MODEL", "get_user_model") if table is self._user else ())]
        for each in dict.fromkeys(found for word in words for found in self.tables_naming(word)):
            # The heirs of an abstract model have its relations, and need not name their targets.
            has_heirs = self._is_abstract(each) and any(
                one.target is table and one.reverse for one in each.declared.values()
            )
            yield from self.tables_naming(each.name) if has_heirs else [each]

    def find_relations(self, name: str) -> list[Relation]:
        declared = self.project.index.found(r"\nclass (\w+)", self.lane.name).values() if name.endswith("_set") else ()
        models = {each for names in declared for each in names if f"{each.lower()}_set" == name}
        unnamed = (
            each for model in sorted(models) for each in self.named(model).declared.values() if each.reverse == name
        )
        return [*super().find_relations(name), *filter(None, map(self.reverse_of, unnamed))]

    def _is_inherited(self, relation: Relation) -> bool:
        """Whether it belongs to a parent that has a table of its own."""
        parents = self.lineage(relation.owner)[1:]
        return any(relation.name in each.declared and not self._is_abstract(each) for each in parents)

    def _is_abstract(self, table: Table) -> bool:
        metas = (each for each in (table.model.definitions if table.model else ()) if isinstance(each, Class))
        return any(member.name == "abstract" and is_true(member.value) for each in metas for member in each.members)

    def _target(self, node: Node | None, table: Table) -> Table | None:
        if label := text_of(node):
            return table if label == "self" else self._labelled(label, table.path)
        symbol = self.project.names.symbol(node) if node else None
        if isinstance(symbol, Class):
            return self.of_class(symbol)
        if (
            isinstance(symbol, Variable)
            and symbol.definitions
            and isinstance(made := symbol.definitions[0].node, Assign)
        ):
            node = made.value
        if label := text_of(node):
            return self._labelled(label, table.path)
        return (self.made_by(node) or self.named(chain(node).rpartition(".")[2])) if node else None

    def _labelled(self, label: str, near: str = "") -> Table:
        app, _, name = label.rpartition(".")
        return self.named(name, app or near)

    def made_by(self, node: Node) -> Table | None:
        name = chain(node)
        if matches(_USER, name):
            return self._user
        labels = list(filter(None, map(text_of, node.args))) if isinstance(node, Call) else []
        return self._labelled(".".join(labels)) if labels and name.endswith("apps.get_model()") else None

    @cached_property
    def _user(self) -> Table:
        chosen = self.project.index.first_match(r"""\nAUTH_USER_MODEL *= *['"]([\w.]+)""", self.lane)
        return self._labelled(chosen[2] if chosen else "auth.User")

    def unique_keys(self, table: Table) -> Iterator[frozenset[str]]:
        for member, call, kind in self._fields(table):
            if kind == "one" or is_true(call.keyword("unique")):
                yield frozenset([member.name])
        together = meta_setting(table.model, "unique_together", self.project)
        constraints = meta_setting(table.model, "constraints", self.project)
        groups = [*(together.find(Collection) if together else ())]
        calls = (each for each in (constraints.find(Call) if constraints else ()) if each.name == "UniqueConstraint")
        listed = [*groups, *(each.keyword("fields") for each in calls if not each.keyword("condition"))]
        yield from filter(None, (frozenset(texts_of(each)) for each in listed))

    def manager(self, table: Table, name: str) -> Sequence[Function] | None:
        made = setting(table.model, name, self.project)
        if not (isinstance(made, Call) and self._is_manager(made)):
            return None
        methods = (self.project.names.member(each, "get_queryset") for each in self._classes_in(made))
        return [each for each in methods if isinstance(each, Function)][:1]

    def _is_manager(self, made: Call) -> bool:
        bases = (name for each in self._classes_in(made) for name in self.project.names.ancestor_names(each))
        return "Taggable" not in made.name and any(matches(_MANAGER, each) for each in (chain(made), *bases))

    def _classes_in(self, made: Node) -> Iterator[Class]:
        """The managers and querysets that an expression names, directly or through a variable."""
        for name in (each for each in made.walk() if isinstance(each, Name | Field)):
            symbol = self.project.names.symbol(name)
            if isinstance(symbol, Class):
                yield symbol
            elif isinstance(symbol, Variable) and symbol.definitions:
                value = getattr(symbol.definitions[0].node, "value", None)
                found = map(self.project.names.symbol, value.find(Name) if value else ())
                yield from (each for each in found if isinstance(each, Class))

    def scope(self, table: Table, name: str, on_query: bool) -> Function | None:
        calls = (each.value for each in members_of(table.model, self.project) if isinstance(each.value, Call))
        classes = [cls for each in calls if not each.name.endswith(("Field", "Key")) for cls in self._classes_in(each)]
        querysets = [each for cls in classes for each in self._querysets(cls)]
        methods = (
            self.project.names.member(each, name) for each in (querysets if on_query else [*classes, *querysets])
        )
        return next((each for each in methods if isinstance(each, Function)), None)

    def handed_to(self, parameter: Parameter) -> Table | None:
        """A signal passes its arguments by name."""
        marks = parameter.scope.decorators if parameter.name == "instance" else ()
        senders = (each.keyword("sender") for each in marks if isinstance(each, Call) and each.name == "receiver")
        models = map(self.project.names.symbol, filter(None, senders))
        return next((self.of_class(each) for each in models if isinstance(each, Class)), None)

    def managed_by(self, cls: Class) -> Table | None:
        modules = self.project.index.modules_with(cls.name, self.lane, self.model_files)
        tables = filter(None, (self.of_class(each) for module in modules for each in module.classes))
        users = [
            table
            for table in tables
            for each in (table.model.members if table.model else ())
            if isinstance(each.value, Call) and cls in self._classes_in(each.value)
        ]
        return users[0] if len(users) == 1 else None

    def _querysets(self, cls: Class) -> Iterator[Class]:
        """The class if it is a queryset; for a manager, the querysets that it is made from or builds."""
        names = self.project.names
        made = [call for each in names.lineage(cls) for call in each.base_calls]
        builder = names.member(cls, "get_queryset")
        named = [cls, *(found for each in (*made, *filter(None, [builder])) for found in self._classes_in(each))]
        return (each for each in named if any(name.endswith("QuerySet") for name in names.ancestor_names(each)))

    def hooks(self, table: Table) -> Node | None:
        own = self.project.names.member(table.model, "save") if table.model else None
        return own or self._watched.get(table)

    @cached_property
    def _watched(self) -> dict[Table, Node]:
        watched: dict[Table, Node] = {}
        for signal in (node for name in _SIGNALS for node in self.project.index.mentions(name, self.lane)):
            call = next((each for each in signal.ancestors() if isinstance(each, Call)), None)
            sender = call.keyword("sender") if call else None
            symbol = self.project.names.symbol(sender) if sender else None
            if call and isinstance(symbol, Class) and (table := self.of_class(symbol)):
                watched.setdefault(table, call)
        return watched


READER = DjangoReader
