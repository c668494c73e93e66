import pytest

from tests.snippets import assert_marks, report_of

DEDUPE = "export const repeats = (xs: number[]) => xs.filter((x, at) => xs.indexOf(x) !== at); // want CX-1\n"
ROUTE = "\napp.get('/x', async (req, res) => res.json({}(await prisma.order.findMany())));\n"


@pytest.mark.parametrize(
    ("imports", "call", "others"),
    [
        ("import { repeats as twice } from '../lib/lists.js';", "twice", {}),
        ("import * as lists from '../lib/lists';", "lists.repeats", {}),
        ("const { repeats } = require('../lib/lists');", "repeats", {}),
        ("import { repeats } from '../lib';", "repeats", {"lib/index.ts": "export * from './lists';"}),
        ("import { again } from '../lib';", "again", {"lib/index.ts": "export { repeats as again } from './lists';"}),
        (
            "import { repeats } from '#util/lists';",
            "repeats",
            {"tsconfig.json": '{ /* paths */ "compilerOptions": { "paths": { "#util/*": ["./lib/*"], } } }'},
        ),
        ("import { repeats } from '@acme/util/lists';", "repeats", {"lib/package.json": '{"name": "@acme/util"}'}),
    ],
)
def test_imports(imports, call, others):
    assert_marks({"lib/lists.ts": DEDUPE, "src/app.ts": imports + ROUTE.format(call), **others})


def test_a_namesake_in_another_file_is_not_the_callee():
    assert_marks(
        {
            "lib/lists.ts": DEDUPE.replace("// want CX-1", ""),
            "lib/fast.ts": "export const repeats = (xs) => new Set(xs);",
            "src/app.ts": "import { repeats } from '../lib/fast';" + ROUTE.format("repeats"),
        }
    )


def test_an_injected_service_and_an_inherited_method():
    assert_marks(
        {
            "src/base.ts": """
            export class Base {
              protected repeats(xs: Order[]) { return xs.filter((x) => xs.some((y) => y.key === x.key)); } // want CX-1
            }
        """,
            "src/service.ts": """
            import { Base } from './base';
            export class Service extends Base {
              constructor(@InjectRepository(Order) private readonly orders: Repository<Order>) { super(); }
              async report() { return this.repeats(await this.orders.find()); }
            }
        """,
            "src/controller.ts": """
            import { Service } from './service';
            @Controller('orders')
            export class Orders {
              constructor(private readonly service: Service) {}
              @Get('repeats') repeats() { return this.service.report(); }
            }
        """,
        }
    )


def test_python_packages_and_instances():
    assert_marks(
        {
            "src/shop/__init__.py": "",
            "src/shop/core/__init__.py": "from .lists import *\n",
            "src/shop/core/lists.py": """
            class Lists:
                @staticmethod
                def repeats(xs):
                    return [x for x in xs if xs.count(x) > 1]  # want CX-1
        """,
            "src/shop/web.py": """
            import shop.core
            @app.get("/x")
            def view():
                return shop.core.Lists().repeats(list(Order.objects.all()))
        """,
        }
    )


PYTHON_WORK = "rows = list(Order.objects.all()); return [r for r in rows if rows.count(r)]"
SCRIPT_WORK = "const rows = await prisma.order.findMany(); return rows.filter((r, at) => rows.indexOf(r) < at);"


@pytest.mark.parametrize(
    ("path", "source", "entry", "severity"),
    [
        ("a.py", "@bp.route('/x')\n@login_required\ndef f(): WORK", "`/x` (authenticated)", "high"),
        ("a.py", "r = APIRouter(prefix='/v1')\n@r.get('/x')\ndef f(): WORK", "`GET /v1/x` (no login seen)", "high"),
        (
            "a.py",
            "async def f(request): WORK\napp.add_routes([app.router.add_get('/x', f)])",
            "`GET /x` (no login seen)",
            "high",
        ),
        ("views.py", "@staff_member_required\ndef f(request): WORK\nurlpatterns = []", "view `f` (admin)", "low"),
        (
            "a.py",
            "class V(LoginRequiredMixin, View):\n def get(self): WORK\nurlpatterns = []",
            "view `V.get` (authenticated)",
            "high",
        ),
        ("a.py", "X = '/x'\n@r.get(X)\ndef f(): WORK", "`GET /x` (no login seen)", "high"),
        ("a.py", "\n@r.get(path='/x')\ndef f(): WORK", "`GET /x` (no login seen)", "high"),
        ("a.py", "\n@r.get(url_of('x'))\ndef f(): WORK", "route `f` (no login seen)", "high"),
        ("a.py", "from arq import cron\ndef f(): WORK\njobs = [cron(f)]\nurlpatterns = []", "job `f`", "medium"),
        ("a.py", "\n@shared_task\ndef f(): WORK", "task `f`", "medium"),
        ("a.py", "def f(): WORK\ndef g(): queue.enqueue(f, 1)\nurlpatterns = []", "job `f`", "medium"),
        ("a.ts", "\nrouter.post('/x', requireAdmin, async (ctx) => { WORK });", "`POST /x` (admin)", "low"),
        (
            "a.ts",
            "\nfastify.route({ url: '/x', handler: async () => { WORK } });",
            "`/x` (no login seen)",
            "high",
        ),
        (
            "app/api/y/route.ts",
            "\nexport async function GET() { await requireUserSession(); WORK }",
            "`GET /api/y` (authenticated)",
            "high",
        ),
        ("app/api/x/route.ts", "\nexport async function GET() { WORK }", "`GET /api/x` (no login seen)", "high"),
        (
            "a.ts",
            "initTRPC.create(); const r = { list: protectedProcedure.query(async () => { WORK }) };",
            "tRPC procedure `list` (authenticated)",
            "high",
        ),
        (
            "a.ts",
            "const resolvers = { Query: { async orders() { WORK } } }; new ApolloServer({});",
            "GraphQL resolver `orders` (no login seen)",
            "high",
        ),
        (
            "a.ts",
            "import { Worker } from 'bullmq';\nnew Worker('mail', async (job) => { WORK });",
            "job `a.ts`",
            "medium",
        ),
        ("a.ts", "\ncron.schedule('* * * * *', async function tick() { WORK });", "job `tick`", "medium"),
        ("A.svelte", "<script>\nasync function load() { WORK }\n</script>\n<p>hi</p>", "component `load`", "low"),
    ],
)
def test_entry_points_set_the_severity(path, source, entry, severity):
    work = PYTHON_WORK if path.endswith(".py") else SCRIPT_WORK
    (row,) = report_of({path: source.replace("WORK", work)}).shown
    assert (row.status, row.entry, row.severity) == ("finding", entry, severity)


def test_code_that_only_tests_and_scripts_call():
    files = {
        "shop/urls.py": "\nurlpatterns = []\n",
        "shop/lists.py": f"def repeats(): {PYTHON_WORK}  # want CX-1 hardening\n",
        "scripts/once.py": f"from shop.lists import repeats\nrepeats()\ndef own(): {PYTHON_WORK}\n",
        "tests/test_lists.py": f"from shop.lists import repeats\ndef test(): {PYTHON_WORK}\n",
    }
    assert_marks(files)
    assert [row.path for row in report_of(files, assume_reachable=True).shown] == ["shop/lists.py"]
    assert [row.path for row in report_of(files, entry_points=("repeats",)).shown] == ["shop/lists.py"]


def test_props_carry_a_size_into_a_component():
    assert_marks(
        {
            "src/main.tsx": """
            import { useEffect, useState } from 'react';
            import { Table } from './Table';
            function Page() {
              const [rows, setRows] = useState([]);
              useEffect(() => { fetch('/api/rows').then((r) => r.json()).then(setRows); }, []);
              return <Table rows={rows} columns={['a', 'b']} />;
            }
            createRoot(document.body).render(<Page />);
        """,
            "src/Table.tsx": """
            export const Table = ({ rows, columns }) => (
              <ul>{rows.map((row) => (
                <li className={columns.includes(row.kind)}>
                  {rows.find((other) => other.id === row.parentId)} // want CX-1 unconfirmed low
                </li>
              ))}</ul>
            );
        """,
        }
    )


def test_a_vue_prop_is_judged_by_its_declared_type():
    assert_marks(
        {
            "src/List.vue": """
        <template><p>{{ repeats }}</p></template>
        <script setup lang="ts">
        interface Order { id: number; key: string }
        const props = defineProps<{ orders: Order[]; tabs: string[] }>();
        const repeats = props.orders.filter((o) => props.orders.some((p) => p.key === o.key)); // want CX-1 unconfirmed
        const tabs = props.tabs.filter((tab, at) => props.tabs.indexOf(tab) === at);
        </script>
    """
        }
    )


def test_untyped_injection_and_sql_text():
    assert_marks(
        {
            "ledger/store.py": """
            class Store:
                def __init__(self, pool):
                    self.pool = pool

                async def all(self):
                    return await self.pool.run("SELECT * FROM entry")

                async def top(self):
                    return await self.pool.run("SELECT * FROM entry LIMIT 10")
        """,
            "ledger/main.py": """
            import asyncio
            from .store import Store

            class Api:
                def __init__(self, store):
                    self.store = store

                async def view(self, request):
                    rows, top = await asyncio.gather(self.store.all(), self.store.top())
                    a = [row for row in rows if rows.count(row)]  # want CX-1
                    b = [row for row in rows if row in top]

            def create():
                app.add_routes([app.router.add_get("/x", Api(Store(connect())).view)])
        """,
        }
    )


def test_a_job_gets_its_data_from_the_route_that_enqueues_it():
    assert_marks(
        {
            "app.py": """
        def recall(keys):
            return [key for key in keys if keys.count(key)]  # want CX-1 medium

        @app.post("/x")
        def view():
            queue.enqueue(recall, request.json["keys"])
    """
        }
    )


def test_an_operator_that_hides_a_scan_and_a_queue_that_hides_a_shift():
    assert_marks(
        {
            "app.py": """
        class Batch:
            def __init__(self, rows):
                self.rows = list(rows)

            def __contains__(self, row):
                return any(other.key == row.key for other in self.rows)  # want CX-1

            def take(self):
                return self.rows.pop(0)  # want CX-3

        @app.get("/x")
        def view():
            batch = Batch(Order.objects.all())
            known = [user for user in User.objects.all() if user in batch]
            while batch:
                send(batch.take())
    """
        }
    )


def test_a_child_component_that_scans_for_each_row():
    assert_marks(
        {
            "src/Page.tsx": """
        function Line({ row, rows }) {
          return <li>{rows.find((other) => other.id === row.parentId)?.name}</li>; // want CX-1 unconfirmed low
        }
        export function Page() {
          const { data } = useQuery(rowsQuery);
          return <ul>{data.map((row) => <Line key={row.id} row={row} rows={data} />)}</ul>;
        }
        createRoot(document.body).render(<Page />);
    """
        }
    )


def test_a_components_options_share_one_this():
    assert_marks(
        {
            "src/List.vue": """
        <script>
        export default {
          data: () => ({ edits: [] }),
          computed: {
            repeats() {
              return this.edits.filter((e) => this.edits.some((o) => o.key === e.key)); // want CX-1 unconfirmed low
            },
          },
          async mounted() { this.edits = await (await fetch('/edits')).json(); },
        };
        createApp(List);
        </script>
    """
        }
    )


def test_an_injected_field_may_share_its_name_with_a_method():
    source = """<?php
        class Feed {
            public function twins(array $posts) {
                return array_filter($posts, fn ($post) => in_array($post->twin, $posts)); // want CX-1
            }
        }
        class Controller {
            public function __construct(private Feed $feed, private Repository $posts) {}
            #[Route('/feed')]
            public function feed() { return $this->feed->twins($this->posts->findAll()); }
        }
    """
    assert_marks({"src/Controller.php": source})


ORDERS = """
    from .models import Order, User

    class Reports:
        def %s(self):
            ids = [user.id for user in User.objects.all()]
            return [order for order in Order.objects.all() if order.user_id in ids]  # want CX-1 %s
"""


def test_a_service_is_found_in_the_applications_shared_state():
    assert_marks(
        {
            "shop/reports.py": ORDERS % ("run", "finding"),
            "shop/main.py": "from .reports import Reports\napp.state.orders, app.state.name = Reports(), 'shop'\n",
            "shop/routes.py": "\n@router.get('/')\ndef index(request):\n    return request.app.state.orders.run()\n",
        }
    )


def test_the_only_call_of_a_rare_name_is_meant_if_the_class_is_made():
    route = "from .reports import Reports\n%s\n@app.get('/')\ndef index():\n    find().unowned_orders()\n"
    assert_marks({"shop/reports.py": ORDERS % ("unowned_orders", "finding"), "shop/app.py": route % "add(Reports())"})
    assert_marks({"shop/reports.py": ORDERS % ("unowned_orders", "unconfirmed"), "shop/app.py": route % ""})


def test_jobs_named_in_a_string_or_started_with_the_server_but_no_tool():
    job = """
        from .models import Order, User

        def tidy():
            ids = [user.id for user in User.objects.all()]
            return [order for order in Order.objects.all() if order.user_id in ids]  # want CX-1 %s
    """
    route = "\n@app.post('/')\ndef start():\n    %s\n"
    assert_marks({"shop/jobs.py": job % "medium", "shop/app.py": route % "queue.enqueue('shop.jobs.tidy')"})
    start = "from .jobs import tidy\napp.on_startup.append(tidy)\n"
    assert_marks({"shop/jobs.py": job % "medium", "shop/app.py": start + route % "pass"})
    assert_marks({"tools/tidy.py": job % "hardening" + "\n        tidy()\n", "shop/app.py": route % "pass"})


def test_a_job_in_a_dispatch_table_but_no_shell_command():
    assert_marks(
        {
            "shop/jobs.py": """
        def tidy():
            ids = [user.id for user in User.objects.all()]
            return [order for order in Order.objects.all() if order.user_id in ids]  # want CX-1

        @app.cli.command("audit")
        def audit():
            ids = [user.id for user in User.objects.all()]
            return [order for order in Order.objects.all() if order.user_id in ids]  # want CX-1 hardening

        JOBS = {"tidy": tidy}

        @app.post("/jobs")
        def run(name):
            return JOBS[name]()
    """
        }
    )


@pytest.mark.parametrize(
    ("mounting", "entry", "severity"),
    [
        ("app.use('/staff', requireAdmin, authRoutes);", "`GET /staff/x` (admin)", "low"),
        ("app.use('/auth', authRoutes);", "`GET /auth/x` (login unknown)", "high"),
        (
            "const api = Router(); api.use('/a', authRoutes); app.use('/v1', requireLogin, api);",
            "`GET /v1/a/x` (authenticated)",
            "high",
        ),
        (
            "app.use('/staff', requireAdmin, authRoutes); app.use('/open', authRoutes);",
            "`GET /open/x` (login unknown)",
            "high",
        ),
    ],
)
def test_a_router_takes_the_path_and_the_guards_of_the_place_that_mounts_it(mounting, entry, severity):
    routes = f"const router = Router();\nrouter.get('/x', async () => {{ {SCRIPT_WORK} }});\nexport default router;"
    (row,) = report_of({"routes.ts": routes, "app.ts": f"import authRoutes from './routes';\n{mounting}"}).shown
    assert (row.entry, row.severity) == (entry, severity)


def test_an_included_router_takes_its_prefix_and_dependencies():
    files = {
        "shop/orders.py": f"router = APIRouter(prefix='/orders')\n@router.get('/all')\ndef f(): {PYTHON_WORK}",
        "shop/main.py": "from shop import orders\napp = FastAPI()\n"
        "app.include_router(orders.router, prefix='/v1', dependencies=[Depends(require_admin)])",
    }
    (row,) = report_of(files).shown
    assert (row.entry, row.severity) == ("`GET /v1/orders/all` (admin)", "low")
