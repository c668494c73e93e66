"""The product passes its own check."""

from pathlib import Path

import pytest

from bot.sources.folder import plain_folder
from scanners.engine import scan
from scanners.options import Options
from scanners.snapshot import MemorySnapshot
from tests.snippets import SPEC_CLASSES

ROOT = Path(__file__).parent.parent
PACKAGES = ("bot", "handlers", "scanners")
PLANTED = """\
from aiohttp import web

routes = web.RouteTableDef()

@routes.post("/planted")
async def planted(request):
    body = await request.json()
    wanted = list(body["wanted"])
    return [each for each in body["items"] if each in wanted]
"""


@pytest.fixture(scope="module")
def sources():
    folders = {name: plain_folder(ROOT / name) for name in PACKAGES}
    files = {f"{name}/{path}": folder.read(path) for name, folder in folders.items() for path in folder.paths()}
    return MemorySnapshot(files | {"bot/planted.py": PLANTED})


@pytest.mark.parametrize(
    "options",
    [
        pytest.param(Options(proof=False, jobs=2, classes=SPEC_CLASSES), id="everything"),
        # Here lists are as long as a stranger likes: files, changes, rows. Elsewhere most are one function's syntax,
        # which an assumed size would take for data.
        pytest.param(
            Options(proof=False, assume_reachable=True, classes=SPEC_CLASSES, only=("bot", "scanners/engine")),
            id="strictly",
        ),
        pytest.param(Options(proof=False, only=("bot/jobs", "bot/sizes", "bot/planted.py")), id="its use of databases"),
    ],
)
def test_the_only_finding_is_the_planted_one(sources, options):
    report = scan(sources, options)
    findings = [f"{row.path}:{row.line} {row.message}" for row in report.rows if row.status == "finding"]
    assert [each for each in findings if not each.startswith("bot/planted.py")] == []
    assert findings
    assert report.unread == ()
