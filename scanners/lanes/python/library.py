"""What Python's containers and standard library do, and cost."""

from scanners.lanes.tables import Api, Iteration, Kind, Op, Walk, spelled

KINDS = spelled(
    {
        "list List MutableSequence Sequence QuerySet conlist": Kind.LIST,
        "tuple Tuple": Kind.TUPLE,
        "deque Deque bytearray": Kind.DEQUE,  # A bytearray gives up its front at no cost.
        "set Set frozenset FrozenSet AbstractSet MutableSet KeysView conset range": Kind.SET,
        "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict Counter TypedDict": Kind.MAP,
        "str constr": Kind.STRING,
        "bytes": Kind.BYTES,
        "Iterator Generator AsyncIterator AsyncGenerator": Kind.STREAM,
        "PVector PMap PSet": Kind.PERSISTENT,
        "int float conint PositiveInt NonNegativeInt Decimal": Kind.NUMBER,
    }
)

_SEQUENCES = (Kind.LIST, Kind.TUPLE, Kind.DEQUE, Kind.STRING, Kind.BYTES)

METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "index": Api(Op.POSITION, on=_SEQUENCES),
        "count": (Api(Op.LENGTH, arity=0, returns=Kind.NUMBER), Api(Op.POSITION, arity=1)),
        "remove discard": Api(Op.REMOVE, arity=1),
        "get": Api(Op.GET),
        "setdefault": Api(Op.GET_OR_PUT),
        "append add appendleft put put_nowait": Api(Op.ADD),
        "insert": Api(Op.INSERT_AT, arity=2),
        "extend update extendleft": Api(Op.EXTEND),
        "pop": (Api(Op.TAKE, arity=0), Api(Op.TAKE_AT, arity=1, on=(Kind.LIST,)), Api(Op.REMOVE, free=True)),
        "popleft popitem get_nowait": Api(Op.TAKE),
        "clear": Api(Op.CLEAR),
        "copy": Api(Op.COPY, returns="same", arity=0),
        "getlist getall": Api(Op.VIEW, returns=Kind.LIST),
        "read": Api(Op.TEXT, arity=0),
        "tolist": Api(Op.COPY, returns=Kind.LIST),
        "union": Api(Op.CONCAT, returns="same"),
        "difference": Api(Op.COPY, returns=Kind.SET),
        "intersection": Api(Op.VIEW, returns=Kind.SET),
        "sort": Api(Op.SORT),
        "keys": Api(Op.KEYS, returns=Kind.SET, free=True),
        "values itervalues": Api(Op.VIEW, returns=Kind.TUPLE, arity=0),
        "items iteritems": Api(Op.ENTRIES, returns=Kind.SET, free=True, arity=0),
        "most_common": Api(Op.LIMIT, returns=Kind.LIST, arity=1),
        "join": Api(Op.AGGREGATE, subject=0, returns=Kind.STRING, arity=1),
        "split rsplit splitlines": Api(Op.SPLIT, returns=Kind.LIST),
        "strip lstrip rstrip lower upper casefold title replace format decode": Api(Op.TEXT, returns=Kind.STRING),
        "encode": Api(Op.TEXT, returns=Kind.BYTES),
        "model_dump dict": Api(Op.VIEW, returns=Kind.MAP),
        "model_validate model_validate_json parse_obj load": Api(Op.VALIDATE),
        "find rfind startswith endswith isdigit isspace isalpha isalnum issubset issuperset isdisjoint": Api(Op.PURE),
        "debug info warning error exception": Api(Op.PURE),
        "sleep wait recv accept blpop brpop poll select acquire": Api(Op.WAIT),
        "choice randint randrange random": Api(Op.RANDOM),
    }
)

FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "list numpy.array": Api(Op.COPY, 0, returns=Kind.LIST),
        "tuple": Api(Op.COPY, 0, returns=Kind.TUPLE),
        "set frozenset": Api(Op.COPY, 0, returns=Kind.SET),
        "dict dict.fromkeys collections.OrderedDict collections.Counter": Api(Op.COPY, 0, returns=Kind.MAP),
        "collections.defaultdict": Api(Op.COPY, 1, returns=Kind.MAP),
        "collections.deque": Api(Op.COPY, 0, returns=Kind.DEQUE, capacity=1),
        "bytearray": Api(Op.COPY, 0, returns=Kind.DEQUE),
        "copy.copy copy.deepcopy": Api(Op.COPY, 0, returns="same"),
        "pandas.concat numpy.concatenate numpy.vstack numpy.hstack": Api(Op.FLATTEN, 0, returns=Kind.LIST),
        "numpy.append operator.add operator.concat": Api(Op.CONCAT, 0, returns="same"),
        "sorted": Api(Op.SORT, 0, returns=Kind.LIST),
        "iter reversed tqdm.tqdm": Api(Op.VIEW, 0, returns=Kind.STREAM),
        "six.itervalues": Api(Op.VIEW, 0, returns=Kind.STREAM),
        "six.iterkeys": Api(Op.KEYS, 0, returns=Kind.STREAM, free=True),
        "six.iteritems": Api(Op.ENTRIES, 0, returns=Kind.STREAM, free=True),
        "filter map": Api(Op.VIEW, 1, returns=Kind.STREAM),
        "typing.cast": Api(Op.HOLD, 1),
        "asgiref.sync.sync_to_async asgiref.sync.async_to_sync channels.db.database_sync_to_async": Api(Op.HOLD, 0),
        "asyncio.gather": Api(Op.GATHER, 0, returns=Kind.TUPLE),
        "re.findall": Api(Op.VIEW, 1, returns=Kind.LIST),
        "re.finditer": Api(Op.VIEW, 1, returns=Kind.STREAM),
        "enumerate": Api(Op.ENTRIES, 0, returns=Kind.STREAM, free=True),
        "zip itertools.zip_longest": Api(Op.ZIP, 0, returns=Kind.STREAM),
        "itertools.chain": Api(Op.CHAIN, 0, returns=Kind.STREAM),
        "itertools.chain.from_iterable": Api(Op.FLATTEN, 0, returns=Kind.STREAM, free=True),
        "itertools.islice": (
            Api(Op.LIMIT, 0, 1, Kind.STREAM, arity=2, free=True),
            Api(Op.SLICE, 0, 1, Kind.STREAM, free=True),
        ),
        "itertools.batched more_itertools.chunked": Api(Op.CHUNK, 0, 1, Kind.STREAM),
        "itertools.product": Api(Op.PRODUCT, 0, returns=Kind.STREAM),
        "itertools.permutations itertools.combinations itertools.combinations_with_replacement "
        "more_itertools.powerset": Api(Op.ARRANGE, 0, 1, Kind.STREAM),
        "heapq.nlargest heapq.nsmallest": Api(Op.LIMIT, 1, 0, Kind.LIST, reads_all=True),
        "heapq.heappush bisect.insort": Api(Op.ADD, 0, 1),
        "heapq.heappop": Api(Op.TAKE, 0),
        "random.sample": Api(Op.SAMPLE, 0, 1, Kind.LIST),
        "random.choice random.randint random.randrange random.random": Api(Op.RANDOM, 0),
        "next": Api(Op.FIRST, 0),
        "len": Api(Op.LENGTH, 0, returns=Kind.NUMBER),
        "range xrange": Api(Op.RANGE, 0, returns=Kind.SET),
        "min": Api(Op.MIN, 0),
        "max": Api(Op.MAX, 0),
        "sum": Api(Op.SUM, 0, 1),
        "any all statistics.mean statistics.median statistics.stdev": Api(Op.AGGREGATE, 0),
        "int float abs round math.ceil math.floor": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "str repr json.dumps": Api(Op.TEXT, 0, returns=Kind.STRING),
        "io.StringIO io.BytesIO io.TextIOWrapper codecs.iterdecode": Api(Op.VIEW, 0),
        "bytes": Api(Op.TEXT, 0, returns=Kind.BYTES),
        "json.loads json.load yaml.safe_load orjson.loads": Api(Op.PARSE, 0),
        "os.path.dirname posixpath.dirname": Api(Op.PARENT_PATH, 0, returns=Kind.STRING),
        "time.sleep asyncio.sleep input": Api(Op.WAIT, 0),
        "id hash type bool hasattr print ord chr os.path.join": Api(Op.PURE, 0),
    }
)

ITERATIONS = {
    "map": Iteration(Walk.MAP, Kind.STREAM, source=1, by_reference=True),
    "filter": Iteration(Walk.FILTER, Kind.STREAM, source=1),
    **spelled(
        {"functools.reduce reduce": Iteration(Walk.FOLD, source=1, element=1, accumulator=0, seed=2, by_reference=True)}
    ),
}
