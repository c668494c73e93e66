"""One small shop on Rails. A test adds its controllers and views."""

from tests.snippets import DATABASE_CLASSES, assert_marks

SCHEMA = """
    ActiveRecord::Schema.define do
      create_table "towns" do |t|
        t.string "name"
      end
      create_table "shops" do |t|
        t.string "name"
        t.integer "town_id"
        t.integer "orders_count", default: 0
      end
      create_table "orders" do |t|
        t.integer "shop_id"
        t.integer "total"
        t.integer "state", default: 0
      end
      create_table "lines" do |t|
        t.integer "order_id"
        t.integer "tag_id"
      end
      create_table "tags" do |t|
        t.string "name"
      end
      create_table "notes" do |t|
        t.integer "order_id"
      end
    end
"""
MODELS = """
    class ApplicationRecord < ActiveRecord::Base
      self.abstract_class = true
    end
    class Town < ApplicationRecord
      has_many :shops
    end
    class Shop < ApplicationRecord
      belongs_to :town
      has_many :orders
      has_many :full_orders, -> { includes(:lines) }, class_name: "Order"
    end
    class Order < ApplicationRecord
      LISTED = [:lines, {shop: :town}].freeze
      belongs_to :shop, counter_cache: true
      has_many :lines
      has_many :tags, through: :lines
      has_one :note
      belongs_to :courier, class_name: "Shop", optional: true
      enum state: {open: 0, paid: 1}
      delegate :name, to: :shop, prefix: true
      scope :with_shops, -> { includes(:shop) }
      scope :above, ->(least) { where("total > ?", least) }

      def self.for_listing
        above(0).preload(LISTED)
      end
    end
    class Line < ApplicationRecord
      belongs_to :order
      belongs_to :tag
    end
    class Tag < ApplicationRecord
    end
    class Note < ApplicationRecord
      belongs_to :order
      default_scope { includes(order: :shop) }
    end
"""
BASE = {
    "Gemfile": 'gem "rails"\n',
    "db/schema.rb": SCHEMA,
    "app/models/shop.rb": MODELS,
    "config/routes.rb": "Rails.application.routes.draw do\n  resources :orders\nend\n",
    "app/controllers/application_controller.rb": "class ApplicationController < ActionController::Base\nend\n",
}


def app_with(actions, **more):
    controller = f"class OrdersController < ApplicationController\n{actions}\nend\n"
    return {**BASE, "app/controllers/orders_controller.rb": controller, **more}


def assert_rails(actions, **more):
    return assert_marks(app_with(actions, **more), classes=DATABASE_CLASSES)
