"""Who uses it? Is it safe to delete? Is it true that nothing else calls it?"""

from scanners.report.wording import count
from scanners.triage.answer import Claim, Conclusion, Part, Verdict, part
from scanners.triage.cues import Cues
from scanners.triage.evidence import Evidence, first_cites, places
from scanners.usage.uses import Use

_NO_CONTROL = "A control search found nothing either, so this search proves nothing."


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


def list_uses(
    evidence: Evidence, kinds: tuple[str, ...] = ("call", "read", "write", "import"), verb: str = "used"
) -> Conclusion:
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


def judge_deletion(evidence: Evidence) -> Conclusion:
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


def judge_absence(evidence: Evidence, cues: Cues) -> Conclusion:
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
