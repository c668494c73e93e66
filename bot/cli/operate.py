"""The commands that run the GitHub App."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from bot.cli.common import CommandError, print_text


def serve() -> None:
    """Receive webhooks and run their jobs. Settings come from the environment and .env."""
    _run(webhooks=True)


def worker() -> None:
    """Run jobs from the PostgreSQL queue that `serve` fills."""
    _run(webhooks=False)


def setup(
    webhook_url: Annotated[str, typer.Option(help="The public address of `serve`, to fill in on the page.")] = "",
    organization: Annotated[str, typer.Option(help="The organization to own the App, to fill in on the page.")] = "",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The page's port on 127.0.0.1; 0 picks a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Register a GitHub App from a local page, and write its credentials to .env."""
    from bot.config import api_url, environment
    from bot.registration.flow import register

    with _config_errors():
        register(api_url(environment()), webhook_url, organization, port, browser, print_text)


def doctor() -> None:
    """Check the App's key, permissions, events, webhook, database and proof engine, and say how to mend each."""
    from bot.config import environment
    from bot.doctor import examine

    with _config_errors():
        verdicts = examine(environment())
    print_text("\n".join(map(str, verdicts)))
    if any(verdict.state == "FAIL" for verdict in verdicts):
        raise typer.Exit(1)


def _run(*, webhooks: bool) -> None:
    from bot.config import environment, load_config

    with _config_errors():
        config = load_config(environment(), needs_secret=webhooks)
        from bot.server.process import run

        run(config, webhooks=webhooks)


@contextmanager
def _config_errors() -> Iterator[None]:
    from bot.config import ConfigError

    try:
        yield
    except ConfigError as error:
        raise CommandError(str(error)) from error
