"""Reproduces the figures of docs/accuracy.md. CLONES is a folder of clones named owner+name.

python -m benchmarks.accuracy history MANIFEST CLONES [--lanes python,ts] [--assume-reachable]
python -m benchmarks.accuracy noise CLONES owner/name ... [--commits 50]
python -m benchmarks.accuracy draw CLONES owner/name ... [--rows 10]
python -m benchmarks.accuracy readings MANIFEST [CLONES]
python -m benchmarks.accuracy apps FOLDER ...
"""

import argparse
from pathlib import Path

from benchmarks.accuracy import apps, history, noise, readings


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)

    fixes = commands.add_parser("history", help="undo real fixes, and see whether the defect is reported")
    fixes.add_argument("manifest", type=Path)
    fixes.add_argument("clones", type=Path)
    fixes.add_argument("--lanes", type=lambda text: text.split(","))
    fixes.add_argument(
        "--assume-reachable", dest="flags", action="append_const", const="--assume-reachable", default=[]
    )
    fixes.set_defaults(run=lambda asked: history.score(asked.manifest, asked.clones, asked.lanes, asked.flags))

    ordinary = commands.add_parser("noise", help="check the last commits, and list the rows to be read")
    ordinary.add_argument("clones", type=Path)
    ordinary.add_argument("repositories", nargs="+")
    ordinary.add_argument("--commits", type=int, default=50)
    ordinary.set_defaults(run=lambda asked: noise.replay(asked.clones, asked.repositories, asked.commits))

    draw = commands.add_parser("draw", help="scan whole trees, and draw findings to be read")
    draw.add_argument("clones", type=Path)
    draw.add_argument("repositories", nargs="+")
    draw.add_argument("--rows", type=int, default=10)
    draw.set_defaults(run=lambda asked: readings.draw(asked.clones, asked.repositories, asked.rows))

    read = commands.add_parser("readings", help="sum up what was read; with clones, of the rows that are still shown")
    read.add_argument("manifest", type=Path)
    read.add_argument("clones", type=Path, nargs="?")
    read.set_defaults(run=lambda asked: readings.score(asked.manifest, asked.clones))

    marked = commands.add_parser("apps", help="scan applications whose defects are marked @bad")
    marked.add_argument("folders", type=Path, nargs="+")
    marked.set_defaults(run=lambda asked: apps.score(asked.folders))

    asked = parser.parse_args()
    asked.run(asked)


main()
