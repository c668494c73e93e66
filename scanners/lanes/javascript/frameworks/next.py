"""Next.js, whose files are its routes."""

import re

from scanners.lanes.framework import Framework
from scanners.lanes.serving import EntryRule
from scanners.lanes.tables import words
from scanners.lanes.tree import Block, Constant, Function


def _folder(path: str) -> str:
    """Without its groups and slots, which are in brackets or start with an at sign."""
    folders = re.sub(r"^(.*/)?app/", "", path).split("/")[:-1]
    return "/".join(each for each in folders if each[0] not in "(@")


def _page(path: str) -> str:
    return re.sub(r"^(.*/)?pages/|(/index)?\.\w+$", "", path)


def _directive(function: Function) -> object:
    first = function.body.statements[:1] if isinstance(function.body, Block) else ()
    return next((each.value for each in first if isinstance(each, Constant)), None)


def _is_on_the_server(page: Function) -> bool:
    return _directive(page.home.main) != "use client"


def _is_an_action(function: Function) -> bool:
    return "use server" in (_directive(function.home.main), _directive(function))


FRAMEWORK = Framework(
    packages=words("next"),
    entries=(
        EntryRule("job", "cron route", export=r"^(GET|POST)$", path=r"/crons?/", url=_folder),
        EntryRule(
            "request",
            "route",
            export=r"^(GET|POST|PUT|PATCH|DELETE)$",
            path=r"(^|/)route\.[jt]sx?$",
            url=_folder,
            is_whole=True,
        ),
        EntryRule(
            "request",
            "page",
            export=r"^default$",
            path=r"(^|/)app/(.*/)?(page|layout)\.[jt]sx$",
            test=_is_on_the_server,
            url=_folder,
        ),
        EntryRule("request", "API route", export=".", path=r"(^|/)pages/api/", url=_page, is_whole=True),
        EntryRule("request", "page loader", export=r"^getServerSideProps$", url=_page),
        EntryRule("request", "server action", public=True, test=_is_an_action, inputs="."),
    ),
    application=r"\nexport (async function|const) (GET|POST|getServerSideProps)\b|NextApiRequest\b"
    r"|['\"]use server['\"]",
    guard_files=r"^((apps|packages)/[^/]+/|\w+/)?(src/)?(middleware|proxy)\.[jt]s$",
    default_body_limit=r'"next"',
)
