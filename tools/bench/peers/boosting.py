"""Times XGBoost and LightGBM on a list of fits, binning included, each at its best thread setting.

Request: {"fits": [{"features": FILE, "labels": FILE, "weights"?: FILE}], "params": {...},
          "repeats"?: N, "libraries"?: ["xgboost", "lightgbm"], "sparse"?: true}
Files are raw float32; features are one column after another. Params have XGBoost's scikit-learn names.
Fits that name the same features file share its binning. With "sparse", rows are given as a CSR matrix.
Reply: {LIBRARY: {"ms": best time, "setting": the thread setting that reached it}}
"""

import json
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()


def read_floats(path):
    return np.fromfile(path, dtype=np.float32) if path else None


def read_rows(path, rows):
    return np.ascontiguousarray(read_floats(path).reshape(-1, rows).T)


def best_ms(repeats, work):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append((time.perf_counter() - start) * 1000)
    return min(times)


def fit_xgboost(rows, targets, params, threads):
    import xgboost

    params = {**params, "nthread": threads}
    params.pop("n_jobs", None)
    rounds = params.pop("n_estimators", 100)
    labels, weights = targets[0]
    data = xgboost.QuantileDMatrix(rows, labels, weight=weights, nthread=threads, max_bin=params.get("max_bin", 256))
    for labels, weights in targets:
        data.set_info(label=labels, weight=weights)
        xgboost.train(params, data, rounds)


def fit_lightgbm(rows, targets, params, threads):
    import lightgbm

    # LightGBM takes XGBoost's names as aliases. It keeps its own minimum of 20 rows a leaf, which saves it work.
    objectives = {"reg:absoluteerror": "l1", "binary:logistic": "binary", "multi:softprob": "multiclass"}
    params = {"max_depth": 6, "learning_rate": 0.3, "reg_lambda": 1, **params, "num_threads": threads, "verbose": -1}
    params.update(objective=objectives.get(params.get("objective"), "l2"), num_leaves=2 ** params["max_depth"], bagging_freq=1)
    params.pop("n_jobs", None)
    rounds = params.pop("n_estimators", 100)
    labels, weights = targets[0]
    data = lightgbm.Dataset(rows, labels, weight=weights, params=params, free_raw_data=False).construct()
    for labels, weights in targets:
        lightgbm.train(params, data.set_label(labels).set_weight(weights), rounds)


def time_library(fit, groups, params, repeats):
    def run(side_by_side, threads):
        with ThreadPoolExecutor(side_by_side) as pool:
            list(pool.map(lambda group: fit(*group, params, threads), groups))

    rows, targets = groups[0]
    fit(rows[:100], [(targets[0][0][:100], None)], {**params, "n_estimators": 1}, 1)  # imports the library
    settings = {f"{CORES} threads a fit": (1, CORES), "one thread a fit, side by side": (CORES, 1)}
    times = {name: best_ms(repeats, lambda: run(*setting)) for name, setting in settings.items()}
    best = min(times, key=times.get)
    return {"ms": times[best], "setting": best}


def to_sparse(rows):
    from scipy.sparse import csr_matrix

    return csr_matrix(np.nan_to_num(rows))


def main(request):
    targets = {}
    for fit in request["fits"]:
        targets.setdefault(fit["features"], []).append((read_floats(fit["labels"]), read_floats(fit.get("weights"))))
    groups = [(read_rows(path, len(each[0][0])), each) for path, each in targets.items()]
    if request.get("sparse"):
        groups = [(to_sparse(rows), each) for rows, each in groups]
    libraries = {"xgboost": fit_xgboost, "lightgbm": fit_lightgbm}
    return {
        name: time_library(libraries[name], groups, request["params"], request.get("repeats", 1))
        for name in request.get("libraries", libraries)
    }


if __name__ == "__main__":
    json.dump(main(json.load(sys.stdin)), sys.stdout)
