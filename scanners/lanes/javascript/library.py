"""What JavaScript's containers, lodash and the UI libraries' helpers do, and cost."""

from dataclasses import replace

from scanners.lanes.tables import RECEIVER, Api, Iteration, Kind, Op, Walk, spelled

KINDS = spelled(
    {
        "Array ReadonlyArray Tuple Uint8Array": Kind.LIST,
        "Set ReadonlySet WeakSet": Kind.SET,
        "Map ReadonlyMap WeakMap Record Dictionary": Kind.MAP,
        "string String": Kind.STRING,
        "Buffer": Kind.BYTES,
        "Generator AsyncGenerator IterableIterator": Kind.STREAM,
        "List OrderedMap OrderedSet Draft": Kind.PERSISTENT,
        "number bigint": Kind.NUMBER,
    }
)

METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "includes": Api(Op.CONTAINS),
        "has hasOwnProperty": Api(Op.CONTAINS, free=True),
        "indexOf lastIndexOf": Api(Op.POSITION, returns=Kind.NUMBER),
        "delete": Api(Op.REMOVE, free=True),
        "get at": Api(Op.GET, arity=1),
        "set": Api(Op.PUT, arity=2),
        "push add": Api(Op.ADD),
        "unshift": Api(Op.ADD_FRONT),
        "pop": Api(Op.TAKE),
        "shift": Api(Op.TAKE_FRONT, arity=0),
        "splice": Api(Op.TAKE_AT, returns=Kind.LIST),
        "clear": Api(Op.CLEAR),
        "concat": Api(Op.CONCAT, returns="same"),
        "union": Api(Op.CONCAT, returns=Kind.SET),
        "flat": Api(Op.FLATTEN, returns=Kind.LIST),
        "slice": (Api(Op.COPY, returns="same", arity=0), Api(Op.SLICE, returns="same")),
        "filter toReversed toArray getItems": Api(Op.COPY, returns=Kind.LIST),
        "reverse fill": Api(Op.VIEW, returns=Kind.LIST),
        "sort toSorted": Api(Op.SORT, returns=Kind.LIST),
        # With more arguments, it is a query's join or a path's.
        "join": tuple(Api(Op.AGGREGATE, returns=Kind.STRING, on=(Kind.LIST,), arity=count) for count in (0, 1)),
        "keys": Api(Op.KEYS, returns=Kind.STREAM, free=True, arity=0),
        "values": Api(Op.VIEW, returns=Kind.STREAM, arity=0),
        "entries": Api(Op.ENTRIES, returns=Kind.STREAM, free=True, arity=0),
        "matchAll": Api(Op.VIEW, returns=Kind.STREAM),
        "split": Api(Op.SPLIT, returns=Kind.LIST),
        "trim trimStart trimEnd toLowerCase toUpperCase toLocaleLowerCase replace replaceAll toString substring "
        "substr padStart padEnd normalize toISOString": Api(Op.TEXT, returns=Kind.STRING),
        "parse parseAsync safeParse safeParseAsync validate validateAsync validateSync": Api(Op.VALIDATE),
        "equals isEqual": Api(Op.EQUALS),
        "isBefore": Api(Op.LESS),
        "isAfter": Api(Op.LESS, 0, RECEIVER, arity=1),
        "startsWith endsWith charAt charCodeAt getTime localeCompare log debug info warn error": Api(Op.PURE),
        "then": Api(Op.THEN),
        "getAll": Api(Op.VIEW, returns=Kind.LIST, arity=1),
        "text": Api(Op.TEXT, returns=Kind.STRING, arity=0),
        "bind catch finally": Api(Op.HOLD),
    }
)


def _lodash(names: str) -> str:
    return " ".join(f"lodash.{name}" for name in names.split())


FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "Set WeakSet": Api(Op.COPY, 0, returns=Kind.SET),
        f"Map WeakMap Object.fromEntries {_lodash('keyBy groupBy countBy')}": Api(Op.COPY, 0, returns=Kind.MAP),
        "immutable.List immutable.Map immutable.Set immutable.OrderedMap immutable.fromJS": Api(
            Op.COPY, 0, returns=Kind.PERSISTENT
        ),
        "Object.create": Api(Op.COPY, 1, returns=Kind.MAP),
        "Array.from Object.values "
        + _lodash("values uniq uniqBy compact difference differenceBy intersection without map filter reject"): Api(
            Op.COPY, 0, returns=Kind.LIST
        ),
        f"structuredClone {_lodash('clone cloneDeep')}": Api(Op.COPY, 0, returns="same"),
        "Object.assign": Api(Op.EXTEND, 0, 1),
        _lodash("concat union unionBy"): Api(Op.CONCAT, 0, returns=Kind.LIST),
        "Buffer.from Buffer.alloc Buffer.allocUnsafe": Api(Op.VIEW, 0, returns=Kind.BYTES),
        "Buffer.concat": Api(Op.FLATTEN, 0, returns=Kind.BYTES),
        _lodash("flatten flattenDeep"): Api(Op.FLATTEN, 0, returns=Kind.LIST),
        "Object.keys lodash.keys": Api(Op.KEYS, 0, returns=Kind.LIST),
        "Object.entries lodash.toPairs": Api(Op.ENTRIES, 0, returns=Kind.LIST),
        "lodash.includes": Api(Op.CONTAINS, 0, 1),
        "lodash.has Object.hasOwn": Api(Op.CONTAINS, 0, 1, free=True),
        _lodash("indexOf find findIndex some"): Api(Op.POSITION, 0, 1),
        _lodash("pullAt"): Api(Op.TAKE_EACH, 0, 1, Kind.LIST),
        _lodash("pull"): Api(Op.REMOVE, 0, 1),
        _lodash("differenceWith intersectionWith uniqWith unionWith xorWith pullAllWith"): Api(
            Op.PAIRWISE, 0, 1, Kind.LIST
        ),
        _lodash("sortBy orderBy"): Api(Op.SORT, 0, returns=Kind.LIST),
        _lodash("max min sum sumBy maxBy minBy mean"): Api(Op.AGGREGATE, 0),
        _lodash("take takeRight"): Api(Op.LIMIT, 0, 1, Kind.LIST),
        "lodash.chunk": Api(Op.CHUNK, 0, 1, Kind.LIST),
        "lodash.sampleSize": Api(Op.SAMPLE, 0, 1, Kind.LIST),
        "lodash.isEqual": Api(Op.EQUALS, 0, 1),
        "Array lodash.range": Api(Op.RANGE, 0, returns=Kind.LIST),
        "ramda.xprod fast-cartesian cartesian-product cartesian": Api(Op.PRODUCT, 0, returns=Kind.LIST),
        "Math.min": Api(Op.MIN, 0, returns=Kind.NUMBER),
        "Math.max": Api(Op.MAX, 0, returns=Kind.NUMBER),
        "Number parseInt parseFloat Math.floor Math.ceil Math.round Math.abs": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "String JSON.stringify": Api(Op.TEXT, 0, returns=Kind.STRING),
        "joi.attempt @hapi/joi.attempt superstruct.create superstruct.mask": Api(Op.VALIDATE, 1, 0),
        "valibot.parse valibot.parseAsync valibot.safeParse": Api(Op.VALIDATE, 0, 1),
        "JSON.parse": Api(Op.PARSE, 0),
        "RegExp Intl.DateTimeFormat Intl.NumberFormat Intl.Collator": Api(Op.COMPILE, 0),
        "Math.random lodash.random lodash.sample crypto.randomInt": Api(Op.RANDOM, 0),
        "path.dirname": Api(Op.PARENT_PATH, 0, returns=Kind.STRING),
        "setTimeout timers/promises.setTimeout bluebird.delay delay": Api(Op.WAIT, 0),
        "Promise.all Promise.allSettled Promise.resolve Object.freeze ref computed reactive vue.ref vue.shallowRef "
        "vue.computed vue.reactive vue.toRefs vue.unref react.useMemo react.useRef react.useCallback react.memo "
        "react.forwardRef mobx-react.observer mobx-react-lite.observer $state $derived": Api(Op.HOLD, 0),
        "react.useState": Api(Op.STATE, 0),
        "Array.isArray Boolean isNaN Number.isInteger": Api(Op.PURE, 0),
    }
)

_CALLBACKS = spelled(
    {
        "forEach each": Iteration(Walk.EACH, by_reference=True),
        "map": Iteration(Walk.MAP, Kind.LIST, by_reference=True),
        "flatMap": Iteration(Walk.FLAT_MAP, Kind.LIST, by_reference=True),
        "filter reject remove partition": Iteration(Walk.FILTER, Kind.LIST),
        "find findLast": Iteration(Walk.FIND),
        "some every": Iteration(Walk.TEST, by_reference=True),
        "findIndex findLastIndex": Iteration(Walk.TEST),
        "reduce reduceRight": Iteration(Walk.FOLD, element=1, accumulator=0, seed=1, by_reference=True),
        "sort toSorted sortBy uniqBy": Iteration(Walk.ORDER, Kind.LIST),
        "sumBy maxBy minBy": Iteration(Walk.BEST),
        "groupBy countBy": Iteration(Walk.GROUP, Kind.MAP),
        "keyBy": Iteration(Walk.INDEX, Kind.MAP),
        "mapValues": Iteration(Walk.MAP, Kind.MAP),
    }
)


def _as_function(method: Iteration) -> Iteration:
    return replace(method, source=0, callback=1, seed=None if method.seed is None else 2)


def _of_promises(callback: int) -> Iteration:
    return replace(_as_function(_CALLBACKS["map"]), callback=callback)


_ASYNC = ("each", "forEach", "eachOf", "forEachOf", "map")
_PROMISE_HELPERS = {
    **{
        f"{owner}.{name}": _of_promises(1) for owner in ("bluebird", "Promise") for name in ("map", "mapSeries", "each")
    },
    **{f"async.{name}{way}": _of_promises(1) for name in _ASYNC for way in ("", "Series")},
    **{f"async.{name}Limit": _of_promises(2) for name in _ASYNC},
    **spelled({"p-map p-map-series p-each-series Array.fromAsync": _of_promises(1)}),
}

ITERATIONS = {
    **_PROMISE_HELPERS,
    ".mapSeries": _CALLBACKS["map"],
    ".mapLimit": _of_promises(2),
    ".eachAsync": Iteration(Walk.EACH, by_reference=True),
    ".on": Iteration(Walk.EACH, callback=1, events=("data", "line")),
    **{f".{name}": replace(each, whole=each.element + 2) for name, each in _CALLBACKS.items()},
    **{f"lodash.{name}": _as_function(each) for name, each in _CALLBACKS.items()},
    **dict.fromkeys(("Map.groupBy", "Object.groupBy"), _as_function(_CALLBACKS["groupBy"])),
    "Array.from": _as_function(_CALLBACKS["map"]),
    **spelled({".descendants .walk .traverse": Iteration(Walk.DESCEND, by_reference=True)}),
}
