"""The rules by which answers are more alike than honest work would be."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.sparse import coo_array, csr_array, triu
lazy from scipy.sparse.csgraph import connected_components

from ...core.records import UNPLACED
from .pieces import Pieces

# Sizes are in tokens, of which a line of code has about ten.
# There are few ways to write a short answer, so this much of every answer counts for nothing.
COINCIDENCE = 30
LONG = 60  # an answer of this size is seldom written twice by chance
# What a student shares with the models beyond coincidence, over all answers, must come to this.
ENOUGH = 45
# Two answers are alike only if they share this much of the shorter one.
MIN_SHARE = 0.8
# Two students have the same work if they share this much of the longer one's, and this size.
WHOLE_SHARE = 0.85
WHOLE_SIZE = 200
RING_SHARE = 0.95  # from here up, they count as one when chance is worked out
DEALS = 3  # how many made-up classes show what chance can do
GROUP = 5  # this many students are a group


@dataclass(frozen=True, order=True)
class Author:
    course: str  # empty for this year's
    student: str

    def __str__(self) -> str:
        return f"{self.student} ({self.course})" if self.course else self.student


@dataclass(frozen=True, eq=False)
class Answer:
    author: Author
    question: str
    text: str
    is_prose: bool
    pieces: Pieces


Match = tuple[Answer, Answer]


def groups_of(pairs: Collection[tuple[Author, Author]]) -> list[set[Author]]:
    """Return the groups that chains of these pairs join."""
    authors = sorted({author for pair in pairs for author in pair})
    numbers = {author: number for number, author in enumerate(authors)}
    is_paired = np.zeros((len(authors), len(authors)), bool)
    for one, other in pairs:
        is_paired[numbers[one], numbers[other]] = True
    groups = defaultdict(set)
    for author, label in zip(authors, connected_components(csr_array(is_paired))[1], strict=True):
        groups[label].add(author)
    return list(groups.values())


def _shared(match: Match) -> dict[str, int]:
    first, second = match
    return {
        piece: size for piece, size in first.pieces.sizes.items() if piece in second.pieces.sizes
    }


def _are_alike(match: Match) -> bool:
    first, second = match
    # Code that could not be placed under a question may answer any.
    if first.question != second.question and UNPLACED not in (first.question, second.question):
        return False
    shared = sum(_shared(match).values())
    return shared > COINCIDENCE and shared >= MIN_SHARE * min(first.pieces.size, second.pieces.size)


def _beyond_coincidence(matches: Iterable[Match]) -> int:
    """Add up what two authors share. A line that they repeat in a later answer counts once."""
    total, counted = 0, set[str]()
    for match in matches:
        shared = _shared(match)
        size = sum(shared[piece] for piece in shared.keys() - counted)
        if size > COINCIDENCE:
            total += size - COINCIDENCE
            counted.update(shared)
    return total


def copies_of(models: Sequence[Answer], answers: Sequence[Answer]) -> list[Match]:
    """Return each of one student's answers that is like a model, if together they are too like.

    It makes no difference how many others wrote the same, as a whole class may have the models.
    """
    matches = [(answer, model) for answer in answers for model in models]
    matches = list(filter(_are_alike, matches))
    return matches if _beyond_coincidence(matches) >= ENOUGH else []


def table(rows: Sequence[Mapping[str, int]]) -> csr_array:
    """Return a matrix of shape (rows, pieces), which holds the size of each piece in each row."""
    # scikit-learn's DictVectorizer does this too, but importing it would slow every `grade`.
    numbers: dict[str, int] = {}
    columns = [numbers.setdefault(piece, len(numbers)) for row in rows for piece in row]
    sizes = [size for row in rows for size in row.values()]
    return csr_array((sizes, columns, np.cumsum([0, *map(len, rows)])), dtype=np.int32)


def overlaps(sizes: csr_array) -> coo_array:
    """Return the size that each two rows share. Above the diagonal, each pair appears once."""
    return triu(sizes @ sizes.sign().T, 1, format="coo")


def to_the_letter(work: Mapping[Author, Sequence[Answer]]) -> Iterator[tuple[Author, Author]]:
    """Yield pairs that join the students whose answers are all the very same text."""
    first_to_write: dict[tuple[str, ...], Author] = {}
    for author, answers in work.items():
        if sum(answer.pieces.size for answer in answers) >= LONG:
            first = first_to_write.setdefault(tuple(answer.text for answer in answers), author)
            if first != author:
                yield first, author


def _near_twins(sizes: csr_array, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the pairs of students who share nearly everything, and how much of it they share.

    `sizes` has a row for each answer, and `owners` has the number of the student who wrote it.
    The pairs have shape (pairs, 2), with the lower number first.
    """
    owns = csr_array((np.ones_like(owners), (owners, np.arange(len(owners)))))
    # A piece counts once for a student, however many of their answers have it.
    work = csr_array((owns @ sizes).sign().multiply(sizes.max(axis=0).toarray()))
    totals, shared = work.sum(axis=1), overlaps(work)
    shares = shared.data / np.maximum(totals[shared.row], totals[shared.col])
    found = (shared.data >= WHOLE_SIZE) & (shares >= WHOLE_SHARE)
    return np.column_stack([shared.row[found], shared.col[found]]), shares[found]


def alike_throughout(answers: Sequence[Answer]) -> Iterator[tuple[Author, Author]]:
    """Yield the pairs whose work is nearly all the same, even if each answer is a usual one.

    Where there are few ways to answer, that also happens by chance. So each question's answers are
    dealt out afresh, and a pair must be more alike than any in those made-up classes.
    """
    if not answers:
        return
    authors = sorted({answer.author for answer in answers})
    numbers = {author: number for number, author in enumerate(authors)}
    owners = np.array([numbers[answer.author] for answer in answers])
    sizes = table([answer.pieces.sizes for answer in answers])
    pairs, shares = _near_twins(sizes, owners)
    if not len(pairs):
        return
    # A ring of copiers is dealt out as one student, or its size would pass for chance.
    is_dealt = ~np.isin(owners, pairs[shares >= RING_SHARE, 1])
    questions = np.array([answer.question for answer in answers])[is_dealt]
    rng, by_chance = np.random.default_rng(0), 0.0
    for _ in range(DEALS):
        dealt = owners[is_dealt]
        for question in np.unique(questions):
            dealt[questions == question] = rng.permutation(dealt[questions == question])
        by_chance = _near_twins(sizes[is_dealt], dealt)[1].max(initial=by_chance)
    for one, other in pairs[shares > by_chance].tolist():
        yield authors[one], authors[other]


def word_for_word(answers: Iterable[Answer]) -> list[list[Answer]]:
    """Return each long answer that a group wrote with the very same names or words."""
    same = defaultdict(list)
    for answer in answers:
        if answer.pieces.size >= LONG:
            same[answer.question, answer.pieces.wording].append(answer)
    return [group for group in same.values() if len(group) >= GROUP]
