"""Each case scans one list per item of another. What differs is where the lists come from."""

import pytest

from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks, report_of


def status_of(files):
    return [row.status for row in report_of(files).rows if row.defect == "CX-1"]


def python_view(rows, prelude=""):
    source = f"{prelude}\n@app.get('/x')\ndef view(request):\n    rows = {rows}\n    keys = [r.key for r in rows]\n"
    return status_of({"app.py": source + "    return [r for r in rows if r.other in keys]\n"})


def express_route(rows, prelude="", middleware=""):
    head = f"{prelude}\napp.post('/x', {middleware} async (req, res) => {{\n  const rows = {rows};\n"
    return status_of({"app.ts": head + "  rows.filter((r) => rows.some((s) => s.key === r.other));\n});\n"})


@pytest.mark.parametrize(
    "rows",
    [
        "Order.objects.filter(paid=True).select_related('user')",
        "request.user.order_set.all()",
        "Order.query.filter_by(paid=True).all()",
        "session.query(Order).all()",
        "session.execute(select(Order)).scalars().all()",
        "cursor.fetchall()",
        "list(db.orders.find({}))",
        "request.get_json()['rows']",
        "json.loads(request.body)",
        "list(csv.DictReader(request.files['sheet']))",
        "request.files['sheet'].read().decode().splitlines()",
        "Order.objects.all()[:5000]",
    ],
)
def test_python_data(rows):
    assert python_view(rows, "import csv, json") == ["finding"]


@pytest.mark.parametrize(
    "rows",
    [
        "Order.objects.all()[:100]",
        "Order.objects.all()[start : start + 200]",
        "session.query(Order).limit(min(int(request.args['n']), 100)).all()",
        "session.scalars(select(Order).limit(PAGE)).all()",
        "cursor.execute('SELECT * FROM orders LIMIT 20').fetchall()",
        "cursor.fetchmany(100)",
        "request.POST.getlist('rows')",
        "list(Colour)",
        "settings.REGIONS",
        "Order._meta.fields",
    ],
)
def test_python_bounded(rows):
    prelude = "from enum import Enum\nPAGE = 10 * 5\nclass Colour(Enum):\n    RED = 1\n"
    assert python_view(rows, prelude) == ["refuted"]


@pytest.mark.parametrize("rows", ["Paginator(Order.objects.all(), 25).page(1)", "Order.query.paginate(page=1).items"])
def test_a_page_is_not_shown(rows):
    assert python_view(rows) in (["unreviewed"], ["hardening"])


def test_a_limit_that_the_sender_picks_is_no_cap():
    assert python_view("session.query(Order).limit(int(request.args['n'])).all()") == ["finding"]


def test_unknown_size_in_an_application_is_unreviewed():
    assert python_view("somewhere.fetch()") == ["unreviewed"]


@pytest.mark.parametrize(
    "rows",
    [
        "await prisma.order.findMany({ where: { paid: true } })",
        "await orderRepository.find({ where: { paid: true } })",
        "await repo.createQueryBuilder('o').where('1').getMany()",
        "await em.find(Order, {})",
        "await Order.findAll()",
        "(await Order.findAndCountAll()).rows",
        "await Order.find({ paid: true }).populate('user').lean()",
        "await knex('orders').where({ paid: true })",
        "await db.select().from(orders).where(eq(orders.paid, true))",
        "await db.query.orders.findMany()",
        "(await pool.query('SELECT * FROM orders')).rows",
        "req.body.rows",
        "req.file.buffer.toString().split('\\n')",
        "parse(req.file.buffer, { columns: true })",
        "z.object({ rows: z.array(z.any()) }).parse(req.body).rows",
    ],
)
def test_javascript_data(rows):
    assert express_route(rows, "import { parse } from 'csv-parse/sync';") == ["finding"]


@pytest.mark.parametrize(
    "rows",
    [
        "await prisma.order.findMany({ take: LIMITS.page })",
        "await repo.createQueryBuilder('o').take(100).getMany()",
        "await em.find(Order, {}, { limit: 100 })",
        "await Order.find({}).limit(Math.min(Number(req.query.n), 100)).lean()",
        "await db.select().from(orders).limit(500)",
        "(await pool.query('SELECT * FROM orders LIMIT 50')).rows",
        "req.body.rows.slice(0, 200)",
        "z.object({ rows: z.array(z.any()).max(200) }).parse(req.body).rows",
        "Joi.object({ rows: Joi.array().items(Joi.string()).max(200) }).validate(req.body).value.rows",
        "Object.values(Colour)",
    ],
)
def test_javascript_bounded(rows):
    assert express_route(rows, "const LIMITS = { page: 100 } as const;\nenum Colour { Red }") == ["refuted"]


def test_a_cap_on_the_elements_is_not_a_cap_on_the_list():
    assert express_route("z.array(z.string().max(20)).parse(req.body)") == ["finding"]


@pytest.mark.parametrize(
    "middleware",
    [
        "validate(z.object({ rows: z.array(z.any()).max(100) })),",
        "celebrate({ body: Joi.object({ rows: Joi.array().max(100) }) }),",
        "{ schema: { body: { type: 'object', properties: { rows: { type: 'array', maxItems: 100 } } } } },",
        "body('rows').isArray({ max: 100 }),",
    ],
)
def test_a_schema_in_the_routes_registration(middleware):
    assert express_route("req.body.rows", middleware=middleware) == ["refuted"]


def test_a_guard_counts_only_where_every_path_passes_it():
    assert_marks(
        {
            "app.py": """
        from flask import request

        def check(rows):
            if len(rows) > 100:
                raise ValueError

        @app.post("/a")
        def refused():
            rows = list(request.json)
            if len(rows) > 100:
                abort(413)
            return [r for r in rows if rows.count(r)]

        @app.post("/b")
        def cut():
            rows = list(request.json)
            if len(rows) > 100:
                rows = rows[:100]
            return [r for r in rows if rows.count(r)]

        @app.post("/c")
        def by_a_helper():
            rows = list(request.json)
            check(rows)
            return [r for r in rows if rows.count(r)]

        @app.post("/d")
        def on_one_branch():
            rows = list(request.json)
            if request.args.get("strict"):
                check(rows)
            return [r for r in rows if rows.count(r)]  # want CX-1

        @app.post("/e")
        def only_logged():
            rows = list(request.json)
            if len(rows) > 100:
                log.warning("many")
            return [r for r in rows if rows.count(r)]  # want CX-1

        @app.post("/f")
        def too_late():
            rows = list(request.json)
            repeats = [r for r in rows if rows.count(r)]  # want CX-1
            check(rows)
    """
        }
    )


def test_serializer_and_pydantic_fields():
    assert_marks(
        {
            "app/views.py": """
        from typing import Annotated
        from pydantic import BaseModel, Field, conlist
        from rest_framework import serializers
        from rest_framework.views import APIView

        class Batch(serializers.Serializer):
            few = serializers.ListField(child=serializers.CharField(), max_length=30)
            many = serializers.ListField(child=serializers.CharField(max_length=30))

        class Import(APIView):
            def post(self, request):
                batch = Batch(data=request.data)
                batch.is_valid(raise_exception=True)
                few, many = batch.validated_data["few"], batch.validated_data["many"]
                a = [o for o in Order.objects.all() if o.sku in few]
                b = [o for o in Order.objects.all() if o.sku in many]  # want CX-1

        class Body(BaseModel):
            noted: Annotated[list[str], Field(max_length=30)]
            bound: conlist(str, max_length=30)
            hashed: set[str]
            free: list[str]

        @router.post("/x")
        def view(body: Body):
            a = [key for key in body.free if key in body.noted or key in body.bound or key in body.hashed]
            b = [key for key in body.free if body.free.count(key)]  # want CX-1
    """
        }
    )


def test_large_sides_that_never_meet():
    assert_marks(
        {
            "app.py": """
        def common(left, right):
            return [each for each in left if each in right]

        @app.get("/a")
        def a():
            return common(list(Order.objects.all()), [1, 2])

        @app.get("/b")
        def b():
            return common([1, 2], list(Order.objects.all()))
    """
        }
    )


def test_the_arithmetic_is_cited_and_a_cap_drops_the_severity():
    report = assert_marks(
        {
            "shop/limits.py": "MOST = 5_000\n",
            "shop/views.py": """
            from . import limits
            @app.get("/x")
            def view():
                rows = list(Order.objects.all()[: limits.MOST])
                return [r for r in rows if rows.count(r)]  # want CX-1 medium
        """,
        }
    )
    assert "5,000 × 5,000 = 2.5e7 operations, budget 1e6" in report.rows[0].sizes


def test_sizes_that_the_project_states():
    source = """
        @app.get("/x")
        def view():
            members = list(Member.objects.all())  {}
            return [m for m in members if members.count(m)]
    """
    assert status_of({"app.py": source.format("")}) == ["finding"]
    assert status_of({"app.py": source.format("# complexity-bot: size members <= 200")}) == ["refuted"]
    assert not report_of({"app.py": source.format("")}, small_collections=("memb*",)).shown
    unknown = source.replace("Member.objects.all()", "directory.everyone()").format("")
    assert report_of({"app.py": unknown}, data_collections=("members",)).shown


def test_schemas_kept_elsewhere_and_handlers_registered_by_name():
    assert_marks(
        {
            "schemas.js": """
            exports.schemas = {
              few: Joi.object({ keys: Joi.array().items(Joi.string()).max(15), step: Joi.number().min(1) }),
              many: Joi.object({ keys: Joi.array().items(Joi.string().max(15)), step: Joi.number().min(0) }),
            };
        """,
            "handlers.js": """
            exports.few = (req, res) => {
              for (let at = 0; at < 9; at += req.body.step) res.write(at);
              res.json(req.body.keys.filter((key) => req.body.keys.indexOf(key)));
            };
            exports.many = (req, res) => {
              for (let at = 0; at < 9; at += req.body.step) res.write(at); // want RC-4
              res.json(req.body.keys.filter((key) => req.body.keys.indexOf(key))); // want CX-1
            };
        """,
            "routes.js": """
            const handlers = require('./handlers');
            const { schemas } = require('./schemas');
            router.post('/few', validate(schemas.few), handlers.few);
            router.post('/many', validate(schemas.many), handlers.many);
        """,
        }
    )


def test_marshmallow_and_a_limit_in_django_settings():
    assert_marks(
        {
            "config/settings.py": "MOST = 8000\n",
            "app.py": """
            from django.conf import settings

            class Lookup(Schema):
                few = fields.List(fields.Str(), validate=validate.Length(max=30))
                many = fields.List(fields.Str(validate=validate.Length(max=30)))

            @app.post("/x")
            def view():
                form = Lookup().load(request.json)
                a = [o for o in Order.objects.all() if o.key in form["few"]]
                b = [o for o in Order.objects.all() if o.key in form["many"]]  # want CX-1 high
                keys = list(form["many"][: settings.MOST])
                c = [key for key in keys if keys.count(key)]  # want CX-1 medium
        """,
        }
    )


def test_one_rows_children_and_a_limit_at_write_time():
    assert_marks(
        {
            "models.ts": """
            export class Domain extends Model {
              @BeforeCreate
              static async limit() {
                const count = await this.count();
                if (count >= 10) throw new Error('too many');
              }
            }
            export class Order extends Model { @HasMany(() => Line) lines: Line[]; }
            export class Team extends Model { @HasMany(() => User) members: User[]; }
        """,
            "app.ts": """
            import { Domain, Order, Team } from './models';
            app.get('/x', async (req, res) => {
              const [domains, order, team] = [await Domain.findAll(), await Order.findOne(), await Team.findOne()];
              domains.filter((one) => domains.some((other) => other.name === one.name));
              order.lines.filter((one) => order.lines.some((other) => other.sku === one.sku)); // want CX-1 hardening
              team.members.filter((one) => team.members.some((other) => other.mail === one.mail)); // want CX-1
            });
        """,
        }
    )


def test_a_router_is_known_by_the_call_that_made_it():
    source = """
        import { Router } from 'express';
        const patients = Router();
        const few = z.object({ rows: z.array(z.string()).max(15) });
        patients.post('/capped', validate(few), (req, res) => {
          res.json(req.body.rows.filter((r) => req.body.rows.includes(r.other))); // want CX-1 refuted
        });
        patients.post('/open', (req, res) => {
          res.json(req.body.rows.filter((r) => req.body.rows.includes(r.other))); // want CX-1
        });
    """
    assert assert_marks({"patients.ts": source}).shown[0].entry.startswith("`POST /open`")


def test_a_list_that_stops_at_an_exact_length():
    source = """
@app.get("/x")
def view(request):
    kept = []
    for row in Order.objects.all():
        if len(kept) == 10:
            break
        if row.key not in kept:  # want CX-1 refuted
            kept.append(row.key)
"""
    assert_marks({"app.py": source})


def test_choices_cap_a_field_and_a_related_manager_is_no_list():
    source = """
from django import forms
from django.db import models

class Book(models.Model):
    authors = models.ManyToManyField("Author")

class Picks(forms.Form):
    kinds = forms.MultipleChoiceField(choices=[("a", "A"), ("b", "B")])

@app.post("/x")
def view(request, pk):
    form, book = Picks(request.POST), Book.objects.get(pk=pk)
    for author in request.POST.getlist("authors"):
        book.authors.remove(author)
    return [row for row in Book.objects.all() if row.kind in form.cleaned_data["kinds"]]  # want CX-1 refuted
"""
    assert_marks({"app.py": source})


def test_pages_fetched_through_a_client_method():
    source = """
import requests
from celery import shared_task

def get(path, params):
    return requests.get(path, params=params).json()

@shared_task
def sync():
    readings, page = [], 1
    while True:
        items = get("/readings", {"page": page})["items"]
        readings = readings + items  # want CX-2
        if len(items) < 100:
            return readings
        page += 1
"""
    assert_marks({"jobs.py": source})


def test_a_reply_behind_a_shared_hook_may_be_capped_by_its_endpoint():
    source = """
        function useRows() { return useQuery(rowsQuery); }
        export function Page() {
          const { data } = useRows();
          return <p>{data.filter((r) => data.some((o) => o.id === r.parentId)).length}</p>; // want CX-1 unconfirmed
        }
        createRoot(document.body).render(<Page />);
    """
    assert_marks({"src/Page.tsx": source})


def test_all_the_related_rows_of_one_row_are_still_few():
    source = """
from django.db import models

class Page(models.Model):
    tags = models.ManyToManyField("Tag")

@app.get("/x")
def view(request, pk):
    wanted = request.GET.getlist("tag")
    return [tag for tag in Page.objects.get(pk=pk).tags.all() if tag.name in wanted]  # want CX-1 unconfirmed
"""
    assert_marks({"app.py": source})


def test_scans_of_one_list_under_one_loop_are_one_row():
    source = """
@app.post("/x")
def view(request):
    blank = request.POST.getlist("blank")
    for row in Order.objects.all():
        for name in ("a", "b"):
            if name in blank:  # want CX-1
                row.clear(name)
        for name in ("c", "d"):
            if name in blank:
                row.clear(name)
"""
    assert_marks({"app.py": source})


def test_what_a_librarys_setter_stores_is_not_its_workload():
    source = """
        export class Table {
          keys: Key[] = [];
          setKeys(keys: Key[]) { this.keys = keys; }
          twins() { return this.keys.filter((a) => this.keys.some((b) => b.name === a.twin)); } // want CX-1 unreviewed
        }
    """
    assert_marks({"src/index.ts": source, "package.json": '{"name": "tables", "main": "src/index.ts"}'})


@pytest.mark.parametrize("rows", ["Currency.objects.filter(active=True).order_by('code')", "Role.query.all()"])
def test_a_reference_table_rarely_grows(rows):
    python_job(f"codes = list({rows})\nodd = [each for each in orders if each.code in codes]  # want CX-1 low")


def test_rows_selected_by_a_list_of_unique_values():
    assert python_view("User.objects.filter(email__in=request.POST.getlist('emails')[:20])") == ["refuted"]


def test_a_serializers_cap_holds_through_the_view_and_through_a_helper():
    assert_marks(
        {
            "shop/views.py": """
            from rest_framework import generics, serializers
            from .models import Order

            class Few(serializers.Serializer):
                codes = serializers.ListField(max_length=30)

            class Any(serializers.Serializer):
                codes = serializers.ListField()

            def accepted(form_class, data):
                form = form_class(data=data)
                form.is_valid(raise_exception=True)
                return form.validated_data

            class Search(generics.GenericAPIView):
                serializer_class = Few

                def get(self, request):
                    form = self.get_serializer(data=request.data)
                    return [row for row in self.get_object().orders.all() if row.code in form.validated_data["codes"]]

                def put(self, request):
                    codes = accepted(Few, request.data)["codes"]
                    return [each for each in self.get_object().orders.all() if each.code in codes]

                def post(self, request):
                    codes = accepted(Any, request.data)["codes"]
                    return [each for each in self.get_object().orders.all() if each.code in codes]  # want CX-1
        """
        }
    )


def test_a_validator_that_is_given_the_value_first():
    helpers = """
        import Joi from 'joi';
        const few = Joi.object({ ids: Joi.array().max(20) }), any = Joi.object({ ids: Joi.array() });
    """
    body = """
        const capped = Joi.attempt(req.body, few), open = Joi.attempt(req.body, any);
        orders.filter((order) => capped.ids.includes(order.id));
        orders.filter((order) => open.ids.includes(order.id)); // want CX-1
    """
    typescript_route(body, helpers)


def test_reference_tables_stay_small():
    typescript_route("""
        const currencies = await prisma.currency.findMany(), coupons = await prisma.coupon.findMany();
        orders.map((order) => currencies.find((each) => each.code === order.currency)); // want CX-1 hardening
        orders.map((order) => coupons.find((each) => each.code === order.coupon)); // want CX-1
    """)


def test_a_schema_object_from_another_module_and_an_iterable_class():
    assert_marks(
        {
            "shop/forms.py": """
            class Sheet(Schema):
                codes = fields.List(fields.Str(), validate=validate.Length(max=24))
        """,
            "shop/views.py": """
            from . import forms

            class Cohort:
                def __init__(self):
                    self._rows = list(Order.filter(open=True))

                def __iter__(self):
                    return iter(self._rows)

            @app.post("/")
            def view():
                codes = forms.Sheet().load(request.json)["codes"]
                capped = [row for row in Cohort() if row.code in codes]
                return [row for row in Cohort() if row.code in request.json["codes"]]  # want CX-1
        """,
        }
    )


def test_a_cap_among_frozen_exports():
    route = """
        const limits = require('./limits');
        app.post('/count', async (req, res) => {
          const rows = await prisma.item.findMany(), codes = req.body.codes.slice(0, limits.most);
          res.json(rows.filter((row) => codes.includes(row.code))); // want CX-1
        });
    """
    report = assert_marks({"limits.js": "module.exports = Object.freeze({ most: 6000 });", "server.js": route})
    assert "6,000" in report.shown[0].sizes


def test_all_rows_of_a_query_that_a_helper_scopes():
    python_job("""
        tickets = mine(Ticket).all()
        found = [each for each in tickets if each.owner_id in ids]  # want CX-1
    """)


def test_a_list_of_records_inside_a_prop():
    page = """<script lang="ts">
        let { data }: { data: { entries: { id: number }[] } } = $props();
        let ticked = $state<number[]>([]);
        function tickAll() {
          for (const entry of data.entries) ticked = [...ticked, entry.id]; // want CX-2 unconfirmed
        }
    </script>"""
    assert_marks({"src/routes/+page.svelte": page})


def test_the_steps_of_a_workflow_are_few():
    models = """
        from django.db import models
        class Action(models.Model):
            readers = models.ManyToManyField("User")
            writers = models.ManyToManyField("User")
        class Workflow(models.Model):
            actions = models.ManyToManyField(Action)
            triggers = models.ManyToManyField("Trigger")
    """
    task = """
        from celery import shared_task
        from .models import Workflow
        @shared_task
        def apply(key):
            readers = []
            for action in Workflow.objects.get(pk=key).actions.order_by("rank"):
                readers = readers + list(action.readers.all())  # want CX-2 hardening
    """
    assert_marks({"shop/models.py": models, "shop/tasks.py": task})


def test_a_shared_hook_hides_its_limit_under_any_name():
    source = """
        import useSWR from 'swr';
        const usePartners = (ids) => useSWR(['/api/partners', ids]).data;
        export function Filter({ ids }) {
          const partners = usePartners(), chosen = usePartners(ids);
          return <List rows={chosen.filter((one) => !partners.some((each) => each.id === one.id))} />;
        }
        createRoot(page).render(<Filter />);
    """
    assert [row.status for row in assert_marks({"Filter.tsx": source}).rows] == ["unreviewed"]


@pytest.mark.parametrize(
    ("fetching", "mark"),
    [
        ("await fetch(`/links?limit=50&after=${req.query.at}`).then((reply) => reply.json())", ""),
        ("await axios.get('/links', { params: { per_page: 25 } })", ""),
        ("await fetch(`/links?after=${req.query.at}`).then((reply) => reply.json())", "// want CX-1 unconfirmed"),
    ],
)
def test_a_reply_holds_no_more_than_the_page_that_was_asked_for(fetching, mark):
    typescript_route(f"const links = {fetching};\nres.json(links.filter((link) => ids.includes(link.id))); {mark}")


def test_filling_the_slots_of_a_list_does_not_lengthen_it():
    python_job("""
        latest = [None, None, None]
        for order in orders:
            latest[order.level] = order.id
            print(order.parent_id in latest)
    """)


def test_a_page_cannot_see_the_limit_of_its_server_but_a_file_has_none():
    source = """
        import Papa from 'papaparse';
        export function Page({ file }) {
          const { data: tags } = useQuery(tagsQuery), { data: chosen } = useQuery(chosenQuery);
          const rows = Papa.parse(file).data;
          const free = tags.filter((tag) => !chosen.some((one) => one.id === tag.id)); // want CX-1 unreviewed
          const roots = tags.filter((tag) => !tags.some((one) => one.id === tag.parent)); // want CX-1 unconfirmed
          const twins = rows.filter((row, at) => rows.findIndex((one) => one.id === row.id) < at); // want CX-1 low
          return <p>{free.length + roots.length + twins.length}</p>;
        }
        createRoot(document.body).render(<Page />);
    """
    assert_marks({"src/Page.tsx": source})
