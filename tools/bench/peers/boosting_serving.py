"""Times XGBoost at using a trained model, each job at its best thread setting.

Request: {"model": JSON FILE, "features": FILE, "rows": N, "explained_rows": N, "repeats": N}, files as in boosting.py.
Reply: milliseconds for each job. "onnx" is there only if onnxmltools is installed.
"""

import importlib.util
import json
import sys

import xgboost
from boosting import CORES, best_ms, read_rows

SINGLE_CALLS = 1000

request = json.load(sys.stdin)
rows = read_rows(request["features"], request["rows"])
with open(request["model"], "rb") as file:
    stored = bytearray(file.read())
booster = xgboost.Booster(model_file=stored)
booster.feature_names = None
first_row = rows[:1]

jobs = {
    "batch": lambda: booster.inplace_predict(rows),
    "single": lambda: [booster.inplace_predict(first_row) for _ in range(SINGLE_CALLS)],
    "contributions": lambda: booster.predict(xgboost.DMatrix(rows[: request["explained_rows"]]), pred_contribs=True),
    "save": lambda: booster.save_raw("json"),
    "load": lambda: xgboost.Booster(model_file=stored),
}
if importlib.util.find_spec("onnxmltools"):
    from onnxmltools import convert_xgboost
    from onnxmltools.convert.common.data_types import FloatTensorType

    inputs = [("features", FloatTensorType([None, rows.shape[1]]))]
    jobs["onnx"] = lambda: convert_xgboost(booster, initial_types=inputs).SerializeToString()

times = {name: [] for name in jobs}
for threads in {1, CORES}:
    booster.set_param("nthread", threads)
    with xgboost.config_context(nthread=threads):
        for name, job in jobs.items():
            times[name].append(best_ms(request["repeats"], job))
json.dump({name: min(each) for name, each in times.items()}, sys.stdout)
