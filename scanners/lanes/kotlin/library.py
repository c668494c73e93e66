"""What Kotlin's collections and sequences do, and cost, beyond what it takes from Java."""

from dataclasses import replace

from scanners.lanes.java import library as java
from scanners.lanes.tables import Api, Iteration, Kind, Op, Walk, spelled

KINDS = java.KINDS | spelled(
    {
        "MutableList IntArray LongArray DoubleArray CharArray": Kind.LIST,
        "Pair Triple": Kind.TUPLE,
        "MutableSet IntRange LongRange CharRange ClosedRange": Kind.SET,
        "MutableMap": Kind.MAP,
        "CharSequence": Kind.STRING,
        "Sequence Flow": Kind.STREAM,
        "Int UInt ULong": Kind.NUMBER,
    }
)
TYPE_NAMES = {Kind.LIST: "List", Kind.SET: "Set", Kind.MAP: "Map", Kind.PERSISTENT: "PersistentList"}

LITERALS = spelled(
    {
        "listOf listOfNotNull mutableListOf arrayListOf emptyList arrayOf emptyArray intArrayOf longArrayOf "
        "sequenceOf": Kind.LIST,
        "setOf setOfNotNull mutableSetOf hashSetOf linkedSetOf sortedSetOf emptySet enumSetOf": Kind.SET,
        "mapOf mutableMapOf hashMapOf linkedMapOf sortedMapOf emptyMap": Kind.MAP,
        "persistentListOf persistentSetOf persistentMapOf": Kind.PERSISTENT,
    }
)
BUILDERS = {"buildList": Kind.LIST, "buildSet": Kind.SET, "buildMap": Kind.MAP, "buildString": Kind.LIST}

METHODS: dict[str, Api | tuple[Api, ...]] = java.METHODS | spelled(
    {
        "getValue getOrNull getOrElse elementAt": Api(Op.GET),
        "first last firstOrNull lastOrNull single singleOrNull": Api(Op.FIRST, arity=0),
        "getOrPut": Api(Op.GET_OR_PUT, arity=2),
        "appendLine": Api(Op.ADD, arity=1),
        "removeFirstOrNull": Api(Op.TAKE_FRONT, arity=0),
        "removeLastOrNull": Api(Op.TAKE, arity=0),
        "asSequence asFlow": Api(Op.VIEW, returns=Kind.STREAM, arity=0),
        "orEmpty asIterable asReversed step takeIf ifEmpty": Api(Op.VIEW, returns="same"),
        "asList": Api(Op.VIEW, returns=Kind.LIST, arity=0),
        "withIndex": Api(Op.ENTRIES, returns=Kind.STREAM, free=True),
        "toMutableList toTypedArray toIntArray distinct reversed shuffled filterNotNull filterIsInstance dropLast": Api(
            Op.COPY, returns=Kind.LIST
        ),
        "toMutableSet toHashSet toSortedSet intersect subtract": Api(Op.COPY, returns=Kind.SET),
        "toMutableMap toSortedMap": Api(Op.COPY, returns=Kind.MAP),
        "toPersistentList toPersistentMap toPersistentSet": Api(Op.COPY, returns=Kind.PERSISTENT),
        "plus": (Api(Op.CONCAT, returns="same", on=(Kind.LIST, Kind.SET, Kind.MAP), arity=1), Api(Op.PLUS)),
        "union": Api(Op.CONCAT, returns=Kind.SET, arity=1),
        "flatten": Api(Op.FLATTEN, returns=Kind.LIST),
        "zip": Api(Op.ZIP, returns=Kind.LIST),
        "sort sortDescending sortWith": Api(Op.SORT),
        "sorted sortedDescending sortedWith": Api(Op.SORT, returns=Kind.LIST),
        "max min maxOrNull minOrNull sum average": Api(Op.AGGREGATE, arity=0),
        "joinToString": Api(Op.AGGREGATE, returns=Kind.STRING),
        "take takeLast": (Api(Op.LIMIT, returns="same", arity=1), Api(Op.WAIT)),
        "drop": Api(Op.SLICE, returns="same", arity=1),
        "chunked": Api(Op.CHUNK, returns=Kind.LIST),
        "isNullOrEmpty none": Api(Op.IS_EMPTY, arity=0),
        "toInt toLong toDouble toIntOrNull toLongOrNull": Api(Op.NUMBER, returns=Kind.NUMBER),
        "lineSequence": Api(Op.SPLIT, returns=Kind.STREAM),
        "lowercase uppercase trimIndent trimMargin removePrefix removeSuffix substringAfter substringBefore "
        "readText": Api(Op.TEXT, returns=Kind.STRING),
        "decodeFromString": Api(Op.PARSE, 0),
        "random": Api(Op.RANDOM),
        "isNotBlank isNullOrBlank": Api(Op.PURE),
    }
)

FUNCTIONS: dict[str, Api | tuple[Api, ...]] = java.FUNCTIONS | spelled(
    {
        "..": Api(Op.RANGE, 0, returns=Kind.SET),
        "IntArray LongArray BooleanArray DoubleArray Array List MutableList": Api(Op.RANGE, 0, returns=Kind.LIST),
        "minOf min": Api(Op.MIN, 0, returns=Kind.NUMBER),
        "maxOf max": Api(Op.MAX, 0, returns=Kind.NUMBER),
        "abs": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "Regex": Api(Op.COMPILE, 0),
        "delay": Api(Op.WAIT, 0),
        "lazy requireNotNull checkNotNull": Api(Op.HOLD, 0),
        "println print": Api(Op.PURE, 0),
    }
)


def _methods(names: str) -> str:
    return " ".join(f".{name}" for name in names.split())


_MAP = Iteration(Walk.MAP, Kind.LIST)
_FOLD = Iteration(Walk.FOLD, callback=1, element=1, accumulator=0, seed=0)

ITERATIONS = spelled(
    {
        _methods("forEach collect"): Iteration(Walk.EACH),
        _methods("map mapNotNull"): _MAP,
        _methods("mapIndexed mapIndexedNotNull"): replace(_MAP, element=1),
        _methods("flatMap"): Iteration(Walk.FLAT_MAP, Kind.LIST),
        _methods("filter filterNot takeWhile dropWhile"): Iteration(Walk.FILTER, Kind.LIST),
        _methods("filterIndexed"): Iteration(Walk.FILTER, Kind.LIST, element=1),
        _methods("filterValues"): Iteration(Walk.FILTER, Kind.MAP),
        _methods("filterKeys"): Iteration(Walk.FILTER, Kind.MAP, element=1),
        _methods("find findLast first last firstOrNull lastOrNull single singleOrNull"): Iteration(Walk.FIND),
        _methods(
            "any all none count indexOfFirst indexOfLast removeAll retainAll removeIf anyMatch allMatch noneMatch"
        ): Iteration(Walk.TEST),
        _methods("fold runningFold scan"): _FOLD,
        _methods("foldIndexed"): replace(_FOLD, element=2, accumulator=1),
        _methods("foldRight"): replace(_FOLD, element=0, accumulator=1),
        _methods("reduce reduceOrNull"): replace(_FOLD, callback=0, seed=None),
        _methods("sortedBy sortedByDescending sortBy sortByDescending distinctBy onEach"): Iteration(
            Walk.ORDER, Kind.LIST
        ),
        _methods(
            "sumOf maxOf minOf maxOfOrNull minOfOrNull maxBy minBy maxByOrNull minByOrNull firstNotNullOf "
            "firstNotNullOfOrNull"
        ): Iteration(Walk.BEST),
        _methods("joinToString"): Iteration(Walk.BEST, Kind.STRING),
        _methods("groupBy partition"): Iteration(Walk.GROUP, Kind.MAP),
        _methods("associateBy mapKeys"): Iteration(Walk.INDEX, Kind.MAP),
        _methods("associate associateWith mapValues"): Iteration(Walk.MAP, Kind.MAP),
    }
)
