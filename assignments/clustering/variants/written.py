"""Answers to the written questions' structured parts."""

# %% question="attributes" name="loosely-typed"
learned_attributes = {"cluster centres", " Labels_ ", "km.inertia_", "n_iter", "n_features_in_"}
holds_labels = "labels"
holds_centroids = ["KMeans.cluster_centers_"]
compares_runs = ".inertia_"
better_run = "Smaller."

# %% question="attributes" name="one-string"
learned_attributes = "cluster_centers_, labels_, inertia_ and n_iter_"
holds_labels, holds_centroids, compares_runs = "km.labels_", "cluster_centers_", "inertia_"
better_run = "lower is better"

# %% question="attributes" name="everything" faults="wrong-answer wrong-form" at_most=0
learned_attributes = holds_labels = holds_centroids = compares_runs = dir(KMeans().fit(X))
better_run = ["higher", "lower"]

# %% question="attributes" name="a-parameter" faults="wrong-answer" at_least=0.8
learned_attributes = ["cluster_centers_", "labels_", "inertia_", "n_clusters"]
holds_labels, holds_centroids, compares_runs = "labels_", "cluster_centers_", "inertia_"
better_run = "lower"

# %% question="blobs-elbow-reading" name="text"
blobs_bend, blobs_k = "SHARP", "k = 3"

# %% question="blobs-elbow-reading" name="own-unlucky-curve"
blobs_inertias = [6113.36, 2524.96, 2380.1, 634.7, 540.2, 460.3, 390.4, 340.5, 300.6, 260.7]
blobs_bend, blobs_k = "gradual", 4.0

# %% question="blobs-elbow-reading" name="least-inertia" faults="wrong-answer" at_most=0.34
blobs_bend, blobs_k = "sharp", 10

# %% question="blobs-elbow-reading" name="hedged" faults="wrong-form" at_most=0
blobs_bend, blobs_k = "sharp or gradual", "2 or 3"

# %% question="iris-elbow-reading" name="three"
iris_k, support_for_three = "three", ("weak",)

# %% question="iris-elbow-reading" name="sees-the-species" faults="wrong-answer" at_most=0.34
iris_k, support_for_three = 3, "strong"

# %% question="linkage" name="just-one"
suitable_linkages, worst_linkage, smallest_cluster = "Complete linkage", {"single"}, "2"

# %% question="linkage" name="ticks-all" faults="wrong-answer wrong-form" at_most=0
suitable_linkages = worst_linkage = methods
smallest_cluster = list(range(151))

# %% question="gmm-means" name="computed"
mixture = GaussianMixture(3).fit(X)
iris_model = KMeans(3).fit(X)
gaps = []
for mean in mixture.means_:
    centres = iris_model.cluster_centers_
    gaps.append(abs(mean - centres[np.linalg.norm(centres - mean, axis=1).argmin()]).max())
matching_means, largest_difference = sum(gap < 0.01 for gap in gaps), max(gaps)

# %% question="gmm-means" name="typed"
matching_means, largest_difference = "one", "0,3 cm"

# %% question="gmm-means" name="unpaired" faults="wrong-answer" at_most=0
matching_means, largest_difference = 0, 4.02

# %% question="gmm-weights" name="computed"
mixture = GaussianMixture(3).fit(X)
weight_meaning, largest_weight = "Share", mixture.weights_.max()

# %% question="gmm-weights" name="species-counts" faults="wrong-answer" at_most=0
weight_meaning, largest_weight = "importance", 1 / 3

# %% [markdown] question="blobs-elbow-why" name="brief"
# The inertia $J = \sum_i \lVert x_i - \mu_{c_i} \rVert^2$ always goes down when $k$ goes up, so the
# smallest is always the last one. After the bend, the extra clusters are **not worth it**.

# %% [markdown] question="blobs-elbow-why" name="half"
# Because the inertia only ever goes down, so we would always pick k = 10.

# %% [markdown] question="blobs-elbow-why" name="overfitting"
# More clusters would overfit. The elbow is the best trade-off between simple and accurate.

# %% [markdown] question="blobs-elbow-why" name="confused"
# The bend is where the inertia is lowest, so it is the same thing.
