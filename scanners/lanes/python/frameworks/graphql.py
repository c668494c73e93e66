"""Graphene, Strawberry and Ariadne."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_LOADERS = (
    EntryRule("request", "batch loader", has_route=False, base=r"DataLoader$", name=r"^batch_load", inputs=r"^0 "),
    EntryRule("request", "batch loader", has_route=False, registrar=r"DataLoader$", inputs=r"^0 "),
)

FRAMEWORK = Framework(
    packages=words("graphene strawberry ariadne graphene_django strawberry_graphql"),
    entries=(
        EntryRule("request", "GraphQL resolver", decorator=r"^strawberry\w*\.(field|mutation)", inputs="."),
        EntryRule(
            "request", "GraphQL resolver", base=r"^graphene", name=r"^(resolve_|mutate|perform_mutat)", inputs="."
        ),
        EntryRule("request", "GraphQL resolver", decorator=r"\.field\(\)$", inputs=r"^[2-9] "),
        *_LOADERS,
    ),
    batch_loaders=_LOADERS,
    application=r"\n[ \t]*@strawberry\.(field|mutation)|\bgraphene\.Schema\(",
    guard_fields=words("permission_classes permissions"),
    guard_methods=words("has_permission"),
)
