"""GraphQL's field resolvers in JavaScript, which run once for each element of a list of their type.

They are the methods of Nest's and TypeGraphQL's classes, the entries of resolver maps, and the `resolve` of a field
of a `GraphQLObjectType`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from scanners.index.patterns import all_found
from scanners.lanes.tree import Call, Class, Function, Node, Pair
from scanners.schema.presenters.reading import Reading
from scanners.schema.queries.effects import Entered, Repetition, Statement
from scanners.schema.queries.values import OPAQUE
from scanners.schema.readers.declarations import text_of
from scanners.schema.readers.scripts import decorator, given_by, marks

_FIELDS = frozenset(["ResolveField", "ResolveProperty", "FieldResolver"])
_ROOTS = ("Query", "Mutation", "Subscription")
_IN_SCHEMA = r"(?::\s*\[|\bnode:\s*)([A-Z]\w*)(?=!|\]\s*\n|\]!)"
_IN_CODE = (
    r"(?:=>\s*\[|GraphQLList\(\s*(?:new GraphQLNonNull\(\s*)?|Paginated\w*\(|(?::\s*\[|\bnode:\s*)(?=\w+(?:!|\]!)))"
    r"([A-Z]\w*)"
)
_SIGNS = ("graphql", "apollo", "mercurius")


class Resolvers(Reading):
    @cached_property
    def _listed(self) -> frozenset[str]:
        """The types of which some field gives a list or a connection."""
        index = self.project.index
        paths = [each for each in index.snapshot.paths() if each.endswith((".graphql", ".gql", ".graphqls"))]
        in_schemas = index.survey.ask(f"finds {_IN_SCHEMA}", paths, lambda text: all_found(_IN_SCHEMA, text))
        found = (*in_schemas.values(), *index.found(_IN_CODE, "javascript").values())
        return frozenset(name for names in found for name in names)

    @cached_property
    def _is_used(self) -> bool:
        manifests = self.project.index.manifests
        return not manifests or any(each in manifests for each in _SIGNS)

    def in_unit(self, unit: Function) -> Iterator[Statement]:
        if not self._is_used or unit is unit.home.main:
            return
        inner = (each for each in unit.home.nodes_of(unit) if type(each) is Function and type(each.parent) is Pair)
        for resolver in dict.fromkeys([unit, *inner]):
            name = _type_of(resolver)
            if name and name not in _ROOTS and name in self._listed:
                yield from self._issued(resolver, name)

    def _issued(self, resolver: Function, name: str) -> Iterator[Statement]:
        doubt = f"that a client asks for `{_field_of(resolver)}` on a long list of `{name}`"
        repetition = Repetition(resolver, OPAQUE, resolver, doubt=doubt, element=name)
        root = self.evaluation.root(resolver)
        for statement in self.statements.of_entered(Entered(root)):
            if not (statement.kind == "write" or statement.repetitions):
                yield statement.repeated(repetition)


def _field_of(resolver: Function) -> str:
    pair = resolver.parent
    field = pair.parent.parent if isinstance(pair, Pair) and pair.name == "resolve" and pair.parent else pair
    return (field.name or "") if isinstance(field, Pair) else resolver.name


def _type_of(resolver: Function) -> str:
    """The name of the type that the function resolves a field of; empty if it is no resolver."""
    if isinstance(owner := resolver.parent, Class):
        call = decorator(owner, "Resolver") if marks(resolver) & _FIELDS else None
        named = given_by(call.args[0]) if call and call.args else None
        return text_of(named) or getattr(named, "id", "") or owner.name * ("Field" in marks(resolver))
    pair = resolver.parent
    if not isinstance(pair, Pair) or (pair.name or "__").startswith("__"):
        return ""
    if pair.name == "resolve":
        return _constructed(resolver)
    above = pair.parent.parent if pair.parent else None
    return (above.name or "") if isinstance(above, Pair) else ""


def _constructed(resolver: Node) -> str:
    """The variable of a `GraphQLObjectType`, by which a `GraphQLList` names it; or the type's key in a map."""
    for above in resolver.ancestors():
        if isinstance(above, Call) and above.name == "GraphQLObjectType":
            return str(getattr(getattr(above.parent, "target", None), "id", ""))
    pairs = [each.name for each in resolver.ancestors() if isinstance(each, Pair)]
    return (pairs[2] or "") if len(pairs) > 2 else ""


PRESENTER = Resolvers
