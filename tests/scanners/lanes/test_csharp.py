from tests.snippets import assert_marks


def minimal_api(routes, **others):
    return {"Program.cs": f"var app = WebApplication.Create();{routes}", **{f"{k}.cs": v for k, v in others.items()}}


def test_a_query_is_sql_until_it_runs():
    assert_marks(
        minimal_api("""
        app.MapPost("/orders", async (List<int> ids, ShopDb db) => {
            var inSql = await db.Orders.Where(o => ids.Contains(o.Id)).ToListAsync();
            var query = db.Orders.AsNoTracking();
            query = query.Where(o => ids.Contains(o.CustomerId));
            var all = await db.Orders.ToListAsync();
            var few = await db.Orders.OrderBy(o => o.Id).Take(20).ToListAsync();
            var inMemory = all.Where(o => ids.Contains(o.Id)).ToList(); // want CX-1
            var page = few.Where(o => ids.Contains(o.Id)).ToList(); // want CX-1 refuted
            foreach (var id in ids) {
                var row = db.Orders.FirstOrDefault(o => o.Id == id);
                var rows = db.Orders.Where(o => ids.Contains(o.Id) && o.CustomerId == id).ToList();
            }
            var pairs = from id in ids
                        from order in all // want CX-5
                        where order.Id == id
                        select order;
            var joined = from id in ids join order in all on id equals order.Id select order;
        });""")
    )


def test_extensions_partial_classes_and_properties():
    assert_marks(
        minimal_api(
            """
            app.MapPost("/carts", (Cart cart, IPricing pricing) => pricing.Price(cart));""",
            Cart="""
            namespace Shop;
            public partial class Cart {
                public List<Item> Items { get; init; } = [];
                public IEnumerable<int> Wanted { get; init; } = [];
                public HashSet<int> Known { get; } = [];
            }""",
            CartTotals="""
            namespace Shop;
            public partial class Cart {
                public decimal Total => Items.Sum(i => i.Price); // want CX-4
            }""",
            Pricing="""
            public interface IPricing { string Price(Cart cart); }
            public static class ItemExtensions {
                public static Item? WithId(this IEnumerable<Item> items, int id) =>
                    items.FirstOrDefault(i => i.Id == id); // want CX-1
            }
            public class Pricing : IPricing {
                public string Price(Cart cart) {
                    var text = "";
                    var all = new List<Item>();
                    var kept = ImmutableList<Item>.Empty;
                    foreach (var id in cart.Wanted) {
            #if DEBUG
                        if (cart.Known.Contains(id)) {
            #else
                        if (id > 0) {
            #endif
                            var item = cart.Items?.WithId(id);
                            Log(item.Price / cart.Total);
                            text = $"{text},{id}"; // want CX-2
                            all = all.Append(item).ToList(); // want CX-2
                            kept = kept.Add(item);
                        }
                    }
                    return text;
                }
            }""",
        )
    )


def test_try_methods_are_lookups_and_guards():
    assert_marks(
        minimal_api(
            """
            app.MapPost("/graph", (Graph graph) => {
                var at = graph.Start;
                while (graph.Parents.TryGetValue(at, out var parent)) at = parent; // want RC-2
                var queue = new Queue<string>([graph.Start]);
                var seen = new HashSet<string>();
                while (queue.TryDequeue(out var id)) {
                    if (!seen.Add(id)) continue;
                    foreach (var next in graph.Links[id]) queue.Enqueue(next);
                }
                var stack = new Stack<string>();
                stack.Push(graph.Start);
                while (stack.Any()) { // want RC-2
                    foreach (var next in graph.Links[stack.Pop()]) stack.Push(next);
                }
                return Counting.Ways(graph.Steps, new());
            });""",
            Graph="""
            public record Graph(
                string Start, Dictionary<string, string> Parents, Dictionary<string, List<string>> Links,
                [property: Range(1, 90)] int Steps);
            public static class Counting {
                public static long Ways(int n, Dictionary<int, long> memo) {
                    if (n < 2) return 1;
                    if (memo.TryGetValue(n, out var known)) return known;
                    return memo[n] = Ways(n - 1, memo) + Ways(n - 2, memo);
                }
            }""",
        )
    )


def test_a_hosted_service():
    worker = """
        public class Digest(IServiceScopeFactory scopes) : BackgroundService {
            protected override async Task ExecuteAsync(CancellationToken stopping) {
                while (!stopping.IsCancellationRequested) {
                    var context = scopes.CreateScope().ServiceProvider.GetRequiredService<AppDb>();
                    var users = await context.Users.ToListAsync(stopping);
                    var mails = await context.Mails.Where(m => !m.Sent).ToListAsync(stopping);
                    var byUser = mails.ToLookup(m => m.UserId);
                    List<User> newestFirst = new();
                    foreach (var user in users) {
                        Send(mails.Where(m => m.UserId == user.Id).ToList()); // want CX-5
                        Send(byUser[user.Id].ToList());
                        newestFirst.Insert(0, user); // want CX-3
                    }
                    foreach (var group in mails.GroupBy(m => m.UserId)) Send(group.OrderBy(m => m.Id).ToList());
                    await Task.Delay(1000, stopping);
                }
            }
        }"""
    assert_marks({"Digest.cs": worker, "Shop.Tests/Digest.cs": worker.replace("want", "")})


def test_a_parser_that_recurses_per_bracket_ends_the_process():
    assert_marks(
        minimal_api(
            """
            app.MapPost("/parse", (Formula formula) =>
                new Parser(formula.Text).Run() + new Capped(formula.Text).Group(0));""",
            Parser="""
            public record Formula(string Text);
            public class Parser {
                private readonly string _text;
                private int _at;
                public Parser(string text) { _text = text; }
                public int Run() => Group();
                private int Group() {
                    if (_at >= _text.Length || _text[_at++] != '(') return 0;
                    return 1 + Group(); // want RC-1
                }
            }
            public class Capped(string text) {
                private int _at;
                public int Group(int depth) {
                    if (depth > 64) throw new FormatException();
                    return _at < text.Length && text[_at++] == '(' ? 1 + Group(depth + 1) : 0;
                }
            }""",
        )
    )


def test_fluent_validation_caps_a_list():
    assert_marks(
        minimal_api(
            """
            app.MapPost("/tags", (Tagging request) =>
                request.Names.Where(name => request.Tags.Contains(name)).ToList()); // want CX-1 refuted
            """,
            Tagging="""
            public record Tagging(List<string> Names, List<string> Tags);
            public class TaggingValidator : AbstractValidator<Tagging> {
                public TaggingValidator() { RuleFor(x => x.Tags).NotEmpty().Must(tags => tags.Count <= 20); }
            }""",
        )
    )


def test_a_parent_beside_its_id_is_a_stored_relation():
    assert_marks(
        minimal_api(
            """
            app.MapPut("/move", async (int id, int to, ShopDb db) => {
                var folder = await db.Folders.FindAsync(id);
                folder.ParentId = to;
                var at = folder;
                while (at.ParentId != null) { // want RC-2
                    at = await db.Folders.FirstAsync(each => each.Id == at.ParentId);
                }
            });
            app.MapGet("/path", (Folder folder) => folder.Path);""",
            Folder="""
            public class Folder {
                public int? ParentId { get; set; }
                public Folder? Parent { get; set; }
                public string Path => Parent is null ? "" : Parent.Path + "/"; // want RC-2
            }""",
        )
    )


def test_a_search_by_an_enum_is_short():
    assert_marks(
        minimal_api(
            """
            app.MapPost("/images", (List<Image> images, List<Shape> shapes) =>
                images.Where(image => shapes.Contains(image.Shape)).ToList()); // want CX-1 hardening
            public enum Shape { Wide, Tall }
            public record Image(Shape Shape);"""
        )
    )


def test_a_batch_whose_filter_is_a_lambda():
    assert_marks(
        minimal_api("""
        app.MapPost("/check", async (GridDb db) => {
            while (true) { // want RC-4
                var pending = await db.Readings.Where(r => !r.Checked).Take(100).ToListAsync();
                if (pending.Count == 0) break;
                foreach (var reading in pending) {
                    if (reading.Kwh < 0) continue;
                    reading.Checked = true;
                }
                await db.SaveChangesAsync();
            }
        });
    """)
    )


def test_what_a_repository_gives_as_a_query_is_run_by_the_database():
    repository = """
        public class Votes {
            public IQueryable<Vote> GetAll() => _db.Votes;
            public List<Vote> Loaded() => _db.Votes.ToList();
        }
    """
    routes = """
        app.MapPost("/votes", async (List<int> ids, Votes votes) => {
            var chosen = await votes.GetAll().Where(v => ids.Contains(v.Id)).ToListAsync();
            var open = votes.GetAll().Where(v => v.IsOpen);
            var loaded = votes.Loaded();
            foreach (var id in ids) {
                var inSql = open.Where(v => v.UserId == id).ToList();
                var inMemory = loaded.Where(v => v.UserId == id).ToList(); // want CX-5
            }
        });
    """
    assert_marks(minimal_api(routes, Votes=repository))


def test_only_a_databases_set_is_a_query():
    routes = """
        app.MapPost("/wake", (List<int> ids, ShopDb db) => {
            foreach (var id in ids) signal.Set();
            foreach (var id in ids) db.Set<Order>().Where(o => o.Id == id).ToList();
        });
    """
    (note,) = assert_marks(minimal_api(routes)).notes
    assert note.endswith("not graded: Program.cs:4")


def test_a_route_fills_in_its_controller_unless_its_path_is_absolute():
    source = """
        [ApiController, Route("api/[controller]")]
        public class OrdersController : ControllerBase {
            [HttpPost("ship")]
            public int Ship([FromBody] List<int> ids) => ids.Count(id => ids.IndexOf(id) > 0); // want CX-1
            [HttpPut("/legacy/pack")]
            public int Pack([FromBody] List<int> ids) => ids.Count(id => ids.IndexOf(id) > 0); // want CX-1
        }
    """
    entries = [row.entry.partition(" (")[0] for row in assert_marks({"OrdersController.cs": source}).shown]
    assert entries == ["`POST /api/Orders/ship`", "`PUT /legacy/pack`"]
