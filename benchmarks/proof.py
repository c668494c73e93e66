"""Scans folders, and reports how many rows were counted, patched and given a test, and each proof's processor time.

python -m benchmarks.proof FOLDER... [--assume-reachable]
"""

import argparse
import statistics
import time
from pathlib import Path

from bot.sources.folder import plain_folder
from scanners.engine import scan
from scanners.options import Options
from scanners.proof import engines


def measure(folder, options):
    """The shown rows, and the seconds that each one's proof took."""
    clock, seconds = [time.process_time()], []

    def progress(stage, done, total):
        clock.append(time.process_time())
        if stage == "Proving" and done:
            seconds.append(clock[-1] - clock[-2])

    return scan(plain_folder(folder), options, progress).shown, seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--assume-reachable", action="store_true")
    asked = parser.parse_args()
    engines.build()
    for folder in asked.folders:
        rows, seconds = measure(folder, Options(assume_reachable=asked.assume_reachable))
        tried = [pair for pair in zip(rows, seconds, strict=False) if "budget is spent" not in pair[0].proof.text]
        counted = sum(row.proof.kind == "counted" and not row.proof.conditional for row in rows)
        times = [each for _, each in tried] or [0]
        print(
            f"{folder.name}: {len(rows)} rows, {len(tried)} within the budget, {counted} counted, "
            f"{sum(row.fix.verified for row in rows)} safe fixes, {sum(bool(row.fix.check) for row in rows)} unsafe, "
            f"{sum(bool(row.proof.test) for row in rows)} tests; "
            f"median {statistics.median(times):.2f} s, longest {max(times):.1f} s, in all {sum(seconds):.0f} s"
        )


if __name__ == "__main__":
    main()
