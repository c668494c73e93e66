"""Reproduces the figures of docs/accuracy.md. CLONES is a folder of clones named owner+name.

python -m benchmarks.accuracy history MANIFEST CLONES [--lanes python,ts] [--assume-reachable]
python -m benchmarks.accuracy noise CLONES owner/name ... [--commits 50]
python -m benchmarks.accuracy sample TREE ... [--status unconfirmed] [--rows 40]
python -m benchmarks.accuracy apps FOLDER ...
"""

import argparse
from pathlib import Path

from benchmarks.accuracy import apps, history, reading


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

    noise = commands.add_parser("noise", help="check the last commits, and list the rows to be read")
    noise.add_argument("clones", type=Path)
    noise.add_argument("repositories", nargs="+")
    noise.add_argument("--commits", type=int, default=50)
    noise.set_defaults(run=lambda asked: reading.noise(asked.clones, asked.repositories, asked.commits))

    sample = commands.add_parser("sample", help="scan whole trees, and draw rows to be read")
    sample.add_argument("trees", type=Path, nargs="+")
    sample.add_argument("--status", default="finding")
    sample.add_argument("--rows", type=int, default=40)
    sample.set_defaults(run=lambda asked: reading.sample(asked.trees, asked.status, asked.rows))

    marked = commands.add_parser("apps", help="scan applications whose defects are marked @bad")
    marked.add_argument("folders", type=Path, nargs="+")
    marked.set_defaults(run=lambda asked: apps.score(asked.folders))

    asked = parser.parse_args()
    asked.run(asked)


main()
