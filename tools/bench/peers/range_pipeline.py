"""The train and predict commands as a Python user would write them, given every shortcut.

It computes features for only the candles that it needs, fits side by side, and writes no ONNX, baselines or intervals.
"""

import json
import os
import sys
import timeit
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import xgboost
from candle_features import HORIZONS, features, read_candles, targets

LOOKBACK = 865
PARAMS = {"max_depth": 6, "eta": 0.1, "subsample": 0.8, "colsample_bytree": 0.8, "seed": 42, "nthread": 1}


def train(file, samples, home):
    candles = read_candles(file).tail(samples + LOOKBACK + 3 * max(HORIZONS.values())).reset_index(drop=True)
    table = features(candles).to_numpy()

    def train_horizon(name):
        n = HORIZONS[name]
        first = len(table) - samples - 3 * n
        fit_rows, test_rows = slice(first, first + int(samples * 0.7)), slice(-n - samples // 5, -n)
        folder = Path(home, name)
        folder.mkdir()
        data, metrics = xgboost.QuantileDMatrix(table[fit_rows], nthread=1), {}
        for side, labels in zip(["high", "low"], targets(candles, n)):
            data.set_label(labels[fit_rows])
            model = xgboost.train(PARAMS, data, 100)
            model.save_model(folder / f"{side}.json")
            errors = model.inplace_predict(table[test_rows]) - labels[test_rows]
            squared = np.mean(errors**2)
            metrics[side] = [np.mean(np.abs(errors)), np.sqrt(squared), 1 - squared / np.var(labels[test_rows])]
        (folder / "metadata.json").write_text(json.dumps(metrics))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(train_horizon, HORIZONS))


def predict(file, home, repeats=1):
    """Forecasts with rangecast's own live models, and gives the best time of one forecast."""
    models = []
    for path in Path(home).glob("trained_models/BTCUSDT/*/metadata.json"):
        metadata = json.loads(path.read_text())
        files = [artifact["file"] for artifact in metadata["artifacts"] if artifact["role"] in ("high", "low")]
        models += [xgboost.Booster({"nthread": 1}, model_file=path.parent / name) for name in files]
    candles = read_candles(file).tail(LOOKBACK)

    def forecast():
        row = features(candles).tail(1)[metadata["features"]].to_numpy()
        return [model.inplace_predict(row, validate_features=False) for model in models]

    return min(timeit.repeat(forecast, number=1, repeat=repeats)) * 1000


request = json.load(sys.stdin)
json.dump({"train": train, "predict": predict}[request.pop("job")](**request), sys.stdout)
