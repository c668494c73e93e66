"""The child's end of its socket. Each message is a length and that many bytes.

The server sends pickles. The child has read a stranger's files, so it sends only JSON.
"""

import dataclasses
import json
import multiprocessing
import pickle
import socket
import struct
from typing import Any

LENGTH = struct.Struct("!I")


def frame(message: bytes) -> bytes:
    return LENGTH.pack(len(message)) + message


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._reader = connection.makefile("rb")
        self._turn = multiprocessing.get_context("fork").Lock()  # An analysis may fork and go on reading.

    def receive(self) -> Any:
        (length,) = LENGTH.unpack(self._reader.read(LENGTH.size))
        return pickle.loads(self._reader.read(length))

    def send(self, *message: object) -> None:
        text = json.dumps(message, default=_plain, ensure_ascii=False)
        self._connection.sendall(frame(text.encode(errors="replace")))

    def ask(self, *message: object) -> Any:
        with self._turn:
            self.send(*message)
            return self.receive()


def _plain(value: Any) -> object:
    if isinstance(value, set | frozenset):
        return sorted(value)
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
