"""Asks GitHub again for the deliveries that failed. It never sends one twice by itself."""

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
_OVERLAP_SECONDS = 3600  # The list lags, and earlier tries must stay in view to be counted.
_FIRST_LOOK_SECONDS = 7 * 86_400
_MOST_TRIES = 4
_PAUSE = 0.35  # A POST costs 5 of the 900 points a minute that GitHub allows.


async def redeliver_missed(app: GitHubApp, notes: Notes) -> None:
    now = time.time()
    since = (await notes.get(_SWEPT_UNTIL) or now - _FIRST_LOOK_SECONDS) - _OVERLAP_SECONDS
    attempts = []
    async for attempt in app.getiter("/app/hook/deliveries?per_page=100"):
        if datetime.fromisoformat(attempt["delivered_at"]).timestamp() < since:
            break
        attempts.append({name: attempt[name] for name in ("id", "guid", "status_code")})
    for attempt in missed(attempts):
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
