"""Running the self-checks on a `View` of the notebook."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ..probes import Message, Prober
from ..questions import Outcome, Question, fraction
from ..strays import Drawn, Strays
from ..student import Patience, Student
from .layout import Layout
from .memory import DELETED
from .view import View


@dataclass
class Verdict:
    question: Question
    outcomes: list[Outcome]
    wanted_figures: bool
    doubts: list[str] = field(default_factory=list)  # why a fresh run may differ

    @property
    def passed(self) -> bool:
        return all(outcome.passed for outcome in self.outcomes)

    @property
    def share(self) -> float:
        """A check of form has no weight, so passing them all counts as earning everything."""
        return 1.0 if self.passed else min(fraction(self.outcomes), 0.999)


class Judge:
    """`asked` is the question that is being checked alone, or empty if all of them are."""

    def __init__(
        self, questions: dict[str, Question], layout: Layout, view: View, prober: Prober, asked: str
    ) -> None:
        self._questions, self._layout, self._view = questions, layout, view
        self._prober, self._asked = prober, asked
        self._patience = Patience()
        self._variables = dict(prober.namespace)
        prober.definitions = view.functions

    @cached_property
    def _drawn(self) -> list[Drawn]:
        return self._view.figures(self._asked)

    def verdicts(self) -> list[Verdict]:
        chosen = [self._asked] if self._asked else list(self._questions)
        verdicts = {id: self._judge(id) for id in chosen}
        if any(map(self._may_gain_from_a_stray, verdicts.values())):
            # Whether a figure is spare depends on all the other questions.
            verdicts = {id: verdicts.get(id) or self._judge(id) for id in self._questions}
            strays = Strays(
                self._drawn,
                {id: each.share for id, each in verdicts.items() if each.wanted_figures},
                lambda id, drawn: self._judge(id, drawn).share,
                [task.id for task in self._layout.tasks.values() if task.has_names],
            )
            for match in strays.matches():
                verdicts[match.question] = self._judge(match.question, match.figures)
        for id in chosen:
            verdicts[id].doubts = self._view.doubts(id, verdicts[id].passed)
        return [verdicts[id] for id in chosen]

    def _may_gain_from_a_stray(self, verdict: Verdict) -> bool:
        if verdict.passed or not verdict.wanted_figures:
            return False
        added = [drawn for drawn in self._drawn if drawn.role != "answer"]
        return bool(added) and self._judge(verdict.question.id, added).share > verdict.share

    def _judge(self, id: str, figures: list[Drawn] | None = None) -> Verdict:
        as_of_then, as_of_now = self._view.variables_for(id), self._view.variables_for(None)
        verdict = self._run(id, as_of_then, figures)
        # The grader too looks further down for an answer that is missing.
        lacks_something = any(outcome.undefined for outcome in verdict.outcomes)
        if lacks_something and as_of_then.keys() != as_of_now.keys():
            return self._run(id, as_of_now, figures)
        return verdict

    def _run(self, id: str, differences: dict[str, Any], figures: list[Drawn] | None) -> Verdict:
        namespace = self._prober.namespace
        namespace.update(self._variables)
        for name, value in differences.items():
            if value is DELETED:
                namespace.pop(name, None)
            else:
                namespace[name] = value
        wanted_figures = False

        def read_figures(question: str) -> list[Any]:
            nonlocal wanted_figures
            wanted_figures = True
            own = [drawn for drawn in self._drawn if drawn.block == question]
            return [drawn.figure for drawn in (own if figures is None else figures)]

        student = Student(_Work(self._prober.answer, read_figures), patience=self._patience)
        outcomes = self._questions[id].run(student)
        if error := self._view.error_under(id):
            outcomes = [_blaming(error, outcome) for outcome in outcomes]
        return Verdict(self._questions[id], outcomes, wanted_figures)


def _blaming(error: str, outcome: Outcome) -> Outcome:
    """An answer that is missing because its cell failed is wrong, and not blank."""
    if outcome.fault != "not-attempted":
        return outcome
    return replace(outcome, fault="error", seen=f"Its cell raised {error}. {outcome.seen}")


@dataclass
class _Work:
    """What the checks' `Student` looks at."""

    answer: Callable[[Message], Message]
    read_figures: Callable[[str], list[Any]]

    def probe(self, probe: Message) -> Message:
        return self.answer(probe)

    def figures(self, question: str) -> list[Any]:
        return self.read_figures(question)

    def printed(self, question: str) -> str:
        return ""
