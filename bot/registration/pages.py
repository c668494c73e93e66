"""The pages of `complexity-bot setup`."""

import json
from collections.abc import Mapping
from html import escape

from handlers.repository import Json

_STYLE = """
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
body { max-width: 36rem; margin: 4rem auto; padding: 0 1rem }
label { display: block; margin: 1.25rem 0; font-weight: 600 }
small { display: block; font-weight: 400; opacity: .75 }
input[type=text], input[type=url] { box-sizing: border-box; width: 100%; padding: .5rem; font: 1rem system-ui }
button { padding: .6rem 1.2rem; border: 0; border-radius: 6px; background: #1f883d; color: white; font: inherit }
[role=alert] { padding: .75rem; border-left: 4px solid #cf222e; background: #cf222e22 }
li { margin: .5rem 0 }
"""


def _page(title: str, body: str) -> str:
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
    return f'<!doctype html><html lang="en">{head}<style>{_STYLE}</style><h1>{escape(title)}</h1>{body}</html>'


def form(values: Mapping[str, str], permissions: Mapping[str, str], mistake: str = "") -> str:
    def field(name: str, label: str, hint: str, attributes: str) -> str:
        value = escape(values.get(name, ""))
        return f'<label>{label}<input name="{name}" value="{value}" {attributes}><small>{hint}</small></label>'

    asked = ", ".join(f"{name.replace('_', ' ')} ({level})" for name, level in permissions.items())
    address_hint = "Where GitHub will reach <code>complexity-bot serve</code>. It need not be running yet."
    parts = [
        f'<p role="alert">{escape(mistake)}</p>' * bool(mistake),
        '<form method="post">',
        field("address", "Public address", address_hint, 'type="url" required placeholder="https://bot.example.com"'),
        field("organization", "Organization", "Leave it empty for your own account.", 'type="text"'),
        field(
            "name", "Name", "It must be unique on GitHub; you can change it on the next page.", 'type="text" required'
        ),
        f'<label><input type="checkbox" name="public"{" checked" * ("public" in values)}> ',
        "Other accounts may install it<small>List them in <code>ALLOWED_ACCOUNTS</code> to keep out the rest.</small>",
        f"</label><p>The App will ask for: {escape(asked)}.</p><button>Continue to GitHub</button></form>",
    ]
    return _page("Register complexity-bot", "".join(parts))


def hand_over(action: str, manifest: Json) -> str:
    """GitHub takes a manifest only as a form that the user's own browser posts."""
    hidden = f'<input type="hidden" name="manifest" value="{escape(json.dumps(manifest))}">'
    body = f'<form method="post" action="{escape(action)}">{hidden}<button>Continue</button></form>'
    return _page("Opening GitHub…", body + "<script>document.forms[0].submit()</script>")


def done(name: str, install_url: str, env_file: str) -> str:
    steps = (
        "Run <code>complexity-bot serve</code> at the public address, with these settings.",
        f'<a href="{escape(install_url)}">Install the App</a> on your repositories.',
        "Run <code>complexity-bot doctor</code> to check it all.",
    )
    listed = "".join(f"<li>{step}</li>" for step in steps)
    return _page(
        f"{name} is registered", f"<p>Its credentials are in <code>{escape(env_file)}</code>.</p><ol>{listed}</ol>"
    )


def failure(message: str) -> str:
    return _page("That did not work", f'<p role="alert">{escape(message)}</p>')
