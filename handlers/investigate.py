"""Answers `/investigate` in one comment. The functions that take a snapshot run in the child process."""

from dataclasses import dataclass

from gidgethub import BadRequest

from handlers import dismissals
from handlers.commands import Comment, admit, reply
from handlers.investigate_command import Command, parse_command
from handlers.investigate_wording import USAGE, Writer
from handlers.linked_issues import issue_text, linked_texts
from handlers.pulls import ChangedFile, branch_head, compare, compare_pull, read_pull
from handlers.repository import AnalysisFailed, Repository, Revision
from handlers.scanning import file_change, scan_pull
from handlers.settings import read_settings
from scanners.index.symbols import Cite
from scanners.options import Options
from scanners.report import markdown
from scanners.report.escape import prose
from scanners.settings import Settings
from scanners.snapshot import History, Snapshot
from scanners.triage.rubric import announce

_REPORT_BYTES = 60_000
_ABOUT_THE_LINE = "How does this work?"


@dataclass(frozen=True)
class _Context:
    sha: str
    settings: Settings
    line: Cite | None


async def answer_command(repository: Repository, comment: Comment) -> None:
    command = await repository.analyst.run(parse_command, comment.body)
    if command is None or not await admit(repository, comment):
        return
    try:
        await _carry_out(repository, comment, command)
    except AnalysisFailed as failure:
        await reply(repository, comment, _unfinished(str(failure)))
    except BadRequest as refusal:
        if refusal.status_code not in (403, 404, 410):  # Locked or deleted: there is nowhere to answer.
            raise


async def report_failure(repository: Repository, comment: Comment, cause: str) -> None:
    """For a command whose attempts have run out, so that its answer does not stay at "Searching…"."""
    if await repository.analyst.run(parse_command, comment.body) and await admit(repository, comment):
        await reply(repository, comment, f"{_unfinished(cause)} Post the command again to retry.")


def _unfinished(cause: str) -> str:
    return prose(f"The investigation could not be finished: {cause}.")


async def _carry_out(repository: Repository, comment: Comment, command: Command) -> None:
    match command.verb:
        case "help":
            await reply(repository, comment, USAGE)
        case "dismiss":
            await dismissals.dismiss(repository, comment, command.row, command.text)
        case "intent":
            await _intent(repository, comment, command.text)
        case "vet":
            await _vet(repository, comment, command.text)
        case "ask":
            await _investigate(repository, comment, command.text)
        case "bare" if comment.subject:
            await _investigate(repository, comment, _ABOUT_THE_LINE)
        case "bare" if comment.on_pull:
            await _explain_rows(repository, comment)
        case "bare":
            await _investigate(repository, comment, await _issue_text(repository, comment))


async def _context(repository: Repository, comment: Comment) -> _Context:
    if not comment.on_pull:
        branch = repository.default_branch
        return _Context(await branch_head(repository, branch), await read_settings(repository, branch), None)
    pull = await read_pull(repository, comment.number)
    settings = await read_settings(repository, pull.base_ref)
    if not (line := comment.subject):
        return _Context(pull.head_sha, settings, None)
    sha = (await compare(repository, pull.base_sha, line.sha)).merge_base if line.deleted else line.sha
    return _Context(sha, settings, Cite(line.path, line.line or 0))


async def _investigate(repository: Repository, comment: Comment, question: str) -> None:
    context = await _context(repository, comment)
    revision, writer = Revision(context.sha), Writer(repository.blob_url(context.sha))
    announcement = await repository.analyst.run(announce_band, revision, question, context)
    if not announcement:
        await reply(repository, comment, f"There is no question to read here.\n\n{USAGE}")
        return
    await reply(repository, comment, f"{writer.announcement(announcement)}\n\nSearching…")
    await reply(
        repository, comment, await repository.analyst.run(write_answer, revision, revision, question, context, writer)
    )


async def _explain_rows(repository: Repository, comment: Comment) -> None:
    pull = await read_pull(repository, comment.number)
    report = await scan_pull(repository, pull)
    numbers = await dismissals.row_numbers(repository, pull.number, report)
    links = repository.blob_url(pull.head_sha)
    page = markdown.render(report, links=links, limit=_REPORT_BYTES, everything=True, numbers=numbers)
    await reply(repository, comment, f"{page}\n**Not searched:** code that this change neither touches nor feeds.")


async def _intent(repository: Repository, comment: Comment, symbol: str) -> None:
    context = await _context(repository, comment)
    if comment.on_pull:
        texts = await linked_texts(repository, comment.number)
    else:
        texts = {comment.number: await _issue_text(repository, comment)}
    tickets = {f"#{number}": text for number, text in texts.items()}
    arguments = (Revision(context.sha), symbol, tickets, context.settings.options, repository.blob_url(context.sha))
    await reply(repository, comment, await repository.analyst.run(write_intent, *arguments))


async def _vet(repository: Repository, comment: Comment, symbol: str) -> None:
    if not comment.on_pull:
        await reply(repository, comment, "`vet` judges the tests that a pull request adds, so ask it on one.")
        return
    pull = await read_pull(repository, comment.number)
    options = (await read_settings(repository, pull.base_ref)).options
    comparison = await compare_pull(repository, pull)
    if not (comparison.files or comparison.complete):
        raise AnalysisFailed("GitHub did not list the changed files")
    arguments = (Revision(pull.head_sha), symbol, comparison.files, options, repository.blob_url(pull.head_sha))
    await reply(repository, comment, await repository.analyst.run(write_vetting, *arguments))


async def _issue_text(repository: Repository, comment: Comment) -> str:
    return issue_text(await repository.github.getitem("/repos/{owner}/{repo}/issues/{n}", {"n": comment.number}))


def announce_band(snapshot: Snapshot, question: str, context: _Context) -> str:
    """Empty when the text holds nothing to read."""
    from scanners.engine.code import Code
    from scanners.triage.reading import EmptyAsk, read, score

    try:
        return announce(
            score(read(question, Code(snapshot, context.settings.options), context.line), context.settings.rubric)
        )
    except EmptyAsk:
        return ""


def write_answer(snapshot: Snapshot, history: History, question: str, context: _Context, writer: Writer) -> str:
    from scanners.engine.code import Code
    from scanners.triage.investigation import investigate
    from scanners.triage.reading import read

    reading = read(question, Code(snapshot, context.settings.options), context.line)
    return writer.answer(investigate(reading, context.settings.rubric, history))


def write_intent(snapshot: Snapshot, symbol: str, texts: dict[str, str], options: Options, links: str) -> str:
    from scanners.intent import TargetError, Ticket, analyse
    from scanners.intent.render import intent_markdown

    try:
        return intent_markdown(analyse(snapshot, symbol, [Ticket(*each) for each in texts.items()], options), links)
    except TargetError as error:
        return prose(str(error))


def write_vetting(snapshot: Snapshot, symbol: str, files: tuple[ChangedFile, ...], options: Options, links: str) -> str:
    from scanners.intent import TargetError, vet
    from scanners.intent.render import vetting_markdown

    try:
        return vetting_markdown(vet(snapshot, symbol, [file_change(each) for each in files], options), links)
    except TargetError as error:
        return prose(str(error))
