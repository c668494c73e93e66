"""`loud` is accidental in each base project. Every variation adds one way in which it might be set after all."""

import pytest

from scanners.intent import analyse
from scanners.options import Options
from tests.scanners.intent.applications import accidents, intent_of, judgements
from tests.snippets import snapshot_of

SHOUT = "def send_note(text, loud=False):\n    if loud:\n        text = text.upper()\n    return text\n"
PYTHON = {"shop/notes.py": SHOUT, "shop/use.py": "from shop.notes import send_note\ndef use(t): print(send_note(t))\n"}
IMPORT = "from shop.notes import send_note\n"

SCRIPT = (
    "export function sendNote(text: string, loud = false) {\n  if (loud) { return text + '!'; }\n  return text;\n}\n"
)
TYPESCRIPT = {
    "shop/notes.ts": SCRIPT,
    "shop/use.ts": "import { sendNote } from './notes';\nconsole.log(sendNote(t));\n",
}
NAMED = "import { sendNote } from './notes';\n"

METHOD = "class Notes:\n    def send_note(self, text, loud=False):\n        return text.upper() if loud else text\n"
CLASSES = {"shop/notes.py": METHOD, "shop/use.py": "from shop.notes import Notes\ndef use(t): Notes().send_note(t)\n"}


def test_the_base_projects_are_closed():
    assert accidents(PYTHON, "send_note") == {"loud", "branch at line 2"}
    assert accidents(TYPESCRIPT, "sendNote") == {"loud", "branch at line 2"}
    assert accidents(CLASSES, "Notes.send_note") == {"loud", "branch at line 3"}


@pytest.mark.parametrize(
    "files",
    [
        {"shop/b.py": IMPORT + "send_note('a', True)"},
        {"shop/b.py": IMPORT + "def b(kw): send_note('a', **kw)"},
        {"shop/b.py": IMPORT + "def b(args): send_note(*args)"},
        {"shop/b.py": IMPORT + "HANDLERS = [send_note]"},
        {"shop/b.py": IMPORT + "from functools import partial\nshout = partial(send_note, loud=True)"},
        {"shop/b.py": IMPORT + "def b(xs, ys): return list(map(send_note, xs, ys))"},
        {"shop/b.py": IMPORT + "class B:\n    if True:\n        shout = send_note('a', True)"},
        {"shop/b.py": IMPORT + "def b(x): return f'{x:{send_note(x, True)}}'"},
        {"shop/b.py": "from shop.notes import send_note as post\ndef b(): post('a', loud=True)"},
        {"shop/b.py": "def b():\n    from shop.notes import send_note as post\n    post('a', loud=True)"},
        {"shop/b.py": "from shop import notes\ndef b(): notes.send_note('a', True)"},
        {"shop/b.py": "from shop import notes\ndef b(name): getattr(notes, name)('a', True)"},
        {"shop/b.py": "import shop.notes\ndef b(name): getattr(shop.notes, name)('a', True)"},
        {"shop/b.py": "from shop import (\n    notes,\n)\ndef b(name): vars(notes)[name]('a', True)"},
        {"shop/b.py": "from shop.notes import *\ndef b(name): globals()[name]('a', True)"},
        {"shop/b.py": "import importlib\ndef b(n): getattr(importlib.import_module('shop.notes'), n)('a', True)"},
        {"shop/b.py": "def b(module): module.send_note('a', True)"},
        {"shop/b.py": "def b(module, kind): getattr(module, f'send_{kind}')('a', True)"},
        {"shop/b.py": "TASK = 'shop.notes.send_note'"},
        {
            "shop/b.py": "try:\n    from shop.c import send_note\nexcept ImportError:\n    "
            + IMPORT
            + "send_note(1, 1)",
            "shop/c.py": "def send_note(a, b): ...",
        },
        {"shop/b.py": IMPORT + "def b(:\n  send_note('a' True"},
        {"shop/migrations/0001.py": IMPORT + "send_note('a', True)"},
        {"scripts/once.py": IMPORT + "send_note('a', True)"},
        {"tests/test_b.py": IMPORT + "def test_b(): assert send_note('a', True)"},
        {"shop/templates/b.html": "{{ send_note('a', true) }}"},
        {"jobs.yml": "run: shop.notes:send_note"},
        {"docs/api.md": "Call `send_note` from your plugin."},
        {"pyproject.toml": "[build-system]\n"},
        {"shop/notes.py": "__all__ = ['send_note']\n" + SHOUT},
        {"shop/notes.py": "from celery import shared_task\n@shared_task\n" + SHOUT},
        {"shop/notes.py": "from x import register\n@register\n" + SHOUT},
        {"shop/notes.py": SHOUT + "def run(name): globals()[name]('a', True)"},
        {"shop/notes.py": SHOUT + "send_note.__defaults__ = (True,)"},
        {"shop/notes.py": SHOUT.replace("    if loud", '    """\n    >>> send_note("a", True)\n    """\n    if loud')},
        {"shop/use.py": ""},
    ],
)
def test_python_may_set_it(files):
    assert accidents({**PYTHON, **files}, "shop/notes.py:send_note") == set()


@pytest.mark.parametrize(
    "files",
    [
        {"shop/b.ts": NAMED + "texts.map(sendNote);"},
        {"shop/b.ts": NAMED + "sendNote(...args);"},
        {"shop/b.ts": NAMED + "sendNote.call(null, 'a', true);"},
        {"shop/b.ts": NAMED + "sendNote`a${true}`;"},
        {"shop/b.ts": NAMED + "export const api = { sendNote };"},
        {"shop/b.ts": NAMED + "function b({ post = sendNote }) { post('a', true); }"},
        {"shop/b.ts": NAMED + "export { sendNote as post };"},
        {"shop/b.ts": "export { sendNote as post } from './notes';"},
        {"shop/b.ts": "import { sendNote as post } from './notes';\npost('a', true);"},
        {"shop/b.ts": "import * as notes from './notes';\nnotes[name]('a', true);"},
        {"shop/b.ts": "async function b() { const { sendNote } = await import('./notes'); sendNote('a', true); }"},
        {"shop/b.ts": "async function b(k) { (await import('./notes'))[k]('a', true); }"},
        {"shop/b.js": "const notes = require('./notes');\nregister(notes);"},
        {"shop/b.ts": "const all = import.meta.glob('../shop/*.ts');"},
        {"shop/b.vue": f"<template>{{{{ sendNote('a', true) }}}}</template>\n<script setup>\n{NAMED}</script>"},
        {"shop/index.ts": "export * from './notes';", "b.ts": "import * as shop from './shop';\nuse(shop);"},
        {"shop/index.ts": "export { sendNote } from './notes';", "b.ts": "import * as s from './shop';\nuse(s);"},
        {"shop/notes.ts": SCRIPT + "export default sendNote;", "b.ts": "import post from './shop/notes';\npost(1, 1);"},
        {"shop/notes.ts": SCRIPT + "export default traced(sendNote);"},
        {"package.json": '{"main": "shop/notes.ts"}'},
    ],
)
def test_typescript_may_set_it(files):
    assert accidents({**TYPESCRIPT, **files}, "shop/notes.ts:sendNote") == set()


@pytest.mark.parametrize(
    "files",
    [
        {"shop/b.py": "def b(anything): anything.send_note('a', True)"},
        {"shop/b.py": "from shop.notes import Notes\ndef b(n, t): Notes.send_note(n, t, True)"},
        {"shop/b.py": "from shop.notes import Notes\ndef b(name): getattr(Notes(), name)('a', True)"},
        {"shop/b.py": "from shop.notes import Notes\nclass B(Notes):\n    def send_note(self, text, loud=True): ..."},
        {"shop/b.py": "class Duck:\n    def send_note(self, text, loud): ..."},
        {"shop/notes.py": "from lib import Base\n" + METHOD.replace("Notes:", "Notes(Base):")},
        {"shop/notes.py": METHOD + "    post = send_note\n"},
        {"shop/b.py": "from lib import Base\nfrom shop.notes import Notes\nclass B(Notes, Base): ..."},
    ],
)
def test_a_method_may_be_given_it(files):
    assert accidents({**CLASSES, **files}, "shop/notes.py:Notes.send_note") == set()


@pytest.mark.parametrize(
    "files",
    [
        {"shop/b.py": "# send_note is fine\ndef b():\n    '''Unlike send_note.'''"},
        {"shop/b.py": "def send_note(a, b): ...\nsend_note(1, True)"},
        {"shop/b.py": "from shop import notes\ndef b(t): notes.send_note(t, False)"},
        {"shop/__init__.py": IMPORT, "b.py": "from shop import send_note\ndef b(t): send_note(t)"},
        {"tests/test_b.py": IMPORT + "def test_b(): assert send_note('a')"},
    ],
)
def test_what_cannot_set_it_leaves_the_census_complete(files):
    assert "loud" in accidents({**PYTHON, **files}, "shop/notes.py:send_note")


def test_a_library_keeps_its_public_api_but_not_its_private_functions():
    public = analyse(snapshot_of(PYTHON), "send_note")
    private = analyse(
        snapshot_of({path: text.replace("send_", "_send_") for path, text in PYTHON.items()}), "_send_note"
    )
    assert [each.judgement.tag for each in public.constructs] == ["ESSENTIAL", "UNKNOWN", "UNKNOWN"]
    assert [each.judgement.tag for each in private.constructs] == ["ESSENTIAL", "ACCIDENTAL", "ACCIDENTAL"]


@pytest.mark.parametrize(
    "ending", ["export default sendNote;", "module.exports = sendNote;", "export { sendNote };", ""]
)
def test_a_library_may_offer_a_function_in_any_way(ending):
    source = f"{SCRIPT.removeprefix('export ')}console.log(sendNote(text));\n{ending}"
    constructs = analyse(snapshot_of({"notes.ts": source}), "sendNote").constructs
    assert [each.judgement.tag for each in constructs] == ["ESSENTIAL", "UNKNOWN", "UNKNOWN"]


def test_an_entry_point_in_the_settings_has_callers_elsewhere():
    intent = intent_of(PYTHON, "send_note", options=Options(entry_points=("send_*",)))
    assert [each.judgement.tag for each in intent.constructs] == ["ESSENTIAL", "UNKNOWN", "UNKNOWN"]


def test_an_open_census_says_where_it_is_open():
    loud = judgements({**PYTHON, "jobs.yml": "a: 1\nrun: shop.notes:send_note"}, "send_note")["loud"]
    assert (loud.tag, str(loud.cites[0])) == ("UNKNOWN", "jobs.yml:2")
    assert "configuration" in loud.reason


GO = """package a
func sendNote(t string, loud bool) string {
    if loud { return t + t }
    return t
}
func Use(t string) string { return sendNote(t, false) }"""
JAVA = """class A {
  private String sendNote(String t, boolean loud) {
    if (loud) { return t + t; }
    return t;
  }
  String use(String t) { return sendNote(t, false); }
}"""
RUST = """use std::fmt;
fn sendNote(t: u8, loud: bool) -> u8 {
    if loud { return t + t; }
    t
}
pub fn used(t: u8) -> u8 { sendNote(t, false) }"""


@pytest.mark.parametrize(("path", "source"), [("a.go", GO), ("A.java", JAVA), ("a.rs", RUST)], ids=["go", "java", "rs"])
def test_other_lanes_close_on_private_functions_only(path, source):
    public = source.replace("sendNote", "SendNote").replace("private", "public").replace("\nfn", "\npub fn")
    assert accidents({path: source}, f"{path}:sendNote") == {"loud", "branch at line 3"}
    assert accidents({path: public}, f"{path}:SendNote") == set()


@pytest.mark.parametrize(
    "other",
    [
        "function Mail() {}\ninherits(Mail, Notes);\nMail.prototype._sendNote = function (text) { post(text); };",
        "inherits(Notes, require('courier').Sender);",
    ],
    ids=["an heir", "an ancestor"],
)
def test_a_prototypes_method_may_be_overridden_or_be_a_hook(other):
    source = (
        "const { inherits } = require('util');\nfunction Notes() {}\n"
        "Notes.prototype._sendNote = function (text) {};\n"
        "Notes.prototype.flushAll = function (text) { this._sendNote(text); };\n"
    )
    text = judgements({"shop/notes.js": source + other}, "shop/notes.js:3")["text"]
    assert (text.tag, "prototype" in text.reason) == ("UNKNOWN", True)


def test_a_prototype_may_override_a_method_of_a_class():
    source = "export class Notes {\n  _sendNote(text) {}\n  flushAll(text) { this._sendNote(text); }\n}\n"
    heir = "function Mail() {}\nMail.prototype._sendNote = function (text) { post(text); };\n"
    assert accidents({"shop/notes.js": source}, "Notes._sendNote") == {"text"}
    assert accidents({"shop/notes.js": source, "shop/mail.js": heir}, "Notes._sendNote") == set()


def test_set_only_by_tests_needs_every_caller_in_sight():
    tested = {**PYTHON, "tests/test_b.py": IMPORT + "def test_b(): assert send_note('a', True)"}
    handed_on = {**tested, "shop/b.py": IMPORT + "def b(run): run(send_note)"}
    assert judgements(tested, "send_note")["loud"].reason == "Set only by tests."
    assert judgements(handed_on, "send_note")["loud"].reason == "Set by tests."
