"""Putting similar answers next to each other. It affects only the order, never a mark."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer


def similar_together(texts: list[str]) -> list[int]:
    """From the most typical text, go each time to the nearest that is left, by TF-IDF."""
    if len(texts) < 3:
        return list(range(len(texts)))
    # The extra word keeps the vocabulary from being empty.
    vectors = TfidfVectorizer(sublinear_tf=True, dtype=np.float32).fit_transform(
        f"{text} answer" for text in texts
    )
    alike = (vectors @ vectors.T).toarray()
    order = [int(alike.sum(axis=1).argmax())]
    while len(order) < len(texts):
        alike[:, order[-1]] = -1
        order.append(int(alike[order[-1]].argmax()))
    return order
