"""Typed answers. With no id of their own, they are on the example's numbers."""

# %% question="student-id" name="ada"
student_id = "demo-ada"

# %% question="student-id" name="ben"
student_id = " Demo-Ben "

# %% question="student-id" name="cleo"
student_id = "demo-cleo"

# %% question="student-id" name="dev"
student_id = "demo-dev"

# %% question="e-by-hand" name="two-decimals"
first_shares = (0.88, 0.80, 0.72)

# %% question="e-by-hand" name="one-slip" faults="wrong-answer" at_least=0.66 at_most=0.67
first_shares = [0.88, 0.83, 0.72]

# %% question="e-by-hand" name="densities-alone" faults="no-weights" at_least=0.4 at_most=0.4
heights = np.exp(-((x[:, None] - means) ** 2) / (2 * variances)) / variances**0.5
first_shares = heights[:, 0] / heights.sum(1)

# %% question="m-by-hand" name="two-decimals"
new_weights, new_means, new_variances = [0.3, 0.7], [6.17, 9.5], [12.97, 12.18]

# %% question="m-by-hand" name="less-one" faults="divides-by-one-less" at_least=0.78 at_most=0.79
N = R.sum(0)
new_weights, new_means = N / 4, x @ R / N
new_variances = (R * (x[:, None] - new_means) ** 2).sum(0) / (N - 1)

# %% question="m-by-hand" name="one-mean-wrong-then-followed" faults="wrong-answer" at_least=0.78 at_most=0.79
new_weights, new_means, new_variances = [0.3, 0.7], [6.17, 8.5], [12.97, 13.18]

# %% question="limit" name="fractions"
limit_weights, limit_means = [4 / 7, 3 / 7], [23.5, 34]

# %% question="limit" name="heavier-wins" faults="weights-still-count" at_most=0
limit_weights, limit_means = [0.43, 0.57], [22.33, 32.25]

# %% question="collapse" name="beyond-the-stray"
collapsing_means, rise = (20, 6.5), "2.30"

# %% question="collapse" name="the-two-groups" faults="no-collapse variance-for-sd" at_most=0.25
collapsing_means, rise = [2, 8], 4.61

# %% question="collapse" name="miles-away" faults="empty-component" at_most=0.5
collapsing_means, rise = [5, 1000], 2.3

# %% question="iris-bic" name="unseeded"
iris_bics = np.array([GaussianMixture(k).fit(X).bic(X) for k in range(1, 6)]).round(1)
iris_k = iris_bics.argmin() + 1
parameter_counts = 2 + 12 + np.array([3, 12, 10, 30])

# %% question="iris-bic" name="dicts-and-another-optimum"
iris_bics = {1: 829.98, 2: 574.02, 3: 580.86, 4: 560.3, 5: 688.2}
iris_k = 4
parameter_counts = {"spherical": 17, "diag": 26, "tied": 24, "full": 44}

# %% question="iris-bic" name="made-up" faults="wrong-bic wrong-answer wrong-form wrong-shape" at_most=0
iris_bics, iris_k, parameter_counts = [1, 2, 3, 4, 5], 1, [44]

# %% question="iris-bic" name="aic" faults="aic-for-bic all-weights-free" at_most=0.6
iris_bics = [GaussianMixture(k, random_state=0).fit(X).aic(X) for k in range(1, 6)]
iris_k = np.argmin(iris_bics) + 1
parameter_counts = [18, 27, 25, 45]

# %% question="iris-bic" name="highest-score" faults="wrong-bic wrong-answer" at_most=0.2
iris_bics = [GaussianMixture(k, random_state=0).fit(X).score(X) for k in range(1, 6)]
iris_k = np.argmax(iris_bics) + 1
parameter_counts = [17, 26, 30, 62]

# %% question="own-bic" name="read-off-a-table"
best_k, best_type, least_bic = "two", "Diag", 764.1

# %% question="own-bic" name="full-only" faults="wrong-answer" at_least=0.125 at_most=0.125
bics = [GaussianMixture(k, n_init=2).fit(X).bic(X) for k in range(1, 6)]
best_k, best_type, least_bic = np.argmin(bics) + 1, "full", min(bics)

# %% question="fish" name="refitted-in-any-order"
from sklearn.mixture import GaussianMixture

mine = GaussianMixture(2, tol=1e-7, max_iter=999).fit(lengths)
young = np.argmin(mine.means_)
share_young = round(mine.weights_[young], 2)
chance_young = mine.predict_proba([[new_length]])[:, young]

# %% question="fish" name="counts-labels" faults="counts-labels weight-for-responsibility" at_most=0.25
young = np.argmin(lake_model.means_)
share_young, chance_young = (
    np.mean(lake_model.predict(lengths) == young),
    lake_model.weights_[young],
)

# %% question="fish" name="the-old-ones" faults="other-component" at_most=0
share_young, chance_young = (
    lake_model.weights_.min(),
    lake_model.predict_proba([[new_length]]).max(),
)

# %% question="fish" name="bayes-rule-in-percent"
sds, young = lake_model.covariances_.ravel() ** 0.5, lake_model.means_.argmin()
claims = (
    lake_model.weights_ / sds * np.exp(-(((new_length - lake_model.means_.ravel()) / sds) ** 2) / 2)
)
share_young, chance_young = f"{lake_model.weights_[young]:.0%}", claims[young] / claims.sum()

# %% question="e-by-hand" name="percentages"
first_shares = [88, 80, 72]

# %% question="m-by-hand" name="second-first" faults="other-component" at_least=0.5 at_most=0.5
new_weights, new_means, new_variances = [0.7, 0.3], [9.5, 6.17], [12.18, 12.97]

# %% question="limit" name="counts" faults="counts-for-weights" at_least=0.875 at_most=0.875
limit_weights, limit_means = [4, 3], [23.5, 34]

# %% question="collapse" name="columns-and-a-ratio" faults="no-logarithm" at_least=0.75 at_most=0.75
collapsing_means, rise = [[5], [17]], 10

# %% question="iris-bic" name="a-column"
iris_bics, iris_k = np.c_[[830, 574, 581, 622, 670]], 2
parameter_counts = 17, 26, 24, 44

# %% question="own-bic" name="by-eye" faults="wrong-answer" at_most=0.375
best_k, best_type, least_bic = 2, "diag", 650.7
