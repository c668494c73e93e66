"""Work stays behind whatever may keep it from raising, and is moved past guards that cannot matter."""

import pytest

from scanners.fixes.guards import GUARDED
from tests.scanners.proof.harness import Case, proved

SORT = 'sorted(rows, key=lambda r: r["score"])'
JOIN = '[r for r in rows if r["user_id"] == user.id]'
SOME = "rows.some((r) => r.user.id === user.id)"
FORMS = {
    SORT: ("CX-4", "rebuild", "rows"),
    "sum(rows)": ("CX-4", "rebuild", "rows"),
    "new Set(ids)": ("CX-4", "rebuild", "ids"),
    JOIN: ("CX-5", "filter", "rows"),
    SOME: ("CX-1", "search", "rows"),
    "user.id in ids": ("CX-1", "membership", "ids"),
    "page.ids.includes(user.id)": ("CX-1", "membership", "page.ids"),
}


def case(path, source):
    operation = next(each for each in FORMS if each in source)
    defect, shape, subject = FORMS[operation]
    return Case(path, source, defect, shape, operation, subject)


def python(body, before="pass"):
    parameters = "users, rows, flag" + ", ids" * ("ids =" not in before)
    head = f"def work({parameters}):\n    out = []\n    {before}\n    for user in users:\n"
    return case("app.py", head + "".join(f"        {line}\n" for line in body.splitlines()) + "    return out\n")


def javascript(result):
    return case("app.js", f"export function work(users, rows, page, ids, flag) {{\n  return {result};\n}}\n")


WAITING = {
    "a flag around a sort": python(f"if flag:\n    out.append({SORT}[:3])"),
    "a varying test around a sort": python(f"if user.ranked:\n    out.append({SORT}[:3])"),
    "a guard clause before a total": python("if not user.share:\n    continue\nout.append(sum(rows))"),
    "a guard clause in a with": python(
        "with lock:\n    if not user.share:\n        continue\n    out.append(sum(rows))"
    ),
    "an assertion": python("assert user.share\nout.append(sum(rows))"),
    "a handler": python("try:\n    out.append(sum(rows))\nexcept TypeError:\n    pass"),
    "suppress": python("with suppress(TypeError):\n    out.append(sum(rows))", "from contextlib import suppress"),
}

PROTECTED = {
    "a conditional expression": python("out.append(sum(rows) if user.share else 0)"),
    "a test around a join": python(f"if user.active:\n    out.append({JOIN})"),
    "a break before a join": python(f"if user.last:\n    break\nout.append({JOIN})"),
    "a flag before a lookup": python("if user.active and flag and user.id in ids:\n    out.append(user)"),
    "a flag under another name": python("on = flag\nif on and user.id in ids:\n    out.append(user)"),
    "a list made under the same flag": python(
        "if flag and user.id in ids:\n    out.append(user)",
        "if flag:\n        ids = list(rows)",
    ),
    "a field before a nested key": javascript(f"users.filter((user) => user.managerId && {SOME})"),
    "an early return": javascript(
        f"users.filter((user) => {{\n    if (!user.id) return false;\n    return {SOME};\n  }})"
    ),
    "a test of the list's owner": javascript(
        "users.filter((user) => page.kind === user.kind && page.ids.includes(user.id))"
    ),
    "an optional loop": javascript("page?.users.filter((user) => page.ids.includes(user.id))"),
}

HARMLESS = {
    "a varying test before a lookup": python("if user.active and user.id in ids:\n    out.append(user)"),
    "a flag before a list made here": python("if flag and user.id in ids:\n    out.append(user)", "ids = list(rows)"),
    "a guard after the work": python(f"found = {JOIN}\nif not found:\n    continue\nout.append(found)"),
    "an inner loop's break": python(f"for tag in user.tags:\n    if tag:\n        break\nout.append({JOIN})"),
    "a varying test before a copy": javascript("users.filter((user) => user.active && new Set(ids).has(user.id))"),
    "a test after the search": python(f"if {JOIN} and user.active:\n    out.append(user)"),
}


@pytest.mark.parametrize("name", PROTECTED)
def test_guarded_work_is_not_moved_and_the_advice_says_why(name):
    fix = proved(PROTECTED[name]).fix
    assert (fix.patch, fix.reason) == (None, GUARDED)


@pytest.mark.parametrize("name", WAITING)
def test_guarded_work_that_is_a_statement_is_done_on_first_use(name):
    fix = proved(WAITING[name]).fix
    assert fix.verified and fix.text.endswith("on first use.")


@pytest.mark.parametrize("name", HARMLESS)
def test_a_guard_that_protects_nothing_leaves_the_fix(name):
    row = proved(HARMLESS[name])
    assert row.fix.verified, (row.proof.text, row.fix.text)


def test_an_index_that_reads_through_a_field_of_unknown_type_is_unsafe():
    """The search stops before a later `{user: null}`, and the set does not."""
    fix = proved(javascript(f"users.filter((user) => {SOME})")).fix
    assert (fix.verified, fix.check) == (False, "Check that `r.user` is never null or undefined.")
