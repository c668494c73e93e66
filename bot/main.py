"""The `complexity-bot` command."""

import sys
from collections.abc import Sequence

from bot.cli import CommandError
from bot.sources import SourceError

COULD_NOT_RUN = 2


def main(arguments: Sequence[str] | None = None) -> None:
    from bot.cli.app import build_app

    arguments = sys.argv[1:] if arguments is None else arguments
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
