"""The hooks that instrumented code calls. They count loop rounds, calls and the elements that built-ins touch."""

import collections
import copy
import functools
import itertools
import operator
import sys
import types
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any

from scanners.proof.guest.inputs import Made, Open, Probe, make
from scanners.proof.guest.world import world

_SEQUENCES = (list, tuple, collections.deque)
_SIZED: tuple[type[Any], ...] = (
    *_SEQUENCES,
    str,
    bytes,
    bytearray,
    set,
    frozenset,
    dict,
    type({}.keys()),
    type({}.values()),
    type({}.items()),
)
_READ_ARGUMENTS = {sorted, set, frozenset, list, tuple, dict, min, max, sum, copy.copy, copy.deepcopy}
_READ_ARGUMENTS |= {collections.deque, collections.Counter, collections.OrderedDict}
_READ_RECEIVER = {"count", "copy", "sort", "reverse", "union", "difference", "symmetric_difference", "split", "replace"}
_READ_METHOD_ARGUMENTS = {"extend", "update", "union", "join", "fromkeys", "intersection", "issuperset", "issubset"}
_GENERATORS = (
    itertools.product,
    itertools.permutations,
    itertools.combinations,
    itertools.combinations_with_replacement,
)


class Stop(BaseException):
    """A limit of the request was reached."""


class Meter:
    def begin(self, limits: dict[str, int]) -> None:
        self.limits = limits
        self.most_work = limits["work"]
        self.work = self.hits = self.depth = self.repeats = self.generated = self.tests = 0
        self.stopped = ""
        self.made_subject = False
        self.branches: set[int] = set()
        self.previous: Any = None

    def stop(self, why: str) -> None:
        self.stopped = self.stopped or why
        self.most_work = -1  # Code that swallows the exception meets it again at the next hook.
        raise Stop


meter = Meter()


def spend(amount: int = 1) -> None:
    meter.work += amount
    if meter.work > meter.most_work:
        meter.stop("work")


def hit() -> bool:
    meter.hits += 1
    spend()
    if meter.hits > meter.limits["hits"]:
        meter.stop("hits")
    return True


def descend() -> bool:
    frame: types.FrameType | None = sys._getframe(1)
    code, depth = sys._getframe(1).f_code, 0
    while frame:
        depth, frame = depth + (frame.f_code is code), frame.f_back
    meter.depth = max(meter.depth, depth)
    if depth > meter.limits["depth"]:
        meter.stop("depth")
    return hit()


def done(_: bool, value: Any) -> Any:
    return value


def repeated(_: bool, value: Any) -> Any:
    meter.repeats += meter.hits == 1 or value == meter.previous
    meter.previous = value
    return value


def generated(_: bool, value: Any) -> Any:
    if isinstance(value, types.GeneratorType):
        return _generate(value)
    meter.generated = max(meter.generated, _size(value))
    return value


def _generate(items: Iterable[Any]) -> Iterator[Any]:
    for count, item in enumerate(items, 1):
        meter.generated = max(meter.generated, count)
        spend()
        yield item


def step(value: Any = True) -> Any:
    spend()
    return value


def each(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        meter.work += 1
        yield item
    spend(0)


def rounds(items: Iterable[Any]) -> Iterator[Any]:
    for item in items:
        hit()
        yield item


def _size(value: object) -> int:
    return len(value) if isinstance(value, _SIZED) and not isinstance(value, Probe) else 0


def copied(value: Any) -> Any:
    spend(_size(value))
    return value


def shifted(value: Any) -> Any:
    """The container of a `del` or of an assignment to a slice."""
    return copied(value) if isinstance(value, list) else value


def added(accumulator: object, addition: Any) -> Any:
    """`accumulator += addition` copies an immutable accumulator."""
    spend(_size(addition) + (_size(accumulator) if isinstance(accumulator, tuple | str | bytes | frozenset) else 0))
    return addition


class Scanned:
    """The right side of `in`."""

    def __init__(self, items: Any) -> None:
        self.items = items

    def __contains__(self, item: object) -> bool:
        if isinstance(self.items, _SEQUENCES):
            place = _place(self.items, item)
            return place is not None
        spend(_size(self.items) if isinstance(self.items, str | bytes | type({}.values())) else 1)
        return item in self.items


def _place(items: Any, item: object) -> int | None:
    try:
        place: int = items.index(item)
    except ValueError:
        spend(len(items))
        return None
    spend(place + 1)
    return place


def costed(function: Any) -> Any:
    """The function itself, or for a costly built-in a wrapper that counts the elements it touches."""
    if isinstance(function, Made):
        return function
    if isinstance(function, type) and function in _GENERATORS:
        return lambda *arguments, **named: _generate(function(*arguments, **named))
    if function is functools.reduce or function is sum:
        return _fold(function)
    receiver = getattr(function, "__self__", None)
    if isinstance(receiver, _SIZED) or receiver is dict:
        return functools.partial(_method, function, receiver)
    if isinstance(function, type | types.FunctionType | types.BuiltinFunctionType) and function in _READ_ARGUMENTS:
        return functools.partial(_reading, function)
    return function


def _drawn(items: Any) -> Any:
    """A lazy built-in, made to count the elements that are drawn from it."""
    return each(items) if type(items) in (map, filter) else items


def _reading(function: Any, /, *arguments: Any, **named: Any) -> Any:
    result = function(*map(_drawn, arguments), **named)
    spend(max(1, sum(map(_size, arguments)), 0 if isinstance(result, str) else _size(result)))
    return result


def _fold(function: Any) -> Callable[..., Any]:
    def summed(items: Any, /, start: Any = 0) -> Any:
        if isinstance(start, list | tuple):
            return functools.reduce(lambda total, item: copied(total + item), items, start)
        return sum(copied(_drawn(items)), start)

    def reduced(combine: Any, items: Any, *start: Any) -> Any:
        if combine in (operator.add, operator.concat, operator.or_, set.union, list.__add__):
            return functools.reduce(lambda total, item: copied(combine(total, item)), items, *start)
        return functools.reduce(combine, items, *start)

    return summed if function is sum else reduced


def _method(method: Any, receiver: Any, /, *arguments: Any, **named: Any) -> Any:
    name = method.__name__
    if isinstance(receiver, _SEQUENCES) and arguments and name in ("index", "remove"):
        place = _place(receiver, arguments[0])
        spend(len(receiver) - place if name == "remove" and place is not None and isinstance(receiver, list) else 0)
    elif isinstance(receiver, list) and arguments and name in ("pop", "insert"):
        spend(len(range(len(receiver))[arguments[0] :]))
    else:
        spend(_size(receiver) if name in _READ_RECEIVER else 0)
        if name in _READ_METHOD_ARGUMENTS:
            spend(sum(map(_size, arguments)))
            arguments = tuple(map(_drawn, arguments))
    return method(*arguments, **named)


def subject(value: Any) -> Any:
    if isinstance(value, Made):
        world.see(value._key_, "subject")
        meter.made_subject = True
    return value


def branch(site: int, value: object) -> bool:
    taken = bool(value)
    meter.branches.add(2 * site + taken)
    meter.tests += 1
    if meter.tests > meter.limits["tests"]:
        meter.stop("tests")
    return taken


def peek(value: Any) -> Any:
    if isinstance(value, Made):
        world.see(value._key_, "tested")
    return value


def is_instance(value: object, kinds: Any) -> bool:
    """`isinstance`. Whether a made-up value is of a class that was not cut out is one more input."""
    if isinstance(kinds, tuple):
        return any(is_instance(value, kind) for kind in kinds)
    if isinstance(kinds, Probe):
        world.see(kinds._key_, "call")
    if isinstance(kinds, Made) or (kinds in world.classes and isinstance(value, Open)):
        name = kinds._key_.lstrip(".") if isinstance(kinds, Made) else kinds.__name__
        return value is not None and bool(make(f"is {name}", None))
    if isinstance(value, Open):
        world.see(value._key_, "typed", getattr(kinds, "__name__", ""))
    return isinstance(value, kinds)


class Raised(Exception):
    """An exception whose class was not cut out."""


def raised(value: Any) -> Any:
    real = isinstance(value, BaseException) or (isinstance(value, type) and issubclass(value, BaseException))
    return value if real else Raised()


def caught(kinds: Any) -> Any:
    if isinstance(kinds, tuple):
        return tuple(map(caught, kinds))
    return kinds if isinstance(kinds, type) and issubclass(kinds, BaseException) else Raised


async def awaited(value: Any) -> Any:
    return await value if isinstance(value, types.CoroutineType) else value


async def streamed(items: Any) -> AsyncIterator[Any]:
    if isinstance(items, types.AsyncGeneratorType):
        async for item in items:
            yield step(item)
    else:
        for item in items:
            yield step(item)
