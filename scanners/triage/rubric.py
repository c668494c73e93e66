"""Turns five scored signals into a band, and says so in one line."""

from dataclasses import dataclass
from typing import Literal

from scanners.index.symbols import Cite
from scanners.settings import Rubric

Band = Literal["light", "normal", "deep"]
BANDS: tuple[Band, ...] = ("light", "normal", "deep")

SIGNAL_LABELS = {
    "scope": "scope",
    "contradiction": "contradiction",
    "size": "size",
    "ambiguity": "ambiguity",
    "cost": "cost-of-being-wrong",
}
_SPEND = {
    "light": "no children, single pass, 1 round",
    "normal": "3 children + reconciler, 2 rounds max",
    "deep": "4 children + reconciler, adversarial pair, 3 rounds max",
}


@dataclass(frozen=True)
class Signal:
    score: int
    observable: str = ""
    cites: tuple[Cite, ...] = ()


@dataclass(frozen=True)
class Signals:
    scope: Signal
    contradiction: Signal
    size: Signal
    ambiguity: Signal
    cost: Signal

    def by_name(self) -> dict[str, Signal]:
        return {name: getattr(self, name) for name in SIGNAL_LABELS}

    @property
    def total(self) -> int:
        return sum(signal.score for signal in self.by_name().values())


@dataclass(frozen=True)
class Override:
    """A band that the user asked for: "go deep" sets a floor, "light is fine" a ceiling."""

    band: Band
    limit: Literal["floor", "ceiling"]


@dataclass(frozen=True)
class Score:
    signals: Signals
    band: Band
    notes: tuple[str, ...] = ()  # The overrides and the round-up that applied.
    light_start: bool = False

    @property
    def total(self) -> int:
        return self.signals.total


def decide(
    signals: Signals, thresholds: Rubric, *, light_start: bool = False, override: Override | None = None
) -> Score:
    """The band. `light_start` says that pass 1 has not run, and that the ask is why or how one named artifact works."""
    irreversible = signals.cost.score == 2
    light_start = light_start and not irreversible
    band, boundary = ("light", ()) if light_start else _band_of(signals.total, thresholds)
    notes: list[str] = []
    if irreversible and band != "deep":
        band = "normal"
        notes.append("override: cost-of-being-wrong=2 holds the floor at normal")
    if override:
        note = f"override: the user set the {override.limit} at {override.band}, the observables said {band}"
        band = (max if override.limit == "floor" else min)(band, override.band, key=BANDS.index)
        if irreversible and band == "light":
            notes, note = [], f"{note}, and the irreversible action still needs its own consent"
        notes.append(note)
    return Score(signals, band, (*notes, *boundary), light_start and band == "light")


def _band_of(total: int, thresholds: Rubric) -> tuple[Band, tuple[str, ...]]:
    lowest: dict[Band, int] = {"deep": thresholds.deep, "normal": thresholds.normal}
    for band, threshold in lowest.items():
        if total >= threshold:
            return band, ()
        if total == threshold - 1:
            return band, (f"boundary: scored {total}, rounding up to {band}",)
    return "light", ()


def announce(score: Score, before: Score | None = None, *, in_full: bool = False) -> str:
    """The announcement. With `before`, it is the one after pass 1, and a band that held gives only what moved."""
    heading, spend = f"{score.band} band", _SPEND[score.band]
    if before and before.band == score.band:
        heading += " held after pass 1"
        if score.band == "light":
            spend = "single pass, answer delivered with its coverage"
    elif before:
        direction = "UP" if BANDS.index(score.band) > BANDS.index(before.band) else "DOWN"
        heading += f", re-scored {direction} from {before.band} after pass 1"
    if score.light_start:
        spend += "; named-artifact start, re-score after pass 1 is mandatory"
    earlier = (before or score).signals.by_name()
    now = score.signals.by_name()
    if before and before.band == score.band and not in_full:
        moved = [_term(name, now[name], earlier[name]) for name in now if now[name].score != earlier[name].score]
        return f"investigate-codebase · {heading}" + f" — {', '.join(moved)}" * bool(moved)
    signals = ", ".join(_term(name, now[name], earlier[name]) for name in now)
    return f"investigate-codebase · {heading} — {signals} = {'; '.join([str(score.total), *score.notes])} → {spend}"


def _term(name: str, signal: Signal, earlier: Signal) -> str:
    moved = f"{earlier.score} → " if earlier.score != signal.score else ""
    observable = f" ({signal.observable})" if signal.observable else ""
    return f"{SIGNAL_LABELS[name]} {moved}{signal.score}{observable}"
