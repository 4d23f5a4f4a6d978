"""Answers to the questions that fit and plot a library's model."""

# %% question="blobs-elbow" name="unseeded-single-start"
blobs_inertias = []
for k in range(1, 11):
    blobs_inertias.append(KMeans(n_clusters=k, init="random", n_init=1).fit(X).inertia_)
fig, ax = plt.subplots()
ax.plot(blobs_inertias, "o-")
ax.set_xticks(range(10), range(1, 11))

# %% question="blobs-elbow" name="pandas-bars"
import pandas as pd

blobs_inertias = pd.Series({k: -KMeans(k).fit(X).score(X) for k in range(1, 11)})
blobs_inertias.plot.bar()

# %% question="blobs-elbow" name="counted-from-zero" faults="k-shifted" at_least=0.5
blobs_inertias = [KMeans(k).fit(X).inertia_ for k in range(1, 11)]
plt.plot(blobs_inertias)

# %% question="blobs-elbow" name="from-two" faults="k-shifted"
blobs_inertias = [KMeans(k + 1, n_init=10).fit(X).inertia_ for k in range(1, 11)]
plt.plot(range(1, 11), blobs_inertias)

# %% question="blobs-elbow" name="always-three" faults="fixed-k"
blobs_inertias = [KMeans(3, n_init=10).fit(X).inertia_ for k in range(1, 11)]
plt.plot(range(1, 11), blobs_inertias)

# %% question="blobs-elbow" name="made-up" faults="wrong-inertia" at_most=0.2
blobs_inertias = [X.var(axis=0).sum() * len(X) / k for k in range(1, 11)]
plt.plot(range(1, 11), blobs_inertias)

# %% question="iris-elbow" name="seaborn-points"
import seaborn as sns

iris_inertias = [round(KMeans(k).fit(X).inertia_, 2) for k in range(1, 11)]
sns.pointplot(x=list(range(1, 11)), y=iris_inertias)

# %% question="iris-elbow" name="dict-and-refit"
iris_inertias = {k: KMeans(k).fit(X).inertia_ for k in range(1, 13)}
plt.semilogy(range(1, 11), [KMeans(k).fit(X).inertia_ for k in range(1, 11)])

# %% question="iris-elbow" name="still-the-blobs" faults="wrong-data"
from sklearn.datasets import make_blobs

X, _ = make_blobs(centers=3, n_samples=100, cluster_std=2, random_state=100)
iris_inertias = [KMeans(k).fit(X).inertia_ for k in range(1, 11)]
plt.plot(range(1, 11), iris_inertias)

# %% question="iris-elbow" name="axes-swapped" faults="wrong-plot"
iris_inertias = [KMeans(k).fit(X).inertia_ for k in range(1, 11)]
plt.plot(iris_inertias, range(1, 11))

# %% question="iris-kmeans" name="data-frame"
import pandas as pd

table = load_iris(as_frame=True).data
iris_model = KMeans(n_clusters=3)
iris_model.fit(table)
iris_centroids = pd.DataFrame(iris_model.cluster_centers_, columns=table.columns).round(2)

# %% question="iris-kmeans" name="poor-optimum"
iris_model = KMeans(3, init=X[[0, 3, 100]]).fit(X)
iris_centroids = iris_model.cluster_centers_.tolist()

# %% question="iris-kmeans" name="default-k" faults="wrong-k" at_least=0.5 at_most=0.5
iris_model = KMeans().fit(X)
iris_centroids = iris_model.cluster_centers_

# %% question="iris-kmeans" name="scaled" faults="wrong-data"
iris_model = KMeans(3).fit((X - X.mean(0)) / X.std(0))
iris_centroids = iris_model.cluster_centers_

# %% question="iris-kmeans" name="labels-for-model" faults="not-fitted" at_least=0.5 at_most=0.5
iris_model = KMeans(3).fit_predict(X)
iris_centroids = [X[iris_model == j].mean(0) for j in range(3)]

# %% question="iris-scatter" name="separate-figures"
km = KMeans(3, n_init=1, init="random").fit(X)
for i, j in [(1, 0), (0, 2)]:
    for c, colour in enumerate("rgb"):
        plt.scatter(X[km.labels_ == c, i], X[km.labels_ == c, j], c=colour, alpha=0.5)
    plt.scatter(km.cluster_centers_[:, i], km.cluster_centers_[:, j], c="k", s=100)
    plt.show()

# %% question="iris-scatter" name="pandas-species-as-marker"
import seaborn as sns

table = load_iris(as_frame=True).frame.assign(cluster=KMeans(3).fit_predict(X))
table.plot.scatter(features[0], features[1], c="cluster", cmap="viridis")
plt.figure()
sns.scatterplot(table, x=features[2], y=features[3], hue="cluster", style="target")

# %% question="iris-scatter" name="species" faults="coloured-by-species" at_most=0
for i in (0, 2):
    plt.figure()
    plt.scatter(X[:, i], X[:, i + 1], c=load_iris().target)

# %% question="iris-scatter" name="one-pair-twice" faults="missing-pairs" at_least=0.5
labels = KMeans(3).fit_predict(X)
for i, j in [(0, 1), (1, 0)]:
    plt.figure()
    plt.scatter(X[:, i], X[:, j], c=labels)

# %% question="iris-scatter" name="arbitrary-colours" faults="wrong-colours" at_most=0
for i in (0, 2):
    plt.figure()
    plt.scatter(X[:, i], X[:, i + 1], c=[row % 3 for row in range(150)])

# %% question="iris-grid" name="pairplot"
import pandas as pd, seaborn as sns

table = pd.DataFrame(X, columns=features).assign(cluster=KMeans(3).fit_predict(X).astype(str))
sns.pairplot(table, hue="cluster", corner=True)

# %% question="iris-grid" name="scatter-matrix"
import pandas as pd

pd.plotting.scatter_matrix(pd.DataFrame(X, columns=features), c=KMeans(3).fit_predict(X))
plt.tight_layout()

# %% question="iris-grid" name="six-figures" faults="not-one-figure" at_least=0.5
labels = KMeans(3).fit_predict(X)
for i in range(4):
    for j in range(i):
        plt.scatter(X[:, i], X[:, j], c=labels)
        plt.show()

# %% question="dendrograms" name="sideways-and-cut-short"
from scipy.spatial.distance import pdist

trees = {}
for name in ["Centroid", "Single", "Complete", "Average"]:
    trees[name] = linkage(pdist(X), name.lower(), optimal_ordering=True)
    plt.figure()
    plt.title(f"{name} linkage")
    dendrogram(trees[name], orientation="left", truncate_mode="lastp", p=12)
    plt.show()

# %% question="dendrograms" name="with-leaf-labels"
trees = {m: linkage(X, method=m, metric="euclidean") for m in methods}
plt.figure(figsize=(20, 10))
for n, m in enumerate(trees, 1):
    plt.subplot(2, 2, n)
    dendrogram(trees[m], labels=load_iris().target, leaf_rotation=90)
    plt.axhline(trees[m][-2, 2] - 0.01)
plt.tight_layout()

# %% question="dendrograms" name="method-not-passed" faults="same-linkage not-attempted" at_most=0.125
trees = {m: linkage(X) for m in methods}

# %% question="dendrograms" name="last-tree-four-times" faults="same-linkage" at_least=0.4
trees = {}
for m in methods:
    Z = trees[m] = linkage(X, m)
for m in methods:
    plt.figure()
    dendrogram(Z, no_labels=True)

# %% question="dendrograms" name="square-matrix" faults="wrong-tree not-attempted" at_most=0
from scipy.spatial.distance import pdist, squareform

trees = {m: linkage(squareform(pdist(X)), m) for m in methods}

# %% question="dendrograms" name="overlaid" faults="wrong-plot"
trees = {m: linkage(X, m) for m in methods}
for Z in trees.values():
    dendrogram(Z, no_labels=True)

# %% question="dendrograms" name="titles-swapped" faults="wrong-title" at_least=0.6
trees = {m: linkage(X, m) for m in methods}
for title, Z in zip(sorted(methods), trees.values()):
    plt.figure()
    plt.title(title)
    dendrogram(Z, no_labels=True)

# %% question="gmm" name="unseeded"
mixture = GaussianMixture(n_components=3).fit(X)
mixture_means, mixture_covariances = mixture.means_.round(2), list(mixture.covariances_)

# %% question="gmm" name="random-start"
mixture = GaussianMixture(3, init_params="random_from_data", max_iter=500).fit(X)
mixture_means, mixture_covariances = mixture.means_, mixture.covariances_

# %% question="gmm" name="diagonal" faults="wrong-covariance" at_least=0.5 at_most=0.5
mixture = GaussianMixture(3, covariance_type="diag").fit(X)
mixture_means, mixture_covariances = mixture.means_, mixture.covariances_

# %% question="gmm" name="precisions" faults="wrong-attribute" at_least=0.7
mixture = GaussianMixture(3).fit(X)
mixture_means, mixture_covariances = mixture.means_, mixture.precisions_

# %% question="gmm-scatter" name="unseeded-refit"
z = GaussianMixture(3).fit(X).predict_proba(X).argmax(axis=1)
for n, (i, j) in enumerate([(0, 3), (1, 2), (2, 3)]):
    plt.subplot(1, 3, n + 1).scatter(X[:, i], X[:, j], color=[["r", "g", "b"][c] for c in z])

# %% question="gmm-scatter" name="k-means-again" faults="wrong-colours" at_most=0
from sklearn.cluster import KMeans

labels = KMeans(3, n_init=10).fit_predict(X)
for i in (0, 2):
    plt.figure()
    plt.scatter(X[:, i], X[:, i + 1], c=labels)

# %% question="gmm-scatter" name="species" faults="coloured-by-species" at_most=0
for i in (0, 2):
    plt.figure()
    plt.scatter(X[:, i], X[:, i + 1], c=load_iris().target)

# %% question="iris-elbow" name="stops-at-nine" faults="wrong-shape" at_least=0.75 at_most=0.75
iris_inertias = [KMeans(k).fit(X).inertia_ for k in range(1, 10)]
plt.plot(range(1, 10), iris_inertias)

# %% question="iris-elbow" name="leaves-out-one" faults="k-shifted" at_least=0.75 at_most=0.75
iris_inertias = [KMeans(k).fit(X).inertia_ for k in range(2, 11)]
plt.plot(range(2, 11), iris_inertias)

# %% question="iris-elbow" name="list-of-pairs" faults="wrong-form" at_least=0.5 at_most=0.5
iris_inertias = [(k, KMeans(k).fit(X).inertia_) for k in range(1, 11)]
plt.plot(*zip(*iris_inertias))

# %% question="iris-elbow" name="made-up-plot" faults="wrong-form" at_most=0
iris_inertias = "see the plot"
plt.plot(range(1, 11), [X.var(axis=0).sum() * len(X) / k for k in range(1, 11)])

# %% question="iris-scatter" name="fitted-to-each-pair" faults="wrong-colours" at_least=0.5 at_most=0.5
for pair in X[:, :2], X[:, 2:]:
    plt.figure()
    plt.scatter(*pair.T, c=KMeans(3, n_init=10).fit_predict(pair))

# %% question="dendrograms" name="no-centroid" faults="wrong-form wrong-plot" at_least=0.75 at_most=0.75
trees = {m: linkage(X, m) for m in methods[:3]}
for n, Z in enumerate(trees.values(), 1):
    dendrogram(Z, ax=plt.subplot(1, 3, n), no_labels=True)

# %% question="gmm-scatter" name="petals-only" faults="missing-pairs" at_least=0.5 at_most=0.5
plt.scatter(*X[:, 2:].T, c=GaussianMixture(3, n_init=3).fit_predict(X))

# %% question="gmm-scatter" name="diagonal" faults="wrong-colours" at_least=0.5 at_most=0.5
labels = GaussianMixture(3, covariance_type="diag", random_state=0).fit_predict(X)
for pair in X[:, :2], X[:, 2:]:
    plt.figure()
    plt.scatter(*pair.T, c=labels)

# %% question="blobs-elbow" name="scores" faults="wrong-inertia" at_least=0.5 at_most=0.5
blobs_inertias = [KMeans(k).fit(X).score(X) for k in range(1, 11)]
plt.plot(range(1, 11), blobs_inertias)

# %% question="blobs-elbow" name="typed-in" faults="fixed-k" at_most=0
blobs_inertias = [100] * 10
plt.plot(range(1, 11), blobs_inertias)

# %% question="iris-scatter" name="own-model-of-two-columns"
iris_model = KMeans(3, n_init=10).fit(X[:, :2])
for pair in X[:, :2], X[:, 2:]:
    plt.figure()
    plt.scatter(*pair.T, c=iris_model.labels_)

# %% question="gmm-scatter" name="blended" faults="wrong-colours" at_least=0.5 at_most=0.5
shares = GaussianMixture(3, n_init=3, random_state=0).fit(X).predict_proba(X).clip(0, 1)
for pair in X[:, :2], X[:, 2:]:
    plt.figure()
    plt.scatter(*pair.T, c=shares)

# %% question="gmm-scatter" name="by-petal-length" faults="wrong-colours" at_most=0
for pair in X[:, :2], X[:, 2:]:
    plt.figure()
    plt.scatter(*pair.T, c=X[:, 2])
