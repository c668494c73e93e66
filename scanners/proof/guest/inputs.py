"""Makes input from shapes. A value whose shape is not known yet is a probe, which reports how the code uses it."""

import datetime
import opcode
import re
import sys
from collections.abc import Callable, Iterator
from typing import Any

from scanners.proof.guest.table import is_statement, table
from scanners.proof.guest.world import OUTER_TEXT, Index, element_key, index_in, text_of, world

_GENERIC_METHODS = {"get", "all", "find", "first", "filter", "query", "execute", "list", "json", "parse"}
_LIMIT_NAMES = {"limit", "take", "page_size", "per_page", "batch_size", "fetchmany", "Limit"}
_SEARCHES = {"find", "index", "rindex"}
_SEPARATOR = re.compile(r"\W+")
_NUMERIC = ("add", "sub", "mul", "truediv", "floordiv", "pow", "lshift", "rshift")
_EPOCH = datetime.datetime(2020, 1, 1)
_ON_CYCLE = 2  # The record at which a lasso closes.
_peek = object.__getattribute__


class Made:
    """Any made-up object. Reading a field that it lacks makes that field."""

    _key_ = "self"
    _index_: Index = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):
            raise AttributeError(name)
        world.see(self._key_, "field", name)
        value = self.__dict__[name] = field(self._key_, self._index_, name)
        if world.compare:
            world.originals.append((self, (name, value)))
        return value

    def __enter__(self) -> Any:
        world.see(self._key_, "field", "")
        return self

    def __exit__(self, *_: object) -> None:
        return None

    async def __aenter__(self) -> Any:
        return self.__enter__()

    async def __aexit__(self, *_: object) -> None:
        return None


class Open(Made):
    """A made-up object that reports the uses which would change its kind."""

    def __iter__(self) -> Iterator[Any]:
        caller = sys._getframe(1)
        operation, arity = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if opcode.opname[operation] == "UNPACK_SEQUENCE":
            world.see(self._key_, "unpack", arity)
            return iter([make(f"{self._key_}<{place}>", self._index_) for place in range(arity)])
        world.see(self._key_, "iterate")
        return iter([make(element_key(self._key_), index) for index in range(2)])

    def __len__(self) -> int:
        world.see(self._key_, "length")
        return 2

    def __bool__(self) -> bool:
        world.see(self._key_, "tested")
        return True

    def __contains__(self, item: object) -> bool:
        is_name = is_field_name(item) and item != ""
        world.see(self._key_, "has text" if is_name else "contains", item if is_name else None)
        return is_field_name(item)

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, slice):
            world.see(self._key_, "slice")
            return self
        if isinstance(item, int):
            world.see(self._key_, "position", item)
        else:
            world.see(self._key_, "entry", item if is_field_name(item) else None)
        return entry(self, item)

    def __setitem__(self, item: Any, _: object) -> None:
        self[item]

    def __delitem__(self, item: Any) -> None:
        self[item]

    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        world.see(self._key_, "call")
        return call(self, arguments, named)


class Record(Open):
    def __getattr__(self, name: str) -> Any:
        is_barred = world.shape(f".{name}").get("own") and self._key_ not in ("self", "cls")
        for owner in () if is_barred else world.classes:  # Any record may be an instance of a class that was cut out.
            if name in vars(owner) and not name.endswith("__"):
                world.see(self._key_, "field", name)
                member = vars(owner)[name]
                return member.__get__(self, owner) if hasattr(type(member), "__get__") else member
        return super().__getattr__(name)

    def __setattr__(self, name: str, value: Any) -> None:
        table.written(self._index_)
        super().__setattr__(name, value)

    def __eq__(self, other: object) -> bool:
        if type(other) is not Record or self._index_ is None:
            return self is other
        return self._index_ == other._index_

    def __lt__(self, other: object) -> bool:
        return (self._index_ or 0) < (index_of(other) or 0)

    def __hash__(self) -> int:
        return self._index_ or 0

    def __repr__(self) -> str:
        return text_of(self._index_)


class Probe(Open, str):
    """Equal to the text that takes its place if the code asks no more of it."""

    def __getattribute__(self, name: str) -> Any:
        if name in ("_key_", "_index_", "_owner_") or name.startswith("__"):
            return _peek(self, name)
        return Made.__getattr__(self, name)

    def __eq__(self, other: object) -> bool:
        world.see(self._key_, "compared")
        if isinstance(other, int | float) or is_field_name(other):
            world.see(self._key_, "literal", other)
        elif type(other) is str and other != OUTER_TEXT:
            world.see(self._key_, "text")
        elif isinstance(other, Made) and other._index_ is None and self._index_ is not None:
            world.see(self._key_, "literal", OUTER_TEXT)
        return str.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        world.see(self._key_, "compared")
        return str.__hash__(self)

    def __index__(self) -> int:
        world.see(self._key_, "number")
        return 1

    def __float__(self) -> float:
        return float(self.__index__())

    def __round__(self, digits: int = 0) -> int:
        return self.__index__()

    def __mod__(self, other: object) -> Any:
        return _arithmetic(self, other)

    def __invert__(self) -> "Probe":
        return self

    __int__ = __neg__ = __abs__ = __index__


def _use_beside(other: object) -> str | None:
    """The kind that a value must have to be added to, or ordered against, the other."""
    if isinstance(other, Probe):
        return None
    if isinstance(other, datetime.date | datetime.timedelta):
        return "date"
    kinds = ((str, "text"), (bytes, "bytes"), (list, "iterate"), (tuple, "tuple"), (set | frozenset, "set"))
    return next((use for kind, use in kinds if isinstance(other, kind)), "number")


def _arithmetic(self: Probe, other: object) -> object:
    world.see(self._key_, _use_beside(other) or "number")
    return other


def _set_operator(self: Probe, other: object) -> object:
    use = _use_beside(other)
    if use in ("number", "set"):
        world.see(self._key_, use)
    return other


def _ordering(name: str) -> Callable[[Probe, object], object]:
    def order(self: Probe, other: object) -> object:
        if world.paging and self._index_ is None and self._key_.startswith("."):
            return make("bound", index_of(other))  # A column against the cursor, as SQLAlchemy writes it.
        if isinstance(other, str):
            world.see(self._key_, "typed", "int")
            for each in (self, other):
                if isinstance(each, Probe):
                    world.see(each._key_, "ordered")
            return getattr(str, name)(self, other)
        world.see(self._key_, _use_beside(other) or "number")
        return True

    return order


for _name in _NUMERIC:
    setattr(Probe, f"__{_name}__", _arithmetic)
    setattr(Probe, f"__r{_name}__", _arithmetic)
for _name in ("or", "and", "xor", "ror", "rand", "rxor"):
    setattr(Probe, f"__{_name}__", _set_operator)
for _name in ("__lt__", "__le__", "__gt__", "__ge__"):
    setattr(Probe, _name, _ordering(_name))


class Stub(Made):
    def __call__(self, /, *arguments: Any, **named: Any) -> Any:
        return call(self, arguments, named)


class MadeList(Made, list[Any]):
    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, int | slice):
            return list.__getitem__(self, item)
        world.see(self._key_, "entry", item if is_field_name(item) else None)
        return entry(self, item)

    def count(self, *item: Any) -> int:
        return list.count(self, *item) if item else len(self)  # A query set counts itself.

    def popleft(self) -> Any:
        return self.pop(0)

    def appendleft(self, item: Any) -> None:
        self.insert(0, item)


class MadeSet(Made, set[Any]):
    def __getitem__(self, item: Any) -> Any:
        world.see(self._key_, "entry", item if is_field_name(item) else None)  # So it was a map that `in` searched.
        return entry(self, item)


class MadeDict(Made, dict[Any, Any]):
    def __missing__(self, item: Any) -> Any:
        if world.shape(self._key_).get("size") == 0:
            raise KeyError(item)
        if type(item) is int:
            world.see(self._key_, "position", 0)
        world.see(self._key_, "entry", item if is_field_name(item) else None)
        return entry(self, item)

    def get(self, item: Any, default: Any = None) -> Any:
        if item in self or ((is_field_name(item) or item == OUTER_TEXT) and world.shape(self._key_).get("size") != 0):
            return self[item]
        return default


def is_field_name(item: object) -> bool:
    return type(item) is str and item != OUTER_TEXT and index_in(item) is None


def index_of(value: object, depth: int = 3) -> Index:
    """The record that a value, or anything in it, came from."""
    if isinstance(value, Made):
        return value._index_
    if isinstance(value, str):
        return index_in(value)
    if type(value) is int and (world.walking or world.paging) and 0 < value <= world.n + 1:
        return value - 1
    if isinstance(value, dict):
        value = [each for name, each in value.items() if name not in _LIMIT_NAMES]
    if depth and isinstance(value, list | tuple):
        ordered = sorted(value[:8], key=lambda each: type(each) is int)
        return next((index for each in ordered if (index := index_of(each, depth - 1)) is not None), None)
    return None


def _rows_in(value: object, depth: int = 4) -> set[int]:
    """Every record that a value, or anything in it, came from."""
    if isinstance(value, dict) and not isinstance(value, Made):
        value = list(value.values())
    if isinstance(value, list | tuple | set | frozenset):
        return {row for each in value for row in _rows_in(each, depth - 1)} if depth else set()
    return {index} if (index := index_of(value, 0)) is not None else set()


def field(owner: str, index: Index, name: str, key: str | None = None) -> Any:
    key = key or f".{name}"
    shape = world.shape(key)
    is_relation = shape.get("nullable") or owner == key or f"{key}_id" in world.shapes
    leads_on = is_relation if shape["kind"] == "record" else shape["kind"] in _LEAVES
    if leads_on and world.is_link(key):
        index = next(iter(world.successors(index or 0)), world.n)
    value = make(key, index)
    if isinstance(value, Probe | Stub):
        value.__dict__["_owner_"] = owner
    return value


def entry(owner: Made, item: object) -> Any:
    if is_field_name(item):
        return field(owner._key_, owner._index_, str(item))
    return make(element_key(owner._key_), index_of(item))


def call(stub: Made, arguments: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """A stub's answer. It belongs to the record that the arguments name, as the result of a lookup would."""
    owner, name = stub.__dict__.get("_owner_", ""), stub._key_.lstrip(".")
    if owner:
        world.see(owner, "method", f"{name}/{'named' if named else len(arguments)}")
        if name in ("startswith", "endswith", "get") and arguments and is_field_name(arguments[0]):
            world.see(owner, "entry" if name == "get" else "literal", arguments[0])
        if name in _SEARCHES and arguments and type(arguments[0]) is str and _SEPARATOR.fullmatch(arguments[0]):
            world.see(owner, "text")
    prefix = re.findall(r"\w+", owner)[-1] if owner and name in _GENERIC_METHODS else ""
    key = f"{prefix}{stub._key_}()"[-60:]
    count = world.stub_calls[key] = world.stub_calls.get(key, 0) + 1
    if world.compare:
        world.stub_log.append((key, stub._index_, arguments, named))
    limits = [*(arguments if name in _LIMIT_NAMES else ()), *(named[each] for each in named if each in _LIMIT_NAMES)]
    if limits and type(limits[0]) is int:
        world.limit, arguments = limits[0], () if name in _LIMIT_NAMES else arguments
    if world.paging and arguments and is_statement(arguments[0]):
        table.prepare(arguments[0], [*arguments[1:], named], index_of)
    if world.paging == "pending":
        table.called(owner + stub._key_, repr((arguments, named)), _rows_in([stub, arguments, named]))
    if world.shape(key).get("stream"):
        return make(key, count - 1) if count <= world.n else None
    index = index_of([*arguments, named])
    return make(key, stub._index_ if index is None else index)


def make(key: str, index: Index) -> Any:
    shape = world.shape(key)
    world.see(key, "outer" if index is None else "inner")
    if world.keys == "random" and (options := shape.get("options")) and world.dice("?" + key, index, 3) == 0:
        return options[world.dice("!" + key, index, len(options))]
    kind = shape["kind"]
    if kind in ("constant", "default"):
        return shape.get("value")
    if shape.get("start") and world.walking:
        index = world.n - 1 if world.links in ("chain", "diamond") else _ON_CYCLE
    if shape.get("link") and world.walking:
        index = next(iter(world.successors(index or 0)), world.n)
    if kind == "last":
        return world.links in ("chain", "diamond") and (index or 0) >= world.n - 1
    if world.walking and shape.get("nullable") and (index or 0) >= world.n and kind in ("record", *_LEAVES):
        return None
    if kind in _LEAVES:
        # A walk starts from record 0, but the object that it is called on has a primary key of its own.
        return _leaf(key, shape, 0 if index is None and world.walking and key != ".pk" else index)
    if kind == "tuple":
        return tuple(field(key, index, "", f"{key}<{place}>") for place in range(shape["arity"]))
    if kind == "stub":
        return _tagged(Stub(), key, index)
    if kind == "record" and key.endswith("[]") and index is not None and world.keys in ("random", "tied"):
        index = world.keyed(key, index)
    fresh = key.endswith("()") and kind != "record"
    if fresh or (key, index) not in world.made:
        world.made[key, index] = _tagged(Record() if kind == "record" else _collection(key, shape, index), key, index)
        if world.compare and not fresh and kind != "record":
            world.originals.append((world.made[key, index], world.made[key, index].copy()))
    return world.made[key, index]


_LEAVES = ("unknown", "text", "bytes", "number", "date")


def _leaf(key: str, shape: dict[str, Any], index: Index) -> Any:
    index = None if index is None else world.keyed(key, index)
    kind = shape["kind"]
    if kind == "number":
        return world.n if index is None or key.isidentifier() else index + 1
    if kind == "date":
        return _EPOCH + datetime.timedelta(days=index or 0, milliseconds=shape.get("later", 0))
    text = text_of(index) * (world.n if shape.get("size") == "all" else 1)
    if kind == "bytes":
        return text.encode()
    return text if kind == "text" or world.plain else _tagged(Probe(text), key, index)


def _collection(key: str, shape: dict[str, Any], index: Index) -> Any:
    size = shape.get("size")
    members = list(range(world.n)) if index is None or size == "all" else world.successors(index)
    if key.endswith("()"):
        members = table.read(members, index)
    if isinstance(size, int):
        members = members[:size]
    if shape["kind"] == "dict":
        fields = {name: field(key, index, name) for name in shape.get("entries", ()) if size != 0}
        if fields and not shape.get("table"):
            return MadeDict(fields)
        return MadeDict({make(key + "{}", each): make(element_key(key), each) for each in members} | fields)
    return (MadeSet if shape["kind"] == "set" else MadeList)(make(element_key(key), each) for each in members)


def _tagged(value: Any, key: str, index: Index) -> Any:
    value.__dict__.update(_key_=key, _index_=index)
    return value
