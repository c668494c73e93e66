"""The passes of an investigation. Each looks at one subject along one axis."""

from collections.abc import Iterator

from scanners.index.symbols import Cite
from scanners.index.texts import LIVE
from scanners.snapshot import History
from scanners.triage import anatomy
from scanners.triage.answer import Claim, Disagreement, Part, part
from scanners.triage.conclusions import definition
from scanners.triage.cues import Cues, denies_use
from scanners.triage.evidence import SEARCHED, Evidence, first_cites, places
from scanners.triage.questions.costs import row_claim
from scanners.triage.search import spellings
from scanners.usage.symbol_uses import find_uses

_FOLLOWED_CALLERS = 5
_CALLER_BYTES = 150_000
_RECENT_COMMITS = 5


def first_pass(evidence: Evidence) -> tuple[Part, ...]:
    symbol = evidence.symbol
    rows = anatomy.scan_rows(evidence.code, [symbol])
    return (
        *part("Definition", [definition(evidence)]),
        *part("Where it returns or raises", list(anatomy.exits(evidence.code, symbol))),
        *part("Direct callers", evidence.listed(use for use in evidence.resolved if use.kind in ("call", "import"))),
        *part("Possible callers", evidence.listed(use for use in evidence.unresolved if use.kind == "call")),
        *part("Scan rows", [row_claim(row) for row in rows]),
    )


def callers(evidence: Evidence) -> tuple[Part, ...]:
    """The second round: who calls the callers, and what overrides the subject."""
    direct = evidence.users
    claims = []
    for caller in direct[:_FOLLOWED_CALLERS]:
        census = find_uses(evidence.code, caller, ("code",), _CALLER_BYTES)
        if uses := [use for use in census.uses if use.resolved and use.is_code]:
            claims.append(
                Claim(
                    f"`{caller}` is used in {'' if census.has_all_production_code else 'at least '}{places(uses)}",
                    first_cites(uses),
                )
            )
    overriders = [Claim(f"`{each}`", (each.cite,)) for each in evidence.code.overriders(evidence.symbol)]
    return (*part("Callers of its callers", claims), *part("Overridden by", overriders))


def writers_and_readers(evidence: Evidence) -> tuple[Part, ...]:
    return (
        *part("Writers", evidence.listed(use for use in evidence.resolved if use.kind == "write")),
        *part("Readers", evidence.listed(use for use in evidence.resolved if use.kind == "read")),
    )


def tests_and_configuration(evidence: Evidence) -> tuple[Part, ...]:
    return (
        *part("Tests that name it", evidence.listed(evidence.in_tests)),
        *part("Templates and configuration that name it", evidence.listed(evidence.likely_in("template", "config"))),
        *part("Docs that name it", evidence.listed(evidence.likely_in("docs"))),
    )


def recent_commits(evidence: Evidence, history: History) -> tuple[Part, ...]:
    path = evidence.symbol.path
    commits = history.recent_commits(path, _RECENT_COMMITS)
    claims = [Claim(f"{each.date[:10]} {each.subject}", (Cite(path, commit=each.sha),)) for each in commits]
    return part("Recent commits to its file", claims)


def refutation(evidence: Evidence) -> tuple[Part, ...]:
    """Tries to overturn each kind of claim: that this is the definition, that these are uses, and that they are all."""
    symbol, code = evidence.symbol, evidence.code
    namesakes = [] if symbol.is_path else [each for each in code.definitions(symbol.name) if each != symbol]
    claims = [
        Claim(f"Against the choice of definition: `{each}` has the same name.", (each.cite,)) for each in namesakes[:5]
    ]
    users = evidence.users
    for user in users[:_FOLLOWED_CALLERS]:
        census = find_uses(code, user, LIVE, _CALLER_BYTES)
        if census.has_all_production_code and not census.uses and not Evidence(user, code).unseen():
            claims.append(
                Claim(f"Against the use in `{user}`: no production code names that function in turn.", (user.cite,))
            )
    claims += [Claim(f"Against the list of uses being whole: {each.text}", each.cites) for each in evidence.unseen()]
    held = Claim("No namesake, dead caller or hidden route was found to set against the claims.", (symbol.cite,))
    return part("Attempts to refute", claims or [held])


def other_surfaces(evidence: Evidence) -> tuple[Part, ...]:
    """Looks where the other passes did not: generated files, and the name as other layers would spell it."""
    symbol, files = evidence.symbol, evidence.code.files
    if symbol.is_path:
        return ()
    searches = [(symbol.name, path) for path in files.containing(symbol.name, "generated")]
    searches += [(other, path) for other in spellings(symbol.name) for path in files.containing(other, *SEARCHED)]
    claims = [
        Claim(f"`{word}` occurs here.", (Cite(path, next(files.occurrences(word, path))[1]),))
        for word, path in searches
    ]
    held = Claim(
        "The name is in no generated file and has no other spelling; the same search finds its definition.",
        (symbol.cite,),
    )
    return part("Other surfaces and spellings", claims or [held])


def disagreements(evidence: Evidence, cues: Cues) -> Iterator[Disagreement]:
    """Where the ask, or a comment on the definition, says what the code contradicts."""
    symbol, uses = evidence.symbol, evidence.resolved
    if not uses:
        return
    found = Claim(f"`{symbol}` is used in {places(uses)}.", first_cites(uses))
    if (
        cues.claims_absence
        and not cues.deletes_only_part_of(symbol)
        and evidence.other_users(allow_one=cues.allows_one_user)
    ):
        yield Disagreement(
            Claim(f"The ask says that {'nothing else' if cues.allows_one_user else 'nothing'} needs it."), found
        )
    sites = len({use.cite for use in uses})
    if cues.claimed_callers is not None and not sites <= cues.claimed_callers <= sites + len(evidence.unresolved):
        yield Disagreement(Claim(f"The ask says that it has {cues.claimed_callers} call sites."), found)
    for cite in anatomy.comments_on(evidence.code, symbol):
        if denies_use(evidence.code.files.line(cite.path, cite.line)):
            yield Disagreement(Claim(f"A comment says {evidence.quote(cite)}", (cite,)), found)
