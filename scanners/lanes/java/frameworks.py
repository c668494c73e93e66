"""The JVM's web frameworks, schedulers, listeners, ORMs and validators."""

from scanners.lanes.java.repositories import ROW, ROWS
from scanners.lanes.tables import EntryRule, Frameworks, words

_VERBS = "Get|Post|Put|Patch|Delete"
_INJECTED = (
    r"@(Context|AuthenticationPrincipal|Auth|Suspended|BeanParam)\b"
    r"|\b(HttpServlet\w+|Principal|Authentication|Model|BindingResult|HttpSession|UriInfo|Pageable|Locale)\b"
)
_REPOSITORY = r"(?i:repo|repository|dao|mapper)"

FRAMEWORKS = Frameworks(
    entries=(
        EntryRule(
            "request",
            "route",
            decorator=rf"\b(({_VERBS}|Request|Message)Mapping|{_VERBS}|{_VERBS.upper()})\(\)$",
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule(
            "request",
            "GraphQL resolver",
            decorator=r"\b((Query|Mutation|Schema|Batch)Mapping|Dgs(Query|Mutation|Data))\(\)$",
            inputs=r"@(Input)?Argument\b",
        ),
        EntryRule(
            "request",
            "route",
            class_decorator=r"\b(RestController|Path)\(\)$",
            decorator=r"\bOverride\(\)$",
            inputs=".",
            not_inputs=_INJECTED,
        ),
        EntryRule("request", "servlet", base=r"Servlet$|Filter$", name=rf"^(do({_VERBS}|Filter\w*)|service)$"),
        EntryRule("request", "RPC", base=r"ImplBase$", public=True, inputs=".", not_inputs=r"\bStreamObserver\b"),
        EntryRule("request", "handler", parameter=r"\b(RoutingContext|ServerRequest)\b"),
        EntryRule("request", "route", registrar=rf"(?i:app|router|server|javalin)(\.\w+\(\))*\.({_VERBS.lower()})$"),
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
        EntryRule("job", "scheduled job", registrar=r"\.(scheduleAtFixedRate|scheduleWithFixedDelay)$"),
    ),
    application=r"\n *@(RestController|Controller|SpringBootApplication|Scheduled|\w+Listener\(|GrpcService|WebServlet)"
    r"|\n@Path\(|\bJavalin\.create\(",
    authenticated=r"@(PreAuthorize|Secured|RolesAllowed|Authenticated|AuthenticationPrincipal|Auth|PermissionRequired"
    r"|RequiresPermissions|SecurityRequirement)\b|\b(Principal|Authentication)\b",
    admin=r"@(PreAuthorize|Secured|RolesAllowed|RequiresRoles)\([^\n]*(?i:admin)",
    anonymous=r"@(PermitAll|AuthenticationNotRequired)\b|permitAll\(|IS_ANONYMOUS",
    global_authentication=r"anyRequest\(\)\s*\.(authenticated|has\w+)\(|anyExchange\(\)\s*\.authenticated\(",
    body_limit=r"(?:maxRequestSize *=|setBodyLimit\(|maxInMemorySize\() *(\d[\d *_]*)",
    queries=rf"^{ROWS}\."
    r"|\.(getResultList|getResultStream|executeList|executeResultList|executeQuery|queryForList|queryForStream"
    r"|findAll\w*|listAll|streamAll|selectList|fetchInto)\(\)$"
    rf"|{_REPOSITORY}\.((find|get|read|select|query|search)\w*By\w+In|list\w*|getAll\w*|search\w*)\(\)$"
    r"|(?i:jdbc\w*|template)\.(query|find)\(\)$"
    r"|\.(create\w*Query|sql|select|selectFrom|from)\(\)(\.\w+\(\))*\.(list|fetch)\(\)$",
    lookups=rf"^{ROW}\."
    r"|\.(findById|findOne|getById|getOne|getReferenceById|getSingleResult|uniqueResult|queryForObject|fetchOne"
    r"|selectById|selectOne|getObjectById|getObjectByUuid)\(\)(\.(orElse\w*|get)\(\))?$|\b(em|entityManager)\.find\(\)$",
    query_steps=words(
        "setParameter setFirstResult getResultList getResultStream where and orderBy offset from join fetch list "
        "bind mapTo mapToBean param query"
    ),
    limits=words("setMaxResults limit setMaxRows"),
    inputs=r"(^|\.)(req|request|ctx|context)\.(getParameter(Values|Map)?|getInputStream|getReader|getParts"
    r"|body\w*|queryParams?|formParams?|uploadedFiles?)\(\)$",
    records=r"^Files\.(readAllLines|lines)\(\)$|\.(readAll|getForObject|postForObject|bodyToFlux)\(\)$"
    r"|^(CSVParser|CSVFormat\S*)\.parse\(\)$|\.(exchange|getForEntity)\(\)\.getBody\(\)$",
    code_sized=r"(^|\.)[A-Z]\w*[a-z]\w*\.values\(\)$|^values\(\)$|^EnumSet\.|^System\.get(env|Propert)|\.getClass\(\)|\.class\b"
    r"|\.get(Declared)?(Fields|Methods|Constructors|Annotations|EnumConstants|Interfaces|Superclass)\(\)$",
    cursor_inclusive=r"(Greater|Less)ThanEqual|(?i:(greater|less)(Than)?(Or)?Eq(ual(To)?)?)$|^([gl]e|[gl]te|[gl]oe)$",
    cursor_strict=r"(Greater|Less)Than(?!Equal|OrEqual)|^((greater|less)(Than)?|[gl]t)$",
    removals=r"\.(delete\w*|update\w*|save\w*|remove|executeUpdate|batchUpdate|flush)\(\)$",
    model=r"\b(Entity|Table|Document|PersistenceCapable|MappedSuperclass)\(\)$|\bPanacheEntity(Base)?$",
    to_many=r"@(OneToMany|ManyToMany|ElementCollection|MappedCollection)\b|mappedBy",
    to_one=r"@(ManyToOne|OneToOne|DBRef)\b",
    writes=r"\.(save|saveAndFlush|persist|merge|update)\(\)$",
    cap_calls=words("Max DecimalMax"),
    cap_keywords=words("max"),
    memoisers=r"\bCacheable\b|(?i:memoize)|\bCacheResult\b",
)
