"""Right answers in six made-up students' styles, model-written from the template alone."""

# %% question="poor-start" name="student-1"
# Three points, as [[x, y], [x, y], [x, y]]
poor_start = [[-1, 0], [1, 0], [12, 0]]


# %% question="poor-start" name="student-2"
# Three points, as [[x, y], [x, y], [x, y]]
poor_start = [[0, 1], [0, -1], [12, 0]]

km = KMeans(n_clusters=3, init=poor_start, n_init=1).fit(X)
plt.scatter(X[:, 0], X[:, 1], c=km.labels_)
plt.title("K-means from a poor start")
plt.show()


# %% question="moons" name="student-1"
model = KMeans(n_clusters=2)
model.fit(X)
labels = model.labels_

plt.scatter(X[:, 0], X[:, 1], c=labels)
plt.show()


# %% question="moons" name="student-2"
km = KMeans(n_clusters=2, n_init=10, random_state=42)
labels = km.fit_predict(X)

plt.figure(figsize=(8, 5))
plt.scatter(X[:, 0], X[:, 1], c=labels, cmap="viridis")
plt.xlabel("Feature 1")
plt.ylabel("Feature 2")
plt.title("K-means on two moons")
plt.show()


# %% question="moons" name="student-3"
# YOUR CODE HERE
import seaborn as sns

km = KMeans(n_clusters=2, random_state=0).fit(X)
sns.scatterplot(x=X[:, 0], y=X[:, 1], hue=km.labels_, palette="Set1")
plt.title("k-means, k=2")
plt.show()


# %% question="moons" name="student-4"
# Fit k-means with two clusters
kmeans_model = KMeans(n_clusters=2, n_init=10, random_state=42)
moon_labels = kmeans_model.fit_predict(X)
centers = kmeans_model.cluster_centers_

# Plot each cluster
plt.figure(figsize=(7, 5))
for j in range(2):
    plt.scatter(X[moon_labels == j, 0], X[moon_labels == j, 1], label=f"Cluster {j}")
plt.scatter(centers[:, 0], centers[:, 1], color="black", marker="X", s=150, label="Centroids")
plt.title("K-Means on the Two Moons")
plt.xlabel("x")
plt.ylabel("y")
plt.legend()
plt.tight_layout()
plt.show()


# %% question="moons" name="student-5"
moon_labels = KMeans(2, n_init=10, random_state=0).fit_predict(X)

fig, ax = plt.subplots()
ax.scatter(*X.T, c=moon_labels, cmap="coolwarm", s=20)
ax.set(aspect="equal", title="k-means cuts across both moons")
plt.show()


# %% question="moons" name="student-6"
# YOUR CODE HERE
import pandas as pd

m = KMeans(n_clusters=2, random_state=1).fit(X)
data = pd.DataFrame(X, columns=["x", "y"])
data["cluster"] = m.predict(X)
data.plot.scatter(x="x", y="y", c="cluster", colormap="viridis")


# %% question="strengths" name="student-1"
true_of_kmeans = ["settles", "convex", "needs_k"]

true_of_trees = ["nested", "distances", "final"]


# %% question="student-id" name="student-1"
student_id = "zz0000"


# %% question="single-by-hand" name="student-1"
single_merges = [("AC", 22), ("ABC", 26), ("ABCD", 30), ("ABCDE", 31)]

print(single_merges)


# %% question="single-by-hand" name="student-2"
single_merges = [
    ("AC", 22),
    ("ACB", 26),  # B-C
    ("ACBD", 30),  # A-D
    ("ACBDE", 31),  # A-E
]

print(single_merges)


# %% question="complete-by-hand" name="student-1"
complete_merges = [("AC", 22), ("DE", 32), ("ACDE", 34), ("ABCDE", 37)]

print(complete_merges)


# %% question="complete-by-hand" name="student-2"
complete_merges = [
    ("AC", 22),
    ("DE", 32),
    ("ACDE", 34),  # max(30, 31, 33, 34)
    ("ACDEB", 37),  # max(36, 26, 37, 35)
]

print(complete_merges)


# %% question="average-by-hand" name="student-1"
average_merges = [("AC", 22), ("ABC", 31), ("DE", 32), ("ABCDE", 33.33)]

print(average_merges)


# %% question="average-by-hand" name="student-2"
average_merges = [
    ("AC", 22),
    ("ACB", (36 + 26) / 2),
    ("DE", 32),
    ("ACBDE", round((30 + 31 + 37 + 35 + 33 + 34) / 6, 2)),
]

print(average_merges)


# %% question="read-a-tree" name="student-1"
groups = ["AB", "CDGH", "E", "F"]

print(groups)


# %% question="read-a-tree" name="student-2"
# left to right
groups = ["BA", "E", "F", "HGDC"]

print(groups)


# %% question="cluster-distances" name="student-1"
import math


def point_distance(p, q):
    total = 0
    for i in range(len(p)):
        total = total + (p[i] - q[i]) ** 2
    return math.sqrt(total)


def single_distance(A, B):
    """The least distance from a point of A to a point of B."""
    smallest = float("inf")
    for a in A:
        for b in B:
            if point_distance(a, b) < smallest:
                smallest = point_distance(a, b)
    return smallest


def complete_distance(A, B):
    """The greatest such distance."""
    biggest = 0
    for a in A:
        for b in B:
            if point_distance(a, b) > biggest:
                biggest = point_distance(a, b)
    return biggest


def average_distance(A, B):
    """The mean of all such distances."""
    total = 0
    for a in A:
        for b in B:
            total = total + point_distance(a, b)
    return total / (len(A) * len(B))


def centroid_distance(A, B):
    """The distance between the two means."""
    meanA = np.mean(A, axis=0)
    meanB = np.mean(B, axis=0)
    return point_distance(meanA, meanB)


# %% question="cluster-distances" name="student-2"
def single_distance(A, B):
    """The least distance from a point of A to a point of B."""
    return cdist(A, B).min()


def complete_distance(A, B):
    """The greatest such distance."""
    return cdist(A, B).max()


def average_distance(A, B):
    """The mean of all such distances."""
    return cdist(A, B).mean()


def centroid_distance(A, B):
    """The distance between the two means."""
    return np.linalg.norm(A.mean(axis=0) - B.mean(axis=0))


# %% question="cluster-distances" name="student-3"
def single_distance(A, B):
    """The least distance from a point of A to a point of B."""
    # YOUR CODE HERE
    return np.min(cdist(A, B, "euclidean"))


def complete_distance(A, B):
    """The greatest such distance."""
    # YOUR CODE HERE
    return np.max(cdist(A, B, "euclidean"))


def average_distance(A, B):
    """The mean of all such distances."""
    # YOUR CODE HERE
    return np.mean(cdist(A, B, "euclidean"))


def centroid_distance(A, B):
    """The distance between the two means."""
    # YOUR CODE HERE
    return cdist([np.mean(A, axis=0)], [np.mean(B, axis=0)])[0][0]


# %% question="cluster-distances" name="student-4"
def single_distance(A, B):
    """The least distance from a point of A to a point of B."""
    distances = cdist(A, B)
    return float(distances.min())


def complete_distance(A, B):
    """The greatest such distance."""
    distances = cdist(A, B)
    return float(distances.max())


def average_distance(A, B):
    """The mean of all such distances."""
    distances = cdist(A, B)
    return float(distances.sum() / distances.size)


def centroid_distance(A, B):
    """The distance between the two means."""
    centroid_a = np.mean(A, axis=0)
    centroid_b = np.mean(B, axis=0)
    return float(np.sqrt(np.sum((centroid_a - centroid_b) ** 2)))


# Test with the example, should be 2, 10, 5, 4
test_a = np.array([[0], [6]])
test_b = np.array([[4], [10]])
print(single_distance(test_a, test_b), complete_distance(test_a, test_b))
print(average_distance(test_a, test_b), centroid_distance(test_a, test_b))


# %% question="cluster-distances" name="student-5"
def _pairwise(A, B):
    return np.linalg.norm(A[:, None, :] - B[None, :, :], axis=-1)


def single_distance(A, B):
    """The least distance from a point of A to a point of B."""
    return _pairwise(A, B).min()


def complete_distance(A, B):
    """The greatest such distance."""
    return _pairwise(A, B).max()


def average_distance(A, B):
    """The mean of all such distances."""
    return _pairwise(A, B).mean()


def centroid_distance(A, B):
    """The distance between the two means."""
    return np.linalg.norm(A.mean(0) - B.mean(0))


# %% question="cluster-distances" name="student-6"
def single_distance(A, B):
    """The least distance from a point of A to a point of B."""
    # YOUR CODE HERE
    return min([np.linalg.norm(a - b) for a in A for b in B])


def complete_distance(A, B):
    """The greatest such distance."""
    # YOUR CODE HERE
    return max([np.linalg.norm(a - b) for a in A for b in B])


def average_distance(A, B):
    """The mean of all such distances."""
    # YOUR CODE HERE
    d = [np.linalg.norm(a - b) for a in A for b in B]
    return sum(d) / len(d)


def centroid_distance(A, B):
    """The distance between the two means."""
    # YOUR CODE HERE
    return np.linalg.norm(sum(A) / len(A) - sum(B) / len(B))


# %% question="agglomerative" name="student-1"
def agglomerative(X, method):
    """X has shape (n, d); method is "single", "complete", "average" or "centroid".

    Return a linkage matrix, of shape (n - 1, 4).
    """
    n = len(X)
    clusters = []
    numbers = []
    for i in range(n):
        clusters.append([i])
        numbers.append(i)

    result = []
    while len(clusters) > 1:
        best = float("inf")
        for i in range(len(clusters)):
            for j in range(i + 1, len(clusters)):
                A = X[clusters[i]]
                B = X[clusters[j]]
                if method == "single":
                    d = single_distance(A, B)
                elif method == "complete":
                    d = complete_distance(A, B)
                elif method == "average":
                    d = average_distance(A, B)
                else:
                    d = centroid_distance(A, B)
                if d < best:
                    best = d
                    best_i = i
                    best_j = j
        new_cluster = clusters[best_i] + clusters[best_j]
        result.append([numbers[best_i], numbers[best_j], best, len(new_cluster)])
        # remove j first so i doesnt move
        clusters.pop(best_j)
        clusters.pop(best_i)
        numbers.pop(best_j)
        numbers.pop(best_i)
        clusters.append(new_cluster)
        numbers.append(n + len(result) - 1)
    return np.array(result)


# %% question="agglomerative" name="student-2"
from itertools import combinations


def agglomerative(X, method):
    """X has shape (n, d); method is "single", "complete", "average" or "centroid".

    Return a linkage matrix, of shape (n - 1, 4).
    """
    distance = {
        "single": single_distance,
        "complete": complete_distance,
        "average": average_distance,
        "centroid": centroid_distance,
    }[method]

    n = len(X)
    clusters = {i: [i] for i in range(n)}
    Z = []
    for step in range(n - 1):
        d, a, b = min(
            (distance(X[clusters[a]], X[clusters[b]]), a, b) for a, b in combinations(clusters, 2)
        )
        clusters[n + step] = clusters.pop(a) + clusters.pop(b)
        Z.append([a, b, d, len(clusters[n + step])])
    return np.array(Z)


# %% question="agglomerative" name="student-3"
def agglomerative(X, method):
    """X has shape (n, d); method is "single", "complete", "average" or "centroid".

    Return a linkage matrix, of shape (n - 1, 4).
    """
    # YOUR CODE HERE
    funcs = {
        "single": single_distance,
        "complete": complete_distance,
        "average": average_distance,
        "centroid": centroid_distance,
    }
    f = funcs[method]
    n = X.shape[0]
    clusters = {i: X[i : i + 1] for i in range(n)}
    Z = np.zeros((n - 1, 4))

    for step in range(n - 1):
        ids = list(clusters.keys())
        M = np.full((len(ids), len(ids)), np.inf)
        for i in range(len(ids)):
            for j in range(i):
                M[i, j] = f(clusters[ids[i]], clusters[ids[j]])
        i, j = np.unravel_index(M.argmin(), M.shape)
        merged = np.vstack([clusters[ids[i]], clusters[ids[j]]])
        Z[step] = [ids[j], ids[i], M[i, j], len(merged)]
        del clusters[ids[i]], clusters[ids[j]]
        clusters[n + step] = merged
    return Z


# %% question="agglomerative" name="student-4"
def linkage_distance(A, B, method):
    if method == "single":
        return single_distance(A, B)
    elif method == "complete":
        return complete_distance(A, B)
    elif method == "average":
        return average_distance(A, B)
    elif method == "centroid":
        return centroid_distance(A, B)
    else:
        raise ValueError("Unknown method: " + method)


def agglomerative(X, method):
    """X has shape (n, d); method is "single", "complete", "average" or "centroid".

    Return a linkage matrix, of shape (n - 1, 4).
    """
    n = X.shape[0]
    # Every point starts in its own cluster
    members = {i: [i] for i in range(n)}
    next_id = n
    rows = []

    while len(members) > 1:
        # Find the closest pair
        min_distance = np.inf
        closest_pair = None
        for a in members:
            for b in members:
                if a < b:
                    distance = linkage_distance(X[members[a]], X[members[b]], method)
                    if distance < min_distance:
                        min_distance = distance
                        closest_pair = (a, b)

        # Merge them
        a, b = closest_pair
        members[next_id] = members[a] + members[b]
        del members[a]
        del members[b]
        rows.append([a, b, min_distance, len(members[next_id])])
        next_id += 1

    return np.array(rows, dtype=float)


# %% question="agglomerative" name="student-5"
def agglomerative(X, method):
    """X has shape (n, d); method is "single", "complete", "average" or "centroid".

    Return a linkage matrix, of shape (n - 1, 4).
    """
    link = dict(
        single=single_distance,
        complete=complete_distance,
        average=average_distance,
        centroid=centroid_distance,
    )[method]
    n = len(X)
    active = {i: X[[i]] for i in range(n)}
    gaps = {(i, j): link(active[i], active[j]) for j in range(n) for i in range(j)}

    Z = np.empty((n - 1, 4))
    for row in range(n - 1):
        a, b = min(gaps, key=gaps.get)
        merged = np.concatenate([active.pop(a), active.pop(b)])
        Z[row] = a, b, gaps[a, b], len(merged)
        # only the distances to the new cluster change
        gaps = {pair: d for pair, d in gaps.items() if a not in pair and b not in pair}
        gaps.update({(c, n + row): link(pts, merged) for c, pts in active.items()})
        active[n + row] = merged
    return Z


# %% question="agglomerative" name="student-6"
def agglomerative(X, method):
    """X has shape (n, d); method is "single", "complete", "average" or "centroid".

    Return a linkage matrix, of shape (n - 1, 4).
    """
    # YOUR CODE HERE
    if method == "single":
        func = single_distance
    if method == "complete":
        func = complete_distance
    if method == "average":
        func = average_distance
    if method == "centroid":
        func = centroid_distance

    allclusters = [[p] for p in X]
    alive = list(range(len(X)))
    out = []
    for t in range(len(X) - 1):
        options = []
        for i in alive:
            for j in alive:
                if i != j:
                    options.append((func(np.array(allclusters[i]), np.array(allclusters[j])), i, j))
        options.sort()
        d, i, j = options[0]
        # print(i, j, d)
        allclusters.append(allclusters[i] + allclusters[j])
        alive.remove(i)
        alive.remove(j)
        alive.append(len(allclusters) - 1)
        out.append([i, j, d, len(allclusters[-1])])
    return out


# %% question="splinter" name="student-1"
def splinter(D):
    """D is a matrix of distances, of shape (n, n), with n >= 2.

    Return the row numbers of the splinter group, in any order.
    """
    n = len(D)
    # step 1
    founder = 0
    biggest = -1
    for i in range(n):
        total = 0
        for j in range(n):
            total = total + D[i][j]
        if total / (n - 1) > biggest:
            biggest = total / (n - 1)
            founder = i
    group = [founder]
    rest = []
    for i in range(n):
        if i != founder:
            rest.append(i)

    while len(rest) > 1:
        # step 2
        best = -1
        best_diff = 0
        for i in rest:
            total1 = 0
            for j in rest:
                total1 = total1 + D[i][j]
            total2 = 0
            for j in group:
                total2 = total2 + D[i][j]
            diff = total1 / (len(rest) - 1) - total2 / len(group)
            if diff > best_diff:
                best_diff = diff
                best = i
        # step 3
        if best == -1:
            break
        group.append(best)
        rest.remove(best)
    return group


# %% question="splinter" name="student-2"
def splinter(D):
    """D is a matrix of distances, of shape (n, n), with n >= 2.

    Return the row numbers of the splinter group, in any order.
    """
    remaining = list(range(len(D)))
    group = [remaining.pop(np.argmax(D.sum(axis=1)))]

    while len(remaining) > 1:
        scores = [
            D[i, remaining].sum() / (len(remaining) - 1) - D[i, group].mean() for i in remaining
        ]
        if max(scores) <= 0:
            break
        group.append(remaining.pop(np.argmax(scores)))
    return group


# %% question="splinter" name="student-3"
def splinter(D):
    """D is a matrix of distances, of shape (n, n), with n >= 2.

    Return the row numbers of the splinter group, in any order.
    """
    # YOUR CODE HERE
    n = D.shape[0]
    first = int(np.argmax(D.sum(axis=1) / (n - 1)))
    S = [first]
    R = [i for i in range(n) if i != first]
    while len(R) > 1:
        a = D[np.ix_(R, R)].sum(axis=1) / (len(R) - 1)
        b = D[np.ix_(R, S)].mean(axis=1)
        diff = a - b
        if diff.max() > 0:
            S.append(R.pop(diff.argmax()))
        else:
            break
    return S


# %% question="splinter" name="student-4"
def mean_distance(D, i, objects):
    """Mean distance from i to the objects, leaving out i itself."""
    return np.mean([D[i, j] for j in objects if j != i])


def splinter(D):
    """D is a matrix of distances, of shape (n, n), with n >= 2.

    Return the row numbers of the splinter group, in any order.
    """
    remaining = list(range(D.shape[0]))

    # Step 1: find the founder
    founder = int(np.argmax([mean_distance(D, i, remaining) for i in remaining]))
    splinter_group = [founder]
    remaining.remove(founder)

    while len(remaining) > 1:
        # Step 2: compute the differences
        differences = {}
        for i in remaining:
            differences[i] = mean_distance(D, i, remaining) - mean_distance(D, i, splinter_group)

        # Step 3: move the best one, or stop
        candidate = max(differences, key=differences.get)
        if differences[candidate] <= 0:
            break
        splinter_group.append(candidate)
        remaining.remove(candidate)

    return sorted(splinter_group)


# %% question="splinter" name="student-5"
def splinter(D):
    """D is a matrix of distances, of shape (n, n), with n >= 2.

    Return the row numbers of the splinter group, in any order.
    """
    gone = np.zeros(len(D), dtype=bool)
    gone[D.sum(axis=1).argmax()] = True
    while (left := np.count_nonzero(~gone)) > 1:
        gain = D[:, ~gone].sum(axis=1) / (left - 1) - D[:, gone].mean(axis=1)
        gain[gone] = -np.inf
        if gain.max() <= 0:
            break
        gone[gain.argmax()] = True
    return np.flatnonzero(gone)


# %% question="splinter" name="student-6"
def splinter(D):
    """D is a matrix of distances, of shape (n, n), with n >= 2.

    Return the row numbers of the splinter group, in any order.
    """
    # YOUR CODE HERE
    avgs = [sum(row) / (len(D) - 1) for row in D]
    new = [avgs.index(max(avgs))]
    while True:
        old = [i for i in range(len(D)) if i not in new]
        if len(old) == 1:
            return new
        vals = []
        for i in old:
            d1 = [D[i][j] for j in old if j != i]
            d2 = [D[i][j] for j in new]
            vals.append(sum(d1) / len(d1) - sum(d2) / len(d2))
        if max(vals) > 0:
            new.append(old[vals.index(max(vals))])
        else:
            return new


# %% question="divisive" name="student-1"
def divisive(D, k, split):
    """D has shape (n, n), and 1 <= k <= n. Return n labels, which make k clusters."""
    n = len(D)
    clusters = [list(range(n))]
    while len(clusters) < k:
        # find the biggest diameter
        biggest = -1
        for c in clusters:
            if len(c) > 1:
                for i in c:
                    for j in c:
                        if D[i][j] > biggest:
                            biggest = D[i][j]
                            chosen = c

        small = np.zeros((len(chosen), len(chosen)))
        for i in range(len(chosen)):
            for j in range(len(chosen)):
                small[i][j] = D[chosen[i]][chosen[j]]

        rows = split(small)
        part1 = []
        part2 = []
        for i in range(len(chosen)):
            if i in rows:
                part1.append(chosen[i])
            else:
                part2.append(chosen[i])
        clusters.remove(chosen)
        clusters.append(part1)
        clusters.append(part2)

    labels = [0] * n
    for j in range(len(clusters)):
        for i in clusters[j]:
            labels[i] = j
    return labels


# %% question="divisive" name="student-2"
def divisive(D, k, split):
    """D has shape (n, n), and 1 <= k <= n. Return n labels, which make k clusters."""
    labels = np.zeros(len(D), dtype=int)
    for new_label in range(1, k):
        diameters = []
        for c in range(new_label):
            idx = np.where(labels == c)[0]
            diameters.append(D[np.ix_(idx, idx)].max() if len(idx) > 1 else -1)

        idx = np.where(labels == np.argmax(diameters))[0]
        part = split(D[np.ix_(idx, idx)])
        labels[idx[part]] = new_label
    return labels


# %% question="divisive" name="student-3"
def divisive(D, k, split):
    """D has shape (n, n), and 1 <= k <= n. Return n labels, which make k clusters."""
    # YOUR CODE HERE
    n = D.shape[0]
    clusters = [np.arange(n)]
    while len(clusters) < k:
        diams = [D[c][:, c].max() if len(c) > 1 else -np.inf for c in clusters]
        c = clusters.pop(np.argmax(diams))
        left = c[list(split(D[c][:, c]))]
        right = np.setdiff1d(c, left)
        clusters += [left, right]

    labels = np.empty(n, dtype=int)
    for i, c in enumerate(clusters):
        labels[c] = i
    return labels


# %% question="divisive" name="student-4"
def get_diameter(D, members):
    """Distance between the two farthest objects of a cluster."""
    return np.max(D[np.ix_(members, members)])


def divisive(D, k, split):
    """D has shape (n, n), and 1 <= k <= n. Return n labels, which make k clusters."""
    n = D.shape[0]
    clusters = [list(range(n))]

    while len(clusters) < k:
        # Pick the widest cluster (one object can't be split)
        candidates = [c for c in clusters if len(c) > 1]
        widest = max(candidates, key=lambda c: get_diameter(D, c))

        # Split it and convert back to the original row numbers
        sub_matrix = D[np.ix_(widest, widest)]
        first_part = [widest[i] for i in split(sub_matrix)]
        second_part = [i for i in widest if i not in first_part]

        clusters.remove(widest)
        clusters.extend([first_part, second_part])

    # Turn the clusters into labels
    labels = np.zeros(n, dtype=int)
    for label, members in enumerate(clusters):
        labels[members] = label
    return labels


# %% question="divisive" name="student-5"
def divisive(D, k, split):
    """D has shape (n, n), and 1 <= k <= n. Return n labels, which make k clusters."""
    labels = np.zeros(len(D), dtype=int)
    for new in range(1, k):
        # the farthest pair that shares a cluster lies in the widest cluster
        together = labels[:, None] == labels
        np.fill_diagonal(together, False)
        row = np.where(together, D, -1).max(axis=1).argmax()
        members = np.flatnonzero(labels == labels[row])
        labels[members[np.asarray(split(D[np.ix_(members, members)]))]] = new
    return labels


# %% question="divisive" name="student-6"
def divisive(D, k, split):
    """D has shape (n, n), and 1 <= k <= n. Return n labels, which make k clusters."""
    # YOUR CODE HERE
    labels = [0 for i in range(len(D))]
    count = 1
    while count < k:
        options = []
        for c in range(count):
            pts = [i for i in range(len(D)) if labels[i] == c]
            diam = max([D[i][j] for i in pts for j in pts])
            options.append((diam, len(pts), pts))
        pts = max(options)[2]
        D2 = np.array([[D[i][j] for j in pts] for i in pts])
        for r in split(D2):
            labels[pts[r]] = count
        count += 1
    return labels


# %% question="cereal-tree" name="student-1"
cereal_distances = squareform(pdist(cereals))
raw_tree = linkage(cereals, "single")

dendrogram(raw_tree, labels=list(cereals.index))
plt.show()


# %% question="cereal-tree" name="student-2"
condensed = pdist(cereals.values, metric="euclidean")
cereal_distances = squareform(condensed)
raw_tree = linkage(condensed, method="single")

plt.figure(figsize=(12, 6))
dendrogram(raw_tree, labels=cereals.index.tolist(), leaf_rotation=90)
plt.title("Single linkage on the unscaled cereals")
plt.ylabel("Distance")
plt.tight_layout()
plt.show()


# %% question="cereal-tree" name="student-3"
# YOUR CODE HERE
cereal_distances = squareform(pdist(cereals))
print(cereal_distances.shape)
raw_tree = linkage(pdist(cereals), method="single")
plot_tree(raw_tree, labels=cereals.index)
plt.show()


# %% question="cereal-tree" name="student-4"
# Distances between all the cereals
cereal_data = cereals.to_numpy()
cereal_distances = squareform(pdist(cereal_data, metric="euclidean"))
print("Shape:", cereal_distances.shape)

# linkage needs the condensed form
raw_tree = linkage(squareform(cereal_distances), method="single")

plt.figure(figsize=(14, 7))
dendrogram(raw_tree, labels=list(cereals.index), leaf_rotation=90, leaf_font_size=9)
plt.title("Cereal Dendrogram (Single Linkage)")
plt.xlabel("Brand")
plt.ylabel("Euclidean Distance")
plt.tight_layout()
plt.show()


# %% question="cereal-tree" name="student-5"
condensed = pdist(cereals)
cereal_distances = squareform(condensed)
raw_tree = linkage(condensed, "single")

fig, ax = plt.subplots(figsize=(7, 9), constrained_layout=True)
dendrogram(raw_tree, labels=cereals.index.to_list(), orientation="right", ax=ax)
ax.set(xlabel="height", title="Single linkage, raw units")
plt.show()


# %% question="cereal-tree" name="student-6"
# YOUR CODE HERE
vals = cereals.values
cereal_distances = np.zeros((43, 43))
for i in range(43):
    for j in range(43):
        cereal_distances[i][j] = np.linalg.norm(vals[i] - vals[j])
raw_tree = linkage(vals, "single")
plot_tree(raw_tree, labels=list(cereals.index))


# %% question="cereal-vote" name="student-1"
Z = linkage(cereals, "single")
vote = suggest_k(cereals, Z, 3, 6)
raw_k = vote.best_k
print(vote.table)
vote.plot()
plt.show()

plot_tree(Z, raw_k, list(cereals.index))
plt.show()

print(raw_k)


# %% question="cereal-vote" name="student-2"
raw_tree = linkage(cereals.values, method="single")
vote = suggest_k(cereals.values, raw_tree, min_k=3, max_k=6)
raw_k = vote.best_k

display(vote.table)
vote.plot()
plt.show()

plot_tree(raw_tree, k=raw_k, labels=cereals.index.tolist())
plt.title(f"Single linkage with {raw_k} clusters")
plt.show()

print(raw_k)


# %% question="cereal-vote" name="student-3"
# YOUR CODE HERE
Z = linkage(cereals, method="single")
res = suggest_k(cereals, Z, 3, 6)
print(res.votes)
print(res.table)
res.plot()
raw_k = res.best_k
plot_tree(Z, k=raw_k, labels=cereals.index)
plt.show()

print(raw_k)


# %% question="cereal-vote" name="student-4"
# Rebuild the tree and hold the vote
cereal_data = cereals.to_numpy()
raw_tree = linkage(cereal_data, method="single", metric="euclidean")
raw_vote = suggest_k(cereal_data, raw_tree, min_k=3, max_k=6)
raw_k = raw_vote.best_k

# Look at the results
print("Votes:", raw_vote.votes)
print(raw_vote.table)
raw_vote.plot()
plt.show()

# Dendrogram with boxes
fig, ax = plt.subplots(figsize=(14, 7))
plot_tree(raw_tree, k=raw_k, labels=list(cereals.index), ax=ax)
ax.set_title(f"Cereal Dendrogram Cut into {raw_k} Clusters")
plt.tight_layout()
plt.show()

print(raw_k)


# %% question="cereal-vote" name="student-5"
from IPython.display import display

raw_tree = linkage(cereals, "single")
vote = suggest_k(cereals, raw_tree, min_k=3, max_k=6)
raw_k = vote.best_k

display(vote.table.round(2))
vote.plot()
plot_tree(raw_tree, raw_k, labels=cereals.index).set_title(f"Raw units, k = {raw_k}")
plt.show()

print(raw_k)


# %% question="cereal-vote" name="student-6"
# YOUR CODE HERE
tree = linkage(cereals.values, "single")
raw_k = suggest_k(cereals.values, tree, 3, 6).best_k
print(suggest_k(cereals.values, tree, 3, 6).table)
suggest_k(cereals.values, tree, 3, 6).plot()
plot_tree(tree, raw_k, labels=list(cereals.index))

print(raw_k)


# %% question="dominant" name="student-1"
# A list of two column names
dominant_columns = ["sodium", "potassium"]


# %% question="dominant" name="student-2"
variances = cereals.var().sort_values(ascending=False)
print(variances)

# A list of two column names
dominant_columns = list(variances.index[:2])


# %% question="standardise" name="student-1"
def standardise(X):
    """X is an array of shape (n, d). Return a new one of the same shape."""
    n = len(X)
    d = len(X[0])
    result = np.zeros((n, d))
    for j in range(d):
        total = 0
        for i in range(n):
            total = total + X[i][j]
        mean = total / n
        squares = 0
        for i in range(n):
            squares = squares + (X[i][j] - mean) ** 2
        sd = (squares / (n - 1)) ** 0.5
        for i in range(n):
            result[i][j] = (X[i][j] - mean) / sd
    return result


# %% question="standardise" name="student-2"
def standardise(X):
    """X is an array of shape (n, d). Return a new one of the same shape."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


# %% question="standardise" name="student-3"
def standardise(X):
    """X is an array of shape (n, d). Return a new one of the same shape."""
    # YOUR CODE HERE
    mu = np.mean(X, axis=0)
    sigma = np.std(X, axis=0)
    return (X - mu) / sigma


# %% question="standardise" name="student-4"
def standardise(X):
    """X is an array of shape (n, d). Return a new one of the same shape."""
    # Copy as floats so the original is not changed
    result = np.array(X, dtype=float)
    for j in range(result.shape[1]):
        column = result[:, j]
        result[:, j] = (column - column.mean()) / column.std(ddof=1)
    return result


print(standardise(np.array([[1], [2], [3]])))


# %% question="standardise" name="student-5"
def standardise(X):
    """X is an array of shape (n, d). Return a new one of the same shape."""
    centred = np.asarray(X, dtype=float) - np.mean(X, axis=0)
    return centred / centred.std(axis=0, ddof=1)


# %% question="standardise" name="student-6"
def standardise(X):
    """X is an array of shape (n, d). Return a new one of the same shape."""
    # YOUR CODE HERE
    cols = []
    for col in X.T:
        cols.append((col - np.mean(col)) / np.std(col))
    return np.array(cols).T


# %% question="profiles" name="student-1"
Z = linkage(scaled, "single")
vote = suggest_k(scaled, Z, 3, 6)
k = vote.best_k
print(k)
scaled_labels = cut_tree(Z, k)

cereals2 = cereals.copy()
cereals2["cluster"] = scaled_labels
cluster_profiles = cereals2.groupby("cluster").mean()

cluster_profiles


# %% question="profiles" name="student-2"
scaled_tree = linkage(scaled, method="single")
scaled_k = suggest_k(scaled, scaled_tree, min_k=3, max_k=6).best_k
scaled_labels = cut_tree(scaled_tree, scaled_k)

cluster_profiles = cereals.groupby(scaled_labels).mean()

cluster_profiles


# %% question="profiles" name="student-3"
# YOUR CODE HERE
Z = linkage(scaled, method="single")
res = suggest_k(scaled, Z, 3, 6)
print(res.votes)
scaled_labels = cut_tree(Z, res.best_k)

df = cereals.assign(cluster=scaled_labels)
print(df["cluster"].value_counts())
cluster_profiles = df.groupby("cluster").mean()

cluster_profiles


# %% question="profiles" name="student-4"
# Build the tree and vote
scaled_tree = linkage(scaled, method="single")
scaled_vote = suggest_k(scaled, scaled_tree, min_k=3, max_k=6)
print("Best k:", scaled_vote.best_k)

# Cut at the winner
scaled_labels = cut_tree(scaled_tree, scaled_vote.best_k)
for j in range(scaled_vote.best_k):
    brands = list(cereals.index[scaled_labels == j])
    print(f"Cluster {j} ({len(brands)} cereals): {brands}")

# Means in the original units
cluster_profiles = cereals.groupby(scaled_labels).mean().round(2)

cluster_profiles


# %% question="profiles" name="student-5"
Z = linkage(scaled, "single")
scaled_labels = cut_tree(Z, suggest_k(scaled, Z, 3, 6).best_k)
cluster_profiles = cereals.groupby(scaled_labels).mean().rename_axis("cluster")

cluster_profiles


# %% question="profiles" name="student-6"
# YOUR CODE HERE
import pandas as pd

tree = linkage(scaled, "single")
best = suggest_k(scaled, tree, 3, 6).best_k
scaled_labels = cut_tree(tree, best)
rows = []
for c in range(best):
    rows.append(cereals[scaled_labels == c].mean())
cluster_profiles = pd.DataFrame(rows)

cluster_profiles


# %% question="linkages-compared" name="student-1"
Z1 = linkage(scaled, "single")
Z2 = linkage(scaled, "complete")
Z3 = linkage(scaled, "average")
Z4 = linkage(scaled, "centroid")

voted_k = {}
voted_k["single"] = suggest_k(scaled, Z1, 3, 6).best_k
voted_k["complete"] = suggest_k(scaled, Z2, 3, 6).best_k
voted_k["average"] = suggest_k(scaled, Z3, 3, 6).best_k
voted_k["centroid"] = suggest_k(scaled, Z4, 3, 6).best_k
print(voted_k)

labels1 = cut_tree(Z1, voted_k["single"])
labels2 = cut_tree(Z2, voted_k["complete"])
labels3 = cut_tree(Z3, voted_k["average"])
labels4 = cut_tree(Z4, voted_k["centroid"])

cross_table = pd.crosstab(labels1, labels2)

cross_table


# %% question="linkages-compared" name="student-2"
voted_k = {}
cuts = {}

for method in methods:
    Z = linkage(scaled, method=method)
    voted_k[method] = suggest_k(scaled, Z, min_k=3, max_k=6).best_k
    cuts[method] = cut_tree(Z, voted_k[method])

print(voted_k)
cross_table = pd.crosstab(
    cuts["single"], cuts["complete"], rownames=["single"], colnames=["complete"]
)

cross_table


# %% question="linkages-compared" name="student-3"
# YOUR CODE HERE
voted_k = {}
results = pd.DataFrame()
for m in methods:
    Z = linkage(scaled, method=m)
    res = suggest_k(scaled, Z, 3, 6)
    voted_k[m] = res.best_k
    results[m] = cut_tree(Z, res.best_k)
    print(m, res.votes)

cross_table = pd.crosstab(results["single"], results["complete"])

cross_table


# %% question="linkages-compared" name="student-4"
voted_k = {}
method_labels = {}

# Vote and cut for each linkage
for method in methods:
    tree = linkage(scaled, method=method, metric="euclidean")
    vote = suggest_k(scaled, tree, min_k=3, max_k=6)
    voted_k[method] = vote.best_k
    method_labels[method] = cut_tree(tree, vote.best_k)
    print(f"{method.capitalize()} linkage: best k = {vote.best_k}")

# Compare single with complete
cross_table = pd.crosstab(
    pd.Series(method_labels["single"], name="Single"),
    pd.Series(method_labels["complete"], name="Complete"),
)

cross_table


# %% question="linkages-compared" name="student-5"
trees = {m: linkage(scaled, m) for m in methods}
voted_k = {m: suggest_k(scaled, Z, 3, 6).best_k for m, Z in trees.items()}
cuts = pd.DataFrame({m: cut_tree(Z, voted_k[m]) for m, Z in trees.items()})
cross_table = pd.crosstab(cuts["single"], cuts["complete"])

cross_table


# %% question="linkages-compared" name="student-6"
# YOUR CODE HERE
voted_k = dict()
for m in methods:
    voted_k[m] = suggest_k(scaled, linkage(scaled, m), 3, 6).best_k
print(voted_k)
a = cut_tree(linkage(scaled, "single"), voted_k["single"])
b = cut_tree(linkage(scaled, "complete"), voted_k["complete"])
cross_table = pd.crosstab(a, b)

cross_table


# %% question="agreement" name="student-1"
# Which gives the same clusters as single linkage: "complete", "average", "centroid" or "none"?
same_as_single = "centroid"

# The winner over the wider range
wide_range_k = 2


# %% question="agreement" name="student-2"
single_tree = linkage(scaled, method="single")
single_labels = cut_tree(single_tree, voted_k["single"])
for method in ["average", "centroid"]:
    other_labels = cut_tree(linkage(scaled, method=method), voted_k[method])
    print(pd.crosstab(single_labels, other_labels, rownames=["single"], colnames=[method]))

# Which gives the same clusters as single linkage: "complete", "average", "centroid" or "none"?
same_as_single = "centroid"

# The winner over the wider range
wide_range_k = suggest_k(scaled, single_tree, min_k=2, max_k=15).best_k
