"""Reads what `score-proposal` is given: prose, a list of tasks in JSON, or a request with `proposal_text`."""

import json
import re
from typing import Any

from scanners.text import NotText, decode

_KINDS = {"proposal_text": str, "project_dir": str, "platform": str, "bookends_dir": str, "readiness_report": dict}
# Prose can start with a bracket too: `[RFC] …`, `[ ] a task`, `{{ title }}`.
_OPENS_AS_JSON = re.compile(r"""\s*(?:\{\s*(?:["'}]|\w+\s*:|//|$)|\[\s*(?:\{|"[^"\n]*"\s*(?:,|\]\s*$)|\]?\s*$))""")


def read_request(content: bytes, *, is_json: bool = False) -> dict[str, Any]:
    """`is_json` says that the file's name promises JSON. Raises `ValueError`."""
    try:
        text = decode(content)
    except NotText:
        raise ValueError("the proposal is a binary file") from None
    if not (is_json or _OPENS_AS_JSON.match(text)):
        return {"proposal_text": text}
    request = _parsed(text)
    if _is_task_list(request):
        return {"proposal_text": text}
    if not isinstance(request, dict) or "proposal_text" not in request:
        raise ValueError('the JSON has no proposal_text; give {"proposal_text": "…"}, or the proposal as plain text')
    given = {key: value for key, value in request.items() if value is not None or key == "proposal_text"}
    for key, kind in _KINDS.items():
        if not isinstance(given.get(key, kind()), kind):
            raise ValueError(f"{key} must be {'an object' if kind is dict else 'a string'}")
    return given


def _parsed(text: str) -> object:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):
        problem = "it nests too deeply, or a number is too long"
    raise ValueError(f"the input looks like JSON, but is not valid: {problem}")


def _is_task_list(value: object) -> bool:
    """Such as a sprint's: a list, or an object that holds lists or objects and has none of a request's keys."""
    if isinstance(value, list):
        return bool(value) and not any(isinstance(each, dict) and "proposal_text" in each for each in value)
    if not isinstance(value, dict) or value.keys() & _KINDS.keys():
        return False
    return any(isinstance(each, list | dict) and each for each in value.values())
