"""ASP.NET Core: controllers, minimal APIs, Razor pages and authorization."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_INJECTED = (
    r"@From(Keyed)?Services\b|^\d+ \w+: (I[A-Z]\w+(Service|Repository|Mediator|Sender|Mapper|Factory)|ILogger\S*|"
    r"ISender|IMediator|\w*(Context|Db|Service|Repository|Client)|CancellationToken"
    r"|ClaimsPrincipal|HttpResponse)(<| |$)"
)


FRAMEWORK = Framework(
    packages=words("Microsoft.AspNetCore Microsoft.NET.Sdk.Web System.Web"),
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=r"^(Http(Get|Post|Put|Patch|Delete|Head)|Route|AcceptVerbs)\(\)$",
            has_path=True,
            slash_is_absolute=True,
            is_whole=True,
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule(
            "request",
            "action",
            base=r"\b(Controller|ControllerBase|ApiController|Hub)$",
            public=True,
            returns=r"\b(\w*ActionResult|IResult|Task)\b",
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule(
            "request", "route", registrar=r"\.Map(Get|Post|Put|Patch|Delete|Methods)$", inputs=".", not_inputs=_INJECTED
        ),
        EntryRule("request", "page", base=r"\bPageModel$", name=r"^On[A-Z]", inputs=".", not_inputs=_INJECTED),
        EntryRule("request", "middleware", has_route=False, name=r"^Invoke(Async)?$", parameters=r": HttpContext\b"),
    ),
    application=r"\[ApiController\b|: *(Controller|ControllerBase|PageModel)\b|WebApplication\.Create",
    roots=r"\.Build\(\)$|^WebApplication\.Create\(\)$",
    groups=words("MapGroup"),
    class_paths=r"^Route(Prefix)?\(\)$",
    guarding=words("RequireAuthorization AllowAnonymous AddEndpointFilter"),
    layers=words("RequireAuthorization AllowAnonymous AddEndpointFilter"),
    carriers=words("ServiceFilter TypeFilter"),
    guard_methods=words("OnAuthorization OnAuthorizationAsync OnActionExecuting OnActionExecutionAsync InvokeAsync"),
    global_guards=words("FallbackPolicy AuthorizeFilter SetFallbackPolicy MapControllers"),
    authenticated=r"^Authorize(Filter|Attribute)?\b|\.Require(Authorization|AuthenticatedUser)\(\)(\.Build\(\))?( |$)",
    anonymous=r"\bAllowAnonymous\(\)( |$)",
    body_limit=r"(?:MaxRequestBodySize *=|RequestSizeLimit\() *(\d[\d *_]*)",
    default_body_limit=r"Microsoft\.NET\.Sdk\.Web",
)
