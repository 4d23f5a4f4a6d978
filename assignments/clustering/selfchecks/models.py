"""Questions that fit a library's model: k-means on iris, trees and the mixture."""

import re
from contextlib import suppress
from functools import cache

import numpy as np
from scipy.cluster import hierarchy

from clustergrade.kit import Failed, Fault, Question, Skipped, Student, Unanswered
from clustergrade.kit.answers import spelling
from clustergrade.kit.expect import array_of
from clustergrade.kit.judges import Mixture, em_gain, is_tree, lloyd_step
from clustergrade.kit.plain import as_array, describe
from clustergrade.kit.plots import merge_heights, shows_tree

from .data import IRIS, RELOAD

iris_kmeans = Question("iris-kmeans")
dendrograms = Question("dendrograms", later="every merge of the four trees")
gmm = Question("gmm")

METHODS = ("single", "average", "complete", "centroid")


def predictions(student: Student, model: str, X: np.ndarray = IRIS) -> np.ndarray:
    """The label that one of the student's models gives each flower."""
    try:
        labels = as_array(student.call(f"{model}.predict", X).value)
    except Failed as failure:
        if failure.kind == "ValueError":
            raise Fault(
                "wrong-data", f"`{model}` was not fitted to iris's 4 columns.", RELOAD
            ) from None
        labels = None
    if labels is None or labels.shape != (len(IRIS),) or not np.isin(labels, range(150)).all():
        seen = f"`{model}` is not a fitted model."
        raise Fault(
            "not-fitted",
            seen,
            "What type does it have? `fit` returns the model, but `fit_predict` returns labels.",
        )
    return labels.astype(int)


@iris_kmeans.check()
def model_clusters_iris(student: Student) -> None:
    """`iris_model` is k-means with three clusters, fitted to iris."""
    labels = predictions(student, "iris_model")
    distances = as_array(student.call("iris_model.transform", IRIS).value)
    if distances is None or distances.shape != (len(IRIS), 3):
        raise Fault(
            "wrong-k", "`iris_model` does not have three clusters.", "What is its `n_clusters`?"
        )
    means = lloyd_step(IRIS, np.zeros((3, 4)), labels).means
    settled = lloyd_step(IRIS, means, labels).inertia
    if len(set(labels)) < 3 or (distances.min(axis=1) ** 2).sum() > 1.002 * settled:
        seen = "The centroids of `iris_model` are not the means of its clusters of iris."
        raise Fault("wrong-data", seen, RELOAD)


@iris_kmeans.check()
def centroids_are_the_models(student: Student) -> None:
    """`iris_centroids` holds that model's centroids."""
    if _are_the_models_centroids(student):
        return
    centroids = array_of(student, "iris_centroids", (3, 4))
    try:
        model_clusters_iris(student)
        labels = predictions(student, "iris_model")
    except Fault:  # right centroids earn their share, even without their model
        labels = lloyd_step(IRIS, centroids, np.arange(len(IRIS)) % 3).nearest
    means = lloyd_step(IRIS, centroids, labels).means
    if len(set(labels)) < 3 or not _same_rows(centroids, means, 0.06):
        seen = "`iris_centroids` does not hold the centroids of `iris_model`."
        raise Fault("wrong-centre", seen, "The fitted model keeps them in an attribute.")


def _are_the_models_centroids(student: Student) -> bool:
    """Follows the student's own model, so that a mistake in it is not charged twice."""
    found = as_array(student.value("iris_centroids"))
    with suppress(Fault):
        apart = as_array(student.call("iris_model.transform", found).value)
        if apart is not None and apart.size and apart.shape == apart.shape[:1] * 2:
            return bool(apart.min(axis=0).max() <= 0.06)
    return False


def _same_rows(found: np.ndarray, expected: np.ndarray, within: float) -> bool:
    """Whether the rows agree, in some order."""
    if found.shape != expected.shape or found.ndim < 2 or not found.size:
        return False
    apart = np.abs(expected.reshape(len(found), 1, -1) - found.reshape(len(found), -1))
    return bool(apart.max(axis=2).min(axis=1).max() <= within)


def trees_of(student: Student) -> dict[str, np.ndarray | None]:
    """The tree for each method that has an entry, or None if that entry is no tree of iris's size."""
    value = student.value("trees")
    if isinstance(value, list | np.ndarray) and len(value) == len(METHODS):
        value = dict(zip(METHODS, value, strict=True))
    if not isinstance(value, dict):
        raise Fault("wrong-form", f"`trees` is {describe(value)}, not a dictionary.")
    if not value:
        raise Unanswered("`trees` is empty.")
    given = {spelling(str(key)).removesuffix("linkage"): as_array(Z) for key, Z in value.items()}
    return {
        method: Z if Z is not None and is_tree(Z, len(IRIS)) else None
        for method, Z in given.items()
        if method in METHODS
    }


@dendrograms.check()
def trees_have_their_linkage(student: Student) -> None:
    """`trees` holds the iris tree for each of the four linkages."""
    entries = trees_of(student)
    trees = student.notes["trees"] = {m: Z for m, Z in entries.items() if Z is not None}
    # However ties are broken, the last merge is the same.
    right = [m for m, Z in trees.items() if np.isclose(Z[-1, 2], _tree(m)[-1, 2], rtol=1e-4)]
    student.notes["right"], credit = right, len(right) / len(METHODS)
    if len(trees) > 1 and len({Z.tobytes() for Z in trees.values()}) == 1:
        seen, hint = (
            "All the entries of `trees` are the same tree.",
            "Does the method's name reach `linkage`?",
        )
        raise Fault("same-linkage", seen, hint, credit=credit)
    for method in METHODS:
        if method not in entries:
            raise Fault("wrong-form", f"`trees` has no entry for {method!r}.", credit=credit)
        if method not in trees:
            seen = f"`trees[{method!r}]` is not a linkage matrix for 150 flowers."
            raise Fault(
                "wrong-shape", seen, f"Is it what `linkage` returned? {RELOAD}", credit=credit
            )
        if method not in right:
            raise wrong_tree(method, credit)


@cache
def _tree(method: str) -> np.ndarray:
    return np.array(hierarchy.linkage(IRIS, method))


def wrong_tree(method: str, credit: float = 0.0) -> Fault:
    seen = f"`trees[{method!r}]` is not the {method}-linkage tree of iris."
    hint = f"Which method did `linkage` get, and did it get points or a square matrix? {RELOAD}"
    return Fault("wrong-tree", seen, hint, credit=credit)


@dendrograms.check(weight=2)
def each_tree_is_drawn(student: Student) -> None:
    """Each tree has a dendrogram of its own."""
    own = student.notes.get("trees", {})
    panels = [panel for panel in student.panels() if len(panel.links)]
    drawn = {}
    for method in METHODS:
        # The true tree counts without its entry, and a wrong entry is not charged for again.
        trees = [_tree(method)]
        if method in own and sum(np.array_equal(own[method], Z) for Z in own.values()) == 1:
            trees.append(own[method])
        drawn[method] = [panel for panel in panels if any(shows_tree(panel, Z) for Z in trees)]
    missing = [method for method in METHODS if not drawn[method]]
    credit = 1 - len(missing) / len(METHODS)
    if len(missing) == 3 and len(panels) >= 4:
        seen = f"The {min(set(METHODS) - set(missing))}-linkage tree is drawn every time."
        hint = "Which matrix does each call of `dendrogram` get?"
        raise Fault("same-linkage", seen, hint, credit=credit)
    if any(len(merge_heights(panel)) >= len(IRIS) for panel in panels) and missing:
        seen = "Several trees are drawn on top of one another."
        raise Fault("wrong-plot", seen, "Start a new figure for each, or pass `ax`.", credit=credit)
    if missing:
        seen = f"No dendrogram shows the tree for {' or '.join(missing)} linkage."
        raise Fault("wrong-plot", seen, credit=credit)
    for method, shown in drawn.items():
        named = [set(re.findall("|".join(METHODS), panel.title.casefold())) for panel in shown]
        if all(names and method not in names for names in named):
            seen = f"The {method}-linkage tree is titled {min(named[0])!r}."
            hint = "Which figure is the current one when that title is set?"
            raise Fault("wrong-title", seen, hint, credit=0.5)


def mixture_of(student: Student) -> Mixture:
    predictions(student, "mixture")
    try:
        components = student.value("mixture.n_components")
    except Failed:
        raise Fault("not-fitted", "`mixture` is another kind of model than a mixture.") from None
    if components != 3:
        seen = f"`mixture` has {describe(components)} components, not three."
        raise Fault("wrong-k", seen, "What is its `n_components`?")
    if student.value("mixture.covariance_type") != "full":
        seen = "`mixture` does not have full covariance matrices."
        raise Fault("wrong-covariance", seen, "Leave `covariance_type` at its default.")
    shapes = {"weights_": (3,), "means_": (3, 4), "covariances_": (3, 4, 4)}
    return Mixture(*(array_of(student, f"mixture.{name}", shapes[name]) for name in shapes))


@gmm.check(weight=2)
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
    found = as_array(student.value(f"mixture_{part}"))
    with suppress(Fault):  # a mistake in the model itself is not charged twice
        own = as_array(student.value(f"mixture.{part}_"))
        if found is not None and own is not None and _same_rows(found, own, 0.006):
            return
    try:
        expected = getattr(mixture_of(student), part)
    except Fault:
        raise Skipped from None  # the model's own fault is the cause
    array_of(student, f"mixture_{part}", expected.shape)
    seen = f"`mixture_{part}` does not hold the {part} of `mixture`."
    raise Fault("wrong-attribute", seen, 'See "Attributes" in `help(GaussianMixture)`.')
