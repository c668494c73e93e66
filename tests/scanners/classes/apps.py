"""Small hosts for snippets: a job whose queries give data-sized rows, in each of the two main lanes."""

from textwrap import dedent, indent

from tests.snippets import assert_marks


def python_job(body, helpers="", **options):
    """`orders` and `users` are lists of rows, and `ids` is a list of their keys."""
    source = (
        "import itertools, functools, operator, re, random, os\n"
        "from collections import deque\n"
        "from celery import shared_task\n"
        "from .models import Order, User\n"
        f"{dedent(helpers)}\n"
        "@shared_task\n"
        "def job():\n"
        "    orders = list(Order.objects.all())\n"
        "    users = list(User.objects.all())\n"
        "    ids = [user.id for user in users]\n"
        f"{indent(dedent(body), '    ')}"
    )
    return assert_marks({"shop/tasks.py": source}, **options)


def typescript_route(body, helpers="", **options):
    """`orders` and `users` are arrays of rows, and `ids` is an array of their keys."""
    source = (
        "import _ from 'lodash';\n"
        f"{dedent(helpers)}\n"
        "app.get('/report', requireAuth, async (req, res) => {\n"
        "  const orders = await prisma.order.findMany();\n"
        "  const users = await prisma.user.findMany();\n"
        "  const ids = users.map((user) => user.id);\n"
        f"{indent(dedent(body), '  ')}\n"
        "});\n"
    )
    return assert_marks({"src/report.ts": source}, **options)
