import pytest

from scanners.settings import Rubric
from scanners.triage.rubric import Override, Signal, Signals, announce, decide

CAPPED = "capped: the ask names its artifact"


def signals(*terms):
    return Signals(*(Signal(*term) if isinstance(term, tuple) else Signal(term) for term in terms))


def line(*terms, before=None, **options):
    return announce(decide(signals(*terms), Rubric(), **options), before, in_full=True)


@pytest.mark.parametrize(
    ("terms", "band", "note"),
    [
        ((0, 0, 1, 0, 0), "light", ""),
        ((1, 0, 1, 0, 0), "normal", "boundary: scored 2, rounding up to normal"),
        ((1, 1, 1, 0, 0), "normal", ""),
        ((2, 2, 1, 0, 1), "normal", ""),
        ((2, 2, 2, 0, 1), "deep", "boundary: scored 7, rounding up to deep"),
        ((2, 2, 2, 2, 2), "deep", ""),
    ],
)
def test_bands_and_the_round_up(terms, band, note):
    score = decide(signals(*terms), Rubric())
    assert (score.band, "".join(score.notes)) == (band, note)


def test_thresholds_are_tunable_and_the_cost_floor_outlasts_them():
    assert decide(signals(1, 1, 1, 0, 0), Rubric(5, 9)).band == "light"
    assert decide(signals(0, 0, 0, 0, 2), Rubric(5, 9)).band == "normal"
    assert decide(signals(1, 1, 1, 0, 1), Rubric(2, 5)).band == "deep"


def test_only_an_irreversible_action_outranks_the_light_start():
    assert decide(signals(2, 1, 1, 0, 1), Rubric(), light_start=True).band == "light"
    assert decide(signals(0, 0, 0, 0, 2), Rubric(), light_start=True).band == "normal"


def test_an_override_says_what_the_observables_said():
    text = line(0, 0, 1, 0, 0, override=Override("deep", "floor"))
    assert "deep band" in text
    assert "the observables said light" in text


def test_a_ceiling_limits_depth_and_keeps_the_consent():
    text = line(1, 1, 1, 0, 2, override=Override("light", "ceiling"))
    assert "light band" in text
    assert "still needs its own consent" in text


def test_a_ceiling_never_raises_the_band():
    assert decide(signals(0, 0, 0, 0, 0), Rubric(), override=Override("normal", "ceiling")).band == "light"


def test_worked_light():
    assert line((0, "4 hits in 2 files"), (0, "nothing attributed"), (1, "2 toolchains"), 0, 0) == (
        "investigate-codebase · light band — scope 0 (4 hits in 2 files), contradiction 0 (nothing attributed), "
        "size 1 (2 toolchains), ambiguity 0, cost-of-being-wrong 0 = 1 → no children, single pass, 1 round"
    )


def test_worked_normal():
    assert line((2, "41 hits in 18 files"), (2, "two registries disagree"), (1, f"14 packages, {CAPPED}"), 0, 1) == (
        "investigate-codebase · normal band — scope 2 (41 hits in 18 files), contradiction 2 (two registries "
        f"disagree), size 1 (14 packages, {CAPPED}), ambiguity 0, cost-of-being-wrong 1 = 6 "
        "→ 3 children + reconciler, 2 rounds max"
    )


def test_worked_deep():
    assert line(2, 2, 1, (1, '"the registry" → 2 artifacts'), (2, "authorises a deletion")) == (
        'investigate-codebase · deep band — scope 2, contradiction 2, size 1, ambiguity 1 ("the registry" → 2 '
        "artifacts), cost-of-being-wrong 2 (authorises a deletion) = 8 "
        "→ 4 children + reconciler, adversarial pair, 3 rounds max"
    )


def test_worked_light_start():
    assert line(0, 0, 1, 0, 0, light_start=True).endswith(
        "= 1 → no children, single pass, 1 round; named-artifact start, re-score after pass 1 is mandatory"
    )


def test_worked_band_held():
    before = decide(signals(0, 0, 1, 0, 0), Rubric(), light_start=True)
    assert line((0, "import/filter.ts:41"), 0, 1, 0, 0, before=before) == (
        "investigate-codebase · light band held after pass 1 — scope 0 (import/filter.ts:41), contradiction 0, "
        "size 1, ambiguity 0, cost-of-being-wrong 0 = 1 → single pass, answer delivered with its coverage"
    )


def test_a_band_that_held_repeats_nothing():
    before = decide(signals(1, 1, 1, 0, 0), Rubric())
    held = "investigate-codebase · normal band held after pass 1"
    assert announce(before, before) == held
    after = decide(signals((2, "120 hits"), 1, 1, 0, 0), Rubric())
    assert announce(after, before) == f"{held} — scope 1 → 2 (120 hits)"


def test_worked_rescore_down():
    before = decide(signals(2, 2, 1, 0, 1), Rubric(), override=Override("deep", "floor"))
    assert line((1, "one package"), 2, 1, 0, 1, before=before) == (
        "investigate-codebase · normal band, re-scored DOWN from deep after pass 1 — scope 2 → 1 (one package), "
        "contradiction 2, size 1, ambiguity 0, cost-of-being-wrong 1 = 5 → 3 children + reconciler, 2 rounds max"
    )


def test_worked_cost_floor():
    assert line(1, 1, 1, 0, (2, "answer authorises dropping a column")) == (
        "investigate-codebase · normal band — scope 1, contradiction 1, size 1, ambiguity 0, cost-of-being-wrong 2 "
        "(answer authorises dropping a column) = 5; override: cost-of-being-wrong=2 holds the floor at normal "
        "→ 3 children + reconciler, 2 rounds max"
    )
