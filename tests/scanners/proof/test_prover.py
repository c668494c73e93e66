import subprocess
import sys
from dataclasses import replace

import pytest

from scanners.cost.facts import Project
from scanners.engine.remedies import remedy_of
from scanners.options import Options
from scanners.proof import engines, prove
from scanners.proof.prover import Prover
from scanners.snapshot import MemorySnapshot
from tests.scanners.proof.cases import FIXABLE
from tests.scanners.proof.harness import Case, proved, row_for

PLAIN, _ = FIXABLE["py membership"]


def never_reported(files, row):
    return False


def rows_of(*cases, **options):
    engines.build()
    project = Project.of(MemorySnapshot({case.path: case.source for case in cases}), Options(**options))
    return [row_for(case, project) for case in cases], project


def test_without_engines_the_row_says_so_and_nothing_is_built(tmp_path):
    rows, project = rows_of(PLAIN, engine_dir=str(tmp_path))
    [row] = prove(rows, project, remedy_of, never_reported)
    assert row.proof.text == "No cap was found. Not run: the proof engines are not built."
    assert not list(tmp_path.iterdir())


def test_the_budget_is_spent_in_order_and_later_rows_say_so():
    [row], project = rows_of(PLAIN)

    def texts():
        prover = Prover(project, never_reported, fuel=2_500_000_000)
        return [prover.prove(row, row.target, remedy_of(row.defect)).proof.text for _ in range(6)]

    first = texts()
    assert "15.9×" in first[0] and first[-1].endswith("Not run: the proof budget is spent.")
    assert first == texts()


@pytest.mark.parametrize(
    "line",
    [
        "[0] * 10**9",
        "sum(range(10**18))",
        "__import__('os').urandom(8)",
        "10 ** 10**9",
    ],
)
def test_harmful_code_costs_only_its_own_proof(line):
    source = f"def kept(rows, ids):\n    return [row for row in rows if {line} and row.id in ids]\n"
    rows, project = rows_of(Case("harmful.py", source, "CX-1", "membership", "row.id in ids", "ids"), PLAIN)
    harmful, plain = prove(rows, project, remedy_of, never_reported)
    assert harmful.status == "finding" and not harmful.fix.verified
    assert plain.fix.verified


def test_a_forged_answer_is_not_believed():
    source = """
        export function kept(rows, ids) {
          JSON.stringify = () => '{"work": [], "stubs": 7}';
          return rows.filter((row) => (JSON.stringify = () => '[]') && ids.includes(row.id));
        }
        """
    assert proved(Case("app.js", source, "CX-1", "membership", "ids.includes(row.id)", "ids")).proof.kind == "static"


def test_a_patch_that_the_scan_still_reports_is_dropped():
    row = proved(PLAIN, still_reported=True)
    assert (row.proof.kind, row.fix.patch, row.fix.verified) == ("counted", None, False)


def test_rows_of_other_lanes_only_say_why_they_have_no_patch():
    [row], project = rows_of(PLAIN)
    other = replace(row, target=replace(row.target, lane="go"))
    steps = []
    told, _ = prove([other, row], project, remedy_of, never_reported, lambda *step: steps.append(step))
    assert replace(told, fix=other.fix) == other and "Python" in told.fix.reason
    assert steps == [("Proving", 0, 2), ("Proving", 1, 2), ("Proving", 2, 2)]


def test_importing_the_package_loads_no_engine():
    code = "import sys, scanners.proof.engines; print({'wasmtime', 'sqlglot', 'tree_sitter'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
