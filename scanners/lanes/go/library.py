"""What Go's built-ins, its standard library and samber/lo do, and cost."""

from dataclasses import replace

from scanners.lanes.tables import RECEIVER, Api, Iteration, Kind, Op, Walk, spelled

KINDS = spelled(
    {
        "[]": Kind.LIST,
        "tuple": Kind.TUPLE,
        "map Values Header": Kind.MAP,
        "Set": Kind.SET,
        "string": Kind.STRING,
        "[]byte RawMessage": Kind.BYTES,
        "chan Seq Seq2 Rows": Kind.STREAM,
        "int int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float32 float64 Duration": Kind.NUMBER,
    }
)


def _in(package: str, names: str) -> str:
    return "".join(f"{package}.{name} " for name in names.split())


METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "Has Contains": Api(Op.CONTAINS, arity=1, free=True),
        "Load": Api(Op.GET, arity=1),
        "Store": Api(Op.PUT, arity=2),
        "LoadOrStore": Api(Op.GET_OR_PUT, arity=2),
        "Insert PushBack PushFront Push Enqueue WriteString WriteByte WriteRune": Api(Op.ADD, arity=1),
        "Add": (Api(Op.ADD, arity=1, on=(Kind.SET,)),),
        "AddDate": Api(Op.PLUS),
        "Pop Dequeue": Api(Op.TAKE, arity=0),
        "Front Back Peek": Api(Op.FIRST, arity=0),
        "Len": Api(Op.LENGTH, arity=0, returns=Kind.NUMBER),
        "Decode": Api(Op.PARSE, arity=0),
        "ReadAll": Api(Op.PARSE, arity=0, returns=Kind.LIST),
        "Text String Error": Api(Op.TEXT, arity=0, returns=Kind.STRING),
        "Equal EqualFold": Api(Op.EQUALS, arity=1),
        "Before": Api(Op.LESS, arity=1),
        "After": Api(Op.LESS, 0, RECEIVER, arity=1),
        "Wait Accept Recv Receive ReadMessage FetchMessage Poll BLPop BRPop ReadFrom": Api(Op.WAIT),
        "Debug Debugf Info Infof Warn Warnf Errorf Printf Println Lock Unlock RLock RUnlock MatchString": Api(Op.PURE),
    }
)

FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "append": Api(Op.ADD, 0, 1, "same"),
        "make": Api(Op.RANGE, 0, returns=Kind.LIST),  # Only a slice made with a length is left as a call.
        "len utf8.RuneCountInString": Api(Op.LENGTH, 0, returns=Kind.NUMBER),
        "delete": Api(Op.REMOVE, 0, 1, free=True),
        "clear": Api(Op.CLEAR, 0),
        "min math.Min": Api(Op.MIN, 0, returns=Kind.NUMBER),
        "max math.Max": Api(Op.MAX, 0, returns=Kind.NUMBER),
        "int int32 int64 uint uint32 uint64 float32 float64 time.Duration "
        + _in("strconv", "Atoi ParseInt ParseUint ParseFloat")
        + _in("math", "Floor Ceil Round Abs"): Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "slices.Contains lo.Contains funk.Contains funk.ContainsString": Api(Op.CONTAINS, 0, 1),
        "strings.Contains bytes.Contains": Api(Op.CONTAINS, 0, 1, on=(Kind.STRING, Kind.BYTES), free=True),
        "slices.Index lo.IndexOf lo.LastIndexOf lo.Count": Api(Op.POSITION, 0, 1, Kind.NUMBER),
        _in("strings", "Index IndexByte IndexRune IndexAny LastIndex") + _in("bytes", "Index IndexByte"): Api(
            Op.POSITION, 0, 1, Kind.NUMBER, free=True
        ),
        "slices.Insert": Api(Op.INSERT_AT, 0, 1, "same"),
        "slices.Delete": Api(Op.TAKE_AT, 0, 1, "same"),
        "slices.Clone maps.Clone bytes.Clone": Api(Op.COPY, 0, returns="same"),
        "slices.Collect slices.Compact " + _in("lo", "Uniq Values Compact Without Intersect"): Api(
            Op.COPY, 0, returns=Kind.LIST
        ),
        "maps.Collect lo.Keyify": Api(Op.COPY, 0, returns=Kind.MAP),
        "sets.New sets.NewString mapset.NewSet mapset.NewSetFromSlice": Api(Op.COPY, 0, returns=Kind.SET),
        "slices.Concat lo.Union lo.Concat": Api(Op.CONCAT, 0, returns=Kind.LIST),
        "lo.Assign": Api(Op.CONCAT, 0, returns=Kind.MAP),
        "maps.Copy": Api(Op.EXTEND, 0, 1),
        "lo.Flatten": Api(Op.FLATTEN, 0, returns=Kind.LIST),
        _in("sort", "Strings Ints Float64s Slice SliceStable Sort Stable")
        + _in("slices", "Sort SortFunc SortStableFunc"): Api(Op.SORT, 0),
        "slices.Sorted slices.SortedFunc": Api(Op.SORT, 0, returns=Kind.LIST),
        _in("slices", "Max Min MaxFunc MinFunc") + _in("lo", "Sum Max Min"): Api(Op.AGGREGATE, 0),
        "strings.Join": Api(Op.AGGREGATE, 0, returns=Kind.STRING),
        "maps.Keys": Api(Op.KEYS, 0, returns=Kind.STREAM, free=True),
        "lo.Keys": Api(Op.KEYS, 0, returns=Kind.LIST),
        "maps.Values maps.All slices.Values slices.All slices.Backward": Api(Op.VIEW, 0, returns=Kind.STREAM),
        "slices.Chunk lo.Chunk": Api(Op.CHUNK, 0, 1, Kind.LIST),
        "lo.Range": Api(Op.RANGE, 0, returns=Kind.LIST),
        "lo.CrossJoin2 lo.CrossJoin3 lo.CrossJoin4": Api(Op.PRODUCT, 0, returns=Kind.LIST),
        "combin.Permutations combin.Combinations": Api(Op.ARRANGE, 0, 1, Kind.LIST),
        _in("strings", "Split SplitAfter SplitSeq Fields FieldsFunc FieldsSeq Lines")
        + _in("bytes", "Split Fields")
        + "bufio.NewScanner": Api(Op.SPLIT, 0, returns=Kind.LIST),
        "string "
        + _in(
            "strings", "TrimSpace Trim TrimLeft TrimRight TrimPrefix TrimSuffix ToLower ToUpper Replace ReplaceAll"
        ): Api(Op.TEXT, 0, returns=Kind.STRING),
        "fmt.Sprint fmt.Sprintln strconv.Itoa": Api(Op.PURE, 0, returns=Kind.STRING),
        "io.ReadAll ioutil.ReadAll json.Marshal": Api(Op.TEXT, 0, returns=Kind.BYTES),
        "json.Unmarshal yaml.Unmarshal xml.Unmarshal proto.Unmarshal toml.Unmarshal": Api(Op.PARSE, 0),
        "json.NewDecoder xml.NewDecoder yaml.NewDecoder csv.NewReader bufio.NewReader strings.NewReader "
        "bytes.NewReader bytes.NewBuffer io.LimitReader": Api(Op.HOLD, 0),
        "http.MaxBytesReader": Api(Op.HOLD, 1),
        "http.HandlerFunc": Api(Op.HOLD, 0),
        _in("regexp", "MustCompile Compile MustCompilePOSIX") + "time.LoadLocation": Api(Op.COMPILE, 0),
        "strings.EqualFold bytes.Equal reflect.DeepEqual": Api(Op.EQUALS, 0, 1),
        _in("rand", "Int Intn IntN Int31n Int63n N Float64") + "lo.Sample": Api(Op.RANDOM, 0),
        "filepath.Dir path.Dir": Api(Op.PARENT_PATH, 0, returns=Kind.STRING),
        "<- time.Sleep": Api(Op.WAIT, 0),  # A channel's send or receive.
        "cap fmt.Errorf fmt.Printf fmt.Println fmt.Fprintf errors.New errors.Is filepath.Join path.Join log.Printf "
        "strings.HasPrefix strings.HasSuffix unicode.IsSpace unicode.IsDigit unicode.IsLetter": Api(Op.PURE, 0),
    }
)

_OVER_FIRST = spelled(
    {
        "slices.ContainsFunc slices.IndexFunc "
        + _in("lo", "ContainsBy SomeBy EveryBy NoneBy CountBy FindIndexOf"): Iteration(Walk.TEST),
        "lo.Find": Iteration(Walk.FIND),
        "slices.DeleteFunc lo.Filter lo.Reject": Iteration(Walk.FILTER, Kind.LIST),
        "lo.ForEach": Iteration(Walk.EACH),
        "lo.Map lo.FilterMap": Iteration(Walk.MAP, Kind.LIST),
        "lo.FlatMap": Iteration(Walk.FLAT_MAP, Kind.LIST),
        "lo.Reduce": Iteration(Walk.FOLD, element=1, accumulator=0, seed=2),
        "lo.GroupBy": Iteration(Walk.GROUP, Kind.MAP),
        "lo.KeyBy lo.SliceToMap lo.Associate": Iteration(Walk.INDEX, Kind.MAP),
        "lo.UniqBy": Iteration(Walk.ORDER, Kind.LIST),
        "lo.SumBy lo.MaxBy lo.MinBy": Iteration(Walk.BEST),
    }
)

ITERATIONS = {
    **{name: replace(each, source=0, callback=1, by_reference=True) for name, each in _OVER_FIRST.items()},
    **spelled({".Each .EachWithBreak .Range": Iteration(Walk.EACH, element=1), ".ForEach": Iteration(Walk.EACH)}),
}
