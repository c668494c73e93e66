"""gqlgen."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("github.com/99designs/gqlgen github.com/graph-gophers/graphql-go"),
    entries=(
        EntryRule(
            "request",
            "GraphQL resolver",
            owner=r"\wResolver$",
            public=True,
            inputs=".",
            not_inputs=r"context\.Context$|^1 obj\b",
        ),
    ),
)
