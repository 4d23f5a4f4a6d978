# %% [markdown] edits=true
# # Validation: telling a good clustering from a bad one
#
# A clustering method always returns clusters, even from noise, and it never says how far to trust
# them. In this worksheet you build the tools that do: a start that seldom goes wrong, a score that
# needs no labels, a score that uses them, and a method that can say "this point belongs nowhere".
# You see where a score misleads, and then put the tools to work on 178 wines.
#
# {{ points }}
#
# **How to work**
#
# - Replace each `...` and each `raise NotImplementedError()` with your answer. Keep the names that
#   are given. You may add cells, imports and helper functions.
# - Run the `check` cell under an answer as often as you like. It names what is wrong with a function.
#   For a number, work by hand or most plots it checks only the form; the answer is marked after you
#   hand in.
# - Each question is marked on its own, so if you are stuck, move on.
# - Cluster numbers are arbitrary, and an unlucky random start never costs a mark.
# - Plots are marked on what they show. Use matplotlib, seaborn or pandas.
# - Every distance is Euclidean.
#
# **In the four functions that you write, do the work yourself**, with NumPy, pandas or plain Python.
# Routines for distances and neighbours, such as `cdist`, are allowed. The clustering routines and
# clustering scores of scikit-learn and SciPy are not. The arguments are NumPy arrays, and you may
# return arrays or lists, unrounded. Your functions must work for any number of rows and columns, and
# must leave their arguments unchanged. They are marked on small data, so speed does not matter. In all
# the other questions, use any library you like.

# %%
from labkit import check

# %% [markdown]
# {{ heading }}
#
# Several questions are about numbers and data of your own, which are drawn from your id. Type the
# username that you hand in under, in quotes, as in `"ab1234"`. Letter case and spaces do not matter.
# **Do this first**: if you change the id, your numbers change too.

# %% question="student-id" points=0 title="Your id"
student_id = ...

# %% [markdown]
# ## Part A. A better start
#
# The first reason to doubt a k-means clustering is that it may be an accident of its start. Start from
# $k$ rows picked at random, and two of them often land in one group, while some other group gets none.
# Lloyd's algorithm often cannot repair that. *k-means++* spreads the start out:
#
# 1. Pick one row of the data, each with the same chance. It is the first centre.
# 2. For each row $x$, let $D(x)$ be its distance to the **nearest** of the centres so far.
# 3. Pick one row as the next centre, with the chance below. Go back to step 2 until there are $k$.
#
# $$P(x) = \frac{D(x)^2}{\sum_{x'} D(x')^2}$$
#
# Take the points 0, 1, 7 and 10, and suppose that 0 and 10 are centres already. Then $D$ is 0, 1, 3
# and 0, so the third centre is 1 with chance 0.1, or 7 with chance 0.9. A centre is never picked again.
#
# Why not always take the farthest row? That would chase every outlier. With these chances a whole
# group that has no centre outweighs a lone point, and the expected inertia of the start is within a
# factor of $8 (\ln k + 2)$ of the least possible, whatever the data.

# %%
from labkit import own_id
from labkit.lab.validation_data import six_points_for

points = six_points_for(own_id())
points.T

# %% [markdown]
# {{ heading }}
#
# These are your six points. A and B are the centres so far. With pencil and paper, find the chance of
# each of C, D, E and F to be the third. Put the four, in that order and to three decimals, in a list
# called `chances`. You may leave them as fractions, such as `9 / 50`.

# %% question="plus-plus-by-hand" points=4 title="The next centre"
...

print(chances)

# %%
import numpy as np
from scipy.spatial.distance import cdist

# %% [markdown]
# {{ heading }}
#
# Carry out the three steps above, just as they stand. `np.random.choice(n, p=chances)` draws a row
# number with given chances, and any other source of randomness will do too. **Do not set a seed inside
# the function**, even as a default argument: each call must make fresh draws.
#
# No one result is the right one, so your function is called many times, and is marked on **how often
# it gives each result**. A right function fails that test less than once in a million times. Also
# marked: any `k` from 1 up, and data of integers. Rows may be repeated, and each copy
# counts, but at least `k` of them differ.


# %% question="plus-plus" points=11 title="k-means++"
def kmeans_plus_plus(k, X):
    """X has shape (n, d). Return k rows of X (not their numbers), in any order: shape (k, d)."""
    ...


# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

middles = [[0, 0], [8, 0], [0, 8], [30, 0], [30, 8], [20, 25]]
X, _ = make_blobs(120, centers=middles, cluster_std=0.5, random_state=0)

# %% [markdown] needs="plus-plus"
# `X` now holds six tight groups. Here are your starts beside random ones. Run the cell a few times. A
# random start puts a cross in every group about once in 60 tries, and yours should nine times in ten.

# %% tryout=true needs="plus-plus"
from labkit import try_out


def show_starts():
    starts = {"At random": np.random.permutation(X)[:6], "Your k-means++": kmeans_plus_plus(6, X)}
    _, axes = plt.subplots(1, 2, figsize=(9, 3.5))
    for ax, (title, start) in zip(axes, starts.items(), strict=True):
        ax.scatter(*X.T, color="silver")
        ax.scatter(*np.transpose(start), color="red", marker="x", s=90)
        ax.set(title=title, aspect="equal")


try_out(show_starts)

# %% [markdown]
# {{ heading }}
#
# Does k-means++ pay? Fit scikit-learn's `KMeans` to `X`, with six clusters, 25 times with `init="random"`
# and 25 times with `init="k-means++"`. Make a new `KMeans` for each fit, and keep the fitted models in two
# lists, `random_fits` and `plus_fits`. Give each fit **one start** (`n_init=1`). Leave out `random_state`,
# or give each fit in a list a different one.
#
# In the printout, the fits with the least inertia are the ones that found all six groups.

# %% question="starts-compared" points=3 title="Two starts compared"
...

print("At random:", np.sort([fit.inertia_ for fit in random_fits]).round())
print("k-means++:", np.sort([fit.inertia_ for fit in plus_fits]).round())

# %% [markdown]
# ## Part B. Without labels: the silhouette
#
# Inertia can compare two runs with the same $k$, but it goes on falling as $k$ grows, and it says nothing
# about any one point. The *silhouette* asks of each point: are you closer to your own cluster than to
# the next best?
#
# - $a$ is the point's mean distance to the **other** points of its own cluster.
# - For each other cluster, take the point's mean distance to that cluster's points. $b$ is the
#   **least** of these means.
#
# $$s = \frac{b - a}{\max(a, b)}$$
#
# So $s$ is near 1 deep inside a cluster, near 0 on a border, and negative for a point that would be
# better off next door. A point that is alone in its cluster has no $a$, and scores 0.
#
# Take the clusters {0, 2, 4}, {7, 9} and {20}. For the point 4, $a = (4 + 2) / 2 = 3$. Its mean
# distances to the other clusters are 4 and 16, so $b = 4$ and $s = 0.25$.

# %%
from labkit import own_id
from labkit.lab.validation_data import clustered_line_for

line = clustered_line_for(own_id())
line.T

# %% [markdown]
# {{ heading }}
#
# Your nine points lie on a line, in three clusters. With pencil and paper, find $a$, $b$ and $s$ for
# the point **P**. Call them `a_of_p`, `b_of_p` and `s_of_p`, and give each to two decimals or more.

# %% question="silhouette-by-hand" points=6 title="One silhouette"
...

print(a_of_p, b_of_p, s_of_p)

# %%
import numpy as np
from scipy.spatial.distance import cdist

# %% [markdown]
# {{ heading }}
#
# Return every point's silhouette, in the order of the rows. There are at least two clusters. Marked:
# the values; a point that is alone; repeated rows and data of integers; and labels that are any
# integers, such as -1, 3 and 7, each of which names an ordinary cluster.


# %% question="silhouette" points=10 title="Silhouettes"
def silhouettes(X, labels):
    """X has shape (n, d), and labels has shape (n,). Return n numbers."""
    ...


# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import silhouette_samples

X = load_iris().data
labels = KMeans(3, init=X[::50], n_init=1).fit_predict(X)

# %% [markdown]
# {{ heading }}
#
# The mean silhouette of these three clusters of irises is 0.55, but a mean hides which clusters are
# sound. Get the silhouettes of `X` and `labels` from scikit-learn's `silhouette_samples`, and do not
# round them. Draw the *silhouette plot*: a bar for each flower, as long as its
# silhouette, with each cluster's bars together and in order of length. The bars may lie or stand, and a
# filled area will do as well.
#
# You should see one broad block, the setosas, and two wedges that taper to nothing. Those two clusters
# touch.

# %% question="silhouette-plot" points=4 title="The silhouette plot"
...

# %%
import matplotlib.pyplot as plt
from labkit import own_id
from labkit.lab.validation_data import hidden_groups_for
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score

X = hidden_groups_for(own_id())
X.shape

# %% [markdown]
# {{ heading }}
#
# `X` now holds data of your own, in six dimensions, where you cannot just look. How many groups are
# there? Cluster it by *Ward's method*, which starts with every point alone and always makes the merge
# that adds least to the inertia. It has no random start, and is what `AgglomerativeClustering(k)` does.
#
# For $k = 2, \dots, 8$, cluster `X` as it is, and find the mean silhouette (`silhouette_score`). Plot
# that against $k$, and put the $k$ that scores best in `best_k`.

# %% question="choose-k" points=5 title="How many groups?"
...

print(best_k)

# %% [markdown]
# ## Part C. With labels: the adjusted Rand index
#
# Sometimes there is a second labelling to compare with: the true classes, or another run's clusters. We
# cannot count the labels that match, since cluster numbers are arbitrary. But we can count **pairs** of
# objects, since "these two are together" means the same under any names.
#
# Cross-tabulate the two labellings of $n$ objects. A group of $m$ objects holds
# $\binom{m}{2} = m (m - 1) / 2$ pairs. Add that up over
#
# - the cells, to get $T$: the pairs that are together in both labellings;
# - the row totals, to get $A$: the pairs that are together in the first;
# - the column totals, to get $B$: the pairs that are together in the second.
#
# Even unrelated labellings share some pairs. If one were shuffled, we would expect $E$ of them. The
# *adjusted Rand index* measures how far $T$ gets from there towards full agreement:
#
# $$E = \frac{A \, B}{\binom{n}{2}}, \qquad \text{ARI} = \frac{T - E}{\tfrac{1}{2} (A + B) - E}.$$
#
# It is 1 for the same clusters, near 0 for unrelated ones, and can be negative. For the labellings
# `[0, 0, 0, 1, 1, 1]` and `[5, 5, 8, 8, 8, 8]`:
#
# | | 5 | 8 | total |
# |---|---|---|---|
# | **0** | 2 | 1 | 3 |
# | **1** | 0 | 3 | 3 |
# | **total** | 2 | 4 | 6 |
#
# Here $T = 1 + 0 + 0 + 3 = 4$, $A = 3 + 3 = 6$ and $B = 1 + 6 = 7$. So $E = 42 / 15 = 2.8$, and the ARI
# is $1.2 / 3.7 = 0.324$.

# %%
from labkit import own_id
from labkit.lab.validation_data import cross_table_for

table = cross_table_for(own_id())
table

# %% [markdown]
# {{ heading }}
#
# With pencil and paper, and from your own table, find $T$, $A$ (for the rows) and $B$ (for the columns).
# Put them in a list called `pair_counts`, in that order. Put the ARI, to three decimals, in `table_ari`.

# %% question="rand-by-hand" points=4 title="Counting pairs"
...

print(pair_counts, table_ari)

# %%
import numpy as np
import pandas as pd

# %% [markdown]
# {{ heading }}
#
# Return the ARI of two labellings. You may make the table with `pd.crosstab`, or do without one. Marked:
# the value; labellings with different numbers of clusters; and labels that are any integers, even
# negative ones. You need not handle the formula's one gap, $0 / 0$, which comes only when both
# labellings put everything together, or both put everything apart.


# %% question="rand" points=8 title="The adjusted Rand index"
def adjusted_rand(a, b):
    """a and b have shape (n,). Return one number."""
    ...


# %%
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

X, species = load_iris(return_X_y=True)
by_kmeans = KMeans(3, init=X[::50], n_init=1).fit_predict(X)
by_mixture = GaussianMixture(3, random_state=0).fit_predict(X)

# %% [markdown]
# {{ heading }}
#
# `by_kmeans` and `by_mixture` are two clusterings of the irises, and neither has seen the `species`. Put
# the cross-tabulation of `by_kmeans` against `species`, without totals, in `kmeans_table`. It shows
# **where** they disagree. Then put each clustering's ARI with the species in `kmeans_ari` and
# `mixture_ari`. scikit-learn calls it `adjusted_rand_score`.

# %% question="species-table" points=3 title="Clusters and species"
...

print(kmeans_ari, mixture_ari)
kmeans_table

# %% [markdown]
# ## Part D. Clusters by density
#
# k-means must be told $k$, prefers round clusters, and puts every outlier in one of them. *DBSCAN* takes
# a cluster to be a crowded region, of any shape. It needs a radius, `eps`, and a count, `min_samples`.
#
# - A point's *neighbours* are all the points at a distance of **at most** `eps`, **itself included**.
# - A *core* point has **at least** `min_samples` neighbours. Core points that are neighbours are in the
#   same cluster, and so are all those that are linked by a chain of such steps.
# - A *border* point is not core, but has a core neighbour. It joins that neighbour's cluster, and the
#   cluster spreads no further through it. If it has core neighbours in several clusters, **any one of
#   those is right**.
# - Every other point is *noise*, and gets the label -1.
#
# Here it is with `eps = 2` and `min_samples = 3`:
#
# | Point | 0 | 1 | 2 | 4 | 9 | 15 | 16 | 18 |
# |---|---|---|---|---|---|---|---|---|
# | Neighbours | 3 | 3 | 4 | 2 | 1 | 2 | 3 | 2 |
# | Kind | core | core | core | border | noise | border | core | border |
# | Label | 0 | 0 | 0 | 0 | -1 | 1 | 1 | 1 |

# %%
from labkit import own_id
from labkit.lab.validation_data import crowded_line_for

positions = crowded_line_for(own_id())
print(positions)

# %% [markdown]
# {{ heading }}
#
# With pencil and paper, run DBSCAN on your twelve points, with **`eps = 3` and `min_samples = 4`**. List
# the core points, by the numbers printed above, in `core_points`. List all twelve labels, from left to right, in
# `line_labels`. For the example above, they would be `[0, 1, 2, 16]` and `[0, 0, 0, 0, -1, 1, 1, 1]`.

# %% question="dbscan-by-hand" points=4 title="Core, border and noise"
...

print(core_points, line_labels)

# %%
import numpy as np
from scipy.spatial.distance import cdist

# %% [markdown]
# {{ heading }}
#
# One way is to find the core points first. Then take a core point that has no label yet, give it a new
# one, and put it on a waiting list. Until the list is empty, take a point off it, pass the label to its
# neighbours that have none, and add the core ones among those to the list. Then start the next cluster.
#
# Marked: the clusters and the noise; a border point between two clusters; distances of exactly `eps`;
# and repeated rows, `min_samples = 1`, or nothing but noise.


# %% question="dbscan" points=12 title="DBSCAN"
def dbscan(X, eps, min_samples):
    """X has shape (n, d). Return n labels: -1 for noise, and 0, 1, 2, ... for the clusters."""
    ...


# %% [markdown] needs="dbscan"
# Now the payoff. Here is your own DBSCAN on two rings, which no $k$ would let k-means find.

# %% tryout=true needs="dbscan"
import matplotlib.pyplot as plt
from labkit import try_out
from sklearn.datasets import make_circles


def show_rings():
    rings, _ = make_circles(240, factor=0.4, noise=0.04, random_state=0)
    rings = np.vstack([rings, [[0, 0], [1.2, 1.1], [-1.3, 0.9], [1.1, -1.2]]])
    found = np.array(dbscan(rings, 0.2, 4))
    plt.scatter(*rings[found != -1].T, c=found[found != -1], cmap="coolwarm")
    plt.scatter(*rings[found == -1].T, color="black", marker="x")
    plt.gca().set(aspect="equal", title="Your clusters, with noise as crosses")


try_out(show_rings)

# %%
import matplotlib.pyplot as plt
import numpy as np
from labkit import own_id
from labkit.lab.validation_data import bands_for
from scipy.spatial.distance import cdist

X = bands_for(own_id())

# %% [markdown]
# {{ heading }}
#
# DBSCAN has swapped the choice of $k$ for a choice of `eps`, and the data can help with that. With
# `min_samples = 5`, a point is core once `eps` reaches its *5-distance*: the distance to its fifth
# nearest point, **counting itself as the first**. Among 0, 1, 3, 6, 10 and 15, the 5-distance of 3 is 7.
# Points in a crowd have small 5-distances, and strays have large ones.
#
# `X` now holds points of your own, on a scale that differs from student to student. Plot all their
# 5-distances, sorted by size and unrounded. This is the *k-distance plot*. It runs low, and then bends
# sharply at a *knee*. Read off a distance at the knee, above the crowd's and below the strays', and call
# it `chosen_eps`. Any such distance is right.

# %% question="choose-eps" points=6 title="Choosing eps"
...

print(chosen_eps)

# %% tryout=true needs="choose-eps"
from labkit import try_out
from sklearn.cluster import DBSCAN


def show_bands():
    found = DBSCAN(eps=chosen_eps, min_samples=5).fit_predict(X)
    plt.scatter(*X[found != -1].T, c=found[found != -1], cmap="brg")
    plt.scatter(*X[found == -1].T, color="black", marker="x")
    plt.gca().set(aspect="equal", title="DBSCAN with your eps, and noise as crosses")


try_out(show_bands)

# %% [markdown]
# ## Part E. When an index misleads
#
# You now have a score for when there are no labels. Before you rely on it, try it where the truth is
# known.

# %%
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score, silhouette_score

X, truth = make_moons(300, noise=0.06, random_state=1)

# %% tryout=true
import matplotlib.pyplot as plt

plt.scatter(*X.T, c=truth, cmap="coolwarm")
plt.gca().set(aspect="equal", title="The truth: two half-moons")
plt.show()

# %% [markdown]
# {{ heading }}
#
# Cluster `X` with scikit-learn, by k-means with two clusters and by DBSCAN with `eps=0.2` and
# `min_samples=5`. Put their two mean silhouettes in a list, `moon_silhouettes`, and their two ARIs with
# the `truth` in another, `moon_aris`. In each list, **k-means comes first**.

# %% question="moons" points=2 title="Two scores, two winners"
...

print(moon_silhouettes, moon_aris)

# %% [markdown]
# {{ heading }}
#
# In three or four sentences: which method does each score prefer, and what is it about the silhouette
# that makes them disagree? What follows for real data, where there is no truth to consult?

# %% [markdown] question="moons-why" points=3 title="Why do they disagree?"
# ...

# %% [markdown]
# ## Part F. A real decision
#
# A laboratory has measured 13 things about each of 178 Italian wines, from alcohol to proline. A merchant
# wants them sorted into a few styles. The wines come from three cultivars of grape, which we keep aside
# to see how well we did. (The data come with scikit-learn, from the UCI Machine Learning Repository.)
#
# Proline runs past a thousand, while hue stays near 1. So beside the raw `wines` you have `scaled`, in
# which every column has mean 0 and standard deviation 1.

# %%
from scipy.stats import zscore
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

wines, cultivars = load_wine(return_X_y=True)
scaled = zscore(wines)

# %% [markdown]
# {{ heading }}
#
# Find three clusters in three ways, and keep the 178 labels of each: k-means on `wines` in `raw_labels`,
# k-means on `scaled` in `scaled_labels`, and Ward's method on `scaled` in `ward_labels`. Then see from
# the printed ARIs which matters more here, the method or the scaling. You need not write that down.

# %% question="wine-scaling" points=3 title="Scaling and method"
...

print("ARI of k-means, raw:   ", adjusted_rand_score(cultivars, raw_labels))
print("ARI of k-means, scaled:", adjusted_rand_score(cultivars, scaled_labels))
print("ARI of Ward, scaled:   ", adjusted_rand_score(cultivars, ward_labels))
print("Those last two with each other:", adjusted_rand_score(scaled_labels, ward_labels))

# %%
import matplotlib.pyplot as plt
from scipy.stats import zscore
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA

scaled = zscore(load_wine().data)

# %% [markdown]
# {{ heading }}
#
# No score replaces a look. *Principal component analysis* finds the directions in which the data vary
# most, and `PCA(2).fit_transform` gives each row's place along the first two. Draw a scatter plot of
# those two components of `scaled`. Colour it by the three clusters that Ward's method finds in **all 13
# columns** of `scaled`.

# %% question="wine-picture" points=3 title="A picture of 13 dimensions"
...

# %%
import numpy as np
from labkit import own_id
from labkit.lab.validation_data import subsamples_for
from scipy.stats import zscore
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

scaled = zscore(load_wine().data)
subsamples = subsamples_for(own_id())
subsamples.shape

# %% [markdown]
# {{ heading }}
#
# Real clusters should not depend on just which wines were sent to the laboratory. This test needs no
# labels, and assumes no shape. Each of the six rows of `subsamples` is your own random choice of 140 row
# numbers. To measure the *stability* of $k$ clusters:
#
# 1. Cluster all of `scaled` into $k$ clusters, by Ward's method.
# 2. For each row of `subsamples`, cluster just those 140 rows of `scaled` in the same way, without
#    scaling them again. Take the ARI between their new labels and the labels that they got in step 1.
# 3. Take the mean of the six ARIs.
#
# Put the stabilities of $k = 2$, 3 and 4, in that order and unrounded, in a list called `stabilities`.

# %% question="stability" points=5 title="Would the clusters survive?"
...

print(stabilities)

# %% [markdown]
# {{ heading }}
#
# The merchant knows nothing of cultivars, so leave them out of your argument. In four to six sentences,
# recommend a clustering: the scaling, the method and the number of styles. Give two pieces of evidence
# from your own results, and one reason for caution.

# %% [markdown] question="recommendation" points=4 title="Your recommendation"
# ...

# %% [markdown]
# ## Before you hand in
#
# Save, restart the kernel and run every cell. Read the summary below, save again, and hand in this
# notebook.

# %% tryout=true
check()
