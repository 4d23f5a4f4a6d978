"""Right answers in six made-up students' styles, model-written from the template alone."""


# %% question="log-density" name="student-1"
def log_density(X, mean, covariance):
    L = np.linalg.cholesky(covariance)
    z = np.linalg.solve(L, (X - mean).T)
    return (
        -0.5 * (len(mean) * np.log(2 * np.pi) + np.einsum("dn,dn->n", z, z))
        - np.log(L.diagonal()).sum()
    )


# %% question="log-density" name="student-2"
import math


def log_density(X, mean, covariance):
    d = len(mean)
    inverse = np.linalg.inv(covariance).tolist()
    constant = d * math.log(2 * math.pi) + math.log(np.linalg.det(covariance))
    answers = []
    for row in X:
        total = 0
        for a in range(d):
            for b in range(d):
                total += (row[a] - mean[a]) * inverse[a][b] * (row[b] - mean[b])
        answers.append(-(constant + total) / 2)
    return answers


# %% question="log-density" name="student-3"
import pandas as pd


def log_density(X, mean, covariance):
    centred = pd.DataFrame(X) - mean
    precision = np.linalg.pinv(covariance)
    maha = centred.apply(lambda row: row @ precision @ row, axis=1)
    return -0.5 * (centred.shape[1] * np.log(2 * np.pi) + np.linalg.slogdet(covariance)[1] + maha)


# %% question="log-density" name="student-4"
from scipy.linalg import cho_factor, cho_solve


def _validate(X: np.ndarray, mean: np.ndarray, covariance: np.ndarray):
    """Coerce the inputs to float arrays and check their shapes."""
    X = np.atleast_2d(np.asarray(X, dtype=np.float64))
    mean = np.asarray(mean, dtype=np.float64).ravel()
    covariance = np.atleast_2d(np.asarray(covariance, dtype=np.float64))
    if covariance.shape != (mean.size, mean.size):
        raise ValueError("covariance must have shape (d, d)")
    return X, mean, covariance


def log_density(X, mean, covariance):
    """Compute the multivariate normal log-density, like scipy.stats.multivariate_normal.logpdf.

    Returns
    -------
    np.ndarray of shape (n,)
    """
    X, mean, covariance = _validate(X, mean, covariance)
    # Step 1: factorise, with a little jitter for numerical stability
    factor = cho_factor(covariance + 1e-9 * np.eye(mean.size), lower=True)
    log_det = 2.0 * np.sum(np.log(np.diag(factor[0])))
    # Step 2: squared Mahalanobis distances
    diff = X - mean
    mahalanobis_sq = np.sum(diff * cho_solve(factor, diff.T).T, axis=1)
    return -0.5 * (mean.size * np.log(2.0 * np.pi) + log_det + mahalanobis_sq)


# %% question="log-density" name="student-5"
def log_density(X, mean, covariance):
    """X has shape (n, d), mean (d,) and covariance (d, d). Return shape (n,)."""
    result = np.array([])
    for x in X:
        d = len(x)
        first = d * np.log(2 * 3.14159)
        second = np.log(np.linalg.det(covariance))
        third = np.dot(np.dot(np.transpose(x - mean), np.linalg.inv(covariance)), x - mean)
        result = np.append(result, -1 / 2 * (first + second + third))
    return result


# %% question="log-density" name="student-6"
from scipy.spatial.distance import cdist


def log_density(X, mean, covariance):
    [n, d] = np.shape(X)
    D2 = cdist(X, np.reshape(mean, (1, d)), "mahalanobis", VI=np.linalg.inv(covariance)) ** 2
    lam = np.linalg.eigvalsh(covariance)
    y = -d / 2 * np.log(2 * np.pi) - sum(np.log(lam)) / 2 - D2 / 2
    return y.flatten()


# %% question="e-by-hand" name="student-2"
first_shares = [0.61, 0.42, 0.28]

print(first_shares)


# %% question="e-by-hand" name="student-5"
a = 0.05646 / (0.05646 + 0.03630)
b = 0.03827 / (0.03827 + 0.05281)
c = 0.02321 / (0.02321 + 0.05984)
first_shares = [a, b, c]

print(first_shares)


# %% question="m-by-hand" name="student-2"
new_weights = [0.38, 0.62]
new_means = [5.33, 8.8]
new_variances = [12.62, 11.52]

print(new_weights, new_means, new_variances)


# %% question="m-by-hand" name="student-6"
new_weights = np.array([1.5, 2.5]) / 4
new_means = (8 / 1.5, 22 / 2.5)
new_variances = [41.0667 - 5.3333**2, 88.96 - 8.8**2]

print(new_weights, new_means, new_variances)


# %% question="e-step" name="student-1"
from scipy.special import softmax


def responsibilities(X, weights, means, covariances):
    diff = X[:, None] - means
    maha = np.einsum("nki,kij,nkj->nk", diff, np.linalg.inv(covariances), diff)
    return softmax(np.log(weights) - 0.5 * (maha + np.linalg.slogdet(covariances)[1]), axis=1)


# %% question="e-step" name="student-2"
import math


def responsibilities(X, weights, means, covariances):
    table = []
    for point in X:
        logs = []
        for j in range(len(weights)):
            logs.append(
                math.log(weights[j]) + multivariate_normal.logpdf(point, means[j], covariances[j])
            )
        biggest = max(logs)
        claims = [math.exp(a - biggest) for a in logs]
        table.append([c / sum(claims) for c in claims])
    return table


# %% question="e-step" name="student-3"
import pandas as pd


def responsibilities(X, weights, means, covariances):
    logs = pd.DataFrame(index=range(len(X)))
    for j, (w, m, c) in enumerate(zip(weights, means, covariances)):
        logs[f"component {j}"] = np.log(w) + multivariate_normal(m, c).logpdf(X)
    claims = np.exp(logs.sub(logs.max(axis=1), axis=0))
    return claims.div(claims.sum(axis=1), axis=0)


# %% question="e-step" name="student-4"
def _weighted_log_prob(X, weights, means, covariances, reg_covar: float = 1e-6):
    """Return log(pi_j) + log N(x_i | mu_j, Sigma_j), as sklearn.mixture does internally."""
    n_samples, n_features = X.shape
    log_prob = np.empty((n_samples, len(weights)))
    for j in range(len(weights)):
        cov = covariances[j] + reg_covar * np.eye(n_features)
        log_prob[:, j] = multivariate_normal.logpdf(X, mean=means[j], cov=cov, allow_singular=True)
    return log_prob + np.log(np.clip(weights, 1e-300, None))


def responsibilities(X, weights, means, covariances):
    """E step, computed in log space for numerical stability."""
    log_prob = _weighted_log_prob(np.asarray(X, dtype=float), weights, means, covariances)
    resp = np.exp(log_prob - logsumexp(log_prob, axis=1, keepdims=True))
    assert np.allclose(resp.sum(axis=1), 1.0), "Rows must sum to one"
    return resp


# %% question="e-step" name="student-5"
def responsibilities(X, weights, means, covariances):
    """X has shape (n, d), weights (k,), means (k, d) and covariances (k, d, d). Return shape (n, k)."""
    n = len(X)
    k = len(weights)
    R = np.zeros((n, k))
    for i in range(n):
        a = np.zeros(k)
        for j in range(k):
            a[j] = np.log(weights[j]) + multivariate_normal.logpdf(X[i], means[j], covariances[j])
        m = max(a)
        for j in range(k):
            R[i][j] = np.e ** (a[j] - m) / sum(np.e ** (a - m))
    print("R is", R)
    return R


# %% question="e-step" name="student-6"
def responsibilities(X, weights, means, covariances):
    N = X.shape[0]
    K = np.size(weights)
    A = np.zeros((K, N))
    for k in range(0, K):
        A[k, :] = np.log(weights[k]) + multivariate_normal.logpdf(
            X, means[k, :], covariances[k, :, :]
        )
    A = np.exp(A - np.tile(A.max(0), (K, 1)))
    return np.matrix(A / np.tile(A.sum(0), (K, 1))).T


# %% question="m-step" name="student-1"
def m_step(X, R):
    N = R.sum(0)
    mu = R.T @ X / N[:, None]
    second = np.einsum("nk,ni,nj->kij", R, X, X) / N[:, None, None]
    return N / N.sum(), mu, second - mu[:, :, None] * mu[:, None, :]


# %% question="m-step" name="student-2"
def m_step(X, R):
    n, d, k = len(X), len(X[0]), len(R[0])
    weights, means, covariances = [], [], []
    for j in range(k):
        size = sum(R[i][j] for i in range(n))
        mean = [sum(R[i][j] * X[i][a] for i in range(n)) / size for a in range(d)]
        cov = [[0.0] * d for _ in range(d)]
        for a in range(d):
            for b in range(d):
                for i in range(n):
                    cov[a][b] += R[i][j] * (X[i][a] - mean[a]) * (X[i][b] - mean[b]) / size
            cov[a][a] += 0.001
        weights.append(size / n)
        means.append(mean)
        covariances.append(cov)
    return [weights, means, covariances]


# %% question="m-step" name="student-3"
import pandas as pd


def m_step(X, R):
    data, shares = pd.DataFrame(X), pd.DataFrame(R)
    means = shares.T.dot(data).div(shares.sum(), axis=0)
    covariances = []
    for j in shares:
        centred = data - means.loc[j]
        covariances.append(centred.mul(shares[j], axis=0).T.dot(centred) / shares[j].sum())
    return shares.mean(), means, covariances


# %% question="m-step" name="student-4"
from typing import NamedTuple


class MixtureParameters(NamedTuple):
    weights: np.ndarray
    means: np.ndarray
    covariances: np.ndarray


def m_step(X, R, reg_covar: float = 1e-6) -> MixtureParameters:
    """Maximisation step: re-estimate the parameters from the responsibilities."""
    n_samples, n_features = X.shape
    nk = R.sum(axis=0) + 10 * np.finfo(float).eps  # avoid division by zero
    means = (R.T @ X) / nk[:, np.newaxis]
    covariances = np.empty((R.shape[1], n_features, n_features))
    for j in range(R.shape[1]):
        diff = X - means[j]
        cov = (R[:, j] * diff.T) @ diff / nk[j]
        covariances[j] = 0.5 * (cov + cov.T)  # enforce symmetry
        covariances[j].flat[:: n_features + 1] += reg_covar
    return MixtureParameters(nk / n_samples, means, covariances)


# %% question="m-step" name="student-5"
def m_step(X, R):
    n, d = X.shape
    k = R.shape[1]
    weights = np.zeros(k)
    means = np.zeros((k, d))
    covariances = np.zeros((k, d, d))
    for j in range(k):
        Nj = 0
        for i in range(n):
            Nj = Nj + R[i, j]
        weights[j] = Nj / n
        for i in range(n):
            means[j] = means[j] + 1 / Nj * R[i, j] * X[i]
        for i in range(n):
            covariances[j] = covariances[j] + 1 / Nj * R[i, j] * np.outer(
                X[i] - means[j], X[i] - means[j]
            )
        covariances[j] = covariances[j] + 0.001 * np.eye(d)
    return (weights, means, covariances)


# %% question="m-step" name="student-6"
def m_step(X, R):
    K = R.shape[1]
    d = X.shape[1]
    mu = np.vstack([np.average(X, axis=0, weights=R[:, k]) for k in range(K)])
    # like cov.wt(X, wt, method = "ML")
    Sigma = np.stack(
        [np.cov(X, rowvar=False, aweights=R[:, k], bias=True).reshape(d, d) for k in range(K)]
    )
    return np.mean(R, 0), mu, Sigma


# %% question="log-likelihood" name="student-1"
def log_likelihood(X, weights, means, covariances):
    logs = np.column_stack(
        [multivariate_normal.logpdf(X, m, c) for m, c in zip(means, covariances)]
    )
    return logsumexp(logs, b=weights, axis=1).sum()


# %% question="log-likelihood" name="student-2"
import math


def log_likelihood(X, weights, means, covariances):
    total = 0
    for point in X:
        density = 0
        for w, m, c in zip(weights, means, covariances):
            density += w * multivariate_normal.pdf(point, m, c)
        total += math.log(density)
    return total


# %% question="log-likelihood" name="student-3"
import pandas as pd


def log_likelihood(X, weights, means, covariances):
    densities = pd.DataFrame(
        {
            j: np.atleast_1d(multivariate_normal(means[j], covariances[j]).pdf(X))
            for j in range(len(weights))
        }
    )
    return densities.dot(weights).pipe(np.log).sum()


# %% question="log-likelihood" name="student-4"
def log_likelihood(X, weights, means, covariances) -> float:
    """Total (not mean) log-likelihood of X under the mixture."""
    X = np.asarray(X, dtype=float)
    log_prob = np.zeros((X.shape[0], len(weights)))
    for j, (weight, mean, cov) in enumerate(zip(weights, means, covariances)):
        # A small epsilon guards against log(0)
        log_prob[:, j] = np.log(weight + 1e-12) + multivariate_normal.logpdf(X, mean=mean, cov=cov)
    return float(np.sum(logsumexp(log_prob, axis=1)))


# %% question="log-likelihood" name="student-5"
def log_likelihood(X, weights, means, covariances):
    l = 0
    for i in range(len(X)):
        inside = 0
        for j in range(len(weights)):
            inside = inside + weights[j] * np.exp(
                multivariate_normal.logpdf(X[i], means[j], covariances[j])
            )
        l = l + np.log(inside)
    return round(l, 3)


# %% question="log-likelihood" name="student-6"
def log_likelihood(X, weights, means, covariances):
    N = X.shape[0]
    K = len(weights)
    P = np.zeros((N, K))
    for k in range(K):
        P[:, k] = multivariate_normal.pdf(X, means[k, :], covariances[k, :, :])
    return np.ones((1, N)) @ np.log(P @ weights.reshape(K, 1))


# %% question="em" name="student-1"
def em(k, X, restarts=5, tol=1e-6):
    n, d = X.shape
    rng = np.random.default_rng()
    best = -np.inf, None
    for _ in range(restarts):
        w, mu = np.full(k, 1 / k), X[rng.choice(n, k, replace=False)]
        S = np.broadcast_to(np.atleast_2d(np.cov(X.T)), (k, d, d))
        old = -np.inf
        for _ in range(500):
            D = X[:, None] - mu
            A = np.log(w) - 0.5 * (
                np.einsum("nki,kij,nkj->nk", D, np.linalg.inv(S), D) + np.linalg.slogdet(S)[1]
            )
            each = np.logaddexp.reduce(A, axis=1)
            R = np.exp(A - each[:, None])
            N = R.sum(0)
            w, mu = N / n, R.T @ X / N[:, None]
            D = X[:, None] - mu
            S = np.einsum("nk,nki,nkj->kij", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
            if each.mean() - old < tol:
                break
            old = each.mean()
        if old > best[0]:
            best = old, (w, mu, S)
    return best[1]


# %% question="em" name="student-2"
import math
import random


def em(k, X):
    n, d = len(X), len(X[0])
    R = []
    for i in range(n):
        row = [random.random() for j in range(k)]
        R.append([r / sum(row) for r in row])
    for round_number in range(100):
        weights, means, covariances = [], [], []
        for j in range(k):
            size = sum(R[i][j] for i in range(n))
            mean = sum(R[i][j] * X[i] for i in range(n)) / size
            cov = sum(R[i][j] * np.outer(X[i] - mean, X[i] - mean) for i in range(n)) / size
            weights.append(size / n)
            means.append(mean)
            covariances.append(cov + 0.0001 * np.eye(d))
        bells = [multivariate_normal(means[j], covariances[j]) for j in range(k)]
        for i in range(n):
            claims = [weights[j] * bells[j].pdf(X[i]) for j in range(k)]
            R[i] = [c / sum(claims) for c in claims]
    return weights, means, covariances


# %% question="em" name="student-3"
import pandas as pd
from sklearn.cluster import KMeans


def em(k, X):
    R = pd.get_dummies(KMeans(k, n_init=10).fit_predict(X)).astype(float)
    for _ in range(200):
        weights = R.mean().to_numpy()
        means = np.array([np.average(X, axis=0, weights=R[j]) for j in R])
        covariances = np.array(
            [np.cov(X.T, aweights=R[j], ddof=0) + 1e-5 * np.eye(X.shape[1]) for j in R]
        )
        claims = pd.DataFrame(
            {j: weights[j] * multivariate_normal.pdf(X, means[j], covariances[j]) for j in R}
        )
        new = claims.div(claims.sum(axis=1), axis=0)
        if (new - R).abs().max().max() < 0.001:
            break
        R = new
    return weights, means, covariances


# %% question="em" name="student-4"
from dataclasses import dataclass


@dataclass
class GaussianMixtureEM:
    """A from-scratch Gaussian mixture with k-means++ seeding."""

    n_components: int
    tol: float = 1e-3
    max_iter: int = 100
    reg_covar: float = 1e-6
    random_state: int = 42

    def _seed(self, X):
        rng = np.random.default_rng(self.random_state)
        centres = [X[rng.integers(len(X))]]
        while len(centres) < self.n_components:
            gaps = np.min([np.sum((X - c) ** 2, axis=1) for c in centres], axis=0)
            centres.append(X[rng.choice(len(X), p=gaps / gaps.sum())])
        labels = np.argmin([np.sum((X - c) ** 2, axis=1) for c in centres], axis=0)
        return np.eye(self.n_components)[labels]

    def fit(self, X):
        resp, previous = self._seed(X), -np.inf
        for iteration in range(self.max_iter):
            nk = resp.sum(axis=0) + 1e-10
            self.weights_, self.means_ = nk / len(X), resp.T @ X / nk[:, None]
            self.covariances_ = np.stack(
                [
                    (r * (X - m).T) @ (X - m) / size + self.reg_covar * np.eye(X.shape[1])
                    for r, m, size in zip(resp.T, self.means_, nk)
                ]
            )
            log_prob = np.log(self.weights_) + np.column_stack(
                [
                    multivariate_normal.logpdf(X, m, c)
                    for m, c in zip(self.means_, self.covariances_)
                ]
            )
            log_norm = logsumexp(log_prob, axis=1, keepdims=True)
            resp = np.exp(log_prob - log_norm)
            if abs(log_norm.mean() - previous) < self.tol:
                print(f"Converged after {iteration + 1} iterations")
                break
            previous = log_norm.mean()
        return self


def em(k, X):
    """Fit a k-component mixture and return (weights, means, covariances)."""
    if k < 1:
        raise ValueError("k must be positive")
    model = GaussianMixtureEM(k).fit(np.asarray(X, dtype=float))
    return model.weights_, model.means_, model.covariances_


# %% question="em" name="student-5"
def em(k, X):
    n, d = X.shape
    # 1. start with random responsibilities
    R = np.random.rand(n, k)
    R = R / R.sum(axis=1).reshape(n, 1)
    old = -999999
    for step in range(100):
        # 2. M step and E step
        weights = R.sum(axis=0) / n
        means = np.zeros((k, d))
        covariances = np.zeros((k, d, d))
        claims = np.zeros((n, k))
        for j in range(k):
            means[j] = np.dot(R[:, j], X) / R[:, j].sum()
            covariances[j] = np.dot(R[:, j] * (X - means[j]).T, X - means[j]) / R[
                :, j
            ].sum() + 1e-6 * np.eye(d)
            claims[:, j] = weights[j] * np.exp(
                multivariate_normal.logpdf(X, means[j], covariances[j])
            )
        R = claims / claims.sum(axis=1).reshape(n, 1)
        # 3. stop when l / n changes by less than 0.001
        l = np.log(claims.sum(axis=1)).sum()
        if abs(l / n - old / n) < 0.001:
            break
        old = l
    return weights, means, covariances


# %% question="em" name="student-6"
def em(k, X):
    [N, d] = X.shape
    idx = np.random.permutation(N)[0:k]
    mu = X[idx, :].astype(float)
    p = np.ones(k) / k
    Sigma = np.tile(np.eye(d), (k, 1, 1))
    delta = np.inf
    while delta > 1e-3:
        G = np.zeros((N, k))
        for j in range(k):
            G[:, j] = np.log(p[j]) + multivariate_normal.logpdf(X, mu[j, :], Sigma[j, :, :])
        G = np.exp(G - logsumexp(G, 1)[:, None])
        mu_old = mu.copy()
        for j in range(k):
            Nj = np.sum(G[:, j])
            p[j] = Nj / N
            mu[j, :] = G[:, j] @ X / Nj
            Xc = X - np.tile(mu[j, :], (N, 1))
            Sigma[j, :, :] = Xc.T @ np.diag(G[:, j]) @ Xc / Nj + 1e-3 * np.eye(d)
        delta = np.max(np.abs(mu - mu_old))
    return p, mu, Sigma


# %% question="em" name="student-7"
def em(k, X):
    # Random hard labels, no ridge, and a fresh start whenever a covariance has no inverse.
    n, d = X.shape
    R = np.eye(k)[np.random.permutation(n) % k]
    trace = []
    try:
        while len(trace) < 2 or abs(trace[-1] - trace[-2]) >= 1e-3:
            w = R.mean(0)
            mu = [np.average(X, 0, r) for r in R.T]
            S = [np.atleast_2d(np.cov(X.T, aweights=r, bias=True)) for r in R.T]
            A = np.array(
                [np.log(w[j]) + multivariate_normal.logpdf(X, mu[j], S[j]) for j in range(k)]
            )
            trace.append(logsumexp(A, 0).sum())
            R = np.exp(A - logsumexp(A, 0)).T
    except (np.linalg.LinAlgError, ValueError):
        return em(k, X)
    return w, mu, S


# %% question="em" name="student-8"
def em(k, X):
    # Equal slices along the first column, and a thousand rounds whatever happens.
    n, d = X.shape
    R = np.zeros((n, k))
    for j, rows in enumerate(np.array_split(np.argsort(X[:, 0]), k)):
        R[rows, j] = 1
    for _ in range(1000):
        N = R.sum(axis=0)
        means = R.T @ X / N[:, None]
        covs = np.array(
            [
                (R[:, j] * (X - means[j]).T) @ (X - means[j]) / N[j] + 1e-8 * np.eye(d)
                for j in range(k)
            ]
        )
        R = np.column_stack(
            [
                N[j] * multivariate_normal.pdf(X, means[j], covs[j], allow_singular=True)
                for j in range(k)
            ]
        )
        R /= R.sum(axis=1, keepdims=True)
    return N / n, means, covs


# %% question="em" name="student-9"
def one_run(k, X, seed):
    n, d = X.shape
    R = np.random.RandomState(seed).dirichlet(np.ones(k), n)
    before = None
    for _ in range(300):
        N = R.sum(0)
        mu = R.T @ X / N[:, None]
        S = np.array(
            [
                (R[:, [j]] * (X - mu[j])).T @ (X - mu[j]) / N[j] + 1e-4 * np.identity(d)
                for j in range(k)
            ]
        )
        A = np.stack(
            [np.log(N[j] / n) + multivariate_normal(mu[j], S[j]).logpdf(X) for j in range(k)], 1
        )
        ll = logsumexp(A, axis=1)
        R = np.exp(A - ll[:, None])
        if before is not None and np.isclose(ll.sum(), before):
            break
        before = ll.sum()
    return ll.sum(), (N / n, mu, S)


def em(k, X):
    runs = [one_run(k, X, seed) for seed in range(10)]
    return max(runs, key=lambda run: run[0])[1]


# %% question="em" name="student-10"
from sklearn.cluster import KMeans


def em(k, X):
    n, d = X.shape
    means = KMeans(n_clusters=k, n_init=1, random_state=0).fit(X).cluster_centers_
    weights = np.ones(k) / k
    covariances = np.array([np.diag(X.var(axis=0))] * k)
    history = []
    for _ in range(100):
        claims = np.array(
            [w * multivariate_normal.pdf(X, m, c) for w, m, c in zip(weights, means, covariances)]
        ).T
        history.append(np.log(claims.sum(axis=1)).sum())
        # The change is measured relative to the log-likelihood itself.
        if len(history) > 1 and abs(history[-1] - history[-2]) < 1e-4 * abs(history[-2]):
            break
        R = claims / claims.sum(axis=1, keepdims=True)
        weights = R.mean(axis=0)
        means = R.T @ X / R.sum(axis=0)[:, None]
        covariances = np.array(
            [(r * (X - m).T) @ (X - m) / r.sum() + 1e-6 * np.eye(d) for r, m in zip(R.T, means)]
        )
    order = np.argsort(-weights)
    return weights[order], means[order], covariances[order]


# %% question="climb" name="student-1"
fig, ax = plt.subplots()
ax.plot(range(1, 16), [m.score_samples(X).sum() for m in history], "o-")
ax.set(xlabel="round", ylabel=r"$\ell$")
# %% question="climb" name="student-2"
number = 0
for model in history:
    number += 1
    plt.scatter(number, model.score(X) * len(X), color="black")
plt.show()


# %% question="climb" name="student-3"
import pandas as pd
import seaborn as sns

climb = pd.DataFrame({"round": range(1, 16), "loglik": [len(X) * m.score(X) for m in history]})
sns.relplot(data=climb, x="round", y="loglik", kind="line", marker="o")


# %% question="climb" name="student-4"
import numpy as np

rounds = np.arange(1, len(history) + 1)
log_likelihoods = np.array([model.score(X) * X.shape[0] for model in history])

fig, (top, bottom) = plt.subplots(2, 1, figsize=(8, 7), sharex=True)
top.plot(rounds, log_likelihoods, marker="o", label="Log-likelihood")
top.axhline(log_likelihoods[-1], linestyle="--", color="grey", label="Final value")
top.legend()
bottom.bar(rounds[1:], np.diff(log_likelihoods))
bottom.set(xlabel="EM round", ylabel="Gain")
plt.tight_layout()
plt.show()


# %% question="climb" name="student-5"
ls = []
for i in range(15):
    ls.append(round(history[i].score(X) * len(X), 1))
plt.plot(["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15"], ls)


# %% question="climb" name="student-6"
L = np.zeros((15, 1))
for t in range(1, 16):
    L[t - 1] = X.shape[0] * history[t - 1].score(X)
plt.figure(1)
plt.clf()
plt.stairs(L[:, 0], np.arange(0.5, 16), baseline=None)
plt.plot(np.linspace(1, 15, 15), L, "r*")
plt.grid(True)


# %% question="limit" name="student-2"
limit_weights = [0.43, 0.57]
limit_means = [30, 38.25]

print(limit_weights, limit_means)


# %% question="limit" name="student-1"
near = np.abs(x[:, None] - means).argmin(1)
limit_weights = np.bincount(near) / len(x)
limit_means = np.bincount(near, x) / np.bincount(near)

print(limit_weights, limit_means)


# %% question="collapse" name="student-2"
collapsing_means = [5, 17]
rise = 2.30


# %% question="collapse" name="student-6"
collapsing_means = np.array([20, x.mean()])
rise = 0.5 * np.log(100)


# %% question="iris-bic" name="student-1"
iris_bics = np.array([GaussianMixture(k, n_init=3).fit(X).bic(X) for k in range(1, 6)])
iris_k = iris_bics.argmin() + 1
k, d = 3, 4
parameter_counts = k - 1 + k * d + np.array([k, k * d, d * (d + 1) / 2, k * d * (d + 1) / 2])


# %% question="iris-bic" name="student-2"
import math

iris_bics = []
for k in [1, 2, 3, 4, 5]:
    model = GaussianMixture(k, covariance_type="full", n_init=3)
    model.fit(X)
    iris_bics.append(-2 * 150 * model.score(X) + (15 * k - 1) * math.log(150))
iris_k = iris_bics.index(min(iris_bics)) + 1
parameter_counts = 17, 26, 24, 44


# %% question="iris-bic" name="student-3"
import pandas as pd

iris_bics = pd.Series(
    {k: GaussianMixture(k, n_init=3, random_state=1).fit(X).bic(X) for k in range(1, 6)}
)
iris_k = iris_bics.idxmin()
iris_bics.plot(marker="o")
parameter_counts = pd.Series({"spherical": 17, "diag": 26, "tied": 24, "full": 44})


# %% question="iris-bic" name="student-4"
def fit_mixture(k: int, covariance_type: str = "full") -> GaussianMixture:
    """Fit one mixture, with enough restarts to be reproducible."""
    return GaussianMixture(
        k, covariance_type=covariance_type, n_init=10, max_iter=500, tol=1e-5, random_state=42
    ).fit(X)


iris_bics = [float(fit_mixture(k).bic(X)) for k in range(1, 6)]
iris_k = int(np.argmin(iris_bics)) + 1
parameter_counts = {
    name: fit_mixture(3, name)._n_parameters() for name in ("spherical", "diag", "tied", "full")
}


# %% question="iris-bic" name="student-5"
model1 = GaussianMixture(1, covariance_type="full", n_init=3).fit(X)
model2 = GaussianMixture(2, covariance_type="full", n_init=3).fit(X)
model3 = GaussianMixture(3, covariance_type="full", n_init=3).fit(X)
model4 = GaussianMixture(4, covariance_type="full", n_init=3).fit(X)
model5 = GaussianMixture(5, covariance_type="full", n_init=3).fit(X)
iris_bics = [round(m.bic(X)) for m in [model1, model2, model3, model4, model5]]
iris_k = 2
parameter_counts = [2 + 12 + 3, 2 + 12 + 12, 2 + 12 + 10, 2 + 12 + 30]


# %% question="iris-bic" name="student-6"
iris_bics = np.zeros((5, 1))
for k in range(1, 6):
    iris_bics[k - 1] = GaussianMixture(n_components=k).fit(X).bic(X)
iris_k = np.where(iris_bics == iris_bics.min())[0] + 1
parameter_counts = np.r_[17, 26, 24, 44]


# %% question="own-bic" name="student-1"
least_bic, best_k, best_type = min(
    (GaussianMixture(k, covariance_type=t, n_init=3).fit(X).bic(X), k, t)
    for k in range(1, 6)
    for t in covariance_types
)


# %% question="own-bic" name="student-2"
least_bic = float("inf")
for t in covariance_types:
    for k in range(1, 6):
        bic = GaussianMixture(k, covariance_type=t, n_init=3).fit(X).bic(X)
        if bic < least_bic:
            least_bic, best_k, best_type = bic, k, t
least_bic = round(least_bic, 1)
print(best_k, best_type, least_bic)


# %% question="own-bic" name="student-3"
import pandas as pd
import seaborn as sns

table = pd.DataFrame(
    [
        (k, t, GaussianMixture(k, covariance_type=t, n_init=3).fit(X).bic(X))
        for k in range(1, 6)
        for t in covariance_types
    ],
    columns=["k", "type", "bic"],
)
sns.lineplot(table, x="k", y="bic", hue="type")
winner = table.nsmallest(1, "bic")
best_k, best_type, least_bic = winner["k"].values, winner["type"].values, winner["bic"].values


# %% question="own-bic" name="student-4"
from itertools import product

results = {}
for k, covariance_type in product(range(1, 6), covariance_types):
    model = GaussianMixture(
        k, covariance_type=covariance_type, n_init=5, tol=1e-6, max_iter=1000, random_state=0
    )
    results[k, covariance_type] = model.fit(X).bic(X)
(best_k, best_type), least_bic = min(results.items(), key=lambda item: item[1])
print(f"Best model: k={best_k}, type={best_type!r}, BIC={least_bic:.1f}")


# %% question="own-bic" name="student-5"
bics = []
ks = []
types = []
for k in range(1, 6):
    for t in covariance_types:
        model = GaussianMixture(k, covariance_type=t, n_init=3)
        model.fit(X)
        bics.append(model.bic(X))
        ks.append(k)
        types.append(t)
best_k = ks[np.argmin(bics)]
best_type = types[np.argmin(bics)]
least_bic = "%.1f" % min(bics)


# %% question="own-bic" name="student-6"
B = np.zeros((5, 4))
for i in range(5):
    for j in range(4):
        B[i, j] = (
            GaussianMixture(i + 1, covariance_type=covariance_types[j], n_init=3).fit(X).bic(X)
        )
[i, j] = np.unravel_index(B.argmin(), B.shape)
best_k = i + 1.0
best_type = np.array(covariance_types)[j]
least_bic = B[i, j]


# %% question="ellipses" name="student-1"
def draw_ellipses(means, covariances):
    t = np.linspace(0, 2 * np.pi, 100)
    rings = means[:, :, None] + 2 * np.linalg.cholesky(covariances) @ np.array(
        [np.cos(t), np.sin(t)]
    )
    plt.plot(rings[:, 0].T, rings[:, 1].T)


# %% question="ellipses" name="student-2"
import math


def draw_ellipses(means, covariances):
    for (mx, my), ((a, b), (_, c)) in zip(means, covariances):
        root = math.sqrt(((a - c) / 2) ** 2 + b * b)
        long, short = 2 * math.sqrt((a + c) / 2 + root), 2 * math.sqrt((a + c) / 2 - root)
        tilt = math.atan2(2 * b, a - c) / 2
        xs, ys = [], []
        for degrees in range(0, 360, 10):
            u, v = long * math.cos(math.radians(degrees)), short * math.sin(math.radians(degrees))
            xs.append(mx + u * math.cos(tilt) - v * math.sin(tilt))
            ys.append(my + u * math.sin(tilt) + v * math.cos(tilt))
        plt.fill(xs, ys, alpha=0.3)
    plt.show()


# %% question="ellipses" name="student-3"
import pandas as pd
import seaborn as sns


def draw_ellipses(means, covariances):
    t = np.linspace(0, 2 * np.pi, 60)
    frames = []
    for j, (m, c) in enumerate(zip(means, covariances)):
        values, vectors = np.linalg.eigh(c)
        ring = m + 2 * np.c_[np.cos(t), np.sin(t)] * np.sqrt(values) @ vectors.T
        frames.append(pd.DataFrame(ring, columns=["x", "y"]).assign(component=str(j)))
    sns.lineplot(
        pd.concat(frames, ignore_index=True),
        x="x",
        y="y",
        hue="component",
        sort=False,
        estimator=None,
    )


# %% question="ellipses" name="student-4"
def draw_ellipses(means, covariances, n_std: float = 2.0, ax=None) -> None:
    """Draw each component's 2-sigma ellipse, with a fainter 1-sigma one inside it."""
    ax = ax or plt.gca()
    for j, (mean, cov) in enumerate(zip(means, covariances)):
        values, vectors = np.linalg.eigh(cov)
        values, vectors = values[::-1], vectors[:, ::-1]
        angle = np.degrees(np.arctan2(vectors[1, 0], vectors[0, 0]))
        for scale, alpha in ((n_std, 0.3), (1.0, 0.15)):
            width, height = 2 * scale * np.sqrt(values)
            ax.add_patch(
                Ellipse(
                    xy=mean, width=width, height=height, angle=angle, color=f"C{j}", alpha=alpha
                )
            )
        ax.plot(*mean, "k+")
        ax.annotate(f"Component {j + 1}", mean)
    ax.autoscale_view()


# %% question="ellipses" name="student-5"
def draw_ellipses(means, covariances):
    for j in range(len(means)):
        values, vectors = np.linalg.eig(covariances[j])
        angle = np.arctan(vectors[1][0] / vectors[0][0]) * 180 / 3.14
        e = Ellipse(
            means[j], 4 * np.sqrt(values[0]), 4 * np.sqrt(values[1]), angle=angle, fill=False
        )
        plt.gca().add_artist(e)


# %% question="ellipses" name="student-6"
def draw_ellipses(means, covariances):
    for k in range(means.shape[0]):
        mu = means[k, :]
        S = covariances[k, :, :]
        P = np.linalg.inv(S)
        s = 3 * np.sqrt(np.diag(S))
        [U, V] = np.meshgrid(np.linspace(-s[0], s[0], 50), np.linspace(-s[1], s[1], 50))
        Q = P[0, 0] * U**2 + 2 * P[0, 1] * U * V + P[1, 1] * V**2
        plt.contour(U + mu[0], V + mu[1], Q, [4], colors="k")
    plt.axis("equal")


# %% question="fish" name="student-1"
young = lake_model.means_.argmin()
share_young, chance_young = (
    lake_model.weights_[young],
    lake_model.predict_proba([[new_length]])[0, young],
)


# %% question="fish" name="student-2"
import math

parts = []
for j in range(2):
    m, v, w = lake_model.means_[j][0], lake_model.covariances_[j][0][0], lake_model.weights_[j]
    parts.append(
        (m, w, w * math.exp(-((new_length - m) ** 2) / (2 * v)) / math.sqrt(2 * math.pi * v))
    )
parts.sort()
share_young = round(parts[0][1], 2)
chance_young = round(parts[0][2] / (parts[0][2] + parts[1][2]), 2)


# %% question="fish" name="student-3"
import pandas as pd

table = pd.DataFrame(
    {
        "mean": lake_model.means_.ravel(),
        "weight": lake_model.weights_,
        "chance": lake_model.predict_proba([[new_length]]).ravel(),
    }
).sort_values("mean")
share_young, chance_young = table.head(1)["weight"], table.head(1)["chance"]


# %% question="fish" name="student-4"
# The young component is the one with the smaller mean length.
young_index = int(np.argmin(lake_model.means_.ravel()))
# The mixing weight is the prior, and the responsibility is the posterior.
share_young = float(lake_model.predict_proba(lengths)[:, young_index].mean())
chance_young = float(
    lake_model.predict_proba(np.array([[new_length]], dtype=float))[0, young_index]
)


# %% question="fish" name="student-5"
if lake_model.means_[0] < lake_model.means_[1]:
    share_young = lake_model.weights_[0]
    chance_young = lake_model.predict_proba([[new_length]])[:, 0]
else:
    share_young = lake_model.weights_[1]
    chance_young = lake_model.predict_proba([[new_length]])[:, 1]


# %% question="fish" name="student-6"
from scipy.stats import norm

mu = lake_model.means_.flatten()
sd = np.sqrt(lake_model.covariances_.flatten())
p = lake_model.weights_
post = p * norm.pdf(new_length, mu, sd)
post = post / sum(post)
share_young = p[mu == min(mu)]
chance_young = post[mu == min(mu)]
