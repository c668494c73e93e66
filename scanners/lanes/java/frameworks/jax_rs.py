"""JAX-RS, as in Jersey, Quarkus and Dropwizard."""

from scanners.lanes.framework import Framework
from scanners.lanes.java.frameworks.common import INJECTED
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("jakarta.ws.rs javax.ws.rs"),
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"\b(GET|POST|PUT|PATCH|DELETE)\(\)$",
            has_path=True,
            is_whole=True,
            inputs=".",
            not_inputs=INJECTED,
        ),
    ),
    application=r"\n@Path\(",
    class_paths=r"\bPath\(\)$",
    global_prefixes=words("ApplicationPath"),
    guard_methods=words("filter"),
    global_guards=words("ContainerRequestFilter"),
)
