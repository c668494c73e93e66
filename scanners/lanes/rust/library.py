"""What Rust's collections, iterators and common crates do, and cost."""

from scanners.lanes.tables import Api, Iteration, Kind, Op, Walk, spelled, words

KINDS = spelled(
    {
        "Vec SmallVec ArrayVec ThinVec": Kind.LIST,
        "Tuple": Kind.TUPLE,
        "VecDeque LinkedList BinaryHeap": Kind.DEQUE,
        "HashSet BTreeSet IndexSet FxHashSet FnvHashSet AHashSet DashSet Range RangeInclusive": Kind.SET,
        "HashMap BTreeMap IndexMap FxHashMap FnvHashMap AHashMap DashMap Map": Kind.MAP,
        "String str": Kind.STRING,
        "Bytes BytesMut": Kind.BYTES,
        "Iterator IntoIterator Iter IntoIter Stream Chars Lines Peekable": Kind.STREAM,
        "Vector OrdMap OrdSet": Kind.PERSISTENT,
        "u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64": Kind.NUMBER,
    }
)

# Types that stand for what they hold. Their constructors and patterns do too.
WRAPPERS = words(
    "Option Some Result Ok Box Rc Arc Weak Cell RefCell Mutex RwLock Cow Pin Lazy LazyLock OnceCell OnceLock Future "
    "BoxFuture Json Form Query Path State Data Extension Valid Validated"
)

# Methods that give their receiver back, or what it holds, at no cost.
FREE_METHODS = words(
    "unwrap expect unwrap_or_default ok as_ref as_mut as_str as_slice as_mut_slice as_deref as_deref_mut as_bytes "
    "borrow borrow_mut deref into into_inner lock by_ref copied cloned context with_context map_err ok_or ok_or_else "
    "boxed boxed_local"
)

_LISTS = (Kind.LIST,)
_KEYED = (Kind.MAP,)

METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "contains": Api(Op.CONTAINS, arity=1),
        "contains_key": Api(Op.CONTAINS, free=True),
        "get get_mut nth": Api(Op.GET, arity=1),
        "first last front back peek first_mut last_mut": Api(Op.FIRST, arity=0),
        "insert": (Api(Op.ADD, arity=1), Api(Op.PUT, arity=2, on=_KEYED), Api(Op.INSERT_AT, arity=2)),
        "entry": Api(Op.GET_OR_PUT),
        "or_insert or_insert_with or_default unwrap_or unwrap_or_else": Api(Op.HOLD),
        "push push_back push_front push_str": Api(Op.ADD),
        "+": Api(Op.ADD, returns=Kind.STRING),
        "extend extend_from_slice append": Api(Op.EXTEND),
        "pop pop_front pop_back pop_first pop_last swap_remove next next_if next_if_eq": Api(Op.TAKE),
        "remove": (Api(Op.TAKE_AT, on=(*_LISTS, Kind.STRING)), Api(Op.REMOVE, free=True)),
        "shift_remove": Api(Op.REMOVE),
        "clear": Api(Op.CLEAR),
        "iter iter_mut into_iter par_iter into_par_iter drain rev skip step_by peekable fuse unique dedup values "
        "values_mut into_values difference intersection": Api(Op.VIEW, returns=Kind.STREAM),
        "clone to_owned": Api(Op.COPY, returns="same", arity=0),
        "to_vec collect_vec": Api(Op.COPY, returns=Kind.LIST),
        "collect try_collect": Api(Op.COPY),
        "counts into_group_map": Api(Op.COPY, returns=Kind.MAP),
        "chain union": Api(Op.CHAIN, returns=Kind.STREAM),
        "concat": Api(Op.FLATTEN, returns=Kind.LIST, arity=0),
        "flatten": Api(Op.FLATTEN, returns=Kind.STREAM, free=True),
        "sort sort_unstable": Api(Op.SORT),
        "sorted sorted_unstable": Api(Op.SORT, returns=Kind.STREAM),
        "sum": Api(Op.AGGREGATE, returns=Kind.NUMBER),
        "join": Api(Op.AGGREGATE, returns=Kind.STRING, on=(Kind.LIST, Kind.STREAM), arity=1),
        "min": Api(Op.MIN),
        "max": Api(Op.MAX),
        "keys into_keys": Api(Op.KEYS, returns=Kind.STREAM, free=True),
        "enumerate": Api(Op.ENTRIES, returns=Kind.STREAM, free=True),
        "zip": Api(Op.ZIP, returns=Kind.STREAM),
        "take": Api(Op.LIMIT, returns=Kind.STREAM, arity=1, free=True),
        "chunks chunks_exact windows": Api(Op.CHUNK, returns=Kind.STREAM),
        "len count": Api(Op.LENGTH, returns=Kind.NUMBER, arity=0),
        "is_empty": Api(Op.IS_EMPTY),
        "cartesian_product multi_cartesian_product": Api(Op.PRODUCT, returns=Kind.STREAM),
        "permutations combinations combinations_with_replacement powerset": Api(Op.ARRANGE, returns=Kind.STREAM),
        "split splitn rsplit split_whitespace split_terminator lines chars char_indices bytes": Api(
            Op.SPLIT, returns=Kind.STREAM, free=True
        ),
        "to_string trim trim_start trim_end to_lowercase to_uppercase replace": Api(Op.TEXT, returns=Kind.STRING),
        "parse abs try_into": Api(Op.NUMBER),
        "as_array as_array_mut": Api(Op.VIEW, returns=Kind.LIST),
        "as_object as_object_mut": Api(Op.VIEW, returns=Kind.MAP),
        "eq eq_ignore_ascii_case": Api(Op.EQUALS),
        "gen_range random_range choose": Api(Op.RANDOM),
        "recv recv_timeout accept tick wait notified changed read_line": Api(Op.WAIT),
        "starts_with ends_with is_whitespace is_ascii_digit is_alphanumeric is_match binary_search": Api(Op.PURE),
    }
)


def _made(types: str) -> dict[str, Api]:
    """The constructors of containers. Only `from` is given elements; a capacity is none."""
    table = {}
    for name in types.split():
        table[f"{name}.from {name}.from_iter"] = Api(Op.COPY, 0, returns=KINDS[name])
        table[f"{name}.new {name}.default {name}.with_capacity"] = Api(Op.COPY, 1, returns=KINDS[name])
    return table


FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        **_made("Vec VecDeque LinkedList BinaryHeap HashSet BTreeSet HashMap BTreeMap"),
        "String.new String.from String.with_capacity serde_json.to_string": Api(Op.TEXT, 0, returns=Kind.STRING),
        "Range": Api(Op.RANGE, 0, returns=Kind.SET),
        "min": Api(Op.MIN, 0),
        "max": Api(Op.MAX, 0),
        "take Arc.clone Rc.clone futures.stream.iter futures.future.join_all": Api(Op.HOLD, 0),
        "usize.from u64.from i64.from usize.try_from": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "serde_json.from_str serde_json.from_slice serde_json.from_reader serde_json.from_value serde_yaml.from_str "
        "toml.from_str": Api(Op.PARSE, 0),
        "regex.Regex.new regex.bytes.Regex.new regex.RegexBuilder.new regex.RegexSet.new fancy_regex.Regex.new "
        "glob.Pattern.new globset.Glob.new scraper.Selector.parse": Api(Op.COMPILE, 0),
        "iproduct itertools.iproduct": Api(Op.PRODUCT, 0, returns=Kind.STREAM),
        "rand.random rand.random_range": Api(Op.RANDOM, 0),
        "std.thread.sleep tokio.time.sleep tokio.time.sleep_until async_std.task.sleep select": Api(Op.WAIT, 0),
        "println eprintln print dbg trace debug info warn error matches": Api(Op.PURE, 0),
    }
)

ITERATIONS = spelled(
    {
        ".for_each .try_for_each .for_each_concurrent": Iteration(Walk.EACH, by_reference=True),
        ".map .filter_map .map_while": Iteration(Walk.MAP, Kind.STREAM, by_reference=True),
        ".flat_map": Iteration(Walk.FLAT_MAP, Kind.STREAM, by_reference=True),
        ".filter .take_while .skip_while .unique_by": Iteration(Walk.FILTER, Kind.STREAM),
        ".retain .retain_mut .partition": Iteration(Walk.FILTER, Kind.LIST),
        ".find .rfind .find_map": Iteration(Walk.FIND),
        ".any .all": Iteration(Walk.TEST, by_reference=True),
        ".position .rposition": Iteration(Walk.TEST),
        ".fold .try_fold": Iteration(Walk.FOLD, callback=1, element=1, accumulator=0, seed=0, by_reference=True),
        ".reduce": Iteration(Walk.FOLD, element=1, accumulator=0),
        ".sort_by .sort_by_key .sort_unstable_by .sort_unstable_by_key .sort_by_cached_key .sorted_by "
        ".sorted_by_key": Iteration(Walk.ORDER, Kind.LIST),
        ".max_by .min_by .max_by_key .min_by_key": Iteration(Walk.BEST),
        ".into_group_map_by": Iteration(Walk.GROUP, Kind.MAP),
    }
)
