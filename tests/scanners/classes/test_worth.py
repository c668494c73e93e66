from textwrap import dedent

from scanners import baseline
from tests.scanners.classes.database_apps import DJANGO_MODELS, assert_django, assert_sqlalchemy, django_files
from tests.scanners.engine.test_check import checked
from tests.scanners.schema.readers.rails_app import MODELS, assert_rails
from tests.snippets import DATABASE_CLASSES, assert_marks, report_of

CROWD = """
def lines(request):
    for line in Line.objects.all():
        print(line.tag.name)
        print(line.order.cents)
        print(line.order.shop.name)
        print(line.order.shop.town.name)
"""


def test_writes_that_take_several_steps():
    assert_django("""
        def one_step(request):
            for name in request.data["names"]:
                Tag.objects.create(name=name)  # want DB-1
        def two_steps(request):
            order = Order.objects.first()
            for name in request.data["names"]:
                order.tags.add(Tag.objects.get_or_create(name=name)[0])  # want DB-1 unconfirmed
        def an_import(request):
            for name in request.data["names"]:
                town = Town.objects.create(name=name)  # want DB-1 hardening
                Order.objects.create(shop=Shop.objects.create(town=town))
    """)


def test_an_administrators_change_and_list():
    assert_django("""
        from django.contrib.admin.views.decorators import staff_member_required
        @staff_member_required
        def reset(request):
            for order in Order.objects.all():
                order.delete()  # want DB-1 hardening
        @staff_member_required
        def overview(request):
            return [order.shop.name for order in Order.objects.all()]  # want DB-2 low
    """)


def test_what_runs_once_at_the_start_and_what_is_scheduled_there():
    assert_sqlalchemy("""
        def mend(db):
            print([order.shop.name for order in db.query(Order)])  # want DB-2 hardening
        def remind(db):
            print([order.shop.name for order in db.query(Order)])  # want DB-2
        @app.get("/")
        def home():
            pass
        @app.on_event("startup")
        def start(db, clock):
            mend(db)
            clock.hourly(remind)
    """)


def test_a_statement_deep_in_the_work_for_one_element():
    helpers = "".join(
        f"        def {name}(key):\n            return {call}(int(key))\n" for name, call in ("ab", "bc", "cd")
    )
    assert_django(f"""
        def d(key):
            return Order.objects.filter(shop_id=key).count()\n{helpers}
        def work(request):
            print([b(shop.id) for shop in Shop.objects.all()])  # want DB-1
            print([a(town.id) for town in Town.objects.all()])  # want DB-1 unconfirmed
    """)


def test_rows_that_are_fetched_once_and_filtered_for_each_element():
    assert_django("""
        def work(request):
            orders = list(Order.objects.all())
            for key in request.data["keys"]:
                print([order for order in orders if order.shop_id == key])
    """)


def test_one_row_stands_for_a_crowd_and_a_baseline_holds_them_all():
    report = report_of(django_files(CROWD), classes=DATABASE_CLASSES)
    assert [each.line for each in report.shown] == [4]
    assert report.shown[0].message.endswith("repeats more statements at views.py:5, views.py:6, views.py:7.")
    fewer = report_of(django_files(CROWD.replace("line.tag.name", "line")), classes=DATABASE_CLASSES)
    assert len(fewer.shown) == 3
    assert not baseline.apply(fewer, baseline.load(baseline.record(report).encode())).shown


def test_a_crowd_hides_no_new_row_and_a_thinned_one_makes_none():
    fewer, all_four = django_files(CROWD.replace("line.order.shop.town.name", "line")), django_files(CROWD)
    assert [each.line for each in checked(fewer, all_four).shown] == [7]
    assert not checked(all_four, fewer).shown


def test_one_line_that_several_lists_repeat():
    report = assert_django("""
        def label(order):
            return order.shop.name  # want DB-2
        def unpaid(request):
            return [label(order) for order in Order.objects.unpaid()]
        def every(request):
            return [label(order) for order in Order.objects.all()]
    """)
    assert report.shown[0].message.endswith("is repeated for the lists at views.py:5.")


def test_a_models_own_save_is_one_write_with_a_hook():
    models = DJANGO_MODELS + "    def save(self):\n        print(Town.objects.count())\n        super().save()\n"
    views = """
        def work(request):
            for line in Line.objects.all():
                line.save()  # want DB-1 unconfirmed
    """
    row = assert_django(views, {"shop/models.py": models}).shown[0]
    assert row.message.endswith("runs 1 write for each line: `line.save()`.") and "skip the hook" in row.reason


def test_the_rows_that_two_parents_share():
    assert_django("""
        def work(request, order, tag):
            for line in Line.objects.filter(order=order, tag=tag):
                line.delete()  # want DB-1 unconfirmed
    """)


def test_a_lookup_behind_a_librarys_cache():
    assert_django("""
        from django.core.cache import cache
        def town_named(name):
            town = cache.get(name)
            if town:
                return town
            town = Town.objects.get(name=name)
            cache.set(name, town)
            return town
        def work(request):
            print([town_named(name) for name in request.data["names"]])  # want DB-1 hardening
            print([Tag.objects.get(name=name) for name in request.data["names"] if request.GET.get(name)])  # want DB-1
    """)


def test_the_list_in_one_records_form():
    assert_sqlalchemy("""
        from pydantic import BaseModel
        class Form(BaseModel):
            ids: list[int]
        @app.put("/shop")
        def change(form: Form, db):
            shop = db.query(Shop).first()
            shop.orders = [db.query(Order).filter_by(id=key).one() for key in form.ids]  # want DB-1 unconfirmed medium
        @app.post("/shop")
        def make(form: Form, db):
            orders = [db.query(Order).filter_by(id=key).one() for key in form.ids]  # want DB-1 unconfirmed medium
            db.add(Shop(orders=orders))
        @app.post("/totals")
        def totals(form: Form, db):
            shop = db.query(Shop).first()
            return shop.name, [db.query(Order).filter_by(id=key).one() for key in form.ids]  # want DB-1 high
    """)


def test_one_records_rows_in_a_change_and_on_a_page():
    assert_sqlalchemy("""
        @app.patch("/shop")
        def change(db):
            return [len(order.lines) for order in db.query(Shop).first().orders]  # want DB-2 unconfirmed
        @app.get("/shop")
        def show(db):
            return [len(order.lines) for order in db.query(Shop).first().orders]  # want DB-2
        @app.patch("/shops")
        def change_all(db):
            return [len(order.lines) for order in db.query(Order)]  # want DB-2
    """)


def test_a_fallback_for_what_an_index_lacks():
    assert_django("""
        def indexed(request, tags):
            for line in Line.objects.all():
                print(tags.get(line.tag_id) or Tag.objects.get(pk=line.tag_id))  # want DB-1 unconfirmed
        def plain(request):
            for line in Line.objects.all():
                print(line.id or Tag.objects.get(pk=line.tag_id))  # want DB-1
    """)


def test_one_statement_for_each_group():
    assert_rails("""
        def index
          Order.all.group_by(&:shop_id).each { |key, _| puts Shop.find(key) }  # want DB-1 unconfirmed
          Order.all.each { |order| puts Shop.find(order.shop_id) }  # want DB-1
        end
    """)


def test_a_second_query_that_fills_the_session():
    source = """<?php
        use Doctrine\\ORM\\EntityManagerInterface;
        use Doctrine\\ORM\\Mapping as ORM;
        use Symfony\\Component\\Routing\\Attribute\\Route;
        #[ORM\\Entity] class Shop { #[ORM\\Id] private int $id; }
        #[ORM\\Entity] class Sale {
            #[ORM\\ManyToOne] private Shop $shop;
            public function getShop(): Shop { return $this->shop; }
        }
        class SaleController extends AbstractController {
            private function warm(EntityManagerInterface $em) { $em->getRepository(Shop::class)->findAll(); }
            #[Route('/warm')]
            public function index(EntityManagerInterface $em) {
                $sales = $em->getRepository(Sale::class)->findAll();
                $this->warm($em);
                foreach ($sales as $a) { echo $a->getShop()->getName(); } // want DB-2 unconfirmed
            }
            #[Route('/late')]
            public function late(EntityManagerInterface $em) {
                $sales = $em->getRepository(Sale::class)->findAll();
                foreach ($sales as $a) { echo $a->getShop()->getName(); } // want DB-2
                $this->warm($em);
            }
        }
    """
    assert_marks({"src/Sales.php": source}, classes=DATABASE_CLASSES)


def test_a_row_that_a_relation_makes_is_no_query():
    assert_rails("""
        def index
          shop = Town.first.shops.new
          Order.all.each { |order| shop.name.insert(0, order.total) }
          Order.all.each { |order| Town.first.shops.insert(name: order.total) }  # want DB-1
        end
    """)


def test_loads_below_a_through_relation_hold_by_either_way():
    models = MODELS.replace("belongs_to :tag", "belongs_to :tag\nhas_one :shop, through: :order")
    actions = """
        def index
          Line.preload(shop: :town).map { |line| line.order.shop.town }
          Line.preload(:shop).map { |line| line.order.shop.town }  # want DB-2
        end
    """
    assert_rails(actions, **{"app/models/shop.rb": models})


def test_an_unknown_owner_is_the_table_that_its_other_attributes_fit():
    assert_django("""
        def of_tag(request):
            owner = request.owner
            return owner.name, [line.tag.name for line in owner.line_set.filter(id__gt=1)]
        def of_order(request):
            owner = request.owner
            return owner.cents, [line.tag.name for line in owner.line_set.filter(id__gt=1)]  # want DB-2 unconfirmed
    """)


def test_writes_that_may_fail_one_by_one():
    views = """
        def add(request):
            for name in request.data["names"]:
                try:
                    Tag.objects.create(name=name)  # want DB-1 {}
                except ValueError:
                    {}
    """
    assert_django(views.format("unconfirmed", "print(name)"))
    assert_django(views.format("", "raise"))


def test_a_table_of_kinds():
    assert_django("""
        def tags(request):
            return [Line.objects.filter(tag=tag).count() for tag in Tag.objects.all()]  # want DB-1 unconfirmed
        def orders(request):
            return [Line.objects.filter(order=order).count() for order in Order.objects.all()]  # want DB-1
    """)


def test_rows_far_from_a_single_row():
    assert_rails("""
        def index
          town = Town.preload(shops: :orders).first
          town.shops.each { |shop| shop.orders.each { |order| puts order.note } }  # want DB-2
          far = Town.preload(shops: {orders: :lines}).first
          far.shops.each { |shop| shop.orders.each { |order| order.lines.each(&:tag) } }  # want DB-2 unconfirmed
        end
    """)


def test_writes_to_one_rows_parts():
    assert_django("""
        def of_one(request, order_id):
            for sent in request.data["lines"]:
                Line.objects.filter(id=sent["id"], order_id=order_id).update(tag=sent["tag"])  # want DB-1 unconfirmed
        def of_any(request):
            for sent in request.data["lines"]:
                Line.objects.filter(id=sent["id"]).update(tag=sent["tag"])  # want DB-1
    """)


def test_a_route_that_makes_the_list_but_does_not_run_the_loop():
    source = """
        from shop.models import Tag
        class Basket:
            def __init__(self, keys):
                self.keys = keys
            def names(self):
                return [Tag.objects.get(pk=key).name for key in self.keys]  # want DB-1
        def report(basket: Basket):
            return [Tag.objects.get(pk=key).name for key in basket.keys]  # want DB-1 unconfirmed
        HOOKS = {"report": report}
    """
    views = """
        from shop.basket import Basket
        def show(request):
            return Basket(request.data["keys"]).names()
    """
    assert_django(views, {"shop/basket.py": dedent(source)})


def test_a_list_that_one_person_fills_by_hand():
    models = """
        from django.db import models
        class User(models.Model):
            name = models.TextField()
        class Club(models.Model):
            name = models.TextField()
        class Membership(models.Model):
            user = models.ForeignKey(User, models.CASCADE)
            club = models.ForeignKey(Club, models.CASCADE)
    """
    views = """
        from clubs.models import Membership
        def join(request):
            Membership.objects.create(user=request.user, club_id=request.data["club"])
        def mine(request):
            return [each.club.name for each in Membership.objects.filter(user=request.user)]  # want DB-2 unconfirmed
        def everyone(request):
            return [each.club.name for each in Membership.objects.all()]  # want DB-2
    """
    assert_django(views, {"clubs/models.py": dedent(models)})
