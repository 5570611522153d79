"""The candle features in pandas and TA-Lib: a reference for the tests, and a peer for the benchmarks."""

import numpy as np
import pandas as pd
import talib

HORIZONS = {"scalping": 6, "intraday": 18, "swing": 36, "position": 72}
BLEND_WEIGHTS = {
    6: [0.28, 0.23, 0.13, 0.2, 0.16],
    18: [0.17, 0.19, 0.14, 0.28, 0.22],
    36: [0.12, 0.14, 0.13, 0.33, 0.28],
    72: [0.06, 0.13, 0.07, 0.4, 0.34],
}
WEEKDAY = [19, 15, 4, -7, -13, -10, -4, -2, 2, 1, -2, 0, 19, 30, 45, 41, 34, 28, 21, 20, 14, 7, -2, -4]
WEEKEND = [-12, -16, -29, -37, -40, -40, -35, -40, -33, -37, -41, -37]
WEEKEND += [-29, -23, -13, -9, -14, -18, -20, -23, -22, -25, -20, -16]
USUAL_RANGE = np.exp(np.repeat(WEEKDAY * 5 + WEEKEND * 2, 12) / 100)
WEEK = len(USUAL_RANGE)


def read_candles(path):
    """Reads a Binance archive file, with or without a header."""
    has_header = not str(pd.read_csv(path, nrows=0).columns[0]).isdigit()
    names = ["time", "open", "high", "low", "close", "volume"]
    candles = pd.read_csv(path, header=None, skiprows=int(has_header), usecols=range(6), names=names)
    candles["time"] = np.where(candles["time"] > 1e14, candles["time"] // 1000, candles["time"])
    return candles


def ema(values, span):
    """TA-Lib's average, less what lies more than 512 candles back, which matters only for slow spans."""
    average = talib.EMA(values, span)
    if span < 90:
        return average
    tail = ((span - 1) / (span + 1)) ** 512
    return (average - tail * lag(average, 512)) / (1 - tail)


def lag(values, rows):
    return np.concatenate([np.full(rows, np.nan), values[:-rows]])[: len(values)]


def ratio(top, bottom, when_zero):
    return np.divide(top, bottom, out=np.full(len(top), float(when_zero)), where=bottom != 0)


def features(candles):
    o, h, l, c, v = (candles[name].to_numpy(float) for name in ["open", "high", "low", "close", "volume"])
    slot = (candles["time"].to_numpy(np.int64) // 300_000 + 3 * 288) % WEEK
    true_range, returns = talib.TRANGE(h, l, c), talib.ROCP(c, 1)
    sma = {n: talib.SMA(c, n) for n in (5, 10, 20, 50)}
    averages = {n: ema(c, n) for n in sma}
    plain, deseasoned = (
        [ema(x, span) for span in (3, 12, 48, 192)] + [talib.SMA(x, 864)]
        for x in (true_range / c, true_range / c / USUAL_RANGE[slot])
    )
    log_range = np.log(h / l) ** 2
    macd, signal, histogram = talib.MACD(c)
    upper, middle, lower = talib.BBANDS(c, 20, 2, 2)
    low_50 = talib.MIN(l, 50)
    variance = np.cumsum(np.tile(USUAL_RANGE**2, 2))

    f = {f"volatility_{n}": talib.STDDEV(returns * 1e4, n) * (n / (n - 1)) ** 0.5 / 1e4 for n in sma}
    f["atr_14"] = talib.ATR(h, l, c, 14) / c
    f["atr_50"] = ema(true_range, 99) / c
    f["parkinson_20"] = np.sqrt(talib.SMA(log_range, 20) / (4 * np.log(2)))
    f["garman_klass_20"] = np.sqrt(talib.SMA(log_range / 2 - (2 * np.log(2) - 1) * np.log(c / o) ** 2, 20))
    f["range_surge_fast"] = ratio(deseasoned[0], deseasoned[2], 1)
    f["range_surge_slow"] = ratio(deseasoned[2], deseasoned[4], 1)
    for n, weights in BLEND_WEIGHTS.items():
        ahead = np.sqrt(variance[n : n + WEEK] - variance[:WEEK])
        f[f"plain_range_{n}"] = sum(w * x for w, x in zip(weights, plain)) * n**0.5
        f[f"seasonal_range_{n}"] = sum(w * x for w, x in zip(weights, deseasoned)) * ahead[slot]
    f |= {f"return_{n}": talib.ROCP(c, n) for n in (1, 3, 6, 12, 24, 48)}
    f |= {f"sma_ratio_{n}": c / sma[n] - 1 for n in sma}
    f |= {f"ema_ratio_{n}": c / averages[n] - 1 for n in sma}
    f |= {f"sma_slope_{n}": talib.ROCP(sma[n], 5) for n in (10, 20)}
    f["sma_cross_5_20"] = sma[5] / sma[20] - 1
    f["ema_cross_10_50"] = averages[10] / averages[50] - 1
    f["rsi_14"] = talib.RSI(c, 14)
    f["macd"], f["macd_signal"], f["macd_histogram"] = macd / c, signal / c, histogram / c
    f["bollinger_position"] = ratio(c - lower, upper - lower, 0.5)
    f["bollinger_width"] = (upper - lower) / middle
    f["high_low_range"] = (h - l) / c
    f["close_position"] = ratio(c - l, h - l, 0.5)
    f["upper_wick"] = (h - np.maximum(o, c)) / c
    f["lower_wick"] = (np.minimum(o, c) - l) / c
    f["distance_to_high_20"] = talib.MAX(h, 20) / c - 1
    f["distance_to_low_20"] = 1 - talib.MIN(l, 20) / c
    f["channel_position_50"] = ratio(c - low_50, talib.MAX(h, 50) - low_50, 0.5)
    f["hour_of_day"] = (slot + 1) % 288 / 12
    f["day_of_week"] = (slot + 1) % WEEK // 288
    f["volume_ratio_20"] = ratio(v, talib.SMA(v, 20), 1)
    f["volume_surprise"] = ratio(ema(v, 12), ema(v, 192), 1)
    return pd.DataFrame(f, dtype=np.float32)


def targets(candles, n):
    high, low, close = (candles[name].to_numpy(float) for name in ["high", "low", "close"])
    ahead = lambda values: np.concatenate([values[n:], np.full(n, np.nan)])
    return ahead(talib.MAX(high, n)) / close - 1, 1 - ahead(talib.MIN(low, n)) / close


if __name__ == "__main__":
    import json
    import sys
    import timeit

    request = json.load(sys.stdin)
    candles = read_candles(request["file"]).tail(request["candles"]).reset_index(drop=True)
    if "repeats" in request:
        job = lambda: [features(candles), *(targets(candles, n) for n in HORIZONS.values())]
        reply = min(timeit.repeat(job, number=1, repeat=request["repeats"])) * 1000
    else:
        reply = features(candles).tail(request["rows"]).astype(float).to_dict("list")
    json.dump(reply, sys.stdout)
