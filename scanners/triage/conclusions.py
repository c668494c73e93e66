"""Answers the questions that code can settle. For any other, it says that no conclusion was drawn."""

from scanners.triage.answer import Claim, Conclusion, part
from scanners.triage.artifacts import Artifact
from scanners.triage.evidence import Evidence
from scanners.triage.questions import uses
from scanners.triage.questions.costs import Costs
from scanners.triage.questions.exits import explain_exits
from scanners.triage.questions.messages import explain_message
from scanners.triage.questions.results import explain_result
from scanners.triage.questions.routes import explain_reach, explain_run
from scanners.triage.questions.sizes import explain_size
from scanners.triage.questions.writes import explain_access, table_behind
from scanners.triage.reading import Reading


def conclude(evidence: Evidence, reading: Reading) -> Conclusion:
    text = f"No conclusion was drawn, since this question needs a reader. Here is the evidence on {evidence.title}."
    return _settled(evidence, reading) or Conclusion("no-conclusion", Claim(text, (evidence.symbol.cite,)))


def _settled(evidence: Evidence, reading: Reading) -> Conclusion | None:
    cues, symbol = reading.cues, evidence.symbol
    match cues.topic:
        case "deletion" if cues.deletes_only_part_of(symbol):
            text = (
                f"No conclusion was drawn: only whole definitions and files are judged, and not a part of `{symbol}`."
            )
            return Conclusion("no-conclusion", Claim(text, (symbol.cite,)))
        case "deletion":
            return uses.judge_deletion(evidence)
        case "absence":
            return uses.judge_absence(evidence, cues)
        case "writers" if symbol.kind in ("field", "variable"):
            return uses.list_uses(evidence, ("write",), "written")
        case "callers" | "readers" | "writers":
            return uses.list_uses(evidence)
        case "result":
            return explain_result(evidence) or uses.list_uses(evidence)
        case "exits":
            return explain_exits(evidence, reading.ask.title)
        case "definition":
            return Conclusion("answered", definition(evidence))
        case "slowness":
            return Costs(evidence).dearest()
        case "cost":
            return Costs(evidence).in_all()
        case "size":
            return explain_size(evidence, [each.name for each in reading.mentions])
        case "reach":
            return explain_reach(evidence)
        case "runs":
            return explain_run(evidence)
    return None


def conclude_unnamed(reading: Reading) -> Conclusion | None:
    """For a question about a message, a column or a setting, which need not have one definition."""
    topic = reading.cues.topic
    if topic in ("exits", "definition", "other", "writers") and (found := explain_message(reading.code, reading.ask)):
        return found
    return _access(reading) if topic in ("readers", "writers") else None


def _access(reading: Reading) -> Conclusion | None:
    """Goes by the name as it was written: a column is declared in its model and again in each schema."""
    artifacts = {each.written: each for each in reading.named.subjects}
    for written in (each.name for each in reading.mentions if not each.path):
        artifact = artifacts.get(written)
        symbol = artifact.symbol if artifact and not artifact.rivals else None
        qualifier, _, name = written.rpartition(".")
        is_member = artifact and (
            artifact.symbol.kind in ("field", "variable") or (qualifier and artifact.symbol.owner)
        )
        if is_member or written in reading.named.missing:
            classes = (each.symbol.name for each in artifacts.values() if each.symbol.kind == "class")
            owner = qualifier.rpartition(".")[2] or next(classes, symbol.owner if symbol else "")
            owner *= not (symbol and symbol.kind == "variable")
            if not qualifier and symbol and owner == symbol.owner and (table := table_behind(reading.code, symbol)):
                owner, symbol = table.name, None
            return explain_access(
                reading.code, owner, name, symbol, "read" if reading.cues.topic == "readers" else "written"
            )
    return None


def ask_which(artifact: Artifact) -> Conclusion:
    referents = (artifact.symbol, *artifact.rivals)
    first, has_own_name = referents[0], [*map(str, referents)].count(str(referents[0])) == 1
    example = first if first.is_path or (first.owner and has_own_name) else f"{first.path}:{first}"
    text = f"`{artifact.written}` could mean {len(referents)} things. Which one? Ask again in full, as in `{example}`."
    claims = [Claim(f"the {each.kind} `{each}`", (each.cite,)) for each in referents]
    return Conclusion("ambiguous", Claim(text), part("Referents", claims, leads=True))


def definition(evidence: Evidence) -> Claim:
    symbol = evidence.symbol
    if symbol.is_path:
        return Claim(f"`{symbol}` is a {symbol.kind} of this repository.", (symbol.cite,))
    return Claim(f"`{symbol}` is defined as {evidence.quote(symbol.cite)}", (symbol.cite,))
