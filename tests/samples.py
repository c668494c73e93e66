"""One small project before and after a defect is added, for tests that run the whole product."""

from scanners.settings import SETTINGS_PATH

SETTINGS = "assume-reachable: true\nproof: false\n"
SLOW_FUNCTION = """\
def repeated(emails: list[str]):
    return [email for email in emails if emails.count(email) > 1]
"""
CLEAN = {SETTINGS_PATH: SETTINGS, "roster.py": "def repeated(emails: list[str]):\n    return []\n"}
SLOW = {"roster.py": SLOW_FUNCTION}
