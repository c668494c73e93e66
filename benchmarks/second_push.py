"""Times a pull request's later pushes, from webhook to completed check, on a local clone's last commits.

python -m benchmarks.second_push CLONE [--head REVISION] [--pushes 10]
"""

import argparse
import os
import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from tests.standin.bots import Process, wait_until
from tests.standin.git import Git
from tests.standin.server import StandIn


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--head", default="HEAD")
    parser.add_argument("--pushes", type=int, default=10)
    asked = parser.parse_args()
    git = Git(asked.clone)
    commits = git.run("rev-list", "--first-parent", f"-{asked.pushes + 2}", asked.head).decode().split()[::-1]
    with tempfile.TemporaryDirectory() as folder, StandIn(Path(folder, "github")) as github:
        repo = github.repository(git=git, main=commits[0])
        with Process(github, Path(folder, "server")) as server:
            results = [push(github, server, repo, *pair) for pair in pairwise(commits)]
    seconds, requests, tarballs = zip(*results[1:], strict=True)
    print(f"later pushes: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s, ", end="")
    print(f"at most {max(requests)} requests, {sum(tarballs)} tarballs; load average {os.getloadavg()[0]:.1f}")


def push(github, server, repo, base, head):
    """Each commit is a pull request's new head. The first finds the cache cold."""
    pull = repo.open_pull(head_sha=head)
    pull.base_sha = base
    pull.files(), repo.git.tree(head, True), repo.git.tree(base, True)  # The stand-in's own work is not timed.
    github.requests.clear()
    started = time.perf_counter()
    github.deliver(pull.event("synchronize"))
    wait_until(lambda: pull.runs and pull.runs[0].conclusion, 900, pause=0.005)
    seconds = time.perf_counter() - started
    wait_until(lambda: len(server.logged("job done")) == 2 * len(repo.pulls))
    requests, tarballs = len(github.requests), len(github.calls("tarball"))
    files = f"{len(pull.files()):3} files"
    print(f"{head[:8]} {files} {seconds:6.2f} s {requests:3} requests {tarballs} tarballs  {pull.runs[0].title[:40]}")
    return seconds, requests, tarballs


if __name__ == "__main__":
    main()
