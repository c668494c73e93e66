"""Judges the database pack on generated applications, and prints each disagreement with its code."""

import argparse
import sys
import tempfile
from collections import Counter
from pathlib import Path

from tests.judge.judging import APPLICATIONS, judge

parser = argparse.ArgumentParser(prog="python -m tests.judge", description=__doc__)
parser.add_argument("seeds", type=int, nargs="+")
parser.add_argument("--orm", choices=APPLICATIONS, action="append", help="all if not given")
parser.add_argument("--endpoints", type=int, default=50, help="in each application")
asked = parser.parse_args()
tally, faults = Counter(), 0
for orm in asked.orm or APPLICATIONS:
    for seed in asked.seeds:
        with tempfile.TemporaryDirectory() as folder:
            judgement = judge(orm, seed, asked.endpoints, Path(folder))
        print(*(f"{each}\n" for each in judgement.faults), sep="\n", end="")
        tally, faults = tally + judgement.tally, faults + len(judgement.faults)
print(*(f"{count:>5}  {what}" for what, count in tally.most_common()), f"{faults:>5}  disagreements", sep="\n")
sys.exit(bool(faults))
