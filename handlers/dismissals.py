"""`/investigate dismiss N reason`: silences a row for one pull request, by its fingerprint."""

from dataclasses import replace

from handlers.commands import Comment, reply
from handlers.pulls import read_pull
from handlers.repository import Repository
from scanners.model import SHOWN, Report
from scanners.report.escape import clip, prose

_REASON_BYTES = 300


async def row_numbers(repository: Repository, number: int, report: Report) -> dict[str, int]:
    """Each shown row's number, by fingerprint.

    A row keeps its number for the life of the pull request, so that a command never lands on a neighbour.
    """
    if not report.shown:
        return {}
    key = f"rows/{number}"
    async with repository.notes.lock(key):
        known = await repository.notes.get(key) or []
        fingerprints = list(dict.fromkeys([*known, *(row.fingerprint for row in report.shown)]))
        await repository.notes.put(key, fingerprints)
    return {fingerprint: index for index, fingerprint in enumerate(fingerprints, 1)}


async def dismiss(repository: Repository, comment: Comment, row: int, reason: str) -> None:
    fingerprints = await repository.notes.get(f"rows/{comment.number}") or []
    if not comment.on_pull:
        await reply(repository, comment, "Rows are dismissed on the pull request whose check lists them.")
    elif not 1 <= row <= len(fingerprints):
        await reply(repository, comment, f"The check has no row {row}. Use the number in its table's first column.")
    else:
        reason = clip(reason, _REASON_BYTES)
        key = f"dismissed/{comment.number}"
        async with repository.notes.lock(key):
            dismissed = await repository.notes.get(key) or {}
            dismissed[fingerprints[row - 1]] = f"dismissed by {comment.author}: {reason}"
            await repository.notes.put(key, dismissed)
        repository.rechecks[comment.number] = (await read_pull(repository, comment.number)).head_sha
        await reply(repository, comment, f"Row {row} is dismissed for this pull request: {prose(reason)}")


async def apply(repository: Repository, number: int, report: Report) -> Report:
    if not any(row.status in SHOWN for row in report.rows):
        return report
    dismissed = await repository.notes.get(f"dismissed/{number}") or {}
    rows = (
        replace(row, status="suppressed", reason=dismissed[row.fingerprint])
        if row.status in SHOWN and row.fingerprint in dismissed
        else row
        for row in report.rows
    )
    return replace(report, rows=tuple(rows))
