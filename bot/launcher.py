"""The installed command's first step. The wheel also holds this file as `_complexity_bot`, a name no project has.

With `PYTHONPATH=.`, a scanned project's own `bot` or `yaml` would otherwise be imported, and so run, in place of ours.
"""

import os
import sys


def launch() -> None:
    if python_path := os.environ.get("PYTHONPATH"):
        foreign = {os.path.abspath(entry) for entry in python_path.split(os.pathsep)}
        sys.path.sort(key=lambda entry: entry in foreign)
    from bot.main import main

    main()
