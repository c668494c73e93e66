"""Patches of forms that once added a type error, under the real tsc and mypy."""

import subprocess

from tests.scanners.fixes.test_grades import fix_of, patched
from tests.scanners.fixes.test_property import MYPY, TSC
from tests.scanners.proof.harness import needs_tools

TYPES = """
    interface Desk { id: number; code: string; sitter: string | null; chairs: string[] }
    interface Person { name: string }
"""
TYPESCRIPT = {
    "an_empty_seed": """
        const plan: { codes?: Record<string, string> } = {};
        plan.codes = desks.reduce((all, desk) => {
          return { ...all, [desk.id]: desk.code.trim() };
        }, {});
        return plan;""",
    "a_test_that_narrows": """
        const shouted: string[] = [];
        for (const person of people) {
          for (const desk of desks) {
            if (desk.sitter === person.name) {
              shouted.push(desk.sitter.toUpperCase());
            }
          }
        }
        return shouted;""",
    "a_type_guard": """
        return people.map((person) => {
          const own = desks.filter((desk): desk is Desk & { sitter: string } => desk.sitter === person.name);
          return own.map((desk) => desk.sitter.length);
        });""",
    "a_readonly_variable": """
        let chairs: readonly string[] = [];
        for (const desk of desks) {
          chairs = [...chairs, ...desk.chairs];
        }
        return chairs;""",
    "a_readonly_fold": """
        return desks.reduce<ReadonlyArray<number>>((ids, desk) => [...ids, desk.id], []);""",
}
PYTHON = """
    from dataclasses import dataclass


    @dataclass
    class Desk:
        floor_id: int
        size: int


    def by_floor(floor_ids: list[int], desks: list[Desk]) -> list[list[Desk]]:
        floors = []
        for floor_id in floor_ids:
            own = [desk for desk in desks if desk.floor_id == floor_id]
            own.sort(key=lambda desk: desk.size)
            floors.append(own)
        return floors
"""


def assert_checks(checker, sources, folder):
    for path, source in sources.items():
        fix = fix_of({path: source})
        assert fix.verified, (path, fix)
        patched({path: source}, fix, folder)
    checked = subprocess.run([*checker, *sources], cwd=folder, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


@needs_tools
def test_patched_typescript_passes_strict_tsc(tmp_path):
    head = "    export function plan(people: Person[], desks: Desk[]) {"
    assert_checks(TSC, {f"{name}.ts": f"{TYPES}{head}{body}\n    }}\n" for name, body in TYPESCRIPT.items()}, tmp_path)


def test_patched_python_passes_strict_mypy(tmp_path):
    assert_checks(MYPY, {"plan.py": PYTHON}, tmp_path)
