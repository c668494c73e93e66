"""Trees, blobs, archives, commits and comparisons."""

import base64
import secrets

from aiohttp import web

from tests.standin.calls import Refused, found, route

_REPO = "/repos/{owner}/{repo}"


def _commit(call, ref):
    return call.repo.git.resolve(call.repo.branches.get(ref) or _hash(ref))


def _hash(ref):
    return found(ref if len(ref) == 40 else None)


def _encoded(content):
    return {"encoding": "base64", "content": base64.encodebytes(content).decode(), "size": len(content)}


@route("GET", _REPO + "/branches/{branch}", "contents:read")
def branch(call):
    return {"name": call["branch"], "commit": {"sha": found(call.repo.branches.get(call["branch"]))}}


@route("GET", _REPO + "/git/trees/{tree_sha}", "contents:read")
def tree(call):
    entries, most = call.repo.git.tree(_hash(call["tree_sha"]), "recursive" in call.query), call.github.tree_limit
    return {"sha": call["tree_sha"], "tree": entries[:most], "truncated": len(entries) > most}


@route("GET", _REPO + "/git/blobs/{file_sha}", "contents:read")
def blob(call):
    return {"sha": call["file_sha"], **_encoded(call.repo.git.blob(_hash(call["file_sha"])))}


@route("GET", _REPO + "/contents/{path:.+}", "contents:read")
def contents(call):
    content = call.repo.git.blob(f"{_commit(call, call.query.get('ref', 'main'))}:{call['path']}")
    too_large = {"encoding": "none", "content": "", "size": len(content)}
    return {"type": "file", "path": call["path"], **(too_large if len(content) > 1 << 20 else _encoded(content))}


@route("GET", _REPO + "/tarball/{ref}", "contents:read")
def tarball(call):
    key = secrets.token_hex(16)
    call.github.downloads[key] = (call.repo.git, _commit(call, call["ref"]))
    return web.Response(status=302, headers={"location": f"{call.github.download_origin}/codeload?token={key}"})


@route("GET", "/codeload")
def download(call):
    if "authorization" in call.request.headers:
        raise Refused(400, "A token was sent to the download host")
    git, sha = found(call.github.downloads.pop(call.query.get("token"), None))
    return web.Response(body=git.archive(sha), content_type="application/x-gzip")


@route("GET", _REPO + "/commits", "contents:read")
def commits(call):
    log = call.repo.git.log(_commit(call, call.query.get("sha", "main")), call.query.get("path"), 1000)
    return call.page(
        [{"sha": sha, "commit": {"message": text, "committer": {"date": date}}} for sha, date, text in log]
    )


@route("GET", _REPO + "/compare/{basehead}", "contents:read")
def compare(call):
    base, head = (_commit(call, ref) for ref in call["basehead"].split("..."))
    merge_base = call.repo.git.merge_base(base, head)
    files = call.repo.git.changed_files(merge_base, head)
    _refuse_large_diff(call, files)
    return {"merge_base_commit": {"sha": merge_base}, "files": files[:300]}


@route("GET", _REPO + "/pulls", "pull_requests:read")
def pulls(call):
    state = call.query.get("state", "open")
    return call.page([pull.simple_json() for pull in call.repo.pulls if state in (pull.state, "all")])


def pull_of(call):
    pull = call.repo.issues.get(int(call["pull_number"]))
    return found(pull if hasattr(pull, "head_sha") else None)


@route("GET", _REPO + r"/pulls/{pull_number:\d+}", "pull_requests:read")
def pull(call):
    if "diff" in call.request.headers.get("accept", ""):
        _refuse_large_diff(call, pull_of(call).files())
    return pull_of(call).json()


@route("GET", _REPO + r"/pulls/{pull_number:\d+}/files", "pull_requests:read")
def pull_files(call):
    return call.page(pull_of(call).files()[:3000])


def _refuse_large_diff(call, files):
    if "diff" in call.request.headers.get("accept", "") and len(files) > 300:
        raise Refused(406, "Sorry, the diff exceeded the maximum number of files (300).")
