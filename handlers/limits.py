"""The App's fixed limits, its own and GitHub's. docs/deployment.md states them."""

MEGABYTE = 1024 * 1024

PAYLOAD_BYTES = 25 * MEGABYTE  # GitHub sends nothing larger.
FILE_BYTES = 2 * MEGABYTE
CHANGED_FILES = 5000
TREE_ENTRIES = 500_000
SOURCE_BYTES = 1024 * MEGABYTE
ARCHIVE_BYTES = 1024 * MEGABYTE
EXPANDED_ARCHIVE_BYTES = 4096 * MEGABYTE
BLOBS_OUTSIDE_ARCHIVE = 5000
RESULT_BYTES = 64 * MEGABYTE
COMMANDS_PER_HOUR = 30
ANNOTATIONS = 250
SUGGESTIONS = 10

# GitHub refuses anything past these.
ANNOTATIONS_PER_REQUEST = 50
TEXT_BYTES = 65_535
TITLE_CHARACTERS = 255


def clip(text: str, size: int = TEXT_BYTES) -> str:
    """The text, ended with an ellipsis if its UTF-8 form is longer than `size`."""
    encoded = text.encode(errors="replace")
    if len(encoded) <= size:
        return encoded.decode()
    return encoded[: size - len("…".encode())].decode(errors="ignore") + "…"
