"""Answers to the from-scratch questions."""


# %% question="cluster-distances" name="generators"
def single_distance(A, B):
    return min(np.linalg.norm(a - b) for a in A for b in B)


def complete_distance(A, B):
    return max(np.linalg.norm(a - b) for a in A for b in B)


def average_distance(A, B):
    return sum(np.linalg.norm(a - b) for a in A for b in B) / (len(A) * len(B))


def centroid_distance(A, B):
    return cdist([A.mean(axis=0)], [B.mean(axis=0)])


# %% question="cluster-distances" name="broadcast"
def gaps(A, B):
    return np.sqrt(((A[:, None] - B) ** 2).sum(-1)).astype(np.float32)


single_distance = lambda A, B: gaps(A, B).min()
complete_distance = lambda A, B: gaps(A, B).max()
average_distance = lambda A, B: gaps(A, B).mean()
centroid_distance = lambda A, B: gaps(A.mean(0)[None], B.mean(0)[None]).item()


# %% question="cluster-distances" name="centroid-for-average" faults="wrong-linkage" at_least=0.75
def single_distance(A, B):
    return min(np.linalg.norm(a - b) for a in A for b in B)


def complete_distance(A, B):
    return max(np.linalg.norm(a - b) for a in A for b in B)


def average_distance(A, B):
    return centroid_distance(A, B)


def centroid_distance(A, B):
    return cdist([A.mean(axis=0)], [B.mean(axis=0)])


# %% question="cluster-distances" name="squared" faults="squared-distances" at_most=0.25
def single_distance(A, B):
    return min(((a - b) ** 2).sum() for a in A for b in B)


def complete_distance(A, B):
    return max(((a - b) ** 2).sum() for a in A for b in B)


def average_distance(A, B):
    return sum(((a - b) ** 2).sum() for a in A for b in B) / (len(A) * len(B))


def centroid_distance(A, B):
    return cdist([A.mean(axis=0)], [B.mean(axis=0)])


# %% question="cluster-distances" name="divides-by-the-sum" faults="wrong-distance" at_least=0.75
def single_distance(A, B):
    return min(np.linalg.norm(a - b) for a in A for b in B)


def complete_distance(A, B):
    return max(np.linalg.norm(a - b) for a in A for b in B)


def average_distance(A, B):
    return sum(np.linalg.norm(a - b) for a in A for b in B) / (len(A) + len(B))


def centroid_distance(A, B):
    return cdist([A.mean(axis=0)], [B.mean(axis=0)])


# %% question="agglomerative" name="loops-last-tie"
def agglomerative(X, method):
    n = len(X)
    members = {i: [i] for i in range(n)}
    D = cdist(X, X)
    Z = []
    for step in range(n - 1):
        best = None
        for a in members:
            for b in members:
                if a < b:
                    block = D[np.ix_(members[a], members[b])]
                    if method == "single":
                        d = block.min()
                    elif method == "complete":
                        d = block.max()
                    elif method == "average":
                        d = block.mean()
                    else:
                        d = np.linalg.norm(X[members[a]].mean(0) - X[members[b]].mean(0))
                    if best is None or d <= best[0]:
                        best = (d, a, b)
        d, a, b = best
        members[n + step] = members.pop(a) + members.pop(b)
        Z.append([b, a, d, len(members[n + step])])
    return Z


# %% question="agglomerative" name="lance-williams"
def agglomerative(X, method):
    D = cdist(X, X)
    np.fill_diagonal(D, np.inf)
    ids, size, Z = list(range(len(X))), np.ones(len(X)), []
    for new in range(len(X), 2 * len(X) - 1):
        a, b = np.unravel_index(D.argmin(), D.shape)
        h, w = D[a, b], size[a] / (size[a] + size[b])
        row = {
            "single": np.minimum(D[a], D[b]),
            "complete": np.maximum(D[a], D[b]),
            "average": w * D[a] + (1 - w) * D[b],
            "centroid": np.sqrt(np.abs(w * D[a] ** 2 + (1 - w) * D[b] ** 2 - w * (1 - w) * h**2)),
        }[method]
        D[a] = D[:, a] = row
        D[b] = D[:, b] = D[a, a] = np.inf
        size[a] += size[b]
        Z.append((ids[a], ids[b], h, size[a]))
        ids[a] = new
    return np.array(Z)


# %% question="agglomerative" name="heap-and-pandas"
import heapq, itertools
import pandas as pd


def agglomerative(X, method):
    def gap(A, B):
        if method == "centroid":
            A, B = A.mean(0, keepdims=True), B.mean(0, keepdims=True)
        return {"single": np.min, "complete": np.max}.get(method, np.mean)(cdist(A, B))

    alive = {i: x[None] for i, x in enumerate(X)}
    heap = sorted(
        (gap(alive[a], alive[b]), np.random.rand(), a, b)
        for a, b in itertools.combinations(alive, 2)
    )
    rows = []
    while len(alive) > 1:
        d, _, a, b = heapq.heappop(heap)
        if a in alive and b in alive:
            merged, new = np.vstack([alive.pop(a), alive.pop(b)]), len(X) + len(rows)
            for c in alive:
                heapq.heappush(heap, (gap(alive[c], merged), np.random.rand(), c, new))
            alive[new] = merged
            rows.append(dict(a=a, b=b, height=d, size=len(merged)))
    return pd.DataFrame(rows)


# %% question="agglomerative" name="ignores-method" faults="wrong-linkage" at_most=0.45
def agglomerative(X, method):
    n = len(X)
    members = {i: [i] for i in range(n)}
    D = cdist(X, X)
    Z = []
    for step in range(n - 1):
        best = None
        for a in members:
            for b in members:
                if a < b:
                    block = D[np.ix_(members[a], members[b])]
                    if True:
                        d = block.min()
                    elif method == "complete":
                        d = block.max()
                    elif method == "average":
                        d = block.mean()
                    else:
                        d = np.linalg.norm(X[members[a]].mean(0) - X[members[b]].mean(0))
                    if best is None or d <= best[0]:
                        best = (d, a, b)
        d, a, b = best
        members[n + step] = members.pop(a) + members.pop(b)
        Z.append([b, a, d, len(members[n + step])])
    return Z


# %% question="agglomerative" name="mean-of-averages" faults="unweighted-mean" at_least=0.7
def agglomerative(X, method):
    D = cdist(X, X)
    np.fill_diagonal(D, np.inf)
    ids, size, Z = list(range(len(X))), np.ones(len(X)), []
    for new in range(len(X), 2 * len(X) - 1):
        a, b = np.unravel_index(D.argmin(), D.shape)
        h, w = D[a, b], 0.5
        row = {
            "single": np.minimum(D[a], D[b]),
            "complete": np.maximum(D[a], D[b]),
            "average": w * D[a] + (1 - w) * D[b],
            "centroid": np.sqrt(np.abs(w * D[a] ** 2 + (1 - w) * D[b] ** 2 - w * (1 - w) * h**2)),
        }[method]
        D[a] = D[:, a] = row
        D[b] = D[:, b] = D[a, a] = np.inf
        size[a] += size[b]
        Z.append((ids[a], ids[b], h, size[a]))
        ids[a] = new
    return np.array(Z)


# %% question="agglomerative" name="squared" faults="squared-distances" at_most=0.6
def agglomerative(X, method):
    n = len(X)
    members = {i: [i] for i in range(n)}
    D = cdist(X, X, "sqeuclidean")
    Z = []
    for step in range(n - 1):
        best = None
        for a in members:
            for b in members:
                if a < b:
                    block = D[np.ix_(members[a], members[b])]
                    if method == "single":
                        d = block.min()
                    elif method == "complete":
                        d = block.max()
                    elif method == "average":
                        d = block.mean()
                    else:
                        d = np.linalg.norm(X[members[a]].mean(0) - X[members[b]].mean(0)) ** 2
                    if best is None or d <= best[0]:
                        best = (d, a, b)
        d, a, b = best
        members[n + step] = members.pop(a) + members.pop(b)
        Z.append([b, a, d, len(members[n + step])])
    return Z


# %% question="agglomerative" name="reuses-numbers" faults="wrong-cluster-numbers" at_least=0.7
def agglomerative(X, method):
    D = cdist(X, X)
    np.fill_diagonal(D, np.inf)
    ids, size, Z = list(range(len(X))), np.ones(len(X)), []
    for new in range(len(X), 2 * len(X) - 1):
        a, b = np.unravel_index(D.argmin(), D.shape)
        h, w = D[a, b], size[a] / (size[a] + size[b])
        row = {
            "single": np.minimum(D[a], D[b]),
            "complete": np.maximum(D[a], D[b]),
            "average": w * D[a] + (1 - w) * D[b],
            "centroid": np.sqrt(np.abs(w * D[a] ** 2 + (1 - w) * D[b] ** 2 - w * (1 - w) * h**2)),
        }[method]
        D[a] = D[:, a] = row
        D[b] = D[:, b] = D[a, a] = np.inf
        size[a] += size[b]
        Z.append((ids[a], ids[b], h, size[a]))
    return np.array(Z)


# %% question="agglomerative" name="sizes-always-two" faults="wrong-sizes" at_least=0.7
def agglomerative(X, method):
    n = len(X)
    members = {i: [i] for i in range(n)}
    D = cdist(X, X)
    Z = []
    for step in range(n - 1):
        best = None
        for a in members:
            for b in members:
                if a < b:
                    block = D[np.ix_(members[a], members[b])]
                    if method == "single":
                        d = block.min()
                    elif method == "complete":
                        d = block.max()
                    elif method == "average":
                        d = block.mean()
                    else:
                        d = np.linalg.norm(X[members[a]].mean(0) - X[members[b]].mean(0))
                    if best is None or d <= best[0]:
                        best = (d, a, b)
        d, a, b = best
        members[n + step] = members.pop(a) + members.pop(b)
        Z.append([b, a, d, 2])
    return Z


# %% question="agglomerative" name="sorted-by-height" faults="rows-sorted"
def agglomerative(X, method):
    n = len(X)
    members = {i: [i] for i in range(n)}
    D = cdist(X, X)
    Z = []
    for step in range(n - 1):
        best = None
        for a in members:
            for b in members:
                if a < b:
                    block = D[np.ix_(members[a], members[b])]
                    if method == "single":
                        d = block.min()
                    elif method == "complete":
                        d = block.max()
                    elif method == "average":
                        d = block.mean()
                    else:
                        d = np.linalg.norm(X[members[a]].mean(0) - X[members[b]].mean(0))
                    if best is None or d <= best[0]:
                        best = (d, a, b)
        d, a, b = best
        members[n + step] = members.pop(a) + members.pop(b)
        Z.append([b, a, d, len(members[n + step])])
    return sorted(Z, key=lambda row: row[2])


# %% question="agglomerative" name="zero-means-itself" faults="ties" at_least=0.8
def agglomerative(X, method):
    D = cdist(X, X)
    D[D == 0] = np.inf
    ids, size, Z = list(range(len(X))), np.ones(len(X)), []
    for new in range(len(X), 2 * len(X) - 1):
        a, b = np.unravel_index(D.argmin(), D.shape)
        h, w = D[a, b], size[a] / (size[a] + size[b])
        row = {
            "single": np.minimum(D[a], D[b]),
            "complete": np.maximum(D[a], D[b]),
            "average": w * D[a] + (1 - w) * D[b],
            "centroid": np.sqrt(np.abs(w * D[a] ** 2 + (1 - w) * D[b] ** 2 - w * (1 - w) * h**2)),
        }[method]
        D[a] = D[:, a] = row
        D[b] = D[:, b] = D[a, a] = np.inf
        size[a] += size[b]
        Z.append((ids[a], ids[b], h, size[a]))
        ids[a] = new
    return np.array(Z)


# %% question="agglomerative" name="wraps-scipy" faults="library-call" at_most=0
from scipy.cluster.hierarchy import linkage as agglomerative


# %% question="agglomerative" name="endless" faults="timeout" at_most=0
def agglomerative(X, method):
    n = len(X)
    members = {i: [i] for i in range(n)}
    D = cdist(X, X)
    Z = []
    while n > 1:
        pass
    for step in range(n - 1):
        best = None
        for a in members:
            for b in members:
                if a < b:
                    block = D[np.ix_(members[a], members[b])]
                    if method == "single":
                        d = block.min()
                    elif method == "complete":
                        d = block.max()
                    elif method == "average":
                        d = block.mean()
                    else:
                        d = np.linalg.norm(X[members[a]].mean(0) - X[members[b]].mean(0))
                    if best is None or d <= best[0]:
                        best = (d, a, b)
        d, a, b = best
        members[n + step] = members.pop(a) + members.pop(b)
        Z.append([b, a, d, len(members[n + step])])
    return Z


# %% question="splinter" name="sets"
def splinter(D):
    rest = set(range(len(D)))
    group = {max(rest, key=lambda i: D[i].mean())}
    rest -= group
    while len(rest) > 1:
        gain = {
            i: np.mean([D[i, j] for j in rest if j != i]) - np.mean([D[i, j] for j in group])
            for i in rest
        }
        mover = max(gain, key=gain.get)
        if gain[mover] <= 0:
            break
        group.add(mover)
        rest.remove(mover)
    return group


# %% question="splinter" name="mask"
def splinter(D):
    out = np.arange(len(D)) == D.mean(1).argmax()
    while (~out).sum() > 1:
        gain = D @ ~out / ((~out).sum() - 1) - D @ out / out.sum()
        gain[out] = -np.inf
        if gain.max() <= 0:
            break
        out[gain.argmax()] = True
    return out


# %% question="splinter" name="one-move" faults="stops-early" at_most=0
def splinter(D):
    rest = set(range(len(D)))
    group = {max(rest, key=lambda i: D[i].mean())}
    rest -= group
    for _ in range(len(rest) > 1):
        gain = {
            i: np.mean([D[i, j] for j in rest if j != i]) - np.mean([D[i, j] for j in group])
            for i in rest
        }
        mover = max(gain, key=gain.get)
        if gain[mover] <= 0:
            break
        group.add(mover)
        rest.remove(mover)
    return group


# %% question="splinter" name="counts-itself" faults="stops-early" at_most=0
def splinter(D):
    rest = set(range(len(D)))
    group = {max(rest, key=lambda i: D[i].mean())}
    rest -= group
    while len(rest) > 1:
        gain = {
            i: np.mean([D[i, j] for j in rest]) - np.mean([D[i, j] for j in group]) for i in rest
        }
        mover = max(gain, key=gain.get)
        if gain[mover] <= 0:
            break
        group.add(mover)
        rest.remove(mover)
    return group


# %% question="splinter" name="pasted-helper" faults="wrong-split" at_most=0
splinter = split_by_poles


# %% question="divisive" name="lists"
def divisive(D, k, split):
    clusters = [list(range(len(D)))]
    while len(clusters) < k:
        clusters.sort(key=lambda c: D[c][:, c].max())
        c = clusters.pop()
        half = [c[i] for i in split(D[c][:, c])]
        clusters += [half, [i for i in c if i not in half]]
    return [next(j + 1 for j, c in enumerate(clusters) if i in c) for i in range(len(D))]


# %% question="divisive" name="largest-first" faults="wrong-cluster-split" at_least=0.5 at_most=0.5
def divisive(D, k, split):
    clusters = [list(range(len(D)))]
    while len(clusters) < k:
        clusters.sort(key=len)
        c = clusters.pop()
        half = [c[i] for i in split(D[c][:, c])]
        clusters += [half, [i for i in c if i not in half]]
    return [next(j + 1 for j, c in enumerate(clusters) if i in c) for i in range(len(D))]


# %% question="divisive" name="one-too-many" faults="wrong-k"
def divisive(D, k, split):
    clusters = [list(range(len(D)))]
    while len(clusters) <= k:
        clusters.sort(key=lambda c: D[c][:, c].max())
        c = clusters.pop()
        half = [c[i] for i in split(D[c][:, c])]
        clusters += [half, [i for i in c if i not in half]]
    return [next(j + 1 for j, c in enumerate(clusters) if i in c) for i in range(len(D))]


# %% question="divisive" name="own-halves" faults="wrong-split"
def divisive(D, k, split):
    clusters = [list(range(len(D)))]
    while len(clusters) < k:
        clusters.sort(key=lambda c: D[c][:, c].max())
        c = clusters.pop()
        half = c[: len(c) // 2]
        clusters += [half, [i for i in c if i not in half]]
    return [next(j + 1 for j, c in enumerate(clusters) if i in c) for i in range(len(D))]


# %% question="standardise" name="sample-deviation"
def standardise(X):
    return [list((row - X.mean(0)) / X.std(0, ddof=1)) for row in X]


# %% question="standardise" name="pandas"
import pandas as pd


def standardise(X):
    return pd.DataFrame(X).apply(lambda c: (c - c.mean()) / c.std())


# %% question="standardise" name="rows" faults="rows-scaled"
def standardise(X):
    return (X - X.mean(1, keepdims=True)) / X.std(1, keepdims=True)


# %% question="standardise" name="no-axis" faults="table-scaled"
def standardise(X):
    return (X - X.mean()) / X.std()


# %% question="standardise" name="variance" faults="wrong-scaling"
def standardise(X):
    return (X - X.mean(0)) / X.var(0)


# %% question="standardise" name="zscore" faults="library-call"
from scipy.stats import zscore as standardise


# %% question="standardise" name="in-place-on-a-copy" faults="error" at_least=0.9
def standardise(X):
    scaled = X.copy()
    scaled -= X.mean(axis=0)
    return scaled / X.std(axis=0)


# %% question="agglomerative" name="whole-number-means" faults="integer-centroids" at_least=0.9
def agglomerative(X, method):
    def gap(A, B):
        if method == "centroid":
            A, B = ([each.mean(0).astype(each.dtype)] for each in (A, B))
        return {"single": np.min, "complete": np.max}.get(method, np.mean)(cdist(A, B))

    alive, rows = {i: x[None] for i, x in enumerate(X)}, []
    for new in range(len(X), 2 * len(X) - 1):
        d, a, b = min((gap(alive[a], alive[b]), a, b) for a in alive for b in alive if a < b)
        alive[new] = np.vstack([alive.pop(a), alive.pop(b)])
        rows.append([a, b, d, len(alive[new])])
    return rows


# %% question="splinter" name="first-that-gains" faults="wrong-split" at_least=0.45 at_most=0.7
def splinter(D):
    out = np.arange(len(D)) == D.mean(1).argmax()
    while (~out).sum() > 1:
        gains = ~out & (D @ ~out / ((~out).sum() - 1) > D @ out / out.sum())
        if not gains.any():
            break
        out[gains.argmax()] = True
    return out


# %% question="splinter" name="founder-alone" faults="stops-early" at_most=0
def splinter(D):
    return [D.sum(axis=1).argmax()]


# %% question="standardise" name="only-centred" faults="wrong-scaling" at_least=0.45 at_most=0.45
def standardise(X):
    return X - X.mean(axis=0)


# %% question="agglomerative" name="no-sizes" faults="wrong-sizes" at_least=0.85
def agglomerative(X, method):
    def gap(A, B):
        if method == "centroid":
            A, B = [A.mean(0)], [B.mean(0)]
        return {"single": np.min, "complete": np.max}.get(method, np.mean)(cdist(A, B))

    alive, rows = {i: x[None] for i, x in enumerate(X)}, []
    for new in range(len(X), 2 * len(X) - 1):
        d, a, b = min((gap(alive[a], alive[b]), a, b) for a in alive for b in alive if a < b)
        alive[new] = np.vstack([alive.pop(a), alive.pop(b)])
        rows.append([a, b, d])
    return rows
