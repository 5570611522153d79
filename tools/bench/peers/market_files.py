"""Writes candles in the forms that pandas and pyarrow produce, or reads a folder of the store with pandas."""

import json
import sys
from decimal import Decimal
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as parquet


def write(csv, folder):
    folder = Path(folder)
    epoch = pd.read_csv(csv, float_precision="round_trip")
    frame = epoch.assign(time=pd.to_datetime(epoch.time, unit="ms", utc=True))
    for codec in ["none", "snappy", "gzip", "zstd", "lz4", "brotli"]:
        frame.to_parquet(folder / f"{codec}.parquet", compression=codec, row_group_size=200)
    for codec in ["uncompressed", "lz4", "zstd"]:
        frame.to_feather(folder / f"{codec}.feather", compression=codec, chunksize=200)
    forms = {
        "epoch": epoch,
        "indexed": frame.set_index("time").rename_axis(None),
        "nanoseconds": frame.astype({"time": "datetime64[ns, UTC]"}).assign(symbol="X"),
        "naive": frame.assign(time=frame.time.dt.tz_localize(None)),
        "tokyo": frame.assign(time=frame.time.dt.tz_convert("Asia/Tokyo")),
        "text": frame.astype(str),
    }
    for name, form in forms.items():
        table = pa.Table.from_pandas(form)
        parquet.write_table(table, folder / f"{name}.parquet")
        feather.write_feather(table, folder / f"{name}.feather")
    feather.write_feather(frame.assign(close=frame.close.map(lambda price: Decimal(str(price)))), folder / "decimal.feather")
    table = pa.Table.from_pandas(frame)
    with pa.ipc.new_stream(str(folder / "stream.arrows"), table.schema) as stream:
        stream.write_table(table)
    frame.to_csv(folder / "frame.csv.zip")
    frame.to_json(folder / "frame.json", date_format="iso")
    return sorted(path.name for path in folder.iterdir())


def read(folder):
    frame = pd.concat(pd.read_feather(path) for path in sorted(Path(folder).glob("*.arrow")))
    return {"time_type": str(frame.time.dtype), "rows": frame.astype({"time": "int64"}).values.tolist()}


request = json.load(sys.stdin)
json.dump(write(**request["write"]) if "write" in request else read(request["read"]), sys.stdout)
