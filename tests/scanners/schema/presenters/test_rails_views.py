from tests.scanners.schema.readers.rails_app import assert_rails

VIEWS = "app/views/orders"


def test_a_view_gets_the_variables_of_its_own_action_and_filters():
    view = "<% @orders.each do |order| %><%# a note %>\n<%= order.shop.name %><% # {} %>\n<% end %>"
    report = assert_rails(
        """
        before_action :find_orders, only: [:index, :loaded]
        def index
        end
        def loaded
          @orders = @orders.includes(:shop)
        end
        def other
          @orders = Order.with_shops
          render :loaded
        end
        private
        def find_orders
          @orders = Order.above(2).page(params[:page])
        end
        """,
        **{f"{VIEWS}/index.html.erb": view.format("want DB-2 medium"), f"{VIEWS}/loaded.html.erb": view.format("")},
    )
    assert report.shown[0].message.startswith("`GET /orders` runs 1 query for each order")


def test_partials_collections_and_helpers():
    assert_rails(
        """
        def index
          @orders = Order.with_shops
          @lines = Line.all
          @shops = Shop.all
        end
        """,
        **{
            f"{VIEWS}/index.html.erb": """
                <%= render @orders %>
                <%= render partial: "row", collection: @lines, as: :line %>
                <%= render partial: "kept", collection: @lines, as: :line, cached: true %>
                <% for shop in @shops %><%= render "shared/badge", seller: shop %><% end %>
            """,
            f"{VIEWS}/_order.html.erb": "<%= order.shop.name %>\n<%= order.note %><% # want DB-2 %>",
            f"{VIEWS}/_row.html.erb": "<%= line.tag.name %><% # want DB-2 %>",
            f"{VIEWS}/_kept.html.erb": "<%= line.order.total %>",
            "app/views/shared/_badge.html.erb": "<%= seller.orders.size %> <%= place_of(seller) %>",
            "app/helpers/shops_helper.rb": """
                module ShopsHelper
                  def place_of(shop)
                    shop.town.name  # want DB-2
                  end
                end
            """,
        },
    )


def test_each_format_has_its_own_view():
    assert_rails(
        """
        def index
          respond_to do |format|
            format.html { @orders = Order.all }
            format.json { @orders, @more = remembered { [Order.with_shops, true] } }
          end
        end
        private
        def remembered
          yield
        end
        """,
        **{
            f"{VIEWS}/index.html.erb": "<% @orders.each do |order| %><%= order.total %><% end %>",
            f"{VIEWS}/index.json.jbuilder": """
                json.orders @orders do |order|
                  json.shop order.shop.name
                  json.extract! order, :total, :note  # want DB-2
                end
            """,
        },
    )


def test_haml_slim_and_components():
    assert_rails(
        """
        def index
          @orders = Order.with_shops
        end
        """,
        **{
            f"{VIEWS}/index.html.haml": """
                %h1.title{class: "a"} Orders = all
                - @orders.each do |order|
                  -# = order.lines.size
                    = order.lines.size
                  - if order.total > 0
                    %td= order.shop.name
                  - else
                    %td Sold in #{order.shop.town.name} # want DB-2
                  = render "row",
                    order: order
                = render SummaryComponent.new(orders: @orders)
            """,
            f"{VIEWS}/_row.html.slim": "li.row\n  | = order.lines.size\n  a href='#' = order.note # want DB-2",
            "app/components/summary_component.rb": """
                class SummaryComponent < ViewComponent::Base
                  def initialize(orders:)
                    @orders = orders
                  end
                end
            """,
            "app/components/summary_component.html.erb": "<%= @orders.map(&:tag_ids) %><% # want DB-2 %>",
        },
    )


def test_serializers_and_json():
    assert_rails(
        """
        def index
          render json: Order.with_shops
        end
        def loaded
          render json: Shop.includes(:town), each_serializer: SellerSerializer
        end
        def lines
          render json: Line.all.as_json(include: :tag)  # want DB-2
        end
        """,
        **{
            "app/serializers/order_serializer.rb": """
                class OrderSerializer < ActiveModel::Serializer
                  attributes :total, :size
                  belongs_to :shop, serializer: SellerSerializer
                  has_one :note, if: :detailed?
                  def size
                    object.lines.size  # want DB-2
                  end
                end
                class SellerSerializer < ActiveModel::Serializer
                  has_one :town  # want DB-2
                end
            """
        },
    )


def test_a_branch_for_a_local_that_is_not_passed():
    for locals_, mark in (("", ""), (", locals: {wide: true}", "want DB-2"), (", locals: @options", "want DB-2")):
        files = {
            f"{VIEWS}/index.html.erb": f'<%= render partial: "order", collection: @orders{locals_} %>',
            f"{VIEWS}/_order.html.erb": f"<% if local_assigns[:wide] %><%= order.shop.name %><% # {mark} %>\n<% end %>",
        }
        assert_rails("def index\n@orders = Order.all\nend", **files)


def test_a_variable_that_is_set_many_calls_down():
    steps = "".join(f"def step{at}\n  step{at + 1}\nend\n" for at in range(6))
    view = "<% @orders.each do |order| %>\n<%= order.shop.name %><% # want DB-2 %>\n<% end %>"
    actions = f"def index\n  step0\nend\nprivate\n{steps}def step6\n  @orders = Order.all\n  step0 if again\nend\n"
    assert_rails(actions, **{f"{VIEWS}/index.html.erb": view})
