"""Each kind of question, put to one small shop."""

from datetime import date

import pytest

from scanners.engine.code import Code
from scanners.measurements import MeasuredTable, Measurements
from scanners.options import Options
from scanners.settings import Rubric
from scanners.snapshot import MemorySnapshot
from scanners.triage.investigation import investigate
from scanners.triage.reading import read
from tests.scanners.triage.asks import answered, cited

SHOP = {
    "requirements.txt": "django\nflask\n",
    "shop/models.py": """\
from django.db import models

class Order(models.Model):
    paid_at = models.DateField()

class Refund(models.Model):
    paid_at = models.DateField()
""",
    "shop/errors.py": """\
class Closed(Exception):
    status = 409
""",
    "shop/billing.py": """\
from shop.errors import Closed
from shop.models import Order, Refund

def settle(order: Order, day):
    if day.is_holiday:
        raise Closed(f"The till at {order.till} is closed until Monday")
    if not day.is_past:
        return None
    order.paid_at = day
    return {"day": day, "fee": 1}

def settle_all(day):
    for order in Order.objects.filter(paid_at=None):
        if order.is_gift:
            continue
        if order.owner.is_blocked:
            continue
        Refund.objects.get(order=order)
        receipt = settle(order, day)
        print(receipt["fee"])
    Order.objects.filter(free=True).update(paid_at=day)
    Refund.objects.update(paid_at=day)

def latest_orders():
    return Order.objects.all()[:20]

def nudge_late_payers():
    # Sends a reminder by mail.
    unpaid = Order.objects.all()
    mail(unpaid)
""",
    "shop/views.py": """\
from flask import Flask, abort
from flask_login import login_required
from shop.billing import settle_all

app = Flask(__name__)

@app.post("/tills/<int:till>/close")
@login_required
def close_till(till):
    if till > 9:
        abort(404)
    settle_all(today())
""",
}


def conclusion(text, files=SHOP):
    (only,) = answered(text, files).conclusions
    return only


@pytest.mark.parametrize(
    ("question", "line", "words"),
    [
        ("Why does `settle` return None?", "billing.py:8", "when `not day.is_past`"),
        ("Why does `settle_all` skip a blocked owner?", "billing.py:17", "when `order.owner.is_blocked`"),
        ("Why does `close_till` give a 404?", "views.py:11", "when `till > 9`"),
        ("Why does `close_till` fail with 409?", "billing.py:6", "in `settle`"),
        ('Why do I see "The till at Soho is closed until Monday"?', "billing.py:6", "when `day.is_holiday`"),
        ("How large can the result of `latest_orders` get?", "billing.py:25", "capped at 20"),
        ("How large can `unpaid` get in `nudge_late_payers`?", "billing.py:29", "no cap was found"),
        ("Why is `close_till` slow?", "billing.py:18", "query for each"),
        ("How many queries does `settle_all` run?", "billing.py:12", "for each of `Order.objects.filter"),
        ("What would break if `settle` returned less?", "billing.py:4", "1 call, where the code reads `fee`"),
        ("Which routes reach `settle`?", "billing.py:4", "`POST /tills/<int:till>/close`"),
        ("Where do we send reminders?", "billing.py:27", "only a lead"),
    ],
)
def test_the_first_sentence_concludes_and_cites_the_deciding_line(question, line, words):
    claim = conclusion(question).claim
    assert (str(claim.cites[0]), words in claim.text) == (f"shop/{line}", True), claim.text


def test_a_status_that_no_line_gives_is_not_explained():
    assert conclusion("Why does `close_till` return 403?").verdict == "no-conclusion"


def test_writes_are_told_from_reads_and_from_another_tables_column():
    parts = conclusion("Where is `Order.paid_at` written?").parts
    assert sorted(cited(parts, "Written")) == ["shop/billing.py:21", "shop/billing.py:9"]
    assert cited(parts, "Read") == ["shop/billing.py:13"]


def test_a_column_needs_no_definition_in_code():
    source = "db.order.update({\n  where: { paidAt: null },\n  data: { paidAt },\n});\n"
    assert cited(conclusion("Who sets `Order.paidAt`?", {"pay.ts": source}).parts, "Written") == ["pay.ts:3"]


def test_a_translated_message_is_found_by_its_key():
    files = {
        "en.json": '{\n"till-closed": "The till is closed"\n}',
        "a.js": 'function f(a) {\nif (a) throw t("till-closed");\n}',
    }
    assert str(conclusion('Where does "The till is closed" come from?', files).claim.cites[0]) == "a.js:2"


@pytest.mark.parametrize("test", ["n > 1", "1 >= n", "n.present?", "!n"])
@pytest.mark.parametrize(("word", "said"), [("if", "when"), ("unless", "unless")])
def test_a_condition_is_quoted_in_the_sense_in_which_it_holds(test, word, said):
    files = {"a.rb": f"def pay_out(n)\n  raise Odd {word} {test}\nend"}
    assert f"{said} `{test}`" in conclusion("Why does `pay_out` raise?", files).claim.text


def test_leaving_a_switch_skips_nothing():
    source = "function pick(a) {\nswitch (a) { case 1: go(); break; }\nif (!a) return;\n}"
    assert "in one place" in conclusion("Why does `pick` skip it?", {"a.js": source}).claim.text


def test_words_that_fit_nothing_give_no_lead():
    assert conclusion("Where do we render the invoice footer?").verdict == "no-conclusion"


def test_asking_where_something_is_deleted_authorises_nothing():
    assert answered("Where do we purge old orders?", SHOP).first.signals.cost.score == 0


API = {
    "requirements.txt": "django\ndjangorestframework\n",
    "shop/api.py": """\
from rest_framework import serializers, viewsets

class OrderSerializer(serializers.ModelSerializer): ...

class OrderViewSet(viewsets.ModelViewSet):
    serializer_class = OrderSerializer

    def destroy(self, request, pk): ...
""",
    "shop/urls.py": """\
from django.urls import include, path
from rest_framework.routers import DefaultRouter
from shop.api import OrderViewSet

router = DefaultRouter()
router.register("orders", OrderViewSet)
urlpatterns = [path("api/", include(router.urls))]
""",
    "web/client.ts": 'export const create = () => http.post("/api/orders/");',
}


def test_a_request_leads_to_the_server_through_routers_and_viewsets():
    created = conclusion("What does `POST /api/orders/` run?", API)
    assert [str(created.claim.cites[0]), *cited(created.parts, "Its class")] == ["shop/api.py:5", "shop/api.py:3"]
    assert str(conclusion("What does DELETE /api/orders/7/ run?", API).claim.cites[0]) == "shop/api.py:8"
    assert conclusion("What does `GET /api/carts/` run?", API).verdict == "no-conclusion"


def test_a_ruby_name_keeps_its_mark_and_a_column_its_class():
    model = "class {}\n  def {}\n    self.banned_at = 1\n  end\nend\n"
    source = model.format("User", "ban!") + model.format("Site", "ban")
    assert str(conclusion("Where is `ban!` defined?", {"a.rb": source}).claim.cites[0]) == "a.rb:2"
    assert cited(conclusion("Where is `User.banned_at` set?", {"a.rb": source}).parts, "") == ["a.rb:3"]


def test_a_call_of_a_setter_is_a_write():
    files = {
        "Car.java": "class Car {\n  int speed;\n  void setSpeed(int v) { this.speed = v; }\n}",
        "Race.java": "class Race {\n  void go(Car car) { car.setSpeed(9); }\n}",
    }
    assert cited(conclusion("Where is `Car.speed` set?", files).parts, "Written") == ["Car.java:3", "Race.java:2"]


def test_the_exits_of_leads_answer_a_why_that_names_nothing():
    assert "shop/billing.py:15" in cited(conclusion("Why are gift orders skipped?").parts, "Their exits")


@pytest.mark.parametrize("subject", ["`Order`", "`unpaid` in `nudge_late_payers`"])
def test_a_measured_size_is_given(subject):
    sizes = Measurements(date(2026, 3, 2), "postgresql", (MeasuredTable("shop_order", 48_000),))
    asked = read(f"How large can {subject} get?", Code(MemorySnapshot(SHOP), Options(sizes=sizes)))
    assert "48,000" in investigate(asked, Rubric(), None).conclusions[0].claim.text


CLUB = {
    "Gemfile": 'gem "rails"\n',
    "config/routes.rb": """\
Rails.application.routes.draw do
  resources :talks, only: [:show]
  get "/t/:id(/:title)", to: "talks#show"
end
""",
    "app/controllers/talks_controller.rb": """\
class TalksController < ApplicationController
  before_action :ensure_open, only: :show

  def show
    redirect_to root_path if params[:old]
    CountViewJob.perform_later(params[:id])
  end

  private
    def ensure_open
      head :forbidden unless Club.open?
    end
end
""",
    "app/jobs/count_view_job.rb": "class CountViewJob\n  def perform(id)\n    add_view(id)\n  end\nend\n",
}


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Why does `GET /talks/3` answer 403?", "`head :forbidden` unless `Club.open?`"),
        ("Why does `GET /talks/3` redirect?", "`redirect_to root_path` when `params[:old]`"),
        ("What does `GET /t/3` run?", "`CountViewJob.perform`"),
        ("What does `GET /t/3/hello` run?", "`TalksController.show`"),
        ("Which routes reach `CountViewJob#perform`?", "`GET /t/:id(/:title)`"),
    ],
)
def test_filters_second_paths_and_queues_are_followed(question, words):
    assert words in conclusion(question, CLUB).claim.text


def test_a_handler_with_no_name_goes_by_its_route_and_a_row_by_its_table():
    files = {
        "package.json": '{"dependencies": {"express": "4", "@prisma/client": "5"}}',
        "prisma/schema.prisma": "model Loan {\n  id Int @id\n  due Int\n}\n",
        "app.js": """\
const { PrismaClient } = require("@prisma/client");
const prisma = new PrismaClient();
const app = require("express")();
app.post("/renew", async (req, res) => {
  const found = await prisma.loan.findFirst();
  found.due = 3;
});
""",
    }
    written, *_ = conclusion("Where is `Loan.due` written?", files).parts
    assert (written.title, written.claims[0].text) == ("Written", "in `POST /renew`: `found.due = 3;`")


def test_a_column_belongs_to_its_table_and_not_to_a_copy_of_it():
    files = {
        "package.json": '{"dependencies": {"@prisma/client": "5"}}',
        "prisma/schema.prisma": "model Loan {\n  id Int @id\n  dueDay Int\n}\n",
        "reply.ts": "export class Reply {\n  dueDay: number;\n}",
        "renew.ts": "export const renew = (prisma) => prisma.loan.updateMany({ data: { dueDay: 3 } });",
    }
    assert conclusion("Where is `dueDay` written?", files).claim.text.startswith("`Loan.dueDay` is written in 1 place")


LIBRARY = {
    "requirements.txt": "django\nflask\n",
    "lib/models.py": """\
from django.db import models

class Book(models.Model):
    def renew(self): ...

class Loan(models.Model):
    book = models.ForeignKey(Book, models.CASCADE)

    def renew(self): ...
""",
    "lib/views.py": """\
from flask import Flask
from lib.models import Book, Loan

app = Flask(__name__)

@app.post("/loans")
def renew_loans():
    for loan in Loan.objects.all():
        loan.renew()
        print(loan.book.pk, loan.book.title)

@app.post("/books")
def renew_book():
    Book.objects.first().renew()
""",
}


def test_a_call_on_a_row_reaches_only_its_own_model():
    assert cited(conclusion("Which routes reach `Loan.renew`?", LIBRARY).parts, "").count("lib/views.py:14") == 0
    assert "is reached from `POST /loans`" in conclusion("Which routes reach `Loan.renew`?", LIBRARY).claim.text


def test_a_relation_that_is_read_twice_is_loaded_once():
    assert "1 + 1 × n" in conclusion("What does `renew_loans` cost?", LIBRARY).claim.text


def test_a_function_in_an_exported_record_has_its_own_callers():
    files = {
        "server/till.ts": "export class Till {\n  closeTill() {}\n}",
        "web/tills.ts": "const closeTill = () => 1;\nexport default { closeTill };",
        "web/page.ts": 'import tills from "./tills";\nexport const shut = () => tills.closeTill();',
    }
    assert "web/page.ts:2" in cited(conclusion("Who calls `web/tills.ts:closeTill`?", files).parts, "Uses")
    assert not cited(conclusion("Who calls `Till.closeTill`?", files).parts, "Uses")


def test_large_data_files_do_not_use_up_the_search_for_writes():
    dumps = {f"a/{number}.json": '{"paidAt": 1}' + " " * 900_000 for number in range(4)}
    files = dumps | {"pay.ts": "db.update(orders).set({ paidAt: 1 });"}
    assert cited(conclusion("Where is `paidAt` written?", files).parts, "Written") == ["pay.ts:1"]
