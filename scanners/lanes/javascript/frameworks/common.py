"""What holds in JavaScript whatever the framework."""

from scanners.lanes.framework import EntryRule, Framework
from scanners.lanes.tables import words

_VERBS = "get|post|put|patch|delete|del|all|options"
_DECORATED_INPUT = r"@(Body|Query|Args|Arg|UploadedFiles?|Payload|MessageBody)\b"
_ROUTER = r"(?i:app|router|server|fastify|api|routes?|instance|hono)\w*(\(\))?"
_FOLDER_AS_ROUTE = r"(?:^|/)(?:app|routes)/((?:.*/)?)[^/]*$"
_REPLIES = (
    r"(^\w+|\bfetch\(\))\.json\(\)$|^axios\.\w+\(\)$|^\$fetch\(\)$|\.paginate\(\)$"
    r"|\b(useLoaderData|useQuery|useSuspenseQuery|useInfiniteQuery|useSWR|useFetch|useAsyncData)\(\)$|^swr\(\)$"
)
_REQUEST = r"(^|\.)(req|request|ctx|ctx\.request|c\.req|job|event)"

FRAMEWORK = Framework(
    entries=(
        EntryRule("job", "cron route", name=r"^(GET|POST)$", path=r"/crons?/", url=_FOLDER_AS_ROUTE),
        EntryRule("request", "route", decorator=r"\b(Get|Post|Put|Patch|Delete|All|Sse)\(\)$", inputs=_DECORATED_INPUT),
        EntryRule(
            "request",
            "GraphQL resolver",
            decorator=r"\b(Query|Mutation|ResolveField|FieldResolver|SubscribeMessage)\(\)$",
            inputs=_DECORATED_INPUT,
        ),
        EntryRule(
            "request",
            "route",
            registrar=rf"{_ROUTER}(\.\w+\(\))*\.({_VERBS}|use|route)$",
            inputs=r"^\{[^}]*\b(body|query)\b",
        ),
        EntryRule("request", "route", registrar=r"\b(defineEventHandler|eventHandler|onRequest|onCall)$"),
        EntryRule("request", "tRPC procedure", registrar=r"(?i)procedure\b.*\.(query|mutation)$", inputs=r"\binput\b"),
        EntryRule(
            "request",
            "route",
            name=r"^(GET|POST|PUT|PATCH|DELETE|load)$",
            path=r"(^|/)(route|\+server|\+page\.server)\.[jt]s$",
            public=True,
            url=_FOLDER_AS_ROUTE,
        ),
        EntryRule(
            "request",
            "page",
            path=r"(^|/)app/(.*/)?(page|layout)\.[jt]sx$",
            text=r"^async ",
            public=True,
            url=r"(?:^|/)app/((?:.*/)?)page\.\w+$",
        ),
        EntryRule(
            "request",
            "API route",
            path=r"(^|/)pages/api/",
            public=True,
            url=r"(?:^|/)pages/(api\b.*?)(?:/index)?\.\w+$",
        ),
        EntryRule("request", "page loader", name=r"^(getServerSideProps|loader|action)$", public=True),
        EntryRule(
            "request",
            "GraphQL resolver",
            key=r"(?i:resolvers?)\.\w+\.\w+$|\b(Query|Mutation)\.\w+$",
            inputs=r"^_?args\b|^\{",
        ),
        EntryRule(
            "request", "handler", parameter=r"^_?(req|request)\b(: *\w*Request\b.*)?$", text=r"\b(res|reply|response)\."
        ),
        EntryRule(
            "job",
            "job",
            decorator=r"\b(Cron|Interval|Timeout|Process|OnEvent|EventPattern|MessagePattern|OnJob)\(\)$",
            inputs=_DECORATED_INPUT,
        ),
        EntryRule(
            "job",
            "job",
            base=r"(WorkerHost|Task|Processor|Job|Worker)$",
            name=r"^(process|perform|run|execute|handle)$",
        ),
        EntryRule(
            "job",
            "job",
            registrar=r"^bullmq\.Worker$|(?i:queue)\w*\.process$|(?i:cron)\w*\.schedule$|\bCron(Job(\.from)?)?$|^croner\b|\bscheduleJob$"
            r"|\bagenda\.define$|\.consume$|\bconsumer\.run$|\bboss\.work$|\.createFunction$",
        ),
        EntryRule("browser", "component", path=r"\.(vue|svelte)$"),
        EntryRule("browser", "component", name=r"^(render|[A-Z]\w*)?$", path=r"\.(jsx|tsx|js)$", text=r"</\w|/>"),
        EntryRule("browser", "component", registrar=r"\b(defineComponent|defineStore|addEventListener)$"),
    ),
    application=rf"\n *(app|router|server|fastify)\.({_VERBS})\(\s*['\"`]|\n *@(Controller|Cron|Resolver|Processor)\("
    r"|\b(createRoot|hydrateRoot|createApp|ReactDOM\.render|initTRPC\.\w+)\(|new (Vue|Worker|ApolloServer)\("
    r"|\nexport (async function|const) (GET|POST|getServerSideProps)\b|\bNextApiRequest\b|<script setup\b",
    session_checks=r"await (getServerSession|auth|currentUser|(require|verify)(User|Auth|Session|Permission)\w*)\(",
    mounts=words("use route"),
    authenticated=r"(?i)\bauth\w*\b(?!\.?\w*controller)|UseGuards|require\w*(auth|login|user)|is(Authenticated|LoggedIn)|passport"
    r"|protectedProcedure|verify(Token|Jwt)|ensureLogged|\bjwt",
    admin=r"(?i)adminProcedure|require\w*Admin|isAdmin|AdminGuard|adminOnly|Roles?\([^)]*admin|role: *\S*admin",
    anonymous=r"@Public\(|publicProcedure|optional: *true",
    global_authentication=r"\bapp\.use\((?i:\w*(jwt|auth|passport\.auth))|useGlobalGuards\(|provide: *APP_GUARD",
    body_limit=r"(?:bodyLimit|jsonLimit|(?:json|urlencoded|useBodyParser)\([^)\n]*\blimit) *: *['\"]?(\d[\w *]*)",
    default_body_limit=r'"(express|fastify|koa-body\w*|next|@nestjs/platform-\w+)"',
    inputs=rf"{_REQUEST}(?!(?<=ctx)\.data$)\.(body|query|files?|payload|data|input\.body|input\.query)$"
    rf"|{_REQUEST}\.(json|formData|text|valid)\(\)$|^readBody\(\)$",
    records=_REPLIES
    + r"|^(csv-parse\S*|csvtojson\S*|papaparse\.parse|csv-parser|readline\.createInterface)\(\)$|\.sheet_to_json\(\)$",
    replies=_REPLIES,
    props=r"^(vue\.)?defineProps\(\)$|^\$props\(\)$",
    code_sized=r"^process\.(env|argv)|^Reflect\.|\.(rawAttributes|getAttributes\(\))$|^Object\.getOwnProperty",
    cap_calls=words("max length lte lt ArrayMaxSize Max MaxLength maxLength"),
    cap_keywords=words("maxItems maximum maxLength max"),
    schema_lists=words("array Array items of record"),
    sections=words("methods computed watch actions getters data state"),
    registries=("app.locals", "res.locals", "ctx.state"),
    deferring=r"^(then|catch|finally|on|once|nextTick|addEventListener|queueMicrotask)$|^(set|request|use)[A-Z]",
    memoisers=r"(?i)memoi[sz]e|\bcomputed\b|\bcached?\b",
)
