"""Right answers in eight made-up students' styles, model-written from the template alone."""


# %% question="assign" name="student-1"
def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    labels = []
    for point in X:
        distances = []
        for c in centroids:
            distances.append(np.linalg.norm(point - c))
        labels.append(np.argmin(distances))
    return np.array(labels)


# %% question="assign" name="student-2"
def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    diffs = X[:, None, :] - centroids[None, :, :]  # (n, k, d)
    return (diffs**2).sum(axis=2).argmin(axis=1)


# %% question="assign" name="student-3"
import math


def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    # YOUR CODE HERE
    answer = []
    for i in range(len(X)):
        best = 0
        bestDist = math.inf
        for j in range(len(centroids)):
            total = 0
            for m in range(len(X[i])):
                total = total + (X[i][m] - centroids[j][m]) ** 2
            dist = math.sqrt(total)
            if dist < bestDist:
                bestDist = dist
                best = j
        answer.append(best)
    return answer


# %% question="assign" name="student-4"
from scipy.spatial.distance import cdist


def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    dist_matrix = cdist(X, centroids, metric="euclidean")
    return np.argmin(dist_matrix, axis=1)


# %% question="assign" name="student-5"
def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    # Compute the distance from every point to every centroid
    distances = np.linalg.norm(X[:, np.newaxis] - centroids, axis=2)

    # Pick the closest centroid for each point
    labels = np.argmin(distances, axis=1)
    return labels


# %% question="assign" name="student-6"
def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    n = X.shape[0]
    labels = np.zeros(n, dtype=int)
    for i in range(n):
        d = np.sqrt(np.sum((centroids - X[i]) ** 2, axis=1))
        labels[i] = np.argmin(d)
    return labels


print(assign_labels(np.array([[0], [2], [9], [13]]), np.array([[0], [8]])))  # should be 0 0 1 1


# %% question="assign" name="student-7"
def euclidean(p, q):
    return sum((a - b) ** 2 for a, b in zip(p, q)) ** 0.5


def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    result = []
    for row in X:
        dists = [euclidean(row, c) for c in centroids]
        result.append(dists.index(min(dists)))
    return result


# %% question="assign" name="student-8"
def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    D = np.zeros((len(X), len(centroids)))
    for j, mu in enumerate(centroids):
        D[:, j] = np.sum((X - mu) ** 2, axis=1)  # sqrt doesnt change which is smallest
    return D.argmin(axis=1)


# %% question="means" name="student-1"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    means = []
    for j in range(k):
        points = X[labels == j]
        means.append(np.mean(points, axis=0))
    return np.array(means)


# %% question="means" name="student-2"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


# %% question="means" name="student-3"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    # YOUR CODE HERE
    allMeans = []
    for j in range(k):
        row = []
        for col in range(len(X[0])):
            total = 0
            count = 0
            for i in range(len(X)):
                if labels[i] == j:
                    total = total + X[i][col]
                    count = count + 1
            row.append(total / count)
        allMeans.append(row)
    return allMeans


# %% question="means" name="student-4"
import pandas as pd


def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    df = pd.DataFrame(X)
    df["cluster"] = labels
    return df.groupby("cluster").mean().to_numpy()


# %% question="means" name="student-5"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    n_features = X.shape[1]
    means = np.zeros((k, n_features))

    for j in range(k):
        # Select the points in cluster j and average them
        cluster_points = X[labels == j]
        means[j] = cluster_points.mean(axis=0)

    return means


# %% question="means" name="student-6"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    n, d = X.shape
    sums = np.zeros((k, d))
    counts = np.zeros(k)
    for i in range(n):
        sums[labels[i]] += X[i]
        counts[labels[i]] += 1
    return sums / counts.reshape(-1, 1)


print(cluster_means(np.array([[0], [2], [9], [13]]), np.array([0, 0, 1, 1]), 2))  # 1 and 11


# %% question="means" name="student-7"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    groups = {j: [] for j in range(k)}
    for row, label in zip(X, labels):
        groups[label].append(row)
    return [sum(groups[j]) / len(groups[j]) for j in range(k)]


# %% question="means" name="student-8"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    mu = np.empty((k, X.shape[1]))
    for j in range(k):
        idx = np.where(labels == j)[0]
        mu[j, :] = np.sum(X[idx, :], axis=0) / len(idx)
    return mu


# %% question="inertia" name="student-1"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    total = 0
    for i in range(len(X)):
        total += np.linalg.norm(X[i] - centroids[labels[i]]) ** 2
    return total


# %% question="inertia" name="student-2"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    return float(((X - centroids[labels]) ** 2).sum())


# %% question="inertia" name="student-3"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    # YOUR CODE HERE
    J = 0
    for i in range(len(X)):
        myCentroid = centroids[labels[i]]
        for m in range(len(X[i])):
            diff = X[i][m] - myCentroid[m]
            J = J + diff * diff
    return J


# %% question="inertia" name="student-4"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    residuals = X - centroids[labels]
    return np.sum(np.square(residuals))


# %% question="inertia" name="student-5"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    total_inertia = 0.0

    # Add up the squared distances within each cluster
    for j in range(len(centroids)):
        cluster_points = X[labels == j]
        total_inertia += np.sum((cluster_points - centroids[j]) ** 2)

    return total_inertia


# %% question="inertia" name="student-6"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    J = 0
    for i in range(X.shape[0]):
        c = labels[i]
        J += np.sum((X[i] - centroids[c]) ** 2)
    return J


print(inertia(np.array([[0], [2], [9], [13]]), np.array([[1], [11]]), np.array([0, 0, 1, 1])))  # 10


# %% question="inertia" name="student-7"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    return sum(sum((row - centroids[label]) ** 2) for row, label in zip(X, labels))


# %% question="inertia" name="student-8"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    r = np.linalg.norm(X - centroids[labels, :], axis=1)
    return np.sum(r**2)


# %% question="kmeans" name="student-1"
def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    n, d = X.shape
    labels = np.random.randint(0, k, n)
    centroids = np.zeros((k, d))

    while True:
        for j in range(k):
            points = X[labels == j]
            if len(points) == 0:
                centroids[j] = X[np.random.randint(n)]
            else:
                centroids[j] = np.mean(points, axis=0)

        new_labels = np.array(assign_labels(X, centroids))
        if np.array_equal(labels, new_labels):
            break
        labels = new_labels

    return centroids, labels


# %% question="kmeans" name="student-2"
def kmeans(k, X, max_iter=300):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    rng = np.random.default_rng()
    X = np.asarray(X, dtype=float)
    centroids = X[rng.choice(len(X), size=k, replace=False)]
    labels = None

    for _ in range(max_iter):
        new_labels = ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)
        if labels is not None and (new_labels == labels).all():
            break
        labels = new_labels
        # an empty cluster keeps its old centroid
        centroids = np.array(
            [X[labels == j].mean(axis=0) if (labels == j).any() else centroids[j] for j in range(k)]
        )

    return centroids, labels


# %% question="kmeans" name="student-3"
import random


def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    # YOUR CODE HERE
    # step 1
    labels = []
    for i in range(len(X)):
        labels.append(random.randint(0, k - 1))

    changed = True
    while changed == True:
        # step 2
        centroids = []
        for j in range(k):
            members = []
            for i in range(len(X)):
                if labels[i] == j:
                    members.append(X[i])
            if len(members) == 0:
                centroids.append(X[random.randint(0, len(X) - 1)])
            else:
                centroids.append(np.mean(members, axis=0))

        # step 3
        changed = False
        for i in range(len(X)):
            best = 0
            bestDist = float("inf")
            for j in range(k):
                dist = 0
                for m in range(len(X[i])):
                    dist = dist + (X[i][m] - centroids[j][m]) ** 2
                if dist < bestDist:
                    bestDist = dist
                    best = j
            # step 4
            if labels[i] != best:
                labels[i] = best
                changed = True
        # print(centroids)

    return np.array(centroids), np.array(labels)


# %% question="kmeans" name="student-4"
from scipy.spatial.distance import cdist


def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    labels = np.random.choice(k, size=len(X))

    for iteration in range(500):
        centroids = []
        for cluster in range(k):
            mask = labels == cluster
            if mask.sum() > 0:
                centroids.append(X[mask].mean(axis=0))
            else:
                centroids.append(X[np.random.choice(len(X))])
        centroids = np.vstack(centroids)

        old_labels = labels
        labels = cdist(X, centroids, "sqeuclidean").argmin(axis=1)
        if np.all(labels == old_labels):
            break

    return centroids, labels


# %% question="kmeans" name="student-5"
def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    n_samples = X.shape[0]
    max_iters = 300
    tol = 1e-6

    # Initialize the centroids as k random data points
    indices = np.random.choice(n_samples, k, replace=False)
    centroids = X[indices].astype(float)

    for _ in range(max_iters):
        # Assignment step
        labels = np.asarray(assign_labels(X, centroids))

        # Update step
        new_centroids = centroids.copy()
        for j in range(k):
            cluster_points = X[labels == j]
            if len(cluster_points) > 0:
                new_centroids[j] = cluster_points.mean(axis=0)
            else:
                # Re-initialize an empty cluster
                new_centroids[j] = X[np.random.randint(n_samples)]

        # Check for convergence
        shift = np.linalg.norm(new_centroids - centroids)
        centroids = new_centroids
        if shift < tol:
            break

    labels = np.asarray(assign_labels(X, centroids))
    return centroids, labels


# %% question="kmeans" name="student-6"
def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    n = X.shape[0]
    labels = np.random.randint(k, size=n)
    old_labels = np.full(n, -1)
    centroids = np.zeros((k, X.shape[1]))
    rounds = 0

    while (labels != old_labels).any() and rounds < 1000:
        old_labels = labels.copy()
        for j in range(k):
            if np.sum(labels == j) == 0:  # empty cluster!!
                centroids[j] = X[np.random.randint(n)]
            else:
                centroids[j] = X[labels == j].mean(axis=0)
        for i in range(n):
            labels[i] = np.argmin(np.sum((centroids - X[i]) ** 2, axis=1))
        rounds += 1

    return centroids, labels


c, l = kmeans(3, X)
print(c)
print(np.bincount(l))


# %% question="kmeans" name="student-7"
import random


def update_centroids(X, labels, old_centroids):
    """Like cluster_means, but an empty cluster stays where it was."""
    updated = []
    for j, old in enumerate(old_centroids):
        members = [row for row, label in zip(X, labels) if label == j]
        updated.append(sum(members) / len(members) if members else old)
    return np.array(updated, dtype=float)


def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    centroids = np.array(random.sample(list(X), k), dtype=float)
    labels = list(assign_labels(X, centroids))
    while True:
        centroids = update_centroids(X, labels, centroids)
        next_labels = list(assign_labels(X, centroids))
        if next_labels == labels:
            return centroids, labels
        labels = next_labels


# %% question="kmeans" name="student-8"
def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    n = len(X)
    c = np.random.permutation(np.arange(n) % k)  # random labels, none empty to start
    mu = np.zeros((k, X.shape[1]))

    for t in range(200):
        if len(np.unique(c)) == k:
            mu = np.array(cluster_means(X, c, k), dtype=float)
        else:
            # lost a cluster so cant use cluster_means
            for j in range(k):
                if j in c:
                    mu[j] = np.mean(X[c == j], axis=0)
                else:
                    mu[j] = X[np.random.randint(0, n)]
        c_new = np.array(assign_labels(X, mu))
        if np.sum(c_new != c) == 0:
            break
        c = c_new

    return mu, c


# %% question="plot-clusters" name="student-1"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    plt.scatter(X[:, 0], X[:, 1], c=labels)
    plt.scatter(centroids[:, 0], centroids[:, 1], c="red", marker="x", s=100)
    plt.xlabel("x1")
    plt.ylabel("x2")
    plt.title("K-means clusters")
    plt.show()


# %% question="plot-clusters" name="student-2"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    fig, ax = plt.subplots()
    ax.scatter(*X.T, c=labels, cmap="tab10", alpha=0.7)
    ax.scatter(*centroids.T, c="black", marker="X", s=200, label="centroids")
    ax.set(xlabel="$x_1$", ylabel="$x_2$", title=f"k-means, k = {len(centroids)}")
    ax.legend()
    plt.show()


# %% question="plot-clusters" name="student-3"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    # YOUR CODE HERE
    for j in range(len(centroids)):
        xs = []
        ys = []
        for i in range(len(X)):
            if labels[i] == j:
                xs.append(X[i][0])
                ys.append(X[i][1])
        plt.scatter(xs, ys)
    for j in range(len(centroids)):
        plt.scatter(centroids[j][0], centroids[j][1], color="black", marker="*", s=200)
    plt.xlabel("x")
    plt.ylabel("y")
    plt.show()


# %% question="plot-clusters" name="student-4"
import seaborn as sns


def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    sns.scatterplot(x=X[:, 0], y=X[:, 1], hue=labels, palette="Set2")
    plt.scatter(
        centroids[:, 0], centroids[:, 1], color="black", marker="X", s=150, label="Centroid"
    )
    plt.xlabel("Feature 1")
    plt.ylabel("Feature 2")
    plt.title("Clusters and their centroids")
    plt.legend(title="Cluster")
    plt.show()


# %% question="plot-clusters" name="student-5"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    plt.figure(figsize=(8, 6))

    # Plot each cluster in its own color
    for j in range(len(centroids)):
        cluster_points = X[labels == j]
        plt.scatter(cluster_points[:, 0], cluster_points[:, 1], alpha=0.7, label=f"Cluster {j}")

    # Plot the centroids
    plt.scatter(
        centroids[:, 0],
        centroids[:, 1],
        c="black",
        marker="X",
        s=200,
        edgecolors="white",
        label="Centroids",
    )

    plt.xlabel("Feature 1")
    plt.ylabel("Feature 2")
    plt.title("K-Means Clustering")
    plt.legend()
    plt.grid(True, alpha=0.3)
    plt.tight_layout()
    plt.show()


# %% question="plot-clusters" name="student-6"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    plt.figure()
    plt.scatter(X[:, 0], X[:, 1], c=labels, cmap="viridis", s=30)
    plt.scatter(centroids[:, 0], centroids[:, 1], c="red", marker="*", s=300, label="centroids")
    plt.xlabel("feature 0")
    plt.ylabel("feature 1")
    plt.legend()
    plt.show()


# %% question="plot-clusters" name="student-7"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    colors = [f"C{label}" for label in labels]
    plt.scatter(*X.T, color=colors)
    plt.scatter(*centroids.T, color="black", marker="+", s=250)
    plt.xlabel("x")
    plt.ylabel("y")


# %% question="plot-clusters" name="student-8"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    fig, ax = plt.subplots(figsize=(6, 6))
    for j in np.unique(labels):
        ax.plot(X[labels == j, 0], X[labels == j, 1], "o", label="cluster " + str(j))
    ax.plot(
        centroids[:, 0], centroids[:, 1], "kx", markersize=12, markeredgewidth=3, label="centroids"
    )
    ax.set_xlabel("$x_1$")
    ax.set_ylabel("$x_2$")
    ax.legend()
    plt.show()


# %% question="attributes" name="student-1"
# A list of the four attributes about the clustering and the run (not about the input's features)
learned_attributes = ["cluster_centers_", "labels_", "inertia_", "n_iter_"]

# The one that says which cluster each point is in
holds_labels = "labels_"

# The one that holds the centroids
holds_centroids = "cluster_centers_"

# The one to compare, to pick the better of two runs with the same data and k
compares_runs = "inertia_"

# In the better run, is that attribute "higher" or "lower"?
better_run = "lower"


# %% question="attributes" name="student-6"
# help(KMeans)
learned_attributes = ["labels_", "cluster_centers_", "n_iter_", "inertia_"]
holds_labels = "labels_"
holds_centroids = "cluster_centers_"
compares_runs = "inertia_"
better_run = "lower"


# %% question="blobs-elbow" name="student-1"
blobs_inertias = []
for k in range(1, 11):
    km = KMeans(n_clusters=k, n_init=10, random_state=0)
    km.fit(X)
    blobs_inertias.append(km.inertia_)

plt.plot(range(1, 11), blobs_inertias, marker="o")
plt.xlabel("k")
plt.ylabel("Inertia")
plt.title("Elbow curve for the blobs")
plt.show()

print("inertias:", blobs_inertias)


# %% question="blobs-elbow" name="student-2"
ks = range(1, 11)
blobs_inertias = [KMeans(k, n_init=10, random_state=0).fit(X).inertia_ for k in ks]

fig, ax = plt.subplots()
ax.plot(ks, blobs_inertias, "o-")
ax.set(xlabel="$k$", ylabel="inertia", xticks=ks, title="Blobs")
plt.show()

print("inertias:", blobs_inertias)


# %% question="blobs-elbow" name="student-3"
# YOUR CODE HERE
blobs_inertias = []
kValues = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
for k in kValues:
    model = KMeans(n_clusters=k)
    model.fit(X)
    blobs_inertias.append(model.inertia_)

plt.plot(kValues, blobs_inertias)
plt.xlabel("k")
plt.ylabel("inertia")
plt.show()

print("inertias:", blobs_inertias)


# %% question="blobs-elbow" name="student-4"
import pandas as pd
import seaborn as sns

blobs_inertias = []
for k in range(1, 11):
    fit = KMeans(n_clusters=k, n_init=10, random_state=123).fit(X)
    blobs_inertias.append(fit.inertia_)

elbow_df = pd.DataFrame({"k": range(1, 11), "inertia": blobs_inertias})
sns.lineplot(data=elbow_df, x="k", y="inertia", marker="o")
plt.title("Elbow plot (blobs)")
plt.show()

print("inertias:", blobs_inertias)


# %% question="blobs-elbow" name="student-5"
k_values = range(1, 11)
blobs_inertias = []

# Fit KMeans for each value of k and record the inertia
for k in k_values:
    model = KMeans(n_clusters=k, n_init=10, random_state=42)
    model.fit(X)
    blobs_inertias.append(model.inertia_)

# Plot the elbow curve
plt.figure(figsize=(8, 5))
plt.plot(k_values, blobs_inertias, marker="o", linestyle="-")
plt.xlabel("Number of Clusters (k)")
plt.ylabel("Inertia")
plt.title("Elbow Method for the Blobs Dataset")
plt.xticks(k_values)
plt.grid(True, alpha=0.3)
plt.tight_layout()
plt.show()

print("inertias:", blobs_inertias)


# %% question="blobs-elbow" name="student-6"
blobs_inertias = []
for i in range(1, 11):
    kmeans = KMeans(n_clusters=i, n_init=10, random_state=42)
    kmeans.fit(X)
    blobs_inertias.append(kmeans.inertia_)
    print(i, kmeans.inertia_)

plt.plot(range(1, 11), blobs_inertias, "bx-")
plt.title("The Elbow Method")
plt.xlabel("number of clusters")
plt.ylabel("inertia")
plt.show()

print("inertias:", blobs_inertias)


# %% question="blobs-elbow" name="student-7"
def get_inertia(data, k):
    return KMeans(n_clusters=k, n_init=10).fit(data).inertia_


ks = list(range(1, 11))
blobs_inertias = [get_inertia(X, k) for k in ks]
plt.plot(ks, blobs_inertias, marker=".")
plt.xlabel("k")
plt.ylabel("inertia")

print("inertias:", blobs_inertias)


# %% question="blobs-elbow" name="student-8"
K = np.arange(1, 11)
blobs_inertias = []
for k in K:
    km = KMeans(n_clusters=k, n_init=10, random_state=1).fit(X)
    blobs_inertias.append(km.inertia_)

fig, ax = plt.subplots(figsize=(6, 4))
ax.plot(K, blobs_inertias, "k-")
ax.scatter(K, blobs_inertias, color="red")
ax.set_xlabel("k")
ax.set_ylabel("J (inertia)")
ax.set_xticks(K)
ax.grid()
plt.show()

print("inertias:", blobs_inertias)


# %% question="blobs-elbow-reading" name="student-1"
# Is the bend "sharp", "gradual" or "absent"?
blobs_bend = "sharp"

# After which k does another cluster gain little? Give one number.
blobs_k = 3


# %% question="iris-kmeans" name="student-1"
iris_model = KMeans(n_clusters=3, n_init=10, random_state=0)
iris_model.fit(X)
iris_centroids = iris_model.cluster_centers_

print(iris_centroids)


# %% question="iris-kmeans" name="student-2"
iris_model = KMeans(3, n_init=10, random_state=0).fit(X)
iris_centroids = iris_model.cluster_centers_

print(iris_centroids)


# %% question="iris-kmeans" name="student-3"
# YOUR CODE HERE
iris_model = KMeans(n_clusters=3)
iris_model.fit(X)
iris_centroids = iris_model.cluster_centers_

print(iris_centroids)


# %% question="iris-kmeans" name="student-4"
import pandas as pd

iris_model = KMeans(n_clusters=3, n_init=10, random_state=123).fit(X)
iris_centroids = iris_model.cluster_centers_
print(pd.Series(iris_model.labels_).value_counts())

print(iris_centroids)


# %% question="iris-kmeans" name="student-5"
# Fit KMeans with 3 clusters on all four features
iris_model = KMeans(n_clusters=3, n_init=10, random_state=42)
iris_model.fit(X)

# Extract the centroids
iris_centroids = iris_model.cluster_centers_

print(iris_centroids)


# %% question="iris-kmeans" name="student-6"
iris_model = KMeans(n_clusters=3, n_init=10, random_state=42)
y_kmeans = iris_model.fit_predict(X)
iris_centroids = iris_model.cluster_centers_
print(y_kmeans)
print(iris_centroids.shape)

print(iris_centroids)


# %% question="iris-kmeans" name="student-7"
iris_model = KMeans(n_clusters=3, n_init=10).fit(X)
iris_centroids = iris_model.cluster_centers_

print(iris_centroids)


# %% question="iris-kmeans" name="student-8"
iris_model = KMeans(n_clusters=3, n_init=20, random_state=1).fit(X)
iris_centroids = np.array(iris_model.cluster_centers_)
print("J =", round(iris_model.inertia_, 2))

print(iris_centroids)


# %% question="iris-scatter" name="student-1"
labels = iris_model.labels_

plt.scatter(X[:, 0], X[:, 1], c=labels)
plt.xlabel(features[0])
plt.ylabel(features[1])
plt.title("Sepal length vs sepal width")
plt.show()

plt.scatter(X[:, 2], X[:, 3], c=labels)
plt.xlabel(features[2])
plt.ylabel(features[3])
plt.title("Petal length vs petal width")
plt.show()


# %% question="iris-scatter" name="student-2"
fig, axes = plt.subplots(1, 2, figsize=(10, 4))
for ax, (i, j) in zip(axes, [(0, 1), (2, 3)]):
    ax.scatter(X[:, i], X[:, j], c=iris_model.labels_, cmap="tab10")
    ax.set(xlabel=features[i], ylabel=features[j])
fig.suptitle("k-means clusters")
fig.tight_layout()
plt.show()


# %% question="iris-scatter" name="student-3"
# YOUR CODE HERE
model = KMeans(n_clusters=3)
model.fit(X)

colors = []
for l in model.labels_:
    if l == 0:
        colors.append("red")
    elif l == 1:
        colors.append("green")
    else:
        colors.append("blue")

plt.scatter(X[:, 0], X[:, 1], c=colors)
plt.xlabel("sepal length")
plt.ylabel("sepal width")
plt.show()

plt.scatter(X[:, 0], X[:, 2], c=colors)
plt.xlabel("sepal length")
plt.ylabel("petal length")
plt.show()


# %% question="iris-scatter" name="student-4"
import pandas as pd
import seaborn as sns

iris_df = pd.DataFrame(X, columns=features)
iris_df["cluster"] = iris_model.labels_

fig, axes = plt.subplots(1, 2, figsize=(12, 5))
sns.scatterplot(
    data=iris_df,
    x="sepal length (cm)",
    y="sepal width (cm)",
    hue="cluster",
    palette="Set2",
    ax=axes[0],
)
sns.scatterplot(
    data=iris_df,
    x="petal length (cm)",
    y="petal width (cm)",
    hue="cluster",
    palette="Set2",
    ax=axes[1],
)
axes[0].set_title("Sepals")
axes[1].set_title("Petals")
plt.show()


# %% question="iris-scatter" name="student-5"
cluster_labels = iris_model.labels_
feature_pairs = [(0, 1), (2, 3), (0, 2)]

fig, axes = plt.subplots(1, 3, figsize=(16, 5))

for ax, (i, j) in zip(axes, feature_pairs):
    # Plot each cluster separately so that it appears in the legend
    for cluster in range(3):
        mask = cluster_labels == cluster
        ax.scatter(X[mask, i], X[mask, j], alpha=0.7, edgecolor="k", label=f"Cluster {cluster}")
    ax.set_xlabel(features[i])
    ax.set_ylabel(features[j])
    ax.set_title(f"{features[i]} vs {features[j]}")
    ax.legend()

plt.tight_layout()
plt.show()


# %% question="iris-scatter" name="student-6"
km = KMeans(n_clusters=3, n_init=10, random_state=42)
y_kmeans = km.fit_predict(X)
centers = km.cluster_centers_

plt.figure(figsize=(11, 4))
plt.subplot(1, 2, 1)
plt.scatter(X[:, 0], X[:, 1], c=y_kmeans, cmap="viridis")
plt.scatter(centers[:, 0], centers[:, 1], c="red", marker="*", s=200)
plt.xlabel(features[0])
plt.ylabel(features[1])

plt.subplot(1, 2, 2)
plt.scatter(X[:, 2], X[:, 3], c=y_kmeans, cmap="viridis")
plt.scatter(centers[:, 2], centers[:, 3], c="red", marker="*", s=200)
plt.xlabel(features[2])
plt.ylabel(features[3])
plt.show()


# %% question="iris-scatter" name="student-7"
def scatter_pair(a, b):
    plt.figure()
    plt.scatter(X[:, a], X[:, b], c=iris_model.predict(X))
    plt.xlabel(features[a])
    plt.ylabel(features[b])


scatter_pair(0, 2)
scatter_pair(1, 3)


# %% question="iris-scatter" name="student-8"
c = iris_model.labels_

fig, (ax1, ax2) = plt.subplots(1, 2, figsize=(10, 4))
for j in range(3):
    ax1.plot(X[c == j, 0], X[c == j, 1], "o", label="cluster " + str(j))
    ax2.plot(X[c == j, 2], X[c == j, 3], "o", label="cluster " + str(j))
ax1.set_xlabel(features[0])
ax1.set_ylabel(features[1])
ax2.set_xlabel(features[2])
ax2.set_ylabel(features[3])
ax2.legend()
plt.tight_layout()
plt.show()


# %% question="iris-grid" name="student-1"
labels = iris_model.labels_

plt.figure(figsize=(15, 9))
plot_num = 1
for i in range(4):
    for j in range(i + 1, 4):
        plt.subplot(2, 3, plot_num)
        plt.scatter(X[:, i], X[:, j], c=labels)
        plt.xlabel(features[i])
        plt.ylabel(features[j])
        plot_num += 1
plt.tight_layout()
plt.show()


# %% question="iris-grid" name="student-2"
from itertools import combinations

fig, axes = plt.subplots(2, 3, figsize=(12, 7), constrained_layout=True)
for ax, (i, j) in zip(axes.flat, combinations(range(4), 2)):
    ax.scatter(X[:, i], X[:, j], c=iris_model.labels_, cmap="tab10", s=15)
    ax.set(xlabel=features[i], ylabel=features[j])
plt.show()


# %% question="iris-grid" name="student-3"
# YOUR CODE HERE
model = KMeans(n_clusters=3)
model.fit(X)

fig, ax = plt.subplots(4, 4, figsize=(14, 14))
for i in range(4):
    for j in range(4):
        ax[i][j].scatter(X[:, j], X[:, i], c=model.labels_)
        ax[i][j].set_xlabel(features[j])
        ax[i][j].set_ylabel(features[i])
plt.show()


# %% question="iris-grid" name="student-4"
import pandas as pd
import seaborn as sns

iris_df = pd.DataFrame(X, columns=features)
iris_df["cluster"] = iris_model.labels_

sns.pairplot(iris_df, hue="cluster", palette="Set2")
plt.show()


# %% question="iris-grid" name="student-5"
import itertools

cluster_labels = iris_model.labels_
all_pairs = list(itertools.combinations(range(len(features)), 2))

# One panel for each of the six pairs
fig, axes = plt.subplots(2, 3, figsize=(16, 10))
axes = axes.flatten()

for idx, (i, j) in enumerate(all_pairs):
    ax = axes[idx]
    for cluster in range(3):
        mask = cluster_labels == cluster
        ax.scatter(X[mask, i], X[mask, j], alpha=0.7, edgecolor="k", label=f"Cluster {cluster}")
    ax.set_xlabel(features[i])
    ax.set_ylabel(features[j])

axes[0].legend()
fig.suptitle("K-Means Clusters for All Feature Pairs", fontsize=16)
plt.tight_layout()
plt.show()


# %% question="iris-grid" name="student-6"
km = KMeans(n_clusters=3, n_init=10, random_state=42)
y_kmeans = km.fit_predict(X)

pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]
plt.figure(figsize=(10, 12))
for n in range(6):
    a, b = pairs[n]
    plt.subplot(3, 2, n + 1)
    plt.scatter(X[:, a], X[:, b], c=y_kmeans, cmap="viridis")
    plt.xlabel(features[a])
    plt.ylabel(features[b])
plt.show()
# the petal ones separate the best


# %% question="iris-grid" name="student-7"
import pandas as pd

flowers = pd.DataFrame(X, columns=features)
pd.plotting.scatter_matrix(flowers, c=iris_model.predict(X), figsize=(10, 10), alpha=0.8)
# %% question="iris-grid" name="student-8"
c = iris_model.labels_

fig, axs = plt.subplots(2, 3, figsize=(13, 8))
p = 0
for a in range(3):
    for b in range(a + 1, 4):
        ax = axs[p // 3, p % 3]
        for j in range(3):
            ax.plot(X[c == j, a], X[c == j, b], "o", markersize=4)
        ax.set_xlabel(features[a])
        ax.set_ylabel(features[b])
        p += 1
plt.tight_layout()
plt.show()


# %% question="iris-elbow" name="student-1"
iris_inertias = []
for k in range(1, 11):
    km = KMeans(n_clusters=k, n_init=10, random_state=0)
    km.fit(X)
    iris_inertias.append(km.inertia_)

plt.plot(range(1, 11), iris_inertias, marker="o")
plt.xlabel("k")
plt.ylabel("Inertia")
plt.title("Elbow curve for iris")
plt.show()

print("inertias:", iris_inertias)


# %% question="iris-elbow" name="student-2"
ks = range(1, 11)
iris_inertias = [KMeans(k, n_init=10, random_state=0).fit(X).inertia_ for k in ks]

fig, ax = plt.subplots()
ax.plot(ks, iris_inertias, "o-")
ax.set(xlabel="$k$", ylabel="inertia", xticks=ks, title="Iris")
plt.show()

print("inertias:", iris_inertias)


# %% question="iris-elbow" name="student-3"
# YOUR CODE HERE
iris_inertias = []
kValues = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]
for k in kValues:
    model = KMeans(n_clusters=k)
    model.fit(X)
    iris_inertias.append(model.inertia_)

plt.plot(kValues, iris_inertias)
plt.xlabel("k")
plt.ylabel("inertia")
plt.show()

print("inertias:", iris_inertias)


# %% question="iris-elbow" name="student-4"
import pandas as pd

iris_inertias = []
for k in range(1, 11):
    fit = KMeans(n_clusters=k, n_init=10, random_state=123).fit(X)
    iris_inertias.append(fit.inertia_)

elbow_df = pd.DataFrame({"k": range(1, 11), "inertia": iris_inertias})
elbow_df["pct_change"] = elbow_df["inertia"].pct_change()
print(elbow_df.round(2))

elbow_df.plot(x="k", y="inertia", marker="o", legend=False, title="Elbow plot (iris)")
plt.ylabel("inertia")
plt.show()

print("inertias:", iris_inertias)


# %% question="iris-elbow" name="student-5"
k_values = range(1, 11)
iris_inertias = []

# Fit KMeans for each value of k and record the inertia
for k in k_values:
    model = KMeans(n_clusters=k, n_init=10, random_state=42)
    model.fit(X)
    iris_inertias.append(model.inertia_)

# Plot the elbow curve
plt.figure(figsize=(8, 5))
plt.plot(k_values, iris_inertias, marker="o", linestyle="-", color="green")
plt.xlabel("Number of Clusters (k)")
plt.ylabel("Inertia")
plt.title("Elbow Method for the Iris Dataset")
plt.xticks(k_values)
plt.grid(True, alpha=0.3)
plt.tight_layout()
plt.show()

print("inertias:", iris_inertias)


# %% question="iris-elbow" name="student-6"
iris_inertias = []
for i in range(1, 11):
    kmeans = KMeans(n_clusters=i, n_init=10, random_state=42)
    kmeans.fit(X)
    iris_inertias.append(kmeans.inertia_)
    print(i, kmeans.inertia_)

plt.plot(range(1, 11), iris_inertias, "bx-")
plt.title("The Elbow Method (iris)")
plt.xlabel("number of clusters")
plt.ylabel("inertia")
plt.show()

print("inertias:", iris_inertias)


# %% question="iris-elbow" name="student-7"
ks = list(range(1, 11))
models = [KMeans(n_clusters=k, n_init=10).fit(X) for k in ks]
iris_inertias = [m.inertia_ for m in models]
plt.plot(ks, iris_inertias, marker=".")
plt.xlabel("k")
plt.ylabel("inertia")

print("inertias:", iris_inertias)


# %% question="iris-elbow" name="student-8"
import numpy as np

K = np.arange(1, 11)
iris_inertias = []
for k in K:
    km = KMeans(n_clusters=k, n_init=10, random_state=1).fit(X)
    iris_inertias.append(km.inertia_)

fig, ax = plt.subplots(figsize=(6, 4))
ax.plot(K, iris_inertias, "k-")
ax.scatter(K, iris_inertias, color="red")
ax.axvline(3, linestyle="--", color="gray", label="3 species")
ax.set_xlabel("k")
ax.set_ylabel("J (inertia)")
ax.set_xticks(K)
ax.legend()
plt.show()

print("inertias:", iris_inertias)


# %% question="iris-elbow-reading" name="student-1"
# Where would you put the elbow? Give one number.
iris_k = 3

# "strong", "weak" or "none"
support_for_three = "weak"


# %% question="iris-elbow-reading" name="student-2"
# Where would you put the elbow? Give one number.
iris_k = 2

# "strong", "weak" or "none"
support_for_three = "weak"


# %% question="dendrograms" name="student-1"
trees = {}
for method in methods:
    trees[method] = linkage(X, method=method)

for method in methods:
    plt.figure(figsize=(10, 4))
    dendrogram(trees[method], no_labels=True)
    plt.title(method + " linkage")
    plt.ylabel("Distance")
    plt.show()


# %% question="dendrograms" name="student-2"
trees = {m: linkage(X, m) for m in methods}

fig, axes = plt.subplots(2, 2, figsize=(12, 8))
for ax, (name, Z) in zip(axes.flat, trees.items()):
    dendrogram(Z, ax=ax, no_labels=True)
    ax.set(title=name, ylabel="merge distance")
fig.tight_layout()
plt.show()


# %% question="dendrograms" name="student-3"
# YOUR CODE HERE
trees = {}
trees["single"] = linkage(X, "single")
trees["average"] = linkage(X, "average")
trees["complete"] = linkage(X, "complete")
trees["centroid"] = linkage(X, "centroid")

dendrogram(trees["single"])
plt.title("single")
plt.show()

dendrogram(trees["average"])
plt.title("average")
plt.show()

dendrogram(trees["complete"])
plt.title("complete")
plt.show()

dendrogram(trees["centroid"])
plt.title("centroid")
plt.show()


# %% question="dendrograms" name="student-4"
trees = {method: linkage(X, method=method, metric="euclidean") for method in methods}

fig, axes = plt.subplots(4, 1, figsize=(10, 14))
for i, method in enumerate(methods):
    dendrogram(trees[method], no_labels=True, ax=axes[i])
    axes[i].set_title(f"Method: {method}")
    axes[i].set_ylabel("Height")
plt.show()


# %% question="dendrograms" name="student-5"
trees = {}

fig, axes = plt.subplots(2, 2, figsize=(14, 10))

for ax, method in zip(axes.ravel(), methods):
    # Compute the linkage matrix and store it
    Z = linkage(X, method=method, metric="euclidean")
    trees[method] = Z

    # Draw the dendrogram
    dendrogram(Z, ax=ax, no_labels=True)
    ax.set_title(f"{method.capitalize()} Linkage")
    ax.set_xlabel("Samples")
    ax.set_ylabel("Distance")

plt.tight_layout()
plt.show()


# %% question="dendrograms" name="student-6"
trees = dict()
plt.figure(figsize=(14, 9))
for i in range(len(methods)):
    Z = linkage(X, method=methods[i])
    trees[methods[i]] = Z
    print(methods[i], Z.shape)
    plt.subplot(2, 2, i + 1)
    dendrogram(Z, no_labels=True)
    plt.title(methods[i])
plt.show()


# %% question="dendrograms" name="student-7"
trees = {name: linkage(X, name) for name in methods}

for name, tree in trees.items():
    plt.figure()
    plt.title(name)
    dendrogram(tree, no_labels=True)


# %% question="dendrograms" name="student-8"
trees = {}
fig, axs = plt.subplots(1, 4, figsize=(18, 5))
for i, m in enumerate(methods):
    trees[m] = linkage(X, method=m)
    dendrogram(trees[m], ax=axs[i], no_labels=True)
    axs[i].set_title(m + " linkage")
    # sizes for Q17
    print(m, np.unique(fcluster(trees[m], 3, criterion="maxclust"), return_counts=True)[1])
axs[0].set_ylabel("distance (cm)")
plt.tight_layout()
plt.show()


# %% question="linkage" name="student-1"
# A list of methods that suit three clusters. One is enough, and an unsuitable one spoils the list.
suitable_linkages = ["average"]

# The one method that suits three clusters least
worst_linkage = "single"

# The number of flowers in the smallest of that method's three clusters
smallest_cluster = 2


# %% question="linkage" name="student-5"
for method in methods:
    cut = fcluster(trees[method], t=3, criterion="maxclust")
    print(method, np.bincount(cut)[1:])

# A list of methods that suit three clusters. One is enough, and an unsuitable one spoils the list.
suitable_linkages = ["average", "complete", "centroid"]

# The one method that suits three clusters least
worst_linkage = "single"

# The number of flowers in the smallest of that method's three clusters
smallest_cluster = 2


# %% question="gmm" name="student-1"
mixture = GaussianMixture(n_components=3, n_init=10, random_state=0)
mixture.fit(X)
mixture_means = mixture.means_
mixture_covariances = mixture.covariances_

print(mixture_means)
print(mixture_covariances)


# %% question="gmm" name="student-2"
mixture = GaussianMixture(3, n_init=10, random_state=0).fit(X)
mixture_means, mixture_covariances = mixture.means_, mixture.covariances_

print(mixture_means)
print(mixture_covariances)


# %% question="gmm" name="student-3"
# YOUR CODE HERE
mixture = GaussianMixture(n_components=3)
mixture.fit(X)
mixture_means = mixture.means_
mixture_covariances = mixture.covariances_

print(mixture_means)
print(mixture_covariances)


# %% question="gmm" name="student-4"
mixture = GaussianMixture(n_components=3, covariance_type="full", n_init=5, random_state=123).fit(X)
mixture_means = mixture.means_
mixture_covariances = mixture.covariances_

print(mixture_means)
print(mixture_covariances)


# %% question="gmm" name="student-5"
# Fit a Gaussian mixture with 3 components and full covariance matrices
mixture = GaussianMixture(n_components=3, covariance_type="full", n_init=10, random_state=42)
mixture.fit(X)

# Extract the learned parameters
mixture_means = mixture.means_
mixture_covariances = mixture.covariances_

print(mixture_means)
print(mixture_covariances)


# %% question="gmm" name="student-6"
gmm = GaussianMixture(n_components=3, n_init=10, random_state=42)
mixture = gmm.fit(X)
mixture_means = gmm.means_
mixture_covariances = gmm.covariances_
print(mixture_means.shape, mixture_covariances.shape)
print(gmm.weights_)

print(mixture_means)
print(mixture_covariances)


# %% question="gmm" name="student-7"
mixture = GaussianMixture(n_components=3, n_init=10).fit(X)
mixture_means = mixture.means_
mixture_covariances = mixture.covariances_

print(mixture_means)
print(mixture_covariances)


# %% question="gmm" name="student-8"
mixture = GaussianMixture(n_components=3, n_init=10, random_state=1).fit(X)
print("converged:", mixture.converged_, "after", mixture.n_iter_, "iterations")
mixture_means = mixture.means_  # mu_j
mixture_covariances = mixture.covariances_  # Sigma_j

print(mixture_means)
print(mixture_covariances)


# %% question="gmm-means" name="student-1"
# How many of the three means equal their centroid, to within 0.01 cm in every feature?
matching_means = 1

# The largest difference in any one feature between a mean and its centroid, in cm, to two decimals
largest_difference = 0.30


# %% question="gmm-means" name="student-2"
nearest = np.linalg.norm(mixture_means[:, None] - iris_centroids, axis=2).argmin(axis=1)
gaps = np.abs(mixture_means - iris_centroids[nearest])
print(gaps.round(3))

# How many of the three means equal their centroid, to within 0.01 cm in every feature?
matching_means = int((gaps <= 0.01).all(axis=1).sum())

# The largest difference in any one feature between a mean and its centroid, in cm, to two decimals
largest_difference = round(gaps.max(), 2)


# %% question="gmm-weights" name="student-1"
# "spread", "importance", "share" or "accuracy"
weight_meaning = "share"

# The largest of the three weights, to three decimals
largest_weight = 0.365


# %% question="gmm-weights" name="student-6"
print(mixture.weights_)

# "spread", "importance", "share" or "accuracy"
weight_meaning = "share"

# The largest of the three weights, to three decimals
largest_weight = round(max(mixture.weights_), 3)


# %% question="gmm-scatter" name="student-1"
gmm_labels = mixture.predict(X)

plt.scatter(X[:, 0], X[:, 1], c=gmm_labels)
plt.xlabel(features[0])
plt.ylabel(features[1])
plt.title("GMM: sepal length vs sepal width")
plt.show()

plt.scatter(X[:, 2], X[:, 3], c=gmm_labels)
plt.xlabel(features[2])
plt.ylabel(features[3])
plt.title("GMM: petal length vs petal width")
plt.show()


# %% question="gmm-scatter" name="student-2"
component = mixture.predict(X)

fig, axes = plt.subplots(1, 2, figsize=(10, 4))
for ax, (i, j) in zip(axes, [(0, 1), (2, 3)]):
    ax.scatter(X[:, i], X[:, j], c=component, cmap="tab10")
    ax.set(xlabel=features[i], ylabel=features[j])
fig.suptitle("Most probable component")
fig.tight_layout()
plt.show()


# %% question="gmm-scatter" name="student-3"
# YOUR CODE HERE
predictions = mixture.predict(X)

colors = []
for p in predictions:
    if p == 0:
        colors.append("red")
    elif p == 1:
        colors.append("green")
    else:
        colors.append("blue")

plt.scatter(X[:, 0], X[:, 1], c=colors)
plt.xlabel("sepal length")
plt.ylabel("sepal width")
plt.show()

plt.scatter(X[:, 0], X[:, 2], c=colors)
plt.xlabel("sepal length")
plt.ylabel("petal length")
plt.show()


# %% question="gmm-scatter" name="student-4"
import pandas as pd
import seaborn as sns

gmm_df = pd.DataFrame(X, columns=features)
gmm_df["component"] = mixture.predict(X)

fig, axes = plt.subplots(1, 2, figsize=(12, 5))
sns.scatterplot(
    data=gmm_df,
    x="sepal length (cm)",
    y="sepal width (cm)",
    hue="component",
    palette="Set2",
    ax=axes[0],
)
sns.scatterplot(
    data=gmm_df,
    x="petal length (cm)",
    y="petal width (cm)",
    hue="component",
    palette="Set2",
    ax=axes[1],
)
axes[0].set_title("Sepals")
axes[1].set_title("Petals")
plt.show()


# %% question="gmm-scatter" name="student-5"
# Assign each flower to its most probable component
component_labels = mixture.predict(X)
feature_pairs = [(0, 1), (2, 3), (0, 2)]

fig, axes = plt.subplots(1, 3, figsize=(16, 5))

for ax, (i, j) in zip(axes, feature_pairs):
    for component in range(3):
        mask = component_labels == component
        ax.scatter(X[mask, i], X[mask, j], alpha=0.7, edgecolor="k", label=f"Component {component}")
    ax.set_xlabel(features[i])
    ax.set_ylabel(features[j])
    ax.set_title(f"{features[i]} vs {features[j]}")
    ax.legend()

fig.suptitle("Gaussian Mixture Components", fontsize=16)
plt.tight_layout()
plt.show()


# %% question="gmm-scatter" name="student-6"
gmm = GaussianMixture(n_components=3, n_init=10, random_state=42)
y_gmm = gmm.fit_predict(X)

plt.figure(figsize=(11, 4))
plt.subplot(1, 2, 1)
plt.scatter(X[:, 0], X[:, 1], c=y_gmm, cmap="viridis")
plt.xlabel(features[0])
plt.ylabel(features[1])

plt.subplot(1, 2, 2)
plt.scatter(X[:, 2], X[:, 3], c=y_gmm, cmap="viridis")
plt.xlabel(features[2])
plt.ylabel(features[3])
plt.show()


# %% question="gmm-scatter" name="student-7"
def scatter_components(a, b):
    plt.figure()
    plt.scatter(X[:, a], X[:, b], c=mixture.predict(X))
    plt.xlabel(features[a])
    plt.ylabel(features[b])


scatter_components(0, 2)
scatter_components(1, 3)


# %% question="gmm-scatter" name="student-8"
P = mixture.predict_proba(X)
z = P.argmax(axis=1)

fig, (ax1, ax2) = plt.subplots(1, 2, figsize=(10, 4))
for j in range(3):
    ax1.plot(X[z == j, 0], X[z == j, 1], "o", label="component " + str(j))
    ax2.plot(X[z == j, 2], X[z == j, 3], "o", label="component " + str(j))
ax1.set_xlabel(features[0])
ax1.set_ylabel(features[1])
ax2.set_xlabel(features[2])
ax2.set_ylabel(features[3])
ax2.legend()
plt.tight_layout()
plt.show()
