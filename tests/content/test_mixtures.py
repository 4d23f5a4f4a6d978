"""The mixtures worksheet: its reference against the libraries, and every student's own numbers."""

import hashlib
from itertools import combinations

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

from assignments.mixtures.checks.by_hand import e_step_slips, variance_slips
from assignments.mixtures.checks.choosing import survey
from assignments.mixtures.selfchecks.fits import overlapping
from clustergrade.grading.proof import grade_answers
from clustergrade.kit.judges import Mixture, run_em, same_mixture
from clustergrade.kit.lab import mixture_data as data
from helpers import MIXTURES
from reference import mixtures as reference

IRIS = load_iris().data
IDS = [f"s{number}" for number in range(500)]


def test_the_worksheets_worked_examples():
    found = reference.log_density(np.array([[2.0, 3]]), np.zeros(2), np.diag([4.0, 1]))
    assert found == pytest.approx([-7.531], abs=5e-4)
    assert reference.e_by_hand(*map(np.array, ([1], [0.6, 0.4], [0, 3], [1, 4]))) == pytest.approx(
        [0.75]
    )
    x, R = np.array([0, 3, 8]), np.array([[1, 0], [0.5, 0.5], [0, 1]])
    assert [each[0] for each in reference.m_by_hand(x, R)] == [0.5, 1, 2]
    assert [each.ravel()[0] for each in reference.m_step(x[:, None], R)] == [0.5, 1, 2]


def test_each_step_agrees_with_the_libraries():
    fit = GaussianMixture(3, tol=0.1, random_state=0).fit(IRIS)
    mixture = Mixture(fit.weights_, fit.means_, fit.covariances_)
    X = np.vstack([IRIS, 100 * IRIS[:2]])
    first = fit.means_[0], fit.covariances_[0]
    np.testing.assert_allclose(
        reference.log_density(X, *first), multivariate_normal.logpdf(X, *first)
    )
    np.testing.assert_allclose(
        reference.responsibilities(X, *mixture), fit.predict_proba(X), atol=1e-9
    )
    assert reference.log_likelihood(X, *mixture) == pytest.approx(fit.score_samples(X).sum())
    after = Mixture(*reference.m_step(IRIS, fit.predict_proba(IRIS)))
    assert same_mixture(after, run_em(IRIS, mixture).mixture, tolerance=2e-6)
    assert not same_mixture(after, mixture, tolerance=2e-6)


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_scikit_learn_does_not_move_from_where_em_ends(columns, monkeypatch):
    rng = np.random.default_rng(columns)
    monkeypatch.setattr(np.random, "default_rng", lambda: rng)
    X = overlapping(rng, 2, columns)
    mixture = Mixture(*reference.em(2, X))
    assert same_mixture(mixture, run_em(X, mixture, rounds=50).mixture, tolerance=0.2)
    assert sorted(mixture.weights) == pytest.approx([0.3, 0.7], abs=0.1)


def test_the_climb_never_falls_and_a_smaller_ridge_adds_what_the_key_says():
    heights = [model.score(data.crossing_groups()) for model in data.em_history()]
    assert np.diff(heights).min() > 0
    x = data.two_groups_and_a_stray()[:, None]
    weights, means, variances = data.run_from(reference.collapsing_means).mixture
    narrower = np.where(variances < 1e-5, variances / 100, variances)
    before, after = (reference.log_likelihood(x, weights, means, v) for v in (variances, narrower))
    assert after - before == pytest.approx(reference.rise, abs=1e-3)


def test_the_irises_keys():
    bics, k = reference.iris_bic(IRIS)
    assert (bics[:3], k) == (pytest.approx([830.0, 574.0, 580.9], abs=0.05), 2)
    for kind, count in zip(data.COVARIANCE_TYPES, reference.parameter_counts, strict=True):
        fit = GaussianMixture(3, covariance_type=kind, random_state=0).fit(IRIS)
        assert fit.bic(IRIS) == pytest.approx(-300 * fit.score(IRIS) + count * np.log(150))


def test_draws_never_change():
    draws = [data.e_step_numbers, data.m_step_numbers, data.limit_numbers, data.fish_catch]
    numbers = [np.ravel(each).tolist() for draw in draws for each in draw("demo-ada")]
    numbers.append((data.survey_points("demo-ada") + 0.0).tolist())
    assert hashlib.sha256(repr(numbers).encode()).hexdigest()[:12] == "aa9f92487451"


def least_gap(key, slips):
    """How far apart the closest two of the key and the mistakes' answers are."""
    values = [key, *(slip.value for slip in slips)]
    return min(np.abs(a - b).max() for a, b in combinations(values, 2))


def test_every_step_by_hand_tells_the_usual_mistakes_from_the_key():
    e_keys, m_keys = set(), set()
    for id in IDS:
        numbers = data.e_step_numbers(id)
        shares = reference.e_by_hand(*numbers)
        assert np.abs(shares - 0.5).max() < 0.485  # so that 0 and 1 are never right
        assert min(least_gap(shares, [slip]) for slip in e_step_slips(*numbers)) > 0.02
        x, R = data.m_step_numbers(id)
        weights, means, variances = reference.m_by_hand(x, R)
        assert np.abs(weights[:, None] - [0.25, 0.5, 0.75]).min() > 0.02
        assert least_gap(variances, variance_slips(x, R)) > 0.1
        e_keys.add(shares.round(2).tobytes())
        m_keys.add(means.round(2).tobytes())
    assert min(len(e_keys), len(m_keys)) > 0.6 * len(IDS)


def test_every_limit_is_a_step_of_k_means_which_the_weights_would_change():
    for id in IDS:
        x, weights, means = data.limit_numbers(id)
        X, centres = x[:, None], means[:, None]
        R = reference.responsibilities(X, weights, centres, np.full((2, 1, 1), 0.01))
        key = reference.limit(x, means)
        np.testing.assert_allclose(reference.m_by_hand(x, R)[:2], key)
        assert np.abs(key[1] - means).max() > 1
        assert np.abs(np.subtract(key, reference.limit(x, means - 1))).min() > 0.1


def test_bic_has_a_clear_winner_for_each_kind_of_own_data():
    one_of_each = {survey(id)[1:]: id for id in IDS[:80]}
    assert len(one_of_each) == 12
    assert min(map(bic_margin, one_of_each.values())) > 5


def bic_margin(id):
    X, k, kind = survey(id)
    bics = {
        (count, name): GaussianMixture(
            count, covariance_type=name, n_init=1 + 2 * (count == k), random_state=1
        )
        .fit(X)
        .bic(X)
        for count in range(1, 6)
        for name in data.COVARIANCE_TYPES
    }
    return -bics.pop((k, kind)) + min(bics.values())


def test_every_catch_tells_a_weight_from_a_count_and_from_a_responsibility():
    orders = set()
    for id in IDS[:100]:
        lengths, new_length = data.fish_catch(id)
        model = data.fish_model(lengths)
        share, chance = reference.fish(model, new_length)
        young = model.means_.argmin()
        assert np.mean(model.predict(lengths) == young) - share > 0.016
        claims = model.weights_ * norm.pdf(
            new_length, model.means_.ravel(), model.covariances_.ravel() ** 0.5
        )
        assert chance == pytest.approx(claims[young] / claims.sum())
        assert 0.05 < chance < 0.4 < 0.55 < share
        orders.add(young)
    assert orders == {0, 1}


def test_a_slip_is_named_drawn_and_traced_to_its_line(sandbox):
    source = MIXTURES.solved["m-step"].replace("counts / len(X), means", "counts / len(X), -means")
    result = grade_answers(
        {"m-step": source}, ["m-step"], MIXTURES, sandbox.launcher, find_edits=True
    )
    [outcome, _], [mend] = result.questions["m-step"].outcomes, result.questions["m-step"].mends
    assert "3 items, and item 2 has" in outcome.seen
    assert [line.dashed for line in outcome.picture.lines] == [False] * 3 + [True] * 3
    assert "-means" in mend.edits[0].was
