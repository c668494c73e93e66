"""What .NET's collections and LINQ do, and cost."""

from dataclasses import replace

from scanners.lanes.tables import Api, Iteration, Kind, Op, Walk, spelled

_LISTS = "List ArrayList Collection ObservableCollection"
_QUEUES = "Queue Stack LinkedList ConcurrentQueue ConcurrentStack ConcurrentBag PriorityQueue"
_SETS = "HashSet SortedSet"
_MAPS = "Dictionary SortedDictionary ConcurrentDictionary Hashtable OrderedDictionary"

KINDS = spelled(
    {
        f"{_LISTS} IList IReadOnlyList Array ImmutableArray ReadOnlyCollection RepeatedField": Kind.LIST,
        "Tuple": Kind.TUPLE,
        _QUEUES: Kind.DEQUE,
        f"{_SETS} ISet IReadOnlySet FrozenSet": Kind.SET,
        f"{_MAPS} IDictionary IReadOnlyDictionary FrozenDictionary SortedList ILookup": Kind.MAP,
        "string String": Kind.STRING,
        "byte[]": Kind.BYTES,
        "IAsyncEnumerable IEnumerator IQueryable DbSet": Kind.STREAM,
        "ImmutableList ImmutableHashSet ImmutableDictionary ImmutableStack ImmutableQueue IImmutableList "
        "IImmutableSet IImmutableDictionary": Kind.PERSISTENT,
        "int long short uint ulong double float decimal Int32 Int64 TimeSpan": Kind.NUMBER,
    }
)

METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "Contains": Api(Op.CONTAINS),
        "ContainsKey": Api(Op.CONTAINS, arity=1, free=True),
        "IndexOf LastIndexOf": Api(Op.POSITION, returns=Kind.NUMBER),
        "Remove": Api(Op.REMOVE, arity=1, on=(Kind.LIST, Kind.SET, Kind.MAP, Kind.DEQUE)),
        "GetValueOrDefault": (Api(Op.HOLD, arity=0), Api(Op.GET)),
        "ElementAt": Api(Op.GET, arity=1),
        "First FirstOrDefault Last LastOrDefault Single SingleOrDefault Peek": Api(Op.FIRST, arity=0),
        "Add": (Api(Op.ADD, arity=1), Api(Op.PUT, arity=2)),
        "TryAdd": Api(Op.PUT, arity=2),
        "GetOrAdd": Api(Op.GET_OR_PUT, arity=2),
        "Enqueue Push AddLast AddFirst AppendLine": Api(Op.ADD),
        "Append Prepend": (Api(Op.CHAIN, returns=Kind.STREAM, on=(Kind.LIST, Kind.STREAM), arity=1), Api(Op.ADD)),
        "Insert": Api(Op.INSERT_AT, arity=2),
        "AddRange UnionWith": Api(Op.EXTEND, arity=1),
        "Dequeue Pop RemoveFirst RemoveLast": Api(Op.TAKE, arity=0),
        "RemoveAt RemoveRange": Api(Op.TAKE_AT),
        "Clear": Api(Op.CLEAR, arity=0),
        "AsEnumerable AsParallel Cast OfType Distinct Except Intersect GetEnumerator Values": Api(
            Op.VIEW, returns=Kind.STREAM
        ),
        "AsReadOnly AsSpan": Api(Op.VIEW, returns="same", arity=0),
        "ToList ToArray ToImmutableArray ToListAsync ToArrayAsync ToCharArray": Api(Op.COPY, returns=Kind.LIST),
        "ToHashSet ToFrozenSet ToHashSetAsync": Api(Op.COPY, returns=Kind.SET),
        "ToDictionary ToDictionaryAsync ToFrozenDictionary ToLookup": Api(Op.COPY, returns=Kind.MAP),
        "ToImmutableList ToImmutableHashSet ToImmutableDictionary": Api(Op.COPY, returns=Kind.PERSISTENT),
        "Concat Union": Api(Op.CHAIN, returns=Kind.STREAM),
        "Zip": Api(Op.ZIP, returns=Kind.STREAM),
        "Sort": Api(Op.SORT),
        "Order OrderDescending": Api(Op.SORT, returns=Kind.STREAM),
        "Max Min Sum Average": Api(Op.AGGREGATE, arity=0),
        "Keys": Api(Op.KEYS, returns=Kind.SET, free=True),
        "Take TakeLast": Api(Op.LIMIT, returns=Kind.STREAM, free=True, arity=1),
        "Skip": Api(Op.SLICE, returns=Kind.STREAM, free=True, arity=1),
        "Chunk": Api(Op.CHUNK, returns=Kind.STREAM),
        "Count LongCount": Api(Op.LENGTH, returns=Kind.NUMBER, arity=0),
        "IsEmpty": Api(Op.IS_EMPTY, arity=0),  # `Any()` is lowered to its negation.
        "Split": Api(Op.SPLIT, returns=Kind.LIST),
        "Trim TrimStart TrimEnd ToLower ToUpper ToLowerInvariant ToUpperInvariant Substring ToString ReadToEnd "
        "ReadToEndAsync": Api(Op.TEXT, returns=Kind.STRING),
        "Replace": Api(Op.TEXT, returns=Kind.STRING, on=(Kind.STRING,)),
        "Equals SequenceEqual": Api(Op.EQUALS),
        "AddDays AddMonths AddYears AddHours AddMinutes AddSeconds AddMilliseconds AddTicks": Api(Op.PLUS),
        "Next NextDouble": Api(Op.RANDOM),
        "Wait WaitAsync WaitOne WaitForNextTickAsync WaitToReadAsync ReceiveAsync Consume": Api(Op.WAIT),
        "ConfigureAwait GetAwaiter GetResult": Api(Op.HOLD),
        "StartsWith EndsWith CompareTo GetHashCode IsMatch LogDebug LogInformation LogWarning LogError": Api(Op.PURE),
    }
)

FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        _LISTS: Api(Op.COPY, 0, returns=Kind.LIST),
        _QUEUES: Api(Op.COPY, 0, returns=Kind.DEQUE),
        _SETS: Api(Op.COPY, 0, returns=Kind.SET),
        _MAPS: Api(Op.COPY, 0, returns=Kind.MAP),
        "Array.Empty Enumerable.Empty": Api(Op.COPY, 0, returns=Kind.LIST),
        "Array.IndexOf": Api(Op.POSITION, 0, 1, Kind.NUMBER),
        "Array.Sort": Api(Op.SORT, 0),
        "string.Concat String.Concat": Api(Op.CONCAT, 0, returns=Kind.STRING),
        "string.Join String.Join": Api(Op.AGGREGATE, 1, returns=Kind.STRING),
        "Path.Combine": Api(Op.PURE, 0, returns=Kind.STRING),
        "string.IsNullOrEmpty String.IsNullOrEmpty string.IsNullOrWhiteSpace": Api(Op.IS_EMPTY, 0),
        "string.Equals String.Equals Equals ReferenceEquals": Api(Op.EQUALS, 0, 1),
        "Enumerable.Range new[]": Api(Op.RANGE, 0, returns=Kind.LIST),
        "Math.Min": Api(Op.MIN, 0, returns=Kind.NUMBER),
        "Math.Max": Api(Op.MAX, 0, returns=Kind.NUMBER),
        "Math.Abs Math.Round Math.Ceiling Math.Floor int.Parse long.Parse Convert.ToInt32 TimeSpan.FromDays "
        "TimeSpan.FromHours TimeSpan.FromMinutes TimeSpan.FromSeconds": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "JsonSerializer.Deserialize JsonSerializer.DeserializeAsync JsonConvert.DeserializeObject JsonDocument.Parse "
        "JsonNode.Parse JObject.Parse JToken.Parse XDocument.Parse": Api(Op.PARSE, 0),
        "Regex JsonSerializerOptions": Api(Op.COMPILE, 0),
        "Path.GetDirectoryName": Api(Op.PURE, 0, returns=Kind.STRING),  # Null above the root, so a climb ends.
        "Task.Delay Thread.Sleep Console.ReadLine": Api(Op.WAIT, 0),
        "Task.FromResult Task.Run Task.WhenAll StreamReader": Api(Op.HOLD, 0),
    }
)

_METHODS = spelled(
    {
        "ForEach": Iteration(Walk.EACH),
        "Select": Iteration(Walk.MAP, Kind.STREAM),
        "ConvertAll": Iteration(Walk.MAP, Kind.LIST),
        "SelectMany": Iteration(Walk.FLAT_MAP, Kind.STREAM),
        "Where TakeWhile SkipWhile": Iteration(Walk.FILTER, Kind.STREAM),
        "FindAll": Iteration(Walk.FILTER, Kind.LIST),
        "First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find FindLast": Iteration(Walk.FIND),
        "Any All Count LongCount Exists TrueForAll FindIndex FindLastIndex RemoveAll RemoveWhere": Iteration(Walk.TEST),
        "Aggregate": Iteration(Walk.FOLD, callback=1, element=1, accumulator=0, seed=0),
        "OrderBy OrderByDescending ThenBy ThenByDescending DistinctBy": Iteration(Walk.ORDER, Kind.LIST),
        "Sum Max Min Average MaxBy MinBy": Iteration(Walk.BEST),
        "GroupBy": Iteration(Walk.GROUP, Kind.STREAM),
        "ToLookup": Iteration(Walk.GROUP, Kind.MAP),
        "ToDictionary": Iteration(Walk.INDEX, Kind.MAP),
        "ToDictionaryOf": Iteration(Walk.MAP, Kind.MAP),  # `ToDictionary` with its second callback, for the values.
    }
)
_GIVEN_METHODS = ("ForEach", "Select", "SelectMany", "Where", "Any", "All", "Sum")

ITERATIONS = {
    **{f".{name}": replace(each, by_reference=name in _GIVEN_METHODS) for name, each in _METHODS.items()},
    **{
        f"Array.{name}": replace(_METHODS[name], source=0, callback=1)
        for name in ("Exists", "Find", "FindAll", "FindIndex", "ForEach")
    },
    **spelled({"Parallel.ForEach Parallel.ForEachAsync": Iteration(Walk.EACH, source=0, callback=1)}),
}
