"""Measures the product on a real repository, beside a bare parse and another build."""

import statistics
import sys
import tempfile
from itertools import islice

from benchmarks.speed.measure import Cost, heading, measure, product, show
from bot.sources import comparison
from bot.sources.folder import work_tree
from bot.sources.git import Git
from scanners.index.scope import Scope, is_generated
from scanners.lanes import EXTENSIONS, lane_name
from scanners.options import Options
from scanners.snapshot import Unreadable


def whole_tree(clone, runs):
    snapshot = work_tree(Git.around(clone))
    lines = {clone / path: source.count(b"\n") for path, source in _production(snapshot, snapshot.paths())}
    heading(f"{clone.name}: {len(lines):,} production files, {sum(lines.values()):,} lines")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8") as listing:
        print(*lines, sep="\n", file=listing, flush=True)
        floor = measure(sys.executable, "-m", "benchmarks.speed.floor", listing.name, runs=runs)
    show("floor: a bare parse", floor)
    one, two = (product("scan", clone, "--no-proof", "--jobs", jobs, runs=runs) for jobs in "12")
    ratio, gain = one.cpu / floor.cpu, one.wall / two.wall
    show("scan, one process", one, f"{ratio:.1f}× the floor's CPU")
    show("scan, two processes", two, f"{gain:.2f}× faster")


def commits(clone, count, other):
    """The latest commits that changed production code, oldest first. The cache knows only those before each."""
    ours, cold, theirs = [], [], []
    with tempfile.TemporaryDirectory() as cache:
        for commit in reversed(list(islice(_changing_production(Git.around(clone)), count + 1))):
            arguments = ("check", f"{commit}^!", "--repo", clone, "--no-proof", "--jobs", "1")
            ours.append(product(*arguments, cache=cache))
            cold.append(product(*arguments))
            theirs += [product(*arguments, command=[other])] if other else []
    warm = _median(ours[1:])
    show(f"check, warm, median of {len(ours) - 1} commits", warm)
    show("check, warm, the slowest", max(ours[1:]))
    show("check, with no cache, median", _median(cold[1:]))
    if theirs:
        median = _median(theirs[1:])
        show("check by the other build, median", median, f"a warm check takes {warm.cpu / median.cpu:.2f} of its CPU")


def _changing_production(git):
    sources = [f":(glob)**/*.{ending}" for endings in EXTENSIONS.values() for ending in endings]
    listed = git.text("--no-literal-pathspecs", "rev-list", "--first-parent", "--min-parents=1", "HEAD", "--", *sources)
    for commit in listed.split():
        change = comparison.compare(git, f"{commit}^!")
        if any(_production(change.head, [each.path for each in change.changes if each.path])):
            yield commit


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
