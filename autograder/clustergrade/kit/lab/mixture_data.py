"""The data of the mixtures worksheet, most of them drawn from each student's id.

Every draw has a clear answer by the way that it is made, so nothing here works an answer out.
"""

from collections.abc import Sequence
from copy import deepcopy
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import ndtri

from ..judges import EmRun, Mixture, run_em
from ..runtime.dice import Dice
from ..runtime.temporary import warnings_as

if TYPE_CHECKING:
    from sklearn.mixture import GaussianMixture

COVARIANCE_TYPES = ["spherical", "diag", "tied", "full"]
_GOLDEN_ANGLE = np.pi * (3 - 5**0.5)
Arrays = tuple[np.ndarray, ...]


def crossing_groups() -> np.ndarray:
    """Shape (200, 2): a long, thin group of 140 points, which one of 60 crosses."""
    noise = np.random.RandomState(3).normal(size=(200, 2))  # the same in every version of NumPy
    long, short = noise[:140] @ [[3, 1.5], [-0.25, 0.5]], noise[140:] @ [[1, -2], [0.4, 0.2]]
    return np.vstack([long, short + np.array([2, 1])])


def em_history() -> "list[GaussianMixture]":
    """The model after each of 15 rounds of EM on `crossing_groups()`, from a poor start."""
    from sklearn.mixture import GaussianMixture

    X = crossing_groups()
    model = GaussianMixture(
        2,
        weights_init=[0.5, 0.5],
        means_init=[[-4, -2], [3, 1]],
        precisions_init=[np.eye(2)] * 2,
        init_params="random",
        max_iter=1,
        warm_start=True,
        random_state=0,
    )
    with warnings_as("ignore"):  # that one round is too few
        return [deepcopy(model.fit(X)) for _ in range(15)]


def two_groups_and_a_stray() -> np.ndarray:
    """Shape (13,)."""
    return np.array([0.4, 1.1, 1.7, 2.0, 2.6, 3.3, 6.2, 7.0, 7.5, 8.1, 8.6, 9.4, 17.0])


def run_from(means: Sequence[float] | np.ndarray) -> EmRun:
    """EM on `two_groups_and_a_stray()`, from two means, equal weights and variances of 1."""
    start = Mixture(np.full(2, 0.5), np.array(means, float).reshape(2, 1), np.ones((2, 1, 1)))
    return run_em(two_groups_and_a_stray()[:, None], start, rounds=40)


def _pick(dice: Dice, options: range, count: int) -> list[int]:
    return sorted(options[place] for place in dice.shuffled(len(options))[:count])


def e_step_numbers(student_id: str) -> Arrays:
    """Three points, and the weights, means and variances of two components that share them."""
    dice = Dice(student_id, "e-step")
    low, gap = 1 + dice.below(12), 4 + dice.below(2)
    x = np.array(_pick(dice, range(low, low + gap + 1), 3))
    # Both the weights and the spreads differ, so that leaving out either one shows.
    percent = [20, 25, 30, 70, 75, 80][dice.below(6)]
    variances = np.array([[4, 9], [9, 16], [9, 25]][dice.below(3)])[dice.shuffled(2)]
    return x, np.array([percent, 100 - percent]) / 100, np.array([low, low + gap]), variances


def m_step_numbers(student_id: str) -> Arrays:
    """Four points, and the responsibilities of two components for them, of shape (4, 2)."""
    dice = Dice(student_id, "m-step")
    x = np.cumsum([1 + dice.below(4), *(2 + dice.below(3) for _ in range(3))])
    # These add up to between 2.3 and 2.8, so the new weights are neither equal nor quarters.
    tenths = np.array([9, 7 + dice.below(2), 6 + dice.below(2), 1 + dice.below(4)])
    R = np.column_stack([tenths, 10 - tenths]) / 10
    return x, R[:: (1, -1)[dice.below(2)], dice.shuffled(2)]


def limit_numbers(student_id: str) -> Arrays:
    """Seven points, and the weights and means of two components."""
    dice = Dice(student_id, "limit")
    border, count = 15 + dice.below(20), 2 + dice.below(2)
    # The light component is only just the nearer to the point at `border`, and none is a tie.
    light = [*_pick(dice, range(border - 7, border), count), border]
    heavy = _pick(dice, range(border + 2, border + 9), 6 - count)
    return np.array(light + heavy), np.array([0.1, 0.9]), np.array([border - 8, border + 9])


def _even_cloud(dice: Dice, count: int) -> np.ndarray:
    """Standard normal points in the plane, with no clump or stray for a spare component to fit."""
    places = np.arange(count)
    radii, angles = np.sqrt(-2 * np.log(1 - (places + 0.5) / count)), places * _GOLDEN_ANGLE
    spiral = np.column_stack([radii * np.cos(angles), radii * np.sin(angles)])
    return np.asarray(spiral + 0.15 * dice.normal(count, 2))


def survey_points(student_id: str) -> np.ndarray:
    """Shape (n, 2): a few groups, whose covariances are of one of the four types."""
    dice = Dice(student_id, "survey")
    count, kind = 2 + dice.below(3), COVARIANCE_TYPES[dice.below(4)]
    lean = (1, -1)[dice.below(2)]
    groups = []
    for place, corner in enumerate(dice.shuffled(4)[:count]):
        size, turn = [0.6, 1.2, 0.8, 1.0][place], (-1) ** place
        axes = {
            "spherical": [[size, 0], [0, size]],
            "diag": [[0.9 + 0.4 * turn, 0], [0, 0.9 - 0.4 * turn]],
            "tied": [[1, lean * 0.8], [-lean * 0.32, 0.4]],
            "full": [[1, turn * size], [-turn * size * 0.4, 0.4]],
        }[kind]
        centre = 11 * np.array(divmod(corner, 2)) + [dice.below(4), dice.below(4)]
        groups.append(centre + _even_cloud(dice, 30 + dice.below(25)) @ axes)
    return np.round(np.vstack(groups) * (1 + dice.below(30) / 10), 2)


def fish_catch(student_id: str) -> tuple[np.ndarray, float]:
    """The lengths of 200 fish of two ages, of shape (200, 1), and the length of one more."""
    dice = Dice(student_id, "fish")
    young, usual = 116 + dice.below(40), 14 + dice.below(12)
    groups = [(young, usual, 1.8 + dice.below(4) / 10), (200 - young, usual + 8, 4.0)]
    lengths = [mean + sd * ndtri((np.arange(n) + 0.5) / n) for n, mean, sd in groups]
    # The new length is never whole, since some releases of scikit-learn give wrong
    # responsibilities for an array of integers.
    return np.round(np.concatenate(lengths)[dice.shuffled(200), None], 1), usual + 4.9


def fish_model(lengths: np.ndarray) -> "GaussianMixture":
    """Two components. The groups overlap, so the default tolerance would stop EM well short."""
    from sklearn.mixture import GaussianMixture

    return GaussianMixture(2, tol=1e-6, max_iter=500, random_state=0).fit(lengths)
