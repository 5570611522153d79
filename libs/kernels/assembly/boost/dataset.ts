// The binned rows, kept twice. Training rows come first, then validation rows.
//
//   columns   [feature][row]               a split reads one feature of many rows
//   bands     [band][row][64 features]     a histogram reads many features of a row, in one cache line

import { allocate } from '../arena';
import { Floats, Ints } from './arrays';
import { BINS } from './binning';

export const BAND_FEATURES = 64;

export class Dataset {
  static trainingRows: i32;
  static rows: i32;
  static features: i32;
  static bandCount: i32;
  /** Narrow data has shorter rows than a full band's. */
  static rowBytes: usize;
  static columns: usize;
  static bands: usize;
  static cuts: usize;
  static binCounts: usize;

  @inline static column(feature: i32): usize {
    return Dataset.columns + <usize>feature * <usize>Dataset.rows;
  }

  @inline static band(band: i32): usize {
    return Dataset.bands + <usize>band * <usize>Dataset.rows * Dataset.rowBytes;
  }

  @inline static cut(feature: i32, bin: i32): f32 {
    return Floats.get(Dataset.cuts, feature * BINS + bin);
  }

  @inline static binCount(feature: i32): i32 {
    return Ints.get(Dataset.binCounts, feature);
  }
}

/** Copies a range of rows, short enough to stay in cache, from the columns. */
export function copyToBands(start: i32, end: i32): void {
  const rowBytes = Dataset.rowBytes;
  for (let feature = 0; feature < Dataset.features; feature++) {
    const column = Dataset.column(feature);
    let to = Dataset.band(feature / BAND_FEATURES) + <usize>start * rowBytes + (feature % BAND_FEATURES);
    for (let row = start; row < end; row++, to += rowBytes) store<u8>(to, load<u8>(column + row));
  }
}

export function setDataset(
  columns: usize,
  cuts: usize,
  binCounts: usize,
  features: i32,
  trainingRows: i32,
  rows: i32,
): void {
  Dataset.columns = columns;
  Dataset.cuts = cuts;
  Dataset.binCounts = binCounts;
  Dataset.features = features;
  Dataset.trainingRows = trainingRows;
  Dataset.rows = rows;
  Dataset.bandCount = (features + BAND_FEATURES - 1) / BAND_FEATURES;
  Dataset.rowBytes = features <= 16 ? 16 : features <= 32 ? 32 : BAND_FEATURES;
  const bandBytes = <u64>Dataset.bandCount * <u64>rows * <u64>Dataset.rowBytes;
  Dataset.bands = allocate(<usize>min<u64>(bandBytes, u32.MAX_VALUE));
}
