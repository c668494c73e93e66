"""A process that has imported the analysis and nothing secret, and forks a child for each call.

The server sends it two sockets a call. The child gets the first. On the second, the lifeline, the nursery writes the
child's exit code; and when the server closes it, or dies, the child is killed.
"""

import gc
import importlib
import os
import selectors
import signal
import socket
import traceback
from contextlib import suppress

from bot.isolation import child
from scanners import engine

_WARM = ("bot.isolation.snapshot", "handlers.jobs")


def main(control_descriptor: int) -> None:
    # A host may signal every process at once; running scans should still finish while the server drains.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    for module in _WARM:
        importlib.import_module(module)
    try:
        engine.warm()
    except Exception:  # A lane that does not load should cost only the scans that need it.
        traceback.print_exc()
    gc.freeze()
    _Nursery(socket.socket(fileno=control_descriptor)).run()


class _Nursery:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._lifelines: dict[int, socket.socket] = {}
        self._signalled, self._signaller = socket.socketpair()
        self._signaller.setblocking(False)
        signal.set_wakeup_fd(self._signaller.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._selector = selectors.PollSelector()
        self._selector.register(control, selectors.EVENT_READ)
        self._selector.register(self._signalled, selectors.EVENT_READ)

    def run(self) -> None:
        while True:
            key, _ = self._selector.select()[0]
            if key.fileobj is self._signalled:
                self._signalled.recv(4096)
                self._reap()
            elif key.fileobj is not self._control:
                self._selector.unregister(key.fileobj)
                _kill(key.data)
            elif descriptors := socket.recv_fds(self._control, 1, 2)[1]:
                self._fork(*(socket.socket(fileno=each) for each in descriptors))
            else:
                for pid in self._lifelines:
                    _kill(pid)
                return

    def _fork(self, connection: socket.socket, lifeline: socket.socket) -> None:
        pid = os.fork()
        if pid == 0:
            self._become_child(connection, lifeline)
        with suppress(OSError):
            os.setpgid(pid, pid)
        connection.close()
        self._lifelines[pid] = lifeline
        self._selector.register(lifeline, selectors.EVENT_READ, pid)

    def _become_child(self, connection: socket.socket, lifeline: socket.socket) -> None:
        try:
            os.setpgid(0, 0)
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for each in (self._control, self._signalled, self._signaller, lifeline, *self._lifelines.values()):
                each.close()
            child.serve(connection)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)

    def _reap(self) -> None:
        while self._lifelines and (ended := os.waitpid(-1, os.WNOHANG))[0]:
            pid, status = ended
            with self._lifelines.pop(pid) as lifeline:
                with suppress(KeyError):
                    self._selector.unregister(lifeline)
                with suppress(OSError):
                    lifeline.send(b"%d" % os.waitstatus_to_exitcode(status))


def _kill(pid: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, signal.SIGKILL)
