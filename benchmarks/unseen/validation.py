"""Right answers in six made-up students' styles, model-written from the template alone."""

# %% question="plus-plus-by-hand" name="student-1"
chances = [32 / 84, 2 / 84, 5 / 84, 45 / 84]

print(chances)


# %% question="plus-plus-by-hand" name="student-5"
# squared distances 32, 2, 5, 45
chances = [0.381, 0.024, 0.06, 0.536]

print(chances)


# %% question="plus-plus" name="student-1"
def kmeans_plus_plus(k, X):
    rng = np.random.default_rng()
    chosen = [rng.integers(len(X))]
    d2 = np.full(len(X), np.inf)
    for _ in range(k - 1):
        d2 = np.minimum(d2, np.einsum("ij,ij->i", X - X[chosen[-1]], X - X[chosen[-1]]))
        chosen.append(rng.choice(len(X), p=d2 / d2.sum()))
    return X[chosen]


# %% question="plus-plus" name="student-2"
import random


def kmeans_plus_plus(k, X):
    rows = [list(row) for row in X]
    centres = [random.choice(rows)]
    while len(centres) < k:
        weights = []
        for row in rows:
            best = None
            for c in centres:
                total = 0
                for u, v in zip(row, c):
                    total += (u - v) ** 2
                if best is None or total < best:
                    best = total
            weights.append(best)
        centres.append(random.choices(rows, weights=weights)[0])
    return centres


# %% question="plus-plus" name="student-3"
import pandas as pd


def kmeans_plus_plus(k, X):
    df = pd.DataFrame(X)
    centres = df.sample(1)
    while len(centres) < k:
        nearest = pd.DataFrame(cdist(df, centres)).min(axis=1)
        centres = pd.concat([centres, df.sample(1, weights=nearest**2)])
    return centres.to_numpy()


# %% question="plus-plus" name="student-4"
from typing import Optional


def _squared_distance_to_nearest(X: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Compute D(x)^2 for every row of X."""
    return cdist(X, centres, metric="sqeuclidean").min(axis=1)


def kmeans_plus_plus(k: int, X: np.ndarray, random_state: Optional[int] = None) -> np.ndarray:
    """Select k initial centres with the k-means++ strategy.

    Parameters
    ----------
    k : number of centres
    X : array of shape (n, d)
    """
    X = np.asarray(X, dtype=float)
    n_samples, n_features = X.shape
    if not 1 <= k <= n_samples:
        raise ValueError("k must be between 1 and the number of samples.")
    rng = np.random.default_rng(random_state)
    centres = np.empty((k, n_features))
    # Step 1: the first centre is uniform
    centres[0] = X[rng.integers(n_samples)]
    for i in range(1, k):
        d2 = _squared_distance_to_nearest(X, centres[:i])
        total = d2.sum()
        # Guard against the degenerate case
        probabilities = d2 / total if total > 0 else np.full(n_samples, 1 / n_samples)
        centres[i] = X[rng.choice(n_samples, p=probabilities)]
    return centres


# %% question="plus-plus" name="student-5"
def kmeans_plus_plus(k, X):
    """X has shape (n, d). Return the k centres, in any order: rows of X, of shape (k, d)."""
    centres = []
    first = np.random.randint(0, len(X))
    centres.append(X[first])
    while len(centres) < k:
        D = []
        for x in X:
            distances = []
            for c in centres:
                distances.append(np.sqrt(np.sum((x - c) ** 2)))
            D.append(min(distances))
        P = []
        for d in D:
            P.append(d**2 / sum(np.array(D) ** 2))
        number = np.random.choice(range(len(X)), p=P)
        print("picked row", number)
        centres.append(X[number])
    return np.array(centres)


# %% question="plus-plus" name="student-6"
def kmeans_plus_plus(k, X):
    n, d = X.shape
    C = np.zeros((k, d))
    C[0, :] = X[int(np.floor(np.random.rand() * n)), :]
    for j in range(1, k):
        D = np.min(cdist(X, C[0:j, :]), 1)
        F = np.cumsum(D**2) / np.sum(D**2)
        idx = np.where(F > np.random.rand())[0][0]
        C[j, :] = X[idx, :]
    return C


# %% question="plus-plus" name="student-7"
def kmeans_plus_plus(k, X):
    # An exponential race: the first clock to ring wins with a chance in proportion to its rate.
    rng = np.random.default_rng()
    picked = []
    rate = np.ones(len(X))
    for _ in range(k):
        picked.append(np.argmax(rate / rng.exponential(size=len(X))))
        rate = cdist(X, X[picked]).min(1) ** 2
    return X[sorted(picked)]


# %% question="plus-plus" name="student-8"
from scipy.spatial import KDTree


def kmeans_plus_plus(k, X):
    if k == 1:
        return X[np.random.choice(len(X), 1)]
    earlier = kmeans_plus_plus(k - 1, X)
    D, _ = KDTree(earlier).query(X)
    draw = np.random.multinomial(1, D**2 / (D**2).sum())
    return np.vstack([earlier, X[draw == 1]])


# %% question="starts-compared" name="student-1"
random_fits = [
    KMeans(n_clusters=6, init="random", n_init=1, random_state=seed).fit(X) for seed in range(25)
]
plus_fits = [
    KMeans(n_clusters=6, init="k-means++", n_init=1, random_state=seed).fit(X) for seed in range(25)
]

print("At random:", np.sort([fit.inertia_ for fit in random_fits]).round())
print("k-means++:", np.sort([fit.inertia_ for fit in plus_fits]).round())

# %% question="starts-compared" name="student-2"
random_fits = []
plus_fits = []

for i in range(25):
    km = KMeans(n_clusters=6, init="random", n_init=1)
    km.fit(X)
    random_fits.append(km)

for i in range(25):
    km = KMeans(n_clusters=6, init="k-means++", n_init=1)
    km.fit(X)
    plus_fits.append(km)

print("At random:", np.sort([fit.inertia_ for fit in random_fits]).round())
print("k-means++:", np.sort([fit.inertia_ for fit in plus_fits]).round())


# %% question="starts-compared" name="student-3"
def fit_many(init, times=25):
    """Fit a fresh one-start model each time, drawing a new seed for each."""
    rng = np.random.default_rng()
    return [
        KMeans(len(middles), init=init, n_init=1, random_state=rng.integers(2**31)).fit(X)
        for _ in range(times)
    ]


random_fits = fit_many("random")
plus_fits = fit_many("k-means++")

print("At random:", np.sort([fit.inertia_ for fit in random_fits]).round())
print("k-means++:", np.sort([fit.inertia_ for fit in plus_fits]).round())

# %% question="starts-compared" name="student-4"
import pandas as pd

df = pd.DataFrame(X, columns=["x", "y"])
rows = []
for method in ["random", "k-means++"]:
    for run in range(1, 26):
        model = KMeans(n_clusters=6, init=method, n_init=1, random_state=100 + run).fit(df)
        rows.append({"method": method, "model": model, "inertia": model.inertia_})
results = pd.DataFrame(rows)
random_fits = results.loc[results["method"] == "random", "model"].tolist()
plus_fits = results.loc[results["method"] == "k-means++", "model"].tolist()
print(results.groupby("method")["inertia"].describe())

print("At random:", np.sort([fit.inertia_ for fit in random_fits]).round())
print("k-means++:", np.sort([fit.inertia_ for fit in plus_fits]).round())

# %% question="starts-compared" name="student-5"
random_fits = []
plus_fits = []
while len(plus_fits) < 25:
    a = KMeans(6, init="random", n_init=1)
    b = KMeans(6)  # default is k-means++ with one start anyway
    labels = a.fit_predict(X)
    labels = b.fit_predict(X)
    random_fits += [a]
    plus_fits += [b]

print("At random:", np.sort([fit.inertia_ for fit in random_fits]).round())
print("k-means++:", np.sort([fit.inertia_ for fit in plus_fits]).round())

# %% question="starts-compared" name="student-6"
from sklearn.base import clone

np.random.seed(42)  # so I get the same numbers when I rerun
template = KMeans(n_clusters=6, n_init=1, max_iter=1000)
fits = [clone(template).set_params(init=how).fit(X) for how in ["random", "k-means++"] * 25]
random_fits = sorted(fits[::2], key=lambda m: m.inertia_)
plus_fits = sorted(fits[1::2], key=lambda m: m.inertia_)

print("At random:", np.sort([fit.inertia_ for fit in random_fits]).round())
print("k-means++:", np.sort([fit.inertia_ for fit in plus_fits]).round())

# %% question="silhouette-by-hand" name="student-1"
a_of_p = (10 + 9 + 16) / 3
b_of_p = min((36 + 32 + 22) / 3, (19 + 76) / 2)
s_of_p = (b_of_p - a_of_p) / max(a_of_p, b_of_p)

print(a_of_p, b_of_p, s_of_p)


# %% question="silhouette-by-hand" name="student-5"
a_of_p = 11.67
b_of_p = 30
s_of_p = 0.61

print(a_of_p, b_of_p, s_of_p)


# %% question="silhouette" name="student-1"
def silhouettes(X, labels):
    _, own, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    member = np.eye(len(sizes), dtype=bool)[own]
    sums = cdist(X, X) @ member
    with np.errstate(invalid="ignore", divide="ignore"):
        a = sums[member] / (sizes[own] - 1)
        b = np.where(member, np.inf, sums / sizes).min(1)
        return np.nan_to_num((b - a) / np.maximum(a, b))


# %% question="silhouette" name="student-2"
import math


def silhouettes(X, labels):
    groups = {}
    for i, label in enumerate(labels):
        groups.setdefault(label, []).append(i)
    result = []
    for i, label in enumerate(labels):
        if len(groups[label]) == 1:
            result.append(0)
            continue
        a = sum(math.dist(X[i], X[j]) for j in groups[label] if j != i) / (len(groups[label]) - 1)
        b = min(
            sum(math.dist(X[i], X[j]) for j in rows) / len(rows)
            for g, rows in groups.items()
            if g != label
        )
        result.append((b - a) / max(a, b))
    return result


# %% question="silhouette" name="student-3"
import pandas as pd


def silhouettes(X, labels):
    D = pd.DataFrame(cdist(X, X)).mask(np.eye(len(X), dtype=bool))
    means = D.groupby(labels).mean().T
    a = pd.Series([means.loc[i, g] for i, g in enumerate(labels)])
    b = pd.Series([means.loc[i].drop(g).min() for i, g in enumerate(labels)])
    return ((b - a) / np.maximum(a, b)).fillna(0)


# %% question="silhouette" name="student-4"
def _mean_intra_cluster_distance(row, mask):
    """Mean distance to the other members of the point's own cluster."""
    return row[mask].sum() / (mask.sum() - 1)


def silhouettes(X, labels):
    """Compute the silhouette coefficient of every sample.

    This matches sklearn.metrics.silhouette_samples, without calling it.
    """
    from sklearn.metrics import pairwise_distances

    X = np.asarray(X, dtype=float)
    labels = np.asarray(labels)
    unique_labels = np.unique(labels)
    if unique_labels.size < 2:
        raise ValueError("At least two clusters are required.")
    distances = pairwise_distances(X)
    scores = np.zeros(len(X))
    for i, row in enumerate(distances):
        same = labels == labels[i]
        if same.sum() <= 1:
            continue  # singletons score 0 by convention
        a = _mean_intra_cluster_distance(row, same)
        b = min(row[labels == other].mean() for other in unique_labels if other != labels[i])
        scores[i] = (b - a) / (max(a, b) + 1e-12)
    return scores


# %% question="silhouette" name="student-5"
def silhouettes(X, labels):
    """X has shape (n, d), and labels has shape (n,). Return n numbers."""
    answer = []
    for i in range(len(X)):
        own = []
        for j in range(len(X)):
            if labels[j] == labels[i] and j != i:
                own.append(np.linalg.norm(X[i] - X[j]))
        means = []
        for c in set(labels):
            if c != labels[i]:
                other = []
                for j in range(len(X)):
                    if labels[j] == c:
                        other.append(np.linalg.norm(X[i] - X[j]))
                means.append(np.mean(other))
        if own == []:
            s = 0
        else:
            a = np.mean(own)
            b = min(means)
            s = (b - a) / max(a, b)
        answer.append(s)
    return answer


# %% question="silhouette" name="student-6"
from scipy.spatial.distance import pdist, squareform


def silhouettes(X, labels):
    n = X.shape[0]
    D = squareform(pdist(X))
    lev = np.unique(labels)
    s = np.zeros((n, 1))
    for i in range(n):
        idx = np.setdiff1d(np.where(labels == labels[i])[0], [i])
        if idx.size > 0:
            a = np.mean(D[i, idx])
            b = np.min([np.mean(D[i, labels == g]) for g in lev[lev != labels[i]]])
            s[i] = 1 - a / b if a < b else b / a - 1
    return s.flatten()


# %% question="silhouette" name="student-7"
def silhouette_score(i, X, labels):
    d = np.sqrt(((X - X[i]) ** 2).sum(axis=1))
    rest, rest_labels = np.delete(d, i), np.delete(labels, i)
    means = {c: rest[rest_labels == c].mean() for c in set(rest_labels)}
    if labels[i] not in means:
        return 0.0
    a = means.pop(labels[i])
    b = min(means.values())
    return (b - a) / max(a, b)


def silhouettes(X, labels):
    return [silhouette_score(i, X, labels) for i in range(len(X))]


# %% question="silhouette" name="student-8"
def silhouettes(X, labels):
    sq = (X**2).sum(1)
    D = np.sqrt(np.maximum(sq[:, None] + sq - 2 * X @ X.T, 0))
    out = np.zeros(len(X))
    for c in np.unique(labels):
        inside = labels == c
        if inside.sum() > 1:
            a = D[np.ix_(inside, inside)].sum(1) / (inside.sum() - 1)
            b = np.min(
                [D[np.ix_(inside, labels == o)].mean(1) for o in np.unique(labels[~inside])], axis=0
            )
            out[inside] = (b - a) / np.maximum(a, b)
    return out


# %% question="silhouette-plot" name="student-1"
flower_scores = silhouette_samples(X, labels)
order = np.lexsort((flower_scores, labels))
plt.barh(np.arange(len(X)), flower_scores[order], height=1, color=plt.cm.tab10(labels[order]))
plt.axvline(flower_scores.mean(), ls="--", c="k")


# %% question="silhouette-plot" name="student-2"
flower_scores = list(silhouette_samples(X, labels))
place = 0
for cluster, colour in enumerate(["red", "green", "blue"]):
    for score in sorted([s for s, g in zip(flower_scores, labels) if g == cluster], reverse=True):
        plt.plot([0, score], [place, place], color=colour)
        place += 1
    place += 5
plt.show()


# %% question="silhouette-plot" name="student-3"
import pandas as pd
import seaborn as sns

flower_scores = silhouette_samples(X, labels)
df = (
    pd.DataFrame({"s": flower_scores, "cluster": labels})
    .sort_values(["cluster", "s"])
    .reset_index(drop=True)
)
ax = sns.barplot(df.reset_index(), x="index", y="s", hue="cluster", dodge=False)
ax.set_xticks([])


# %% question="silhouette-plot" name="student-4"
flower_scores = silhouette_samples(X, labels)

fig, ax = plt.subplots(figsize=(8, 6))
y_lower = 10
for cluster in np.unique(labels):
    # Sort the values of this cluster
    values = np.sort(flower_scores[labels == cluster])
    y_upper = y_lower + len(values)
    ax.fill_betweenx(np.arange(y_lower, y_upper), 0, values, alpha=0.7, label=f"Cluster {cluster}")
    ax.text(-0.05, y_lower + 0.5 * len(values), str(cluster))
    y_lower = y_upper + 10
ax.axvline(flower_scores.mean(), color="red", linestyle="--", label="Mean")
ax.set(xlabel="Silhouette coefficient", ylabel="Cluster", yticks=[], xlim=(-0.1, 1))
ax.legend()
plt.tight_layout()
plt.show()


# %% question="silhouette-plot" name="student-5"
flower_scores = silhouette_samples(X, labels)
first = sorted(flower_scores[labels == 0])
second = sorted(flower_scores[labels == 1])
third = sorted(flower_scores[labels == 2])
plt.bar(range(150), first + second + third)
plt.show()


# %% question="silhouette-plot" name="student-6"
flower_scores = silhouette_samples(X, labels)
plt.figure()
for g in range(3):
    plt.subplot(3, 1, g + 1)
    s = -np.sort(-flower_scores[labels == g])
    plt.stem(np.arange(1, len(s) + 1), s, markerfmt=" ")
    plt.ylim([0, 1])


# %% question="choose-k" name="student-1"
import numpy as np

ks = np.arange(2, 9)
scores = np.array([silhouette_score(X, AgglomerativeClustering(k).fit_predict(X)) for k in ks])
plt.plot(ks, scores, "o-")
best_k = ks[scores.argmax()]

print(best_k)


# %% question="choose-k" name="student-2"
scores = {}
for k in range(2, 9):
    scores[k] = silhouette_score(X, AgglomerativeClustering(n_clusters=k).fit(X).labels_)
plt.bar([str(k) for k in scores], list(scores.values()))
best_k = max(scores, key=scores.get)

print(best_k)


# %% question="choose-k" name="student-3"
import pandas as pd
import seaborn as sns

df = pd.DataFrame({"k": range(2, 9)})
df["silhouette"] = df.k.map(
    lambda k: silhouette_score(X, AgglomerativeClustering(k).fit_predict(X))
)
sns.pointplot(df, x="k", y="silhouette")
best_k = df.sort_values("silhouette").iloc[-1]["k"]

print(best_k)


# %% question="choose-k" name="student-4"
import numpy as np


def ward_silhouette(data, k):
    """Return the mean silhouette of Ward's clustering with k clusters."""
    return silhouette_score(
        data, AgglomerativeClustering(n_clusters=k, linkage="ward").fit_predict(data)
    )


k_values = list(range(2, 9))
scores = [ward_silhouette(X, k) for k in k_values]
best_k = int(k_values[int(np.argmax(scores))])
fig, ax = plt.subplots()
ax.plot(k_values, scores, marker="o")
ax.scatter([best_k], [max(scores)], s=200, color="red", zorder=3)
ax.axvline(best_k, ls="--", label=f"best k = {best_k}")
ax.grid(alpha=0.3)
ax.legend()
plt.show()

print(best_k)


# %% question="choose-k" name="student-5"
best = -1
for k in [2, 3, 4, 5, 6, 7, 8]:
    labels = AgglomerativeClustering(k).fit_predict(X)
    score = silhouette_score(X, labels)
    plt.scatter(k, score)
    if score > best:
        best = score
        best_k = k
plt.show()

print(best_k)


# %% question="choose-k" name="student-6"
import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

Z = linkage(X, "ward")
S = np.full(9, np.nan)
for k in range(2, 9):
    S[k] = silhouette_score(X, fcluster(Z, k, "maxclust"))
plt.plot(S, "b*-")
best_k = np.nanargmax(S)

print(best_k)


# %% question="rand-by-hand" name="student-1"
T, A, B = 3 + 45 + 66 + 1, 91 + 105, 78 + 10 + 55
E = A * B / (29 * 28 / 2)
pair_counts = [T, A, B]
table_ari = (T - E) / ((A + B) / 2 - E)

print(pair_counts, table_ari)


# %% question="rand-by-hand" name="student-5"
pair_counts = [115, 196, 143]
table_ari = 0.458

print(pair_counts, table_ari)


# %% question="rand" name="student-1"
def adjusted_rand(a, b):
    upper = np.triu_indices(len(a), 1)
    p, q = (a[:, None] == a)[upper], (b[:, None] == b)[upper]
    chance = p.mean() * q.mean()
    return ((p & q).mean() - chance) / ((p.mean() + q.mean()) / 2 - chance)


# %% question="rand" name="student-2"
from collections import Counter
from math import comb


def adjusted_rand(a, b):
    T, A, B = (sum(comb(m, 2) for m in Counter(things).values()) for things in (zip(a, b), a, b))
    E = A * B / comb(len(a), 2)
    return (T - E) / ((A + B) / 2 - E)


# %% question="rand" name="student-3"
import pandas as pd


def adjusted_rand(a, b):
    table = pd.crosstab(a, b, margins=True)
    pairs = table * (table - 1) / 2
    T = pairs.iloc[:-1, :-1].sum().sum()
    A = pairs["All"].iloc[:-1].sum()
    B = pairs.loc["All"].iloc[:-1].sum()
    E = A * B / pairs.loc["All", "All"]
    return (T - E) / (0.5 * (A + B) - E)


# %% question="rand" name="student-4"
from scipy.special import comb
from sklearn.metrics.cluster import contingency_matrix


def adjusted_rand(a, b) -> float:
    """Compute the adjusted Rand index (Hubert and Arabie, 1985)."""
    a, b = np.asarray(a).ravel(), np.asarray(b).ravel()
    if a.shape != b.shape:
        raise ValueError("The labellings must have the same length.")
    table = contingency_matrix(a, b)
    together = comb(table, 2).sum()
    rows = comb(table.sum(axis=1), 2).sum()
    columns = comb(table.sum(axis=0), 2).sum()
    expected = rows * columns / comb(a.size, 2)
    maximum = 0.5 * (rows + columns)
    if np.isclose(maximum, expected):
        return 1.0
    return float((together - expected) / (maximum - expected))


# %% question="rand" name="student-5"
def adjusted_rand(a, b):
    """a and b have shape (n,). Return one number."""
    n = len(a)
    T = 0
    A = 0
    B = 0
    for i in range(n):
        for j in range(i + 1, n):
            if a[i] == a[j]:
                A = A + 1
            if b[i] == b[j]:
                B = B + 1
            if a[i] == a[j] and b[i] == b[j]:
                T = T + 1
    E = A * B / (n * (n - 1) / 2)
    ARI = (T - E) / (1 / 2 * (A + B) - E)
    return ARI


# %% question="rand" name="student-6"
def adjusted_rand(a, b):
    ua, ia = np.unique(a, return_inverse=True)
    ub, ib = np.unique(b, return_inverse=True)
    N = np.zeros((len(ua), len(ub)))
    np.add.at(N, (ia, ib), 1)
    nchoose2 = lambda m: np.sum(m * (m - 1) / 2)
    E = nchoose2(N.sum(1)) * nchoose2(N.sum(0)) / nchoose2(N.sum())
    return (nchoose2(N) - E) / (0.5 * (nchoose2(N.sum(1)) + nchoose2(N.sum(0))) - E)


# %% question="rand" name="student-7"
from fractions import Fraction
from itertools import combinations


def adjusted_rand(a, b):
    every = list(combinations(range(len(a)), 2))
    first = {(i, j) for i, j in every if a[i] == a[j]}
    second = {(i, j) for i, j in every if b[i] == b[j]}
    E = Fraction(len(first) * len(second), len(every))
    return (len(first & second) - E) / (Fraction(len(first) + len(second), 2) - E)


# %% question="rand" name="student-8"
from sklearn.metrics import confusion_matrix


def adjusted_rand(a, b):
    M = confusion_matrix(a, b)
    n = M.sum()
    T = ((M**2).sum() - n) // 2
    A = ((M.sum(1) ** 2).sum() - n) // 2
    B = ((M.sum(0) ** 2).sum() - n) // 2
    E = 2 * A * B / (n * n - n)
    return 2 * (T - E) / (A + B - 2 * E)


# %% question="species-table" name="student-1"
import numpy as np

kmeans_table = np.bincount(3 * by_kmeans + species, minlength=9).reshape(3, 3)
kmeans_ari, mixture_ari = (adjusted_rand_score(species, z) for z in (by_kmeans, by_mixture))

print(kmeans_ari, mixture_ari)
kmeans_table


# %% question="species-table" name="student-2"
kmeans_table = [[0, 0, 0], [0, 0, 0], [0, 0, 0]]
for c, s in zip(by_kmeans, species):
    kmeans_table[c][s] += 1
kmeans_ari = adjusted_rand_score(by_kmeans, species)
mixture_ari = adjusted_rand_score(by_mixture, species)

print(kmeans_ari, mixture_ari)
kmeans_table


# %% question="species-table" name="student-3"
df = pd.DataFrame({"cluster": by_kmeans, "species": load_iris().target_names[species]})
kmeans_table = df.groupby(["cluster", "species"]).size().unstack()
kmeans_ari = adjusted_rand_score(df.species, df.cluster)
mixture_ari = adjusted_rand_score(df.species, by_mixture)

print(kmeans_ari, mixture_ari)
kmeans_table


# %% question="species-table" name="student-4"
# Contingency table: rows are the clusters, columns are the true species
kmeans_table = pd.crosstab(
    pd.Series(by_kmeans, name="Cluster"), pd.Series(species, name="Species"), margins=False
)
kmeans_ari = round(adjusted_rand_score(labels_true=species, labels_pred=by_kmeans), 4)
mixture_ari = round(adjusted_rand_score(labels_true=species, labels_pred=by_mixture), 4)

print(kmeans_ari, mixture_ari)
kmeans_table


# %% question="species-table" name="student-5"
kmeans_table = pd.crosstab(by_kmeans, species)
kmeans_ari = adjusted_rand_score(by_kmeans, species)
mixture_ari = adjusted_rand_score(by_mixture, species)

print(kmeans_ari, mixture_ari)
kmeans_table


# %% question="species-table" name="student-6"
from sklearn.metrics import confusion_matrix

kmeans_table = confusion_matrix(species, by_kmeans)
kmeans_ari = adjusted_rand_score(species + 1, by_kmeans + 1)
mixture_ari = adjusted_rand_score(species + 1, by_mixture + 1)

print(kmeans_ari, mixture_ari)
kmeans_table


# %% question="dbscan-by-hand" name="student-5"
core_points = [28, 33, 34, 35, 37, 40]
line_labels = [0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, -1]

print(core_points, line_labels)


# %% question="dbscan-by-hand" name="student-6"
core_points = [40, 37, 35, 34, 33, 28]
line_labels = [1] * 3 + [2] * 8 + [-1]  # 30 could go either way

print(core_points, line_labels)


# %% question="dbscan" name="student-1"
from scipy.sparse.csgraph import connected_components


def dbscan(X, eps, min_samples):
    near = cdist(X, X) <= eps
    core = near.sum(1) >= min_samples
    _, parts = connected_components(near & core & core[:, None])
    reach = near & core
    return np.where(reach.any(1), parts[reach.argmax(1)], -1)


# %% question="dbscan" name="student-2"
import math


def dbscan(X, eps, min_samples):
    n = len(X)
    neighbours = [[j for j in range(n) if math.dist(X[i], X[j]) <= eps] for i in range(n)]
    labels = [-1] * n

    def spread(i, label):
        labels[i] = label
        if len(neighbours[i]) >= min_samples:
            for j in neighbours[i]:
                if labels[j] == -1:
                    spread(j, label)

    for i in range(n):
        if labels[i] == -1 and len(neighbours[i]) >= min_samples:
            spread(i, i)
    return labels


# %% question="dbscan" name="student-3"
import pandas as pd


def dbscan(X, eps, min_samples):
    near = pd.DataFrame(cdist(X, X)).le(eps)
    core = near.sum() >= min_samples
    labels = pd.Series(-1, index=near.index)
    for i in core[core].index:
        if labels[i] != -1:
            continue
        members = near[i]
        while True:
            grown = near.loc[members & core].any()
            if grown.equals(members):
                break
            members = grown
        labels[members] = labels.max() + 1
    return labels


# %% question="dbscan" name="student-4"
from collections import deque
from sklearn.neighbors import NearestNeighbors

NOISE = -1
UNVISITED = -2


def _expand_cluster(seed, cluster_id, labels, neighbourhoods, min_samples):
    """Breadth-first expansion from one core point."""
    labels[seed] = cluster_id
    queue = deque(neighbourhoods[seed])
    while queue:
        j = queue.popleft()
        if labels[j] == NOISE:
            labels[j] = cluster_id  # a border point
        if labels[j] != UNVISITED:
            continue
        labels[j] = cluster_id
        if len(neighbourhoods[j]) >= min_samples:
            queue.extend(neighbourhoods[j])


def dbscan(X, eps, min_samples):
    """Density-based clustering. Returns -1 for noise."""
    if eps <= 0:
        raise ValueError("eps must be positive.")
    neighbourhoods = NearestNeighbors(radius=eps).fit(X).radius_neighbors(X, return_distance=False)
    labels = np.full(len(X), UNVISITED, dtype=int)
    cluster_id = 0
    for i in range(len(X)):
        if labels[i] != UNVISITED:
            continue
        if len(neighbourhoods[i]) < min_samples:
            labels[i] = NOISE
        else:
            _expand_cluster(i, cluster_id, labels, neighbourhoods, min_samples)
            cluster_id += 1
    return labels


# %% question="dbscan" name="student-5"
def dbscan(X, eps, min_samples):
    """X has shape (n, d). Return n integers: -1 for noise, and any other for each cluster."""
    core = []
    for i in range(len(X)):
        count = 0
        for j in range(len(X)):
            if np.linalg.norm(X[i] - X[j]) <= eps:
                count = count + 1
        if count >= min_samples:
            core.append(i)
    labels = [-1] * len(X)
    new = 0
    for start in core:
        if labels[start] == -1:
            labels[start] = new
            changed = True
            while changed:
                changed = False
                for i in core:
                    for j in range(len(X)):
                        if (
                            labels[i] == new
                            and labels[j] == -1
                            and np.linalg.norm(X[i] - X[j]) <= eps
                        ):
                            labels[j] = new
                            changed = True
            new = new + 1
    return labels


# %% question="dbscan" name="student-6"
def dbscan(X, eps, min_samples):
    n = X.shape[0]
    D = cdist(X, X)
    iscore = np.sum(D <= eps, 1) >= min_samples
    idx = np.zeros(n)
    C = 0
    for i in range(n):
        if iscore[i] and idx[i] == 0:
            C = C + 1
            S = np.array([i])
            while S.size > 0:
                idx[S] = C
                S = np.where(np.any(D[S[iscore[S]], :] <= eps, 0) & (idx == 0))[0]
    idx[idx == 0] = -1
    return idx


# %% question="dbscan" name="student-7"
from scipy.spatial import cKDTree


def dbscan(X, eps, min_samples):
    balls = cKDTree(X).query_ball_point(X, eps)
    core = {i for i, ball in enumerate(balls) if len(ball) >= min_samples}
    parent = list(range(len(X)))

    def find(i):
        while parent[i] != i:
            i = parent[i]
        return i

    for i in core:
        for j in core.intersection(balls[i]):
            parent[find(j)] = find(i)
    labels = []
    for i, ball in enumerate(balls):
        hosts = core.intersection(ball)
        labels.append(find(min(hosts, key=lambda j: np.linalg.norm(X[i] - X[j]))) if hosts else -1)
    return labels


# %% question="dbscan" name="student-8"
def dbscan(X, eps, min_samples):
    near = ((X[:, None] - X) ** 2).sum(-1) <= eps**2
    core = np.flatnonzero(near.sum(1) >= min_samples)
    labels = np.full(len(X), -1)
    labels[core] = core
    while True:
        before = labels.copy()
        for i in core:
            labels[i] = labels[core[near[i, core]]].min()
        if (before == labels).all():
            break
    for i in np.flatnonzero(labels == -1):
        if near[i, core].any():
            labels[i] = np.random.choice(labels[core[near[i, core]]])
    return labels


# %% question="choose-eps" name="student-1"
fifth = np.sort(np.partition(cdist(X, X), 4)[:, 4])
plt.semilogy(fifth, ".")
jump = np.argmax(fifth[1:] / fifth[:-1])
chosen_eps = np.sqrt(fifth[jump] * fifth[jump + 1])
plt.axhline(chosen_eps)

print(chosen_eps)


# %% question="choose-eps" name="student-2"
import math

distances = []
for p in X:
    distances.append(sorted(math.dist(p, q) for q in X)[4])
distances.sort(reverse=True)
plt.plot(range(1, len(X) + 1), distances)
chosen_eps = 2 * distances[len(distances) // 4]

print(chosen_eps)


# %% question="choose-eps" name="student-3"
import pandas as pd

fifth = pd.DataFrame(cdist(X, X)).apply(lambda column: column.nsmallest(5).max())
fifth.sort_values(ignore_index=True).plot(grid=True)
chosen_eps = fifth.quantile(0.85) * 1.6

print(chosen_eps)


# %% question="choose-eps" name="student-4"
from sklearn.neighbors import NearestNeighbors

# The query point is its own first neighbour
distances, _ = NearestNeighbors(n_neighbors=5).fit(X).kneighbors(X)
k_distances = np.sort(distances[:, -1])

# The knee is the point that lies farthest below the chord
chord = np.linspace(k_distances[0], k_distances[-1], len(k_distances))
knee = int(np.argmax(chord - k_distances))
chosen_eps = float(k_distances[knee])

fig, ax = plt.subplots()
ax.plot(k_distances, label="5-distance")
ax.axhline(chosen_eps, color="red", ls="--", label=f"eps = {chosen_eps:.3f}")
ax.legend()
plt.show()

print(chosen_eps)


# %% question="choose-eps" name="student-5"
five = []
for row in cdist(X, X):
    five.append(sorted(row)[4])
five = sorted(five)
plt.bar(range(len(five)), five)
plt.show()
chosen_eps = five[len(five) // 2] * 2.5

print(chosen_eps)


# %% question="choose-eps" name="student-6"
D = np.sort(cdist(X, X), 0)
d5 = np.sort(D[4, :])
plt.step(d5, np.arange(1, len(d5) + 1) / len(d5))
plt.xlabel("5-distance")
chosen_eps = d5[np.where(d5 < 3 * np.median(d5))[0][-1]] * 1.05

print(chosen_eps)


# %% question="moons" name="student-1"
found = [m.fit_predict(X) for m in (KMeans(2, n_init=10), DBSCAN(0.2))]
moon_silhouettes = [silhouette_score(X, z) for z in found]
moon_aris = [adjusted_rand_score(truth, z) for z in found]

print(moon_silhouettes, moon_aris)


# %% question="moons" name="student-2"
moon_silhouettes = []
moon_aris = []
for model in [KMeans(n_clusters=2), DBSCAN(eps=0.2, min_samples=5)]:
    model.fit(X)
    moon_silhouettes.append(round(silhouette_score(X, model.labels_), 2))
    moon_aris.append(round(adjusted_rand_score(model.labels_, truth), 2))

print(moon_silhouettes, moon_aris)


# %% question="moons" name="student-3"
import pandas as pd

found = pd.DataFrame(
    {
        "kmeans": KMeans(2, random_state=0).fit_predict(X),
        "dbscan": DBSCAN(eps=0.2, min_samples=5).fit_predict(X),
    }
)
moon_silhouettes = found.apply(lambda z: silhouette_score(X, z))
moon_aris = found.apply(lambda z: adjusted_rand_score(truth, z))

print(moon_silhouettes, moon_aris)


# %% question="moons" name="student-4"
def evaluate(labels):
    """Return the silhouette, leaving out any noise, and the ARI."""
    kept = labels != -1
    return float(silhouette_score(X[kept], labels[kept])), float(adjusted_rand_score(truth, labels))


results = [
    evaluate(KMeans(n_clusters=2, n_init=10, random_state=42).fit_predict(X)),
    evaluate(DBSCAN(eps=0.2, min_samples=5).fit_predict(X)),
]
moon_silhouettes, moon_aris = zip(*results)

print(moon_silhouettes, moon_aris)


# %% question="moons" name="student-5"
labels1 = KMeans(2).fit_predict(X)
labels2 = DBSCAN(eps=0.2, min_samples=5).fit_predict(X)
moon_silhouettes = [silhouette_score(X, labels1), silhouette_score(X, labels2)]
moon_aris = [adjusted_rand_score(truth, labels1), adjusted_rand_score(truth, labels2)]

print(moon_silhouettes, moon_aris)


# %% question="moons" name="student-6"
import numpy as np

idx = (
    np.column_stack(
        [KMeans(2, init="random", n_init=1).fit(X).predict(X), DBSCAN(eps=0.2).fit(X).labels_]
    )
    + 1
)
moon_silhouettes = np.zeros(2)
moon_aris = np.zeros(2)
for j in range(2):
    moon_silhouettes[j] = silhouette_score(X, idx[:, j])
    moon_aris[j] = adjusted_rand_score(truth, idx[:, j])

print(moon_silhouettes, moon_aris)


# %% question="wine-scaling" name="student-1"
raw_labels, scaled_labels = (KMeans(3, n_init=20).fit_predict(data) for data in (wines, scaled))
ward_labels = AgglomerativeClustering(3).fit_predict(scaled)

print("ARI of k-means, raw:   ", adjusted_rand_score(cultivars, raw_labels))
print("ARI of k-means, scaled:", adjusted_rand_score(cultivars, scaled_labels))
print("ARI of Ward, scaled:   ", adjusted_rand_score(cultivars, ward_labels))


# %% question="wine-scaling" name="student-2"
raw_labels = list(KMeans(n_clusters=3).fit(wines).labels_)
scaled_labels = list(KMeans(n_clusters=3).fit(scaled).labels_)
ward_labels = list(AgglomerativeClustering(n_clusters=3).fit(scaled).labels_)
# The scaling matters more.

print("ARI of k-means, raw:   ", adjusted_rand_score(cultivars, raw_labels))
print("ARI of k-means, scaled:", adjusted_rand_score(cultivars, scaled_labels))
print("ARI of Ward, scaled:   ", adjusted_rand_score(cultivars, ward_labels))


# %% question="wine-scaling" name="student-3"
import pandas as pd

df = pd.DataFrame(wines)
z = (df - df.mean()) / df.std()
raw_labels = pd.Series(KMeans(3, random_state=1).fit_predict(df))
scaled_labels = pd.Series(KMeans(3, random_state=1).fit_predict(z))
ward_labels = pd.Series(AgglomerativeClustering(3).fit_predict(z)).astype("category")

print("ARI of k-means, raw:   ", adjusted_rand_score(cultivars, raw_labels))
print("ARI of k-means, scaled:", adjusted_rand_score(cultivars, scaled_labels))
print("ARI of Ward, scaled:   ", adjusted_rand_score(cultivars, ward_labels))


# %% question="wine-scaling" name="student-4"
N_CLUSTERS = 3


def run_kmeans(data):
    """Cluster the data by k-means, reproducibly."""
    return KMeans(n_clusters=N_CLUSTERS, n_init=10, random_state=42).fit_predict(data)


raw_labels = run_kmeans(wines)
scaled_labels = run_kmeans(scaled)
ward_labels = AgglomerativeClustering(n_clusters=N_CLUSTERS, linkage="ward").fit_predict(scaled)

print("ARI of k-means, raw:   ", adjusted_rand_score(cultivars, raw_labels))
print("ARI of k-means, scaled:", adjusted_rand_score(cultivars, scaled_labels))
print("ARI of Ward, scaled:   ", adjusted_rand_score(cultivars, ward_labels))


# %% question="wine-scaling" name="student-5"
model = KMeans(3)
model.fit(wines)
raw_labels = model.predict(wines)
model.fit(scaled)
scaled_labels = model.predict(scaled)
model = AgglomerativeClustering(3)
ward_labels = model.fit_predict(scaled)

print("ARI of k-means, raw:   ", adjusted_rand_score(cultivars, raw_labels))
print("ARI of k-means, scaled:", adjusted_rand_score(cultivars, scaled_labels))
print("ARI of Ward, scaled:   ", adjusted_rand_score(cultivars, ward_labels))


# %% question="wine-scaling" name="student-6"
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.cluster.vq import kmeans, kmeans2, vq

_, raw_labels = kmeans2(wines, 3, minit="++")
scaled_labels, _ = vq(scaled, kmeans(scaled, 3)[0])
ward_labels = fcluster(linkage(scaled, "ward"), 3, "maxclust")

print("ARI of k-means, raw:   ", adjusted_rand_score(cultivars, raw_labels))
print("ARI of k-means, scaled:", adjusted_rand_score(cultivars, scaled_labels))
print("ARI of Ward, scaled:   ", adjusted_rand_score(cultivars, ward_labels))


# %% question="wine-picture" name="student-1"
import numpy as np

U, S, _ = np.linalg.svd(scaled, full_matrices=False)
plt.scatter(*(U * S)[:, :2].T, c=AgglomerativeClustering(3).fit_predict(scaled))


# %% question="wine-picture" name="student-2"
places = PCA(2).fit_transform(scaled)
found = AgglomerativeClustering(3).fit_predict(scaled)
for (x, y), label in zip(places, found):
    plt.plot(x, y, "o", color=["red", "green", "blue"][label])
plt.show()


# %% question="wine-picture" name="student-3"
import pandas as pd
import seaborn as sns

df = pd.DataFrame(PCA(2).fit_transform(scaled), columns=["PC1", "PC2"])
df["style"] = AgglomerativeClustering(3).fit_predict(scaled).astype(str)
sns.jointplot(df, x="PC1", y="PC2", hue="style")


# %% question="wine-picture" name="student-4"
pca = PCA(n_components=2, random_state=42)
components = pca.fit_transform(scaled)
ward = AgglomerativeClustering(n_clusters=3, linkage="ward").fit_predict(scaled)
fig, ax = plt.subplots(figsize=(8, 6))
for cluster in range(3):
    members = components[ward == cluster]
    ax.scatter(members[:, 0], members[:, 1], alpha=0.8, edgecolor="k", label=f"Cluster {cluster}")
    ax.scatter(*members.mean(axis=0), marker="X", s=200, color="black")
ax.set_xlabel(f"PC1 ({pca.explained_variance_ratio_[0]:.1%})")
ax.set_ylabel(f"PC2 ({pca.explained_variance_ratio_[1]:.1%})")
ax.legend()
plt.show()


# %% question="wine-picture" name="student-5"
two = PCA(2).fit_transform(scaled)
labels = AgglomerativeClustering(3).fit_predict(scaled)
plt.scatter(two[:, 0], two[:, 1], c=labels)
plt.colorbar()
plt.show()


# %% question="wine-picture" name="student-6"
import numpy as np

w, V = np.linalg.eigh(np.cov(scaled.T))
score = scaled @ V[:, ::-1]
g = AgglomerativeClustering(3).fit_predict(scaled)
for j, style in enumerate(["ro", "g+", "bs"]):
    plt.plot(score[g == j, 0], score[g == j, 1], style)
plt.axis("equal")


# %% question="stability" name="student-1"
ward = lambda data, k: AgglomerativeClustering(k).fit_predict(data)
stabilities = np.mean(
    [
        [adjusted_rand_score(ward(scaled, k)[rows], ward(scaled[rows], k)) for rows in subsamples]
        for k in (2, 3, 4)
    ],
    axis=1,
)

print(stabilities)


# %% question="stability" name="student-2"
stabilities = []
for k in range(2, 5):
    full = AgglomerativeClustering(k).fit(scaled).labels_
    total = 0
    for rows in subsamples:
        new = AgglomerativeClustering(k).fit([scaled[i] for i in rows]).labels_
        total += adjusted_rand_score([full[i] for i in rows], new)
    stabilities.append(total / 6)

print(stabilities)


# %% question="stability" name="student-3"
import pandas as pd

df = pd.DataFrame(scaled)
records = []
for k in (2, 3, 4):
    full = pd.Series(AgglomerativeClustering(k).fit_predict(df))
    for rows in subsamples:
        records.append(
            {
                "k": k,
                "ari": adjusted_rand_score(
                    full.iloc[rows], AgglomerativeClustering(k).fit_predict(df.iloc[rows])
                ),
            }
        )
stabilities = pd.DataFrame(records).groupby("k").ari.mean()

print(stabilities)


# %% question="stability" name="student-4"
def compute_stability(data, index_sets, k):
    """Mean ARI between the full clustering and those of the subsamples."""
    model = AgglomerativeClustering(n_clusters=k, linkage="ward")
    reference = model.fit_predict(data)
    return float(
        np.mean(
            [
                adjusted_rand_score(reference[idx], model.fit_predict(data[idx]))
                for idx in index_sets
            ]
        )
    )


stabilities = [compute_stability(scaled, subsamples, k) for k in (2, 3, 4)]
for k, value in zip((2, 3, 4), stabilities):
    print(f"k = {k}: {value:.3f}")

print(stabilities)


# %% question="stability" name="student-5"
stabilities = []
for k in [2, 3, 4]:
    labels = AgglomerativeClustering(k).fit_predict(scaled)
    aris = []
    for i in range(6):
        new_labels = AgglomerativeClustering(k).fit_predict(scaled[subsamples[i]])
        aris.append(adjusted_rand_score(new_labels, labels[subsamples[i]]))
    stabilities.append(sum(aris) / len(aris))

print(stabilities)


# %% question="stability" name="student-6"
from scipy.cluster.hierarchy import cut_tree, linkage

full = cut_tree(linkage(scaled, "ward"), [2, 3, 4])
R = np.zeros((6, 3))
for i in range(6):
    idx = np.sort(subsamples[i, :])
    part = cut_tree(linkage(scaled[idx, :], "ward"), [2, 3, 4])
    for j in range(3):
        R[i, j] = adjusted_rand_score(full[idx, j], part[:, j])
stabilities = R.mean(0).tolist()

print(stabilities)
