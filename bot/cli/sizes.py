"""The command that measures a database."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import CommandError, RepoOption, print_text, read_file
from bot.cli.saving import write_file
from scanners import measurements
from scanners.measurements import SIZES_PATH, MeasuredTable, Measurements
from scanners.report.wording import count

_LARGEST_SHOWN = 5


def sizes(
    database: Annotated[
        str,
        typer.Option(
            metavar="URL",
            envvar="COMPLEXITY_SIZES_DATABASE",
            help="postgresql://USER@HOST/NAME, mysql://USER@HOST/NAME or sqlite:///FILE. A replica will do.",
        ),
    ],
    repo: RepoOption = Path(),
    output: Annotated[Path | None, typer.Option(metavar="FILE", help=f"Write here instead of {SIZES_PATH}.")] = None,
    timeout: Annotated[float, typer.Option(min=1, max=86_400, metavar="SECONDS", help="The time limit in all.")] = 60,
    scan: Annotated[bool, typer.Option("--scan", help="Count large tables too, which reads them in full.")] = False,
) -> None:
    """Measure a production database, so that scans judge by its real sizes.

    Writes the rows of each table and the largest group of each foreign key, rounded up to one significant figure.
    It only reads, and stores neither a row's values nor the URL.
    """
    from bot.sizes.measure import CannotMeasure, measure

    file = output or _root(repo) / SIZES_PATH
    if output and output.exists():
        _refuse_other_content(output)
    try:
        measured = measure(database, timeout, scan)
    except CannotMeasure as error:
        raise CommandError(str(error)) from None
    if not measured.tables:
        raise CommandError("\n".join([f"no table could be measured, so {file} was not written", *_left_out(measured)]))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CommandError(f"{file} was not written: {str(error.strerror).lower()}") from None
    write_file(file, measurements.dump(measured).encode())
    print_text("\n".join(_summary(measured, file)))


def _root(folder: Path) -> Path:
    if not folder.is_dir():
        raise CommandError(f"{folder}: no such folder")
    around = (folder, *folder.absolute().parents)
    return next((each for each in around if (each / ".git").exists()), folder)


def _refuse_other_content(file: Path) -> None:
    try:
        measurements.load(read_file(file))
    except ValueError as error:
        raise CommandError(f"{file} {error}, so it was left as it is") from None


def _summary(measured: Measurements, file: Path) -> list[str]:
    largest = sorted(measured.tables, key=lambda each: -each.rows)[:_LARGEST_SHOWN]
    width = max(len(each.name) for each in largest)
    return [
        f"Measured {count(len(measured.tables), 'table')}. The largest:",
        *(f"  {each.name:{width}}  {each.rows:>13,} rows{_largest_group(each)}" for each in largest),
        *_left_out(measured),
        f"Wrote {file}. Commit it: pull requests are judged by the copy on their base branch.",
    ]


def _largest_group(table: MeasuredTable) -> str:
    group = max(table.groups, key=lambda each: each.rows, default=None)
    return f", {group.bound.replace('_', ' ')} {group.rows:,} for one {group.column}" if group else ""


def _left_out(measured: Measurements) -> list[str]:
    lines = [f"  {name}: {reason}" for name, reason in measured.unmeasured]
    return ["Not measured, so their size stays unknown:", *lines] if lines else []
