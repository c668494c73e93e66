"""The small service that the demo's pull request makes slow."""

_VIEWS = """\
from django.http import JsonResponse

from library.models import Loan


def list_loans(request):
    lent = Loan.objects.order_by("due")
    return JsonResponse({"loans": [{"title": loan.title} for loan in lent]})
"""

BASE = {
    "requirements.txt": "django\npsycopg\npytest-django\n",
    "library/models.py": """\
from django.db import models


class Member(models.Model):
    name = models.CharField(max_length=100)


class Loan(models.Model):
    member = models.ForeignKey(Member, models.PROTECT)
    title = models.CharField(max_length=200)
    due = models.DateField()
""",
    "library/urls.py": """\
from django.urls import path

from library import views

urlpatterns = [path("loans", views.list_loans)]
""",
    "library/views.py": _VIEWS,
}

DATABASE = """
CREATE TABLE library_member (id INTEGER PRIMARY KEY, name TEXT);
CREATE TABLE library_loan (id INTEGER PRIMARY KEY, member_id INTEGER REFERENCES library_member (id));
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 8214)
INSERT INTO library_loan SELECT id, id % 900 + 1 FROM n;
INSERT INTO library_member SELECT DISTINCT member_id, 'Member ' || member_id FROM library_loan;
"""

CHANGE = {"library/views.py": _VIEWS.replace('{"title": loan.title}', '{"title": loan.title, "to": loan.member.name}')}

ISSUE = ("The list of loans names nobody", "`list_loans` in `library/views.py` gives the titles, but not who has them.")
TITLE = "Show who has each book"
QUESTION = "/investigate who calls `list_loans`?"
