"""Reads the `/investigate` command in a comment."""

import re
from dataclasses import dataclass
from typing import Literal

from scanners.triage.prose import MAX_CHARACTERS, spoken_lines

_COMMAND = re.compile(r"/investigate(?![^\s:])[:\s]*(.*)", re.IGNORECASE)
_SYMBOL = re.compile(r"`?([^\s`]{1,300}?)(?:\(\))?`?")
_DISMISSAL = re.compile(r"#?([1-9][0-9]{0,5})[:,.]?\s+(\S.*)", re.DOTALL)


@dataclass(frozen=True)
class Command:
    verb: Literal["ask", "bare", "help", "intent", "vet", "dismiss"]
    text: str = ""  # The question, the symbol or the reason.
    row: int = 0


def parse_command(body: str) -> Command | None:
    """The first command that starts a line outside quotes and code. Anything malformed asks for help."""
    lines = spoken_lines(body)
    for number, line in lines.items():
        if match := _COMMAND.fullmatch(line.strip()):
            following = re.split(r"\r\n?|\n", body[:MAX_CHARACTERS])[number + 1 :]
            return _command(match[1].strip(), "\n".join(following), lines.get(number + 1, ""))
    return None


def _command(words: str, following: str, next_line: str) -> Command:
    if not words and not next_line:
        return Command("bare")
    verb, rest = [*words.split(maxsplit=1), "", ""][:2]
    verb = verb.lower()
    if verb in ("intent", "vet"):
        symbol = _SYMBOL.fullmatch(rest)
        return Command("vet" if verb == "vet" else "intent", symbol[1]) if symbol else Command("help")
    if verb == "dismiss":
        dismissal = _DISMISSAL.fullmatch(f"{rest} {next_line}".strip())
        return Command("dismiss", dismissal[2], int(dismissal[1])) if dismissal else Command("help")
    question = f"{words}\n{following}".strip()
    if (verb == "help" and not rest) or words.startswith("-") or not re.search(r"[^\W\d]", question):
        return Command("help")
    return Command("ask", question)
