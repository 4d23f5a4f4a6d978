# %% [markdown] edits=true
# # Clustering: k-means, linkage and mixtures
#
# Clustering looks for groups in data that came with no labels. In this worksheet you build the
# best-known method from its parts, learn to choose the number of groups, and then compare it with
# two methods that mean something different by "a group".
#
# {{ points }}
#
# **How to work**
#
# - Replace each `...` and each `raise NotImplementedError()` with your answer. Keep the names that
#   are given. You may add cells, imports and helper functions.
# - Run the `check` cell under an answer as often as you like. It names what is wrong with code and
#   plots. For a choice or a number it checks only the form; the answer is marked after you hand in.
# - Each question is marked on its own, so if you are stuck, move on. One that asks you to read a
#   curve or a model lets you fit it afresh.
# - Cluster numbers are arbitrary, and an unlucky random start never costs a mark.
# - Plots are marked on what they show. Use matplotlib, seaborn or pandas. Label your axes for your
#   reader's sake; the wording is not marked.

# %%
from labkit import check

# %% [markdown]
# ## Part A. k-means from scratch
#
# Given points $x_1, \dots, x_n$, k-means looks for $k$ *centroids* $\mu_0, \dots, \mu_{k-1}$ and a
# *label* $c_i$ for each point that make the *inertia* small:
#
# $$J = \sum_{i=1}^{n} \lVert x_i - \mu_{c_i} \rVert^2 .$$
#
# Finding the least $J$ is NP-hard, but each half of the problem is easy when the other is held
# still. For fixed centroids, the best label is the nearest centroid. For fixed labels, the best
# centroid is the mean of its points. *Lloyd's algorithm* alternates the two steps. Neither can raise
# $J$, so it settles, though not always at the best answer.
#
# Here it is on the four numbers 0, 2, 9 and 13, from a poor start:
#
# | Round | Clusters | Their means | $J$ | Then each point takes the nearest mean |
# |---|---|---|---|---|
# | 1 | {0}, {2, 9, 13} | 0 and 8 | 62 | 2 changes cluster |
# | 2 | {0, 2}, {9, 13} | 1 and 11 | 10 | nothing changes, so stop |
#
# In {{ questions assign means inertia kmeans }} **do the work yourself**, with NumPy or plain Python. Distance functions such
# as `cdist` are allowed; the clustering routines of scikit-learn and SciPy are not. The arguments
# are NumPy arrays, and you may return arrays or lists. Your functions must work for any number of
# rows, columns and clusters, and must leave their arguments unchanged.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.datasets import make_blobs

X, _ = make_blobs(centers=3, n_samples=100, cluster_std=2, random_state=100)

# %% tryout=true
plt.scatter(*X.T, color="grey")
plt.title("The blobs: 100 points, no labels")
plt.show()

# %% [markdown]
# {{ heading }}
#
# Give each point the number of its nearest centroid, by Euclidean distance. A tie may go either way.


# %% question="assign" points=5 title="The assignment step"
def assign_labels(X, centroids):
    """X has shape (n, d) and centroids (k, d). Return n labels, each from 0 to k - 1."""
    ...


# %% [markdown]
# {{ heading }}
#
# Find the mean of each cluster. In this question every cluster has at least one point.


# %% question="means" points=5 title="The mean step"
def cluster_means(X, labels, k):
    """X has shape (n, d) and labels (n,). Return shape (k, d): row j is cluster j's mean."""
    ...


# %% [markdown]
# {{ heading }}
#
# Compute $J$ for the labels that you are given, whether or not they name the nearest centroids.


# %% question="inertia" points=4 title="Inertia"
def inertia(X, centroids, labels):
    """X has shape (n, d), centroids (k, d) and labels (n,). Return one number."""
    ...


# %% [markdown]
# {{ heading }}
#
# Now the whole algorithm. You may call your functions from above, or write it all here.
#
# 1. Give every point a random label from 0 to $k - 1$. (Any other start is fine too, such as $k$
#    random points as centroids.)
# 2. Move each centroid to the mean of its cluster.
# 3. Give each point the label of the nearest centroid, by squared Euclidean distance.
# 4. If no label changed, stop. Otherwise go back to step 2.
#
# **A cluster can lose all its points.** The mean of nothing is NaN, NaN wins every `argmin`, and the
# loop may never end. With $k = 3$ on the blobs, about 6% of runs meet one. So before you take a
# mean, test whether the cluster has any points. If it has none, put its centroid on a randomly
# chosen point, or leave it where it was.
#
# **What is marked.** Your function is run on many data sets. It need not find the best clustering.
#
# | Share | What must hold |
# |---|---|
# | 10% | It returns `k` centroids and then a label for each row, and leaves `X` unchanged |
# | 30% | It settles: each centroid is its cluster's mean, each point has the nearest centroid, and most runs use all `k` clusters. One right step of the two earns a third of this |
# | 20% | It settles on every run, even one that takes 90 rounds |
# | 10% | It works for any `k`, and for any number of rows and columns |
# | 10% | It survives an empty cluster, and still returns `k` finite centroids |
# | 10% | It gives true means when `X` holds integers |
# | 10% | It works for `k = 1` |
#
# The first two rows must hold for the rest to count, and the fourth for the last three. You may stop
# when the labels, the centroids or the inertia no longer change, or when the centroids move by less
# than a tolerance of at most 0.001.
# A cap on the number of rounds must be 100 or more. Speed is not marked, up to about ten seconds a
# call, or two seconds on a dozen points.


# %% question="kmeans" points=20 title="k-means"
def kmeans(k, X):
    """X has shape (n, d). Return (centroids, labels), of shapes (k, d) and (n,)."""
    ...


# %% [markdown]
# {{ heading }}
#
# In one plot, draw the points with a colour for each cluster, and the centroids in a marker, size
# or colour of their own. The function is marked on clusterings that we supply, of up to five clusters.


# %% question="plot-clusters" points=4 title="Plot the centroids"
def plot_clusters(X, centroids, labels):
    """X has shape (n, 2), centroids (k, 2) and labels (n,). Draw the plot; return nothing."""
    ...


# %% [markdown] needs="kmeans plot-clusters"
# Time to see it work. Run the next cell several times. The colours swap, because the numbering is
# arbitrary. Then ask for 5 clusters: now the groups themselves change from run to run.

# %% tryout=true needs="kmeans plot-clusters"
from labkit import try_out


def cluster_and_plot(k):
    centroids, labels = kmeans(k, X)
    plot_clusters(X, np.asarray(centroids), np.asarray(labels))


try_out(lambda: cluster_and_plot(3))

# %% [markdown]
# ## Part B. scikit-learn, and choosing k
#
# From here on, use the libraries. scikit-learn's `KMeans` is Lloyd's algorithm with a cleverer
# start. Since one run can settle on a poor answer, ask for several with `n_init=10`, and it keeps
# the best. Setting `random_state` makes your results repeat.

# %%
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

X, _ = make_blobs(centers=3, n_samples=100, cluster_std=2, random_state=100)

# %% [markdown]
# {{ heading }}
#
# A scikit-learn model keeps what `fit` learned in attributes whose names end in an underscore. Read
# the "Attributes" section of `help(KMeans)`, and answer with names in quotes. In the first answer,
# each wrong name cancels a right one.

# %% question="attributes" points=6 title="What KMeans learns"
# A list of the four attributes about the clustering and the run (not about the input's features)
learned_attributes = ...

# The one that says which cluster each point is in
holds_labels = ...

# The one that holds the centroids
holds_centroids = ...

# The one to compare, to pick the better of two runs with the same data and k
compares_runs = ...

# In the better run, is that attribute "higher" or "lower"?
better_run = ...

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

X, _ = make_blobs(centers=3, n_samples=100, cluster_std=2, random_state=100)

# %% [markdown]
# {{ heading }}
#
# k-means must be told $k$. The *elbow method* tries several values and plots inertia against $k$.
# If the inertias for $k = 1, \dots, 7$ were 900, 700, 500, 300, 100, 90, 82, the curve would bend at
# $k = 5$, the last value that brings a large gain.
#
# Fit `KMeans` to the blobs for $k = 1, \dots, 10$. Keep the ten inertias, in that order, in a list
# called `blobs_inertias`. Then plot them, with $k$ on the horizontal axis.

# %% question="blobs-elbow" points=6 title="The blobs' elbow curve"
...

print("inertias:", blobs_inertias)

# %% [markdown]
# {{ heading }}

# %% question="blobs-elbow-reading" points=3 title="Read the blobs' curve"
# Is the bend "sharp", "gradual" or "absent"?
blobs_bend = ...

# After which k does another cluster gain little? Give one number.
blobs_k = ...

# %% [markdown]
# {{ heading }}
#
# In two or three sentences: why look for a bend, and not simply take the $k$ with the least inertia?

# %% [markdown] question="blobs-elbow-why" points=2 title="Why a bend?"
# ...

# %% [markdown]
# ## Part C. Real data: the irises
#
# The iris data hold four measurements, in centimetres, of 150 flowers: 50 each of *setosa*,
# *versicolor* and *virginica*. We hide the species from the algorithms, and see how much they
# recover. All four columns share one unit, so **use `X` as it is, without scaling**.

# %%
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

X = load_iris().data

# %% [markdown]
# {{ heading }}
#
# Fit `KMeans` with three clusters to all four columns. Call the fitted model `iris_model`, and its
# centroids, of shape (3, 4), `iris_centroids`.

# %% question="iris-kmeans" points=4 title="k-means on iris"
...

print(iris_centroids)

# %% [markdown] needs="iris-kmeans"
# How much of the species did k-means recover? This table counts the flowers of each species in
# each cluster of your model. A perfect recovery would put each row in a column of its own.

# %% tryout=true needs="iris-kmeans"
import pandas as pd
from labkit import try_out
from sklearn.datasets import load_iris


def species_by_cluster():
    iris = load_iris()
    species, clusters = iris.target_names[iris.target], iris_model.predict(iris.data)
    print(pd.crosstab(species, clusters, rownames=["species"], colnames=["cluster"]))


try_out(species_by_cluster)

# %%
import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

X, features = load_iris().data, load_iris().feature_names

# %% [markdown]
# {{ heading }}
#
# We cannot see four dimensions, but we can look from several sides. Draw scatter plots of **at least
# two different pairs** of features, and colour the flowers by their k-means cluster (three clusters,
# fitted to all four columns), not by species. Reuse `iris_model`, or fit again.

# %% question="iris-scatter" points=4 title="Scatter the clusters"
...

# %%
import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

X, features = load_iris().data, load_iris().feature_names

# %% [markdown]
# {{ heading }}
#
# Four features make six pairs. Draw **one figure** with a panel for every pair, coloured by k-means
# cluster as before. A full 4 by 4 grid is fine too. Notice which pairs keep the clusters apart.

# %% question="iris-grid" points=3 title="Every pair at once"
...

# %%
import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

X = load_iris().data

# %% [markdown]
# {{ heading }}
#
# We asked for three clusters because we know of three species. Now ask the data alone. Keep
# the inertias of `KMeans` on iris for $k = 1, \dots, 10$ in a list called `iris_inertias`, and plot
# them with $k$ on the horizontal axis.

# %% question="iris-elbow" points=4 title="The iris elbow curve"
...

print("inertias:", iris_inertias)

# %% [markdown]
# {{ heading }}
#
# How far does the curve alone support three clusters?
#
# - `"strong"`: it bends at 3, and no other choice is reasonable.
# - `"weak"`: 3 is a reasonable choice, but another is about as good, or better.
# - `"none"`: a third cluster gains next to nothing.

# %% question="iris-elbow-reading" points=3 title="Read the iris curve"
# Where would you put the elbow? Give one number.
iris_k = ...

# "strong", "weak" or "none"
support_for_three = ...

# %% [markdown]
# {{ heading }}
#
# In two to four sentences, justify your choice of strong, weak or none from the curve. What is it
# about these flowers that gives the curve its shape?

# %% [markdown] question="iris-elbow-why" points=3 title="Clusters and species"
# ...

# %% [markdown]
# ## Part D. Hierarchical clustering
#
# *Agglomerative* clustering needs no $k$ in advance. It starts with every point alone, and merges
# the two closest clusters until one is left. The *linkage* says what "closest" means:
#
# | Linkage | Distance between two clusters | Between {0, 6} and {4, 10} |
# |---|---|---|
# | single | the least distance from a point of one to a point of the other | 2 |
# | complete | the greatest such distance | 10 |
# | average | the mean of all such distances | 5 |
# | centroid | the distance between the two means | 4 |
#
# A *dendrogram* draws each merge as a bracket at the height of its distance. A horizontal line that
# crosses three branches cuts the data into three clusters. Judge such a cut first by the sizes of its
# clusters: a handful of stray points is not a group. Between cuts that pass that test, prefer the one
# whose line can slide further without crossing a bracket.

# %%
import matplotlib.pyplot as plt
import numpy as np
from scipy.cluster.hierarchy import dendrogram, fcluster, linkage
from sklearn.datasets import load_iris

X = load_iris().data
methods = ["single", "average", "complete", "centroid"]

# %% [markdown]
# {{ heading }}
#
# Use SciPy's `linkage` to cluster the irises by Euclidean distance under each of the four `methods`.
# Keep the results in a dictionary called `trees`, from the method's name to its linkage matrix, of
# shape (149, 4). Then draw each with `dendrogram`, in a figure or subplot of its own. Titles are
# optional, but must name the right method. (`no_labels=True` spares you 150 unreadable labels.)

# %% question="dendrograms" points=5 title="Four dendrograms"
...

# %% [markdown]
# {{ heading }}
#
# Cut each tree into three clusters, by eye or with `fcluster` and `criterion="maxclust"`. A method
# *suits* three clusters if you would be content to report each of the three as a kind of iris.

# %% question="linkage" points=3 title="Choose a linkage"
# A list of methods that suit three clusters. One is enough, and an unsuitable one spoils the list.
suitable_linkages = ...

# The one method that suits three clusters least
worst_linkage = ...

# The number of flowers in the smallest of that method's three clusters
smallest_cluster = ...

# %% [markdown]
# {{ heading }}
#
# In two to four sentences: what in the dendrograms supports your choice, and why does the worst
# linkage behave as it does?

# %% [markdown] question="linkage-why" points=3 title="Why that linkage?"
# ...

# %% [markdown]
# ## Part E. Gaussian mixtures
#
# k-means gives each point wholly to one cluster, and favours round clusters of like size. A
# *Gaussian mixture* models the data's density as
#
# $$p(x) = \sum_{j} \pi_j \, \mathcal{N}(x \mid \mu_j, \Sigma_j),$$
#
# where each *component* has a weight $\pi_j$, a mean $\mu_j$ and a covariance matrix $\Sigma_j$. It is
# fitted by expectation-maximisation, a soft form of Lloyd's algorithm. If the terms of the sum at
# some point are 0.03 and 0.01, that point belongs three quarters to the first component and one
# quarter to the second, and it counts towards their means in those proportions.

# %%
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

X = load_iris().data

# %% [markdown]
# {{ heading }}
#
# Fit a `GaussianMixture` with three components and full covariances (the default) to all four
# columns. As with k-means, `n_init` and `random_state` guard against a poor start. Call the fitted
# model `mixture`. Put its means, of shape (3, 4), in `mixture_means`, and its covariances, of shape
# (3, 4, 4), in `mixture_covariances`.

# %% question="gmm" points=4 title="Fit a mixture"
...

print(mixture_means)
print(mixture_covariances)

# %% [markdown]
# {{ heading }}
#
# Compare the mixture's means with the centroids of k-means on iris, with three clusters. The two
# models number their groups differently, so first pair each mean with the centroid nearest to it.
# You may type the answers or compute them.

# %% question="gmm-means" points=2 title="Means and centroids"
# How many of the three means equal their centroid, to within 0.01 cm in every feature?
matching_means = ...

# The largest difference in any one feature between a mean and its centroid, in cm, to two decimals
largest_difference = ...

# %% [markdown]
# {{ heading }}
#
# In two or three sentences, explain what you found from the way that each method computes a mean.

# %% [markdown] question="gmm-means-why" points=2 title="Why do they differ?"
# ...

# %% [markdown]
# {{ heading }}
#
# Look at the mixture's `weights_`. What does a component's weight tell you?
#
# - `"spread"`: how widely its flowers are scattered round its mean.
# - `"importance"`: how much one feature matters in telling it from the others.
# - `"share"`: the chance that a flower picked at random comes from it.
# - `"accuracy"`: the chance that a flower given to it was given rightly.

# %% question="gmm-weights" points=2 title="The weights"
# "spread", "importance", "share" or "accuracy"
weight_meaning = ...

# The largest of the three weights, to three decimals
largest_weight = ...

# %%
import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

X, features = load_iris().data, load_iris().feature_names

# %% [markdown]
# {{ heading }}
#
# Draw scatter plots of **at least two different pairs** of features, and colour each flower by its
# most probable component. Reuse `mixture`, or fit again. Then look beside your k-means plots for
# the flowers that changed sides.

# %% question="gmm-scatter" points=3 title="Scatter the components"
...

# %% [markdown]
# ## Before you hand in
#
# Save, restart the kernel and run every cell. Read the summary below, save again, and hand in this
# notebook.

# %% tryout=true
check()
