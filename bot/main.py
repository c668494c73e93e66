"""The `complexity-bot` command."""

import atexit
import gc
import sys
from collections.abc import Sequence

from bot.cli import CommandError
from bot.sources import SourceError

COULD_NOT_RUN = 2
_ONE_ANALYSIS = {"scan", "check", "rubric", "investigate", "assess", "score-proposal", "intent"}


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:
        arguments = sys.argv[1:]
        _spare_collection(arguments)
    from bot.cli.app import build_app

    try:
        build_app(arguments).main(list(arguments), prog_name="complexity-bot")
    except (CommandError, SourceError) as error:
        from bot.cli.common import warn

        warn(str(error))
        sys.exit(COULD_NOT_RUN)
    except Exception:
        # Python would exit with 1, which here means a finding.
        import traceback

        from scanners.report.escape import plain_block

        sys.stderr.write(plain_block(traceback.format_exc()))
        sys.stderr.write("complexity-bot: internal error; nothing was checked. Please report the lines above.\n")
        sys.exit(COULD_NOT_RUN)


def _spare_collection(arguments: Sequence[str]) -> None:
    """In a process that ends after one analysis, collecting its trees would add a fifth to the time."""
    if _ONE_ANALYSIS.intersection(arguments[:1]):
        gc.disable()
    atexit.register(gc.freeze)
