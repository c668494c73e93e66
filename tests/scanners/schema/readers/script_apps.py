"""One small shop in each of JavaScript's ORMs. A test adds its routes."""

import json
from textwrap import dedent

from tests.snippets import DATABASE_CLASSES, assert_marks

SERVER = 'import express from "express";\nconst app = express();\n'


def assert_app(packages, models, routes, **more):
    manifest = json.dumps({"dependencies": dict.fromkeys(["express", *packages.split()], "1")})
    files = {"package.json": manifest, **models, "routes.ts": SERVER + dedent(routes), **more}
    return assert_marks(files, classes=DATABASE_CLASSES)
