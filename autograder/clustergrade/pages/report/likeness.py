"""Finding code that is alike once names, comments and layout are set aside."""

import builtins
import keyword
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import triu
from sklearn.feature_extraction.text import CountVectorizer

# Code is compared as overlapping runs of this many tokens. Anything shorter is a common idiom.
RUN = 12
# Two answers match if they share this many unusual runs, which is about five lines, and those are
# at least this share of the unusual runs in the shorter answer.
MIN_RUNS = 40
MIN_SHARE = 0.6
MAX_CODE = 50_000
_TOKEN = re.compile(r'''#.*|"""[\s\S]*?"""|"[^"\n]*"|'[^'\n]*'|\.?[^\W\d]\w*|\d[\d.]*|\S''')
# Students do not choose these names, so they are kept when all others are made the same.
_FIXED_NAMES = {*keyword.kwlist, *vars(builtins), "np", "plt", "pd"}


@dataclass(frozen=True)
class Answer:
    student: str
    question: str
    code: str


@dataclass(frozen=True)
class Match:
    first: Answer
    second: Answer
    runs: int
    share: float


@lru_cache(maxsize=4096)
def _runs(code: str) -> frozenset[int]:
    """Return the hash of each run of tokens, with all names alike and all strings alike."""
    tokens = []
    for token in _TOKEN.findall(code[:MAX_CODE]):
        if token.startswith(("#", '"""')):
            continue
        if token.isidentifier() and token not in _FIXED_NAMES:
            tokens.append("name")
        elif token.startswith(('"', "'")):
            tokens.append("text")
        else:
            tokens.append(token)
    return frozenset(
        hash(tuple(tokens[start : start + RUN])) for start in range(len(tokens) - RUN + 1)
    )


def common_limit(students: int) -> int:
    """Return how many students can write the same thing before it stops being unusual."""
    return max(4, students // 50)


def matches(answers: Sequence[Answer], given: Iterable[str]) -> list[Match]:
    """Return the pairs of answers that are unusually alike, the most alike first.

    `given` is the template's code, which counts for nothing.
    """
    template_runs = frozenset[int]().union(*map(_runs, given))
    own_runs = [_runs(answer.code) - template_runs for answer in answers]
    if not any(own_runs):
        return []
    # This has shape (answers, runs), with a 1 where an answer contains a run.
    contains = CountVectorizer(analyzer=list, dtype=np.int32).fit_transform(own_runs)
    answers_per_run = np.asarray(contains.sum(axis=0)).ravel()
    class_size = len({answer.student for answer in answers})
    unusual = contains[:, answers_per_run <= common_limit(class_size)]
    runs_per_answer = np.asarray(unusual.sum(axis=1)).ravel()
    # Above the diagonal, each pair of answers appears once, with the number of runs it shares.
    pairs = triu(unusual @ unusual.T, 1).tocoo()
    shares = pairs.data / np.minimum(runs_per_answer[pairs.row], runs_per_answer[pairs.col])
    alike = []
    for pair in np.flatnonzero((pairs.data >= MIN_RUNS) & (shares >= MIN_SHARE)):
        first, second = answers[pairs.row[pair]], answers[pairs.col[pair]]
        if first.student != second.student:
            alike.append(Match(first, second, int(pairs.data[pair]), float(shares[pair])))
    return sorted(alike, key=lambda match: (-match.runs, match.first.student, match.second.student))
