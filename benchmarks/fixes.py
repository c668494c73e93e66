"""Reproduces the figures of docs/proof.md on fixes and tests. All scans assume that the code is reached.

python -m benchmarks.fixes export benchmarks/fixes.jsonl CLONES INTO    the manifest's projects, as folders
python -m benchmarks.fixes checks FOLDER "pytest -q" "mypy ."           each command, before and after --fix
python -m benchmarks.fixes tests FOLDER... [--python P] [--vitest V]    each offered test, before and after its patch

`checks` and `tests` run the folder's own code, with the dependencies that you installed for it, and no sandbox.
They change files in it, and put them back.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from benchmarks.accuracy.product import COMMAND, SHOWN, clone_of, share

VITEST = Path(__file__).parents[1] / "tests/tools/node_modules/.bin/vitest"
FAILED_ASSERTION = re.compile(r"(?m)^E +(?:AssertionError|assert )|AssertionError: expected")


def scanned(folder, *flags):
    done = subprocess.run([COMMAND, "scan", folder, "--assume-reachable", "--jobs", "1", *flags], capture_output=True)
    if done.returncode > 1:
        sys.exit(done.stderr.decode())
    return done.stdout


@contextmanager
def applied(patch, folder):
    subprocess.run(["patch", "-p1", "--quiet", "--binary"], input=patch, cwd=folder, check=True)
    try:
        yield
    finally:
        subprocess.run(["patch", "-p1", "--quiet", "--binary", "--reverse"], input=patch, cwd=folder, check=True)


def run(command, folder):
    """Its exit status and all that it printed."""
    environment = os.environ | {"NO_COLOR": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": f".{os.pathsep}src"}
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def export(asked):
    for project in map(json.loads, asked.manifest.read_text("utf-8").splitlines()):
        folder, clone = asked.into / project["repo"].partition("/")[2], clone_of(asked.clones, project["repo"])
        folder.mkdir(parents=True)
        archive = subprocess.check_output(["git", "-C", clone, "archive", project["commit"]])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)


def checks(asked):
    """Prints the patch, to be read, and the end of what each command says without and with it."""
    patch = asked.patch.read_bytes() if asked.patch else scanned(asked.folder, "--diff")
    print(patch.decode() or "No safe fix.")
    for command in asked.commands if patch else ():
        before = run(command, asked.folder)
        with applied(patch, asked.folder):
            after = run(command, asked.folder)
        for name, (status, output) in (("before", before), ("after", after)):
            print(f"$ {command}  # {name}: exit {status}", *output.splitlines()[-asked.lines :], sep="\n", flush=True)


def tests(asked):
    total = Counter()
    for folder in asked.folders:
        rows = [row for row in json.loads(scanned(folder, "--format", "json"))["rows"] if row["status"] in SHOWN]
        total["rows"] += len(rows)
        for row in (each for each in rows if each["proof"]["test"]):
            outcomes = list(outcomes_of(row, folder, asked))
            is_right = outcomes == ["fails", "passes"][: len(outcomes)]
            total.update(["patched", "right"][: 1 + is_right] if outcomes[1:] else ["alone", "fails"][: 1 + is_right])
            print(f"{folder.name}/{row['path']}:{row['line']} {row['class']}: {', then '.join(outcomes)}", flush=True)
    print(
        f"{total['rows']} rows. With a patch, tests that fail and then pass: {share(total['right'], total['patched'])}"
    )
    print(f"Without one, tests that fail: {share(total['fails'], total['alone'])}")


def outcomes_of(row, folder, asked):
    """What the row's test does on the code as it is, and then with the patch if there is one."""
    is_python = row["path"].endswith(".py")
    test = Path("test_offered.py") if is_python else Path(row["path"]).with_name("offered.test.ts")
    command = f"{asked.python} -m pytest -q -p no:cacheprovider {test}" if is_python else f"{asked.vitest} run {test}"

    def outcome():
        status, output = run(command, folder)
        return "passes" if status == 0 else "fails" if FAILED_ASSERTION.search(output) else f"breaks\n{output[-500:]}"

    (folder / test).write_text(row["proof"]["test"], "utf-8")
    try:
        yield outcome()
        if row["fix"]["patch"]:
            with applied(row["fix"]["patch"].encode(), folder):
                yield outcome()
    finally:
        (folder / test).unlink()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)

    exporting = commands.add_parser("export", help="write the manifest's projects into a folder")
    for name in ("manifest", "clones", "into"):
        exporting.add_argument(name, type=Path)
    exporting.set_defaults(run=export)

    checking = commands.add_parser("checks", help="run a project's own checks without and with the safe fixes")
    checking.add_argument("folder", type=Path)
    checking.add_argument("commands", nargs="*")
    checking.add_argument("--patch", type=Path, help="what an earlier `scan --diff` printed")
    checking.add_argument("--lines", type=int, default=6, help="how much of each command's output to print")
    checking.set_defaults(run=checks)

    testing = commands.add_parser("tests", help="run each offered test without and with its patch")
    testing.add_argument("folders", type=Path, nargs="+")
    testing.add_argument("--python", default=sys.executable)
    testing.add_argument("--vitest", default=VITEST)
    testing.set_defaults(run=tests)

    asked = parser.parse_args()
    asked.run(asked)


if __name__ == "__main__":
    main()
