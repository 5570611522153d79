"""Times pandas reading a CSV file with its dates parsed, or writing one, by each of its quick ways."""

import json
import sys
import time

import numpy as np
import pandas as pd


def best_ms(work, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def read_candles(path, engine):
    # Only the six columns that rangecast keeps. The stamps turn from ms to microseconds mid-file.
    frame = pd.read_csv(path, header=None, usecols=list(range(6)), engine=engine)
    stamps = frame.iloc[:, 0].to_numpy()
    return frame.assign(time=pd.to_datetime(np.where(stamps > 1e14, stamps // 1000, stamps), unit="ms", utc=True))


def read_ticks(path, engine):
    frame = pd.read_csv(path, engine=engine)
    text = frame.iloc[:, 0].str
    # Rearranged to ISO 8601, the dates parse several times faster than with a format.
    iso = text[6:10] + "-" + text[3:5] + "-" + text[:2] + text[10:]
    return frame.assign(time=pd.to_datetime(iso, format="ISO8601", utc=True))


request = json.load(sys.stdin)
job, path, repeats = request["job"], request["path"], request["repeats"]
if job == "write":
    frame = pd.read_feather(path)
    reply = {"pandas to_csv": best_ms(lambda: frame.to_csv(path + ".csv", index=False), repeats)}
else:
    read = read_candles if job == "candles" else read_ticks
    reply = {f"pandas ({engine} engine)": best_ms(lambda: read(path, engine), repeats) for engine in ["c", "pyarrow"]}
json.dump(reply, sys.stdout)
