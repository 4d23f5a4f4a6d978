"""Answers to Part F."""

# %% question="wine-scaling" name="one-random-start"
from sklearn.preprocessing import StandardScaler

raw_labels = KMeans(3, init="random", n_init=1).fit(wines).labels_
scaled_labels = KMeans(3, init="random", n_init=1).fit_predict(
    StandardScaler().fit_transform(wines)
)
ward_labels = AgglomerativeClustering(3).fit_predict(scaled)


# %% question="wine-scaling" name="ward-unscaled" faults="not-scaled" at_least=0.66 at_most=0.67
from sklearn.preprocessing import StandardScaler

raw_labels = KMeans(3, init="random", n_init=1).fit(wines).labels_
scaled_labels = KMeans(3, init="random", n_init=1).fit_predict(
    StandardScaler().fit_transform(wines)
)
ward_labels = AgglomerativeClustering(3).fit_predict(wines)


# %% question="wine-scaling" name="never-scales" faults="wrong-answer" at_least=0.66 at_most=0.67
from sklearn.preprocessing import StandardScaler

raw_labels = KMeans(3, init="random", n_init=1).fit(wines).labels_
scaled_labels = KMeans(3, init="random", n_init=1).fit_predict(wines)
ward_labels = AgglomerativeClustering(3).fit_predict(scaled)


# %% question="wine-scaling" name="ward-every-time" faults="wrong-answer" at_least=0.33 at_most=0.34
raw_labels = AgglomerativeClustering(3).fit_predict(wines)
scaled_labels = ward_labels = AgglomerativeClustering(3).fit_predict(scaled)

# %% question="wine-scaling" name="the-cultivars" faults="true-labels" at_most=0
raw_labels = scaled_labels = ward_labels = cultivars

# %% question="wine-picture" name="svd-and-markers"
import numpy as np

flat = scaled @ np.linalg.svd(scaled)[2][:2].T * [1, -1]
found = AgglomerativeClustering(3).fit_predict(scaled)
for c, marker in enumerate("ox^"):
    plt.plot(*flat[found == c].T, "k" + marker)

# %% question="wine-picture" name="clusters-the-picture" faults="wrong-colours" at_least=0.33 at_most=0.34
flat = PCA(2).fit_transform(scaled)
plt.scatter(*flat.T, c=AgglomerativeClustering(3).fit_predict(flat))

# %% question="wine-picture" name="unscaled" faults="wrong-plot" at_most=0
plt.scatter(*PCA(2).fit_transform(wines).T, c=AgglomerativeClustering(3).fit_predict(scaled))

# %% question="stability" name="rounded"
stabilities = []
for k in [2, 3, 4]:
    model = AgglomerativeClustering(k)
    full = model.fit_predict(scaled)
    total = sum(adjusted_rand_score(model.fit_predict(scaled[s]), full[s]) for s in subsamples)
    stabilities.append(round(total / 6, 2))


# %% question="stability" name="first-140" faults="wrong-answer" at_most=0
stabilities = []
for k in [2, 3, 4]:
    model = AgglomerativeClustering(k)
    full = model.fit_predict(scaled)
    total = sum(adjusted_rand_score(model.fit_predict(scaled[s]), full[:140]) for s in subsamples)
    stabilities.append(round(total / 6, 2))


# %% question="stability" name="one-list-for-every-k" faults="carries-over" at_least=0.5 at_most=0.5
stabilities, aris = [], []
for k in [2, 3, 4]:
    model = AgglomerativeClustering(k)
    full = model.fit_predict(scaled)
    aris += [adjusted_rand_score(model.fit_predict(scaled[s]), full[s]) for s in subsamples]
    stabilities.append(np.mean(aris))
