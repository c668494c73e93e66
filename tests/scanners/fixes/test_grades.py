"""A fix is safe only where the code shows it. Each snippet is scanned whole, and has one row."""

import subprocess
from textwrap import dedent

import pytest

from scanners.proof import engines
from tests.snippets import SPEC_CLASSES, report_of

DESKS = """
    from django.db import models

    class Floor(models.Model):
        code = models.CharField(max_length=9)

    class Desk(models.Model):
        floor = models.ForeignKey(Floor, models.CASCADE)
        spare_floor = models.ForeignKey(Floor, models.CASCADE, null=True)
        state = models.CharField(max_length=9)

        def take(self):
            self.state = "taken"

        def label(self):
            return self.state.title()
"""


def python(test, action="out.append(desk.id)"):
    source = f"""
        from office.models import Desk, Floor

        def plan():
            desks = list(Desk.objects.all())
            out = []
            for floor in Floor.objects.all():
                for desk in desks:
                    if {test}:
                        {action}
            return out
    """
    return {"office/plan.py": source, "office/models.py": DESKS, "office/__init__.py": ""}


def express(ids):
    source = f"""
        import {{ Router }} from 'express';
        export const router = Router();
        router.post('/', async (req, res) => {{
          const wanted: string[] = {ids};
          const desks = await prisma.desk.findMany();
          res.json(desks.filter((desk) => wanted.includes(desk.code)));
        }});
    """
    return {"app.ts": source}


def flask(body, head=""):
    source = f"""
        from flask import Flask, jsonify, request
        {head}
        app = Flask(__name__)

        @app.post("/")
        def view():
            sent = request.get_json()
            {body}
    """
    return {"app.py": source}


OFFICE = """
    export class Desk {
      constructor(public id: number, public state: string, public sitterId: number | null) {}
      take(): void {
        this.state = 'taken';
      }
    }
    export const codes: string[] = [];
    export const register = (code: string) => codes.push(code);
    export function seat(desk: Desk, person: { id: number }): void {
      desk.sitterId = person.id;
    }
"""


def typescript(body):
    source = f"""
        import {{ Desk, codes, register, seat }} from './office';
        export function plan(people: Person[], desks: Desk[]) {{
          for (const person of people) {{
            {body}
          }}
        }}
    """
    return {"app.ts": source, "office.ts": OFFICE}


def fix_of(files, defect=""):
    engines.build()
    report = report_of(files, proof=True, assume_reachable=True, classes=SPEC_CLASSES)
    [row] = [each for each in report.shown if each.defect.startswith(defect)]
    return row.fix


def patched(files, fix, folder):
    path = next(iter(files))
    (folder / path).parent.mkdir(exist_ok=True)
    (folder / path).write_text(dedent(files[path]))
    subprocess.run(["git", "apply", "-"], input=fix.patch.encode(), cwd=folder, check=True)
    return (folder / path).read_text()


SAFE = {
    "a method that only reads": (python("desk.state == floor.code", "out.append(desk.label())"), "defaultdict(list)"),
    "a required relation": (python("desk.floor.code == floor.code"), "[desk.floor.code].append(desk)"),
    "a tuple that other code is given": ({"app.py": """
        def announce(desks: list, codes: tuple[str, ...]):
            for desk in desks:
                if desk.code in codes:
                    notify(desk.id, codes)
    """}, "code_set = set(codes)"),
    "a value made an array": (express("String(req.query.codes).split(',')"), "new Set(wanted)"),
    "a comment in the search": ({"app.ts": """
        export function seated(people: Person[], desks: Desk[]) {
          return people.map((person) => desks.find(
            // Visitors have none.
            (desk) => desk.id === person.deskId,
          ));
        }
    """}, "  // Visitors have none.\n  return people.map((person) => desksById.get(person.deskId));"),
    "a pattern that may be invalid": ({"app.ts": """
        router.get('/', async (req, res) => {
          const text = String(req.query.text);
          const desks = await prisma.desk.findMany();
          res.json(desks.filter((desk) => new RegExp(text, 'i').test(desk.code)));
        });
    """}, "let textPattern: RegExp | undefined;"),
    "a long line": ({"app.py": """
        def coded(desks: list, codes: list[str]) -> list:
            return [desk.code + desk.state for desk in desks if codes.count(desk.code) > len(desks)]
    """, "ruff.toml": "line-length = 70\n"},
        "    return [\n        desk.code + desk.state\n        for desk in desks\n"),
    "a scan in a helper": ({"app.ts": """
        function deskOf(desks: Desk[], id: number) {
          return desks.find((desk) => desk.id === id);
        }
        export function seated(people: Person[], desks: Desk[]) {
          return people.map((person) => deskOf(desks, person.deskId));
        }
    """}, "deskOf(desksById.get(person.deskId) ?? [], person.deskId)"),
    "a scan in a closure": ({"app.ts": """
        export function seated(people: Person[], desks: Desk[]) {
          const deskOf = (id: number) => desks.find((desk) => desk.id === id);
          return people.map((person) => deskOf(person.deskId));
        }
    """}, "const deskOf = (id: number) => desksById.get(id);"),
    "a scan in a method": ({"app.py": """
        from flask import Flask

        app = Flask(__name__)

        class Plan:
            def __init__(self, desks):
                self.desks = desks

            def count(self, floor_id):
                return len([desk for desk in self.desks if desk.floor_id == floor_id])

        @app.get("/")
        def counts():
            plan = Plan(Desk.query.all())
            return [plan.count(floor.id) for floor in Floor.query.all()]
    """}, "        self.desks = desks\n        self._desks_by_floor_id = defaultdict(list)\n"),
    "a tree built by filtering": ({"app.ts": """
        export function nest(teams: Team[], above: number | null): Branch[] {
          const own = teams.filter((team) => team.parentId === above);
          return own.map((team) => ({ team, below: nest(teams, team.id) }));
        }
    """}, "nest(teams, team.id, teamsByParentId)"),
    "a fold behind a test": ({"app.ts": """
        export function free(desks: Desk[]) {
          return desks.reduce<readonly string[]>((all, desk) => (desk.open ? [...all, desk.code] : all), []);
        }
    """}, "reduce<string[]>((all, desk) => {\n    if (desk.open) {\n      all.push(desk.code);"),
}  # fmt: skip

UNSAFE = {
    "an unknown call gets the element": (python("desk.state == floor.code", "notify(desk)"), "`notify(desk)` does not"),
    "a relation that may be null": (python("desk.spare_floor.code == floor.code"), "`desk.spare_floor` is never None"),
    "a query value": (express("req.query.codes"), "comes unchecked from `req.query`"),
    "a list or else a tuple": ({"app.py": """
        def announce(desks: list, given: list[str]):
            codes = given or ()
            for desk in desks:
                if desk.code in codes:
                    notify(desk.id, codes)
    """}, "does not change `codes`"),
    "a query value with a default": (
        {"app.js": express("req.query.codes || []")["app.ts"].replace(": string[]", "")},
        "comes unchecked from `req.query`",
    ),
    "an ORM's own array": ({"app.ts": """
        import { Schema, Types, model } from 'mongoose';
        const Desks = model('Desk', new Schema({ code: String }));
        const People = model('Person', new Schema({ favourites: [Schema.Types.ObjectId] }));
        export async function favoured(name: string) {
          const favourites: Types.ObjectId[] = (await People.findOne({ name }).orFail()).favourites;
          return (await Desks.find()).filter((desk) => favourites.includes(desk._id));
        }
    """}, "an ORM's own may compare by value"),
    "parts that may be text": (
        flask('return jsonify(sum([floor["desks"] for floor in sent["floors"]], []))'), "is always a list"
    ),
    "keys from a request's body": (
        flask('codes = list(sent["codes"])\n            return [d for d in sent["desks"] if d["code"] in codes]'),
        "is never a list or a dict",
    ),
    "a position that may be missing": ({"app.py": """
        def ranked(desks: list, order: list[str]):
            return sorted(desks, key=lambda desk: order.index(desk.code))
    """}, "a miss now raises `KeyError`"),
    "other code runs while it waits": ({"app.ts": """
        export class Plan {
          codes: string[] = [];
          async announce(desks: Desk[]) {
            this.codes = await prisma.code.findMany();
            for (const desk of desks) {
              if (this.codes.includes(desk.code)) await send(desk.id);
            }
          }
        }
    """}, "while the loop waits"),
    "a caller gives one list twice": ({"app.py": """
        def copy_new(desks: list, known: list[int], out: list[int]):
            for desk in desks:
                if desk.id not in known:
                    out.append(desk.id)

        def merge(desks: list, ids: list[int]):
            copy_new(desks, ids, ids)
    """}, "`out.append(desk.id)` does not change `known`"),
    "a listener may change the list": ({"app.ts": """
        export function announce(desks: Desk[], ids: number[], bus: Bus) {
          bus.on('taken', (id: number) => ids.push(id));
          for (const desk of desks) {
            if (!ids.includes(desk.id)) bus.emit('taken', 1);
          }
        }
    """}, "`bus.emit` does not lead to `ids.push(id)`"),
    "any text as an object's key": ({"app.js": """
        export function byCode(desks) {
          let found = {};
          for (const desk of desks) found = { ...found, [desk.code]: desk };
          return found;
        }
    """}, "is never `__proto__`"),
}  # fmt: skip

WRONG = {
    "a method changes the key": (python("desk.state == floor.code", "desk.take()"), "(office/models.py:13)"),
    "a relation changes its key": (python("desk.floor_id == floor.id", "desk.floor = None"), "changes `desk.floor_id`"),
    "a class's method changes the key": (
        typescript("desks.find((desk) => desk.state === person.wish)?.take();"), "(office.ts:5)"
    ),
    "a helper changes the key": (
        typescript("const free = desks.find((desk) => desk.sitterId === person.bossId); if (free) seat(free, person);"),
        "(office.ts:11)",
    ),
    "a helper appends to an imported array": (
        typescript("if (!codes.includes(person.code)) register(person.code);"), "changes `codes`"
    ),
    "a helper appends to an imported list": (
        flask(
            'return [register(desk) for desk in sent["desks"] if desk["code"] not in CODES]',
            "from office import CODES, register",
        ) | {"office.py": "CODES: list[str] = []\n\ndef register(desk):\n    CODES.append(desk['code'])\n"},
        "changes `CODES`",
    ),
    "a method changes what is totalled": ({"office/plan.py": """
        from office.models import Desk

        def plan():
            desks, out = list(Desk.objects.all()), []
            for desk in desks:
                out.append(sum(len(each.state) for each in desks))
                desk.take()
            return out
    """, "office/models.py": DESKS, "office/__init__.py": ""}, "(office/models.py:13)"),
    "the file has its own Set": (
        {"app.ts": "import { Set } from './sets';" + dedent(express("req.body.codes")["app.ts"])},
        "the built-in `Set`",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", SAFE)
def test_it_is_safe(name, tmp_path):
    files, expected = SAFE[name]
    fix = fix_of(files, "CX")
    assert fix.verified and not fix.check and not fix.reason, fix
    assert expected in patched(files, fix, tmp_path)


@pytest.mark.parametrize("name", UNSAFE)
def test_it_is_shown_with_the_thing_to_check(name):
    files, expected = UNSAFE[name]
    fix = fix_of(files)
    assert fix.patch and not fix.verified and expected in fix.check, fix


@pytest.mark.parametrize("name", WRONG)
def test_it_has_no_patch_and_says_why(name):
    files, expected = WRONG[name]
    fix = fix_of(files)
    assert fix.patch is None and expected in fix.reason, fix
