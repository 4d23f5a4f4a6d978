"""Work that a person may want to look into. A lead never changes, flags or holds back a mark."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from ...content.assignment import Assignment
from ...content.wording import read_wording
from ...core.records import UNPLACED
from . import likeness
from .likeness import Answer, Author, Match
from .pieces import Cutter
from .surprise import unusually_alike

Work = Mapping[Author, Mapping[str, str]]  # what each student wrote under each question
MODEL = Author("", "the model answer")
_SOLUTION_MARKER = "### BEGIN SOLUTION"


class Kind(StrEnum):
    MODEL = "Like the model answers"
    SAME_WORK = "The same work throughout"
    ALIKE = "Unusually alike"
    WORD_FOR_WORD = "One answer, word for word"


@dataclass(frozen=True)
class Lead:
    """Students whose work is alike, and the answers that show it."""

    kind: Kind
    answers: Sequence[Answer]
    matches: Sequence[Match] = ()  # which is like which, unless all are like each other

    @property
    def authors(self) -> list[Author]:
        return sorted({answer.author for answer in self.answers})


class LeadFinder:
    def __init__(self, assignment: Assignment) -> None:
        worksheet = assignment.worksheet
        wordings = read_wording(assignment.folder).values()
        self.cutter = Cutter(worksheet, [source for sources in wordings for source in sources])
        self._is_prose = {task.id: task.prose for task in worksheet.tasks} | {UNPLACED: False}
        # A class writes many answers more than once.
        self._cut_code, self._cut_prose = cache(self.cutter.code), cache(self.cutter.prose)
        self._models = self._answers(MODEL, assignment.solved)

    def _answers(self, author: Author, texts: Mapping[str, str]) -> list[Answer]:
        answers = []
        for question, is_prose in self._is_prose.items():
            if text := texts.get(question):
                pieces = self._cut_prose(text) if is_prose else self._cut_code(text)
                answers.append(Answer(author, question, text, is_prose, pieces))
        return answers

    def leads(self, work: Work) -> list[Lead]:
        """Return the leads that involve this year's students, by kind and then the largest first."""
        answers = {author: self._answers(author, work[author]) for author in sorted(work)}
        leads = list(self._like_the_models(answers))
        # Students who have the model answers would otherwise all be paired with each other too.
        explained = {answer for lead in leads for answer in lead.answers}
        rest = {
            author: [each for each in own if each.pieces.sizes and each not in explained]
            for author, own in answers.items()
        }
        leads += _between_students(rest)
        leads = [lead for lead in leads if any(not author.course for author in lead.authors)]
        kinds = list(Kind)
        return sorted(leads, key=lambda lead: (kinds.index(lead.kind), -len(lead.answers)))

    def _like_the_models(self, answers: dict[Author, list[Answer]]) -> Iterator[Lead]:
        models = {model.question: model for model in self._models}
        for own in answers.values():
            matches = likeness.copies_of(self._models, own)
            # The markers are never in a released notebook, so they give away even a short answer.
            matches += [
                (answer, models.get(answer.question, self._models[0]))
                for answer in own
                if _SOLUTION_MARKER in answer.text
            ]
            if copies := dict.fromkeys(answer for answer, _ in matches):
                yield Lead(Kind.MODEL, list(copies), matches)


def _same_work(work: dict[Author, list[Answer]]) -> list[set[Author]]:
    answers = [answer for own in work.values() for answer in own]
    # Someone who copies all the code may still write their own prose.
    code = [answer for answer in answers if not answer.is_prose]
    pairs = [*likeness.alike_throughout(answers), *likeness.alike_throughout(code)]
    return likeness.groups_of([*likeness.to_the_letter(work), *pairs])


def _between_students(work: dict[Author, list[Answer]]) -> list[Lead]:
    leads, repeated = [], set[Answer]()
    for group in _same_work(work):
        members = sorted(group)
        leads.append(Lead(Kind.SAME_WORK, [each for author in members for each in work[author]]))
        # A group's code counts once, or its size would make it look like a common way to answer.
        repeated.update(
            each for author in members[1:] for each in work[author] if not each.is_prose
        )
    answers = [each for own in work.values() for each in own if each not in repeated]
    further = list(_joined(unusually_alike(answers)))
    further += [Lead(Kind.WORD_FOR_WORD, group) for group in likeness.word_for_word(answers)]
    for lead in further:
        own = set(lead.answers)
        if not any(
            own.issubset(other.answers) for other in leads if len(other.answers) >= len(own)
        ):
            leads.append(lead)
    return leads


def _joined(pairs: dict[tuple[Author, Author], list[Match]]) -> Iterator[Lead]:
    """Make one lead of the pairs that have a student in common, so that a ring is seen whole."""
    matches_of: dict[Author, list[Match]] = defaultdict(list)
    for (first, _), matches in pairs.items():
        matches_of[first] += matches
    for group in likeness.groups_of(pairs):
        matches = [match for author in sorted(group) for match in matches_of[author]]
        answers = dict.fromkeys(answer for match in matches for answer in match)
        yield Lead(Kind.ALIKE, list(answers), matches)
