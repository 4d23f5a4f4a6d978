# %% [markdown] edits=true
# # Gaussian mixtures: soft clusters, from scratch
#
# k-means gives every point to exactly one cluster, and expects clusters to be round and alike in size.
# Real groups overlap, stretch and differ. A *mixture* says instead how the data might have been made:
# pick one of $k$ *components* at random, the $j$th with probability $\pi_j$, and then draw a point from
# that component's Gaussian. Its density is
#
# $$p(x) = \sum_{j=1}^{k} \pi_j \, \mathcal N(x \mid \mu_j, \Sigma_j),$$
#
# with *weights* $\pi_j$ that add up to 1, *means* $\mu_j$ and *covariances* $\Sigma_j$. Fit those, and
# you can say how sure you are of each point, compare one $k$ with another, and even make new data. In this
# worksheet you build the fitting algorithm, EM, see why it works and how it breaks, and then put it to use.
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
# - Your functions are given NumPy arrays, and may return arrays or lists. They must work for any number
#   of rows $n$, columns $d$ and components $k$, and must leave their arguments unchanged.
# - A fitted mixture's components may come in any order, and an unlucky random start never costs a mark.
# - Every logarithm is natural.

# %%
from labkit import check

# %% tryout=true
import matplotlib.pyplot as plt
from labkit.lab.mixture_data import crossing_groups
from sklearn.cluster import KMeans

points = crossing_groups()
plt.scatter(*points.T, c=KMeans(2, n_init=3, random_state=0).fit_predict(points), cmap="coolwarm")
plt.gca().set(aspect="equal", title="Two groups that cross, and what k-means makes of them")
plt.show()

# %% [markdown]
# ## Part A. One Gaussian
#
# Densities soon become too small for a computer: $e^{-800}$ is stored as 0, which is called *underflow*.
# So we work with their logarithms. In $d$ dimensions,
#
# $$\log \mathcal N(x \mid \mu, \Sigma) = -\tfrac12 \Big[\, d \log 2\pi + \log \det \Sigma +
# (x - \mu)^\top \Sigma^{-1} (x - \mu) \Big].$$
#
# The last term is the squared *Mahalanobis distance*: how far $x$ is from $\mu$, counted in standard
# deviations along that direction. The determinant makes a wide Gaussian pay for its width, by being lower.
#
# Take $\mu = (0, 0)$, $\Sigma = \begin{pmatrix} 4 & 0 \\ 0 & 1 \end{pmatrix}$ and $x = (2, 3)$. The squared
# distance is $2^2/4 + 3^2/1 = 10$, so the log-density is $-\tfrac12 [3.676 + 1.386 + 10] = -7.531$.

# %%
import numpy as np

# %% [markdown]
# {{ heading }}
#
# Compute the log-density at each row of `X`. NumPy and `scipy.linalg` are allowed; `scipy.stats` and
# scikit-learn are not. Marked: the values, for covariances that need not be diagonal, and (a tenth of
# the marks) points so far away that the density itself would underflow.


# %% question="log-density" points=7 title="The log-density"
def log_density(X, mean, covariance):
    """X has shape (n, d), mean (d,) and covariance (d, d). Return shape (n,)."""
    ...


# %% [markdown] needs="log-density"
# Here are your function's contours. Change the covariance, and see what each entry does.

# %% tryout=true needs="log-density"
import matplotlib.pyplot as plt
from labkit import try_out


def draw_contours(covariance):
    across, up = np.meshgrid(np.linspace(-5, 5, 40), np.linspace(-5, 5, 40))
    grid = np.column_stack([across.ravel(), up.ravel()])
    heights = np.reshape(log_density(grid, np.zeros(2), np.array(covariance)), across.shape)
    plt.clabel(plt.contour(across, up, heights, levels=[-10, -7, -5, -3.5, -2.5]))
    plt.gca().set(aspect="equal", title=f"Log-density with covariance {covariance}")


try_out(lambda: draw_contours([[3.0, 1.2], [1.2, 1.0]]))

# %% [markdown]
# ## Part B. EM by hand
#
# If we knew which component had made each point, fitting would be easy: take each group's share, mean
# and covariance. If we knew the parameters, Bayes' rule would say which component had probably made each
# point. *Expectation-maximisation* (EM) knows neither, so it guesses one and alternates.
#
# **The E step** shares each point out. Component $j$ has a *claim* $\pi_j \, \mathcal N(x_i \mid \mu_j, \Sigma_j)$
# on point $i$, and its *responsibility* is its part of all the claims on that point:
#
# $$r_{ij} = \frac{\pi_j \, \mathcal N(x_i \mid \mu_j, \Sigma_j)}{\sum_l \pi_l \, \mathcal N(x_i \mid \mu_l, \Sigma_l)}.$$
#
# **The M step** fits each component to all the points, counting point $i$ only $r_{ij}$ times:
#
# $$N_j = \sum_i r_{ij}, \qquad \pi_j = \frac{N_j}{n}, \qquad \mu_j = \frac{1}{N_j} \sum_i r_{ij} \, x_i, \qquad
# \Sigma_j = \frac{1}{N_j} \sum_i r_{ij} \, (x_i - \mu_j)(x_i - \mu_j)^\top .$$
#
# The last formula uses the **new** mean. On a line, $\Sigma_j$ is just a variance $\sigma_j^2$, and
# $\mathcal N(x \mid \mu, \sigma^2) = e^{-(x - \mu)^2 / (2\sigma^2)} \big/ \sqrt{2\pi\sigma^2}$.
#
# **An E step.** With weights 0.6 and 0.4, means 0 and 3, and variances 1 and 4, the claims on $x = 1$ are
# $0.6 \times 0.2420 = 0.1452$ and $0.4 \times 0.1210 = 0.0484$. So the responsibilities are 0.75 and 0.25.
#
# **An M step.** A component has responsibilities 1, 0.5 and 0 for the points 0, 3 and 8. Then $N = 1.5$, its
# weight is $1.5 / 3 = 0.5$, its mean is $(0 + 1.5 + 0) / 1.5 = 1$, and its variance is
# $(1 \times 1^2 + 0.5 \times 2^2 + 0) / 1.5 = 2$.

# %% [markdown]
# {{ heading }}
#
# Several questions give everyone different numbers, drawn from their id. Type the username that you
# hand in under, in quotes, as in `"ab1234"`. Letter case and spaces do not matter. If you change the id,
# your numbers change too.

# %% question="student-id" points=0 title="Your id"
student_id = ...

# %%
from labkit import own_id
from labkit.lab.mixture_data import e_step_numbers

x, weights, means, variances = e_step_numbers(own_id())
print(f"points:    {x}\nweights:   {weights}\nmeans:     {means}\nvariances: {variances}")

# %% [markdown]
# {{ heading }}
#
# With a calculator, find the responsibility of the **first** component for each of your three points.
# Put them in a list called `first_shares`, in the order of the points. Keep four significant figures
# while you work, and give at least two decimals.

# %% question="e-by-hand" points=7 title="An E step by hand"
...

print(first_shares)

# %%
from labkit import own_id
from labkit.lab.mixture_data import m_step_numbers

x, R = m_step_numbers(own_id())
print(f"points:                        {x}")
print(f"first component's shares:      {R[:, 0]}\nsecond component's shares:     {R[:, 1]}")

# %% [markdown]
# {{ heading }}
#
# These are new points, with their responsibilities. Carry out an M step. Give three lists, called
# `new_weights`, `new_means` and `new_variances`, each with the first component's number and then the
# second's. Keep four decimals while you work, and give at least two.

# %% question="m-by-hand" points=7 title="An M step by hand"
...

print(new_weights, new_means, new_variances)

# %% [markdown]
# ## Part C. EM from scratch
#
# From here on, a mixture is three arrays: `weights` of shape (k,), `means` of shape (k, d) and
# `covariances` of shape (k, d, d). The responsibilities `R` have shape (n, k), and each row adds up to 1.
#
# You may now use NumPy, SciPy and scikit-learn, **except for `sklearn.mixture`**. That includes `logsumexp`, and
# `multivariate_normal.logpdf(X, mean, covariance)`, which does the job of `log_density`. You may call your own
# earlier functions too, but then a mistake in them shows here as well.
#
# **The log-sum-exp trick.** Far from every mean, all the claims underflow, and the E step divides 0 by 0. So
# keep their logarithms $a_j$, and take out the largest, $m$, before you leave the logarithms:
#
# $$\log \sum_j e^{a_j} = m + \log \sum_j e^{a_j - m}, \qquad r_j = \frac{e^{a_j - m}}{\sum_l e^{a_l - m}}.$$
#
# For $a = (-1000, -1001)$ the responsibilities are $1 / (1 + e^{-1}) = 0.731$ and 0.269, and nothing underflows.

# %%
import numpy as np
from scipy.special import logsumexp
from scipy.stats import multivariate_normal

# %% [markdown]
# {{ heading }}
#
# Write the E step. Marked: the values, and (a tenth of the marks) points that are far from every mean.
# Adding a tiny number to the divisor does not get those right.


# %% question="e-step" points=9 title="The E step"
def responsibilities(X, weights, means, covariances):
    """X has shape (n, d), weights (k,), means (k, d) and covariances (k, d, d). Return shape (n, k)."""
    ...


# %% [markdown] needs="e-step"
# Here are your responsibilities under the mixture that really made the crossing groups. The doubt is just
# where it should be.

# %% tryout=true needs="e-step"
import matplotlib.pyplot as plt
from labkit import try_out
from labkit.lab.mixture_data import crossing_groups


def draw_doubt(points):
    shapes = np.array([[[9.06, 4.38], [4.38, 2.5]], [[1.16, -1.92], [-1.92, 4.04]]])
    found = responsibilities(points, np.array([0.7, 0.3]), np.array([[0.0, 0], [2, 1]]), shapes)
    dots = plt.scatter(*points.T, c=np.asarray(found)[:, 1], cmap="coolwarm", edgecolors="grey")
    plt.colorbar(dots, label="responsibility of the smaller group")
    plt.gca().set(aspect="equal")


try_out(lambda: draw_doubt(crossing_groups()))

# %% [markdown]
# {{ heading }}
#
# Write the M step, keeping the components in the order of the columns of `R`. No column is all zeros.
# Marked: all three arrays. You may add a *ridge* to each covariance, which is a small number, at most 0.001,
# on its diagonal. It keeps the matrix invertible.


# %% question="m-step" points=9 title="The M step"
def m_step(X, R):
    """X has shape (n, d) and R (n, k).

    Return (weights, means, covariances), of shapes (k,), (k, d) and (k, d, d).
    """
    ...


# %% [markdown]
# {{ heading }}
#
# How well does a mixture fit? Its *log-likelihood* is the log-density of all the data:
#
# $$\ell = \sum_{i=1}^{n} \log \sum_{j=1}^{k} \pi_j \, \mathcal N(x_i \mid \mu_j, \Sigma_j).$$
#
# The one point of Part B's E step has $\ell = \log(0.1452 + 0.0484) = -1.642$. Marked: the value, which is
# the total over the points, and not their mean.


# %% question="log-likelihood" points=4 title="The log-likelihood"
def log_likelihood(X, weights, means, covariances):
    """X has shape (n, d), weights (k,), means (k, d) and covariances (k, d, d). Return one number."""
    ...


# %% [markdown]
# {{ heading }}
#
# Now the whole algorithm, which climbs the log-likelihood $\ell$.
#
# 1. Start somewhere: with random responsibilities, with $k$ random rows as means, or with the clusters of
#    `KMeans`, which you may call. Do not give all the components the same start: they would never come apart.
# 2. Alternate M steps and E steps.
# 3. Stop when a round changes $\ell$ by less than a tolerance, which must be 0.001 or less. You may watch
#    $\ell / n$, the parameters or the responsibilities instead. You may also stop after a fixed number of
#    rounds, which must be 100 or more.
#
# Now and then a component shrinks on to a point or two, and its covariance has no inverse. A ridge such as
# `1e-6 * np.eye(d)` prevents the error. Any ridge from 0 to 0.001 is accepted, and so is keeping the best of
# several starts.
#
# **What is marked.** Your function is run on overlapping groups of unequal size. It need not find the best
# mixture, and an occasional run that collapses or stalls costs nothing.
#
# | Share | What must hold |
# |---|---|
# | 75% | It settles: one more round would hardly raise $\ell$, and the fit is better than one Gaussian's |
# | 12.5% | It does so for any `k` and any number of columns. (With one column, `np.cov` returns a bare number) |
# | 12.5% | With `k = 1` it gives the data's own mean and covariance, as the M step defines them |
#
# The first row must hold for the rest to count. Speed is not marked, up to about five seconds for 100 points.


# %% question="em" points=16 title="Expectation-maximisation"
def em(k, X):
    """X has shape (n, d).

    Return (weights, means, covariances), of shapes (k,), (k, d) and (k, d, d).
    """
    ...


# %% [markdown] needs="em"
# A mixture is a recipe for data, so here is a hard test of your fit: can it forge the crossing groups? Try
# one component as well, and three.

# %% tryout=true needs="em"
import matplotlib.pyplot as plt
from labkit import try_out
from labkit.lab.mixture_data import crossing_groups


def draw_forgery(k, points):
    parts = zip(*em(k, points), strict=True)
    _, (left, right) = plt.subplots(1, 2, figsize=(9, 4), sharex=True, sharey=True)
    left.scatter(*points.T, color="grey")
    for weight, mean, covariance in parts:
        forged = np.random.default_rng().multivariate_normal(mean, covariance, int(200 * weight))
        right.scatter(*forged.T, label=f"weight {weight:.2f}")
    left.set_title("The data")
    right.set_title("New points, drawn from your mixture")
    right.legend()


try_out(lambda: draw_forgery(2, crossing_groups()))

# %% [markdown]
# ## Part D. Why it works, and how it breaks
#
# The logarithm of a sum makes $\ell$ hard to maximise. But the logarithm of an average is at least the
# average of the logarithms (Jensen's inequality), so for any responsibilities
#
# $$\ell \;\ge\; \sum_i \sum_j r_{ij} \log \frac{\pi_j \, \mathcal N(x_i \mid \mu_j, \Sigma_j)}{r_{ij}} .$$
#
# The E step picks the $r_{ij}$ that make this lower bound *equal* to $\ell$. The M step then moves the
# parameters to the top of the bound, and $\ell$, which lies above it, rises at least as far. So **no round can
# lower $\ell$**. Nothing says that it rises quickly, or that it reaches the highest peak.

# %%
import matplotlib.pyplot as plt
from labkit.lab.mixture_data import crossing_groups, em_history

X = crossing_groups()
history = em_history()

# %% [markdown]
# {{ heading }}
#
# See for yourself. `history` holds 15 of scikit-learn's `GaussianMixture` models: one run of EM on `X`, as it
# stood after each round. Plot $\ell$ against the round, **from 1 to 15**. For each model, `model.score(X)` is
# $\ell / n$, or you can give its `weights_`, `means_` and `covariances_` to a function of your own.
#
# Notice how the climb slows, and then quickens again. A small gain does not prove that the top is near.

# %% question="climb" points=2 title="The climb"
...

# %% [markdown]
# **k-means is hiding inside EM.** Give every component the same fixed covariance $\sigma^2 I$. The log of a
# claim is then $\log \pi_j - \lVert x - \mu_j \rVert^2 / (2\sigma^2)$, plus a constant. Watch the
# responsibilities as $\sigma^2$ shrinks, and where each curve crosses one half.

# %% tryout=true
import matplotlib.pyplot as plt
import numpy as np
from scipy.special import expit

line = np.linspace(-2, 6, 400)
for variance in (4, 1, 0.25, 0.02):
    plt.plot(line, expit(np.log(4) + (4 * line - 8) / variance), label=f"variance {variance}")
plt.gca().set(xlabel="x", ylabel="responsibility of the second component")
plt.axhline(0.5, color="grey", linestyle=":")
plt.title("Weights 0.2 and 0.8, means 0 and 4")
plt.legend()
plt.show()

# %%
import numpy as np
from labkit import own_id
from labkit.lab.mixture_data import limit_numbers

x, weights, means = limit_numbers(own_id())
print(f"points:  {x}\nweights: {weights}\nmeans:   {means}")

# %% [markdown]
# {{ heading }}
#
# Your two components share one variance. By hand, carry out an E step **in the limit $\sigma^2 \to 0$**, and
# then an M step. Give the new weights and means, to at least two decimals, as lists called `limit_weights`
# and `limit_means`, with the first component first.

# %% question="limit" points=4 title="The limit of small variances"
...

print(limit_weights, limit_means)

# %%
import numpy as np
from labkit.lab.mixture_data import two_groups_and_a_stray

x = two_groups_and_a_stray()
print(x)

# %% [markdown]
# {{ heading }}
#
# Climbing $\ell$ is not always a good thing. EM is to be run on the 13 numbers above, from weights 0.5 and 0.5,
# variances 1 and 1, and two means of your choice. Choose them so that one component **collapses**: it ends on a
# single point, with nothing left of its variance but the ridge, $10^{-6}$. The cell after the check shows your run.
#
# Then use the formula for the density. If the ridge were 100 times smaller, by how much would the collapsed
# fit's $\ell$ rise? Give two decimals. Each answer is worth half of the marks.

# %% question="collapse" points=4 title="A collapse"
# Two starting means, as a list
collapsing_means = ...

# One number
rise = ...

# %% tryout=true needs="collapse"
from labkit import try_out
from labkit.lab.mixture_data import run_from


def show_runs(starts):
    for start in starts:
        if start is ...:
            raise NotImplementedError
        run = run_from(start)
        print(f"From {start}, the log-likelihood reaches {13 * run.score:.2f}, with")
        for name, values in run.mixture._asdict().items():
            print(f"  {name:12}", *(f"{value:10.6f}" for value in values.ravel()))


try_out(lambda: show_runs([[2, 8], collapsing_means]))

# %% [markdown]
# {{ heading }}
#
# In three or four sentences: why is the mixture with the highest likelihood not the one that we want, and what
# can be done about it?

# %% [markdown] question="collapse-why" points=3 title="Is higher always better?"
# ...

# %% [markdown]
# ## Part E. Choosing a mixture, and reading it
#
# From here on, use scikit-learn's `GaussianMixture(k, covariance_type=..., n_init=3)`. It runs EM from `n_init`
# starts and keeps the best. Its `covariance_type` trades freedom for fewer numbers to estimate:
#
# | Type | The covariances are | The ellipses are |
# |:--|:--|:--|
# | `"spherical"` | one variance for each component | circles, of any sizes |
# | `"diag"` | a variance for each column, for each component | lined up with the axes |
# | `"tied"` | one symmetric matrix, shared by all | tilted, and all alike |
# | `"full"` | a symmetric matrix for each component | anything |
#
# A freer model can always fit at least as well, so $\ell$ alone cannot choose. The *Bayesian information
# criterion* charges for each of the $p$ free parameters, and **lower is better**:
#
# $$\text{BIC} = -2\ell + p \log n .$$
#
# Two full components in the plane have 1 free weight (the other is what is left), 4 numbers in their means and
# 6 in their covariances, so $p = 11$. With $n = 100$ and $\ell = -300$, the BIC is $600 + 11 \times 4.605 = 650.7$.
#
# A fitted model works that out with `model.bic(X)`. It keeps its parameters in `weights_`, `means_` and
# `covariances_`, and `model.predict_proba(X)` gives the responsibilities for any `X` of shape (n, d).

# %%
import numpy as np
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

X = load_iris().data

# %% [markdown]
# {{ heading }}
#
# `X` holds four measurements of each of 150 irises, of three species. Use it as it is, without scaling.
#
# Fit full covariances with $k = 1, \dots, 5$. Keep the five BICs, in that order, in a list called `iris_bics`, and
# call the $k$ that BIC chooses `iris_k`. Then count the free parameters $p$ of a mixture of **three** components
# on these data, for each type of covariance.

# %% question="iris-bic" points=6 title="BIC on the irises"
...

# A list of four numbers: p for "spherical", "diag", "tied" and "full", in that order
parameter_counts = ...

# %% [markdown]
# We happen to know the species, so we can see what the freedom buys. The *adjusted Rand index* is 1 if the
# clusters are the species, and about 0 if they are no better than chance.

# %% tryout=true
import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

flowers, species = load_iris(return_X_y=True)
for name in ["spherical", "diag", "tied", "full"]:
    fit = GaussianMixture(3, covariance_type=name, n_init=3, random_state=0).fit(flowers)
    agreement = adjusted_rand_score(species, fit.predict(flowers))
    print(f"Three {name + ' components:':22} adjusted Rand index {agreement:.2f}")

plt.scatter(*flowers[:, 2:].T, c=species, s=12)
plt.gca().set(xlabel="petal length", ylabel="petal width", title="The three species")
plt.show()

# %% [markdown]
# {{ heading }}
#
# A botanist says that there are three species, so any other answer shows that BIC does not work. In three or four
# sentences, reply. Use your `iris_bics` and the picture above to explain BIC's choice.

# %% [markdown] question="iris-why" points=3 title="BIC and the botanist"
# ...

# %%
import numpy as np
from labkit import own_id
from labkit.lab.mixture_data import survey_points
from sklearn.mixture import GaussianMixture

X = survey_points(own_id())
covariance_types = ["spherical", "diag", "tied", "full"]

# %% tryout=true
import matplotlib.pyplot as plt

plt.scatter(*X.T, color="grey", s=12)
plt.gca().set(aspect="equal", title="Your own data")
plt.show()

# %% [markdown]
# {{ heading }}
#
# `X` now holds data of your own. Guess from the picture what BIC will choose. Then fit all 20 models, with
# $k = 1, \dots, 5$ and each of the four `covariance_types`, on `X` as it is. Call the winner's number of components
# `best_k`, its type `best_type`, and its BIC `least_bic` (to at least one decimal). They are worth
# 1, 2 and 5 eighths of the marks.

# %% question="own-bic" points=8 title="BIC on your own data"
...

print(best_k, best_type, least_bic)

# %%
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.patches import Ellipse

# %% [markdown]
# {{ heading }}
#
# A component is best seen as an ellipse: the points at Mahalanobis distance 2 from its mean. In the plane, that
# holds 86% of its probability. The ellipse's axes lie along the eigenvectors of $\Sigma$, and each reaches
# $2\sqrt{\lambda}$ **either side** of the mean, where $\lambda$ is the eigenvalue. For example,
# $\begin{pmatrix} 5 & 4 \\ 4 & 5 \end{pmatrix}$ has eigenvalue 9 along $(1, 1)$ and 1 along $(-1, 1)$, so its
# ellipse is 12 long and 4 wide, and is tilted by 45°.
#
# Use `np.linalg.eigh`, which gives the eigenvalues, and the eigenvectors as **columns**. (`eig` may give complex
# numbers.) To draw a patch, pass `Ellipse(centre, width, height, angle=degrees)` to `plt.gca().add_patch`.
#
# Draw that ellipse for every component, all in one plot. Use `Ellipse` patches, lines or contours. Marked: each
# ellipse's centre, shape and size. Colours, and anything else that you draw, are up to you.


# %% question="ellipses" points=6 title="Draw the ellipses"
def draw_ellipses(means, covariances):
    """means has shape (k, 2) and covariances (k, 2, 2). Draw on the current axes; return nothing."""
    ...


# %% [markdown] needs="ellipses"
# Here are your ellipses on the irises' petals, for mixtures of two and of three components.

# %% tryout=true needs="ellipses"
from labkit import try_out
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture


def draw_petals(k):
    flowers, species = load_iris(return_X_y=True)
    fit = GaussianMixture(k, n_init=3, random_state=0).fit(flowers)
    plt.scatter(*flowers[:, 2:].T, c=species, s=12)
    plt.gca().set(xlabel="petal length", ylabel="petal width", title=f"k = {k}, by species")
    draw_ellipses(fit.means_[:, 2:], fit.covariances_[:, 2:, 2:])
    plt.show()


try_out(lambda: (draw_petals(2), draw_petals(3)))

# %%
import numpy as np
from labkit import own_id
from labkit.lab.mixture_data import fish_catch, fish_model

lengths, new_length = fish_catch(own_id())
lake_model = fish_model(lengths)
print(f"The new fish is {new_length} cm long.")

# %% tryout=true
import matplotlib.pyplot as plt

ruler = np.linspace(lengths.min(), lengths.max(), 200)[:, None]
plt.hist(lengths, bins=20, density=True, color="lightgrey")
plt.plot(ruler, np.exp(lake_model.score_samples(ruler)))
plt.gca().set(xlabel="length (cm)", title="Your catch, and the fitted mixture")
plt.show()

# %% [markdown]
# {{ heading }}
#
# It is slow work to find a fish's age, and quick to measure its length. Your made-up lake has fish of two ages, and
# the young ones are shorter on average. `lengths` holds a random catch of 200, with shape (200, 1), and `lake_model` is a
# `GaussianMixture` of two components that has been fitted to it. Its components are in no special order.
#
# From `lake_model`, find two numbers between 0 and 1, each to at least two decimals:
#
# - `share_young`: the best estimate of the share of the lake's fish that are young;
# - `chance_young`: the probability that one more fish is young, once you have measured it at `new_length`.

# %% question="fish" points=5 title="What the weights mean"
...

print(share_young, chance_young)

# %% [markdown]
# ## Before you hand in
#
# Save, restart the kernel and run every cell. Read the summary below, save again, and hand in this
# notebook.

# %% tryout=true
check()
