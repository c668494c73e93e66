"""One small project before and after a defect is added, for tests that run the whole product."""

from scanners.settings import SETTINGS_PATH

SETTINGS = "assume-reachable: true\nproof: false\n"
SLOW_FUNCTION = """\
def repeated(emails: list[str]):
    return [email for email in emails if emails.count(email) > 1]
"""
CLEAN = {SETTINGS_PATH: SETTINGS, "roster.py": "def repeated(emails: list[str]):\n    return []\n"}
SLOW = {"roster.py": SLOW_FUNCTION}
PADDING = "# padding\n" * 220_000
DISGUISES = {
    "attribute": {**SLOW, ".gitattributes": "*.py linguist-generated\n"},
    "header": {"roster.py": "# DO NOT EDIT\n" + SLOW_FUNCTION},
    "long string": {"logo.py": f"LOGO = '{'a' * 40_000}'\n" + SLOW_FUNCTION},
    "nul": {"roster.py": SLOW_FUNCTION + "# \0\n"},
}
UNTRACED = {
    "feed.py": """\
import elsewhere


def repeated():
    emails = list(elsewhere.whatever())
    return [email for email in emails if emails.count(email) > 1]
"""
}
LIBRARY = {
    SETTINGS_PATH: "assume-reachable: true\n",
    "requirements.txt": "django\n",
    "library/models.py": """\
from django.db import models


class Member(models.Model):
    name = models.CharField()


class Loan(models.Model):
    member = models.ForeignKey(Member, models.PROTECT)
""",
    "library/views.py": """\
from library.models import Loan


def loans(request):
    return [loan.pk for loan in Loan.objects.all()]
""",
}
PER_ROW = {"library/views.py": LIBRARY["library/views.py"].replace("loan.pk", "loan.member.name")}
