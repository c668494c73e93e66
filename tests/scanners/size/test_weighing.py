"""What makes the same shape more or less likely to be worth fixing."""

import pytest

from tests.scanners.classes.apps import python_job, typescript_route
from tests.snippets import assert_marks


@pytest.mark.parametrize(
    ("steps", "severity"),
    [
        ("await mail(order); if (ids.includes(order.userId)) hits++;", "low"),
        ("if (ids.includes(order.userId)) await mail(order);", "high"),
        ("if (ids.includes(order.userId)) continue; await mail(order);", "high"),
        ("if (sent.includes(order.id)) continue; await mail(order); sent.push(order.id);", "low"),
        ("if (sent.includes(order.id)) continue; sent.push(order.id);", "high"),
    ],
)
def test_a_scan_beside_a_wait_on_every_round(steps, severity):
    typescript_route(f"const sent = [];\nfor (const order of orders) {{\n  {steps} // want CX-1 {severity}\n}}")


@pytest.mark.parametrize(("parts", "status"), [("order.extras", "unconfirmed"), ("ids", "finding")])
def test_the_distinct_parts_of_each_row(parts, status):
    python_job(f"""
        found = []
        for order in orders:
            for part in {parts}:
                if part not in found:  # want CX-1 {status}
                    found.append(part)
    """)


def test_waits_that_overlap_hide_nothing():
    typescript_route("await Promise.all(orders.map(async (o) => ids.includes(o.by) + await f(o))); // want CX-1 high")


def test_rows_that_a_filter_lists_one_by_one_are_as_many_as_the_list():
    typescript_route("""
        const carts = await prisma.cart.findMany({ where: { OR: req.body.codes.map((code) => ({ code })) } });
        carts.map((cart) => carts.find((each) => each.id === cart.twin)); // want CX-1 low
    """)


def test_a_spread_does_not_hold_what_is_added_later():
    typescript_route("""
        let names = ['a', 'b'];
        names.forEach((name) => {
          names = [...names, name + ':all'];
        });
        names.push(...ids);
    """)


@pytest.mark.parametrize(("element", "status"), [("Note", "unconfirmed"), ("{ tone: string }", "unreviewed")])
def test_a_store_is_typed_by_the_function_that_takes_its_state(element, status):
    source = f"""
        import {{ useStore }} from 'react-redux';
        interface Note {{ 'id': string }}
        interface State {{ notes: {element}[]; picked: string[] }}
        function chosen(state: State) {{
          return state.picked.map((id) => state.notes.find((note) => note.id === id)); // want CX-1 {status}
        }}
        export const Bar = (props) => <b>{{chosen(props.store.getState())}}</b>;
        createRoot(document.body);
    """
    assert_marks({"package.json": '{"dependencies": {"react": "*", "react-redux": "*"}}', "src/bar.tsx": source})


@pytest.mark.parametrize(("wanted", "status"), [("keys", "unconfirmed"), ("self.keys", "unreviewed")])
def test_a_library_redoes_work_on_what_its_caller_gives(wanted, status):
    source = f"""
        class Pool:
            def __init__(self, given):
                self.groups, self.keys = given.groups, given.keys

            def pick(self, keys):
                return [each for each in self.groups if each.id in set({wanted})]  # want CX-4 {status}
    """
    assert_marks({"pool/__init__.py": source})


@pytest.mark.parametrize(
    ("view", "mark"),
    [
        ("<% @boats.each do |boat| %><%= @log.dry?(boat) %><% end %>", "# want CX-1 high"),
        ("<% @boats.each do |boat| %><%= @log.dry?(@flagship) %><% end %>", ""),
        ("<% @boats.each do |boat| %><%= @weather.dry?(boat) %><% end %>", ""),
        ("<%= @log.dry?(@boats.first) %>", ""),
    ],
)
def test_a_search_that_a_view_repeats(view, mark):
    action = "class BoatsController < ApplicationController\ndef index\n@boats = Boat.all\n@log = Log.new\nend\nend"
    log = (
        f"class Log\n  def dry?(boat)\n    @dry ||= Haul.pluck(:boat_id)\n    @dry.include?(boat.id) {mark}\n  end\nend"
    )
    files = {
        "Gemfile": "gem 'rails'",
        "app/controllers/boats_controller.rb": action,
        "app/models/boat.rb": "class Boat < ApplicationRecord\nend",
        "app/models/log.rb": log,
        "app/views/boats/index.html.erb": view,
    }
    assert_marks(files)


@pytest.mark.parametrize(("rows", "status"), [("held.lines.all()", "unconfirmed"), ("Line.objects.all()", "finding")])
def test_all_of_a_field_may_be_the_parts_of_one_row(rows, status):
    body = f"held = load()\nlost = [each for each in {rows} if each.key in ids]  # want CX-1 {status}"
    python_job(body, "import django")


@pytest.mark.parametrize(("given", "status"), [("[1, 2]", "unconfirmed"), ("orders", "finding")])
def test_the_way_in_is_that_of_a_caller_which_brings_the_data(given, status):
    helpers = f"""
        def twins(rows):
            return [each for each in rows if each.twin in rows]  # want CX-1 {status}

        class Sweep:
            def forgotten(self):
                twins(list(Order.objects.all()))
    """
    (row,) = python_job(f"twins({given})", helpers).shown
    assert "`Sweep.forgotten`, which brings the data" in row.reason or row.entry == "task `job`"
