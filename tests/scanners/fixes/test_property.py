"""No verified fix changes a result, on seeded random programs and input that the verifier never saw.

The programs are put together here from safe and unsafe parts. Both versions then run in a bare sandbox, without the
verifier's instrumenting or made-up values.
"""

import json
import os
import random
import textwrap

import pytest

from scanners.proof import engines
from scanners.proof.sandbox import Budget, JavaScriptSandbox, PythonSandbox
from tests.scanners.proof.harness import Case, patched, proved

SEEDS = int(os.environ.get("PROPERTY_SEEDS", 24))

# Each form: its class and shape, the flagged text and subject, and the loop's body.
PYTHON_FORMS = [
    ("CX-1", "membership", "row['id'] in ids", "ids", "if row['id'] in ids:\n    out.append(row)"),
    ("CX-1", "membership", "row['id'] not in held", "held", "if row['id'] not in held:\n    held.append(row['id'])"),
    ("CX-1", "position", "ids.count(row['id'])", "ids", "out.append(ids.count(row['id']))"),
    ("CX-1", "position", "ids.index(row['id'])", "ids", "out.append(ids.index(row['id']))"),
    ("CX-1", "search", "next((o for o in others if o['id'] == row['id']), None)", "others",
     "out.append(next((o for o in others if o['id'] == row['id']), None))"),
    ("CX-5", "nested-loop", "for o in others", "others",
     "for o in others:\n    if o['id'] == row['id'] and o['size'] > 1:\n        out.append(o['size'])\n        break"),
    ("CX-2", "reassign", "held + [row['size']]", "held", "held = held + [row['size']]"),
    ("CX-3", "add-front", "held.insert(0, row['id'])", "held", "held.insert(0, row['id'])"),
    ("CX-4", "rebuild", "sorted(ids)", "ids", "ladder = sorted(ids)\nout.append(ladder[:2])"),
    ("CX-4", "rebuild", "max(ids)", "ids", "if row['size']:\n    out.append(max(ids))"),
    ("CX-1", "search", "(o['id'] != row['id'] for o in others)", "others",
     "out.append(all(o['id'] != row['id'] for o in others))"),
    ("CX-5", "nested-loop", "for o in others", "others",
     "for o in others:\n    if o['id'] != row['id']:\n        continue\n    out.append(o['size'])"),
    ("CX-5", "filter", "filter(lambda o: o['id'] == row['id'], others)", "others",
     "own = filter(lambda o: o['id'] == row['id'], others)\nout.append([o['size'] for o in own])"),
    ("CX-3", "add-front", "held[:0] = [row['id']]", "held", "held[:0] = [row['id']]"),
    ("CX-2", "reassign", "sizes += (row['size'],)", "sizes", "sizes += (row['size'],)"),
    ("CX-2", "bucket", "groups[row['id']] = [*groups[row['id']], row['size']]", "groups",
     "groups.setdefault(row['id'], [])\ngroups[row['id']] = [*groups[row['id']], row['size']]"),
]  # fmt: skip
PYTHON_EXTRAS = [
    "ids.append(row['size'])",
    "alias.append(row['size'])",
    "if row['size'] == 3:\n    ids = [row['id']]",
    "if row['size'] == 2:\n    continue",
    "if row['size'] == 4:\n    break",
    "if row['size'] == 4:\n    return held",
    "out.append(held)",
    "out.append(len(held))",
    "out.append(list(held))",
    "others.append(row)",
    "if others and row['size'] == 1:\n    others[0]['id'] = row['id']",
    "for each in others:\n    each['id'] += row['size'] == 3",
    "row['id'] = row['size']",
    "held.sort()",
    "grow(row['size'])",
    "out.append(groups.get(row['id']))",
    "groups[row['size']] = ids",
    "out.append(sizes)",
]
PYTHON = """
def work(rows, ids: list[int], others):
    out = []
    groups, sizes = {{}}, ()
    held = {start}
    alias = {alias}

    def grow(value):
        {grown}.append(value)

    for row in rows:
{body}
    return out, held, ids, groups, sizes
"""

JAVASCRIPT_FORMS = [
    ("CX-1", "membership", "ids.includes(row.id)", "ids", "if (ids.includes(row.id)) out.push(row);"),
    ("CX-1", "membership", "held.includes(row.id)", "held", "if (!held.includes(row.id)) {\n  held.push(row.id);\n}"),
    ("CX-1", "position", "ids.indexOf(row.id)", "ids", "out.push(ids.indexOf(row.id));"),
    ("CX-1", "search", "others.find((o) => o.id === row.id)", "others",
     "out.push(others.find((o) => o.id === row.id));"),
    ("CX-1", "search", "others.some((o) => o.id === row.id)", "others",
     "out.push(others.some((o) => o.id === row.id));"),
    ("CX-5", "filter", "others.filter((o) => o.id === row.id)", "others",
     "out.push(others.filter((o) => o.id === row.id).reverse());"),
    ("CX-2", "reassign", "held.concat(row.size)", "held", "held = held.concat(row.size);"),
    ("CX-2", "reassign", "[...held, row.size]", "held", "held = [...held, row.size];"),
    ("CX-3", "add-front", "held.unshift(row.id)", "held", "held.unshift(row.id);"),
    ("CX-4", "rebuild", "new Set(ids)", "ids", "const known = new Set(ids);\nout.push(known.has(row.id));"),
    ("CX-4", "rebuild", "Math.max(...ids)", "ids", "out.push(Math.min(row.id, Math.max(...ids)));"),
    ("CX-4", "rebuild", "ids.toSorted((a, b) => a - b)", "ids",
     "if (row.size) {\n  const [low] = ids.toSorted((a, b) => a - b);\n  out.push(low);\n}"),
    ("CX-1", "membership", "held.indexOf(row.id)", "held", "if (held.indexOf(row.id) < 0) held.push(row.id);"),
    ("CX-1", "search", "others.findIndex((o) => o.id === row.id)", "others",
     "out.push(others.findIndex((o) => o.id === row.id));"),
    ("CX-1", "search", "others.findIndex((o) => o.id === row.id)", "others",
     "if (others.findIndex((o) => o.id === row.id) === -1) others.push(row);"),
    ("CX-5", "filter", "others.forEach((o) =>", "others",
     "others.forEach((o) => {\n  if (o.id === row.id) out.push(o.size);\n});"),
    ("CX-3", "add-front", "held.splice(0, 0, row.id)", "held", "held.splice(0, 0, row.id);"),
    ("CX-2", "reassign", "new Map([...sizes, [row.id, row.size]])", "sizes",
     "sizes = new Map([...sizes, [row.id, row.size]]);"),
]  # fmt: skip
JAVASCRIPT_EXTRAS = [
    "ids.push(row.size);",
    "alias.push(row.size);",
    "if (row.size === 3) ids = [row.id];",
    "if (row.size === 2) continue;",
    "if (row.size === 4) break;",
    "if (row.size === 4) return held;",
    "out.push(held);",
    "out.push(held.length);",
    "out.push([...held]);",
    "others.push(row);",
    "if (others.length && row.size === 1) others[0].id = row.id;",
    "others.forEach((each) => Object.assign(each, { id: row.size === 3 ? 0 : each.id }));",
    "row.id = row.size;",
    "if (row.size === 3) ids.length = 0;",
    "grow(row.size);",
    "out.push({ toJSON: Array.from.bind(Array, sizes, undefined) });",
]
JAVASCRIPT = """
function work(rows, ids, others) {{
  const out = [];
  let held = {start};
  let sizes = new Map();
  const alias = {alias};
  const grow = (value) => {grown}.push(value);
  for (const row of rows) {{
{body}
  }}
  return [out, held, ids, [...sizes]];
}}
"""


def program(dice, is_python):
    forms, extras = (PYTHON_FORMS, PYTHON_EXTRAS) if is_python else (JAVASCRIPT_FORMS, JAVASCRIPT_EXTRAS)
    defect, shape, operation, subject, core = dice.choice(forms)
    parts = [core, *dice.sample(extras, dice.choice([0, 1, 1, 2]))]
    dice.shuffle(parts)
    source = (PYTHON if is_python else JAVASCRIPT).format(
        start=dice.choice(["[]", "[]", "[]", "[1, 2]", "ids"]),
        alias=dice.choice(["[]", "[]", "[]", "ids", "held"]),
        grown=dice.choice(["out", "out", "out", "ids", "held"]),
        body=textwrap.indent("\n".join(parts), " " * (8 if is_python else 4)),
    )
    return Case("app.py" if is_python else "app.js", source, defect, shape, operation, subject)


def inputs(dice):
    def records():
        return [{"id": dice.randrange(5), "size": dice.randrange(5)} for _ in range(dice.randrange(7))]

    return [[records(), [dice.randrange(5) for _ in range(dice.randrange(7))], records()] for _ in range(60)]


def results(source, arguments, is_python):
    if is_python:
        attempt = "def attempt(given):\n try: return work(*given)\n except Exception as error: return type(error)\n"
        driver = f"{attempt}answer = repr([(attempt(given), given) for given in {arguments!r}])"
    else:
        attempt = "(given) => { try { return [work(...given), given]; } catch (error) { return error.name; } }"
        driver = f"answer = JSON.stringify({json.dumps(arguments)}.map({attempt}));"
    sandbox = (PythonSandbox if is_python else JavaScriptSandbox)(engines.build(), Budget(10**10))
    return sandbox.run(f"{source}\n{driver}", 10**10)


@pytest.mark.parametrize("is_python", [True, False], ids=["python", "javascript"])
def test_no_verified_fix_changes_a_result(is_python, tmp_path):
    verified, wrong = 0, []
    for seed in range(SEEDS):
        dice = random.Random(seed)
        case = program(dice, is_python)
        row = proved(case)
        if row.fix.verified:
            verified += 1
            arguments = inputs(dice)
            if results(case.source, arguments, is_python) != results(
                patched(case, row, tmp_path), arguments, is_python
            ):
                wrong.append(f"seed {seed}\n{case.source}{row.fix.patch}")
    assert not wrong, "\n".join(wrong)
    assert SEEDS // 5 <= verified < SEEDS  # Neither so strict that it shows nothing, nor blind.
    print(f"{verified} of {SEEDS} verified")
