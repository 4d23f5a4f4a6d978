# %% [markdown] edits=true
# # Hierarchical clustering: trees, by hand and on real data
#
# k-means gives one answer to a question that you must first pose: how many groups? Hierarchical
# methods give a whole family of answers at once, as a tree. In this worksheet you see why that is
# worth having, build trees by hand and from scratch, and use them to sort breakfast cereals.
#
# {{ points }}
#
# **How to work**
#
# - Replace each `...` and each `raise NotImplementedError()` with your answer. Keep the names that
#   are given. You may add cells, imports and helper functions.
# - Run the `check` cell under an answer as often as you like. It names what is wrong with code and
#   plots. For a choice, a number or work by hand it checks only the form; the answer is marked after
#   you hand in.
# - Each question is marked on its own, so if you are stuck, move on.
# - Cluster numbers are arbitrary, and ties may be broken in any way.

# %%
from labkit import check

# %% [markdown]
# ## Part A. Where k-means fails
#
# Lloyd's algorithm gives each point to its nearest centroid, moves each centroid to the mean of its
# points, and repeats. It only ever goes downhill in inertia, so it stays in whichever valley it starts
# in. On the four corners of a long, thin rectangle, centroids that start at the middles of the two
# long sides never move, though the two short sides would be far better clusters.

# %%
import matplotlib.pyplot as plt
import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

X, _ = make_blobs(90, centers=[[0, 0], [9, 0], [15, 0]], cluster_std=0.7, random_state=1)

# %% tryout=true
plt.scatter(*X.T, color="grey")
plt.gca().set(aspect="equal", title="Three groups that nobody could miss")
plt.show()

# %% [markdown]
# {{ heading }}
#
# Choose three different starting centroids from which k-means **fails** to find
# these three groups. You can try them with `KMeans(n_clusters=3, init=poor_start)`.

# %% question="poor-start" points=4 title="A poor start"
# Three points, as [[x, y], [x, y], [x, y]]
poor_start = ...

# %%
import matplotlib.pyplot as plt
from sklearn.cluster import KMeans
from sklearn.datasets import make_moons

X, _ = make_moons(200, noise=0.05, random_state=1)

# %% [markdown]
# {{ heading }}
#
# `X` now holds two interlocking half-moons. Fit k-means with two clusters, and
# draw a scatter plot of the points, coloured by the cluster that k-means gives them.

# %% question="moons" points=4 title="Two moons"
...

# %% [markdown]
# {{ heading }}
#
# List the names of the true statements. In the marking, each false statement that you list costs as
# much as a true one earns. (A region is *convex* if it holds the straight line between any two of its
# points.)
#
# | Name | k-means... |
# |:--|:--|
# | `"optimal"` | is sure to find the least inertia |
# | `"settles"` | is sure to stop after finitely many rounds |
# | `"quick"` | is sure to stop within ten rounds, whatever the data |
# | `"convex"` | divides space into convex regions |
# | `"robust"` | is hardly affected by an outlier |
# | `"needs_k"` | must be told the number of clusters |
#
# | Name | Agglomerative clustering, which merges the two closest clusters again and again... |
# |:--|:--|
# | `"nested"` | gives clusters that each lie inside one cluster of any coarser cut |
# | `"random"` | depends on a random start |
# | `"cheap"` | needs less memory than k-means on large data |
# | `"distances"` | can work from a table of distances alone, with no coordinates |
# | `"unitless"` | gives the same tree whatever units the columns are in |
# | `"final"` | never undoes a merge |

# %% question="strengths" points=4 title="Strengths and limits"
true_of_kmeans = ...

true_of_trees = ...

# %% [markdown]
# {{ heading }}
#
# In two or three sentences: would more random starts let k-means find the moons? Why might merging
# near neighbours do better?

# %% [markdown] question="kmeans-why" points=2 title="More starts?"
# ...

# %% [markdown]
# ## Part B. Trees by hand
#
# Start with every object alone, and merge the two closest clusters until one is left. The distance at
# which a merge happens is its *height*. The *linkage* defines the distance between clusters $A$ and $B$:
#
# $$d_\text{single} = \min_{a \in A,\, b \in B} d(a, b), \qquad
# d_\text{complete} = \max_{a \in A,\, b \in B} d(a, b), \qquad
# d_\text{average} = \frac{1}{|A|\,|B|} \sum_{a \in A} \sum_{b \in B} d(a, b).$$
#
# Suppose $d(P,Q) = 2$, $d(P,R) = 5$ and $d(Q,R) = 8$. P and Q merge first, at height 2. Then R joins at
# 5 under single linkage, at 8 under complete and at 6.5 under average. Write down **the cluster that
# each merge makes, and its height**. For average linkage here, that is `[("PQ", 2), ("PQR", 6.5)]`.

# %%
from labkit import own_distances, show_own_tree

# %% [markdown]
# {{ heading }}
#
# Everyone gets different numbers in this part, drawn from their id. Type the username that you
# hand in under, in quotes, as in `"ab1234"`. Letter case and spaces do not matter. Each question below
# then shows the distances between your five objects, A to E. If you change the id, they change too.

# %% question="student-id" points=0 title="Your id"
student_id = ...

# %%
D = own_distances()
D

# %% [markdown]
# {{ heading }}
#
# With pencil and paper, cluster your five objects by **single** linkage. Give the four merges, in
# order, as a list called `single_merges`.

# %% question="single-by-hand" points=4 title="Single linkage"
...

print(single_merges)

# %%
D = own_distances()
D

# %% [markdown]
# {{ heading }}
#
# The same five objects, by **complete** linkage. Call the list `complete_merges`.

# %% question="complete-by-hand" points=4 title="Complete linkage"
...

print(complete_merges)

# %%
D = own_distances()
D

# %% [markdown]
# {{ heading }}
#
# Once more, by **average** linkage, with heights to two decimals. Call the list `average_merges`.

# %% question="average-by-hand" points=5 title="Average linkage"
...

print(average_merges)

# %% [markdown]
# {{ heading }}
#
# A *dendrogram* draws each merge as a bracket at its height. The next cell draws one for eight other
# objects. Cut it with a horizontal line at **height 4.5**, and write down the clusters, including any
# object that is alone, as a list called `groups`. For example: `["PQ", "R"]`.

# %% tryout=true
show_own_tree()

# %% question="read-a-tree" points=3 title="Read a dendrogram"
...

print(groups)

# %% [markdown]
# ## Part C. Trees from scratch
#
# In Parts C and D **do the work yourself**, with NumPy or plain Python. Distance functions such as
# `cdist` are allowed; the clustering routines of SciPy and scikit-learn are not. The arguments are
# NumPy arrays, and you may return arrays or lists. Your functions must work for any number of rows and
# columns, and must leave their arguments unchanged.
#
# When objects are points there is a fourth linkage, *centroid*: the distance between the clusters'
# means. Every distance here is Euclidean, and **not squared**.

# %%
import numpy as np
from scipy.spatial.distance import cdist

# %% [markdown]
# {{ heading }}
#
# `A` has shape (m, d) and `B` has shape (n, d). Each function returns one number, and is worth a quarter
# of the marks. The clusters may overlap. Between the clusters {0, 6} and {4, 10} on a line, the four give 2, 10, 5 and 4.


# %% question="cluster-distances" points=8 title="Four distances between clusters"
def single_distance(A, B):
    """The least distance from a point of A to a point of B."""
    ...


def complete_distance(A, B):
    """The greatest such distance."""
    ...


def average_distance(A, B):
    """The mean of all such distances."""
    ...


def centroid_distance(A, B):
    """The distance between the two means."""
    ...


# %% [markdown]
# {{ heading }}
#
# Return the tree in SciPy's form, a *linkage matrix*. The $n$ points are clusters $0, \dots, n - 1$.
# Row $i$ records merge $i$, which makes **cluster number $n + i$**: the numbers of the two clusters
# that merge (in either order), their distance, and how many points the new cluster has. For single
# linkage on the points 0, 1, 5 and 7:
#
# ```
# [[0, 1, 1, 2],    clusters 0 and 1 merge at height 1, to make cluster 4, of 2 points
#  [2, 3, 2, 2],    clusters 2 and 3 merge at height 2, to make cluster 5, of 2 points
#  [4, 5, 4, 4]]    clusters 4 and 5 merge at height 4, to make cluster 6, of 4 points
# ```
#
# Keep the rows in the order of merging: under centroid linkage a later merge can be lower than an
# earlier one. Marked: the heights under each of the four methods, the cluster numbers, the sizes, and
# data with ties, repeated points or integers. The marking uses small data sets, so speed does not
# matter, unless five points take over two seconds. You may call your functions from above, but then a
# mistake in them shows here too.


# %% question="agglomerative" points=15 title="Agglomerative clustering"
def agglomerative(X, method):
    """X has shape (n, d); method is "single", "complete", "average" or "centroid".

    Return a linkage matrix, of shape (n - 1, 4).
    """
    ...


# %% [markdown] needs="agglomerative"
# Now the payoff. Here is your own single linkage on the moons.

# %% tryout=true needs="agglomerative"
from labkit import cut_tree, try_out
from sklearn.datasets import make_moons

points, _ = make_moons(60, noise=0.03, random_state=1)
try_out(lambda: plt.scatter(*points.T, c=cut_tree(agglomerative(points, "single"), 2)))

# %% [markdown]
# ## Part D. From the top down
#
# *Divisive* clustering starts with one cluster and splits it. A cluster of $n$ objects can be split in
# $2^{n-1} - 1$ ways, too many to try, so the DIANA method lets a *splinter group* break away:
#
# 1. The object with the greatest mean distance to the others leaves, and founds the splinter group.
# 2. For each object that remains, take its mean distance to the **other** remaining objects, minus its
#    mean distance to the splinter group.
# 3. If the greatest of these is above zero, that one object moves over, and you go back to step 2.
#    Otherwise, or if only one object remains, stop.
#
# On the points 0, 1, 7 and 10, the founder is 10. Then 7 is at a mean of 6.5 from those that remain and
# 3 from the group, so it follows. For 0 and 1 the difference is negative, so the split is {7, 10} and
# {0, 1}.

# %%
import numpy as np
from labkit import split_by_poles

# %% [markdown]
# {{ heading }}
#
# Carry out those three steps. What is marked is the split, so either side of it will do.


# %% question="splinter" points=7 title="The splinter group"
def splinter(D):
    """D is a matrix of distances, of shape (n, n), with n >= 2.

    Return the row numbers of the splinter group, in any order.
    """
    ...


# %% [markdown]
# {{ heading }}
#
# Start with one cluster. Until there are `k`, take the cluster with the greatest *diameter* (the
# distance between its two farthest objects) and split it in two.
#
# The rule for splitting is passed in. `split` takes the distance matrix **of one cluster alone**, and
# returns the row numbers, **in that smaller matrix**, of one of the two parts. With `split=splinter`, your function
# is DIANA. It is marked with our `split_by_poles`, so it does not need the last question.


# %% question="divisive" points=8 title="Divisive clustering"
def divisive(D, k, split):
    """D has shape (n, n), and 1 <= k <= n. Return n labels, which make k clusters."""
    ...


# %% [markdown]
# ## Part E. Forty-three breakfast cereals
#
# From here on, use the libraries. The table gives the nutrition in one serving, in the units printed
# on US packets of 1993. (It is from the American Statistical Association's Graphics Exposition, by way
# of the `dmba` package; the choice of brands is Johnson and Wichern's.) Besides SciPy's `linkage`,
# `pdist` and `squareform`, you have three helpers:
#
# | Helper | Gives |
# |:--|:--|
# | `cut_tree(Z, k)` | a label for each row, from cutting tree `Z` into exactly `k` clusters |
# | `plot_tree(Z, k=None, labels=None)` | a dendrogram with labelled leaves and, given `k`, a box round each cluster |
# | `suggest_k(X, Z, min_k, max_k)` | a vote on `k` by 24 published indices, with `.best_k`, `.votes`, `.table` and `.plot()` |

# %%
import matplotlib.pyplot as plt
import numpy as np
from labkit import load_cereals, plot_tree
from scipy.cluster.hierarchy import dendrogram, linkage
from scipy.spatial.distance import pdist, squareform

cereals = load_cereals()
cereals.head()

# %% [markdown]
# {{ heading }}
#
# Use all eight columns as they are. Put the Euclidean distances between cereals in `cereal_distances`,
# of shape (43, 43), and the single-linkage matrix in `raw_tree`. Draw its dendrogram with the brands on
# the leaves. (Take care: `linkage` reads a square matrix as points, not as distances.)

# %% question="cereal-tree" points=5 title="A first tree"
...

# %%
import matplotlib.pyplot as plt
from labkit import load_cereals, plot_tree, suggest_k
from scipy.cluster.hierarchy import linkage

cereals = load_cereals()

# %% [markdown]
# {{ heading }}
#
# Where should the tree be cut? Each index scores a cut in its own way, by how tight or how far apart
# the clusters are, and they often disagree. So let them vote. (A few may abstain, and a tie goes to
# the smaller $k$.) Build the single-linkage tree of the
# unscaled data again, hold a vote over $k = 3, \dots, 6$, and call the winner `raw_k`. Look at the table and
# the plot of the vote. Then draw the dendrogram with a box round each of the `raw_k` clusters.

# %% question="cereal-vote" points=4 title="A vote on k"
...

print(raw_k)

# %% [markdown]
# {{ heading }}
#
# A squared distance is a sum with a term for each column, so a column counts in proportion to its
# variance. Which **two** columns all but decide the unscaled tree? (A wrong name cancels a right one.)

# %% question="dominant" points=2 title="What decided it?"
# A list of two column names
dominant_columns = ...

# %%
import numpy as np

# %% [markdown]
# {{ heading }}
#
# To give every nutrient an equal say, *standardise*: from each column subtract its mean, then divide by
# its standard deviation, with divisor $n$ or $n - 1$. The column 1, 2, 3 becomes $-1$, 0, 1 (with
# $n - 1$). Write it yourself, without `zscore` or scikit-learn. No column is constant.


# %% question="standardise" points=4 title="Standardise"
def standardise(X):
    """X is an array of shape (n, d). Return a new one of the same shape."""
    ...


# %%
from labkit import cut_tree, load_cereals, suggest_k
from scipy.cluster.hierarchy import linkage
from scipy.stats import zscore

cereals = load_cereals()
scaled = zscore(cereals.to_numpy())

# %% [markdown]
# {{ heading }}
#
# Build the single-linkage tree of `scaled`, hold a vote over $k = 3, \dots, 6$, and cut the tree at the
# winner. Put the 43 labels in `scaled_labels`. Then say what the clusters are like: `cluster_profiles`
# has a row for each cluster, with the mean of each nutrient **in its original units**. (`cereals` is
# a pandas table, so it has `groupby`.)

# %% question="profiles" points=5 title="Cut and profile"
...

cluster_profiles

# %% [markdown]
# {{ heading }}
#
# In three or four sentences, describe the clusters to a supermarket's buyer. How useful are they?

# %% [markdown] question="profiles-why" points=2 title="What are the clusters?"
# ...

# %%
import pandas as pd
from labkit import cut_tree, load_cereals, suggest_k
from scipy.cluster.hierarchy import linkage
from scipy.stats import zscore

scaled = zscore(load_cereals().to_numpy())
methods = ["single", "complete", "average", "centroid"]

# %% [markdown]
# {{ heading }}
#
# Repeat the vote on `scaled`, over $k = 3, \dots, 6$, for each of the four `methods`. Keep the winners in
# a dictionary called `voted_k`. Cut each tree at its own winner.
#
# A *cross-tabulation* counts the cereals in each pair of clusters from two clusterings. If they agree,
# every row and every column has just one count above zero. Put the cross-tabulation of single against
# complete linkage in `cross_table`. (`pd.crosstab` makes one.)

# %% question="linkages-compared" points=5 title="Four linkages compared"
...

cross_table

# %% [markdown]
# {{ heading }}
#
# Cross-tabulate single linkage against the other two as well, each cut at its own winner. Then hold the single-linkage vote on `scaled` once more, over the
# wider range $k = 2, \dots, 15$.

# %% question="agreement" points=2 title="How far do they agree?"
# Which gives the same clusters as single linkage: "complete", "average", "centroid" or "none"?
same_as_single = ...

# The winner over the wider range
wide_range_k = ...

# %% [markdown]
# {{ heading }}
#
# A colleague writes: "24 indices were consulted, so the number of clusters is objective." In two to
# four sentences, and from your own results, how much weight would you put on the vote?

# %% [markdown] question="vote-why" points=3 title="Can you trust the vote?"
# ...

# %% [markdown]
# ## Before you hand in
#
# Save, restart the kernel and run every cell. Read the summary below, save again, and hand in this
# notebook.

# %% tryout=true
check()
