"""What PHP's arrays, the SPL, and Laravel's and Doctrine's collections do, and cost."""

from scanners.lanes.tables import RECEIVER, Api, Iteration, Kind, Op, Walk, spelled

APPEND = "[]="  # The method that `$array[] = $value` is lowered to.

KINDS = spelled(
    {
        "array list iterable Collection ArrayCollection EloquentCollection ArrayObject Vector": Kind.LIST,
        "SplQueue SplStack SplDoublyLinkedList SplPriorityQueue SplMinHeap SplMaxHeap Deque": Kind.DEQUE,
        "SplObjectStorage Set": Kind.SET,
        "WeakMap Map": Kind.MAP,
        "string": Kind.STRING,
        "Generator Iterator LazyCollection": Kind.STREAM,
        "int float": Kind.NUMBER,
    }
)

METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "contains containsStrict doesntContain": Api(Op.CONTAINS),
        "has containsKey offsetExists": Api(Op.CONTAINS, free=True),
        "search indexOf": Api(Op.POSITION, on=(Kind.LIST,)),
        "removeElement": Api(Op.REMOVE),
        "forget detach offsetUnset": Api(Op.REMOVE, free=True),
        "get offsetGet": Api(Op.GET, on=(Kind.LIST, Kind.MAP), arity=1),
        "first last current top": Api(Op.FIRST, arity=0),
        "put set offsetSet": Api(Op.PUT, arity=2),
        f"{APPEND} push add enqueue attach": Api(Op.ADD),
        "prepend unshift": Api(Op.ADD_FRONT),
        "pop dequeue extract": Api(Op.TAKE),
        "shift": Api(Op.TAKE_FRONT),
        "all toArray getValues": Api(Op.VIEW, returns=Kind.LIST, arity=0),
        "values reverse shuffle filter diff intersect": Api(Op.COPY, returns="same"),
        "flip keyBy countBy": Api(Op.COPY, returns=Kind.MAP),
        "merge concat union": Api(Op.CONCAT, returns="same"),
        "flatten collapse": Api(Op.FLATTEN, returns=Kind.LIST),
        "sort unique sortBy sortByDesc sortDesc": Api(Op.SORT, returns=Kind.LIST),
        "sum avg average median max min": Api(Op.AGGREGATE, on=(Kind.LIST,)),
        "implode": Api(Op.AGGREGATE, returns=Kind.STRING),
        "keys getKeys": Api(Op.KEYS, returns=Kind.LIST, arity=0),
        "take": Api(Op.LIMIT, returns="same", arity=1),
        "chunk": Api(Op.CHUNK, returns=Kind.LIST, arity=1),
        "count": Api(Op.LENGTH, returns=Kind.NUMBER, arity=0),
        "isEmpty": Api(Op.IS_EMPTY),
        "crossJoin": Api(Op.PRODUCT, returns=Kind.LIST, on=(Kind.LIST,)),
        "equals is eq equalTo": Api(Op.EQUALS, arity=1),
        "lt lte lessThan lessThanOrEqualTo isBefore": Api(Op.LESS),
        "gt gte greaterThan greaterThanOrEqualTo isAfter": Api(Op.LESS, 0, RECEIVER, arity=1),
        "addDays addHours addMinutes addSeconds addWeeks addMonths": Api(Op.PLUS),
        "wait blpop brpop": Api(Op.WAIT),
        "debug info warning error": Api(Op.PURE),
    }
)

_LARAVEL = "Illuminate.Support"

FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "in_array": Api(Op.CONTAINS, 1, 0, on=(Kind.LIST,)),
        "array_search": Api(Op.POSITION, 1, 0, on=(Kind.LIST,)),
        "array_keys": (Api(Op.KEYS, 0, returns=Kind.LIST, arity=1), Api(Op.POSITION, 0, 1, Kind.LIST)),
        "array_push": Api(Op.ADD, 0, 1),
        "array_unshift": Api(Op.ADD_FRONT, 0, 1),
        "array_pop": Api(Op.TAKE, 0),
        "array_shift": Api(Op.TAKE_FRONT, 0),
        "array_splice": Api(Op.TAKE_AT, 0, 1, Kind.LIST),
        "reset end current array_key_first array_key_last array_first array_last": Api(Op.FIRST, 0),
        f"array collect {_LARAVEL}.Collection {_LARAVEL}.Arr.wrap ArrayIterator ArrayObject "
        "Doctrine.Common.Collections.ArrayCollection": Api(Op.VIEW, 0, returns=Kind.LIST),
        "array_values array_reverse array_filter array_column array_diff array_intersect array_diff_key "
        f"array_intersect_key iterator_to_array {_LARAVEL}.Arr.pluck": Api(Op.COPY, 0, returns=Kind.LIST),
        "array_unique": Api(Op.SORT, 0, returns=Kind.LIST),
        "array_map": Api(Op.COPY, 1, returns=Kind.LIST),
        "array_flip array_fill_keys array_combine array_count_values": Api(Op.COPY, 0, returns=Kind.MAP),
        "SplQueue SplStack SplDoublyLinkedList SplPriorityQueue": Api(Op.COPY, 0, returns=Kind.DEQUE),
        "SplObjectStorage Ds.Set": Api(Op.COPY, 0, returns=Kind.SET),
        "array_merge array_merge_recursive array_replace array_replace_recursive": Api(Op.CONCAT, 0, returns=Kind.LIST),
        f"{_LARAVEL}.Arr.flatten {_LARAVEL}.Arr.collapse": Api(Op.FLATTEN, 0, returns=Kind.LIST),
        "sort rsort asort arsort ksort krsort natsort natcasesort usort uasort uksort": Api(Op.SORT, 0),
        "array_sum array_product": Api(Op.AGGREGATE, 0, returns=Kind.NUMBER),
        "implode join": Api(Op.AGGREGATE, 1, returns=Kind.STRING),
        "array_slice": Api(Op.SLICE, 0, 1, Kind.LIST),
        "array_chunk": Api(Op.CHUNK, 0, 1, Kind.LIST),
        "count sizeof strlen mb_strlen": Api(Op.LENGTH, 0, returns=Kind.NUMBER),
        "range": Api(Op.RANGE, 0, returns=Kind.LIST),
        "min": Api(Op.MIN, 0),
        "max": Api(Op.MAX, 0),
        "int float intval floatval abs ceil floor round": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "explode preg_split": Api(Op.SPLIT, 1, returns=Kind.LIST),
        "str_split mb_str_split str_getcsv": Api(Op.SPLIT, 0, returns=Kind.LIST),
        "string strval trim ltrim rtrim strtolower strtoupper mb_strtolower substr mb_substr sprintf json_encode "
        "serialize htmlspecialchars": Api(Op.TEXT, 0, returns=Kind.STRING),
        "str_replace preg_replace": Api(Op.TEXT, 2, returns=Kind.STRING),
        "json_decode unserialize simplexml_load_string Symfony.Component.Yaml.Yaml.parse": Api(Op.PARSE, 0),
        "IntlDateFormatter NumberFormatter Collator": Api(Op.COMPILE, 0),
        f"{_LARAVEL}.Arr.crossJoin": Api(Op.PRODUCT, 0, returns=Kind.LIST),
        "rand mt_rand random_int array_rand": Api(Op.RANDOM, 0),
        "dirname": Api(Op.PARENT_PATH, 0, returns=Kind.STRING),
        "sleep usleep stream_select socket_accept pcntl_wait readline": Api(Op.WAIT, 0),
        "is_array is_string is_int is_numeric is_object is_dir is_file file_exists str_contains str_starts_with "
        "str_ends_with strpos stripos strcmp ord chr ctype_digit ctype_space ctype_alpha spl_object_id "
        "spl_object_hash bool echo": Api(Op.PURE, 0),
    }
)

ITERATIONS = spelled(
    {
        "array_map": Iteration(Walk.MAP, Kind.LIST, source=1, by_reference=True),
        f"array_filter {_LARAVEL}.Arr.where": Iteration(Walk.FILTER, Kind.LIST, 0, 1, by_reference=True),
        "array_walk": Iteration(Walk.EACH, None, 0, 1, by_reference=True),
        "array_reduce": Iteration(Walk.FOLD, None, 0, 1, element=1, accumulator=0, seed=2, by_reference=True),
        f"array_find {_LARAVEL}.Arr.first": Iteration(Walk.FIND, None, 0, 1),
        "array_any array_all array_find_key": Iteration(Walk.TEST, None, 0, 1),
        "usort uasort": Iteration(Walk.ORDER, Kind.LIST, 0, 1),
        ".each .eachById": Iteration(Walk.EACH),
        ".map .transform .through": Iteration(Walk.MAP, Kind.LIST),
        ".mapWithKeys": Iteration(Walk.MAP, Kind.MAP),
        ".flatMap": Iteration(Walk.FLAT_MAP, Kind.LIST),
        ".filter .reject .takeWhile .skipWhile": Iteration(Walk.FILTER, Kind.LIST),
        ".first .last .firstOrFail .sole": Iteration(Walk.FIND),
        ".contains .doesntContain .some .every .search": Iteration(Walk.TEST),
        ".exists .forAll": Iteration(Walk.TEST, element=1),
        ".findFirst": Iteration(Walk.FIND, element=1),
        ".reduce": Iteration(Walk.FOLD, element=1, accumulator=0, seed=1),
        ".sort .sortBy .sortByDesc .unique": Iteration(Walk.ORDER, Kind.LIST),
        ".sum .avg .max .min": Iteration(Walk.BEST),
        ".groupBy .partition": Iteration(Walk.GROUP, Kind.MAP),
        ".keyBy": Iteration(Walk.INDEX, Kind.MAP),
    }
)
