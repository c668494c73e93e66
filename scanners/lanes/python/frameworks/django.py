"""Django's views, admin, signals and template tags."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import Access, EntryRule
from scanners.lanes.tables import words

FRAMEWORK = Framework(
    packages=words("django"),
    entries=(
        EntryRule("request", "admin view", base=r"(ModelAdmin|Inline)$", public=True, access=Access.ADMIN),
        EntryRule(
            "request",
            "model hook",
            has_route=False,
            base=r"^django\..*\.Model$",
            name=r"^(save|clean|delete|full_clean)$",
        ),
        EntryRule("request", "signal receiver", has_route=False, decorator=r"\breceiver\(\)$"),
        EntryRule("request", "signal receiver", has_route=False, registrar=r"^django\.\S*\bsignals\.\w+\.connect$"),
        EntryRule(
            "request", "template tag", has_route=False, decorator=r"\.(simple_tag|inclusion_tag|filter|tag)(\(\))?$"
        ),
        EntryRule("request", "view", registrar=r"^django\.\S*\b(path|re_path|url)$", test=lambda each: not each.owner),
        EntryRule(
            "request",
            "table column",
            has_route=False,
            base=r"^django_tables2\.",
            name=r"^(render|value)(_|$)",
            is_inner=True,
        ),
        EntryRule("request", "filter", has_route=False, base=r"^django_filters\.", public=True, is_inner=True),
    ),
    application=r"\nurlpatterns *\+?=",
    roots=r"^ROOT_URLCONF$",
    routing=words("path re_path url"),
    passes=words("as_view urls urlpatterns"),
    carriers=words("method_decorator"),
    guard_methods=words("dispatch test_func has_permission process_request process_view"),
    global_guards=words("MIDDLEWARE"),
    authenticated=r"\b(LoginRequired|PermissionRequired)\w*(Mixin|Middleware)\b|^django\.\S*\b(login|permission)_required\b",
    admin=r"\bstaff_member_required\b|\.admin_view\b|\b(Staffuser|Superuser)RequiredMixin\b",
    anonymous=r"\blogin_not_required\b",
    identifying=r"^django\.contrib\.auth\.middleware\.(?!LoginRequired)|^(allauth|oauth2_provider|social_django|django_otp)\.",
    body_limit=r"DATA_UPLOAD_MAX_MEMORY_SIZE *= *(\d[\d *_]*)",
    default_body_limit=r"(?i)\bdjango\b",
    field_limits={r"(^|\.)request\.(GET|POST|query_params)$": 1000},  # DATA_UPLOAD_MAX_NUMBER_FIELDS
)
