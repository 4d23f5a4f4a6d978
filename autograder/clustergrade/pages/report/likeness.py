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

RUN = 12  # tokens; shorter runs are idioms
MIN_RUNS = 40  # shared, about five lines
MIN_SHARE = 0.6  # of the shorter answer's unusual runs
MAX_CODE = 50_000
_TOKEN = re.compile(r'''#.*|"""[\s\S]*?"""|"[^"\n]*"|'[^'\n]*'|\.?[^\W\d]\w*|\d[\d.]*|\S''')
_FIXED = {*keyword.kwlist, *vars(builtins), "np", "plt", "pd"}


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
    tokens = []
    for token in _TOKEN.findall(code[:MAX_CODE]):
        if token.isidentifier() and token not in _FIXED:
            tokens.append("name")
        elif not token.startswith(("#", '"""')):
            tokens.append("text" if token[0] in "\"'" else token)
    return frozenset(
        hash(tuple(tokens[start : start + RUN])) for start in range(len(tokens) - RUN + 1)
    )


def common_limit(students: int) -> int:
    """What more students than this wrote is not unusual."""
    return max(4, students // 50)


def matches(answers: Sequence[Answer], given: Iterable[str]) -> list[Match]:
    """Most alike first. `given` is the template's code, which counts for nothing."""
    template = frozenset[int]().union(*map(_runs, given))
    own = [_runs(answer.code) - template for answer in answers]
    if not any(own):
        return []
    has = CountVectorizer(analyzer=list, dtype=np.int32).fit_transform(own)
    writers = np.asarray(has.sum(axis=0)).ravel()
    has = has[:, writers <= common_limit(len({answer.student for answer in answers}))]
    sizes, shared = np.asarray(has.sum(axis=1)).ravel(), triu(has @ has.T, 1).tocoo()
    shares = shared.data / np.minimum(sizes[shared.row], sizes[shared.col])
    found = [
        Match(answers[shared.row[n]], answers[shared.col[n]], int(shared.data[n]), float(shares[n]))
        for n in np.flatnonzero((shared.data >= MIN_RUNS) & (shares >= MIN_SHARE))
    ]
    found = [match for match in found if match.first.student != match.second.student]
    return sorted(found, key=lambda match: (-match.runs, match.first.student, match.second.student))
