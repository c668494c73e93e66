"""The command line: one plain function for each command, listed in `app.py`."""


class CommandError(Exception):
    """The command cannot run. The message is one line for the user, and the exit code is 2."""
