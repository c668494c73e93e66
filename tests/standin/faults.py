"""Ways to make the stand-in fail or stall, before or after it has done what was asked."""

import asyncio
import re
import threading
from dataclasses import dataclass, field

from tests.standin.calls import Refused


@dataclass
class Fault:
    pattern: str  # Searched for in "METHOD /path".
    status: int | None = None  # None holds the request until `release`.
    message: str = "Server Error"
    headers: dict = field(default_factory=dict)
    after: bool = False  # The request takes effect first.
    late: bool = False  # It gets `status` at once, and takes effect at `release`.
    times: float = 1
    skip: int = 0  # Let this many matching requests through first.
    reached: threading.Event = field(default_factory=threading.Event)
    _released: bool = False

    def wait(self):
        assert self.reached.wait(60), f"no request matched {self.pattern}"

    def release(self):
        self._released, self.times = True, 0

    def claims(self, line):
        if not (self.times > 0 and re.search(self.pattern, line)):
            return False
        self.skip -= 1
        self.times -= self.skip < 0
        return self.skip < 0

    async def strike(self):
        self.reached.set()
        if self.status:
            raise Refused(self.status, self.message, self.headers)
        await self.released()

    async def released(self):
        while not self._released:
            await asyncio.sleep(0.02)
