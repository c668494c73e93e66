"""Reads files as people save them. Every byte offset in the analysis refers to `utf8(content)`."""

from functools import lru_cache

# Any other 8-bit text is read as Latin-1, which gives every byte back when a fix is written.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "latin-1"),
    *("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
)


class NotText(ValueError):
    """The content is binary."""


@lru_cache(maxsize=1 << 14)  # Both sides of a change, and several readers of each, ask about the same content.
def encoding_of(content: bytes) -> str:
    """The codec that reads the content. Raises `NotText`."""
    import chardet

    found = chardet.detect(
        content,
        max_bytes=len(content) + 1,
        include_encodings=_ENCODINGS,
        no_match_encoding="latin-1",
        compat_names=False,
    )
    if found["encoding"] is None:
        raise NotText("binary file")
    return found["encoding"]


def decode(content: bytes, encoding: str = "") -> str:
    """The text without its byte order mark. Line ends are kept, so line numbers stay git's."""
    return content.decode(encoding or encoding_of(content), "replace")


def utf8(content: bytes, encoding: str = "") -> bytes:
    converted = decode(content, encoding).encode()
    return content if converted == content else converted  # One copy is kept in memory, not two.
