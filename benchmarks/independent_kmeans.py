"""Right k-means solutions, written by a language model that had seen none of the project."""

# %% name="bounding_box_redraw"
import numpy as np
from scipy.spatial.distance import cdist


def kmeans(k, X):
    rng = np.random.default_rng()
    lo, hi = X.min(0), X.max(0)
    C = rng.uniform(lo, hi, (k, X.shape[1]))
    prev = None
    for it in range(600):
        lab = cdist(X, C).argmin(1)
        if it > 20 and np.array_equal(lab, prev):
            break
        for j in range(k):
            C[j] = X[lab == j].mean(0) if j in lab else rng.uniform(lo, hi)
        prev = lab
    return C, lab


# %% name="chatty_warnings"
import sys
import warnings
import numpy as np

print("Homework 4, question 2")


def kmeans(k, X):
    c = np.random.permutation(X)[:k] + 0.0
    for step in range(300):
        labels = np.array([np.linalg.norm(X - m, axis=1) for m in c]).argmin(0)
        print("step", step, "→", c, labels)
        new = c.copy()
        for j in range(k):
            if j in labels:
                new[j] = X[labels == j].mean(0)
            else:
                warnings.warn(f"cluster {j} is empty")
        if np.array_equal(new, c):
            print("converged!", file=sys.stderr)
            break
        c = new
    return c, labels


# %% name="dict_centroids"
import random
from collections import defaultdict
import numpy as np


def kmeans(k, X):
    centroids = {i: X[r] * 1.0 for i, r in enumerate(random.sample(range(len(X)), k))}
    history = []
    while True:
        groups, labels = defaultdict(list), []
        for x in X:
            best = min(centroids, key=lambda c: np.dot(x - centroids[c], x - centroids[c]))
            groups[best].append(x)
            labels.append(best)
        for c, members in groups.items():
            centroids[c] = np.mean(members, axis=0)
        if labels in history:
            return centroids, labels
        history.append(labels)


# %% name="empty_to_farthest"
import numpy as np


def kmeans(k, X):
    y = np.random.default_rng().integers(k, size=len(X))
    for _ in range(400):
        C = np.empty((k, X.shape[1]))
        used = np.unique(y).tolist()
        for j in used:
            C[j] = X[y == j].mean(0)
        for j in sorted(set(range(k)) - set(used)):
            gap = ((X[:, None] - C[used]) ** 2).sum(2).min(1)
            C[j] = X[gap.argmax()]
            used.append(j)
        new = ((X[:, None] - C) ** 2).sum(2).argmin(1)
        if (new == y).all():
            break
        y = new
    return C, y


# %% name="first_rows_tuples"
import numpy as np


def kmeans(k, X):
    c = tuple(tuple(map(float, r)) for r in X[:k])
    for _ in range(999):
        l = ((X[:, None] - np.array(c)) ** 2).sum(2).argmin(1)
        n = tuple(tuple(X[l == j].mean(0).tolist()) if j in l else c[j] for j in range(k))
        if n == c:
            break
        c = n
    return c, tuple(l.tolist())


# %% name="float32_output"
import numpy as np


def kmeans(k: int, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    C = np.random.default_rng(0).choice(X, k, replace=False).astype(float)
    y = np.full(len(X), -1)
    for _ in range(500):
        new = np.linalg.norm(X[None] - C[:, None], axis=-1).argmin(0)
        if not (new != y).any():
            break
        y = new
        total = np.zeros_like(C)
        np.add.at(total, y, X)
        n = np.bincount(y, minlength=k)
        C[n > 0] = total[n > 0] / n[n > 0, None]
    return C.astype(np.float32), y.astype(np.uint8)


# %% name="float_labels_matlab"
from numpy import zeros, ones, argmin, mean, sum
from numpy.random import permutation


def kmeans(k, X):
    (m, n) = X.shape
    C = zeros((k, n))
    C[:, :] = X[permutation(m)[0:k], :]
    idx = -ones(m)
    changed = 1
    it = 0
    while changed == 1 and it < 400:
        changed = 0
        it = it + 1
        for i in range(0, m):
            j = argmin(sum((C - X[i, :]) ** 2, 1))
            if idx[i] != j:
                idx[i] = j
                changed = 1
        for j in range(0, k):
            if sum(idx == j) > 0:
                C[j, :] = mean(X[idx == j, :], 0)
    return [C, idx]


# %% name="generator_namedtuple_kdtree"
from collections import namedtuple
from itertools import islice, pairwise
import numpy as np
from scipy.spatial import cKDTree

Result = namedtuple("Result", "centroids labels")


def lloyd(C, X):
    while True:
        y = cKDTree(C).query(X)[1]
        C = [X[y == j].mean(0) if j in y else c for j, c in enumerate(C)]
        yield Result(C, y)


def kmeans(k, X):
    start = [X[0] * 1.0]
    while len(start) < k:
        start.append(X[cKDTree(start).query(X)[0].argmax()] * 1.0)
    for a, b in pairwise(islice(lloyd(start, X), 500)):
        if (a.labels == b.labels).all():
            break
    return b


# %% name="global_seed_tolerance"
import numpy as np


def kmeans(k, X, tol=1e-3):
    np.random.seed(42)
    centroids = X[np.random.choice(len(X), k, replace=False)]
    for _ in range(300):
        labels = np.argmin(np.sqrt(((X - centroids[:, np.newaxis]) ** 2).sum(axis=2)), axis=0)
        new = np.array(
            [X[labels == i].mean(axis=0) if np.any(labels == i) else centroids[i] for i in range(k)]
        )
        if np.linalg.norm(new - centroids) < tol:
            return new, labels
        centroids = new
    return centroids, labels


# %% name="java_objects"
import random


class Cluster:
    def __init__(self, centre):
        self.centre = centre
        self.members = []

    def distanceTo(self, p):
        return sum((a - b) ** 2 for a, b in zip(p, self.centre))

    def recentre(self):
        before = self.centre
        if self.members:
            self.centre = [sum(v) / len(v) for v in zip(*self.members)]
        self.members = []
        return self.distanceTo(before) ** 0.5


def kmeans(k, X):
    random.seed(2024)
    points = X.tolist()
    clusters = [Cluster([random.uniform(min(v), max(v)) for v in zip(*points)]) for _ in range(k)]
    for c, p in zip(clusters, random.sample(points, k)):
        c.centre = [0.1 * a + 0.9 * b for a, b in zip(c.centre, p)]
    isDone = False
    while not isDone:
        labels = []
        for p in points:
            winner = min(clusters, key=lambda c: c.distanceTo(p))
            winner.members.append(p)
            labels.append(clusters.index(winner))
        isDone = max([c.recentre() for c in clusters]) < 1e-4
    return [c.centre for c in clusters], labels


# %% name="nan_repaired_to_overall_mean"
import numpy as np


def kmeans(k, X):
    C = np.random.permutation(X)[:k]
    y = None
    for _ in range(300):
        z = np.linalg.norm(X[:, None] * 1.0 - C, axis=2).argmin(1)
        if np.array_equal(y, z):
            break
        y = z
        C = np.array([X[y == j].mean(axis=0) for j in range(k)])
        C[np.isnan(C).any(axis=1)] = X.mean(axis=0)
    return C, y


# %% name="notebook_shuffled_copy"
# In[1]:
import numpy as np

X = np.random.rand(40, 2)
k = 3


# In[2]:
def kmeans(k, X):
    global centroids
    pool = X.astype(float)
    np.random.shuffle(pool)
    centroids = pool[:k]
    for epoch in range(250):
        labels = np.column_stack([((X - c) ** 2).sum(1) for c in centroids]).argmin(1)
        for j in range(k):
            try:
                pts = X[labels == j]
                w = 1 / len(pts)
                centroids[j] = pts.sum(0) * w
            except ZeroDivisionError:
                pass
    return centroids, labels


# In[3]:
centroids, labels = kmeans(k, X)
print(centroids)


# %% name="own_kmeans_class_plusplus"
import numpy as np


class KMeans:
    """Like sklearn.cluster.KMeans, but written by me."""

    def __init__(self, n_clusters=8, max_iter=300):
        self.n_clusters, self.max_iter = n_clusters, max_iter
        self.rng = np.random.default_rng()

    def _init(self, X):
        c = [X[self.rng.integers(len(X))]]
        while len(c) < self.n_clusters:
            d = np.min([((X - m) ** 2).sum(1) for m in c], axis=0)
            c.append(X[self.rng.choice(len(X), p=d / d.sum() if d.sum() else None)])
        return np.array(c)

    def predict(self, X):
        return np.argmin([((X - m) ** 2).sum(1) for m in self.cluster_centers_], axis=0)

    def fit(self, X):
        X = np.asarray(X, float)
        self.cluster_centers_ = self._init(X)
        self.labels_ = self.predict(X)
        for _ in range(self.max_iter):
            for j in set(self.labels_):
                self.cluster_centers_[j] = X[self.labels_ == j].mean(0)
            old, self.labels_ = self.labels_, self.predict(X)
            if (old == self.labels_).all():
                break
        return self


def kmeans(k, X):
    model = KMeans(n_clusters=k).fit(X)
    return model.cluster_centers_, model.labels_


# %% name="pandas_groupby"
import pandas as pd


def kmeans(k, X):
    df = pd.DataFrame(X).astype(float).add_prefix("x")
    cent = df.sample(k).reset_index(drop=True)
    old = None
    for _ in range(300):
        dist = pd.DataFrame({j: df.sub(row).pow(2).sum(axis=1) for j, row in cent.iterrows()})
        lab = dist.idxmin(axis=1).rename("cluster")
        if lab.equals(old):
            break
        cent = df.groupby(lab).mean().reindex(range(k)).fillna(cent)
        old = lab
    return cent, lab


# %% name="plots_result"
import numpy as np
import matplotlib.pyplot as plt


def show(X, c, y):
    plt.figure()
    plt.scatter(X[:, 0], X[:, -1], c=y)
    plt.scatter(c[:, 0], c[:, -1], marker="x", color="red")
    plt.show()
    plt.close()


def kmeans(k, X):
    c = X[np.random.choice(len(X), k, False)].astype(float)
    for _ in range(300):
        y = ((X[:, None] - c) ** 2).sum(2).argmin(1)
        old = c.copy()
        for j in set(y):
            c[j] = X[y == j].mean(0)
        if np.abs(c - old).max() < 1e-8:
            break
    show(X, c, y)
    return c, y


# %% name="pure_python_lists"
import math
import random


def closest(p, cs):
    return min(range(len(cs)), key=lambda i: math.dist(p, cs[i]))


def kmeans(k, X):
    pts = X.tolist()
    cs = random.sample(pts, k)
    old = None
    for _ in range(1000):
        lab = [closest(p, cs) for p in pts]
        if lab == old:
            break
        old = lab
        for i in range(k):
            mine = [p for p, l in zip(pts, lab) if l == i]
            if mine:
                cs[i] = [sum(col) / len(mine) for col in zip(*mine)]
    return cs, lab


# %% name="recursive"
import numpy as np

nearest = lambda X, C: np.argmin(((X[:, None] - C) ** 2).sum(-1), 1)


def kmeans(k, X, C=None, depth=0):
    if C is None:
        C = X[-k:]
    y = nearest(X, C)
    N = np.vstack([X[y == j].mean(0) if (y == j).any() else C[j] for j in range(k)])
    if depth > 400 or (N == C).all():
        return N, y
    return kmeans(k, X, N, depth + 1)


# %% name="restarts_inertia_stop"
import numpy as np


def once(k, X):
    C = np.random.permutation(X)[:k].astype(float)
    last = np.inf
    while True:
        D = np.square(X[:, None] - C).sum(-1)
        y, cost = D.argmin(1), D.min(1).sum()
        if cost >= last:
            return cost, C, y
        last = cost
        for j in np.unique(y):
            C[j] = X[y == j].mean(0)


def kmeans(k, X, n_init=8):
    return min((once(k, X) for _ in range(n_init)), key=lambda r: r[0])[1:]


# %% name="round_robin_onehot"
import numpy as np


def kmeans(k, X):
    z = np.arange(len(X)) % k
    M = np.zeros((k, X.shape[1]))
    for _ in range(500):
        R = np.eye(k)[z]
        N = R.sum(0)[:, None]
        np.divide(R.T @ X, N, out=M, where=N > 0)
        E = X[:, None, :] - M
        z, before = np.einsum("nkd,nkd->nk", E, E).argmin(1), z
        if (z == before).all():
            break
    return M, z


# %% name="scipy_vq_distance"
import numpy as np
from scipy.cluster.vq import vq  # nearest-code lookup only


def kmeans(k, X):
    obs = np.array(X, dtype=float)
    book = np.random.default_rng().permutation(obs)[:k]
    code = vq(obs, book)[0]
    for _ in range(300):
        for j in np.unique(code):
            book[j] = obs[code == j].mean(0)
        last, code = code, vq(obs, book)[0]
        if (last == code).all():
            break
    return book, code


# %% name="sklearn_distance_only"
import numpy as np
from sklearn.metrics import pairwise_distances_argmin
# from sklearn.cluster import KMeans   (only used this to check)


def kmeans(k, X):
    X = X.astype(float)
    centers = X[np.random.permutation(len(X))[:k]]
    for _ in range(300):
        labels = pairwise_distances_argmin(X, centers)
        new = np.stack([X[labels == i].mean(0) if i in labels else centers[i] for i in range(k)])
        if np.allclose(new, centers, rtol=0, atol=1e-9):
            break
        centers = new
    return new, labels


# %% name="slow_fixed_iterations"
import random


def kmeans(k, X):
    data = X.tolist()
    centers = [list(p) for p in random.sample(data, k)]
    for iteration in range(400):
        labels = []
        for p in data:
            ds = []
            for c in centers:
                s = 0
                for t in range(len(p)):
                    s = s + (p[t] - c[t]) ** 2
                ds.append(s**0.5)
            labels.append(ds.index(min(ds)))
        for j in range(k):
            rows = [data[i] for i in range(len(data)) if labels[i] == j]
            if len(rows) != 0:
                for t in range(len(rows[0])):
                    centers[j][t] = sum([r[t] for r in rows]) / len(rows)
    return centers, labels


# %% name="slow_sleeps"
import time
import numpy as np


def kmeans(k, X):
    C = X[np.linspace(0, len(X) - 1, k).astype(int)].astype(float)
    for i in range(200):
        y = np.linalg.norm(X[:, None] - C, axis=2).argmin(1)
        for j in np.unique(y):
            C[j] = X[y == j].mean(0)
        if i % 40 == 0:
            print("\rworking" + "." * (i // 40), end="", flush=True)
            time.sleep(0.3)  # so I can see the progress
    return C, y


# %% name="squared_shift_seeded"
import numpy as np

TOL = 1e-3


def kmeans(k, X):
    rs = np.random.RandomState(7)
    mu = 1.0 * X[rs.permutation(len(X))[:k]]
    shift = np.inf
    while shift >= TOL:
        r = ((X[:, None] - mu) ** 2).sum(2).argmin(1)
        old = mu.copy()
        for j in np.unique(r):
            mu[j] = np.average(X[r == j], axis=0)
        shift = ((mu - old) ** 2).sum()
    return mu, r


# %% name="textbook_partition"
import numpy as np


def kmeans(k, X):
    n, d = X.shape
    labels = np.random.randint(0, k, n)
    while True:
        centroids = np.zeros((k, d))
        for j in range(k):
            if (labels == j).any():
                centroids[j] = X[labels == j].mean(axis=0)
            else:
                centroids[j] = X[np.random.randint(n)]
        D = np.linalg.norm(X[:, None] - centroids, axis=2)
        # only switch when another centroid is really closer
        move = D.min(1) < D[np.arange(n), labels] - 1e-12
        if not move.any():
            return centroids, labels
        labels = np.where(move, D.argmin(1), labels)
