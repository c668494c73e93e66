"""Small applications that the tests of the database classes add their views to."""

from textwrap import dedent

from tests.snippets import DATABASE_CLASSES, assert_marks

DJANGO_MODELS = """
from django.db import models
from django.utils.functional import cached_property

class Town(models.Model):
    name = models.CharField()

class Shop(models.Model):
    town = models.ForeignKey(Town, related_name="shops")
    name = models.CharField()
    story = models.TextField()

class OrderQuerySet(models.QuerySet):
    def unpaid(self):
        return self.filter(paid=False)
    def with_shops(self):
        return self.select_related("shop")

class Order(models.Model):
    shop = models.ForeignKey(Shop, related_name="orders")
    tags = models.ManyToManyField("Tag")
    paid = models.BooleanField()
    cents = models.IntegerField()
    objects = OrderQuerySet.as_manager()

class Tag(models.Model):
    name = models.CharField()

class Line(models.Model):
    order = models.ForeignKey(Order)
    tag = models.ForeignKey(Tag)
"""
DJANGO_HEAD = (
    "from django.db.models import Prefetch, prefetch_related_objects; from django.shortcuts import get_object_or_404,"
    " render; from django.core.paginator import Paginator; from shop.models import Line, Order, Shop, Tag, Town"
)

SQLALCHEMY_MODELS = """
from sqlalchemy import Column, ForeignKey, Integer, Text
from sqlalchemy.orm import DeclarativeBase, deferred, relationship

class Base(DeclarativeBase):
    pass

class Shop(Base):
    __tablename__ = "shops"
    id = Column(Integer, primary_key=True)
    name = Column(Text)
    story = deferred(Column(Text))
    orders = relationship("Order", back_populates="shop")

class Order(Base):
    __tablename__ = "orders"
    id = Column(Integer, primary_key=True)
    cents = Column(Integer)
    shop_id = Column(ForeignKey("shops.id"))
    shop = relationship(Shop, back_populates="orders")
    lines = relationship("Line")

class Line(Base):
    __tablename__ = "lines"
    id = Column(Integer, primary_key=True)
    order_id = Column(ForeignKey("orders.id"))
"""
SQLALCHEMY_HEAD = (
    "from fastapi import FastAPI; from sqlalchemy import select, update; from sqlalchemy.orm import joinedload,"
    " load_only, selectinload; from shop.models import Line, Order, Shop; app = FastAPI()"
)


def django_files(views, others=None):
    return {
        "requirements.txt": "django\ndjangorestframework\n",
        "shop/urls.py": "\nurlpatterns = []\n",
        "shop/models.py": DJANGO_MODELS,
        "shop/views.py": DJANGO_HEAD + dedent(views),
        **(others or {}),
    }


def assert_django(views, others=None):
    return assert_marks(django_files(views, others), classes=DATABASE_CLASSES)


def assert_sqlalchemy(routes, others=None):
    files = {"shop/models.py": SQLALCHEMY_MODELS, "shop/routes.py": SQLALCHEMY_HEAD + dedent(routes)}
    return assert_marks(
        {"requirements.txt": "fastapi\nsqlalchemy\n", **files, **(others or {})}, classes=DATABASE_CLASSES
    )
