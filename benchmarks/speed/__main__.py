"""Measures CPU time, wall time and peak memory: at start-up, on real clones, and as the input grows."""

import argparse
import os
import platform
import shutil
from pathlib import Path

from benchmarks.speed import clones, growth, startup


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("clones", nargs="*", type=Path, help="git work trees")
    parser.add_argument("--rules", type=Path, help="a file of Semgrep rules; without it, Semgrep is not run")
    parser.add_argument("--semgrep", default="semgrep", help="the program, if it is not on the PATH")
    parser.add_argument("--runs", type=int, default=3, help="runs of each scan, of which the least counts")
    parser.add_argument("--commits", type=int, default=20, help="commits to check in each clone")
    parser.add_argument("--growth", nargs="*", choices=growth.AXES, default=growth.AXES, help="all unless given")
    asked = parser.parse_args()
    if asked.runs < 1:
        parser.error("--runs must be at least 1")
    if asked.rules and not asked.rules.is_file():
        parser.error(f"{asked.rules}: no such file")
    for clone in (each for each in asked.clones if not (each / ".git").exists()):
        parser.error(f"{clone}: not the top of a git work tree")
    program = shutil.which(asked.semgrep)
    semgrep = clones.Semgrep(Path(program).absolute(), asked.rules.resolve()) if program and asked.rules else None

    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    if asked.clones and not semgrep:
        print(f"Semgrep is not run: {'it is not installed' if asked.rules else 'no rules were given'}")
    startup.start_up()
    for clone in map(Path.resolve, asked.clones):
        clones.whole_tree(clone, asked.runs, semgrep)
        clones.commits(clone, asked.commits, semgrep)
    if asked.growth:
        growth.growth(asked.growth, asked.runs)
    print(f"\nLoad average over the last five minutes: {os.getloadavg()[1]:.1f}")


main()
