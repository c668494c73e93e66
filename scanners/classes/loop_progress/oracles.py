"""The oracles for loops that may not advance: a stalled cursor, a batch that is fetched again, and other stalls."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from scanners.fixes.interference import Read, reads_of
from scanners.fixes.safety import quoted
from scanners.lanes.normal import said_by
from scanners.lanes.tree import Call, Constant, Loop, Name
from scanners.model import Run
from scanners.proof.cut import Cut
from scanners.proof.oracle import PROBED_ROUNDS, Evidence, Expectation, Oracle, listed, steering
from scanners.proof.runner import LARGE_FUEL, Reply, Runner, Trial
from scanners.proof.search import choices_for
from scanners.proof.shapes import COLLECTIONS, Choice, Scalar, Shapes

_SIZE = 8
_FIRST_ELEMENT = "k00000"
_WORDS = "aa " * 99 + "aa"


class StalledCursor(Oracle):
    watch = "rounds"
    starts = (Trial(6, paging="strict", most_hits=50),)
    not_shown = "the loop ran, but its query could not be made to page through made-up rows"

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        """The same loop must end when the bound is strict, or else the stubs are to blame."""
        return reply.ended and reply.hits >= 1 and reply.rows_read > 0

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        rows = min(2 * reply.page_size + 1, 5001) if reply.page_size else 1200
        control = runner.explore(replace(trial, n=rows, most_hits=10 if reply.page_size else rows + 2), LARGE_FUEL)
        if not control.ended or control.hits < 2:
            return None
        stalled = replace(trial, n=rows, paging="inclusive", keys="tied", most_hits=max(10, 3 * control.hits))
        reply = runner.explore(stalled, LARGE_FUEL)
        if reply.stopped != "hits":
            return None
        text = (
            f"on {rows:,} rows that share one cursor value it was still reading after {stalled.most_hits} pages; "
            f"with a unique key and a strict bound it ends after {control.hits}"
        )
        return Evidence(stalled, (Run(rows, stalled.most_hits),), text, reply)


class Refetch(Oracle):
    watch = "rounds"
    starts = (Trial(_SIZE, paging="pending", most_hits=3 * _SIZE),)
    not_shown = "the loop ran, but no made-up row was left to be fetched again where another was dealt with"
    _ROUNDS = 1000

    def progress(self, trial: Trial, reply: Reply) -> int:
        return min(reply.hits, 2)

    def awkward(self, shapes: Shapes, key: str) -> Iterator[Choice]:
        if key.startswith(".") and shapes.kind(key) == "number":
            yield from (Choice(key, "constant", value) for value in (0, 10**6))

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped in ("hits", "tests") and reply.rows_read >= reply.hits - 1 > 0

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        """The loop must drain the table when one field of the rows is otherwise, or else the stubs are to blame."""
        if trial.keys != "matching" or any("()" in each.key for each in trial.choices):
            return None
        for one in choices_for(runner, replace(trial, choices=()), reply, self):
            if not self._is_free_field(runner.shapes, one):
                continue
            rest = tuple(each for each in trial.choices if each.key != one.key)
            control = replace(trial, choices=rest if one in trial.choices else (*rest, one))
            runner.explore(control)
            drained = runner.measure(control)
            if not (_ends(drained) and drained.hits >= 2 and drained.rows_read >= trial.n):
                continue
            stalled = replace(trial, most_hits=self._ROUNDS)
            last = runner.measure(stalled, LARGE_FUEL // 2)
            if last.stopped != "hits":
                return None
            given = _values(trial) or f"whose `{one.key[1:]}` makes it skip them"
            text = (
                f"it was still fetching the same rows after {self._ROUNDS:,} rounds on rows {given}; "
                f"on rows that it deals with it ends after {drained.hits}"
            )
            return Evidence(stalled, (Run(trial.n, self._ROUNDS),), text, last)
        return None

    def _is_free_field(self, shapes: Shapes, choice: Choice) -> bool:
        """Whether the choice sets a field of the rows that the query does not mention, and so cannot have ruled out."""
        loop, name = self.site.loop, choice.key[1:]
        if not (loop and choice.aspect == "constant" and name.isidentifier() and "inner" in shapes.uses[choice.key]):
            return False
        end = next((each.body.start for each in loop.find(Loop) if each is not loop), loop.end)
        query = " ".join(said_by(each) for each in (self.site.function or loop).walk() if each.start < end)
        return not re.search(rf"(?<![A-Za-z0-9]){re.escape(name)}(?![A-Za-z0-9])", query)


class Progress(Oracle):
    watch = "rounds"
    starts = (Trial(_SIZE, most_hits=PROBED_ROUNDS),)
    not_shown = "the loop ran, but no made-up input made it stall where another made it end"
    _ROUNDS = 10_000
    _NUMBERS = (1, 0, -1, 7, 0.1)
    _TEXTS = ("/a/b", "C:\\a\\b", "a/b", "", "a" * 300, _WORDS, _FIRST_ELEMENT)

    def steady(self) -> Iterable[Read]:
        test = self.site.loop.test if self.site.loop else None
        return reads_of(self.site.project, test) if test else ()

    def assumptions(self, evidence: Evidence, stubbed: Sequence[Call], cut: Cut) -> Iterator[str]:
        """A stub gives the same answer each time, where the real call might give one that ends the loop."""
        return (f"{quoted(each.callee)} keeps giving the same answer" for each in steering(self.site, stubbed))

    def expectation(self, evidence: Evidence) -> Expectation:
        return Expectation("ends", (evidence.trial.n,))

    def progress(self, trial: Trial, reply: Reply) -> int:
        return -1 if reply.stopped == "hits" else min(reply.hits, 3)  # That stall has just failed to convince.

    def awkward(self, shapes: Shapes, key: str) -> Iterator[Choice]:
        kind = shapes.kind(key)
        test = self.site.loop.test if self.site.loop else None
        is_end = self.site.target.shape.endswith("-step") and test and any(each.id == key for each in test.find(Name))
        if (kind == "number" or "added" in shapes.uses[key]) and not is_end:
            numbers = (1, 0.1, 7) if self.site.target.shape == "inexact-step" else self._NUMBERS
            yield from (Choice(key, "constant", value) for value in numbers)
        if kind == "text" or (kind == "unknown" and "compared" in shapes.uses[key]):
            literals = (each.value for each in (self.site.loop or self.site.operation).find(Constant))
            texts = [each for each in literals if isinstance(each, str) and len(each) < 10]
            yield from (Choice(key, "constant", value) for value in dict.fromkeys([*self._TEXTS, *texts[:6]]))
        is_ordered = kind == "unknown" and "ordered" in shapes.uses[key]
        if (kind == "date" or is_ordered) and "outer" in shapes.uses[key]:
            yield Choice(key, "later", 1)  # By a millisecond, so that a short step cannot pass for none.
        if kind in COLLECTIONS:
            yield Choice(key, "size", 1)

    def is_promising(self, trial: Trial, reply: Reply) -> bool:
        return reply.stopped == "hits"

    def confirm(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        """The loop must also run and end when one input changes and no stub does, or else the stubs are to blame."""
        is_steered = any("()" in choice.key and choice.aspect != "size" for choice in trial.choices)
        test = self.site.loop.test if self.site.loop else None
        asks_stub = test and any(
            call.name in {name.rpartition(".")[2] for name in reply.stubs} for call in test.find(Call)
        )
        if asks_stub or (is_steered and self.site.target.shape != "climb"):  # A climb goes on while nothing is found.
            return None
        replies = [(each, runner.measure(each)) for each in self._neighbours(runner, trial, reply)]
        ending = [each for each, other in replies if _ends(other)]
        if unset := self._unset_steps(runner.shapes, trial, reply):
            stalls = (each for each, other in replies if other.stopped == "hits")
            stall = next((each for each in stalls if unset <= {one.key for one in each.choices}), None)
            return self._evidence(runner, stall, ending, replies) if stall and ending else None
        if not ending:
            return self._past_branch(runner, trial, reply)
        return self._evidence(runner, trial, ending, replies)

    def _unset_steps(self, shapes: Shapes, trial: Trial, reply: Reply) -> set[str]:
        """The inputs that are added to a counter while they are still made-up text, which no real step is."""
        keys = {key for key, use, _ in reply.seen if use == "added" and shapes.kind(key) == "unknown"}
        return keys - {each.key for each in trial.choices} if self.site.target.shape == "zero-step" else set()

    def _past_branch(self, runner: Runner, trial: Trial, reply: Reply) -> Evidence | None:
        """The way out may lie behind the test that stalls the loop, and need an empty page. Both runs get that page."""
        for passing, failing in list(_outcomes(runner, trial, reply))[:4]:
            later = choices_for(runner, passing, runner.explore(passing))
            empties = [each for each in later if (each.aspect, each.value) == ("size", 0)]
            empties += [each for each in later if each.value is None and "()" not in each.key]
            for empty in [each for each in empties if each.key != failing.choices[-1].key][:4]:
                control, stalled = (replace(each, choices=(*each.choices, empty)) for each in (passing, failing))
                if _ends(runner.measure(control)) and runner.measure(stalled).stopped == "hits":
                    return self._evidence(runner, stalled, [control], [])
        return None

    def _evidence(
        self, runner: Runner, trial: Trial, ending: list[Trial], replies: list[tuple[Trial, Reply]]
    ) -> Evidence | None:
        # A value that the reader can try says more than "made-up input".
        varied = {choice.key for each in ending for choice in each.choices}
        named = (
            each for each, other in replies if other.stopped == "hits" and varied & {one.key for one in each.choices}
        )
        trial = replace(trial if _values(trial) else next(filter(_values, named), trial), most_hits=self._ROUNDS)
        last = runner.measure(trial, LARGE_FUEL // 2)
        if last.stopped != "hits":
            return None
        given, control = _values(trial) or "on one input", ""
        if chosen := {choice.key for choice in trial.choices if _values(trial)}:
            control = next((_values(each) for each in ending if {one.key for one in each.choices} == chosen), "")
        text = f"it was still going after {self._ROUNDS:,} rounds {given}, though it ends {control or 'on another'}"
        return Evidence(trial, (Run(trial.n, self._ROUNDS),), text, last)

    def _neighbours(self, runner: Runner, trial: Trial, reply: Reply) -> list[Trial]:
        options = [
            each for each in choices_for(runner, replace(trial, choices=()), reply, self) if "()" not in each.key
        ]
        # A stub's pages never run out, so that an empty one ends the loop says nothing against the code.
        answers = runner.shapes.answers()
        options = [
            each for each in options if not (each.key in answers and (each.aspect == "size" or each.value is None))
        ]
        changed = [(*(each for each in trial.choices if each.key != one.key), one) for one in options[:30]]
        without = [tuple(each for each in trial.choices if each != one) for one in trial.choices if "()" not in one.key]
        return [*(replace(trial, choices=choices) for choices in (*changed, *without)), replace(trial, keys="disjoint")]


def _outcomes(runner: Runner, trial: Trial, reply: Reply) -> Iterator[tuple[Trial, Trial]]:
    """For each value that the code tests, an input that passes the test and one that fails it."""
    for choice in choices_for(runner, trial, reply):
        if choice.aspect != "constant" or "()" in choice.key:
            continue
        chosen = replace(trial, choices=(*trial.choices, choice))
        if choice.value is None:
            yield trial, chosen
        elif choice.value in runner.shapes.uses[choice.key].get("literal", ()):
            yield chosen, replace(trial, choices=(*trial.choices, replace(choice, value=_other_than(choice.value))))


def _ends(reply: Reply) -> bool:
    return reply.ended and bool(reply.hits) and not reply.error


def _other_than(value: Scalar) -> Scalar:
    return not value if isinstance(value, bool) else value + 1 if isinstance(value, int | float) else "other"


def _values(trial: Trial) -> str:
    """The plain values chosen, as in "with `step` = 0"; empty if there are none."""
    chosen = [
        each
        for each in trial.choices
        if each.aspect == "constant" and each.value != _FIRST_ELEMENT and "()" not in each.key
    ]
    names = [re.sub(r"[^\w$\[\]]", "", each.key) for each in chosen]
    return (
        f"with {listed([f'`{name}` = {_shown(each.value)}' for name, each in zip(names, chosen, strict=True)])}"
        if chosen
        else ""
    )


def _shown(value: object) -> str:
    if value == _WORDS:
        return f"{len(_WORDS.split())} short words"
    if isinstance(value, str):
        return f"{len(value)} letters" if len(value) > 20 else '`"' + re.sub(r"[`\s]", " ", value) + '"`'
    return "nothing" if value is None else str(value)
