"""Ends work that takes too much processor time, so that one function cannot hold up a scan."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class TooSlow(BaseException):
    """No `Exception`, so that no handler on the way takes it for a fault of its own."""


def _give_up(*_: object) -> None:
    raise TooSlow


@contextmanager
def processor_limit(seconds: float) -> Iterator[None]:
    """Only the main thread gets signals, and Windows has no such timer: elsewhere there is no limit."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGVTALRM, _give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, handler)
