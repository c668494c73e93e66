"""Graphene's and Strawberry's field resolvers, which run once for each element of a list of their type."""

from __future__ import annotations

from collections.abc import Iterator

from scanners.index.patterns import chain, matches
from scanners.lanes.orm import Form
from scanners.lanes.tree import Call, Class, Function, Member, Node, TypeRef
from scanners.resolve.bodies import results_of
from scanners.schema.presenters.reading import Reading, unsure
from scanners.schema.queries.effects import Entered, Repetition, Statement
from scanners.schema.queries.values import Instance, Opaque, Stored, Values, only, stored_at
from scanners.usage.facts import UsageFacts

_GRAPHENE = r"^graphene\w*\..*(ObjectType|Interface)$"
_STRAWBERRY = r"^strawberry\w*(\.\w+)*\.type(\(\))?$"
_STRAWBERRY_FIELD = r"^strawberry\w*(\.\w+)*\.field(\(\))?$"
_LISTS = r"(?i)list|connection|sequence|iterable"
_OPTIMISERS = r"graphene_django_optimizer|DjangoOptimizerExtension|query_optimizer|strawberry_sqlalchemy_mapper"


class Resolvers(Reading):
    def __init__(self, project: UsageFacts) -> None:
        super().__init__(project)
        self._listings: dict[Class, list[Node]] = {}

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        owner = unit.owner
        if owner is None or not self._is_resolver(unit, owner):
            return
        if owner not in self._listings:
            self._listings[owner] = list(self._lists_of(owner))
        if not (lists := self._listings[owner]):
            return
        traced = tuple(each for place in lists for each in self._returned_for(place) if each.is_many and each.is_traced)
        rows = traced or self._rows_of(owner, unit)
        doubt = "" if traced else "that the list is long, and that its query does not load this"
        is_optimised = self.project.index.first_match(_OPTIMISERS, unit.home.lane) is not None
        repetition = Repetition(unit, rows, unit, doubt=doubt)
        for statement in self.each(rows, repetition, lambda row: self._issued(unit, row, owner)):
            yield from unsure([statement], is_optimised and statement.kind == "load")

    def _is_resolver(self, method: Function, owner: Class) -> bool:
        if method.name.startswith("resolve_") and method.name not in ("resolve_type", "resolve_reference"):
            return self.descends(owner, _GRAPHENE)
        is_field = any(matches(_STRAWBERRY_FIELD, chain(each)) for each in method.decorators)
        return is_field and any(matches(_STRAWBERRY, chain(each)) for each in owner.decorators)

    def _rows_of(self, owner: Class, resolver: Function) -> Values:
        """A list of the model that the type declares, or that the resolver's first parameter does."""
        marked = (self.constant(each.args[0]) for each in owner.decorators if isinstance(each, Call) and each.args)
        first = (
            self.evaluation.declared.of(resolver.parameters[0])
            if resolver.role == "static" and resolver.parameters
            else ()
        )
        generic = (self.evaluation.declared.typed(each, owner) for base in owner.bases for each in base.args)
        models = (
            each for values in (first, self.meta(owner, "model"), *marked, *generic) for each in only(Stored, values)
        )
        return tuple(stored_at(owner, each.orm, Form.ROWS, each.table) for each in list(models)[:1]) or (Opaque(),)

    def _issued(self, resolver: Function, row: Values, owner: Class) -> Iterator[Statement]:
        is_static = resolver.role == "static" or any(
            each.name == "root" for each in resolver.parameters[:1]
        )  # Strawberry goes by the name.
        entered = Entered(
            self.evaluation.frame(resolver, (Instance(owner, owner),) if is_static else row, [row] * is_static)
        )
        yield from self.statements.of_entered(entered)
        for result in results_of(resolver):
            yield from self.statements.going_through(self.evaluation.value(result, entered.frame), result)

    def _lists_of(self, owner: Class) -> Iterator[Node]:
        """The fields that give a list or a connection of the type."""
        for module in self.project.index.modules_with(owner.name, owner.home.lane):
            for cls in module.classes:
                members = (each for each in cls.members if self._lists(each, owner, cls))
                methods = (each for each in cls.definitions if isinstance(each, Function) and each.decorators)
                yield from (*members, *(each for each in methods if _is_list_of(each.returns, owner.name)))

    def _lists(self, member: Member, owner: Class, cls: Class) -> bool:
        for mention in member.value.walk() if member.value else ():
            spelled = str(
                getattr(mention, "id", None) or getattr(mention, "name", None) or getattr(mention, "value", "")
            )
            if spelled.rpartition(".")[2] == owner.name:
                calls = (each.name for each in mention.ancestors() if isinstance(each, Call))
                if (member.name == "node" and cls.name == "Meta") or any(matches(_LISTS, each) for each in calls):
                    return True
        return _is_list_of(member.type, owner.name)

    def _returned_for(self, field: Node) -> list[Stored]:
        owner = field.parent
        named = (
            self.project.names.member(owner, f"resolve_{field.name}")
            if isinstance(owner, Class) and isinstance(field, Member)
            else field
        )
        return (
            only(Stored, self.evaluation.result(Entered(self.evaluation.root(named)), named))
            if isinstance(named, Function)
            else []
        )


def _is_list_of(ref: TypeRef | None, name: str) -> bool:
    if ref is None:
        return False
    is_here = matches(_LISTS, ref.name) and any(each.name == name for each in ref.args)
    return is_here or any(_is_list_of(each, name) for each in ref.args)


PRESENTER = Resolvers
