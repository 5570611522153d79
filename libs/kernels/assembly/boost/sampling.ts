// Each tree's rows and features. A draw depends only on the seed, the tree and the row or feature.

import { Ints } from './arrays';

const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;

/** SplitMix64's output function. */
export function mix(state: u64): u64 {
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return state ^ (state >> 31);
}

/**
 * Flips a coin for each of the first `candidates` rows. Lists the chosen ones from the front of `list`, and
 * all the others from its back. Returns how many were chosen.
 */
export function sampleRows(seed: u64, share: f64, candidates: i32, rows: i32, list: usize): i32 {
  const limit = <u64>(share * 4294967296);
  let front = list;
  let back = list + ((<usize>(rows - 1)) << 2);
  let draws: u64 = 0;
  for (let row = 0; row < candidates; row++) {
    draws = row & 1 ? draws >> 32 : mix((seed += GOLDEN_RATIO));
    const step = (<usize>((draws & 0xffffffff) < limit)) << 2;
    store<i32>(front, row);
    store<i32>(back, row);
    front += step;
    back += step - 4;
  }
  for (let row = candidates; row < rows; row++, back -= 4) store<i32>(back, row);
  return <i32>((front - list) >> 2);
}

/** Lists max(1, share x features) features in ascending order, and returns their number. */
export function sampleFeatures(seed: u64, share: f32, features: i32, list: usize): i32 {
  const wanted = max(1, <i32>(share * <f32>features));
  for (let feature = 0, chosen = 0; chosen < wanted; feature++) {
    const draw = ((mix((seed += GOLDEN_RATIO)) >> 32) * <u64>(features - feature)) >> 32;
    if (<i32>draw < wanted - chosen) Ints.set(list, chosen++, feature);
  }
  return wanted;
}
