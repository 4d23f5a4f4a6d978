"""Questions that fit a library's model: elbow curves, k-means on iris, trees and the mixture."""

import re

import numpy as np
from scipy.cluster import hierarchy

from clustergrade.kit import Failed, Fault, Question, Student, Unanswered
from clustergrade.kit.answers import spelling
from clustergrade.kit.expect import array_of
from clustergrade.kit.judges import Mixture, em_gain, is_tree, lloyd_step
from clustergrade.kit.plain import as_array, describe
from clustergrade.kit.plots import curves, merge_heights, shows_tree

from .data import DATA, IRIS

blobs_elbow = Question("blobs-elbow", later="the other nine values; an unlucky run costs nothing")
iris_elbow = Question("iris-elbow", later=blobs_elbow.later)
iris_kmeans = Question("iris-kmeans")
dendrograms = Question("dendrograms", later="every merge of the four trees")
gmm = Question("gmm")

METHODS = ("single", "average", "complete", "centroid")
KS = np.arange(1, 11)
RELOAD = "Run the cell that loads X again, and use all of X, unscaled."


def inertias_of(student: Student, data: str) -> np.ndarray:
    name = f"{data}_inertias"
    value = student.value(name)
    values = as_array(value)
    if values is None or values.squeeze().ndim != 1 or not np.isfinite(values).all():
        raise Fault("wrong-form", f"`{name}` is {describe(value)}, not a list of numbers.")
    if values.size < len(KS):
        seen = f"`{name}` has {values.size} values, not one for each k from 1 to 10."
        raise Fault("wrong-shape", seen, "`range` stops before its second argument.")
    return values.ravel()


def total_scatter(X: np.ndarray) -> float:
    return float(X.var(axis=0).sum() * len(X))


@blobs_elbow.check(gate=True, data=["blobs"])
@iris_elbow.check(gate=True, data=["iris"])
def inertias_start_at_one(student: Student, data: str) -> None:
    """`{data}_inertias` has ten values for those data, starting from k=1."""
    name, values, total = f"{data}_inertias", inertias_of(student, data), total_scatter(DATA[data])
    other = DATA["iris" if data == "blobs" else "blobs"]
    if np.isclose(values[0], total_scatter(other), rtol=1e-3):
        raise Fault("wrong-data", f"`{name}` comes from the worksheet's other data set.", RELOAD)
    if np.ptp(values) < 0.5 * values.min():
        seen = f"`{name}` hardly changes with k."
        raise Fault("fixed-k", seen, "Does each turn of the loop fit a new model with its own k?")
    if not np.isclose(values[0], total, rtol=1e-3):
        seen = f"`{name}` starts at {values[0]:.6g}, which is not these data's inertia for k=1."
        # On both data sets, a second cluster leaves between a fifth and two thirds.
        shifted = 0.2 < values[0] / total < 0.7 and 0.03 < values[9] / total < 0.055
        if shifted:
            raise Fault("k-shifted", seen, "Which k does your loop start from?")
        raise Fault("wrong-inertia", seen, f"Keep the inertia itself, for k=1 first. {RELOAD}")


@blobs_elbow.check(weight=3, data=["blobs"])
@iris_elbow.check(weight=3, data=["iris"])
def curve_is_plotted(student: Student, data: str) -> None:
    """The plot shows those inertias against k."""
    values = inertias_of(student, data)[: len(KS)]
    shifted = False
    for panel in student.panels():
        for x, y in curves(panel):
            x, y = x[: len(KS)], y[: len(KS)]
            if len(y) < len(KS) or y.min() <= 0 or not np.isclose(y[0], values[0], rtol=1e-3):
                continue
            # A second round of fits, made for the plot, may end at other optima.
            if np.median(np.abs(np.log(y / values))) < 0.25:
                if np.allclose(x, KS):
                    return
                shifted = True
    if shifted:
        seen = "The curve is drawn, but its horizontal axis does not run k = 1, 2, ..., 10."
        raise Fault("k-shifted", seen, "Given only heights, matplotlib counts along from 0.")
    seen = f"No plot shows `{data}_inertias` against k."
    raise Fault("wrong-plot", seen, "k goes across and inertia goes up. Which list did you plot?")


def predictions(student: Student, model: str) -> np.ndarray:
    """The label that one of the student's models gives each flower."""
    try:
        labels = as_array(student.call(f"{model}.predict", IRIS).value)
    except Failed as failure:
        if failure.kind == "ValueError":
            raise Fault(
                "wrong-data", f"`{model}` was not fitted to iris's 4 columns.", RELOAD
            ) from None
        labels = None
    if labels is None or labels.shape != (len(IRIS),) or not np.isin(labels, range(150)).all():
        seen = f"`{model}` is not a fitted model."
        raise Fault("not-fitted", seen, "Keep the model itself in it, and call its `fit`.")
    return labels.astype(int)


@iris_kmeans.check(gate=True)
def model_clusters_iris(student: Student) -> None:
    """`iris_model` is k-means with three clusters, fitted to iris."""
    labels = predictions(student, "iris_model")
    distances = as_array(student.call("iris_model.transform", IRIS).value)
    if distances is None or distances.shape != (len(IRIS), 3):
        raise Fault("wrong-k", "`iris_model` does not have three clusters.", "Set `n_clusters`.")
    means = lloyd_step(IRIS, np.zeros((3, 4)), labels).means
    settled = lloyd_step(IRIS, means, labels).inertia
    if len(set(labels)) < 3 or (distances.min(axis=1) ** 2).sum() > 1.002 * settled:
        seen = "The centroids of `iris_model` are not the means of its clusters of iris."
        raise Fault("wrong-data", seen, RELOAD)


@iris_kmeans.check()
def centroids_are_the_models(student: Student) -> None:
    """`iris_centroids` holds that model's centroids."""
    centroids = array_of(student, "iris_centroids", (3, 4))
    means = lloyd_step(IRIS, centroids, predictions(student, "iris_model")).means
    if np.abs(means[:, None] - centroids).max(axis=2).min(axis=1).max() > 0.06:
        seen = "`iris_centroids` does not hold the centroids of `iris_model`."
        raise Fault("wrong-centre", seen, "The fitted model keeps them in an attribute.")


def trees_of(student: Student) -> dict[str, np.ndarray]:
    value = student.value("trees")
    if isinstance(value, list | np.ndarray) and len(value) == len(METHODS):
        value = dict(zip(METHODS, value, strict=True))
    if not isinstance(value, dict):
        raise Fault("wrong-form", f"`trees` is {describe(value)}, not a dictionary.")
    if not value:
        raise Unanswered("`trees` is empty.")
    given = {spelling(str(key)).removesuffix("linkage"): tree for key, tree in value.items()}
    trees = {}
    for method in METHODS:
        if method not in given:
            raise Fault("wrong-form", f"`trees` has no entry for {method!r}.")
        Z = as_array(given[method])
        if Z is None or not is_tree(Z, len(IRIS)):
            seen = f"`trees[{method!r}]` is not a linkage matrix for 150 flowers."
            raise Fault("wrong-shape", seen, f"Keep what `linkage` returns. {RELOAD}")
        trees[method] = Z
    return trees


@dendrograms.check(gate=True)
def trees_have_their_linkage(student: Student) -> None:
    """`trees` holds the iris tree for each of the four linkages."""
    trees = student.notes["trees"] = trees_of(student)
    if len({Z.tobytes() for Z in trees.values()}) == 1:
        seen = "All four entries of `trees` are the same tree."
        raise Fault("same-linkage", seen, "Does the method's name reach `linkage`?")
    for method, Z in trees.items():
        # However ties are broken, the last merge is the same.
        if not np.isclose(Z[-1, 2], hierarchy.linkage(IRIS, method)[-1, 2], rtol=1e-4):
            raise wrong_tree(method)


def wrong_tree(method: str) -> Fault:
    seen = f"`trees[{method!r}]` is not the {method}-linkage tree of iris."
    return Fault(
        "wrong-tree", seen, f"Check the method, and pass points, not a square matrix. {RELOAD}"
    )


@dendrograms.check(weight=3)
def each_tree_is_drawn(student: Student) -> None:
    """Each tree has a dendrogram of its own."""
    trees = student.notes["trees"]
    panels = [panel for panel in student.panels() if len(panel.links)]
    drawn = {m: [panel for panel in panels if shows_tree(panel, Z)] for m, Z in trees.items()}
    missing = [method for method in METHODS if not drawn[method]]
    if len(missing) == 3 and len(panels) >= 4:
        seen = f"The {min(set(METHODS) - set(missing))}-linkage tree is drawn every time."
        raise Fault("same-linkage", seen, "Which matrix does each call of `dendrogram` get?")
    if any(len(merge_heights(panel)) >= len(IRIS) for panel in panels) and missing:
        seen = "Several trees are drawn on top of one another."
        raise Fault("wrong-plot", seen, "Start a new figure for each, or pass `ax`.")
    if missing:
        seen = f"No dendrogram shows the tree for {' or '.join(missing)} linkage."
        raise Fault("wrong-plot", seen, "Draw each entry of `trees`.", credit=1 - len(missing) / 4)
    for method, own in drawn.items():
        named = [set(re.findall("|".join(METHODS), panel.title.casefold())) for panel in own]
        if all(names and method not in names for names in named):
            seen = f"The {method}-linkage tree is titled {min(named[0])!r}."
            raise Fault(
                "wrong-title", seen, "Set the title with the tree that it names.", credit=0.5
            )


def mixture_of(student: Student) -> Mixture:
    predictions(student, "mixture")
    if (components := student.value("mixture.n_components")) != 3:
        seen = f"`mixture` has {describe(components)} components, not three."
        raise Fault("wrong-k", seen, "Set `n_components`.")
    if student.value("mixture.covariance_type") != "full":
        seen = "`mixture` does not have full covariance matrices."
        raise Fault("wrong-covariance", seen, "Leave `covariance_type` at its default.")
    shapes = {"weights_": (3,), "means_": (3, 4), "covariances_": (3, 4, 4)}
    return Mixture(*(array_of(student, f"mixture.{name}", shapes[name]) for name in shapes))


@gmm.check(weight=2, gate=True)
def mixture_fits_iris(student: Student) -> None:
    """`mixture` has three full-covariance components, fitted to iris."""
    mixture = mixture_of(student)
    # After any EM step, the weighted means average to the data's mean.
    if not np.allclose(mixture.weights @ mixture.means, IRIS.mean(axis=0), atol=1e-3):
        raise Fault("wrong-data", "`mixture` was fitted to other data than iris.", RELOAD)
    if em_gain(IRIS, mixture) > 0.01:
        seen = "`mixture` stopped before it had settled."
        raise Fault("not-converged", seen, "Leave `max_iter` and `tol` at their defaults.")


@gmm.check(part=["means", "covariances"])
def are_the_models(student: Student, part: str) -> None:
    """`mixture_{part}` holds its {part}."""
    expected = getattr(mixture_of(student), part)
    found = array_of(student, f"mixture_{part}", expected.shape).reshape(3, -1)
    if np.abs(expected.reshape(3, 1, -1) - found).max(axis=2).min(axis=1).max() > 0.006:
        seen = f"`mixture_{part}` does not hold the {part} of `mixture`."
        raise Fault("wrong-attribute", seen, 'See "Attributes" in `help(GaussianMixture)`.')
