"""GraphQL, executed against schema.graphql."""

import re
from pathlib import Path

import graphql

from tests.standin.calls import route
from tests.standin.state import Pull

SCHEMA = graphql.build_schema(Path(__file__).with_name("schema.graphql").read_text())

_CLOSES = re.compile(r"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+([\w.-]+/[\w.-]+)?#(\d+)", re.IGNORECASE)
_LONGEST_TEXT = 512_000


@route("POST", "/graphql", "token")
def execute(call):
    variables = call.data.get("variables") or {}

    def repository(_, owner, name):
        repo = call.github.visible_repository(call.token, f"{owner}/{name}")
        if repo is None:
            raise LookupError(f"Could not resolve to a Repository with the name '{owner}/{name}'.")
        oids = [value for value in variables.values() if re.fullmatch("[0-9a-f]{40}", str(value))]
        return _repository(call.github, repo, repo.git.blobs(oids) if oids else {})

    result = graphql.graphql_sync(SCHEMA, call.data["query"], {"repository": repository}, variable_values=variables)
    return result.formatted


def _repository(github, repo, blobs):
    def find(number, is_pull):
        issue = repo.issues.get(number)
        if issue is None or isinstance(issue, Pull) != is_pull:
            raise LookupError(f"Could not resolve to a node with the number of {number}.")
        return issue

    return {
        "nameWithOwner": repo.full_name,
        "databaseId": repo.id,
        "issue": lambda _, number: _issue(github, find(number, False)),
        "pullRequest": lambda _, number: _pull(github, find(number, True)),
        "object": lambda _, oid: _blob(oid, blobs[oid]) if oid in blobs else None,
    }


def _blob(oid, content):
    text = None if b"\0" in content else content[:_LONGEST_TEXT].decode(errors="replace")
    return {"__typename": "Blob", "oid": oid, "text": text}


def _issue(github, issue):
    about = {"number": issue.number, "title": issue.title, "body": issue.body, "locked": issue.locked}
    url = f"{issue.repo.html_url}/issues/{issue.number}"
    return {**about, "state": issue.state.upper(), "url": url, "repository": _repository(github, issue.repo, {})}


def _pull(github, pull):
    def closing(_, first=None):
        if first is None or not 1 <= first <= 100:
            raise ValueError("You must provide a `first` value between 1 and 100.")
        issues = list(dict.fromkeys([*_named_issues(github, pull), *pull.linked]))
        return {"totalCount": len(issues), "nodes": [_issue(github, each) for each in issues[:first]]}

    refs = {"headRefOid": pull.head_sha, "baseRefOid": pull.base_sha, "baseRefName": pull.base}
    return {**_issue(github, pull), **refs, "isDraft": pull.draft, "closingIssuesReferences": closing}


def _named_issues(github, pull):
    """Keywords count only on a pull request to the default branch."""
    for name, number in _CLOSES.findall(pull.body) if pull.base == "main" else ():
        repo = github.repositories.get(name or pull.repo.full_name)
        issue = repo and repo.issues.get(int(number))
        if issue and not isinstance(issue, Pull):
            yield issue
