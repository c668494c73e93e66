"""A change reaches the functions that it can affect, and no others."""

from itertools import pairwise

from scanners.change import FileChange
from scanners.cost.facts import Project
from scanners.engine.focus import Focus
from scanners.engine.touch import sides_of
from tests.scanners.engine.test_check import LISTS, checked, places
from tests.snippets import snapshot_of

HELPERS = "".join(f"def {name}(value=None):\n    return value\n" for name in ("first", "second", "third", "fourth"))


def focused(base, path, old, new):
    head = Project.of(snapshot_of({**base, path: base[path].replace(old, new)}))
    sides = sides_of([FileChange(path, path, None)], head, Project.of(snapshot_of(base)))
    return {unit.name for unit in Focus(head, sides.head).units} - {""}


def test_only_calls_fed_by_the_changed_lines_are_followed():
    view = """
from helpers import first, second, third, fourth

def view(request):
    title = load_title()
    rows = load(20)
    kept = []
    for row in rows:
        kept.append(row)
    first(title)
    second(kept)
    third()
    fourth(len(rows))
"""
    base = {"app.py": view, "helpers.py": HELPERS}
    assert focused(base, "app.py", "load(20)", "load(2000)") == {"view", "second", "fourth"}


def test_a_changed_call_is_followed_through_calls_without_arguments():
    base = {"app.py": "from b import run\ndef view():\n    pass\n", "b.py": f"{HELPERS}def run():\n    third()\n"}
    assert focused(base, "app.py", "pass", "run()") == {"view", "run", "third"}


def test_callers_are_left_alone_when_they_get_nothing_from_the_change():
    base = {
        "Badge.tsx": "export function Badge() { return <b>old</b>; }\nexport function log() { print(1); return; }",
        "Page.tsx": 'import { Badge, log } from "./Badge";\nexport function Page() { log(); return <Badge />; }',
    }
    assert focused(base, "Badge.tsx", "old", "new") == {"Badge"}
    assert focused(base, "Badge.tsx", "print(1)", "print(2)") == {"log"}
    assert focused(base, "Badge.tsx", "return;", "return [];") == {"log", "Page"}


def test_a_limit_raised_in_a_checking_function():
    view = """
from .checks import check_size
from .lists import missing

@app.post("/x")
def view():
    wanted = list(Wish.objects.all())
    check_size(wanted)
    return missing(list(Order.objects.all()), wanted)
"""
    check = "def check_size(items):\n    if len(items) > 20:\n        raise ValueError\n"
    base = {"shop/views.py": view, "shop/lists.py": LISTS, "shop/checks.py": check}
    report = checked(base, {**base, "shop/checks.py": check.replace("20", "200_000")})
    assert places(report) == [("shop/checks.py", 2, "CX-1", "finding")]


def test_a_validator_taken_off_a_route():
    route = """\
import express from "express";
import { z } from "zod";
const app = express();
const schema = z.object({ ids: z.array(z.string()).max(20), all: z.array(z.string()).max(20) });
app.post(
  "/x",
  validate(schema),
  (req, res) => {
    const ids: string[] = req.body.ids;
    res.json(req.body.all.filter((each) => ids.includes(each)));
  }
);
"""
    report = checked({"app.ts": route}, {"app.ts": route.replace("  validate(schema),\n", "")})
    assert [(row.defect, row.status, row.new) for row in report.shown] == [("CX-1", "finding", True)]


def test_callers_of_a_default_export_are_found_among_many_files_with_its_name():
    base = {f"a/{number}.ts": 'import env from "../env";\nexport const port = env.port;' for number in range(70)}
    base |= {
        "env.ts": "export default { port: 1 };",
        "views/env.ts": "export default function present() { return [1]; }",
        "z.ts": 'import shown from "./views/env";\nexport function page() { return shown(); }',
    }
    assert focused(base, "views/env.ts", "[1]", "[2]") == {"present", "page"}


def test_a_change_is_followed_through_any_number_of_wrappers_both_ways():
    def wrappers(name, last):
        names = [*(f"{name}{n}" for n in range(7)), last]
        return "".join(f"def {outer}(*given):\n    return {inner}(*given)\n" for outer, inner in pairwise(names))

    view = "def view():\n    return scan0(load0(), [1])\n"
    base = {
        "app.py": f"{view}{wrappers('scan', 'missing')}{wrappers('load', 'query')}{LISTS}def query():\n    return []\n"
    }
    assert "missing" in focused(base, "app.py", "[1]", "load0()")
    assert {"view", "missing"} <= focused(base, "app.py", "return []", "return rows()")
