"""A query that stands in for a missing value, and a cap that was not read, are not stated as facts."""

import pytest

from tests.scanners.classes.database_apps import django_files
from tests.snippets import report_of

QUERY = "tags = Line.objects.filter(order=order).values_list('tag')"


def row_of(views):
    (row,) = report_of(django_files(views), classes=("DB-1",)).rows
    return row


@pytest.mark.parametrize(
    ("opening", "status"),
    [
        ("try: tags = order.tag_ids\n    except AttributeError:", "unconfirmed"),
        ("if hasattr(order, 'tag_ids'): tags = order.tag_ids\n    else:", "unreviewed"),
        ("if hasattr(order, 'cents'): tags = []\n    else:", "finding"),
        ("try: print(order.cents)\n    finally:", "finding"),
    ],
)
def test_a_lazy_query_that_is_made_as_a_fallback(opening, status):
    helper = f"\ndef tags_of(order):\n    {opening} {QUERY}\n    return set(tags)\n"
    view = "def work(request):\n    return [tags_of(order) for order in Order.objects.all()]\n"
    assert row_of(helper + view).status == status


@pytest.mark.parametrize(("start", "words"), [("[]", None), ("[0] * 30", "up to 30")])
def test_a_list_that_was_only_seen_empty_is_no_cap_of_zero(start, words):
    row = row_of(f"""
        def work(request):
            seats = {start}
            for at in range(min(int(request.POST["count"]), len(seats))):
                print(Order.objects.get(pk=at))
    """)
    assert words in row.message if words else "up to" not in row.message
