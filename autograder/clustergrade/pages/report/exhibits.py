"""Laying out each lead's answers side by side, with what they have in common marked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .leads import Kind, Lead
from .likeness import Answer, Author
from .pieces import LONGEST_READ, Cutter


@dataclass(frozen=True)
class Side:
    """One text, and everyone who wrote exactly that."""

    authors: list[Author]
    is_prose: bool
    rows: list[tuple[str, bool]]  # each with whether another answer has it too
    alike: list[Author]  # whose answers it was matched with, if not simply all the others


@dataclass(frozen=True)
class Exhibit:
    authors: list[Author]
    questions: list[str]
    sides: dict[str, list[Side]]  # by question


@dataclass(frozen=True)
class Exhibits:
    by_kind: dict[Kind, list[Exhibit]]
    earlier: dict[str, int]  # how many students each earlier course had


def exhibits(leads: Sequence[Lead], cutter: Cutter, earlier: Iterable[Author]) -> Exhibits:
    by_kind = defaultdict(list)
    for lead in leads:
        by_kind[lead.kind].append(_exhibit(lead, cutter))
    return Exhibits(dict(by_kind), Counter(author.course for author in earlier))


def _exhibit(lead: Lead, cutter: Cutter) -> Exhibit:
    partners = defaultdict(set)
    for one, other in lead.matches:
        partners[one].add(other.author)
        partners[other].add(one.author)
    answers = list(dict.fromkeys([*lead.answers, *partners]))  # the partner may be a model answer
    writers = Counter(piece for answer in answers for piece in answer.pieces.sizes)
    shared = {piece for piece, count in writers.items() if count > 1}
    same_text: dict[tuple[str, str], list[Answer]] = defaultdict(list)
    for answer in answers:
        same_text[answer.question, answer.text].append(answer)
    sides = defaultdict(list)
    for (question, _), same in same_text.items():
        authors = sorted(answer.author for answer in same)
        alike = sorted({each for answer in same for each in partners[answer]}.difference(authors))
        rows = _rows(same[0], shared, cutter)
        sides[question].append(Side(authors, same[0].is_prose, rows, alike))
    questions = list(dict.fromkeys(answer.question for answer in lead.answers))
    return Exhibit(lead.authors, questions, dict(sides))


def _rows(answer: Answer, shared: set[str], cutter: Cutter) -> list[tuple[str, bool]]:
    lines = [] if answer.is_prose else cutter.own_lines(answer.text)
    marked = {row for line in lines if line.shape in shared for row in line.rows}
    rows = answer.text[:LONGEST_READ].split("\n")
    return [(text, row in marked) for row, text in enumerate(rows)]
