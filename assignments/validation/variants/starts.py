"""Answers to Part A. With no id, a variant is marked on the example's numbers."""

# %% question="student-id" name="ada"
student_id = "demo-ada"

# %% question="student-id" name="ben"
student_id = " Demo-Ben"

# %% question="student-id" name="cleo"
student_id = "demo-cleo"

# %% question="student-id" name="dev"
student_id = "demo-dev"

# %% question="plus-plus-by-hand" name="two-decimals"
a, b, *rest = points.to_numpy()
nearest = [min(((p - a) ** 2).sum(), ((p - b) ** 2).sum()) for p in rest]
chances = [f"{each / sum(nearest):.2f}" for each in nearest]

# %% question="plus-plus-by-hand" name="plain-distances" faults="not-squared" at_least=0.5 at_most=0.5
a, b, *rest = points.to_numpy()
nearest = [min(((p - a) ** 2).sum(), ((p - b) ** 2).sum()) ** 0.5 for p in rest]
chances = [round(each / sum(nearest), 3) for each in nearest]

# %% question="plus-plus-by-hand" name="percentages"
a, b, *rest = points.to_numpy()
nearest = [min(((p - a) ** 2).sum(), ((p - b) ** 2).sum()) for p in rest]
chances = [round(100 * each / sum(nearest), 1) for each in nearest]

# %% question="plus-plus-by-hand" name="all-alike" faults="uniform" at_most=0
chances = [1 / 4] * 4


# %% question="plus-plus" name="plain-python"
import math
import random


def kmeans_plus_plus(k, X):
    rows = X.tolist()
    centres = [random.choice(rows)]
    for _ in range(k - 1):
        weights = [min(math.dist(row, c) for c in centres) ** 2 for row in rows]
        centres += random.choices(rows, weights)
    return centres


# %% question="plus-plus" name="roulette-in-loops"
def kmeans_plus_plus(k, X, seed=None):
    state = np.random.RandomState(seed)
    centres = np.zeros((k, X.shape[1]))
    centres[0] = X[state.randint(len(X))]
    for j in range(1, k):
        d = np.array([min(np.linalg.norm(x - c) ** 2 for c in centres[:j]) for x in X])
        r = state.rand()
        for i, reached in enumerate(np.cumsum(d / (d.sum() + 1e-12))):
            if r < reached:
                break
        centres[j] = X[i]
    return centres


# %% question="plus-plus" name="seeded-outside-and-sorted"
generator = np.random.default_rng(42)


def kmeans_plus_plus(k, X):
    taken, closest = {generator.integers(len(X))}, np.inf
    new = min(taken)
    while len(taken) < k:
        closest = np.minimum(closest, ((X - X[new]) ** 2).sum(axis=1))
        new = np.searchsorted(closest.cumsum(), generator.random() * closest.sum(), side="right")
        taken.add(new)
    return X[sorted(taken)].astype(np.float32)


# %% question="plus-plus" name="exponential-race"
from sklearn.metrics import pairwise_distances


def kmeans_plus_plus(k, X):
    D, rows = pairwise_distances(X) ** 2, [np.random.permutation(len(X))[0]]
    for _ in range(1, k):
        rows.append((D[rows].min(axis=0) / np.random.exponential(size=len(X))).argmax())
    return tuple(X[rows])


# %% question="plus-plus" name="not-squared" faults="not-squared" at_least=0.3 at_most=0.3
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1)
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="squared-twice" faults="squared-twice" at_least=0.3 at_most=0.3
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres, "sqeuclidean").min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="cubed" faults="wrong-power" at_least=0.3 at_most=0.3
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 3
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="last-centre" faults="last-centre-only" at_least=0.15 at_most=0.15
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = ((X - centres[-1]) ** 2).sum(axis=1)
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="farthest" faults="always-the-farthest" at_least=0.15 at_most=0.15
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[d.argmax()])
    return np.array(centres)


# %% question="plus-plus" name="forgets-the-chances" faults="ignores-distance" at_most=0
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X))])
    return np.array(centres)


# %% question="plus-plus" name="starts-at-row-0" faults="fixed-first" at_least=0.3 at_most=0.3
def kmeans_plus_plus(k, X):
    centres = [X[0]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="starts-in-the-middle" faults="wrong-chances" at_most=0
def kmeans_plus_plus(k, X):
    centres = [X[len(X) // 2]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="one-row-short" faults="never-the-last-row" at_least=0.36 at_most=0.36
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(0, len(X) - 1)]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="unique-rows" faults="drops-repeats" at_least=0.36 at_most=0.36
def kmeans_plus_plus(k, X):
    X = np.unique(X, axis=0)
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="seeded-inside" faults="never-varies" at_most=0
def kmeans_plus_plus(k, X):
    np.random.seed(0)
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="manhattan" faults="wrong-distance" at_least=0.7 at_most=0.7
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres, "cityblock").min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="starts-at-the-mean" faults="not-rows" at_most=0
def kmeans_plus_plus(k, X):
    centres = [X.mean(axis=0)]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="one-too-many" faults="no-result" at_most=0
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k):
        d = cdist(X, centres).min(axis=1) ** 2
        centres.append(X[np.random.choice(len(X), p=d / d.sum())])
    return np.array(centres)


# %% question="plus-plus" name="greedy" faults="best-of-several" at_least=0.36 at_most=0.36
def kmeans_plus_plus(k, X):
    centres = [X[np.random.randint(len(X))]]
    for _ in range(k - 1):
        d = cdist(X, centres).min(axis=1) ** 2
        tried = X[np.random.choice(len(X), 2 + int(np.log(k)), p=d / d.sum())]
        centres.append(min(tried, key=lambda c: np.minimum(d, ((X - c) ** 2).sum(1)).sum()))
    return np.array(centres)


# %% question="plus-plus" name="wraps-sklearn" faults="library-call" at_most=0
from sklearn.cluster import kmeans_plusplus


def kmeans_plus_plus(k, X):
    return kmeans_plusplus(X, k, n_local_trials=1)[0]


# %% question="starts-compared" name="seeds"
random_fits, plus_fits = [], []
for seed in range(25):
    random_fits.append(KMeans(6, init="random", n_init=1, random_state=seed).fit(X))
    plus_fits.append(KMeans(6, n_init=1, random_state=seed).fit(X))


# %% question="starts-compared" name="by-seed-with-one-generator"
shared = np.random.RandomState(3)
random_fits = {n: KMeans(6, init="random", n_init=1, random_state=shared).fit(X) for n in range(25)}
plus_fits = np.array([KMeans(6, n_init="auto", random_state=shared).fit(X) for _ in range(25)])


# %% question="starts-compared" name="ten-starts-by-default" faults="several-starts" at_least=0.5 at_most=0.5
random_fits = [KMeans(6, init="random").fit(X) for _ in range(25)]
plus_fits = [KMeans(6, n_init=1).fit(X) for _ in range(25)]


# %% question="starts-compared" name="two-starts-each" faults="several-starts" at_least=0.5 at_most=0.5
random_fits = [KMeans(6, init="random", n_init=1).fit(X) for _ in range(25)]
plus_fits = [KMeans(6, n_init=2).fit(X) for _ in range(25)]


# %% question="starts-compared" name="five-clusters" faults="wrong-k" at_least=0.5 at_most=0.5
random_fits = [KMeans(5, init="random", n_init=1).fit(X) for _ in range(25)]
plus_fits = [KMeans(6, n_init=1).fit(X) for _ in range(25)]


# %% question="starts-compared" name="both-spread" faults="wrong-start" at_least=0.5 at_most=0.5
random_fits = [KMeans(6, n_init=1).fit(X) for _ in range(25)]
plus_fits = [KMeans(6, n_init=1).fit(X) for _ in range(25)]


# %% question="starts-compared" name="one-seed" faults="one-seed" at_least=0.5 at_most=0.5
random_fits = [KMeans(6, init="random", n_init=1).fit(X) for _ in range(25)]
plus_fits = [KMeans(6, n_init=1, random_state=0).fit(X) for _ in range(25)]


# %% question="starts-compared" name="one-model-refitted" faults="one-seed" at_most=0
random_model, plus_model = KMeans(6, init="random", n_init=1), KMeans(6, n_init=1)
random_fits = [random_model.fit(X) for _ in range(25)]
plus_fits = [plus_model.fit(X) for _ in range(25)]


# %% question="starts-compared" name="other-data" faults="wrong-data" at_most=0
X = X[:100]
random_fits = [KMeans(6, init="random", n_init=1).fit(X) for _ in range(25)]
plus_fits = [KMeans(6, n_init=1).fit(X) for _ in range(25)]


# %% question="starts-compared" name="only-inertias" faults="not-fitted" at_most=0
random_fits = [KMeans(6, init="random", n_init=1).fit(X).inertia_ for _ in range(25)]
plus_fits = [KMeans(6, n_init=1).fit(X).inertia_ for _ in range(25)]
