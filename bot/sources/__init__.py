"""Where snapshots come from: folders, git revisions, the index and the working tree."""

MAX_FILE_BYTES = 32 * 2**20
TOO_LARGE = f"larger than {MAX_FILE_BYTES // 2**20} MiB"


class SourceError(Exception):
    """A path or a revision cannot be opened. The message is one line for the user."""
