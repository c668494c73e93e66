"""Runs a generated application's endpoints on the real ORM, in a process of its own, since an ORM's models are global.

It takes the ORM and the endpoints' names as arguments, settling tests as its input, and the application as its working
folder. For each endpoint and size it prints the statements sent, the rows that they gave, and the answer.
"""

import asyncio
import inspect
import json
import re
import sqlite3
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

from tests.judge.shop import seed_rows

REGIONS = (2, 4)
tally = {"statements": 0, "rows": 0}


class Metered(sqlite3.Connection):
    """Counts at the driver, below anything that an ORM could report of itself."""

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.set_trace_callback(self._sent)
        self.row_factory = self._fetched

    @staticmethod
    def _sent(sql):
        tally["statements"] += sql.lstrip().upper().startswith(("SELECT", "INSERT", "UPDATE", "DELETE"))

    @staticmethod
    def _fetched(cursor, row):
        tally["rows"] += 1
        return row


def on_django(database):
    import django
    from django.conf import settings
    from django.core.management import call_command
    from django.db import connection
    from django.test import Client, TransactionTestCase
    from django.test.utils import CaptureQueriesContext

    settings.configure(
        INSTALLED_APPS=["shop"],
        ROOT_URLCONF="shop.urls",
        ALLOWED_HOSTS=["testserver"],
        DATABASES={
            "default": {"ENGINE": "django.db.backends.sqlite3", "NAME": database, "OPTIONS": {"factory": Metered}}
        },
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
        REST_FRAMEWORK={"UNAUTHENTICATED_USER": None, "DEFAULT_AUTHENTICATION_CLASSES": []},
        LOGGING_CONFIG=None,
    )
    django.setup()
    call_command("migrate", run_syncdb=True, verbosity=0)
    names = {"CaptureQueriesContext": CaptureQueriesContext, "connection": connection, "self": TransactionTestCase()}
    return lambda name: _admin_list(name) or Client().get(f"/{name}").content.decode(), names


def _admin_list(name):
    """The cells of the endpoint's list, if it is an admin class."""
    from django.contrib.admin.templatetags.admin_list import results
    from django.test import RequestFactory

    site = getattr(import_module(f"shop.{name}"), "site", None)
    for admin in site._registry.values() if site else ():
        request = RequestFactory().get("/")
        request.user = SimpleNamespace(has_perm=lambda _: True)
        listed = admin.get_changelist_instance(request)
        listed.formset = None
        return repr(list(results(listed)))
    return ""


def on_sqlalchemy(database, is_sqlmodel):
    from sqlalchemy import create_engine, event
    from sqlalchemy.ext.asyncio import AsyncSession, create_async_engine
    from sqlalchemy.orm import Session

    if is_sqlmodel:
        from sqlmodel import Session
        from sqlmodel.ext.asyncio.session import AsyncSession

    engine = create_engine(f"sqlite:///{database}", connect_args={"factory": Metered})
    import_module("shop.models").Order.metadata.create_all(engine)

    async def awaited(endpoint):
        other = create_async_engine(f"sqlite+aiosqlite:///{database}", connect_args={"factory": Metered})
        try:
            async with AsyncSession(other) as session:
                return await endpoint(session)
        finally:
            await other.dispose()

    def answer(name):
        endpoint = getattr(import_module(f"shop.{name}"), f"answer_{name}")
        if inspect.iscoroutinefunction(endpoint):
            return repr(asyncio.run(awaited(endpoint)))
        with Session(engine) as session:
            return repr(endpoint(session))

    return answer, {"engine": engine, "event": event}


def fill(database, regions):
    rows, pairs = seed_rows(regions)
    tables = {f"shop_{model.lower()}": each for model, each in rows.items()}
    tables["shop_order_coupons"] = [{"order_id": order, "coupon_id": coupon} for order, coupon in pairs]
    with sqlite3.connect(database) as connection:
        for table, each in tables.items():
            connection.execute(f"DELETE FROM {table}")
            places = ", ".join(f":{column}" for column in each[0])
            connection.executemany(f"INSERT INTO {table} ({', '.join(each[0])}) VALUES ({places})", each)


def passes(test, database, exercise, names):
    """Runs a row's settling test, with the two helpers that it asks its reader to write."""
    added = []

    def add_rows(count):
        added.append(count)
        fill(database, sum(added))

    try:
        exec(test, {**names, "re": re, "add_rows": add_rows, "exercise": exercise})
    except AssertionError:
        return False
    return True


def main(orm, *names):
    database = str(Path("shop.db").absolute())
    answer, known = on_django(database) if orm == "django" else on_sqlalchemy(database, orm == "sqlmodel")
    results = {name: [] for name in names}
    for regions in REGIONS:
        fill(database, regions)
        for name in names:
            tally.update(statements=0, rows=0)
            try:
                given = answer(name)
            except Exception as error:
                given = f"raised {error!r}"
            results[name].append({**tally, "answer": given})
    tests = json.load(sys.stdin).items()
    passed = {name: passes(test, database, partial(answer, name), known) for name, test in tests}
    print(json.dumps({"runs": results, "passed": passed}))


if __name__ == "__main__":
    main(*sys.argv[1:])
