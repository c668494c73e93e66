"""Reproduces the figures of docs/triage.md and docs/intent.md. CLONES is a folder of clones named owner+name.

python -m benchmarks.triage answers CLONES [MANIFEST]
python -m benchmarks.triage titles CLONES [MANIFEST]
python -m benchmarks.triage intent CLONES [MANIFEST] [--functions 10] [--seed 1]
python -m benchmarks.triage sample CLONES owner/name >> MANIFEST

The manifests named earlier-* hold other applications, on which the code was tuned.
"""

import argparse
from pathlib import Path

from benchmarks.triage import answers, intent, titles
from benchmarks.triage.clones import Clones, cases_in


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True)

    def command(name, purpose, run, manifest=None):
        added = commands.add_parser(name, help=purpose)
        added.add_argument("clones", type=Clones)
        if manifest:
            added.add_argument("cases", type=cases_in, nargs="?", default=str(Path(__file__).with_name(manifest)))
        added.set_defaults(run=run)
        return added

    command("answers", "put the questions to `investigate`", answers.score, "answers.jsonl")
    command("titles", "score each title at the commit before its fix", titles.score, "titles.jsonl")
    reports = command("intent", "print the reports on a sample of functions", intent.show, "answers.jsonl")
    reports.add_argument("--functions", type=int, default=10, help="for each repository")
    reports.add_argument("--seed", type=int, default=1)
    command("sample", "choose the titles of a repository", titles.choose).add_argument("repository")
    asked = vars(parser.parse_args())
    asked.pop("run")(**asked)


main()
