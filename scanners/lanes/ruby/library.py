"""What Ruby's containers and Active Support do, and cost."""

from scanners.lanes.tables import RECEIVER, Api, Iteration, Kind, Op, Walk, spelled

KINDS = spelled(
    {
        "Array": Kind.LIST,
        "Set SortedSet Range": Kind.SET,
        "Hash HashWithIndifferentAccess": Kind.MAP,
        "Queue SizedQueue": Kind.DEQUE,
        "String": Kind.STRING,
        "Enumerator": Kind.STREAM,
        "Integer Float": Kind.NUMBER,
    }
)

METHODS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "include? member? exclude?": Api(Op.CONTAINS, arity=1),
        "key? has_key? cover?": Api(Op.CONTAINS, free=True),
        "index find_index rindex assoc": Api(Op.POSITION, arity=1, returns=Kind.NUMBER),
        "count": (Api(Op.LENGTH, arity=0, returns=Kind.NUMBER), Api(Op.POSITION, arity=1, on=(Kind.LIST,))),
        "size length bytesize": Api(Op.LENGTH, arity=0, returns=Kind.NUMBER),
        "empty? blank? none?": Api(Op.IS_EMPTY, arity=0),
        "delete": Api(Op.REMOVE, arity=1),
        "fetch dig at": Api(Op.GET),
        "store": Api(Op.PUT, arity=2),
        # An array keeps spare room at its front too, so `shift` and `unshift` move nothing.
        "<< push append add add? unshift prepend enq": Api(Op.ADD),
        "insert": Api(Op.INSERT_AT),
        "concat merge!": Api(Op.EXTEND),
        "pop shift deq": Api(Op.TAKE),
        "delete_at slice!": Api(Op.TAKE_AT),
        "clear": Api(Op.CLEAR),
        "first last": (Api(Op.FIRST, arity=0), Api(Op.LIMIT, returns=Kind.LIST, arity=1)),
        "take": Api(Op.LIMIT, returns=Kind.LIST, arity=1),
        "slice": Api(Op.SLICE, returns="same", on=(Kind.LIST, Kind.STRING), free=True),
        "sample": (Api(Op.RANDOM, arity=0), Api(Op.SAMPLE, returns=Kind.LIST)),
        "dup clone": (Api(Op.COPY, returns="same", on=(Kind.LIST,), shares=True), Api(Op.COPY, returns="same")),
        "deep_dup compact compact_blank except without excluding": Api(Op.COPY, returns="same"),
        "reverse shuffle rotate difference intersection": Api(Op.COPY, returns=Kind.LIST),
        "values": Api(Op.COPY, returns=Kind.LIST, arity=0),
        "to_set": Api(Op.COPY, returns=Kind.SET),
        "tally invert symbolize_keys stringify_keys": Api(Op.COPY, returns=Kind.MAP),
        "to_a to_ary entries drop": Api(Op.VIEW, returns=Kind.LIST),
        "to_h to_hash to_unsafe_h with_indifferent_access": Api(Op.VIEW, returns=Kind.MAP),
        "freeze presence permit!": Api(Op.HOLD),
        "lazy each each_entry reverse_each": Api(Op.VIEW, returns=Kind.STREAM, arity=0),
        "merge deep_merge reverse_merge union including": Api(Op.CONCAT, returns="same"),
        "chain": Api(Op.CHAIN, returns=Kind.STREAM),
        "flatten": Api(Op.FLATTEN, returns=Kind.LIST),
        "sort uniq": Api(Op.SORT, returns=Kind.LIST),
        "sort! uniq!": Api(Op.SORT),
        "min": Api(Op.MIN, arity=0),
        "max": Api(Op.MAX, arity=0),
        "minmax": Api(Op.AGGREGATE),
        "join": Api(Op.AGGREGATE, returns=Kind.STRING, on=(Kind.LIST,)),
        "sum": Api(Op.SUM),
        "keys": Api(Op.KEYS, returns=Kind.LIST, arity=0),
        "zip": Api(Op.ZIP, returns=Kind.LIST),
        "each_slice each_cons in_groups_of": Api(Op.CHUNK, returns=Kind.STREAM),
        "product": Api(Op.PRODUCT, returns=Kind.LIST),
        "combination permutation repeated_combination repeated_permutation": Api(Op.ARRANGE, returns=Kind.STREAM),
        "to_i to_f to_d abs floor ceil round seconds minutes hours days weeks": Api(Op.NUMBER, returns=Kind.NUMBER),
        "split lines chars bytes scan": Api(Op.SPLIT, returns=Kind.LIST),
        "to_s to_json strip lstrip rstrip chomp chop downcase upcase gsub sub tr squish parameterize underscore "
        "humanize titleize inspect strftime": Api(Op.TEXT, returns=Kind.STRING),
        "eql? equal?": Api(Op.EQUALS),
        "before?": Api(Op.LESS),
        "after?": Api(Op.LESS, 0, RECEIVER, arity=1),
        "next_day advance": Api(Op.PLUS),
        "dirname": Api(Op.PARENT_PATH, arity=0),
        "wait accept gets readpartial brpop blpop": Api(Op.WAIT),
        "start_with? end_with? match? to_sym even? odd? respond_to? debug info warn": Api(Op.PURE),
    }
)

FUNCTIONS: dict[str, Api | tuple[Api, ...]] = spelled(
    {
        "Array Array.wrap": Api(Op.VIEW, 0, returns=Kind.LIST),
        "Set": Api(Op.COPY, 0, returns=Kind.SET),
        "Hash": Api(Op.COPY, 1, returns=Kind.MAP),
        "Queue": Api(Op.COPY, 0, returns=Kind.DEQUE),
        "Range": Api(Op.RANGE, 0, returns=Kind.SET),
        "min": Api(Op.MIN, 0, returns=Kind.NUMBER),
        "max": Api(Op.MAX, 0, returns=Kind.NUMBER),
        "Integer Float BigDecimal": Api(Op.NUMBER, 0, returns=Kind.NUMBER),
        "String format sprintf JSON.generate JSON.dump": Api(Op.TEXT, 0, returns=Kind.STRING),
        "JSON.parse JSON.load YAML.load YAML.safe_load Oj.load MultiJson.load": Api(Op.PARSE, 0),
        "Regexp Regexp.compile Regexp.union": Api(Op.COMPILE, 0),
        "Enumerator.product": Api(Op.PRODUCT, 0, returns=Kind.STREAM),
        "rand Random.rand SecureRandom.random_number": Api(Op.RANDOM, 0),
        "File.dirname": Api(Op.PARENT_PATH, 0, returns=Kind.STRING),
        "sleep gets IO.select": Api(Op.WAIT, 0),
        "puts print p warn File.join File.exist? File.delete": Api(Op.PURE, 0),
    }
)

_BLOCKS = spelled(
    {
        "each each_entry each_pair reverse_each cycle": Iteration(Walk.EACH),
        "map collect map! collect! filter_map": Iteration(Walk.MAP, Kind.LIST),
        "to_h transform_values transform_keys index_with": Iteration(Walk.MAP, Kind.MAP),
        "to_set": Iteration(Walk.MAP, Kind.SET),
        "flat_map collect_concat": Iteration(Walk.FLAT_MAP, Kind.LIST),
        "select filter find_all reject select! filter! reject! delete_if keep_if take_while drop_while": Iteration(
            Walk.FILTER, Kind.LIST
        ),
        "find detect": Iteration(Walk.FIND),
        "any? all? none? one? count index find_index rindex": Iteration(Walk.TEST),
        "inject reduce": Iteration(Walk.FOLD, element=1, accumulator=0, seed=0),
        "sort sort! sort_by sort_by! uniq uniq!": Iteration(Walk.ORDER, Kind.LIST),
        "sum min_by max_by minmax_by min max": Iteration(Walk.BEST),
        "group_by partition": Iteration(Walk.GROUP, Kind.MAP),
        "index_by": Iteration(Walk.INDEX, Kind.MAP),
        "traverse each_descendant": Iteration(Walk.DESCEND),
    }
)
ITERATIONS = {f".{name}": iteration for name, iteration in _BLOCKS.items()}
