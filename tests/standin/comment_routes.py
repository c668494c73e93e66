"""Issues, comments, reviews, reactions and roles."""

import re

from aiohttp import web

from tests.standin.calls import Refused, found, reply, require, route
from tests.standin.git_routes import pull_of
from tests.standin.state import APP_LOGIN

_ISSUES, _PULLS = "/repos/{owner}/{repo}/issues", "/repos/{owner}/{repo}/pulls"
_REACTIONS = ("+1", "-1", "laugh", "confused", "heart", "hooray", "rocket", "eyes")


def _issue(call):
    return found(call.repo.issues.get(int(call["issue_number"])))


def _comment(call):
    kind = "review_comments" if "/pulls/" in call.request.path else "comments"
    comments = (comment for issue in call.repo.issues.values() for comment in getattr(issue, kind, ()))
    return found(next((each for each in comments if each.id == int(call["comment_id"])), None))


def _body(data):
    require(0 < len(data.get("body", "").strip()) <= 65_536, "the body is blank or too long")
    return data["body"]


def _unlocked(issue):
    if issue.locked:
        raise Refused(403, "Unable to create comment because issue is locked.")
    return issue


@route("GET", "/repos/{owner}/{repo}/collaborators/{username}/permission", "metadata:read")
def role(call):
    return {"permission": call.repo.roles.get(call["username"], "read")}


@route("GET", _ISSUES + r"/{issue_number:\d+}", "issues:read")
def issue(call):
    return _issue(call).issue_json()


@route("GET", _ISSUES + r"/{issue_number:\d+}/comments", "issues:read")
def issue_comments(call):
    return call.page([each.json() for each in _issue(call).comments])


@route("POST", _ISSUES + r"/{issue_number:\d+}/comments", "issues:write")
def comment_on_issue(call):
    return reply(_unlocked(_issue(call)).comment(_body(call.data), APP_LOGIN).json(), 201)


@route("GET", _ISSUES + "/comments/{comment_id}", "issues:read")
@route("GET", _PULLS + "/comments/{comment_id}", "pull_requests:read")
def comment(call):
    return _comment(call).json()


@route("PATCH", _ISSUES + "/comments/{comment_id}", "issues:write")
@route("PATCH", _PULLS + "/comments/{comment_id}", "pull_requests:write")
def edit(call):
    comment = _comment(call)
    comment.body, comment.edits = _body(call.data), comment.edits + 1
    return comment.json()


@route("DELETE", _ISSUES + "/comments/{comment_id}", "issues:write")
@route("DELETE", _PULLS + "/comments/{comment_id}", "pull_requests:write")
def delete(call):
    comment = _comment(call)
    (comment.issue.review_comments if "/pulls/" in call.request.path else comment.issue.comments).remove(comment)
    return web.Response(status=204)


@route("POST", _ISSUES + "/comments/{comment_id}/reactions", "issues:write")
@route("POST", _PULLS + "/comments/{comment_id}/reactions", "pull_requests:write")
def react(call):
    comment, content = _comment(call), call.data["content"]
    _unlocked(comment.issue)
    require(content in _REACTIONS, "content")
    if content in comment.reactions:
        return {"content": content}
    comment.reactions.append(content)
    return reply({"content": content}, 201)


@route("GET", _PULLS + r"/{pull_number:\d+}/comments", "pull_requests:read")
def review_comments(call):
    return call.page([each.json() for each in pull_of(call).review_comments])


@route("POST", _PULLS + r"/{pull_number:\d+}/comments/{comment_id}/replies", "pull_requests:write")
def reply_in_thread(call):
    pull, first = _unlocked(pull_of(call)), _comment(call)
    require(first.in_reply_to is None, "replies to replies are not supported")
    return reply(
        pull.review_comment(_body(call.data), first.path, first.line, APP_LOGIN, in_reply_to=first.id).json(), 201
    )


@route("POST", _PULLS + r"/{pull_number:\d+}/reviews", "pull_requests:write")
def review(call):
    """One bad comment fails the whole review."""
    pull, comments = _unlocked(pull_of(call)), call.data.get("comments", [])
    require(call.data.get("event") == "COMMENT", "without an event the review would stay pending")
    git = call.repo.git
    commit = git.resolve(call.data.get("commit_id", pull.head_sha))
    files = git.changed_files(git.merge_base(pull.base_sha, commit), commit)
    patches = {file["filename"]: file.get("patch", "") for file in files}
    for each in comments:
        _body(each)
        require(each.get("start_line", 0) < each["line"], "start_line must precede line")
        span = {each.get("start_line", each["line"]), each["line"]}
        require(any(span <= hunk for hunk in hunk_lines(patches.get(each["path"], ""))), "line must be in one hunk")
    pull.reviews.append(_body(call.data))
    for each in comments:
        place = {"start_line": each.get("start_line"), "review": len(pull.reviews)}
        pull.review_comment(each["body"], each["path"], each["line"], APP_LOGIN, **place)
    return {"id": len(pull.reviews), "body": call.data["body"], "state": "COMMENTED"}


@route("PUT", _PULLS + r"/{pull_number:\d+}/reviews/{review_id}", "pull_requests:write")
def edit_review(call):
    pull_of(call).reviews[int(call["review_id"]) - 1] = _body(call.data)
    return {"id": int(call["review_id"]), "body": call.data["body"], "state": "COMMENTED"}


def hunk_lines(patch):
    """Counted from the lines themselves, unlike the App, which reads the header's length."""
    for start, body in re.findall(r"^@@ -\S+ \+(\d+)[^\n]*((?:\n[-+ \\][^\n]*)*)", patch, re.MULTILINE):
        yield set(range(int(start), int(start) + len(re.findall(r"\n[+ ]", body))))
