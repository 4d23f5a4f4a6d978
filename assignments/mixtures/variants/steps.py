"""Answers to the functions that have one right result."""

# %% question="log-density" name="cholesky"
from scipy.linalg import cholesky, solve_triangular


def log_density(X, mean, covariance):
    L = cholesky(covariance + 1e-6 * np.eye(len(mean)), lower=True)
    z = solve_triangular(L, (X - mean).T, lower=True)
    return -0.5 * (z**2).sum(0) - np.log(np.diag(L)).sum() - 0.5 * X.shape[1] * np.log(2 * np.pi)


# %% question="log-density" name="row-by-row"
def log_density(X, mean, covariance):
    P, c = np.linalg.inv(covariance), np.log(np.linalg.det(2 * np.pi * covariance))
    return [-(c + (x - mean) @ P @ (x - mean)) / 2 for x in X]


# %% question="log-density" name="eigenvalues-that-may-be-complex"
def log_density(X, mean, covariance):
    values, vectors = np.linalg.eig(covariance)
    return -0.5 * (np.log(2 * np.pi * values) + ((X - mean) @ vectors) ** 2 / values).sum(1)


# %% question="log-density" name="bare-determinant" faults="determinant-not-logged" at_most=0.45
def log_density(X, mean, covariance):
    q = np.sum((X - mean) @ np.linalg.inv(covariance) * (X - mean), 1)
    return -0.5 * (len(mean) * np.log(2 * np.pi) + np.linalg.det(covariance) + q)


# %% question="log-density" name="one-log-two-pi" faults="no-factor-d" at_least=0.45 at_most=0.45
def log_density(X, mean, covariance):
    D = X - mean
    q = np.sum(D @ np.linalg.inv(covariance) * D, axis=1)
    return -0.5 * (np.log(2 * np.pi) + np.log(np.linalg.det(covariance)) + q)


# %% question="log-density" name="not-inverted" faults="no-inverse" at_least=0.45 at_most=0.45
def log_density(X, mean, covariance):
    D = X - mean
    return -0.5 * (np.log(np.linalg.det(2 * np.pi * covariance)) + np.sum(D @ covariance * D, 1))


# %% question="log-density" name="two-terms" faults="no-determinant" at_least=0.45 at_most=0.45
def log_density(X, mean, covariance):
    D = X - mean
    return -0.5 * (len(mean) * np.log(2 * np.pi) + np.sum(D @ np.linalg.inv(covariance) * D, 1))


# %% question="log-density" name="column-by-column" faults="diagonal-only" at_least=0.45 at_most=0.45
def log_density(X, mean, covariance):
    v = np.diag(covariance)
    return -0.5 * (np.log(2 * np.pi * v) + (X - mean) ** 2 / v).sum(1)


# %% question="log-density" name="log-of-pdf" faults="underflow" at_least=0.9 at_most=0.9
def log_density(X, mean, covariance):
    q = np.sum((X - mean) @ np.linalg.inv(covariance) * (X - mean), 1)
    return np.log(np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * covariance)))


# %% question="log-density" name="wraps-scipy" faults="library-call" at_most=0
from scipy import stats


def log_density(X, mean, covariance):
    return stats.multivariate_normal(mean, covariance).logpdf(X)


# %% question="e-step" name="softmax"
from scipy.special import softmax


def responsibilities(X, weights, means, covariances):
    parts = zip(weights, means, covariances)
    return softmax(
        [np.log(w + 1e-12) + multivariate_normal(m, c).logpdf(X) for w, m, c in parts], 0
    ).T


# %% question="e-step" name="logsumexp"
def responsibilities(X, weights, means, covariances):
    L = np.zeros((len(X), len(weights)))
    for j in range(len(weights)):
        L[:, j] = np.log(weights[j]) + multivariate_normal.logpdf(X, means[j], covariances[j])
    return np.exp(L - logsumexp(L, axis=1)[:, None]).tolist()


# %% question="e-step" name="plain-densities" faults="underflow" at_least=0.9 at_most=0.9
def responsibilities(X, weights, means, covariances):
    P = weights * np.array([multivariate_normal.pdf(X, *c) for c in zip(means, covariances)]).T
    return P / P.sum(1, keepdims=True)


# %% question="e-step" name="tiny-divisor" faults="underflow" at_least=0.9 at_most=0.9
def responsibilities(X, weights, means, covariances):
    P = weights * np.array([multivariate_normal.pdf(X, *c) for c in zip(means, covariances)]).T
    return P / (P.sum(1, keepdims=True) + 1e-10)


# %% question="e-step" name="forgets-weights" faults="no-weights" at_least=0.45 at_most=0.45
def responsibilities(X, weights, means, covariances):
    L = np.array([multivariate_normal.logpdf(X, *c) for c in zip(means, covariances)]).T
    return np.exp(L - logsumexp(L, axis=1, keepdims=True))


# %% question="e-step" name="down-the-columns" faults="wrong-axis" at_least=0.45 at_most=0.45
def responsibilities(X, weights, means, covariances):
    L = np.array([multivariate_normal.logpdf(X, *c) for c in zip(means, covariances)]).T
    L += np.log(weights)
    return np.exp(L - logsumexp(L, axis=0, keepdims=True))


# %% question="e-step" name="adds-the-weights" faults="weights-not-logged" at_least=0.45 at_most=0.45
def responsibilities(X, weights, means, covariances):
    L = weights + np.array([multivariate_normal.logpdf(X, *c) for c in zip(means, covariances)]).T
    return np.exp(L - logsumexp(L, axis=1, keepdims=True))


# %% question="m-step" name="numpy-cov-largest-ridge"
def m_step(X, R):
    ridge = 0.001 * np.eye(X.shape[1])
    covariances = [np.cov(X.T, aweights=r, bias=True) + ridge for r in R.T]
    return [R.mean(0), [np.average(X, 0, r) for r in R.T], covariances]


# %% question="m-step" name="second-moments"
def m_step(X, R):
    N = R.sum(0) + 1e-10
    mu = R.T @ X / N[:, None]
    S = [(X.T * R[:, j]) @ X / N[j] - np.outer(mu[j], mu[j]) for j in range(len(N))]
    return N / N.sum(), mu, np.array(S)


# %% question="m-step" name="numpy-cov-default" faults="unbiased-covariance" at_least=0.5 at_most=0.5
def m_step(X, R):
    return R.mean(0), [np.average(X, 0, r) for r in R.T], [np.cov(X.T, aweights=r) for r in R.T]


# %% question="m-step" name="over-n" faults="divides-by-n" at_least=0.5 at_most=0.5
def m_step(X, R):
    mu = R.T @ X / R.sum(0)[:, None]
    return R.mean(0), mu, [(r * (X - m).T) @ (X - m) / len(X) for r, m in zip(R.T, mu)]


# %% question="m-step" name="weighted-twice" faults="squared-responsibilities" at_most=0.5
def m_step(X, R):
    N = R.sum(axis=0)
    means = R.T @ X / N[:, None]
    covariances = []
    for j in range(len(N)):
        D = R[:, [j]] * (X - means[j])
        covariances.append(D.T @ D / N[j])
    return N / len(X), means, covariances


# %% question="m-step" name="about-the-grand-mean" faults="wrong-centre" at_most=0.5
def m_step(X, R):
    D = X - X.mean(0)
    return R.mean(0), R.T @ X / R.sum(0)[:, None], [(r * D.T) @ D / r.sum() for r in R.T]


# %% question="m-step" name="inner-product" faults="wrong-result" at_least=0.33 at_most=0.34
def m_step(X, R):
    mu, ones = R.T @ X / R.sum(0)[:, None], np.ones((X.shape[1],) * 2)
    return R.mean(0), mu, [ones * (r @ ((X - m) ** 2).sum(1)) / r.sum() for r, m in zip(R.T, mu)]


# %% question="m-step" name="ridge-of-a-hundredth" faults="large-ridge" at_least=0.5 at_most=0.5
def m_step(X, R):
    covariances = [np.cov(X.T, aweights=r, bias=True) + 0.01 * np.eye(X.shape[1]) for r in R.T]
    return R.mean(0), [np.average(X, 0, r) for r in R.T], covariances


# %% question="m-step" name="means-over-n" faults="wrong-result" at_most=0
def m_step(X, R):
    mu = R.T @ X / len(X)
    return R.mean(0), mu, [(r * (X - m).T) @ (X - m) / r.sum() for r, m in zip(R.T, mu)]


# %% question="log-likelihood" name="densities"
def log_likelihood(X, weights, means, covariances):
    parts = zip(weights, means, covariances)
    return np.log(sum(w * multivariate_normal.pdf(X, m, c) for w, m, c in parts) + 1e-300).sum()


# %% question="log-likelihood" name="per-point" faults="mean-not-total" at_least=0.5 at_most=0.5
def log_likelihood(X, weights, means, covariances):
    parts = zip(weights, means, covariances)
    return np.log(sum(w * multivariate_normal.pdf(X, m, c) for w, m, c in parts)).mean()


# %% question="log-likelihood" name="as-a-loss" faults="wrong-sign" at_least=0.5 at_most=0.5
def log_likelihood(X, weights, means, covariances):
    parts = zip(weights, means, covariances)
    return -np.log(sum(w * multivariate_normal.pdf(X, m, c) for w, m, c in parts)).sum()


# %% question="log-likelihood" name="densities-alone" faults="unweighted" at_least=0.5 at_most=0.5
def log_likelihood(X, weights, means, covariances):
    return np.log(sum(multivariate_normal.pdf(X, *each) for each in zip(means, covariances))).sum()


# %% question="climb" name="bars"
plt.bar(range(1, 16), [model.score_samples(X).sum() for model in history])

# %% question="climb" name="per-point" faults="mean-not-total" at_least=0.5 at_most=0.5
plt.plot(range(1, 16), [model.score(X) for model in history])

# %% question="climb" name="from-zero" faults="counts-from-zero" at_least=0.5 at_most=0.5
plt.plot([len(X) * model.score(X) for model in history])

# %% question="climb" name="any-rising-curve" faults="wrong-plot" at_most=0
plt.plot(range(1, 16), np.linspace(-807, -743, 15))


# %% question="ellipses" name="cholesky-lines"
def draw_ellipses(means, covariances):
    t = np.linspace(0, 2 * np.pi, 30)
    for m, c in zip(means, covariances):
        plt.plot(*(m[:, None] + 2 * np.linalg.cholesky(c) @ [np.cos(t), np.sin(t)]))
    plt.scatter(*means.T, marker="x")
    plt.show()


# %% question="ellipses" name="contours"
def draw_ellipses(means, covariances):
    grid = np.dstack(np.meshgrid(np.linspace(-10, 10, 100), np.linspace(-10, 10, 100)))
    for m, c in zip(means, covariances):
        q = np.einsum("...a,ab,...b", grid - m, np.linalg.inv(c), grid - m)
        plt.contour(grid[..., 0], grid[..., 1], q, levels=[4])


# %% question="ellipses" name="three-rings-by-svd"
def draw_ellipses(means, covariances):
    _, ax = plt.subplots()
    for m, c in zip(means, covariances):
        U, s, _ = np.linalg.svd(c)
        for r in (1, 2, 3):
            turn = np.rad2deg(np.arctan2(*U[::-1, 0]))
            ax.add_artist(Ellipse(m, *(2 * r * np.sqrt(s)), angle=turn, alpha=0.2))


# %% question="ellipses" name="half-widths" faults="wrong-size" at_least=0.5 at_most=0.5
def draw_ellipses(means, covariances):
    for m, c in zip(means, covariances):
        values, V = np.linalg.eigh(c)
        turn = np.degrees(np.arctan2(V[1, 0], V[0, 0]))
        plt.gca().add_patch(Ellipse(m, *(2 * np.sqrt(values)), angle=turn))


# %% question="ellipses" name="radians" faults="wrong-angle" at_least=0.5 at_most=0.5
def draw_ellipses(means, covariances):
    for m, c in zip(means, covariances):
        values, V = np.linalg.eigh(c)
        turn = np.arctan2(V[1, 0], V[0, 0])
        plt.gca().add_patch(Ellipse(m, *(4 * np.sqrt(values)), angle=turn))


# %% question="ellipses" name="no-roots" faults="wrong-ellipse" at_most=0
def draw_ellipses(means, covariances):
    t = np.linspace(0, 2 * np.pi)
    for m, c in zip(means, covariances):
        plt.plot(*(m[:, None] + 2 * c @ [np.cos(t), np.sin(t)]))


# %% question="ellipses" name="half-way-round" faults="wrong-ellipse" at_most=0
def draw_ellipses(means, covariances):
    t = np.linspace(0, np.pi)
    for m, c in zip(means, covariances):
        plt.plot(*(m[:, None] + 2 * np.linalg.cholesky(c) @ [np.cos(t), np.sin(t)]))


# %% question="ellipses" name="never-added" faults="no-plot" at_most=0
def draw_ellipses(means, covariances):
    for m, c in zip(means, covariances):
        Ellipse(m, *(4 * np.sqrt(np.diag(c))))


# %% question="ellipses" name="the-kits-picture" faults="library-call" at_most=0
from labkit.ellipses import draw_mixtures
from labkit.judges import Mixture


def draw_ellipses(means, covariances):
    mixture = Mixture(None, means, covariances)
    for line in draw_mixtures("", 9 * np.eye(2) - 4, mixture, mixture).lines:
        plt.plot(*np.transpose(line.points))
