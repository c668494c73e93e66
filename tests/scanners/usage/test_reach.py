"""Ways in that no plain call shows."""

import pytest

from tests.scanners.usage.projects import reach_of, way_in
from tests.snippets import report_of

ROUTE = "from flask import Flask\napp = Flask(__name__)\n@app.post('/run')\ndef run(name):\n    {}\n"
RUN = "`POST /run` (no login seen)"


@pytest.mark.parametrize(
    ("declared", "call"),
    [
        ("JOBS = {}\ndef known(f):\n    JOBS[f.__name__] = f\n    return f\n@known\ndef tidy(): pass", "JOBS[name]()"),
        (
            "JOBS = []\ndef known(n):\n    def add(f):\n        JOBS.append(f)\n    return add\n"
            "@known(1)\ndef tidy(): pass",
            "for each in JOBS: each()",
        ),
        ("JOBS = {}\ndef add(n, f): JOBS[n] = f\ndef tidy(): pass\nadd('t', tidy)", "JOBS.get(name)()"),
        ("class A:\n    def go(self, n): getattr(self, f'ti{n}')()\n    def tidy(self): pass", "A().go(name)"),
    ],
)
def test_registries_and_built_names(declared, call):
    assert way_in({"app.py": f"{declared}\n{ROUTE.format(call)}"}, "tidy") == RUN


def test_a_callback_is_reached_only_by_the_code_that_passes_it():
    source = "def retry(f): return f()\ndef tidy(): pass\ndef other(): retry(tidy)\n" + ROUTE.format("retry(print)")
    assert way_in({"app.py": source}, "tidy") is None


def test_files_loaded_by_a_built_path():
    python = ROUTE.format("importlib.import_module(f'shop.jobs.{name}').tidy()")
    assert way_in({"shop/app.py": python, "shop/jobs/night.py": "def tidy(): pass"}, "tidy") == RUN
    script = "\napp.post('/run', (req) => require(`./jobs/${req.params.name}`)(req.body));"
    assert way_in({"app.js": script, "jobs/night.js": "module.exports = function tidy() {}"}, "tidy") == RUN


def test_functions_attached_to_a_package():
    files = {
        "app.js": "const loans = require('./loans');\napp.post('/run', () => loans.tidy());",
        "loans/index.js": "require('./tidy')(module.exports);",
        "loans/tidy.js": "module.exports = function (Loans) { Loans.tidy = async function () {}; };",
    }
    assert way_in(files, "tidy") == RUN


def test_the_projects_own_wrapper_around_a_scheduler():
    source = """
        const cron = require('node-cron');
        function nightly(work) { cron.schedule('0 0 * * *', () => work()); }
        function tidy() {}
        nightly(tidy);
    """
    assert way_in({"jobs.js": source}, "tidy") == "job `tidy`"


def test_a_daemon_is_no_library():
    source = """
        import time
        def tidy(): pass
        def watch():
            while True:
                tidy()
                time.sleep(5)
        if __name__ == "__main__":
            watch()
    """
    assert way_in({"night/daemon.py": source}, "tidy") == "worker `watch`"


def test_a_polling_helper_is_reached_by_its_route():
    source = "import time\ndef tidy(): pass\ndef poll():\n    while True:\n        tidy()\n        time.sleep(1)\n"
    assert way_in({"app.py": source + ROUTE.format("poll()")}, "tidy") == RUN


def test_a_serializer_is_reached_by_the_route_of_its_viewset():
    source = """
        from django.urls import include, path
        from rest_framework import routers, serializers, viewsets
        class Line(serializers.Serializer):
            def get_total(self, line): return 1
        class Loan(serializers.Serializer):
            lines = Line(many=True)
        class Loans(viewsets.ModelViewSet):
            serializer_class = Loan
        router = routers.DefaultRouter()
        router.register("loans", Loans)
        urlpatterns = [path("api/", include(router.urls))]
    """
    assert way_in({"urls.py": source}, "get_total") == "`/api/loans` (no login seen)"


def test_many_harmless_callers_change_nothing():
    callers = "".join(f"def other{at}(): tidy()\n" for at in range(100))
    assert way_in({"app.py": f"def tidy(): pass\n{callers}def far(): tidy()\n{ROUTE.format('far()')}"}, "tidy") == RUN


def test_all_ways_in_and_where_a_trail_ends():
    source = "def tidy(): pass\ndef lone(): pass\ndef outer(): lone()\n@shared_task\ndef night(): tidy()\n"
    files = {"app.py": source + ROUTE.format("tidy()")}
    reach, tidy = reach_of(files, "tidy")
    assert sorted(str(each.entry) for each in reach.all(tidy)) == [RUN, "task `night`"]
    reach, lone = reach_of(files, "lone")
    assert reach.lost(lone).reason == "no caller of `outer` was found"


def test_a_search_that_stops_says_so():
    callers = "".join(f"def step{at + 1}(): step{at}()\n" for at in range(450))
    reach, first = reach_of({"app.py": f"def step0(): pass\n{callers}{ROUTE.format('pass')}"}, "step0")
    assert "stopped" in reach.lost(first).reason
    assert not reach.is_run_by_hand(first)


@pytest.mark.parametrize(("script", "is_by_hand"), [("convert", True), ("start:worker", False)])
def test_a_script_is_run_by_hand_unless_it_is_deployed(script, is_by_hand):
    files = {
        "package.json": f'{{"scripts": {{"{script}": "node db/convert.js"}}}}',
        "app.js": "\napp.get('/', () => 1);",
        "db/convert.js": "function tidy() {}\n(async () => { tidy(); })();",
    }
    reach, tidy = reach_of(files, "tidy")
    assert reach.is_run_by_hand(tidy) is is_by_hand
    assert (reach.of(tidy) is None) is is_by_hand


def test_a_call_on_an_untyped_object_reaches_each_of_a_family():
    family = "class Sweep:\n    def tidy_up(self): pass\n"
    family += "class Deep(Sweep):\n    def tidy_up(self): tidy()\ndef tidy(): pass\n"
    route = ROUTE.format("g.sweeps[name].tidy_up()")
    assert way_in({"app.py": family + route}, "tidy") == RUN
    stranger = "class Other:\n    def tidy_up(self): pass\n"
    assert way_in({"app.py": family + stranger + route}, "tidy") == f"{RUN} by a guess"


def test_a_call_on_a_go_interface_reaches_each_type_that_fits():
    source = """package main
        import "net/http"
        type Sweep interface { Run() }
        type Deep struct{}
        type Quick struct{}
        func (d Deep) Run() { tidy() }
        func (q Quick) Run() {}
        func tidy() {}
        func start(s Sweep) { s.Run() }
        func main() { http.HandleFunc("POST /run", func(w http.ResponseWriter, r *http.Request) { start(pick(r)) }) }
    """
    assert way_in({"main.go": source}, "tidy") == RUN


def test_a_sails_helper_is_reached_by_its_action():
    files = {
        "config/routes.js": "module.exports.routes = { 'POST /run': 'loans/run' };",
        "api/controllers/loans/run.js": "module.exports = { async fn() { sails.helpers.loans.tidyUp.with({}); } };",
        "api/helpers/loans/tidy-up.js": "function tidy() {}\nmodule.exports = { async fn() { tidy(); } };",
    }
    assert way_in(files, "tidy") == RUN


def test_a_job_that_a_command_only_schedules_is_not_run_by_hand():
    source = "def tidy(): pass\n@cli.command()\ndef clock(): schedule([{'job': tidy}])\n" + ROUTE.format("pass")
    reach, tidy = reach_of({"app.py": source}, "tidy")
    assert not reach.is_run_by_hand(tidy)


@pytest.mark.parametrize(
    ("other", "status"),
    [({}, "hardening"), ({"deploy/cron.yml": "run: tidy_loans"}, "unconfirmed")],
)
def test_only_a_complete_census_calls_a_function_unused(other, status):
    work = "def tidy_loans():\n    rows = list(Loan.objects.all())\n    return [r for r in rows if rows.count(r)]"
    files = {
        "shop/app.py": "from shop.jobs import x\n" + ROUTE.format("x()"),
        "shop/jobs.py": f"def x(): pass\n{work}",
        **other,
    }
    assert [row.status for row in report_of(files).rows] == [status]


def test_a_decorators_wrapper_runs_with_what_it_wraps():
    source = "def logged(f):\n    def tidy(): return f()\n    return tidy\n@logged\ndef work(): pass\n"
    assert way_in({"app.py": source + ROUTE.format("work()")}, "tidy") == RUN


def test_a_method_that_only_a_template_names():
    files = {
        "app.py": "class Loan:\n    def total_fine(self): pass\n" + ROUTE.format("pass"),
        "templates/loan.html": "<p>{{ loan.total_fine }}</p>",
    }
    assert way_in(files, "total_fine") == "template `templates/loan.html`"


def test_an_example_in_a_docstring_makes_no_application():
    source = 'def tidy():\n    """Use it so:\n\n    @app.get("/")\n    def index(): tidy()\n    """\n'
    assert way_in({"lib/sweep.py": source}, "tidy") == "public `tidy`"


@pytest.mark.parametrize(
    "declared", ["interface Shelf { tidy(): void }", "abstract class Shelf { abstract tidy(): void }"]
)
def test_a_call_through_a_declared_method(declared):
    heirs = "".join(f"class {name} implements Shelf {{ tidy() {{}} }}\n" for name in ("Oak", "Pine"))
    source = f"{heirs}{declared}\nfunction serve(shelf: Shelf) {{\n\tapp.post('/run', () => shelf.tidy());\n}}"
    assert way_in({"app.ts": source}, "tidy") == RUN


@pytest.mark.parametrize(("taker", "is_reached"), [("dav.Serve", True), ("mount", True), ("fmt.Println", False)])
def test_an_object_that_another_package_is_handed(taker, is_reached):
    source = f"""
        package main
        import ("fmt"; "net/http"; "example.org/dav")
        type Shelf struct {{}}
        func (s *Shelf) Tidy() {{}}
        func mount(store dav.Store) {{}}
        func run(w http.ResponseWriter, r *http.Request) {{
            shelf := &Shelf{{}}
            {taker}(shelf)
        }}
        func main() {{ http.HandleFunc("/run", run) }}
    """
    assert bool(way_in({"go.mod": "module shop", "main.go": source}, "Tidy")) is is_reached


@pytest.mark.parametrize(("made", "way"), [("Sweep", RUN), ("DeepSweep", RUN), ("Greet", None)])
def test_a_base_method_leads_only_to_the_class_that_it_is_called_on(made, way):
    chores = """
def tidy(): pass
class Chore:
    def start(self): self.prepare()
    def prepare(self): self.perform()
    def perform(self): pass
class Sweep(Chore):
    def perform(self): tidy()
class DeepSweep(Sweep): pass
class Greet(Chore):
    def perform(self): pass
"""
    assert way_in({"app.py": ROUTE.format(f"{made}().start()") + chores}, "tidy") == way


def test_a_helper_of_two_heirs_is_reached_through_either():
    heirs = "".join(f"class {name}(Chore):\n    def perform(self): tidy()\n" for name in ("Dust", "Mop", "Sweep"))
    chores = f"def tidy(): pass\nclass Chore:\n    def start(self): self.perform()\n{heirs}"
    assert way_in({"app.py": ROUTE.format("Mop().start()") + chores}, "tidy") == RUN


HANDLERS = """
class Handler:
    def process(self): self.around()
    def around(self): self.work()
class Shown(Handler):
    def around(self): Handler.around(self)
    def work(self): pass
class Deleted(Handler):
    def work(self): tidy()
def tidy(): pass
"""


def test_a_sibling_that_calls_its_base_by_name_is_no_way_in():
    assert way_in({"app.py": ROUTE.format("Shown().process()") + HANDLERS}, "tidy") is None


def test_a_class_that_is_handed_to_a_router():
    source = ROUTE.format("Shown().process()") + HANDLERS + "app.add_url_rule('/delete', 'delete', Deleted)\n"
    assert way_in({"app.py": source}, "tidy").startswith("`/delete`")
