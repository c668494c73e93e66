"""Sends pull requests to the real server at a steady rate, breaks things meanwhile, and counts what was posted.

A process is killed twice, every DATA_DIR fills up, and PostgreSQL goes away. Two minutes later, all must be in order.

python -m benchmarks.load                                     SQLite: one process, killed and restarted
TEST_DATABASE_URL=postgresql://… python -m benchmarks.load    PostgreSQL: `serve` and two workers, killed in turn
"""

import argparse
import asyncio
import math
import multiprocessing
import os
import re
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import aiohttp

from tests.demo import sample
from tests.standin import databases
from tests.standin.bots import Process
from tests.standin.deliveries import Attempt, signed
from tests.standin.disks import Disk
from tests.standin.server import StandIn

INSTALLATIONS = 20
SLOW_EVERY = 10  # One pull request in ten has a finding, with a proof, a suggestion and a linked issue.
HARMLESS = "def labels{}():\n    return [name.title() for name in ('a', 'b')]\n"
KILL_AT = (0.4, 1.2)  # As shares of the time that sending takes.
FULL_DISK_AT, FULL_DISK_SECONDS = 0.7, 10  # As a share of the pull requests that are done.
OUTAGE_AT, OUTAGE_SECONDS = 0.85, 5
SETTLING_SECONDS = 120
RECOVERIES = ("job retried", "job revived", "job abandoned", "reconciled")
PATIENCE = 150  # Seconds without progress; a dead worker's jobs should be taken over sooner.


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--deliveries", type=int, default=1000)
    parser.add_argument("--rate", type=float, default=50, help="deliveries a second")
    asked = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        github = stack.enter_context(StandIn(folder / "github"))
        pulls = open_pulls(github, asked.deliveries)
        settings = {"DATABASE_URL": stack.enter_context(databases.new_database())} if databases.SERVER_URL else {}
        commands = ["serve", "worker", "worker"] if settings else ["serve"]
        disks = [stack.enter_context(Disk(folder / str(n) / "data", 64)) for n in range(len(commands))]
        processes = [
            stack.enter_context(Process(github, folder / str(n), command, disks[n], **settings))
            for n, command in enumerate(commands)
        ]
        started, memory = time.monotonic(), {}
        wait_for = partial(watch, pulls, processes[-1], memory)
        first_tries = send_while_killing(github, pulls, asked.rate, processes[1:] or processes * 2)
        wait_for(FULL_DISK_AT)
        keep_full(disks)
        if settings:
            wait_for(OUTAGE_AT)
            with databases.outage(settings["DATABASE_URL"]):
                time.sleep(OUTAGE_SECONDS)
        mended = time.monotonic()
        wait_for(1, mended + SETTLING_SECONDS)
        ended = time.monotonic()
        time.sleep(max(0, mended + SETTLING_SECONDS - ended))  # A double may yet show.
        print("PostgreSQL, serve and two workers" if settings else "SQLite, one process")
        print(f"ended after {ended - started:.0f} s, {ended - mended:.0f} s after the last fault")
        print(f"load average {os.getloadavg()[1]:.1f}")
        counts = {line: sum(len(each.logged(line)) for each in processes) for line in RECOVERIES}
        print("logged:", ", ".join(f"{line} {count}" for line, count in counts.items()))
        sys.exit(0 if report(github, pulls, first_tries, memory) else 1)


def open_pulls(github, total):
    """The installations share one git repository, and so each round's head commit."""
    first = github.repository(sample.BASE, "team0/club")
    base = first.branches["main"]
    others = [github.repository(None, f"team{n}/club", n + 1, first.git, base) for n in range(1, INSTALLATIONS)]
    pulls = []
    for turn in range(-(-total // INSTALLATIONS)):
        change = {"club/labels.py": HARMLESS.format(turn)}
        harmless, slow = first.git.commit(base, change), first.git.commit(base, change | sample.CHANGE)
        for place, repo in enumerate([first, *others]):
            if (turn + place) % SLOW_EVERY:
                pulls.append(repo.open_pull(head_sha=harmless))
            else:
                issue = repo.open_issue(*sample.ISSUE)
                pulls.append(repo.open_pull(head_sha=slow, linked=[issue]))
    return pulls[:total]


def send_while_killing(github, pulls, rate, victims):
    """The sender is a process of its own, so that the stand-in's work does not count as the server's delay."""
    events = [pull.event("opened") for pull in pulls]
    context = multiprocessing.get_context("spawn")
    answers, sending = context.Queue(), context.Event()
    requests = [signed(event, github.secret) for event in events]
    sender = context.Process(target=send, args=(github.webhook_url, requests, rate, answers, sending))
    sender.start()
    sending.wait()
    killer = threading.Thread(target=kill_in_turn, args=(victims, len(events) / rate))
    killer.start()
    tries = []
    for _ in events:
        index, status, seconds = answers.get()
        tries.append(Attempt(events[index], status, seconds))
        github.attempts.append(tries[-1])
    sender.join()
    killer.join()
    return tries


def kill_in_turn(victims, duration):
    started = time.monotonic()
    for victim, share in zip(victims, KILL_AT, strict=True):
        time.sleep(max(0, started + share * duration - time.monotonic()))
        victim.kill()
        victim.start()


def send(url, requests, rate, answers, sending):
    """A delay counts from when the delivery was due, so a slow answer cannot hide the ones behind it."""

    async def one(session, index, due):
        await asyncio.sleep(due - time.monotonic())
        headers, body = requests[index]
        try:
            async with session.post(url, headers=headers, data=body) as response:
                status = response.status
        except (aiohttp.ClientError, TimeoutError):
            status = 0
        answers.put((index, status, time.monotonic() - due))

    async def every():
        connector = aiohttp.TCPConnector(force_close=True, limit=0)
        async with aiohttp.ClientSession(connector=connector, timeout=aiohttp.ClientTimeout(total=10)) as session:
            sending.set()
            start = time.monotonic() + 0.2
            await asyncio.gather(*(one(session, index, start + index / rate) for index in range(len(requests))))

    asyncio.run(every())


def runs_of(pull):
    return [run for run in pull.runs if run.external_id.startswith(f"pull:{pull.number}:")]


def is_done(pull):
    """A check that ended as blocked counts as lost."""
    is_checked = any(run.conclusion and not run.title.startswith("Blocked") for run in runs_of(pull))
    return is_checked and all(issue.comments for issue in pull.linked)


def keep_full(disks):
    """The App empties its cache to make room, which is taken too."""
    with ExitStack() as stack:
        fills = [stack.enter_context(disk.full()) for disk in disks]
        until = time.monotonic() + FULL_DISK_SECONDS
        while time.monotonic() < until:
            time.sleep(0.02)
            for fill in fills:
                fill()


def watch(pulls, process, memory, share, deadline=math.inf):
    """Waits until this share is done. Records the process's resident megabytes, by how many pull requests were."""
    progressed = time.monotonic()
    while max(memory, default=0) < share * len(pulls) and time.monotonic() < min(progressed + PATIENCE, deadline):
        time.sleep(2)
        done = sum(map(is_done, pulls))
        progressed = progressed if done in memory else time.monotonic()
        memory[done] = float(re.search(r"^process_resident_memory_bytes (\S+)", process.get("/metrics"), re.M)[1]) / 1e6


def report(github, pulls, first_tries, memory):
    answered = sorted(each.seconds * 1000 for each in first_tries if each.status == 202)
    acknowledged = {each.event.delivery for each in github.attempts if each.status == 202}
    median, high = (answered[int(len(answered) * share)] for share in (0.5, 0.99))
    lost, doubled = len(pulls) - sum(map(is_done, pulls)), sum(map(is_doubled, pulls))
    samples = list(memory.items())
    quarters = dict(samples[(len(samples) - 1) * step // 4] for step in range(5))
    print(f"acknowledged: {len(acknowledged)} of {len(pulls)}, {len(answered)} at the first try")
    print(f"delay: median {median:.0f} ms, 99th percentile {high:.0f} ms, longest {answered[-1]:.0f} ms")
    print(f"conclusions: {dict(Counter(run.conclusion for pull in pulls for run in runs_of(pull)))}")
    left_open = sum(not run.conclusion for pull in pulls for run in runs_of(pull))
    print(f"suggestions: {sum(len(pull.review_comments) for pull in pulls)}")
    print(f"{SETTLING_SECONDS} s after the last fault: {lost} lost, {doubled} doubled, {left_open} open")
    print("memory:", ", ".join(f"{size:.0f} MB at {done} done" for done, size in quarters.items()))
    return len(acknowledged) == len(pulls) and not (lost or doubled or left_open) and high < 250


def is_doubled(pull):
    marks = Counter((note["path"], note["start_line"]) for run in runs_of(pull) for note in run.annotations)
    counts = (len(runs_of(pull)), len(pull.reviews), *marks.values(), *(len(each.comments) for each in pull.linked))
    return max(counts) > 1


if __name__ == "__main__":
    main()
