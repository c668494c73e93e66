"""`explain`: a class's page of the manual."""

from typing import Annotated

import typer

from bot.cli import CommandError
from bot.cli.common import print_text, wants_colour
from scanners.model import CLASSES


def _complete(incomplete: str) -> list[str]:
    return [name for name in CLASSES if name.startswith(incomplete.upper())]


def explain(
    name: Annotated[
        str | None,
        typer.Argument(metavar="CLASS", autocompletion=_complete, help="Such as CX-1. Without one, all are listed."),
    ] = None,
) -> None:
    """Show a class of defect, its fix, and what is left alone."""
    if name is None:
        print_text("\n".join(f"{each.id}  {each.title}" for each in CLASSES.values()))
        return
    spellings = {
        word: each.id for each in CLASSES.values() for word in (each.id.replace("-", ""), each.label.lstrip("§"))
    }
    defect = spellings.get("".join(filter(str.isalnum, name.upper())))
    if not defect:
        raise CommandError(f"no such class: {name}; the classes are {', '.join(CLASSES)}")
    if wants_colour():
        from rich.console import Console
        from rich.markdown import Markdown

        console = Console()
        console.print(Markdown(CLASSES[defect].manual, code_theme="ansi_dark"), width=min(console.width, 100))
    else:
        print_text(CLASSES[defect].manual)
