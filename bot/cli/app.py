"""The table of commands. A command's module is imported only when it runs, which keeps start-up short."""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, cast

import typer
from typer.core import TyperGroup

from bot import __version__

# The name, the module in this package, and the line in --help.
COMMANDS = {
    "scan": ("analyse", "Scan a whole project, a folder or a file."),
    "check": ("analyse", "Check a change, as the App checks a pull request."),
    "replay": ("replay", "See what recent commits would have been told."),
    "sizes": ("sizes", "Measure a database, so that scans judge by real sizes."),
    "explain": ("explain", "Show a class of defect and its fix."),
    "rubric": ("triage", "Score how deep a question needs to go."),
    "investigate": ("triage", "Answer a question about the code, with citations."),
    "assess": ("triage", "Size a task: level, phases, files and risk."),
    "score-proposal": ("triage", "Score a proposal's complexity."),
    "intent": ("intent", "Tell essential from accidental code in a symbol."),
    "serve": ("operate", "Run the GitHub App."),
    "worker": ("operate", "Run more of the App's jobs, on PostgreSQL."),
    "setup": ("operate", "Register the App on GitHub and write .env."),
    "doctor": ("operate", "Test the App's set-up and say how to mend it."),
}


def build_app(arguments: Sequence[str]) -> TyperGroup:
    """The command group, with the options of those commands that the arguments or a completion request name."""
    completing = f"{os.environ.get('COMP_WORDS')} {os.environ.get('_TYPER_COMPLETE_ARGS')}".split()
    words = {next((word for word in arguments if not word.startswith("-")), ""), *completing}
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    app.callback()(_program)
    for name, (module, summary) in COMMANDS.items():
        function = getattr(import_module(f"bot.cli.{module}"), name.replace("-", "_")) if name in words else _unloaded
        app.command(name, short_help=summary)(function)
    return cast(TyperGroup, typer.main.get_command(app))


def _print_version(asked: bool) -> None:
    if asked:
        print(f"complexity-bot {__version__}")
        raise typer.Exit


def _program(
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find code that is fast on three rows and dies on 50,000.

    Exit codes: 0 passed, 1 a finding at or above --fail-on, 2 could not run, or could not read the change.
    """


def _unloaded() -> None:
    """Stands in for a command that is only being listed."""
