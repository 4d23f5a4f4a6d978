"""Wrong k-means. Edge faults cost a little, as does a cap on the rounds; a wrong method costs most."""


# %% question="kmeans" name="as-taught" faults="empty-cluster" at_least=0.6
def kmeans(k, X):
    labels = np.random.randint(k, size=len(X))
    while True:
        centroids = np.array([X[labels == j].mean(axis=0) for j in range(k)])
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            return centroids, labels
        labels = new


# %% question="kmeans" name="divides-by-zero" faults="empty-cluster" at_least=0.6
import random


def kmeans(k, X):
    points = X.tolist()
    centroids, old = random.sample(points, k), None
    while centroids != old:
        labels = [
            min(range(k), key=lambda j: sum((a - b) ** 2 for a, b in zip(p, centroids[j])))
            for p in points
        ]
        groups = [[p for p, label in zip(points, labels) if label == j] for j in range(k)]
        old = centroids
        centroids = [[sum(p[d] for p in g) / len(g) for d in range(len(points[0]))] for g in groups]
    return centroids, labels


# %% question="kmeans" name="drops-empty" faults="empty-cluster" at_least=0.6
def kmeans(k, X):
    centroids = X[:k]
    while True:
        labels = np.linalg.norm(X[:, None] - centroids, axis=2).argmin(1)
        new = np.array([X[labels == j].mean(0) for j in np.unique(labels)])
        if np.array_equal(new, centroids):
            return new, labels
        centroids = new


# %% question="kmeans" name="integer-array" faults="integer-centroids" at_least=0.6
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)]
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="labels-start-at-zero" faults="one-cluster" at_least=0.6
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.zeros(len(X))
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="all-three-edges" faults="empty-cluster integer-centroids one-cluster" at_least=0.6
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)]
    labels = np.zeros(len(X))
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in range(k):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="two-coordinates" faults="fixed-dimension" at_least=0.6 at_most=0.6
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        dx, dy = X[:, [0]] - centroids[:, 0], X[:, [1]] - centroids[:, 1]
        new = np.hypot(dx, dy).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="two-wide-array" faults="fixed-dimension" at_least=0.6 at_most=0.6
def kmeans(k, X):
    centroids = np.zeros((k, 2))
    centroids[:] = X[:k]
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="manhattan" faults="wrong-distance" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="squares-the-sum" faults="wrong-distance" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids).sum(axis=2) ** 2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="aliased" faults="not-converged" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    while True:
        old = centroids
        labels = np.array([np.linalg.norm(x - centroids, axis=1).argmin() for x in X])
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
        if np.allclose(old, centroids):
            return centroids, labels


# %% question="kmeans" name="signed-stop" faults="not-converged" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    while True:
        labels = ((X[:, None] - centroids) ** 2).sum(2).argmin(1)
        new = np.array([X[labels == j].mean(0) if j in labels else centroids[j] for j in range(k)])
        if (new - centroids).max() < 1e-4:
            return new, labels
        centroids = new


# %% question="kmeans" name="one-pass" faults="not-converged" at_most=0.4
def kmeans(k, X):
    labels = np.random.permutation(len(X)) % k
    centroids = np.array([X[labels == j].mean(0) for j in range(k)])
    return centroids, ((X[:, None] - centroids) ** 2).sum(2).argmin(1)


# %% question="kmeans" name="seven-rounds" faults="not-converged" at_least=0.8 at_most=0.8
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(7):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="medians" faults="wrong-centre" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = np.median(X[labels == j], axis=0)
    return centroids, labels


# %% question="kmeans" name="sums" faults="wrong-centre" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].sum(axis=0)
    return centroids, labels


# %% question="kmeans" name="standardised" faults="wrong-centre" at_most=0.4
def kmeans(k, X):
    X = (X - X.mean(axis=0)) / X.std(axis=0)
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="swapped" faults="swapped-return" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return labels, centroids


# %% question="kmeans" name="typo" faults="error" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmim(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="prints-only" faults="no-result" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    print(centroids, labels)


# %% question="kmeans" name="endless" faults="timeout" at_most=0.4
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    while True:
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if new is labels:
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="always-three" faults="fixed-k" at_least=0.6 at_most=0.6
def kmeans(k, X):
    k = 3
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="uses-the-global" faults="ignores-input" at_most=0.4
def kmeans(k, data):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="hundred-rows" faults="ignores-input" at_least=0.6 at_most=0.6
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    labels = np.full(100, -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="shuffles" faults="changes-input" at_most=0.4
def kmeans(k, X):
    np.random.shuffle(X)
    centroids = X[:k].astype(float)
    labels = np.full(len(X), -1)
    for _ in range(300):
        new = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (new == labels).all():
            break
        labels = new
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="one-big-cluster" faults="degenerate" at_most=0.1
def kmeans(k, X):
    centroids = np.full((k, X.shape[1]), 1e9)
    centroids[0] = X.mean(axis=0)
    return centroids, [0] * len(X)


# %% question="kmeans" name="wraps-sklearn" faults="library-call" at_most=0.4
from sklearn.cluster import KMeans as Helper


def kmeans(k, X):
    fitted = Helper(k, tol=0).fit(X)
    return fitted.cluster_centers_, fitted.labels_


# %% question="kmeans" name="wraps-scipy" faults="library-call" at_most=0.4
from scipy.cluster.vq import kmeans2 as mine


def kmeans(k, X):
    return mine(X.astype(float), k, iter=100, minit="++")


# %% question="kmeans" name="wraps-mini-batch" faults="library-call" at_most=0
def kmeans(k, X):
    from sklearn import cluster

    fitted = cluster.MiniBatchKMeans(k).fit(X)
    return fitted.cluster_centers_, fitted.labels_


# %% question="kmeans" name="remedy-lacks-an-import" faults="empty-cluster" at_least=0.9
def kmeans(k, X):
    labels = np.random.randint(k, size=len(X))
    while True:
        groups = [X[labels == j] for j in range(k)]
        centroids = np.array([g.mean(axis=0) if len(g) else random.choice(X) for g in groups])
        old, labels = labels, ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if (old == labels).all():
            return centroids, labels


# %% question="kmeans" name="fifty-rounds" faults="not-converged" at_least=0.8 at_most=0.8
def kmeans(k, X):
    centroids = X[np.random.choice(len(X), k, replace=False)].astype(float)
    for _ in range(50):
        labels = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        for j in set(labels):
            centroids[j] = X[labels == j].mean(axis=0)
    return centroids, labels


# %% question="kmeans" name="distinct-start-no-guard" faults="empty-cluster" at_least=0.9
def kmeans(k, X):
    _, first_rows = np.unique(X, axis=0, return_index=True)
    centroids = X[np.sort(first_rows)[:k]]
    for _ in range(100):
        labels = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        old, centroids = centroids, np.array([X[labels == j].mean(axis=0) for j in range(k)])
        if np.allclose(old, centroids):
            break
    return centroids, labels


# %% question="kmeans" name="typed-in" faults="ignores-input" at_most=0.1
def kmeans(k, X):
    return [[0.2, -3.9], [-1.7, 6.9], [-9.8, -7.5]], [0, 1, 2, 0] * 25
