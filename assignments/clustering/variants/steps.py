"""Answers to the questions on Lloyd's steps, and to the centroid plot."""


# %% question="assign" name="loops"
def assign_labels(X, centroids):
    labels = []
    for x in X:
        distances = [np.linalg.norm(x - c) for c in centroids]
        labels.append(distances.index(min(distances)))
    return labels


# %% question="assign" name="library-distance"
from sklearn.metrics import euclidean_distances


def assign_labels(X, centroids):
    return euclidean_distances(X, centroids).argmin(axis=1).astype(float)


# %% question="assign" name="manhattan" faults="wrong-distance" at_most=0
def assign_labels(X, centroids):
    return np.abs(X[:, None] - centroids).sum(axis=2).argmin(axis=1)


# %% question="assign" name="wrong-axis" faults="no-result"
def assign_labels(X, centroids):
    return ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=0)


# %% question="assign" name="plane-only" faults="fixed-dimension" at_least=0.5 at_most=0.6
def assign_labels(X, centroids):
    return [np.argmin([(x[0] - c[0]) ** 2 + (x[1] - c[1]) ** 2 for c in centroids]) for x in X]


# %% question="assign" name="pasted-judge" faults="library-call"
from labkit.judges import lloyd_step


def assign_labels(X, centroids):
    return lloyd_step(X, centroids, np.arange(len(X)) % len(centroids)).nearest


# %% question="means" name="groupby"
import pandas as pd


def cluster_means(X, labels, k):
    return pd.DataFrame(X).groupby(labels).mean()


# %% question="means" name="running-totals"
def cluster_means(X, labels, k):
    totals = np.zeros((k, X.shape[1]))
    for x, label in zip(X, labels):
        totals[label] += x
    return (totals / np.bincount(labels)[:, None]).tolist()


# %% question="means" name="integer-array" faults="integer-centroids" at_least=0.9
def cluster_means(X, labels, k):
    means = np.zeros_like(X[:k])
    for j in range(k):
        means[j] = X[labels == j].mean(axis=0)
    return means


# %% question="means" name="divides-by-n" faults="wrong-centre"
def cluster_means(X, labels, k):
    return [X[labels == j].sum(axis=0) / len(X) for j in range(k)]


# %% question="means" name="three-rows" faults="fixed-k"
def cluster_means(X, labels, k):
    return [X[labels == j].mean(axis=0) for j in (0, 1, 2)]


# %% question="inertia" name="norms"
def inertia(X, centroids, labels):
    return sum(np.linalg.norm(x - centroids[label]) ** 2 for x, label in zip(X, labels))


# %% question="inertia" name="unsquared" faults="wrong-inertia"
def inertia(X, centroids, labels):
    return np.linalg.norm(X - centroids[labels], axis=1).sum()


# %% question="inertia" name="ignores-labels" faults="wrong-inertia"
def inertia(X, centroids, labels):
    return ((X[:, None] - centroids) ** 2).sum(axis=2).min(axis=1).sum()


# %% question="inertia" name="in-place" faults="changes-input"
def inertia(X, centroids, labels):
    X -= centroids[labels]
    return (X**2).sum()


# %% question="plot-clusters" name="call-per-cluster"
def plot_clusters(X, centroids, labels):
    fig, ax = plt.subplots()
    for j, (x, y) in enumerate(centroids):
        ax.plot(*X[labels == j].T, "o", color=f"C{j}")
        ax.plot(x, y, "o", color=f"C{j}", markersize=20)
    fig.tight_layout()
    fig.savefig("clusters.png")
    plt.close(fig)


# %% question="plot-clusters" name="seaborn"
import seaborn as sns


def plot_clusters(X, centroids, labels):
    sns.scatterplot(x=X[:, 0], y=X[:, 1], hue=labels, palette="deep")
    sns.scatterplot(x=centroids[:, 0], y=centroids[:, 1], color="black", marker="+", s=300)


# %% question="plot-clusters" name="one-colour" faults="wrong-colours" at_least=0.5
def plot_clusters(X, centroids, labels):
    plt.scatter(X[:, 0], X[:, 1])
    plt.scatter(centroids[:, 0], centroids[:, 1])


# %% question="plot-clusters" name="shown-too-soon" faults="no-centroids" at_least=0.5
def plot_clusters(X, centroids, labels):
    plt.scatter(X[:, 0], X[:, 1], c=labels)
    plt.show()
    plt.scatter(centroids[:, 0], centroids[:, 1], marker="x")


# %% question="plot-clusters" name="rows-for-columns" faults="no-centroids"
def plot_clusters(X, centroids, labels):
    plt.scatter(X[:, 0], X[:, 1], c=labels)
    plt.scatter(centroids[0], centroids[1], marker="x")


# %% question="plot-clusters" name="three-colours" faults="fixed-k" at_least=0.5 at_most=0.5
def plot_clusters(X, centroids, labels):
    for j, colour in enumerate("rgb"):
        plt.plot(*X[labels == j].T, "o", color=colour)
    plt.plot(*centroids.T, "k*")
