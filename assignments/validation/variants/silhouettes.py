"""Answers to Part B."""

# %% question="silhouette-by-hand" name="rounded-at-each-step"
gaps = (line.position - line.position["P"]).abs()
is_own = line.cluster == line.cluster["P"]
a_of_p = round(gaps[is_own].sum() / 3, 2)
b_of_p = round(gaps[~is_own].groupby(line.cluster).mean().min(), 2)
s_of_p = round((b_of_p - a_of_p) / b_of_p, 2)


# %% question="silhouette-by-hand" name="divides-by-four" faults="counts-itself" at_least=0.66 at_most=0.67
gaps = (line.position - line.position["P"]).abs()
is_own = line.cluster == line.cluster["P"]
a_of_p = round(gaps[is_own].sum() / 4, 2)
b_of_p = round(gaps[~is_own].groupby(line.cluster).mean().min(), 2)
s_of_p = round((b_of_p - a_of_p) / b_of_p, 2)


# %% question="silhouette-by-hand" name="nearest-point" faults="nearest-point" at_least=0.66 at_most=0.67
gaps = (line.position - line.position["P"]).abs()
is_own = line.cluster == line.cluster["P"]
a_of_p = round(gaps[is_own].sum() / 3, 2)
b_of_p = round(gaps[~is_own].min(), 2)
s_of_p = round((b_of_p - a_of_p) / b_of_p, 2)


# %% question="silhouette-by-hand" name="backwards" faults="wrong-sign" at_least=0.66 at_most=0.67
gaps = (line.position - line.position["P"]).abs()
is_own = line.cluster == line.cluster["P"]
a_of_p = round(gaps[is_own].sum() / 3, 2)
b_of_p = round(gaps[~is_own].groupby(line.cluster).mean().min(), 2)
s_of_p = round((a_of_p - b_of_p) / b_of_p, 2)


# %% question="silhouette-by-hand" name="made-up-but-consistent" faults="wrong-answer" at_most=0
a_of_p, b_of_p, s_of_p = 1, 2, 0.5


# %% question="silhouette" name="plain-python"
from math import dist
from statistics import mean


def silhouettes(X, labels):
    result = []
    for i, (x, own) in enumerate(zip(X, labels)):
        away = {}
        for j, (y, label) in enumerate(zip(X, labels)):
            if j != i:
                away.setdefault(label, []).append(dist(x, y))
        if own not in away:
            result.append(0)
            continue
        a, b = mean(away.pop(own)), min(map(mean, away.values()))
        result.append((b - a) / max(a, b))
    return result


# %% question="silhouette" name="matrices"
from sklearn.metrics import pairwise_distances


def silhouettes(X, labels):
    member = labels[:, None] == np.unique(labels)
    totals, sizes = pairwise_distances(X) @ member, member.sum(axis=0)
    mates = member @ sizes - 1
    a = totals[member] / np.maximum(mates, 1)
    b = np.where(member, np.inf, totals / sizes).min(axis=1)
    return np.where(mates > 0, (b - a) / np.maximum(a, b), 0)[:, None]


# %% question="silhouette" name="masks"
def silhouettes(X, labels):
    D, s = cdist(X, X), np.zeros(len(X))
    for i in range(len(X)):
        mates = (labels == labels[i]) & (np.arange(len(X)) != i)
        if mates.any():
            a = D[i, mates].mean()
            b = min(D[i, labels == c].mean() for c in np.unique(labels) if c != labels[i])
            s[i] = (b - a) / max(a, b)
    return s


# %% question="silhouette" name="counts-itself" faults="counts-itself" at_least=0.28 at_most=0.28
def silhouettes(X, labels):
    D, s = cdist(X, X), np.zeros(len(X))
    for i in range(len(X)):
        mates = labels == labels[i]
        if mates.any():
            a = D[i, mates].mean()
            b = min(D[i, labels == c].mean() for c in np.unique(labels) if c != labels[i])
            s[i] = (b - a) / max(a, b)
    return s


# %% question="silhouette" name="everyone-else" faults="all-other-points" at_least=0.28 at_most=0.28
def silhouettes(X, labels):
    D, s = cdist(X, X), np.zeros(len(X))
    for i in range(len(X)):
        mates = (labels == labels[i]) & (np.arange(len(X)) != i)
        if mates.any():
            a = D[i, mates].mean()
            b = D[i, labels != labels[i]].mean()
            s[i] = (b - a) / max(a, b)
    return s


# %% question="silhouette" name="over-b" faults="divides-by-b" at_least=0.28 at_most=0.28
def silhouettes(X, labels):
    D, s = cdist(X, X), np.zeros(len(X))
    for i in range(len(X)):
        mates = (labels == labels[i]) & (np.arange(len(X)) != i)
        if mates.any():
            a = D[i, mates].mean()
            b = min(D[i, labels == c].mean() for c in np.unique(labels) if c != labels[i])
            s[i] = (b - a) / b
    return s


# %% question="silhouette" name="the-mean" faults="returns-the-mean" at_least=0.35 at_most=0.35
def silhouettes(X, labels):
    D, s = cdist(X, X), np.zeros(len(X))
    for i in range(len(X)):
        mates = (labels == labels[i]) & (np.arange(len(X)) != i)
        if mates.any():
            a = D[i, mates].mean()
            b = min(D[i, labels == c].mean() for c in np.unique(labels) if c != labels[i])
            s[i] = (b - a) / max(a, b)
    return s.mean()


# %% question="silhouette" name="lone-point-scores-1" faults="lone-point" at_least=0.9 at_most=0.9
def silhouettes(X, labels):
    D, s = cdist(X, X), np.ones(len(X))
    for i in range(len(X)):
        mates = (labels == labels[i]) & (np.arange(len(X)) != i)
        if mates.any():
            a = D[i, mates].mean()
            b = min(D[i, labels == c].mean() for c in np.unique(labels) if c != labels[i])
            s[i] = (b - a) / max(a, b)
    return s


# %% question="silhouette" name="labels-from-0" faults="no-result" at_least=0.9 at_most=0.9
def silhouettes(X, labels):
    D, s = cdist(X, X), np.zeros(len(X))
    for i in range(len(X)):
        mates = (labels == labels[i]) & (np.arange(len(X)) != i)
        if mates.any():
            a = D[i, mates].mean()
            b = min(D[i, labels == c].mean() for c in range(len(set(labels))) if c != labels[i])
            s[i] = (b - a) / max(a, b)
    return s


# %% question="silhouette" name="skips-twins" faults="wrong-result" at_least=0.9 at_most=0.9
def silhouettes(X, labels):
    D, s = cdist(X, X), np.zeros(len(X))
    for i in range(len(X)):
        mates = (labels == labels[i]) & (D[i] > 0)
        if mates.any():
            a = D[i, mates].mean()
            b = min(D[i, labels == c].mean() for c in np.unique(labels) if c != labels[i])
            s[i] = (b - a) / max(a, b)
    return s


# %% question="silhouette" name="wraps-sklearn" faults="library-call" at_most=0
from sklearn.metrics import silhouette_samples as silhouettes

# %% question="silhouette-plot" name="filled-with-a-mean-line"
s, low = silhouette_samples(X, labels), 10
for c in range(3):
    part = sorted(s[labels == c])
    plt.fill_betweenx(range(low, low + len(part)), 0, part, alpha=0.7)
    low += len(part) + 10
plt.axvline(s.mean(), color="red", linestyle="--")
plt.axvline(s.max())

# %% question="silhouette-plot" name="lying-bars"
s = silhouette_samples(X, labels)
order = np.lexsort((-s, labels))
plt.barh(range(150), s[order], height=1, color=plt.cm.tab10(labels[order]))

# %% question="silhouette-plot" name="a-panel-each"
s = silhouette_samples(X, labels)
_, (first, second, third) = plt.subplots(1, 3)
first.stairs(np.sort(s[labels == 0]), fill=True)
second.bar(range(sum(labels == 1)), np.sort(s[labels == 1]))
third.hlines(range(sum(labels == 2)), 0, np.sort(s[labels == 2]))

# %% question="silhouette-plot" name="unsorted" faults="unsorted" at_least=0.25 at_most=0.25
plt.fill_between(range(150), silhouette_samples(X, labels)[np.argsort(labels)])

# %% question="silhouette-plot" name="sorted-together" faults="groups-mixed" at_least=0.5 at_most=0.5
plt.hlines(range(150), 0, np.sort(silhouette_samples(X, labels)))

# %% question="silhouette-plot" name="every-flower-thrice" faults="groups-mixed" at_least=0.5 at_most=0.5
for c in range(3):
    plt.fill_betweenx(160 * c + np.arange(150), np.sort(silhouette_samples(X, labels)))

# %% question="silhouette-plot" name="histogram" faults="wrong-plot" at_most=0
plt.hist(silhouette_samples(X, labels))

# %% question="choose-k" name="bars"
ks = range(2, 9)
scores = [silhouette_score(X, AgglomerativeClustering(k).fit_predict(X)) for k in ks]
plt.bar([str(k) for k in ks], scores)
best_k = ks[scores.index(max(scores))]


# %% question="choose-k" name="place-in-the-list" faults="place-for-k" at_least=0.6 at_most=0.6
ks = range(2, 9)
scores = [silhouette_score(X, AgglomerativeClustering(k).fit_predict(X)) for k in ks]
plt.bar([str(k) for k in ks], scores)
best_k = scores.index(max(scores))


# %% question="choose-k" name="no-x-values" faults="no-x-values" at_least=0.7 at_most=0.7
ks = range(2, 9)
scores = [silhouette_score(X, AgglomerativeClustering(k).fit_predict(X)) for k in ks]
plt.plot(scores)
best_k = ks[scores.index(max(scores))]


# %% question="choose-k" name="stops-at-7" faults="one-short" at_least=0.7 at_most=0.7
ks = range(2, 8)
scores = [silhouette_score(X, AgglomerativeClustering(k).fit_predict(X)) for k in ks]
plt.plot(ks, scores)
best_k = ks[scores.index(max(scores))]
