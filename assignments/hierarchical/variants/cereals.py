"""Answers to the questions on the cereals."""

# %% question="cereal-tree" name="scipy-sideways"
import pandas as pd
from sklearn.metrics import pairwise_distances

cereal_distances = pd.DataFrame(pairwise_distances(cereals), cereals.index, cereals.index).round(1)
raw_tree = linkage(cereals.values)
dendrogram(raw_tree, labels=cereals.index, orientation="right", distance_sort="descending")

# %% question="cereal-tree" name="square-matrix" faults="wrong-tree" at_least=0.6 at_most=0.6
cereal_distances = squareform(pdist(cereals))
raw_tree = linkage(cereal_distances, "single")
plot_tree(raw_tree, labels=cereals.index)

# %% question="cereal-tree" name="labels-in-table-order" faults="wrong-labels" at_least=0.8
cereal_distances = squareform(pdist(cereals))
raw_tree = linkage(cereals)
dendrogram(raw_tree)
plt.gca().set_xticklabels(cereals.index)

# %% question="cereal-tree" name="squared" faults="squared-distances" at_least=0.8
cereal_distances = squareform(pdist(cereals, "sqeuclidean"))
raw_tree = linkage(cereals)
plot_tree(raw_tree, labels=cereals.index)

# %% question="cereal-vote" name="own-boxes"
from scipy.cluster.hierarchy import dendrogram, fcluster

Z = linkage(cereals, "single")
raw_k = str(suggest_k(cereals.values, Z, min_k=3, max_k=6).best_k)
in_order = fcluster(Z, 5, "maxclust")[dendrogram(Z, no_labels=True)["leaves"]].tolist()
for c in set(in_order):
    start = 10 * in_order.index(c)
    plt.axvspan(start + 1, start + 10 * in_order.count(c) - 1, ymax=0.5, fill=False)

# %% question="cereal-vote" name="default-range" faults="wrong-answer" at_least=0.5
Z = linkage(cereals)
raw_k = suggest_k(cereals, Z).best_k
plot_tree(Z, raw_k)

# %% question="cereal-vote" name="no-boxes" faults="no-boxes" at_least=0.5
raw_k = 5
plot_tree(linkage(cereals))

# %% question="dominant" name="computed"
from labkit import load_cereals

dominant_columns = load_cereals().var().nlargest(2).index

# %% question="dominant" name="ticks-all" faults="wrong-answer" at_most=0
dominant_columns = list(cereals)

# %% question="profiles" name="fcluster-with-sizes"
from scipy.cluster.hierarchy import fcluster

standard = (cereals - cereals.mean()) / cereals.std()
scaled_labels = fcluster(linkage(standard), 4, "maxclust")
by_cluster = cereals.assign(cluster=scaled_labels).groupby("cluster")
cluster_profiles = by_cluster.mean().round(1).assign(size=by_cluster.size()).sort_values("size")

# %% question="profiles" name="one-too-many" faults="cut-off-by-one" at_least=0.6
scaled_labels = cut_tree(linkage(scaled), 5)
cluster_profiles = cereals.groupby(scaled_labels).mean()

# %% question="profiles" name="unscaled" faults="not-scaled" at_most=0.4
scaled_labels = cut_tree(linkage(cereals), 4)
cluster_profiles = cereals.groupby(scaled_labels).mean()

# %% question="profiles" name="in-deviations" faults="scaled-profiles" at_least=0.6
scaled_labels = cut_tree(linkage(scaled), 4)
cluster_profiles = [scaled[scaled_labels == j].mean(axis=0) for j in range(4)]

# %% question="linkages-compared" name="typed-with-totals"
voted_k = {"Single": 4, "Complete": 4.0, "Average": "6", "Centroid": 4}
cuts = [cut_tree(linkage(scaled, method), 4) for method in ("complete", "single")]
cross_table = pd.crosstab(*cuts, margins=True)

# %% question="linkages-compared" name="four-every-time" faults="wrong-answer wrong-table" at_most=0
voted_k = dict.fromkeys(methods, 4)
cross_table = pd.crosstab(
    *(cut_tree(linkage(scaled, method), 4) for method in ("single", "centroid"))
)

# %% question="agreement" name="text"
same_as_single, wide_range_k = "Centroid linkage", "two"

# %% question="agreement" name="same-k" faults="wrong-answer" at_most=0
same_as_single, wide_range_k = "complete", 4

# %% question="cereal-tree" name="labels-turned-afterwards"
cereal_distances, raw_tree = squareform(pdist(cereals)), linkage(cereals)
fig, ax = plt.subplots()
dendrogram(raw_tree, labels=list(cereals.index), ax=ax)
ax.set_xticklabels(ax.get_xticklabels(), rotation=60)
fig.tight_layout()

# %% question="cereal-vote" name="complete-linkage" faults="wrong-tree" at_least=0.5 at_most=0.5
Z = linkage(cereals, "complete")
raw_k = suggest_k(cereals, Z, 3, 6).best_k
plot_tree(Z, raw_k)

# %% question="linkages-compared" name="unscaled" faults="not-scaled" at_least=0.4 at_most=0.4
raw = load_cereals().to_numpy()
voted_k = {m: suggest_k(raw, linkage(raw, m), 3, 6).best_k for m in methods}
cross_table = pd.crosstab(*(cut_tree(linkage(raw, m), voted_k[m]) for m in methods[:2]))
