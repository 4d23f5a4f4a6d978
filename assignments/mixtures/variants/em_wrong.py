"""Wrong answers to `em`. Most are one compact solution with one thing changed."""


# %% question="em" name="argmax" faults="hard-assignments" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = np.eye(k)[P.argmax(1)]
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="one-round" faults="not-converged" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        return w, mu, S


# %% question="em" name="five-rounds" faults="not-converged" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(5):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="pooled" faults="shared-covariance" at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.eye(k)[(X[:, 0].argsort().argsort() * k) // n]
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        S[:] = np.average(S, axis=0, weights=w)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="diagonal" faults="diagonal-covariances" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        S = S * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="equal-weights" faults="fixed-weights" at_most=0
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = np.ones(k) / k, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="weights-left-out-of-e" faults="not-converged" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="no-half" faults="not-converged" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="no-root" faults="not-converged" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.linalg.det(2 * np.pi * S)
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="two-slips-that-can-cancel" faults="not-converged" at_least=0.25 at_most=0.25
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = np.exp(-q / 2) / np.linalg.det(2 * np.pi * S)
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="all-start-alike" faults="stalled" at_most=0
def em(k, X):
    n, d = X.shape
    R = np.ones((n, k)) / k
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="counts" faults="wrong-weights" at_most=0
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="means-first" faults="no-result" at_most=0
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return mu, w, S


# %% question="em" name="centres-in-place" faults="changes-input" at_most=0
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    X -= X.mean(0)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="two-columns" faults="fixed-columns" at_least=0.875 at_most=0.875
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(2)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="sample-covariance" faults="divides-by-one-less" at_least=0.875 at_most=0.875
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / (N - 1)[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="big-ridge" faults="large-ridge" at_least=0.875 at_most=0.875
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    for _ in range(100):
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 0.01 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="must-rise-to-stop" faults="timeout" at_least=0.875 at_most=0.875
def em(k, X):
    n, d = X.shape
    R = np.random.dirichlet(np.ones(k), n)
    old = -np.inf
    while True:
        N = R.sum(0)
        w, mu = N / n, R.T @ X / N[:, None]
        D = X - mu[:, None]
        S = np.einsum("nk,kna,knb->kab", R, D, D) / N[:, None, None] + 1e-6 * np.eye(d)
        q = np.einsum("kna,kab,knb->nk", D, np.linalg.inv(S), D)
        P = w * np.exp(-q / 2) / np.sqrt(np.linalg.det(2 * np.pi * S))
        R = P / P.sum(1, keepdims=True)
        new = np.log(P.sum(1)).sum()
        if 0 < abs(new - old) < 1e-3:
            break
        old = new
    return w, mu, S


# %% question="em" name="wraps-sklearn" faults="library-call" at_most=0
def em(k, X):
    from sklearn.mixture import GaussianMixture as Model

    fit = Model(k).fit(X)
    return fit.weights_, fit.means_, fit.covariances_


# %% question="em" name="kmeans-and-moments" faults="hard-assignments" at_most=0.25
from sklearn.cluster import KMeans


def em(k, X):
    labels = KMeans(k, n_init=1).fit_predict(X)
    groups = [X[labels == j] for j in range(k)]
    return np.bincount(labels) / len(X), [g.mean(0) for g in groups], [np.cov(g.T) for g in groups]


# %% question="em" name="only-the-start" faults="fixed-weights" at_most=0
def em(k, X):
    return np.ones(k) / k, X[:k], np.array([np.eye(X.shape[1])] * k)


# %% question="em" name="collapsed-on-purpose" faults="degenerate" at_most=0
def em(k, X):
    n, d = X.shape
    rest = X[k - 1 :]
    weights = [1 / n] * (k - 1) + [len(rest) / n]
    spikes = [1e-6 * np.eye(d)] * (k - 1)
    return weights, [*X[: k - 1], rest.mean(0)], [*spikes, np.cov(rest.T, bias=True)]
