"""The assessor's criteria, in one table that a repository can override."""

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

CRITERIA_PATH = "config/complexity-config.json"

Criteria = dict[str, Any]


def _terms(text: str) -> list[str]:
    return text.split(", ")


# A term matches whole words, in any case, also with a plural ending. A final * stands for any ending.
DEFAULTS: Criteria = {
    "version": 1,
    "file_thresholds": {"standard": 3, "complex": 11},
    "levels": {
        "simple": {
            "phases": _terms("discovery, quick-implementation, validation"),
            "token_budget": 15_000,
            "duration": "15m-30m",
        },
        "standard": {
            "phases": _terms("discovery, requirements, context-gathering, implementation, testing, validation"),
            "token_budget": 50_000,
            "duration": "30m-2h",
        },
        "complex": {
            "phases": _terms(
                "discovery, requirements, research, context-gathering, architecture-review, implementation, testing, "
                "self-critique, validation"
            ),
            "token_budget": 150_000,
            "duration": "2h+",
        },
    },
    "services": {
        "backend": _terms(
            "api, endpoint, server, backend, serializer, webhook, graphql, command, cli, upload*, export*"
        ),
        "frontend": _terms(
            "ui, ux, frontend, page, button, form, modal, dialog, css, scss, style, color, colour, font, icon, layout, "
            "sidebar, menu, screen, dashboard, react, tooltip, dropdown, header, footer, link, contrast, "
            "editing, theme, "
            "dark mode, checkbox, spinner, label, component, redux, vue, angular"
        ),
        "database": _terms(
            "database, db, schema, column, migration, sql, foreign key, postgres*, mysql, sqlite, index on"
        ),
        "workers": _terms("worker, queue, background job, background task, cron, scheduled, celery, nightly"),
        "cache": _terms("cache, caching, redis, memcached, rate limit*"),
    },
    "integrations": {
        "high": _terms(
            "oauth*, saml, ldap, sso, single sign-on, stripe, paypal, braintree, adyen, payment gateway, "
            "social login, google login, github login, sign in with, log in with"
        ),
        "medium": _terms(
            "integrat*, oidc, s3, upload, slack, twilio, sendgrid, mailgun, smtp, webhook, elasticsearch, "
            "analytics, third-party, "
            "external api, external service, jira, salesforce, sentry, kafka, sms, push notification"
        ),
    },
    "risks": {
        "security": _terms(
            "auth, authenticat*, authoriz*, authoris*, oauth*, saml, ldap, sso, single sign-on, 2fa, mfa, two-factor, "
            "passkey, permission, access control, rbac, role-based, encrypt*, xss, csrf, ssrf, sql injection, "
            "vulnerab*, security, social login, google login, github login, sign in with, log in with"
        ),
        "payments": _terms("payment, billing, checkout flow, stripe, paypal, subscription plan, refund"),
        "data migration": _terms("data migration, migrat*, backfill*, shard*"),
        "architecture": _terms(
            "architecture, re-architect*, rewrite, microservice, monolith, multi-tenan*, real-time, realtime, overhaul"
        ),
        "breaking change": _terms("breaking change, backward compat*, backwards compat*, public api"),
    },
    "trivial": _terms(
        "typo, spelling, wording, label, color, colour, padding, margin, font, icon, tooltip, placeholder, contrast, "
        "style, css, readme, docs, documentation, docstring, changelog, log message, error message, default value, "
        "timeout, bump, copy text, alignment, checkbox, spinner, an index, unused import"
    ),
    "grave": _terms(
        "xss, csrf, ssrf, injection, vulnerab*, bypass*, other user, double charg*, charged twice, data loss, corrupt*"
    ),
    "broad": _terms(
        "across, throughout, everywhere, entire, whole, codebase, all of the, all page, all model, all endpoint, "
        "all service, all component, all view, every page, every model, every endpoint, every service"
    ),
    "workflows": {
        "bug": "bug-fix",
        "feature": "feature-development",
        "refactor": "code-refactoring",
        "security": "security-audit",
        "performance": "performance-optimization",
        "migration": "data-migration",
        "integration": "api-integration",
    },
    "agents": {
        "backend": "backend-development",
        "frontend": "frontend-development",
        "database": "database-specialist",
        "workers": "backend-development",
        "cache": "backend-development",
        "docs": "documentation-specialist",
    },
}
_OPEN_SECTIONS = ("services", "risks", "agents")  # A repository may add its own entries to these.


def parse_criteria(content: bytes) -> Criteria:
    """The defaults under a JSON file's values. Raises `ValueError`."""
    try:
        overrides = json.loads(content or b"{}")
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{CRITERIA_PATH} is not valid JSON") from error
    criteria: Criteria = _merged(DEFAULTS, overrides, ())
    if criteria["version"] != DEFAULTS["version"]:
        raise ValueError(f"{CRITERIA_PATH}: only version {DEFAULTS['version']} is known")
    return criteria


def _merged(default: Any, value: Any, keys: tuple[str, ...]) -> Any:
    where = f"{CRITERIA_PATH}: {'.'.join(keys) or 'the top level'}"
    if type(value) is not type(default) or (
        isinstance(value, list) and not all(isinstance(each, str) for each in value)
    ):
        kinds = {dict: "an object", list: "a list of strings", int: "a whole number", str: "a string"}
        raise ValueError(f"{where} must be {kinds[type(default)]}")
    if not isinstance(default, dict):
        return value
    unknown = [key for key in value if key not in default]
    if unknown and not (keys and keys[-1] in _OPEN_SECTIONS):
        raise ValueError(f"{where} has no key {unknown[0]!r}; it takes {', '.join(default)}")
    example = next(iter(default.values()))
    return default | {key: _merged(default.get(key, example), each, (*keys, key)) for key, each in value.items()}


def any_of(terms: Iterable[str]) -> re.Pattern[str]:
    """A pattern for lower-cased text."""
    return _compiled(tuple(terms))


@cache
def _compiled(terms: tuple[str, ...]) -> re.Pattern[str]:
    forms = (re.escape(term.lower().rstrip("*")) + (r"\w*" if term.endswith("*") else "s?") for term in terms if term)
    return re.compile(rf"\b(?:{'|'.join(forms) or '(?!)'})\b")
