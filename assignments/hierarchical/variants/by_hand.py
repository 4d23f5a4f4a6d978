"""Answers to the questions on k-means, and to those on each student's own numbers."""

# %% question="poor-start" name="rows-of-x"
poor_start = X[np.argsort(X[:, 0])[[0, 20, 60]]]

# %% question="poor-start" name="the-true-centres" faults="good-start" at_most=0
poor_start = [(0, 0), (9, 0), (15, 0)]

# %% question="poor-start" name="one-point" faults="wrong-form" at_most=0
poor_start = np.zeros((3, 2))

# %% question="moons" name="seaborn-unseeded"
import seaborn as sns

model = KMeans(2, init="random", n_init=1).fit(X)
sns.scatterplot(x=X[:, 0], y=X[:, 1], hue=model.labels_)
plt.plot(*model.cluster_centers_.T, "k*")

# %% question="moons" name="true-labels" faults="coloured-by-truth" at_most=0
X, y = make_moons(200, noise=0.05, random_state=1)
plt.scatter(*X.T, c=y)

# %% question="moons" name="upper-and-lower" faults="wrong-colours" at_most=0
plt.scatter(*X.T, c=X[:, 1] > 0.25)

# %% question="strengths" name="loosely-typed"
true_of_kmeans = "Needs k, CONVEX, settles "
true_of_trees = "final, nested and distances"

# %% question="strengths" name="ticks-all" faults="wrong-answer" at_most=0
true_of_kmeans = ["optimal", "settles", "quick", "convex", "robust", "needs_k"]
true_of_trees = ["nested", "random", "cheap", "distances", "unitless", "final"]

# %% question="student-id" name="ben"
student_id = "demo-ben"

# %% question="student-id" name="cleo"
student_id = " Demo-Cleo "

# %% question="student-id" name="dev"
student_id = "demo-dev"

# %% question="student-id" name="ada"
student_id = "demo-ada"

# %% question="single-by-hand" name="typed"
student_id = "demo-ben"
single_merges = [("CD", 12), ("CDE", 15), ("BCDE", 16), ("ABCDE", 19)]

# %% question="single-by-hand" name="both-halves"
student_id = "DEMO-BEN"
single_merges = (
    ["c", "d", 12],
    [{"C", "D"}, "E", "15"],
    "(CDE) and B at 16",
    [19.0, "B, C, D, E + A"],
)

# %% question="single-by-hand" name="a-friends" faults="wrong-merge" at_most=0
student_id = "demo-cleo"
single_merges = [("CD", 12), ("CDE", 15), ("BCDE", 16), ("ABCDE", 19)]

# %% question="complete-by-hand" name="dict"
student_id = "demo-ben"
complete_merges = {"CD": 12, "AB": 19, "ABCD": 25, "ABCDE": 27}

# %% question="complete-by-hand" name="single-again" faults="wrong-linkage" at_most=0.25
student_id = "demo-dev"
complete_merges = [("BE", 22), ("ABE", 23), ("ABCE", 27), ("ABCDE", 29)]

# %% question="complete-by-hand" name="an-easier-table" faults="wrong-merge" at_most=0
D = np.ones((5, 5)) - np.eye(5)
complete_merges = [("AB", 1), ("ABC", 1), ("ABCD", 1), ("ABCDE", 1)]

# %% question="average-by-hand" name="fractions"
student_id = "demo-ben"
average_merges = [("CD", 12), ("AB", 19), ("CDE", "41/2"), ("ABCDE", 22.3)]

# %% question="average-by-hand" name="mean-of-averages" faults="unweighted-mean" at_least=0.75
student_id = "demo-dev"
average_merges = [("BE", 22), ("ABE", 27.5), ("CD", 31), ("ABCDE", 34.25)]

# %% question="read-a-tree" name="sets"
student_id = "demo-ben"
groups = [{"a", "c"}, ("B", "D", "H"), "E", "F, G"]

# %% question="read-a-tree" name="cut-too-high" faults="cut-off-by-one" at_most=0
student_id = "demo-dev"
groups = ["ACEH", "BG", "DF"]

# %% question="single-by-hand" name="one-height-misread" faults="wrong-merge" at_least=0.875 at_most=0.875
student_id = "demo-ben"
single_merges = [("CD", 12), ("CDE", 17), ("BCDE", 16), ("ABCDE", 19)]

# %% question="single-by-hand" name="stops-one-short" faults="wrong-form wrong-merge" at_least=0.75 at_most=0.75
student_id = "demo-ben"
single_merges = [("CD", 12), ("CDE", 15), ("BCDE", 16)]

# %% question="read-a-tree" name="leaves-out-the-lone-one" faults="wrong-form wrong-answer" at_least=0.6 at_most=0.6
student_id = "demo-ben"
groups = ["AC", "BDH", "FG"]

# %% question="single-by-hand" name="no-heights" faults="wrong-form wrong-merge" at_least=0.5 at_most=0.5
student_id = "demo-ben"
single_merges = ["CD", "CDE", "BCDE", "ABCDE"]
