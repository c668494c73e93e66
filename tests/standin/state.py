"""What the stand-in holds. Tests arrange it and read it directly; each `json` is what the API says of it."""

import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count

APP_ID = 4242
APP_SLUG = "complexity-bot"
APP_LOGIN = f"{APP_SLUG}[bot]"

_ids = count(1001)


def new_id():
    return next(_ids)


def timestamp(moment=None):
    return (moment or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%SZ")


def _tick():
    """A time later than the last, so that tests need not wait for GitHub's whole seconds."""
    return timestamp(datetime(2026, 1, 1, tzinfo=UTC) + timedelta(seconds=new_id()))


def user_json(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


@dataclass
class Event:
    name: str
    payload: dict
    delivery: str = field(default_factory=lambda: str(uuid.uuid4()))


class Repo:
    def __init__(self, git, full_name, installation, main):
        self.id, self.git, self.full_name, self.installation = new_id(), git, full_name, installation
        self.branches = {"main": main}
        self.roles = {"maintainer": "write"}
        self.issues = {}  # Pull requests too, by number.
        self.check_runs = []

    @property
    def html_url(self):
        return f"https://github.example/{self.full_name}"

    @property
    def pulls(self):
        return [each for each in self.issues.values() if isinstance(each, Pull)]

    def commit(self, files, branch="main", message="Change"):
        self.branches[branch] = self.git.commit(self.branches.get(branch, self.branches["main"]), files, message)
        return self.branches[branch]

    def open_issue(self, title, body=""):
        return self._add(Issue(self, len(self.issues) + 1, title, body))

    def open_pull(self, files=None, *, title="Change", body="", base="main", head_sha=None, **state):
        head_sha = head_sha or self.git.commit(self.branches[base], files)
        number = len(self.issues) + 1
        return self._add(
            Pull(self, number, title, body, head_sha=head_sha, base=base, base_sha=self.branches[base], **state)
        )

    def runs(self, sha):
        return [run for run in self.check_runs if run.head_sha == sha]

    def event(self, name, action, sender="maintainer", **content):
        about = {"installation": {"id": self.installation}, "repository": self.json(), "sender": user_json(sender)}
        return Event(name, {"action": action, **content, **about})

    def json(self):
        owner, name = self.full_name.split("/")
        names = {"name": name, "full_name": self.full_name, "owner": user_json(owner)}
        return {"id": self.id, **names, "html_url": self.html_url, "default_branch": "main"}

    def _add(self, issue):
        self.issues[issue.number] = issue
        return issue


@dataclass(eq=False)
class Issue:
    repo: Repo = field(repr=False)
    number: int
    title: str
    body: str
    state: str = "open"
    locked: bool = False
    comments: list = field(default_factory=list)

    def comment(self, body, user="maintainer"):
        self.comments.append(Comment(self, body, user))
        return self.comments[-1]

    def json(self):
        about = {"number": self.number, "title": self.title, "body": self.body or None}
        return {**about, "state": self.state, "locked": self.locked, "user": user_json("author")}

    def issue_json(self):
        return self.json()


@dataclass(eq=False, kw_only=True)
class Pull(Issue):
    head_sha: str
    base: str
    base_sha: str
    draft: bool = False
    linked: list = field(default_factory=list)  # Issues linked by hand.
    reviews: list = field(default_factory=list)
    review_comments: list = field(default_factory=list)
    updated_at: str = field(default_factory=_tick)

    @property
    def runs(self):
        return self.repo.runs(self.head_sha)

    def push(self, files):
        self.head_sha, self.updated_at = self.repo.git.commit(self.head_sha, files), _tick()
        return self.event("synchronize")

    def files(self):
        git = self.repo.git
        return git.changed_files(git.merge_base(self.base_sha, self.head_sha), self.head_sha)

    def review_comment(self, body, path, line, user="maintainer", **place):
        comment = ReviewComment(self, body, user, path=path, line=line, commit=self.head_sha, **place)
        self.review_comments.append(comment)
        return comment

    def event(self, action, **content):
        return self.repo.event(
            "pull_request", action, "author", number=self.number, pull_request=self.json(), **content
        )

    def json(self):
        return {**self.simple_json(), "comments": len(self.comments), "review_comments": len(self.review_comments)}

    def simple_json(self):
        head, base = {"sha": self.head_sha, "ref": f"topic-{self.number}"}, {"sha": self.base_sha, "ref": self.base}
        return {**Issue.json(self), "head": head, "base": base, "draft": self.draft, "updated_at": self.updated_at}

    def issue_json(self):
        return {**Issue.json(self), "pull_request": {"html_url": f"{self.repo.html_url}/pull/{self.number}"}}


@dataclass(eq=False)
class Comment:
    issue: Issue = field(repr=False)
    body: str
    user: str
    id: int = field(default_factory=new_id)
    reactions: list = field(default_factory=list)
    edits: int = 0

    def event(self):
        content = {"comment": self.json(), "issue": self.issue.issue_json()}
        return self.issue.repo.event("issue_comment", "created", self.user, **content)

    def json(self):
        return {"id": self.id, "body": self.body, "user": user_json(self.user)}


@dataclass(eq=False, kw_only=True)
class ReviewComment(Comment):
    path: str
    line: int
    commit: str
    start_line: int | None = None
    side: str = "RIGHT"
    in_reply_to: int | None = None
    review: int | None = None  # Counted from 1 in the pull request's reviews.

    def event(self):
        content = {"comment": self.json(), "pull_request": self.issue.simple_json()}
        return self.issue.repo.event("pull_request_review_comment", "created", self.user, **content)

    def json(self):
        place = {"path": self.path, "line": self.line, "original_line": self.line, "side": self.side}
        thread = {"in_reply_to_id": self.in_reply_to} if self.in_reply_to else {}
        commits = {"commit_id": self.commit, "original_commit_id": self.commit}
        return {**super().json(), **place, **thread, **commits, "pull_request_review_id": self.review}


@dataclass(eq=False)
class CheckRun:
    repo: Repo = field(repr=False)
    name: str
    head_sha: str
    external_id: str = ""
    id: int = field(default_factory=new_id)
    status: str = "queued"
    conclusion: str | None = None
    title: str | None = None
    summary: str | None = None
    annotations: list = field(default_factory=list)
    actions: list = field(default_factory=list)

    def event(self, action="rerequested", **content):
        """As for a fork: it names no pull request."""
        return self.repo.event("check_run", action, check_run={**self.json(), "pull_requests": []}, **content)

    def json(self):
        output = {"title": self.title, "summary": self.summary, "annotations_count": len(self.annotations)}
        about = {"id": self.id, "name": self.name, "head_sha": self.head_sha, "external_id": self.external_id}
        return {**about, "status": self.status, "conclusion": self.conclusion, "output": output}
