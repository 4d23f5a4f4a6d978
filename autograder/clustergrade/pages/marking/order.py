"""Putting similar answers next to each other. It affects only the order, never a mark."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer


def similar_together(texts: list[str]) -> list[int]:
    """Return the texts' indexes in an order that keeps similar ones together.

    It starts at the most typical text, and goes each time to the nearest that is left, by TF-IDF.
    """
    if len(texts) < 3:
        return list(range(len(texts)))
    # The extra word keeps the vocabulary from being empty.
    vectors = TfidfVectorizer(sublinear_tf=True, dtype=np.float32).fit_transform(
        f"{text} answer" for text in texts
    )
    similarity = (vectors @ vectors.T).toarray()
    order = [int(similarity.sum(axis=1).argmax())]
    while len(order) < len(texts):
        current = order[-1]
        similarity[:, current] = -1  # so that it is never chosen again
        order.append(int(similarity[current].argmax()))
    return order
