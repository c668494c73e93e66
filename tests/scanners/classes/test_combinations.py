from tests.scanners.classes.apps import typescript_route
from tests.snippets import assert_marks


def flask_app(body):
    head = "import itertools, math\nfrom flask import request\nLIMIT = 500\n@app.post('/v')\ndef view():\n"
    return assert_marks({"app.py": head + body})


def test_a_product_built_before_its_limit():
    flask_app("""
    combos = list(itertools.product(*request.json["options"]))  # want CX-6 high
    return combos[:LIMIT]
    """)


def test_generation_that_stops_in_time():
    flask_app("""
    first = list(itertools.islice(itertools.product(*request.json["options"]), LIMIT))
    out = []
    for combo in itertools.permutations(request.json["stops"]):
        if len(out) >= LIMIT:
            break
        out.append(combo)
    """)


def test_a_product_refused_by_its_size():
    flask_app("""
    options = request.json["options"]
    if math.prod(len(each) for each in options) > LIMIT:
        abort(422)
    return list(itertools.product(*options))
    """)


def test_permutations_of_few_and_of_many():
    flask_app("""
    stops = request.json["stops"]
    best = min(itertools.permutations(stops), key=length)  # want CX-6
    few = list(itertools.permutations(stops[:6]))
    fixed = list(itertools.product("abc", (1, 2)))
    """)


def test_a_product_written_by_hand():
    flask_app("""
    rows = [[]]
    for values in request.json["options"]:  # want CX-6
        rows = [row + [value] for row in rows for value in values]
    return rows[:LIMIT]
    """)


def test_nested_loops_cut_only_afterwards():
    assert_marks(
        {
            "server.js": """
        app.post('/skus', (req, res) => {
          const { sizes, colours, fits } = req.body;
          const skus = [], few = [];
          for (const size of sizes)
            for (const colour of colours)
              for (const fit of fits) skus.push([size, colour, fit]); // want CX-6
          outer: for (const size of sizes)
            for (const colour of colours)
              for (const fit of fits) {
                if (few.length >= 100) break outer;
                few.push([size, colour, fit]);
              }
          res.json(skus.slice(0, 100));
        });
    """
        }
    )


def test_a_power_set_and_a_recursive_product():
    assert_marks(
        {
            "server.js": """
        function subsets(items) {
          return items.reduce((sets, item) => sets.concat(sets.map((set) => [...set, item])), [[]]);
        }
        function product(lists) {
          if (!lists.length) return [[]];
          const [first, ...rest] = lists;
          const tails = product(rest);
          return first.flatMap((head) => tails.map((tail) => [head, ...tail]));
        }
        app.post('/bundles', (req, res) => {
          const all = subsets(req.body.items); // want CX-6
          const rows = product(req.body.options); // want CX-6
          res.json([all.slice(0, 50), rows.slice(0, 50), subsets(['a', 'b'])]);
        });
    """
        }
    )


def test_a_product_of_a_records_values_is_judged_where_it_is_cut():
    helpers = """
        function expand(choices) {
          let made = [''];
          for (const [name, options] of Object.entries(choices)) {
            made = made.flatMap((start) => options.map((option) => `${start}${name}=${option}`));
          }
          return made;
        }
    """
    typescript_route("res.json(expand(req.body.choices).slice(0, 60)); // want CX-6", helpers)


def test_subsets_of_a_short_list_and_pairs_by_a_helper_are_few():
    helpers = """
        import * as v from 'valibot';
        const Few = v.pipe(v.array(v.string()), v.maxLength(7));
        function choose(items, size) {
          if (size === 0) return [[]];
          return items.flatMap((item, at) => choose(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]));
        }
    """
    body = """
        const few = v.parse(Few, req.body.toppings);
        res.json(few.reduce((sets, each) => [...sets, ...sets.map((set) => [...set, each])], [[]]));
        res.json(choose(req.body.ids, 2));
        res.json(choose(req.body.ids, req.body.size).slice(0, 100)); // want CX-6
    """
    typescript_route(body, helpers, classes=frozenset({"CX-6"}))


def test_keeping_the_best_reads_them_all():
    flask_app("    import heapq\n    return heapq.nlargest(9, itertools.permutations(request.json))  # want CX-6\n")
