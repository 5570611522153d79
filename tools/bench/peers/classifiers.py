"""scikit-learn's side of the classifier tests and benchmarks, on one thread.

Request: {"train": {"columns", "labels"}, "test"?: {"columns"}, "jobs": [{"job": NAME, ...}]}
Reply: one result for each job. The jobs and their arguments are the functions in JOBS.
"""

import json
import sys
import time
import warnings

import numpy as np
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedKFold, TimeSeriesSplit
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

# The SVM gets a cache that holds its whole kernel matrix, where the default is 200 MB.
ESTIMATORS = {
    "svm": lambda **params: SVC(cache_size=4000, **params),
    "mlp": lambda **params: MLPClassifier(**{"random_state": 0, **params}),
    "forest": lambda **params: RandomForestClassifier(**{"random_state": 0, **params}),
}

request = json.load(sys.stdin)
rows = np.array(request["train"]["columns"]).T.copy()
labels = np.array(request["train"]["labels"])
test_rows = np.array(request.get("test", request["train"])["columns"]).T.copy()


def fastest_form(kind, values):
    """The MLP runs faster on float32, which is also what rangecast computes in."""
    return values.astype(np.float32) if kind == "mlp" else values


def timed(work, repeats=1, limit_ms=np.inf):
    times = []
    while len(times) < repeats and sum(times) < limit_ms:
        start = time.perf_counter()
        result = work()
        times.append((time.perf_counter() - start) * 1000)
    return result, min(times)


def fit(kind, params, **timing):
    model, fit_ms = timed(lambda: ESTIMATORS[kind](**params).fit(fastest_form(kind, rows), labels), **timing)
    predicted, classify_ms = timed(lambda: model.predict(fastest_form(kind, test_rows)), **timing)
    result = {"fit_ms": fit_ms, "classify_ms": classify_ms, "labels": predicted.tolist()}
    if kind == "mlp":
        _, result["float64_fit_ms"] = timed(lambda: ESTIMATORS[kind](**params).fit(rows, labels), **timing)
    return result


def descend(params, layers):
    """Trains an MLP on from the given weights, so that two implementations can be compared step by step."""
    model = ESTIMATORS["mlp"](**params)
    starts = iter(layers)

    def given_start(fan_in, fan_out, dtype):
        layer = next(starts)
        return np.array(layer["weights"]).reshape(fan_in, fan_out), np.array(layer["biases"])

    model._init_coef = given_start
    model.fit(rows, labels)
    return {"weights": [w.ravel().tolist() for w in model.coefs_], "iterations": model.n_iter_, "loss": model.loss_}


def grid_search(kind, grid):
    search = GridSearchCV(ESTIMATORS[kind](), grid, scoring="balanced_accuracy", refit=False, error_score="raise")
    _, ms = timed(lambda: search.fit(fastest_form(kind, rows), labels))
    return {"ms": ms, "scores": search.cv_results_["mean_test_score"].tolist()}


def preprocess():
    scaler = StandardScaler().fit(rows)
    pca = PCA(svd_solver="full").fit(scaler.transform(rows))
    return {
        "scale": scaler.scale_.tolist(),
        "eigenvalues": pca.explained_variance_.tolist(),
        "projected": pca.transform(scaler.transform(test_rows)).T.tolist(),
    }


def folds(count, gap=None):
    splitter = StratifiedKFold(count) if gap is None else TimeSeriesSplit(count, gap=gap)
    return [{"train": train.tolist(), "validation": held.tolist()} for train, held in splitter.split(rows, labels)]


JOBS = {job.__name__: job for job in (fit, descend, grid_search, preprocess, folds)}

warnings.simplefilter("ignore")
with threadpool_limits(1):
    json.dump([JOBS[job.pop("job")](**job) for job in request["jobs"]], sys.stdout)
