"""Reads files as people save them. Every byte offset in the analysis refers to `utf8(content)`."""

import codecs

_MARKED_ENCODINGS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_SNIFFED_BYTES = 8000


class NotText(ValueError):
    """The content is binary."""


def encoding_of(content: bytes) -> str:
    """The codec that reads the content. Raises `NotText`."""
    for mark, encoding in _MARKED_ENCODINGS:
        if content.startswith(mark):
            return encoding
    head = content[:_SNIFFED_BYTES]
    if b"\0" in head:
        even, odd = head[0::2].count(0), head[1::2].count(0)
        if min(even, odd) == 0 and max(even, odd) > len(head) * 0.4:
            return "utf-16-le" if odd else "utf-16-be"
        raise NotText("binary file")
    if content.isascii():
        return "utf-8"
    try:
        content.decode()
    except UnicodeDecodeError:
        return "latin-1"
    return "utf-8"


def decode(content: bytes) -> str:
    """The text without its byte order mark. Line ends are kept, so line numbers stay git's."""
    return content.decode(encoding_of(content), "replace")


def utf8(content: bytes) -> bytes:
    encoding = encoding_of(content)
    return content if encoding == "utf-8" else content.decode(encoding, "replace").encode()
