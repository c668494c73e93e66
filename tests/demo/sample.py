"""The small service that the demo's pull request makes slow."""

BASE = {
    "requirements.txt": "flask\nflask-sqlalchemy\n",
    "club/models.py": """\
from flask_sqlalchemy import SQLAlchemy

db = SQLAlchemy()


class Member(db.Model):
    id = db.Column(db.Integer, primary_key=True)
    email = db.Column(db.String, unique=True)
""",
    "club/invitations.py": """\
from club.models import Member


def uninvited(emails):
    return [email.lower() for email in emails]
""",
    "club/app.py": """\
from flask import Flask, request

from club.invitations import uninvited

app = Flask(__name__)


@app.post("/invitations")
def invite():
    return {"invited": uninvited(request.json["emails"])}
""",
}

DATABASE = """
CREATE TABLE member (id INTEGER PRIMARY KEY, email TEXT);
WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 38214)
INSERT INTO member SELECT id, id || '@example.org' FROM n;
"""

CHANGE = {
    "club/invitations.py": """\
from club.models import Member


def uninvited(emails):
    known = [member.email for member in Member.query.all()]
    return [email.lower() for email in emails if email.lower() not in known]
""",
}

ISSUE = ("Members are invited again", "`uninvited` in `club/invitations.py` returns people who have joined already.")
TITLE = "Skip people who are members already"
QUESTION = "/investigate who calls `uninvited`?"
