"""What holds in the JVM whatever the framework."""

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words

_VERBS = "Get|Post|Put|Patch|Delete"
INJECTED = (
    r"@(Context|AuthenticationPrincipal|Auth|Suspended|BeanParam)\b"
    r"|\b(HttpServlet\w+|Principal|Authentication|Model|BindingResult|HttpSession|UriInfo|Pageable|Locale)\b"
)


FRAMEWORK = Framework(
    entries=(
        EntryRule(
            "request",
            "route",
            class_decorator=r"\b(RestController|Path)\(\)$",
            decorator=r"\bOverride\(\)$",
            inputs=".",
            not_inputs=INJECTED,
        ),
        EntryRule(
            "request",
            "operation",
            base=r"Api(Delegate)?$",
            decorator=r"\bOverride\(\)$",
            inputs=".",
            not_inputs=INJECTED,
        ),
        EntryRule("request", "model hook", has_route=False, decorator=r"^(Pre|Post)(Persist|Update|Remove|Load)\(\)$"),
        EntryRule("request", "servlet", base=r"Servlet$|Filter$", name=rf"^(do({_VERBS}|Filter\w*)|service)$"),
        EntryRule("request", "RPC", base=r"ImplBase$", public=True, inputs=".", not_inputs=r"\bStreamObserver\b"),
        EntryRule("request", "handler", parameters=r"\b(RoutingContext|ServerRequest)\b"),
        EntryRule(
            "request", "route", registrar=rf"(?i:app|router|server|javalin)(\(\))?(\.\w+\(\))*\.({_VERBS.lower()})$"
        ),
        EntryRule("job", "scheduled job", decorator=r"\b(Scheduled|Schedule|Recurring|Job)\(\)$"),
        EntryRule(
            "job",
            "listener",
            decorator=r"\b(\w+Listener|RabbitHandler|KafkaHandler|Incoming|ConsumeEvent|ServiceActivator)\(\)$",
            inputs=".",
            not_inputs=r"\b(Acknowledgment|Channel|Session)\b",
        ),
        EntryRule(
            "job",
            "job",
            base=r"(\bJob|QuartzJobBean|Tasklet|Item(Processor|Writer)|MessageListener|Subscriber|Activity|Worker)$",
            name=r"^(execute|executeInternal|process|write|onMessage|inform|doWork)$",
        ),
        EntryRule(
            "job",
            "background task",
            base=r"\b(Runnable|Callable|TimerTask|Thread)$",
            name=r"^(run|call)$",
            is_inner=True,
        ),
        EntryRule("job", "scheduled job", registrar=r"\.(scheduleAtFixedRate|scheduleWithFixedDelay)$"),
    ),
    application=r"\n[ \t]*@(Scheduled|\w+Listener\(|GrpcService|WebServlet)|Javalin\.create\(",
    guard_methods=words("doFilter"),
    global_guards=words("WebFilter"),
    authenticated=r"^(RolesAllowed|Authenticated|Auth|Requires(Permissions|Roles|Authentication))\(\)",
    anonymous=r"^PermitAll\(\)",
    body_limit=r"(?:maxRequestSize *=|setBodyLimit\(|maxInMemorySize\(|bodyLimit \{) *(\d[\d *_]*)",
    inputs=r"((^|\.)(req|request|ctx|context)|(Servlet|Server)Request|(\b|Routing)Context)\.(getParameter(Values|Map)?|getInputStream|getReader|getParts"
    r"|body\w*|queryParams?|formParams?|uploadedFiles?)\(\)$",
    records=r"^Files\.(readAllLines|lines)\(\)$|\.(readAll|getForObject|postForObject|bodyToFlux)\(\)$"
    r"|^(CSVParser|CSVFormat\S*)\.parse\(\)$|\.(exchange|getForEntity)\(\)\.getBody\(\)$",
    code_sized=r"(^|\.)[A-Z]\w*[a-z]\w*\.values\(\)$|^values\(\)$|^EnumSet\.|^System\.get(env|Propert)|\.getClass\(\)|\.class\b"
    r"|\.get(Declared)?(Fields|Methods|Constructors|Annotations|EnumConstants|Interfaces|Superclass)\(\)$",
    cap_calls=words("Max DecimalMax"),
    cap_keywords=words("max"),
    memoisers=r"\bCacheable\b|(?i:memoize)|\bCacheResult\b",
)
