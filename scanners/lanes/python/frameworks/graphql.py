"""Graphene, Strawberry and Ariadne."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("graphene strawberry ariadne graphene_django strawberry_graphql"),
    entries=(
        EntryRule("request", "GraphQL resolver", decorator=r"^strawberry\w*\.(field|mutation)", inputs="."),
        EntryRule(
            "request", "GraphQL resolver", base=r"^graphene", name=r"^(resolve_|mutate|perform_mutat)", inputs="."
        ),
        EntryRule("request", "GraphQL resolver", decorator=r"\.field\(\)$", inputs=r"^[2-9] "),
        EntryRule("request", "batch loader", base=r"DataLoader$", name=r"^batch_load", inputs=r"^0 "),
    ),
    application=r"\n *@strawberry\.(field|mutation)|\bgraphene\.Schema\(",
    guard_fields=words("permission_classes permissions"),
    guard_methods=words("has_permission"),
)
