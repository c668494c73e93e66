from tests.snippets import DATABASE_CLASSES, assert_marks

MODELS = """<?php
    namespace App;
    use Illuminate\\Database\\Eloquent\\Casts\\Attribute;
    use Illuminate\\Database\\Eloquent\\Model;
    class Town extends Model {}
    class Shop extends Model {
        public function town() { return $this->belongsTo(Town::class); }
        public function orders() { return $this->hasMany(Order::class); }
        public function ownOrders() { return $this->orders()->chaperone(); }
    }
    class Order extends Model {
        protected $fillable = ['total'];
        public function shop() { return $this->belongsTo(Shop::class); }
        public function lines() { return $this->hasMany('App\\Line'); }
        public function scopeWithShops($query) { $query->with('shop'); }
        public function scopeLarge($query) { return $query->where('total', '>', 9); }
        public function getSellerAttribute() { return $this->shop->name; } // SELLER
        protected function size(): Attribute { return Attribute::make(get: fn () => count($this->lines)); } // SIZE
    }
    class Line extends Model {
        protected $with = ['order.shop'];
        public function order() { return $this->belongsTo(Order::class); }
    }
"""
VIEWS = "resources/views"


def assert_laravel(body, models=MODELS, **more):
    files = {
        "composer.json": '{"require": {"laravel/framework": "12"}}',
        "routes/web.php": "<?php\nRoute::get('orders/{shop}', [OrderController::class, 'index']);",
        "app/Models.php": models,
        "app/OrderController.php": "<?php\nnamespace App;\nuse Illuminate\\Support\\Facades\\DB;\n"
        f"class OrderController extends Controller {{\npublic function index(Shop $shop) {{{body}}}\n}}",
    }
    return assert_marks({**files, **more}, classes=DATABASE_CLASSES)


def test_relations_scopes_and_loads():
    report = assert_laravel("""
        foreach (Order::large()->paginate(20) as $a) { echo $a->shop->town->name; } // want DB-2 medium
        foreach (Order::withShops()->large()->get() as $b) { echo $b->shop->name, $b->shop_id; }
        foreach (Order::withShops()->get() as $c) { echo $c->shop->town->name; } // want DB-2
        foreach (Order::with(['shop' => fn ($q) => $q->with('town')])->get() as $d) { echo $d->shop->town->name; }
        foreach (Line::all() as $e) { echo $e->order->shop->name; }
        foreach ($shop->orders as $f) { echo $f->shop->name; } // want DB-2
        foreach ($shop->ownOrders as $g) { echo $g->shop->name; }
        $late = Order::all();
        $late->load('lines');
        $late->each(fn ($order) => $order->lines->count());
        $built = Order::query();
        $built->with('shop');
        $built->when($shop, fn ($q) => $q->large())->get()->map(fn ($order) => $order->shop->name);
        Order::chunk(100, function ($some) { foreach ($some as $h) { echo $h->shop->name; } }); // want DB-2
    """)
    assert any(row.fix.text.startswith("Add `->with('shop.town')` at") for row in report.shown)


def test_statements_per_row():
    assert_laravel("""
        foreach (Order::with('lines')->get() as $a) { echo $a->lines()->count(); } // want DB-1
        foreach (Order::all() as $b) { $b->update(['total' => 0]); } // want DB-1
        foreach (Order::all() as $c) { DB::table('lines')->where('order_id', $c->id)->delete(); } // want DB-1
        foreach (Order::all() as $d) { $queries[] = $d->lines()->where('a', 1); }
        foreach (Order::pluck('id')->chunk(500) as $ids) { Line::whereIn('order_id', $ids)->delete(); }
    """)


def test_accessors():
    models = MODELS.replace("SELLER", "want DB-2").replace("SIZE", "want DB-2")
    assert_laravel(
        """
        $sellers = Order::all()->pluck('seller');
        foreach (Order::all() as $order) { echo $order->size; }
        """,
        models,
    )
    assert_laravel("$sellers = Order::with('shop')->get()->pluck('seller'); $totals = Order::pluck('total');")


def test_automatic_eager_loading():
    boot = "<?php Model::automaticallyEagerLoadRelationships();"
    assert_laravel("foreach (Order::all() as $order) { echo $order->shop->name; }", **{"app/boot.php": boot})


def test_whole_tables():
    assert_laravel("""
        $count = Order::all()->count(); // want DB-3
        $counted = Order::large()->count();
    """)


def test_resources():
    resources = """<?php
        namespace App;
        use Illuminate\\Http\\Resources\\Json\\JsonResource;
        class OrderResource extends JsonResource {
            public function toArray($request) {
                return [
                    'shop' => new ShopResource($this->shop),
                    'lines' => $this->whenLoaded('lines', fn () => count($this->lines)),
                ];
            }
        }
        class ShopResource extends JsonResource {
            public function toArray($request) { return ['town' => $this->town->name]; } // MARK
        }
    """
    for load, mark in (("shop", "want DB-2"), ("shop.town", "")):
        action = f"return OrderResource::collection(Order::with('{load}')->paginate());"
        assert_laravel(action, **{"app/Resources.php": resources.replace("MARK", mark)})


def test_blade_views_includes_and_components():
    assert_laravel(
        """
        $orders = Order::with('shop')->get();
        return view('orders.index', compact('orders'))->with('shops', Shop::all())->withLines(Line::all());
        """,
        **{
            f"{VIEWS}/orders/index.blade.php": """
                <style>@media (min-width: 9px) { a { b: c } }</style> me@if.example
                @forelse ($orders as $order)
                    {{-- {{ $order->lines }} --}} @{{ $order->lines }}
                    @isset($order->total){{ $order->shop->name }}@else - @endisset
                    @if ($order->total > 0) @include('orders.row') @elseif($order->total) ? @else none @endif
                @empty
                    nothing
                @endforelse
                @foreach($shops as $shop)<x-shop-card :the-shop="$shop" class="a" />@endforeach
                @each('orders.line', $lines, 'line')
            """,
            f"{VIEWS}/orders/row.blade.php": "@php $count = count($order->lines); @endphp {{-- // want DB-2 --}}",
            f"{VIEWS}/orders/line.blade.php": "{!! $line->order->shop->town->name !!} {{-- // want DB-2 --}}",
            f"{VIEWS}/components/shop-card.blade.php": "{{ $theShop->town->name }} {{-- // want DB-2 --}}",
        },
    )


def test_fallbacks_and_remembered_rows():
    models = f"""{MODELS}
        class Setting extends Model {{
            public static function current() {{
                if (!self::$kept) {{ self::$kept = self::first(); }}
                return self::$kept;
            }}
        }}"""
    body = """
        foreach (Order::withCount('lines')->get() as $a) { echo $a->lines_count ?? $a->lines()->count(); }
        foreach (Order::all() as $b) { $day = $b->day; if ($day) { $day = Setting::current()->format($day); } }
        foreach (Order::all() as $c) { echo $c->total ?? $c->lines()->count(); } // want DB-1
    """
    assert_laravel(body, models)


def test_pdo():
    assert_laravel("""
        $find = $pdo->prepare('select * from lines where order_id = ?');
        foreach ($pdo->query('select id from orders')->fetchAll() as $a) { $find->execute([$a['id']]); } // want DB-1
        foreach (Order::all() as $b) { $page->query('//a'); }
    """)


def test_calls_that_are_given_a_list():
    assert_laravel("""
        $shop->orders()->createMany(request()->input('orders')); // want DB-1 unconfirmed
        $shop->orders()->createMany([['total' => 1], ['total' => 2]]);
        Order::insert(request()->input('orders'));
        foreach (Order::find(Line::pluck('order_id')) as $a) { echo $a->shop->name; } // want DB-2
        foreach (Order::with('shop')->find(Line::pluck('order_id')) as $b) { echo $b->shop->name; }
    """)
