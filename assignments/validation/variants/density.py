"""Answers to Parts D and E."""

# %% question="dbscan-by-hand" name="border-to-the-right"
from sklearn.cluster import DBSCAN

backwards = DBSCAN(eps=3, min_samples=4).fit(positions[::-1, None])
core_points = set(backwards.components_.ravel())
line_labels = [label if label < 0 else 5 + label for label in backwards.labels_[::-1]]


# %% question="dbscan-by-hand" name="not-itself" faults="leaves-itself-out" at_least=0.37 at_most=0.38
from sklearn.cluster import DBSCAN

backwards = DBSCAN(eps=3, min_samples=5).fit(positions[::-1, None])
core_points = set(backwards.components_.ravel())
line_labels = [label if label < 0 else 5 + label for label in backwards.labels_[::-1]]


# %% question="dbscan-by-hand" name="less-than-eps" faults="strict-radius" at_least=0.37 at_most=0.38
from sklearn.cluster import DBSCAN

backwards = DBSCAN(eps=2.9, min_samples=4).fit(positions[::-1, None])
core_points = set(backwards.components_.ravel())
line_labels = [label if label < 0 else 5 + label for label in backwards.labels_[::-1]]


# %% question="dbscan-by-hand" name="places-in-the-list"
from sklearn.cluster import DBSCAN

fitted = DBSCAN(eps=3, min_samples=4).fit(positions[:, None])
core_points, line_labels = fitted.core_sample_indices_, fitted.labels_


# %% question="dbscan-by-hand" name="linked-by-the-border" faults="spreads-through-borders" at_least=0.75 at_most=0.75
from sklearn.cluster import DBSCAN

fitted = DBSCAN(eps=3, min_samples=4).fit(positions[:, None])
core_points, line_labels = fitted.components_.ravel(), fitted.labels_.clip(max=0)


# %% question="dbscan-by-hand" name="all-together" faults="wrong-answer" at_most=0
core_points, line_labels = positions, [0] * 12


# %% question="dbscan" name="nearest-core"
from scipy.sparse.csgraph import connected_components


def dbscan(X, eps, min_samples):
    D = cdist(X, X)
    core = np.flatnonzero((D <= eps).sum(axis=1) >= min_samples)
    if not len(core):
        return [-1] * len(X)
    names = connected_components(D[np.ix_(core, core)] <= eps)[1]
    return np.where(D[:, core].min(axis=1) <= eps, 10 * names[D[:, core].argmin(axis=1)], -1)


# %% question="dbscan" name="recursive-and-last-claim-wins"
from sklearn.neighbors import NearestNeighbors


def dbscan(X, eps, min_samples):
    near = NearestNeighbors(radius=eps).fit(X).radius_neighbors(X, return_distance=False)
    labels, spread = -np.ones(len(X)), set()

    def visit(i, name):
        labels[i] = name
        if len(near[i]) >= min_samples and i not in spread:
            spread.add(i)
            for j in near[i]:
                visit(j, name)

    for i in np.random.permutation(len(X)):
        if len(near[i]) >= min_samples and i not in spread:
            visit(i, i)
    return labels


# %% question="dbscan" name="textbook"
def dbscan(X, eps, min_samples):
    def around(i):
        return [j for j in range(len(X)) if np.linalg.norm(X[i] - X[j]) <= eps]

    labels, cluster = [None] * len(X), 0
    for i in range(len(X)):
        if labels[i] is not None:
            continue
        queue = around(i)
        if len(queue) < min_samples:
            labels[i] = -1
            continue
        cluster += 1
        while queue:
            j = queue.pop()
            if labels[j] == -1:
                labels[j] = cluster
            if labels[j] is None:
                labels[j] = cluster
                if len(around(j)) >= min_samples:
                    queue += around(j)
    return labels


# %% question="dbscan" name="noise-stays-noise" faults="noise-too-soon" at_least=0.3 at_most=0.3
def dbscan(X, eps, min_samples):
    def around(i):
        return [j for j in range(len(X)) if np.linalg.norm(X[i] - X[j]) <= eps]

    labels, cluster = [None] * len(X), 0
    for i in range(len(X)):
        if labels[i] is not None:
            continue
        queue = around(i)
        if len(queue) < min_samples:
            labels[i] = -1
            continue
        cluster += 1
        while queue:
            j = queue.pop()
            if labels[j] is None:
                labels[j] = cluster
                if len(around(j)) >= min_samples:
                    queue += around(j)
    return labels


# %% question="dbscan" name="waits-for-a-core-point" faults="timeout" at_least=0.6 at_most=0.92
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core, labels = near.sum(axis=1) >= min_samples, np.full(len(X), -1)
    while labels.max() < 0 or (labels[core] < 0).any():
        i = np.random.randint(len(X))
        if core[i] and labels[i] < 0:
            labels[i] = i
            for _ in X:
                labels[near[core & (labels == i)].any(axis=0)] = i
    return labels


# %% question="dbscan" name="greatest-label-spreads"
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near & core, labels, -1).max(axis=1)
    return labels


# %% question="dbscan" name="more-than" faults="leaves-itself-out" at_least=0.3 at_most=0.3
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) > min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near & core, labels, -1).max(axis=1)
    return labels


# %% question="dbscan" name="less-than" faults="strict-radius" at_least=0.91 at_most=0.92
def dbscan(X, eps, min_samples):
    near = cdist(X, X) < eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near & core, labels, -1).max(axis=1)
    return labels


# %% question="dbscan" name="squared" faults="squared-distances" at_least=0.3 at_most=0.3
def dbscan(X, eps, min_samples):
    near = cdist(X, X, "sqeuclidean") <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near & core, labels, -1).max(axis=1)
    return labels


# %% question="dbscan" name="everyone-spreads" faults="spreads-through-borders" at_least=0.3 at_most=0.3
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near, labels, -1).max(axis=1)
    return labels


# %% question="dbscan" name="cores-only" faults="drops-borders" at_least=0.3 at_most=0.3
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near & core, labels, -1).max(axis=1)
    return np.where(core, labels, -1)


# %% question="dbscan" name="noise-is-0" faults="no-noise" at_least=0.3 at_most=0.3
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near & core, labels, -1).max(axis=1)
    return labels + 1


# %% question="dbscan" name="one-step" faults="wrong-result" at_most=0
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in range(1):
        labels = np.where(near & core, labels, -1).max(axis=1)
    return labels


# %% question="dbscan" name="neighbours-only" faults="no-chain" at_least=0.18 at_most=0.19
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    labels = np.full(len(X), -1)
    for i in range(len(X)):
        if labels[i] == -1 and near[i].sum() >= min_samples:
            labels[near[i]] = labels.max() + 1
    return labels


# %% question="dbscan" name="shared-border-is-noise" faults="shared-border" at_least=0.91 at_most=0.92
def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(axis=1) >= min_samples
    labels = np.where(core, np.arange(len(X)), -1)
    for _ in X:
        labels = np.where(near & core, labels, -1).max(axis=1)
    return [l if len(set(labels[n & core])) == 1 else -1 for l, n in zip(labels, near)]


# %% question="dbscan" name="wraps-sklearn" faults="library-call" at_most=0
from sklearn.cluster import DBSCAN


def dbscan(X, eps, min_samples):
    return DBSCAN(eps, min_samples=min_samples).fit_predict(X)


# %% question="choose-eps" name="falling-with-a-guide-line"
from sklearn.neighbors import NearestNeighbors

fifth = np.sort(NearestNeighbors(n_neighbors=5).fit(X).kneighbors(X)[0][:, -1])[::-1]
chosen_eps = fifth[13]
plt.semilogy(range(1, len(X) + 1), fifth, ".")
plt.axhline(chosen_eps)


# %% question="choose-eps" name="five-others" faults="leaves-itself-out" at_least=0.66 at_most=0.67
from sklearn.neighbors import NearestNeighbors

fifth = np.sort(NearestNeighbors(n_neighbors=5).fit(X).kneighbors()[0][:, -1])[::-1]
chosen_eps = fifth[13]
plt.semilogy(range(1, len(X) + 1), fifth, ".")
plt.axhline(chosen_eps)


# %% question="choose-eps" name="in-the-crowd" faults="eps-too-small" at_least=0.66 at_most=0.67
from sklearn.neighbors import NearestNeighbors

fifth = np.sort(NearestNeighbors(n_neighbors=5).fit(X).kneighbors(X)[0][:, -1])[::-1]
chosen_eps = fifth[-20]
plt.semilogy(range(1, len(X) + 1), fifth, ".")
plt.axhline(chosen_eps)


# %% question="choose-eps" name="above-the-strays" faults="eps-too-large" at_least=0.66 at_most=0.67
from sklearn.neighbors import NearestNeighbors

fifth = np.sort(NearestNeighbors(n_neighbors=5).fit(X).kneighbors(X)[0][:, -1])[::-1]
chosen_eps = fifth[0]
plt.semilogy(range(1, len(X) + 1), fifth, ".")
plt.axhline(chosen_eps)


# %% question="moons" name="typed"
moon_silhouettes, moon_aris = (0.49, 0.33), [0.24, 1]

# %% question="moons" name="dbscan-first" faults="swapped" at_least=0.5 at_most=0.5
moon_silhouettes, moon_aris = [0.33, 0.49], [1.0, 0.24]
