"""A score in one sentence that the reporter of an issue can use."""

from scanners.report.wording import count
from scanners.triage.answer import Claim
from scanners.triage.reading import Reading
from scanners.triage.rubric import Score

_EFFORT = {"light": "a quick look should do", "normal": "it needs an ordinary look", "deep": "it needs a close look"}


def summarise(reading: Reading, score: Score) -> Claim:
    """Where the named code is, how far it reaches, and what drove the band."""
    subjects = reading.named.subjects
    cites = tuple(each.symbol.cite for each in subjects[:1] if not each.rivals)
    return Claim(f"{_place_and_reach(reading)}; {_EFFORT[score.band]}, {_driver(reading, score)}.", cites)


def _place_and_reach(reading: Reading) -> str:
    named, reach = reading.named, reading.reach
    if not named.subjects:
        if absent := (*named.proposed, *named.missing):
            return (
                f"`{absent[0]}` is not in the code yet"
                if named.proposed
                else f"`{absent[0]}` was not found in the code"
            )
        if reading.located:
            return f"Nothing is named, but its words lead to `{reading.located[0].path}`"
        return "No file or function is named, so the code has to be found first"
    first, others = named.subjects[0], len(named.subjects) - 1
    symbol = first.symbol
    if first.rivals:
        return f"`{first.written}` could be any of {len(first.rivals) + 1} places in the code"
    place = (
        f"This is about `{symbol}`"
        + f" in `{symbol.path}`" * (not symbol.is_path)
        + f" and {others} more" * bool(others)
    )
    if elsewhere := {use.path for use in reach.uses} - {symbol.path}:
        files = count(len(elsewhere), "other file")
        return f"{place}, used in {'' if reach.complete else 'at least '}{files}"
    return place if symbol.is_path or not reach.complete else f"{place}, with no use traced outside that file"


def _driver(reading: Reading, score: Score) -> str:
    signals = score.signals
    if reading.cues.override and reading.cues.override.band == score.band:
        return "as asked"
    if score.band == "light":
        return "since it asks about one piece of code" if score.light_start else "since little rides on it"
    drivers = {
        f"it calls for {reading.cues.action}": signals.cost.score == 2,
        "a claim in it has to be checked": signals.contradiction.score == 2,
        "a name has several meanings": signals.ambiguity.score == 2,
        "it reaches across the project" if reading.named.subjects else "its reach is unknown": signals.scope.score == 2,
    }
    strong = [driver for driver, applies in drivers.items() if applies]
    weak = "it leads to a change" if signals.cost.score else "it spans several places or claims"
    return f"mainly because {' and '.join(strong[:2]) or weak}"
