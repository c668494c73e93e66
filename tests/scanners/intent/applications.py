"""Small applications around a snippet, so that its public functions are not a library's API."""

from scanners.intent import analyse
from tests.snippets import snapshot_of

ROUTES = {
    "web/routes.py": "from flask import Flask\napp = Flask('web')\n@app.get('/')\ndef index(): ...\n",
    "web/server.ts": "import express from 'express';\nconst app = express();\napp.get('/', (req, res) => res.end());\n",
}


def application(files):
    return snapshot_of({**ROUTES, **files})


def intent_of(files, symbol, **arguments):
    return analyse(application(files), symbol, **arguments)


def judgements(files, symbol):
    return {each.name: each.judgement for each in intent_of(files, symbol).constructs}


def accidents(files, symbol):
    return {each.name for each in intent_of(files, symbol).constructs if each.judgement.tag == "ACCIDENTAL"}
