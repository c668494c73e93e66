"""Answers the questions that code can settle. For any other, it says that no conclusion was drawn."""

from scanners.index.symbols import Cite
from scanners.model import SHOWN, Row
from scanners.report.wording import count
from scanners.triage.anatomy import loops, queries_in_loops, scan_rows
from scanners.triage.answer import Claim, Conclusion, Part, Verdict, part
from scanners.triage.artifacts import Artifact
from scanners.triage.cues import Cues
from scanners.triage.evidence import Evidence, first_cites, places
from scanners.usage.uses import Use

_NO_CONTROL = "A control search found nothing either, so this search proves nothing."


def conclude(evidence: Evidence, cues: Cues) -> Conclusion:
    match cues.topic:
        case "deletion" if cues.deletes_only_part_of(evidence.symbol):
            text = (
                "No conclusion was drawn: only whole definitions and files are judged, and not a part of "
                f"`{evidence.symbol}`."
            )
            return Conclusion("no-conclusion", Claim(text, (evidence.symbol.cite,)))
        case "deletion":
            return _deletion(evidence)
        case "absence":
            return _absence(evidence, cues)
        case "callers":
            return _users(evidence, ("call", "read", "write", "import"), "used")
        case "readers":
            return _users(evidence, ("call", "read"), "read")
        case "writers":
            return _users(evidence, ("write",), "written")
        case "definition":
            return Conclusion("answered", definition(evidence))
        case "slowness":
            return _slowness(evidence)
        case "other":
            text = (
                "No conclusion was drawn, since this question needs a reader. Here is the evidence on "
                f"`{evidence.symbol}`."
            )
            return Conclusion("no-conclusion", Claim(text, (evidence.symbol.cite,)))


def ask_which(artifact: Artifact) -> Conclusion:
    referents = (artifact.symbol, *artifact.rivals)
    example = referents[0].cite if referents[0].is_path else f"{referents[0].path}:{referents[0]}"
    text = (
        f"`{artifact.written}` could mean {len(referents)} things. Which one? Ask again with its path, as "
        f"in `{example}`."
    )
    claims = [Claim(f"the {each.kind} `{each}`", (each.cite,)) for each in referents]
    return Conclusion("ambiguous", Claim(text), part("Referents", claims, leads=True))


def definition(evidence: Evidence) -> Claim:
    symbol = evidence.symbol
    if symbol.is_path:
        return Claim(f"`{symbol}` is a {symbol.kind} of this repository.", (symbol.cite,))
    return Claim(f"`{symbol}` is defined as {evidence.quote(symbol.cite)}", (symbol.cite,))


def row_claim(row: Row) -> Claim:
    sentences = [row.message, row.sizes, row.reason, f"Fix: {row.fix.text}" * (row.status in SHOWN)]
    text = " ".join(f"{each[0].upper()}{each[1:].removesuffix('.')}." for each in sentences if each)
    return Claim(f"{row.defect}, {row.status}: {text}", (Cite(row.path, row.line),))


def _use_parts(evidence: Evidence, resolved: list[Use], unresolved: list[Use]) -> tuple[Part, ...]:
    return (
        *part("Uses", evidence.listed(resolved), leads=True),
        *part("Possible uses: the same name, on a value of unknown type", evidence.listed(unresolved), leads=True),
        *part("The name in templates, strings and configuration", evidence.listed(evidence.textual), leads=True),
    )


def _not_found(evidence: Evidence, verdict: Verdict, text: str, parts: tuple[Part, ...] = ()) -> Conclusion:
    """Nothing is called absent unless a control search shows that searching works here."""
    cites = (evidence.symbol.cite,)
    if not evidence.census.has_all_production_code:
        return Conclusion(
            "unproven", Claim(f"No use of `{evidence.symbol}` was found, but the search was cut short.", cites), parts
        )
    if not evidence.control:
        return Conclusion(
            "unproven", Claim(f"The search for `{evidence.symbol}` came back empty. {_NO_CONTROL}", cites), parts
        )
    return Conclusion(verdict, Claim(text, cites), (*parts, *part("", [evidence.control], leads=True)))


def _in_tests(evidence: Evidence) -> str:
    return f" Tests name it in {places(evidence.in_tests)}." * bool(evidence.in_tests)


def _users(evidence: Evidence, kinds: tuple[str, ...], verb: str) -> Conclusion:
    symbol = evidence.symbol
    resolved, unresolved = (
        [use for use in uses if use.kind in kinds] for uses in (evidence.resolved, evidence.unresolved)
    )
    if resolved and all(use.kind == "call" for use in resolved):
        verb = "called"
    parts = _use_parts(evidence, resolved, unresolved)
    possible = len({use.cite for use in (*unresolved, *evidence.textual)})
    in_tests = _in_tests(evidence)
    if resolved:
        at_least = "" if evidence.census.has_all_production_code else "at least "
        maybe = f", and possibly in {possible} more" * bool(possible)
        return Conclusion(
            "answered",
            Claim(f"`{symbol}` is {verb} in {at_least}{places(resolved)}{maybe}.{in_tests}", (symbol.cite,)),
            parts,
        )
    if possible:
        text = (
            f"`{symbol}` may be {verb} in {count(possible, 'place')}. The name matches there, but no import or "
            "type proves it."
        )
        return Conclusion("answered", Claim(text + in_tests, (symbol.cite,)), parts)
    hidden = part("It may still be reached without its name", evidence.unseen(), leads=True)
    return _not_found(
        evidence, "not-found", f"No production code was found in which `{symbol}` is {verb}.{in_tests}", hidden
    )


def _deletion(evidence: Evidence) -> Conclusion:
    symbol = evidence.symbol
    parts = _use_parts(evidence, evidence.resolved, evidence.unresolved)
    if evidence.resolved:
        text = f"Not safe to delete: `{symbol}` is used in {evidence.extent}."
        return Conclusion("in-use", Claim(text, (symbol.cite,)), parts)
    doubts = [*evidence.unseen(), *evidence.unseen("outside")]
    if named := evidence.uses_in("docs", "generated"):
        doubts.append(Claim("The docs or a generated file name it.", first_cites(named)))
    if imports := [use for use in evidence.live if use.kind == "import"]:
        doubts.append(Claim("It is imported or exported again, and that line would break.", first_cites(imports)))
    if tests := evidence.in_tests or evidence.uses_in("test"):
        verb = "name" if evidence.in_tests else "may name"
        doubts.append(Claim(f"Tests {verb} it in {places(tests)}, and may have to go with it.", first_cites(tests)))
    parts += part("To rule out first", doubts, leads=True)
    if possible := [*evidence.unresolved, *evidence.textual]:
        text = f"Not shown to be safe: the name of `{symbol}` occurs in {places(possible)} that may use it."
        return Conclusion("not-shown-safe", Claim(text, (symbol.cite,)), parts)
    if doubts:
        text = f"Not shown to be safe: no production code names `{symbol}`, but a search cannot rule out what follows."
        return _not_found(evidence, "not-shown-safe", text, parts)
    text = (
        f"Safe to delete, as far as this repository shows: no code, template, string, setting or test uses `{symbol}`."
    )
    return _not_found(evidence, "safe", text)


def _absence(evidence: Evidence, cues: Cues) -> Conclusion:
    symbol = evidence.symbol
    unresolved = [use for use in evidence.unresolved if not evidence.is_known(use)]
    parts = _use_parts(evidence, evidence.resolved, unresolved)
    if evidence.other_users(allow_one=cues.allows_one_user):
        return Conclusion("false", Claim(f"Not true: `{symbol}` is used in {evidence.extent}.", (symbol.cite,)), parts)
    hidden = evidence.unseen()
    parts += part("It may be reached without its name", hidden, leads=True)
    if possible := [*unresolved, *evidence.textual]:
        text = f"Not proven: the name of `{symbol}` occurs in {places(possible)} that may use it."
        return Conclusion("unproven", Claim(text, (symbol.cite,)), parts)
    found = f"Production code names it only in {places(evidence.resolved)}."
    found = (found if evidence.resolved else "No production code names it.") + _in_tests(evidence)
    if hidden:
        return _not_found(
            evidence, "unproven", f"Not proven: `{symbol}` may be reached without its name. {found}", parts
        )
    return _not_found(evidence, "true", f"True of `{symbol}` in this repository. {found}", parts)


def _slowness(evidence: Evidence) -> Conclusion:
    symbol = evidence.symbol
    rows = scan_rows(evidence.code, [symbol, *evidence.callees])
    live = [row for row in rows if row.status != "refuted"]
    queries = [cite for each in (symbol, *evidence.callees) for cite in queries_in_loops(evidence.code, each)]
    parts = (
        *part("What the scan found in it and in what it calls", [row_claim(row) for row in live], leads=True),
        *part("Queries inside loops", [Claim(evidence.quote(cite), (cite,)) for cite in queries], leads=True),
        *part("Ruled out", [row_claim(row) for row in rows if row.status == "refuted"]),
        *part(
            "Its loops",
            [Claim(evidence.quote(cite), (cite,)) for cite in loops(evidence.code, symbol)],
            leads=not (live or queries),
        ),
    )
    if not live and queries:
        text = f"A possible cause: `{symbol}` runs a query for each round of a loop. The scan found nothing else."
        return Conclusion("answered", Claim(text, (queries[0],)), parts)
    if not live and not evidence.code.project.index.scope.is_production(symbol.path):
        text = f"No conclusion was drawn: `{symbol}` is not production code, which is all that the scan reads."
        return Conclusion("no-conclusion", Claim(text, (symbol.cite,)), parts)
    if not live:
        text = (
            f"No conclusion was drawn: the scan has no open row in `{symbol}` or in what it calls. It does not time "
            "queries or I/O."
        )
        return Conclusion("no-conclusion", Claim(text, (symbol.cite,)), parts)
    row = live[0]
    likelihood = "The likely cause" if row.status == "finding" else "A possible cause, if the input is large or cyclic"
    return Conclusion("answered", Claim(f"{likelihood}: {row.message}", (Cite(row.path, row.line),)), parts)
