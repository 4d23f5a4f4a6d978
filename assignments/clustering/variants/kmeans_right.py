"""Right k-means in many styles. Each must earn the whole question on every seed."""


# %% question="kmeans" name="random-rows"
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    for _ in range(300):
        labels = np.linalg.norm(X[:, None] - centroids, axis=2).argmin(axis=1)
        new = centroids.copy()
        for j in range(k):
            if np.any(labels == j):
                new[j] = X[labels == j].mean(axis=0)
        if np.allclose(new, centroids):
            break
        centroids = new
    return centroids, labels


# %% question="kmeans" name="plain-python"
import random


def squared_distance(p, q):
    return sum((a - b) ** 2 for a, b in zip(p, q))


def kmeans(k, X):
    points = [list(map(float, row)) for row in X]
    labels = [random.randrange(k) for _ in points]
    changed = True
    while changed:
        centroids = []
        for j in range(k):
            members = [p for p, label in zip(points, labels) if label == j]
            if members:
                centroids.append(tuple(sum(column) / len(members) for column in zip(*members)))
            else:
                centroids.append(tuple(random.choice(points)))
        new = [min(range(k), key=lambda j: squared_distance(p, centroids[j])) for p in points]
        changed = new != labels
        labels = new
    return centroids, labels


# %% question="kmeans" name="bounding-box"
def kmeans(k, X):
    rng = np.random.default_rng()
    low, high = X.min(axis=0), X.max(axis=0)
    C = rng.uniform(low, high, (k, X.shape[1]))
    while True:
        z = ((X[:, None] - C) ** 2).sum(-1).argmin(1)
        new = np.array(
            [X[z == j].mean(0) if (z == j).any() else rng.uniform(low, high) for j in range(k)]
        )
        if np.array_equal(new, C):
            return C, z
        C = new


# %% question="kmeans" name="bounding-box-kept"
def kmeans(k, X):
    C = np.random.RandomState().uniform(X.min(0), X.max(0), (k, X.shape[1]))
    for _ in range(100):
        z = ((X[:, None] - C) ** 2).sum(-1).argmin(1)
        for j in set(z):
            C[j] = X[z == j].mean(0)
    return C, z


# %% question="kmeans" name="first-rows-tolerance"
from scipy.spatial.distance import cdist


def kmeans(k, X, tol=1e-3):
    centres = np.array(X[:k], dtype=float)
    while True:
        labels = cdist(X, centres).argmin(axis=1)
        old = centres.copy()
        for j in np.unique(labels):
            centres[j] = X[labels == j].mean(axis=0)
        if ((centres - old) ** 2).sum() < tol:
            return old, labels


# %% question="kmeans" name="round-robin-zeros"
def kmeans(k, X):
    labels = np.arange(len(X)) % k
    centroids = np.zeros((k, X.shape[1]))
    while True:
        for j in range(k):
            if (labels == j).sum() > 0:
                centroids[j] = X[labels == j].mean(axis=0)
        new = np.array([np.argmin([np.sum((x - c) ** 2) for c in centroids]) for x in X])
        if (new == labels).all():
            return centroids, labels.astype(float)
        labels = new


# %% question="kmeans" name="plus-plus-class"
from sklearn.metrics import pairwise_distances


class KMeans:
    def __init__(self, k):
        self.k, self.rng = k, np.random.default_rng(0)

    def fit(self, X):
        self.centres = X[[self.rng.integers(len(X))]].astype(float)
        while len(self.centres) < self.k:
            weight = pairwise_distances(X, self.centres).min(axis=1) ** 2
            pick = self.rng.choice(len(X), p=weight / weight.sum())
            self.centres = np.vstack([self.centres, X[pick]])
        last = np.inf
        while True:
            d = pairwise_distances(X, self.centres, metric="sqeuclidean")
            self.labels, cost = d.argmin(axis=1), d.min(axis=1).sum()
            if cost >= last:
                return self
            last = cost
            for j in set(self.labels):
                self.centres[j] = X[self.labels == j].mean(axis=0)


def kmeans(k, X):
    model = KMeans(k).fit(X)
    return model.centres, model.labels


# %% question="kmeans" name="restart-when-empty"
def kmeans(k, X):
    labels = np.random.randint(k, size=len(X))
    while len(set(labels)) == k:
        centroids = np.stack([X[labels == j].mean(0) for j in range(k)])
        new = ((X[:, None] - centroids) ** 2).sum(2).argmin(1)
        if np.all(new == labels):
            return centroids, labels
        labels = new
    return kmeans(k, X)


# %% question="kmeans" name="best-of-five-float32"
def one_run(k, X):
    C = X[np.random.permutation(len(X))[:k]]
    z = None
    while True:
        d = ((X[:, None] - C) ** 2).sum(2)
        if z is not None and (d.argmin(1) == z).all():
            return d.min(1).sum(), C, z
        z = d.argmin(1)
        C = np.array(
            [X[z == j].mean(0) if (z == j).any() else X[d.min(1).argmax()] for j in range(k)]
        )


def kmeans(k, X):
    runs = [one_run(k, np.asarray(X, np.float32)) for _ in range(5)]
    return min(runs, key=lambda run: run[0])[1:]


# %% question="kmeans" name="pandas"
import pandas as pd


def kmeans(k, X):
    table = pd.DataFrame(X).astype(float)
    centroids = table.sample(k).reset_index(drop=True)
    previous = None
    while True:
        distances = pd.DataFrame(
            {j: ((table - row) ** 2).sum(axis=1) for j, row in centroids.iterrows()}
        )
        labels = distances.idxmin(axis=1)
        if labels.equals(previous):
            return centroids, labels
        centroids.update(table.groupby(labels).mean())
        previous = labels


# %% question="kmeans" name="dicts-from-one"
import math, random


def kmeans(k, X):
    random.seed(42)
    centroids = dict(enumerate(random.sample(X.tolist(), k), start=1))
    labels = {}
    while True:
        new = {i: min(centroids, key=lambda j: math.dist(x, centroids[j])) for i, x in enumerate(X)}
        if new == labels:
            return centroids, labels
        labels = new
        for j in set(labels.values()):
            centroids[j] = np.mean([X[i] for i in labels if labels[i] == j], axis=0)


# %% question="kmeans" name="chatty-plotting"
import time, warnings


def kmeans(k, X):
    np.random.seed(int(time.time()))
    labels = np.random.randint(0, k, len(X))
    for turn in range(1000):
        with warnings.catch_warnings():
            centroids = np.array([X[labels == j].mean(axis=0) for j in range(k)])
        for j in np.flatnonzero(np.isnan(centroids).any(axis=1)):
            warnings.warn("empty cluster")
            centroids[j] = X[np.random.randint(len(X))]
        old, labels = labels, np.argmin(((X[:, None] - centroids) ** 2).sum(2), 1)
        print("turn", turn, centroids)
        time.sleep(0.1)
        if (old == labels).all():
            break
    plt.scatter(X[:, 0], X[:, 1], c=labels)
    plt.show()
    return centroids.round(3), labels.reshape(-1, 1)


# %% question="kmeans" name="slow-fixed-rounds"
def kmeans(k, X):
    centroids = [X[i] * 1.0 for i in np.random.choice(len(X), k)]
    for _ in range(100):
        labels = []
        for x in X:
            labels.append(int(np.argmin([np.linalg.norm(x - c) for c in centroids])))
        for j in range(k):
            mine = [x for x, label in zip(X, labels) if label == j]
            if mine:
                centroids[j] = np.mean(mine, axis=0)
    return [centroids, labels]


# %% question="kmeans" name="name-reused"
def kmeans(k, X):
    C, z = np.random.permutation(X)[:k].astype(float), None
    for _ in range(200):
        old, z = z, ((X[:, None] - C) ** 2).sum(2).argmin(1)
        member = np.eye(k)[z]
        size = member.sum(0)
        C = np.where(size[:, None] > 0, member.T @ X / np.maximum(size, 1)[:, None], C)
        if np.array_equal(old, z):
            break
    return C, z


from sklearn.cluster import KMeans

kmeans = KMeans(3).fit(X)
