"""Asks GitHub again for the deliveries that failed, or whose jobs went with a lost database."""

import math
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from gidgethub import BadRequest

from bot import logs, metrics
from bot.github.app import GitHubApp
from handlers.repository import Json, Notes

_SWEPT_UNTIL = "redelivery"
_SELDOM_SECONDS = 600
_OVERLAP_SECONDS = 3600  # The list lags, and earlier tries must stay in view to be counted.
_FIRST_LOOK_SECONDS = 7 * 86_400
_LOST_SECONDS = 3600  # Longer than a job and its retries.
_CHECKED_EVENTS = ("pull_request", "merge_group", "check_run", "check_suite")
_MOST_TRIES = 4
_PAUSE = 0.35  # A POST costs 5 of the 900 points a minute that GitHub allows.


class Redeliveries:
    """Looks at the start, then seldom, and soon after this process may have missed a delivery."""

    def __init__(self, app: GitHubApp, notes: Notes, soon: float) -> None:
        self._app = app
        self._notes = notes
        self._soon = soon  # GitHub lists a failure some time after it.
        self._last_failure = time.monotonic()  # Most failures come just before a start.
        self._last_look = -math.inf

    def note_failure(self) -> None:
        self._last_failure = time.monotonic()

    async def look_if_due(self) -> None:
        now = time.monotonic()
        if self._last_look < self._last_failure + self._soon <= now or now - self._last_look > _SELDOM_SECONDS:
            await _redeliver(self._app, self._notes)
            self._last_look = now


async def _redeliver(app: GitHubApp, notes: Notes) -> None:
    now = time.time()
    swept_until = await notes.get(_SWEPT_UNTIL)
    await notes.put(_SWEPT_UNTIL, swept_until)  # Tries are few, so none is spent while nothing can be stored.
    since = (swept_until or now - _FIRST_LOOK_SECONDS) - _OVERLAP_SECONDS
    attempts = []
    async for attempt in app.getiter("/app/hook/deliveries?per_page=100"):
        at = datetime.fromisoformat(attempt["delivered_at"]).timestamp()
        if at < since:
            break
        attempts.append({"at": at, **{name: attempt[name] for name in ("id", "guid", "status_code", "event")}})
    for attempt in missed(attempts) + ([] if swept_until else forgotten(attempts, int(now))):
        with suppress(BadRequest):  # Too old by now.
            await app.post("/app/hook/deliveries/{id}/attempts", {"id": attempt["id"]}, data=b"")
            metrics.REDELIVERIES.inc()
            logs.info("asked for a missed delivery", delivery=attempt["guid"])
        await app.sleep(_PAUSE)
    await notes.put(_SWEPT_UNTIL, now)


def missed(newest_first: Iterable[Json]) -> list[Json]:
    """One attempt for each delivery that never got a 2xx and has tries left, the oldest first."""
    by_delivery = defaultdict(list)
    for attempt in newest_first:
        by_delivery[attempt["guid"]].append(attempt)
    return [
        tries[0]
        for tries in reversed(by_delivery.values())
        if len(tries) < _MOST_TRIES and not any(200 <= each["status_code"] < 300 for each in tries)
    ]


def forgotten(newest_first: Iterable[Json], before: float) -> list[Json]:
    """For a new database: the last deliveries that asked for a check before it. A finished check is not run again.

    Commands are left out, since a dismissal names a row by a number that went with the database.
    """
    earlier = [each for each in newest_first if each["at"] < before and _asks_for_check(each)]
    last = {each["guid"]: each for each in earlier if each["at"] > earlier[0]["at"] - _LOST_SECONDS}
    return list(reversed(last.values()))


def _asks_for_check(attempt: Json) -> bool:
    """An event that calls for no job is answered with 200."""
    return attempt["status_code"] == 202 and attempt["event"] in _CHECKED_EVENTS
