"""Measures CPU time, wall time and peak memory: at start-up, on real clones, and as the input grows."""

import argparse
import os
import platform
from pathlib import Path

from benchmarks.speed import clones, growth, startup


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, help="git work trees")
    parser.add_argument("--against", metavar="PROGRAM", help="another build's command, to compare checks with")
    parser.add_argument("--runs", type=int, default=3, help="runs of each scan, of which the least counts")
    parser.add_argument("--commits", type=int, default=20, help="commits to check in each clone")
    parser.add_argument("--growth", nargs="*", choices=growth.AXES, default=growth.AXES, help="all unless given")
    asked = parser.parse_args()
    if min(asked.runs, asked.commits) < 1:
        parser.error("--runs and --commits must be at least 1")
    for clone in (each for each in asked.clones if not (each / ".git").exists()):
        parser.error(f"{clone}: not the top of a git work tree")

    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    startup.start_up()
    for clone in map(Path.resolve, asked.clones):
        clones.whole_tree(clone, asked.runs)
        clones.commits(clone, asked.commits, asked.against)
    if asked.growth:
        growth.growth(asked.growth, asked.runs)
    print(f"\nLoad average over the last five minutes: {os.getloadavg()[1]:.1f}")


main()
