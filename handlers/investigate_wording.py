"""The answers to `/investigate`, as Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass

from scanners.index.symbols import Cite
from scanners.report.escape import cell, code, folded, permalink, prose
from scanners.triage.answer import Answer, Claim, Part
from scanners.triage.rubric import announce

USAGE = """\
| Command | Does |
|---|---|
| `/investigate QUESTION` | Says who calls a name and which routes reach it, what a route runs and costs, where a \
field is written, how large something gets, why it skips or refuses, what its callers rely on, whether it is safe to \
delete, or where something is done. In a review thread, "this" is the commented line. |
| `/investigate` | On a pull request, scans again and explains every row. On an issue, answers the issue itself. |
| `/investigate intent SYMBOL` | Tells its essential parts from the accidental. |
| `/investigate vet SYMBOL` | Says which of this pull request's tests of it pin accidental behaviour. |
| `/investigate dismiss N reason` | Silences row N of this pull request's check. |

Put names between backticks. Add "go deep" or "light is fine" to choose the depth."""

_OPEN_CLAIMS = 8
_MOST_BYTES = 60_000  # Leaves room under GitHub's limit, where a cut would drop what was not searched.


@dataclass(frozen=True)
class Writer:
    links: str  # What a permalink at the commit starts with.

    def link(self, cite: Cite, after: Cite | None = None) -> str:
        """A line in the same file as the link before it goes by its number alone."""
        base = f"{self.links.rpartition('/')[0]}/{cite.commit}" if cite.commit else self.links
        label = Cite("/".join(cite.path.split("/")[-2:]), cite.line, cite.commit)
        is_near = after and after.path == cite.path and cite.line and not cite.commit
        return f"[{code(f':{cite.line}' if is_near else str(label))}]({permalink(base, cite.path, cite.line)})"

    def places(self, cites: Sequence[Cite], after: Cite | None = None) -> str:
        return ", ".join(map(self.link, cites, (after, *cites)))

    def commit(self) -> str:
        return code(self.links.rpartition("/")[2][:8])

    def announcement(self, *lines: str) -> str:
        return f"> <sub>{'<br>'.join(map(prose, lines))}</sub>"

    def claim(self, claim: Claim, after: Cite | None = None) -> str:
        return prose(claim.text) + f" ({self.places(claim.cites, after)})" * bool(claim.cites)

    def answer(self, answer: Answer) -> str:
        pages = (self._page(answer, most) for most in (25, _OPEN_CLAIMS, 2))
        return next((page for page in pages if len(page.encode()) <= _MOST_BYTES), None) or self._page(answer, 0)

    def _page(self, answer: Answer, most: int) -> str:
        blocks = []
        background: list[Part] = []
        for conclusion in answer.conclusions:
            blocks.append(self.claim(conclusion.claim))
            blocks += [self._part(each, most, _OPEN_CLAIMS) for each in conclusion.parts if each.leads]
            background += [each for each in conclusion.parts if not each.leads]
        if answer.disagreements:
            rows = (
                f"| {cell(self.claim(each.said))} | {cell(self.claim(each.found))} |" for each in answer.disagreements
            )
            blocks.append("\n".join(["| What was said | What the code shows |", "|---|---|", *rows]))
        if evidence := "\n\n".join(self._part(each, most, most) for each in (*background, *answer.evidence)):
            is_all_there_is = (
                all(each.verdict == "no-conclusion" for each in answer.conclusions) and len(evidence) < 3000
            )
            blocks.append(evidence if is_all_there_is else folded("Evidence", evidence))
        blocks += map(prose, answer.caveats)
        blocks.append(self.announcement(announce(answer.first), announce(answer.second, answer.first)))
        gaps = prose("; ".join(answer.not_searched))
        blocks.append(f"<sub>Read at {self.commit()}. {answer.timing} **Not searched:** {gaps}.</sub>")
        return "\n\n".join(blocks)

    def _part(self, part: Part, most: int, unfolded: int) -> str:
        if not part.title:
            return " ".join(map(self.claim, part.claims))
        before = (None, *(each.cites[-1] if each.cites else None for each in part.claims))
        lines = [f"- {line}" for line in map(self.claim, part.claims[:most], before)]
        if omitted := part.omitted + len(part.claims) - len(lines):
            lines.append(f"- and {omitted:,} more")
        blocks = [
            f"**{prose(part.title)}**",
            "\n".join(lines[: unfolded + 1] if len(lines) <= unfolded + 1 else lines[:unfolded]),
        ]
        if len(lines) > unfolded + 1:
            blocks.append(folded("The rest", "\n".join(lines[unfolded:])))
        return "\n\n".join(blocks)
