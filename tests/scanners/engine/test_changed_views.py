"""A change to one end of a Rails or Laravel page is checked against the other end."""

import pytest

from tests.scanners.engine.test_check import checked
from tests.scanners.schema.readers.rails_app import app_with
from tests.scanners.schema.readers.test_eloquent import MODELS

RAILS = app_with(
    "before_action :find_orders\ndef index\nend\nprivate\ndef find_orders\n@orders = Order.with_shops\n@page = 1\nend",
    **{
        "app/views/orders/index.html.erb": "<%= render @orders %>\n",
        "app/views/orders/_order.html.erb": "<%= order.shop.name %>\n<%= order.total %>\n",
    },
)
LARAVEL = {
    "routes/web.php": "<?php\nRoute::get('orders', [OrderController::class, 'index']);\n",
    "app/Models.php": MODELS,
    "app/OrderController.php": "<?php\nnamespace App;\nclass OrderController {\npublic function index() {\n"
    "return view('orders.index', ['orders' => Order::withShops()->get()]);\n}\n}\n",
    "resources/views/orders/index.blade.php": "@foreach ($orders as $order)\n@include('orders.row')\n@endforeach\n",
    "resources/views/orders/row.blade.php": "{{ $order->shop->name }}\n{{ $order->total }}\n",
}


@pytest.mark.parametrize(
    ("base", "path", "old", "new", "is_defect"),
    [
        (RAILS, "app/models/shop.rb", "-> { includes(:shop) }", "-> { all }", True),
        (RAILS, "app/controllers/orders_controller.rb", "Order.with_shops", "Order.all", True),
        (RAILS, "app/views/orders/_order.html.erb", "order.total", "order.lines.size", True),
        (RAILS, "app/views/orders/_order.html.erb", "order.total", "order.shop.id", False),
        (LARAVEL, "app/Models.php", "$query->with('shop')", "$query->latest()", True),
        (LARAVEL, "resources/views/orders/row.blade.php", "$order->total", "count($order->lines)", True),
        (LARAVEL, "resources/views/orders/row.blade.php", "$order->total", "$order->shop->id", False),
    ],
)
def test_the_row_stands_on_the_changed_file(base, path, old, new, is_defect):
    report = checked(base, {**base, path: base[path].replace(old, new)})
    assert [(row.path, row.defect) for row in report.shown if row.new] == [(path, "DB-2")] * is_defect


def test_a_load_that_the_model_no_longer_makes_unasked():
    action = "<?php\nclass LineController {\npublic function index() {\nLine::all()->map(fn ($l) => $l->order);\n}}"
    base = {**LARAVEL, "app/LineController.php": action}
    report = checked(base, {**base, "app/Models.php": MODELS.replace("['order.shop']", "[]")})
    assert [(row.path, row.defect) for row in report.shown if row.new] == [("app/Models.php", "DB-2")]
