"""Spring's controllers, GraphQL mappings and security rules."""

import re
from collections.abc import Iterator

from scanners.lanes.framework import Framework
from scanners.lanes.java.frameworks.common import INJECTED
from scanners.lanes.module import Module
from scanners.lanes.serving import EntryRule, Listed, Table
from scanners.lanes.tables import words
from scanners.lanes.tree import Call, Constant, Field

_MATCHERS = words("requestMatchers antMatchers mvcMatchers pathMatchers")
_VERBS = words("GET POST PUT PATCH DELETE OPTIONS HEAD")
_ANY = words("anyRequest anyExchange")


def _security_rules(module: Module) -> Iterator[Listed]:
    """`requestMatchers("/public/**").permitAll()` and its kin, in the order of the source."""
    calls = (each.parent for name in _MATCHERS | _ANY for each in module.mentions(name))
    for matcher in sorted((each for each in calls if isinstance(each, Call)), key=lambda each: each.end):
        rule = matcher.parent.parent if isinstance(matcher.parent, Field) else None
        if isinstance(rule, Call):
            verbs = tuple(each.name for each in matcher.args if isinstance(each, Field) and each.name in _VERBS)
            for path in _paths(matcher):
                yield Listed(path, verbs=verbs, guards=(rule,), is_open=rule.name in ("permitAll", "anonymous"))


def _paths(matcher: Call) -> list[str]:
    if matcher.name in _ANY:
        scopes = (each for each in matcher.scope.unit.body.find(Call) if each.name in ("securityMatcher", "antMatcher"))
        return [path for each in scopes for path in _paths(each)] or ["*"]
    texts = (each.value for given in matcher.args for each in given.find(Constant))
    return [re.sub(r"\{[^}]*\}", "*", each) for each in texts if isinstance(each, str)]


FRAMEWORK = Framework(
    packages=words("org.springframework spring-boot"),
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"\b(Get|Post|Put|Patch|Delete|Request|Message)Mapping\(\)$",
            has_path=True,
            is_whole=True,
            inputs=".",
            not_inputs=INJECTED,
        ),
        EntryRule(
            "request",
            "GraphQL resolver",
            decorator=r"\b((Query|Mutation|Schema|Batch)Mapping|Dgs(Query|Mutation|Data))\(\)$",
            inputs=r"@(Input)?Argument\b",
        ),
        EntryRule("job", "start-up task", base=r"\b(CommandLine|Application)Runner$", name=r"^run$"),
    ),
    application=r"\n[ \t]*@(RestController|Controller|SpringBootApplication)\b",
    class_paths=r"\bRequestMapping\(\)$",
    guard_methods=words("preHandle doFilterInternal"),
    global_guards=words("HandlerInterceptor OncePerRequestFilter"),
    guard_tables=(Table(_security_rules, words=("anyRequest", "anyExchange", "requestMatchers", "antMatchers")),),
    authenticated=r"^(PreAuthorize|Secured|AuthenticationPrincipal)\(\)"
    r"|\.(authenticated|fullyAuthenticated|has\w+|access)\(\)( |$)",
    anonymous=r"^PreAuthorize\(\) permitAll",
)
