"""Laravel and Livewire."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words
from scanners.lanes.tree import Function


def _scope_chain(method: Function) -> str:
    """A model's `scopeOverdue` is called as `->overdue()`."""
    name = method.name.removeprefix("scope")
    return f".{name[:1].lower()}{name[1:]}" if method.name.startswith("scope") and name else ""


FRAMEWORK = Framework(
    packages=words("laravel Illuminate livewire"),
    entries=(
        EntryRule("request", "Livewire action", base=r"^Livewire\.Component$", public=True),
        EntryRule(
            "request",
            "resource",
            has_route=False,
            base=r"(JsonResource|ResourceCollection)$",
            name=r"^toArray$",
            is_inner=True,
        ),
        EntryRule(
            "request",
            "event listener",
            has_route=False,
            path=r"(^|/)(Listeners|Observers)/",
            public=True,
            name=r"^(?!__c)",
        ),
        EntryRule("job", "scheduled job", registrar=r"(\bSchedule|\$schedule)\.call$|^dispatch$"),
    ),
    application=r"Route::(get|post|put|patch|delete|any|match|resource|apiResource)\(|implements ShouldQueue\b",
    call_chains=(_scope_chain,),
    groups=words("prefix"),
    routing=words("any match"),
    file_prefixes={"routes/api.php": "api"},
    resources=words("resource apiResource"),
    actions={
        "index": ("GET", ""),
        "create": ("GET", "create"),
        "store": ("POST", ""),
        "show": ("GET", "{id}"),
        "edit": ("GET", "{id}/edit"),
        "update": ("PUT", "{id}"),
        "destroy": ("DELETE", "{id}"),
    },
    guarding=words("middleware"),
    layers=words("middleware"),
    filters=words("middleware"),
    guard_fields=words("middleware"),
    authenticated=r"^(auth|can|role|permission|abilit\w+)([:.]\S*)?$|^verified$|^this\.authorize\w*\(\)|\bGate\.authorize\(\)",
    anonymous=r"^guest(:\w+)?$",
)
