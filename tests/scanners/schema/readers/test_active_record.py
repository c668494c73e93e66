import json
import shutil
import subprocess

import pytest

from tests.scanners.schema.readers.rails_app import MODELS, SCHEMA, app_with, assert_rails
from tests.snippets import DATABASE_CLASSES, report_of

# Each is the body of one action. Those with a mark send more statements for more rows.
CASES = [
    "Order.all.map { |order| order.shop.name }  # want DB-2",
    "Order.all.map(&:shop)  # want DB-2",
    "Order.all.map(&:shop_id)",
    "Order.find(Order.ids).map { |order| order.shop.name }  # want DB-2",
    "Order.preload(:shop).find(Order.ids).map { |order| order.shop.name }",
    "Order.includes(:shop).map { |order| order.shop.name }",
    "Order.eager_load(:shop).map { |order| order.shop.name }",
    "Order.joins(:shop).map { |order| order.shop.name }  # want DB-2",
    "Order.with_shops.above(0).map { |order| order.shop.town.name }  # want DB-2",
    "Order.preload(shop: :town).map { |order| order.shop.town.name }",
    "Order.for_listing.map { |order| [order.shop.town.name, order.lines.size] }",
    "Order.for_listing.map(&:note)  # want DB-2",
    "Order.open.map(&:shop_name)  # want DB-2",
    "Order.open.with_shops.map(&:shop_name)",
    "Order.above(0).merge(Order.with_shops).map(&:shop)",
    "Order.where(id: Order.ids).map(&:shop)  # want DB-2",
    "Order.all.map { |order| order.lines.size }  # want DB-2",
    "Order.all.map(&:line_ids)  # want DB-2",
    "Order.preload(:lines).map { |order| [order.lines.size, order.lines.any?, order.lines.first, order.line_ids] }",
    "Order.preload(:lines).map { |order| order.lines.pluck(:tag_id) }",
    "Order.preload(:lines).map { |order| order.lines.count }  # want DB-1",
    "Order.preload(:lines).map { |order| order.lines.exists? }  # want DB-1",
    "Order.preload(:lines).map { |order| order.lines.order(:id).to_a }  # want DB-1",
    "Order.preload(:lines).map { |order| order.lines.map(&:order) }",
    "Order.preload(:tags).map { |order| order.lines.map(&:tag) }",
    "Order.preload(lines: :tag).map { |order| order.tags.map(&:name) }  # want DB-2",
    "Order.all.map { |order| order.lines.where(tag_id: 1) }",
    "Shop.all.map { |shop| shop.orders.size }",
    "Shop.all.map { |shop| shop.orders.count }  # want DB-1",
    "Shop.first.orders.map { |order| order.shop.name }",
    "Shop.first.orders.map { |order| order.lines.length }  # want DB-2",
    "Shop.first.full_orders.map { |order| order.lines.length }",
    "Order.where(shop: Shop.first).map { |order| order.shop.name }",
    "Note.all.map { |note| note.order.shop.name }",
    "Note.all.map { |note| note.order.shop.town }  # want DB-2",
    "Order.all.map { |order| Shop.find(order.shop_id) }  # want DB-1",
    "Order.all.map { |order| order.total + Shop.where(name: 'own').count }",
    "Order.find_each { |order| order.update_column(:total, 2) }  # want DB-1",
    "Order.find_in_batches { |batch| Line.where(order_id: batch).update_all(tag_id: 1) }",
    "orders = Order.all.to_a; ActiveRecord::Associations::Preloader.new.preload(orders, :shop); orders.map(&:shop)",
]
ACTIONS = "".join(f"def case_{at}\n{case}\nend\n" for at, case in enumerate(CASES))
JUDGE = f"""
    require "active_record"
    require "json"
    ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: ":memory:")
    ActiveRecord::Migration.verbose = false
    {SCHEMA}
    {MODELS}
    {ACTIONS}
    sent = 0
    ActiveSupport::Notifications.subscribe("sql.active_record") do |*, event|
      sent += 1 unless event[:cached] || event[:name] == "SCHEMA"
    end
    counts = [2, 6].map do |more|
      more.times do
        shop = Town.create!.shops.create!
        [shop, Shop.first].each do |seller|
          order = seller.orders.create!(total: 1)
          order.lines.create!(tag: Tag.create!)
          order.create_note!
        end
      end
      {len(CASES)}.times.map do |at|
        sent = 0
        ActiveRecord::Base.cache {{ send("case_#{{at}}") }}  # As in a request.
        sent
      end
    end
    puts JSON.generate(counts.transpose)
"""


def test_associations_scopes_and_loads():
    assert_rails(ACTIONS)


def test_the_scan_agrees_with_the_counts_of_active_record():
    probe = ["ruby", "-e", "require 'active_record'; require 'sqlite3'"]
    if not shutil.which("ruby") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs Debian's ruby-activerecord and ruby-sqlite3")
    counts = json.loads(subprocess.run(["ruby"], input=JUDGE, stdout=subprocess.PIPE, text=True, check=True).stdout)
    shown = {row.function for row in report_of(app_with(ACTIONS), classes=DATABASE_CLASSES).shown}
    growing = [case for case, (few, many) in zip(CASES, counts, strict=True) if many > few]
    assert [case for at, case in enumerate(CASES) if f"OrdersController.case_{at}" in shown] == growing


def test_the_advice_spells_a_nested_load():
    report = assert_rails("""
        def index
          Line.all.map { |line| line.order.shop.town.name }  # want DB-2
        end
    """)
    assert report.shown[0].fix.text.startswith("Add `.preload(order: { shop: :town })` at")


def test_goldiloader_loads_whole_lists():
    actions = "def index\n  Order.all.map { |order| order.shop.name }\nend"
    assert_rails(actions, Gemfile='gem "rails"\ngem "goldiloader"\n')


def test_whole_tables():
    assert_rails("""
        def index
          @count = Order.above(3).length  # want DB-3
          @all = Order.all.to_a.size  # want DB-3
          @large = Order.all.select { |order| order.total > 5 }  # want DB-3
          @counted = Order.above(3).size + Order.count
          @few = Order.limit(20).to_a.size
        end
    """)


def test_what_few_rows_may_take():
    assert_rails("""
        def index
          Order.all.map { |order| order.courier ? 1 : 0 }  # want DB-2 unconfirmed
          Order.all.map { |order| order.courier.name }  # want DB-2
          orders = params[:full] ? Order.above(1).with_shops : Order.above(1)
          orders.map { |order| order.shop.name if params[:full] }
        end
    """)


def test_the_query_cache_answers_a_call_that_is_given_the_same_things():
    assert_rails("""
        def index
          own = Shop.first
          Order.all.map { |order| sales_of(own) + order.total }
          Shop.all.map { |shop| sales_of(shop) }  # want DB-1
        end
        private
        def sales_of(shop)
          Order.where("shop_id = ?", shop.id.to_s).count
        end
    """)


def test_concerns_run_on_their_model():
    models = {
        "app/models/seller.rb": "class Seller < ApplicationRecord\n  include Selling\nend\n",
        "app/models/concerns/selling.rb": """
            module Selling
              included do
                has_many :orders
                enum state: [:banned]
              end
              def notes
                orders.map(&:note)  # want DB-2 unconfirmed
              end
            end
        """,
        "app/models/ban.rb": "class Ban < ApplicationRecord\n  def self.banned?(x) = exists?(x)\nend\n",
    }
    assert_rails("def index\n  Current.seller.notes + Seller.all.select { |it| it.banned? }\nend", **models)


def test_a_scope_shows_what_an_untraced_owner_gives():
    assert_rails("""
        def index
          tenant.orders.with_shops.map(&:note)  # want DB-2
          tenant.orders.with_shops.map(&:shop)
          feed.orders.unheard_of.map(&:note)
        end
    """)
