"""Django REST framework's views, routers and permissions."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words
from scanners.lanes.tree import Call, Constant, Function

_DEFAULT = "DEFAULT_PERMISSION_CLASSES"
_VIEW = r"(APIView|ViewSet|ViewSetMixin)$"
_ACTIONS = {
    "list": ("GET", ""),
    "create": ("POST", ""),
    "retrieve": ("GET", "{pk}"),
    "update": ("PUT", "{pk}"),
    "partial_update": ("PATCH", "{pk}"),
    "destroy": ("DELETE", "{pk}"),
}


def _action_path(method: Function) -> str:
    pairs = (pair for mark in method.decorators if isinstance(mark, Call) for pair in mark.named)
    options = {pair.name: pair.value.value for pair in pairs if isinstance(pair.value, Constant)}
    return f"{'{pk}/' if options.get('detail') else ''}{options.get('url_path', method.name)}"


FRAMEWORK = Framework(
    packages=words("rest_framework djangorestframework"),
    entries=(
        EntryRule("request", "API view", decorator=r"\bapi_view\(\)$", default_guards=_DEFAULT),
        EntryRule(
            "request",
            "API view",
            decorator=r"\baction\(\)$",
            own_path=_action_path,
            verbs=("GET",),
            default_guards=_DEFAULT,
        ),
        EntryRule(
            "request",
            "view",
            base=_VIEW,
            name=rf"^(get|post|put|patch|delete|{'|'.join(_ACTIONS)})$",
            default_guards=_DEFAULT,
        ),
        EntryRule("request", "view", base=_VIEW, is_inner=True, default_guards=_DEFAULT),
    ),
    resources=words("register"),
    actions={**_ACTIONS, **{f"perform_{name}": _ACTIONS[name] for name in ("create", "update", "destroy")}},
    carriers=words("permission_classes"),
    guard_fields=words("permission_classes"),
    guard_methods=words("has_permission get_permissions initial"),
    authenticated=r"^rest_framework\.permissions\.(IsAuthenticated|Django(Model|Object)Permissions)\b",
    admin=r"\bIsAdminUser\b",
    anonymous=r"\bAllowAny\b",
)
