"""XGBoost as the reference for tests.

Request: a list of cases. Each has "features" (a file, as in boosting.py) and "rows", and then either
"model" (JSON text to load), or "labels", "params" and perhaps "weights" and "base_margin" to train on.
"test" is another {"features", "rows"} to predict. "want" lists any of "model", "contributions" and "gain".
Reply: for each case, "predictions" and whatever else was wanted.
"""

import json
import os
import sys

# Idle OpenMP threads spin, and XGBoost imports scikit-learn, slowly, if it can.
os.environ["OMP_NUM_THREADS"] = "1"
sys.modules["sklearn"] = None

import numpy as np
import xgboost
from boosting import read_rows


def answer(case):
    rows = read_rows(case["features"], case["rows"])
    if "model" in case:
        booster = xgboost.Booster(model_file=bytearray(case["model"], "utf8"))
    else:
        params = case["params"]
        rounds = params.pop("n_estimators", 100)
        data = xgboost.DMatrix(
            rows,
            case["labels"],
            weight=case.get("weights"),
            base_margin=case.get("base_margin"),
            feature_types=case.get("feature_types"),
            enable_categorical=True,
        )
        booster = xgboost.train(params, data, rounds)
    if case.get("test"):
        rows = read_rows(case["test"]["features"], case["test"]["rows"])
    data = xgboost.DMatrix(
        rows,
        base_margin=case.get("base_margin"),
        feature_names=booster.feature_names,
        feature_types=case.get("feature_types"),
        enable_categorical=True,
    )
    extras = {
        "model": lambda: booster.save_raw("json").decode(),
        "contributions": lambda: booster.predict(data, pred_contribs=True).ravel().tolist(),
        "gain": lambda: booster.get_score(importance_type="gain"),
    }
    predictions = np.ravel(booster.predict(data)).tolist()
    return {"predictions": predictions, **{name: extras[name]() for name in case.get("want", [])}}


xgboost.set_config(verbosity=0)
json.dump([answer(case) for case in json.load(sys.stdin)], sys.stdout)
