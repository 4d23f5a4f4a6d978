"""How unlikely it is that two students would share what they do, judged by the rest of the class.

Surprise is measured in bits, and each bit halves the chance. So the bits of separate answers add
up, and many ordinary answers in common can weigh as much as one strange one.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
lazy from scipy.sparse import csr_array

from ...core.records import UNPLACED
from .likeness import GROUP, MIN_SHARE, Answer, Author, Match, overlaps, table

# Until the class shows otherwise, this many tokens of a piece are worth one bit.
TOKENS_A_BIT = 3
# Of a worksheet's many answers some will agree, so each one's first bits count for nothing.
LUCK = 2
# A class of this size cannot show which short answers are the usual ones, so more is put down to luck.
SMALL_CLASS = 30
LUCK_IN_A_SMALL_CLASS = 5
# Each token of the shorter answer that the other lacks speaks against copying, by this many bits.
BITS_A_DIFFERENCE = 0.3
# Two answers can be near each other through a textbook or a chatbot, however long they are. So one
# answer by itself is a lead only if no more than this many tokens differ, which is about a line.
LEEWAY = 15
# A pair is named if chance would give a student such a partner about once in this many times.
ODDS = 10_000
# How much each member of a small group with one answer counts towards making that answer usual.
RING_VOICE = 0.05
# Each piece of an answer is compared with every other, and this many are evidence enough.
MOST_PIECES = 300
_MOST_BITS = 100  # for one piece, or the chance of a huge line would be rounded to 0


def _largest_ring(students: int) -> int:
    """Return how many students can have one answer before it counts as a usual way to answer."""
    return min(max(GROUP, students // 25), 12)


def _bits(has: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the surprise of each piece of one answer, given its commoner pieces.

    `has` has shape (students, pieces), and says who wrote each. Whoever has one line of a usual
    plan has most of the others, so a piece is judged among the writers of the one that best
    predicts it.
    """
    shared, size = has @ sizes, sizes.sum()
    nearest = np.sort(shared)[-2]  # the last is the author's own
    in_ring = shared >= min(nearest, max(size - LEEWAY, MIN_SHARE * size))
    ring = in_ring.sum()
    # Two of the ring are the pair in question. The rest may have copied it too, so they hardly
    # show that it is usual, unless they are many.
    voice = RING_VOICE if ring <= _largest_ring(len(has)) else 1
    voices = np.where(in_ring, voice * (ring - 2) / ring, 1)
    sharers = np.flatnonzero(shared)  # the others would add nothing but time
    together = (has[sharers].T * voices[sharers]) @ has[sharers]
    writers = together.diagonal()
    # One made-up writer stands for the students who are not in this class.
    unseen = 2.0 ** -np.minimum(sizes / TOKENS_A_BIT, _MOST_BITS)
    alone = (writers + unseen) / (voices.sum() + 1)
    given = (together + unseen[:, None]) / (writers + 1)
    rank = np.argsort(np.argsort(-writers, kind="stable"))
    is_commoner = rank < rank[:, None]
    return -np.log2(np.maximum(alone, (given * is_commoner).max(axis=1, initial=0)))


def _bits_of_each(sizes: csr_array, rows: np.ndarray) -> csr_array:
    """Return a matrix like `sizes`, with the surprise of each piece in these `rows`, and 0 elsewhere."""
    has = sizes.sign().astype(np.float32).tocsc()
    bits = 0 * sizes.astype(np.float32)
    known: dict[bytes, np.ndarray] = {}  # a class writes many answers more than once
    for start, end in zip(sizes.indptr[rows], sizes.indptr[rows + 1], strict=True):
        end = min(end, start + MOST_PIECES)
        pieces = sizes.indices[start:end]
        if (key := pieces.tobytes()) not in known:
            known[key] = _bits(has[:, pieces].toarray(), sizes.data[start:end])
        bits.data[start:end] = known[key]
    return bits


def _evidence(
    answers: Sequence[Mapping[str, int]], used: Sequence[set[str]], enough: float
) -> csr_array:
    """Return the bits that one question gives each pair, above the diagonal of (students, students).

    `used` has the pieces of each student's earlier answers. One that both have used counts no more.
    """
    sizes = table(answers)
    has = sizes.sign()
    is_repeat = table(
        [
            {piece: piece in own for piece in answer}
            for answer, own in zip(answers, used, strict=True)
        ]
    )
    totals, shared = sizes.sum(axis=1), overlaps(sizes)
    shorter = np.minimum(totals[shared.row], totals[shared.col])
    differences = shorter - shared.data
    is_alike = differences <= (1 - MIN_SHARE) * shorter
    one, other = shared.row[is_alike], shared.col[is_alike]
    bits = _bits_of_each(sizes, np.union1d(one, other))
    either_way = (bits @ has.T - bits.multiply(is_repeat) @ is_repeat.T).toarray()
    luck = max(LUCK, LUCK_IN_A_SMALL_CLASS * min(1, SMALL_CLASS / len(answers)))
    surprise = np.minimum(either_way[one, other], either_way[other, one]) - luck
    at_most = enough + BITS_A_DIFFERENCE * LEEWAY
    evidence = np.minimum(surprise, at_most) - BITS_A_DIFFERENCE * differences[is_alike]
    return csr_array((evidence.clip(min=0), (one, other)), shape=shared.shape)


def unusually_alike(answers: Sequence[Answer]) -> dict[tuple[Author, Author], list[Match]]:
    """Return the alike answers of each pair of students who share more than chance explains."""
    work: dict[Author, dict[str, Answer]] = defaultdict(dict)
    for answer in answers:
        work[answer.author][answer.question] = answer
    authors = sorted(work)
    if len(authors) < 2:
        return {}
    enough = math.log2(ODDS * len(authors))
    used = [set[str]() for _ in authors]
    total, found = csr_array((len(authors), len(authors))), []
    for question in dict.fromkeys(answer.question for answer in answers):
        # Code that could not be placed under a question may answer any.
        given = {
            number: theirs
            for number, author in enumerate(authors)
            if (theirs := work[author].get(question) or work[author].get(UNPLACED))
        }
        pieces = [given[n].pieces.sizes if n in given else {} for n in range(len(authors))]
        evidence = _evidence(pieces, used, enough)
        total += evidence
        found.append((given, evidence))
        for own, new in zip(used, pieces, strict=True):
            own.update(new)
    pairs = (total >= enough - 1e-3).nonzero()  # a copy may reach just `enough`, but for rounding
    matches: dict[tuple[Author, Author], list[Match]] = defaultdict(list)
    for given, evidence in found if len(pairs[0]) else ():
        for one, other in np.transpose(pairs)[evidence[pairs] > 0].tolist():
            matches[authors[one], authors[other]].append((given[one], given[other]))
    return dict(sorted(matches.items()))
