"""Measures the product on a real repository, beside a bare parse and Semgrep."""

import os
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.measure import Cost, against, heading, measure, product, show
from bot.sources import comparison
from bot.sources.folder import work_tree
from bot.sources.git import Git
from scanners.index.scope import Scope, is_generated
from scanners.lanes import EXTENSIONS, lane_name
from scanners.options import Options
from scanners.snapshot import Unreadable


@dataclass(frozen=True)
class Semgrep:
    program: Path
    rules: Path

    def scan(self, files):
        """Scans copies in one folder, since it is slow with many arguments. All use of the network is turned off."""
        env = os.environ | {"PATH": f"{self.program.parent}{os.pathsep}{os.environ['PATH']}"}
        flags = ("--metrics=off", "--disable-version-check", "--quiet", "--json", "--no-git-ignore", "--jobs=1")
        with tempfile.TemporaryDirectory() as folder:
            for position, (path, source) in enumerate(files):
                Path(folder, f"{position}-{Path(path).name}").write_bytes(source)
            return measure(self.program, "scan", "--config", self.rules, *flags, folder, env=env)


def whole_tree(clone, runs, semgrep):
    snapshot = work_tree(Git.around(clone))
    lines = {clone / path: source.count(b"\n") for path, source in _production(snapshot, snapshot.paths())}
    heading(f"{clone.name}: {len(lines):,} production files, {sum(lines.values()):,} lines")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listing:
        print(*lines, sep="\n", file=listing, flush=True)
        floor = measure(sys.executable, "-m", "benchmarks.speed.floor", listing.name, runs=runs)
    show("floor: a bare parse", floor)
    one, two = (product("scan", clone, "--no-proof", "--jobs", jobs, runs=runs) for jobs in "12")
    ratio, gain = one.cpu / floor.cpu, one.wall / two.wall
    is_met = ratio <= 4 and one.megabytes < 400
    show("scan, one process", one, f"{ratio:.1f}× the floor's CPU {against('4×, 400 MB', is_met)}")
    show("scan, two processes", two, f"{gain:.2f}× faster {against('1.6×', gain >= 1.6)}")
    if semgrep:
        theirs = semgrep.scan(_production(snapshot, snapshot.paths()))
        show("Semgrep", theirs, f"{theirs.cpu / floor.cpu:.1f}× the floor's CPU")


def commits(clone, count, semgrep):
    """Each of the latest commits that changed production code, checked in a new process."""
    git, ours, theirs = Git.around(clone), [], []
    sources = [f":(glob)**/*.{ending}" for endings in EXTENSIONS.values() for ending in endings]
    listed = git.text("--no-literal-pathspecs", "rev-list", "--first-parent", "--min-parents=1", "HEAD", "--", *sources)
    for commit in listed.split():
        if len(ours) == count:
            break
        change = comparison.compare(git, f"{commit}^!")
        if files := list(_production(change.head, [each.path for each in change.changes if each.path])):
            ours.append(product("check", f"{commit}^!", "--repo", clone, "--no-proof"))
            theirs += [semgrep.scan(files)] if semgrep else []
    if ours:
        show(f"check, median of {len(ours)} commits", _median(ours))
        show("check, the slowest", max(ours))
    if theirs:
        cpu, wall = (_median(ours)[each] / _median(theirs)[each] for each in (0, 1))
        remark = f"check takes {cpu:.2f} of its CPU, {wall:.2f} of its wall {against('0.20', max(cpu, wall) <= 0.2)}"
        show("Semgrep on the changed files, median", _median(theirs), remark)


def _production(snapshot, paths):
    scope = Scope(snapshot, Options())
    for path in (each for each in paths if lane_name(each) and scope.is_production(each)):
        try:
            source = snapshot.read(path)
        except Unreadable:
            continue
        if not is_generated(source):
            yield path, source


def _median(costs):
    return Cost(*map(statistics.median, zip(*costs, strict=True)))
