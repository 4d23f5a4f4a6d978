"""Right answers to `em`, with each kind of start, stop and ridge that the worksheet allows."""


# %% question="em" name="rows-identity-no-ridge"
def em(k, X):
    n, d = X.shape
    means = X[np.random.choice(n, k, replace=False)]
    covs, weights, old = np.array([np.eye(d)] * k), np.ones(k) / k, -np.inf
    for _ in range(100):
        P = np.array(
            [weights[j] * multivariate_normal(means[j], covs[j]).pdf(X) for j in range(k)]
        ).T
        R = P / P.sum(axis=1)[:, None]
        for j in range(k):
            weights[j] = R[:, j].mean()
            means[j] = np.average(X, axis=0, weights=R[:, j])
            covs[j] = (R[:, j] * (X - means[j]).T) @ (X - means[j]) / R[:, j].sum()
        new = np.log(P.sum(axis=1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return weights, means, covs


# %% question="em" name="near-the-saddle-loosest-stop"
def em(k, X):
    n, d = X.shape
    R = np.random.rand(n, k)
    R /= R.sum(1, keepdims=True)
    scores = [-np.inf]
    while True:
        N = R.sum(0)
        mu = R.T @ X / N[:, None]
        S = [(R[:, j] * (X - mu[j]).T) @ (X - mu[j]) / N[j] + 1e-3 * np.eye(d) for j in range(k)]
        L = np.log(N / n) + np.array([multivariate_normal.logpdf(X, m, s) for m, s in zip(mu, S)]).T
        total = logsumexp(L, axis=1)
        R = np.exp(L - total[:, None])
        scores.append(total.mean())
        if scores[-1] - scores[-2] < 1e-3:
            return list(N / n), mu.tolist(), S


# %% question="em" name="kmeans-start-self-seeded"
from sklearn.cluster import KMeans


def em(k, X, max_iter=200, tol=1e-4, reg=1e-6):
    R = np.eye(k)[KMeans(k, n_init=1, random_state=42).fit(X).labels_]
    last = None
    for _ in range(max_iter):
        pi = R.mean(0)
        mu = np.stack([np.average(X, 0, r) for r in R.T])
        sigma = np.stack([np.cov(X.T, aweights=r, ddof=0) + reg * np.eye(X.shape[1]) for r in R.T])
        logs = np.stack([multivariate_normal.logpdf(X, *c) for c in zip(mu, sigma)], 1) + np.log(pi)
        norm = logsumexp(logs, 1, keepdims=True)
        R = np.exp(logs - norm)
        if last is not None and abs(norm.mean() - last) < tol:
            break
        last = norm.mean()
    return pi, mu, sigma


# %% question="em" name="best-of-three-until-means-rest"
def run_once(k, X, rng):
    n, d = X.shape
    w, mu = np.full(k, 1 / k), rng.choice(X, k, replace=False)
    S = np.tile(np.atleast_2d(np.cov(X.T)), (k, 1, 1))
    for _ in range(300):
        D = X - mu[:, None]
        L = np.log(w) - 0.5 * (np.linalg.slogdet(S)[1] + (D @ np.linalg.inv(S) * D).sum(2).T)
        total = np.logaddexp.reduce(L, 1)
        R = np.exp(L - total[:, None])
        w, before, mu = R.mean(0), mu, R.T @ X / R.sum(0)[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R / R.sum(0), D, D) + 1e-6 * np.eye(d)
        if np.abs(mu - before).max() < 1e-3:
            break
    return total.sum(), (w, mu, S)


def em(k, X):
    rng = np.random.default_rng(0)
    return max((run_once(k, X, rng) for _ in range(3)), key=lambda run: run[0])[1]


# %% question="em" name="hundred-rounds-old-means-float32"
def em(k, X):
    n, d = X.shape
    w, S = np.ones(k) / k, np.array([np.diag(X.var(0))] * k)
    mu = np.random.uniform(X.min(0), X.max(0), (k, d))
    for _ in range(100):
        D = X - mu[:, None]
        P = w * np.exp(-0.5 * (D @ np.linalg.inv(S) * D).sum(2).T) / np.linalg.det(S) ** 0.5
        R = P / (P.sum(1, keepdims=True) + 1e-300)
        S = np.einsum("nk,kna,knb->kab", R / R.sum(0), D, D) + 1e-4 * np.eye(d)
        w, mu = R.mean(0), R.T @ X / R.sum(0)[:, None]
    return w.astype("float32"), mu.astype("float32"), S.astype("float32")


# %% question="em" name="point-by-point-from-random-labels"
import math
import random


def em(k, X):
    n, d = X.shape
    labels = [i % k for i in range(n)]
    random.shuffle(labels)
    R = [[float(label == j) for j in range(k)] for label in labels]
    old = -math.inf
    for step in range(1000):
        weights, means, covariances, claims = [], [], [], []
        for j in range(k):
            N = sum(row[j] for row in R)
            mean = sum(row[j] * x for row, x in zip(R, X)) / N
            cov = sum(row[j] * np.outer(x - mean, x - mean) for row, x in zip(R, X)) / N
            cov = cov + 1e-5 * np.eye(d)
            inverse, height = np.linalg.inv(cov), N / n / math.sqrt(np.linalg.det(cov))
            claims.append([height * math.exp(-(x - mean) @ inverse @ (x - mean) / 2) for x in X])
            weights.append(N / n)
            means.append(mean)
            covariances.append(cov)
        R = [[claim / sum(row) for claim in row] for row in zip(*claims)]
        new = sum(math.log(sum(row)) for row in zip(*claims)) / n
        if abs(new - old) < 0.001:
            break
        old = new
    return weights, means, covariances
