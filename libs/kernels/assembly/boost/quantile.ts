// Quantiles of residuals, by quickselect, with XGBoost's definitions.
//
//   item (i64)   [ residual, as an integer of the same order | row ]     so no two items are equal

import { allocate, arenaTop, rewindArena } from '../arena';
import { Floats, Ints } from './arrays';
import { learner } from './learner';
import { mix } from './sampling';
import { flipNegative } from './sort';

function residualOf(item: i64): f64 {
  return reinterpret<f32>(flipNegative(<i32>(item >> 32)));
}

function weightOf(start: usize, end: usize): f64 {
  let weight: f64 = 0;
  for (; start < end; start += 8) weight += Floats.get(learner.weights, load<i32>(start));
  return weight;
}

/** Moves the items below a random one in front of it, without branching, and returns its new place. */
export function placePivot(start: usize, end: usize): usize {
  const size = <u64>((end - start) >> 3);
  const pivotAt = start + ((<usize>(((mix(size + load<u64>(start)) >> 32) * size) >> 32)) << 3);
  const pivot = load<i64>(pivotAt);
  const last = end - 8;
  store<i64>(pivotAt, load<i64>(last));
  let boundary = start;
  for (let at = start; at < last; at += 8) {
    const item = load<i64>(at);
    store<i64>(at, load<i64>(boundary));
    store<i64>(boundary, item);
    boundary += (<usize>(item < pivot)) << 3;
  }
  store<i64>(last, load<i64>(boundary));
  store<i64>(boundary, pivot);
  return boundary;
}

/** Interpolates at the one-based rank quantile x (count + 1). */
function plainQuantile(items: usize, count: i32, quantile: f64): f64 {
  const rank = min(max(quantile * (count + 1) - 1, 0), <f64>(count - 1));
  const wanted = items + ((<usize>rank) << 3);
  const itemsEnd = items + ((<usize>count) << 3);
  let start = items;
  let end = itemsEnd;
  for (let pivot = placePivot(start, end); pivot != wanted; pivot = placePivot(start, end)) {
    if (pivot < wanted) start = pivot + 8;
    else end = pivot;
  }
  const low = residualOf(load<i64>(wanted));
  if (rank == floor(rank)) return low;
  // The next item up is in what is left of the range, or is the pivot that ended it.
  let next = i64.MAX_VALUE;
  for (let at = wanted + 8; at < min(end + 8, itemsEnd); at += 8) next = min(next, load<i64>(at));
  return low + (rank - floor(rank)) * (residualOf(next) - low);
}

/** The first residual at which the running weight reaches its share. */
function weightedQuantile(start: usize, count: i32, quantile: f64): f64 {
  let end = start + ((<usize>count) << 3);
  let wanted = quantile * weightOf(start, end);
  while (true) {
    const pivot = placePivot(start, end);
    const below = weightOf(start, pivot);
    if (pivot > start && below >= wanted) end = pivot;
    else {
      wanted -= below + weightOf(pivot, pivot + 8);
      start = pivot + 8;
      if (wanted <= 0 || start == end) return residualOf(load<i64>(pivot));
    }
  }
}

/** The quantile of label - margin over the listed rows, of which there is at least one. */
export function residualQuantile(rows: usize, count: i32, quantile: f64): f64 {
  const mark = arenaTop();
  const items = allocate((<usize>count) << 3);
  for (let index = 0; index < count; index++) {
    const row = Ints.get(rows, index);
    const residual = Floats.get(learner.labels, row) - Floats.get(learner.margins, row);
    store<i64>(
      items + ((<usize>index) << 3),
      ((<i64>flipNegative(reinterpret<i32>(residual))) << 32) | (<i64>row),
    );
  }
  const value = learner.isWeighted
    ? weightedQuantile(items, count, quantile)
    : plainQuantile(items, count, quantile);
  rewindArena(mark);
  return value;
}
