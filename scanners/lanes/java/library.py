"""What Java's collections, streams, Guava and Apache Commons do, and cost."""

from scanners.lanes.tables import RECEIVER, Api, Iteration, Kind, Op, Walk, spelled

LISTS = "ArrayList CopyOnWriteArrayList Vector Stack"
DEQUES = "ArrayDeque LinkedList PriorityQueue ConcurrentLinkedQueue ConcurrentLinkedDeque LinkedBlockingQueue"
SETS = "HashSet LinkedHashSet TreeSet ConcurrentSkipListSet"
MAPS = "HashMap LinkedHashMap TreeMap ConcurrentHashMap IdentityHashMap EnumMap WeakHashMap Hashtable"

KINDS = spelled(
    {
        f"List ImmutableList Array JSONArray JsonArray ArrayNode {LISTS}": Kind.LIST,
        f"Queue Deque BlockingQueue {DEQUES}": Kind.DEQUE,
        f"Set SortedSet NavigableSet SequencedSet EnumSet ImmutableSet BitSet {SETS}": Kind.SET,
        f"Map SortedMap NavigableMap SequencedMap ConcurrentMap ImmutableMap Multimap MultiValueMap {MAPS}": Kind.MAP,
        "String": Kind.STRING,
        "ByteArray": Kind.BYTES,
        "Stream IntStream LongStream Iterator Flux ResultSet": Kind.STREAM,
        "PVector PSet PMap PersistentList PersistentMap PersistentSet": Kind.PERSISTENT,
        "int long short double float Integer Long Short Double Float BigDecimal BigInteger": Kind.NUMBER,
    }
)

LITERALS = spelled(
    {
        "List.of ImmutableList.of Arrays.asList Stream.of Collections.emptyList Collections.singletonList": Kind.LIST,
        "Set.of ImmutableSet.of EnumSet.of Collections.emptySet Collections.singleton": Kind.SET,
        "Map.of ImmutableMap.of Collections.emptyMap Collections.singletonMap": Kind.MAP,
    }
)
ALSO_OF_OPTIONALS = frozenset({"map", "flatMap", "filter"})
STREAM_STEPS = frozenset({"distinct", "sorted", "limit", "skip", "boxed", "parallel", "peek", "filter", "map"})

METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "contains": Api(Op.CONTAINS, arity=1),
        "containsKey": Api(Op.CONTAINS, arity=1, free=True),
        "indexOf lastIndexOf": Api(Op.POSITION, returns=Kind.NUMBER),
        "remove": (Api(Op.TAKE, arity=0), Api(Op.REMOVE, arity=1)),
        "get": (Api(Op.GET, arity=1), Api(Op.HOLD, arity=0)),
        "getOrDefault charAt getJSONObject getJSONArray optJSONObject optJSONArray optString": Api(Op.GET),
        "getFirst getLast peek peekFirst peekLast element findFirst findAny": Api(Op.FIRST, arity=0),
        "put set": Api(Op.PUT, arity=2),
        "putIfAbsent computeIfAbsent": Api(Op.GET_OR_PUT, arity=2),
        "add": (Api(Op.ADD, arity=1), Api(Op.INSERT_AT, arity=2)),
        "insert": Api(Op.INSERT_AT, arity=2),
        "addLast offer offerLast push append": Api(Op.ADD, arity=1),
        "addFirst offerFirst": Api(Op.ADD_FRONT, arity=1),
        "addAll putAll": Api(Op.EXTEND, arity=1),
        "poll pollFirst pollLast pop removeLast next nextElement": Api(Op.TAKE, arity=0),
        "removeAt": Api(Op.TAKE_AT, arity=1),
        "removeFirst": Api(Op.TAKE_FRONT, arity=0),
        "clear": Api(Op.CLEAR, arity=0),
        "stream parallelStream iterator listIterator boxed parallel distinct": Api(
            Op.VIEW, returns=Kind.STREAM, arity=0
        ),
        "skip": Api(Op.VIEW, returns=Kind.STREAM, arity=1),
        "values getContent getRecords": Api(Op.VIEW, returns=Kind.TUPLE, arity=0),
        "reversed": Api(Op.VIEW, returns="same", arity=0),
        "toList toArray toCharArray": Api(Op.COPY, returns=Kind.LIST),
        "toSet": Api(Op.COPY, returns=Kind.SET),
        "toMap groupingBy": Api(Op.COPY, returns=Kind.MAP),
        "clone": Api(Op.COPY, returns="same", arity=0),
        "concat": Api(Op.CONCAT, returns=Kind.STRING, on=(Kind.STRING,), arity=1),
        "sort": Api(Op.SORT, arity=1),
        "sorted": Api(Op.SORT, returns=Kind.STREAM),
        "max min sum average": Api(Op.AGGREGATE, on=(Kind.STREAM,)),
        "joining": Api(Op.AGGREGATE, returns=Kind.STRING),
        "keySet": Api(Op.KEYS, returns=Kind.SET, free=True),
        "entrySet": Api(Op.ENTRIES, returns=Kind.SET, free=True),
        "limit": Api(Op.LIMIT, returns=Kind.STREAM, free=True, arity=1),
        "subList": Api(Op.SLICE, returns=Kind.LIST, free=True),
        "size length count": Api(Op.LENGTH, returns=Kind.NUMBER, arity=0),
        "isEmpty": Api(Op.IS_EMPTY, arity=0),
        "intValue longValue": Api(Op.NUMBER, returns=Kind.NUMBER),
        "split lines": Api(Op.SPLIT, returns=Kind.LIST),
        "trim strip toLowerCase toUpperCase replace replaceAll replaceFirst substring toString formatted": Api(
            Op.TEXT, returns=Kind.STRING
        ),
        "getBytes readAllBytes": Api(Op.TEXT, returns=Kind.BYTES),
        "readValue readTree fromJson": Api(Op.PARSE, 0),
        "equals equalsIgnoreCase isEqual": Api(Op.EQUALS, arity=1),
        "isBefore before": Api(Op.LESS, arity=1),
        "isAfter after": Api(Op.LESS, 0, RECEIVER, arity=1),
        "plus plusDays plusWeeks plusMonths plusYears plusHours plusMinutes plusSeconds plusMillis": Api(Op.PLUS),
        "nextInt nextLong nextDouble": Api(Op.RANDOM),
        "take await wait accept sleep acquire": Api(Op.WAIT),
        "orElse orElseGet orElseThrow": Api(Op.HOLD),
        "withHandle inTransaction callInTransaction": Api(Op.HOLD, 0, arity=1),
        "startsWith endsWith isBlank compareTo hashCode trace debug info warn error": Api(Op.PURE),
    }
)

FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        f"{LISTS} List.copyOf ImmutableList.copyOf Lists.newArrayList Arrays.copyOf Arrays.copyOfRange": Api(
            Op.COPY, 0, returns=Kind.LIST
        ),
        DEQUES: Api(Op.COPY, 0, returns=Kind.DEQUE),
        f"{SETS} Set.copyOf ImmutableSet.copyOf Sets.newHashSet Sets.newLinkedHashSet Sets.newIdentityHashSet "
        "Collections.newSetFromMap ConcurrentHashMap.newKeySet": Api(Op.COPY, 0, returns=Kind.SET),
        f"{MAPS} Map.copyOf ImmutableMap.copyOf Maps.newHashMap Maps.uniqueIndex": Api(Op.COPY, 0, returns=Kind.MAP),
        "Arrays.asList": Api(Op.VIEW, 0, returns=Kind.LIST),
        "Arrays.stream Stream.of StreamSupport.stream Flux.fromIterable": Api(Op.VIEW, 0, returns=Kind.STREAM),
        "Collections.unmodifiableList Collections.unmodifiableSet Collections.unmodifiableMap "
        "Collections.unmodifiableCollection Collections.synchronizedList": Api(Op.VIEW, 0, returns="same"),
        "Stream.concat Iterables.concat": Api(Op.CHAIN, 0, returns=Kind.STREAM),
        "ArrayUtils.add ArrayUtils.addAll ListUtils.union ObjectArrays.concat Bytes.concat": Api(
            Op.CONCAT, 0, returns="same"
        ),
        "ArrayUtils.contains Iterables.contains Ints.contains": Api(Op.CONTAINS, 0, 1),
        "Collections.frequency ArrayUtils.indexOf": Api(Op.POSITION, 0, 1, Kind.NUMBER),
        "Collections.sort Arrays.sort": Api(Op.SORT, 0),
        "Collections.max Collections.min": Api(Op.AGGREGATE, 0),
        "String.join": Api(Op.AGGREGATE, 1, returns=Kind.STRING),
        "CollectionUtils.isEmpty": Api(Op.IS_EMPTY, 0),
        "Lists.partition Iterables.partition ListUtils.partition": Api(Op.CHUNK, 0, 1, Kind.LIST),
        "IntStream.range IntStream.rangeClosed LongStream.range": Api(Op.RANGE, 0, returns=Kind.STREAM),
        "new[]": Api(Op.RANGE, 0, returns=Kind.LIST),
        "Lists.cartesianProduct Sets.cartesianProduct": Api(Op.PRODUCT, 0, returns=Kind.STREAM),
        "Sets.powerSet Sets.combinations Collections2.permutations Collections2.orderedPermutations "
        "CollectionUtils.permutations": Api(Op.ARRANGE, 0, 1, Kind.STREAM),
        "Math.min": Api(Op.MIN, 0, returns=Kind.NUMBER),
        "Math.max": Api(Op.MAX, 0, returns=Kind.NUMBER),
        "Math.abs Math.round Math.ceil Math.floor Math.toIntExact Integer.parseInt Integer.valueOf Long.parseLong "
        "Double.parseDouble": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "String String.valueOf": Api(Op.TEXT, 0, returns=Kind.STRING),
        "Pattern.compile Pattern.matches DateTimeFormatter.ofPattern SimpleDateFormat DecimalFormat": Api(
            Op.COMPILE, 0
        ),
        "Objects.equals StringUtils.equals StringUtils.equalsIgnoreCase": Api(Op.EQUALS, 0, 1),
        "MDC.put MDC.remove ThreadContext.put ThreadContext.remove": Api(Op.PURE, 0),
        "Math.random": Api(Op.RANDOM, 0),
        "Thread.sleep LockSupport.park LockSupport.parkNanos": Api(Op.WAIT, 0),
        "Optional.of Optional.ofNullable Objects.requireNonNull Objects.requireNonNullElse Preconditions.checkNotNull "
        "ListUtils.emptyIfNull BufferedReader InputStreamReader": Api(Op.HOLD, 0),
    }
)

ITERATIONS = spelled(
    {
        ".forEach .forEachOrdered .forEachRemaining": Iteration(Walk.EACH),
        ".map .mapToInt .mapToLong .mapToDouble .mapToObj": Iteration(Walk.MAP, Kind.STREAM),
        ".flatMap": Iteration(Walk.FLAT_MAP, Kind.STREAM),
        ".filter .takeWhile .dropWhile": Iteration(Walk.FILTER, Kind.STREAM),
        ".removeIf .anyMatch .allMatch .noneMatch": Iteration(Walk.TEST),
        ".reduce": Iteration(Walk.FOLD, callback=1, element=1, accumulator=0, seed=0),
        ".peek": Iteration(Walk.ORDER, Kind.STREAM),
        ".groupingBy .partitioningBy": Iteration(Walk.GROUP, Kind.MAP),
        ".toMap": Iteration(Walk.MAP, Kind.MAP),
    }
)


def getter_field(name: str) -> str:
    field = name.removeprefix("get")
    return field[0].lower() + field[1:] if field != name and field[:1].isupper() else ""
