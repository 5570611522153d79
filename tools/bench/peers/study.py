"""The study's forward protocol for one setting, in pandas and scikit-learn.

Reads a CSV of time (epoch ms), bid, ask, bid_volume and ask_volume. With `params` it runs the whole pipeline;
without, it prints every 97th row of features, and the class counts.
"""

import json
import sys

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.preprocessing import StandardScaler

SIDES = ("bid", "ask")
WINDOWS = (5, 20, 100)
CLOSURE_MS = 900_000


def session_rows(ticks, bar_ms, ahead):
    for side in SIDES:
        ticks[f"{side}_transactions"] = ticks[side].diff().fillna(0).ne(0)
    totals = {f"{side}_{measure}": "sum" for side in SIDES for measure in ("volume", "transactions")}
    bars = ticks.groupby(ticks.time // bar_ms).agg({"bid": "last", "ask": "last", **totals})
    bars = bars.reindex(range(bars.index[0], bars.index[-1] + 1))
    bars[list(SIDES)] = bars[list(SIDES)].ffill()
    bars = bars.fillna(0)
    for side in SIDES:
        bars[f"{side}_return"] = np.log(bars[side]).diff()

    rows = {
        f"{side}_{measure}_{window}": bars[f"{side}_{measure}"].rolling(window).mean()
        for measure in ("volume", "return", "transactions")
        for window in WINDOWS
        for side in SIDES
    }
    for measure in ("volume", "transactions"):
        rows[f"total_{measure}_100"] = rows[f"bid_{measure}_100"] + rows[f"ask_{measure}_100"]
    later = bars[list(SIDES)].shift(-ahead)
    rows["label"] = (later.bid > bars.ask).astype(int) - (later.ask < bars.bid).astype(int)
    return pd.DataFrame(rows).iloc[100:-ahead]


def load_rows(file, bar_s, ahead_s):
    ticks = pd.read_csv(file, engine="pyarrow").round({"bid": 5, "ask": 5})
    sessions = ticks.groupby(ticks.time.diff().gt(CLOSURE_MS).cumsum())
    rows = pd.concat(session_rows(part, 1000 * bar_s, ahead_s // bar_s) for _, part in sessions)
    # The last bar of the file may be unfinished.
    return rows.iloc[:-1]


def undersample(rows):
    return rows.groupby("label").sample(rows.label.value_counts().min(), random_state=0)


def forward_score(rows, gap, params):
    cut = round(0.7 * len(rows))
    train, test = undersample(rows.iloc[: cut - gap]), rows.iloc[cut:]
    features = train.drop(columns="label")
    q1, q3 = features.quantile(0.25), features.quantile(0.75)
    reach = 1.5 * (q3 - q1)
    train = undersample(train[(features.ge(q1 - reach) & features.le(q3 + reach)).all(axis=1)])

    scaler = StandardScaler().fit(train[features.columns])
    pca = PCA().fit(scaler.transform(train[features.columns]))
    count = max((pca.explained_variance_ratio_.cumsum() < 0.9).sum() + 1, (pca.explained_variance_ >= 1).sum())
    train_x, test_x = (pca.transform(scaler.transform(part[features.columns]))[:, :count] for part in (train, test))
    forest = RandomForestClassifier(**params, n_jobs=-1, random_state=0).fit(train_x, train.label)
    return balanced_accuracy_score(test.label, forest.predict(test_x))


request = json.load(sys.stdin)
table = load_rows(request["file"], request["bar_s"], request["ahead_s"])
if "params" in request:
    score = forward_score(table, 100 + request["ahead_s"] // request["bar_s"], request["params"])
    reply = {"balanced_accuracy": score}
else:
    reply = {"counts": table.label.value_counts().sort_index().tolist(), "columns": table.iloc[::97].to_dict("list")}
json.dump(reply, sys.stdout)
