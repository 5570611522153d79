// Each tree's rows and features. A draw depends only on the seed, the tree and the row or feature.

import { Ints } from './arrays';

const GOLDEN_RATIO: u64 = 0x9e3779b97f4a7c15;

/** SplitMix64's output function. */
export function mix(state: u64): u64 {
  state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
  return state ^ (state >> 31);
}

/** Writes a byte for each row: 0 if it is in the sample. It may write three bytes past the end. */
export function flipCoins(seed: u64, share: f64, rows: i32, coins: usize): void {
  const highest = i32x4.splat(<i32>(<i64>ceil(share * 4294967296) - 0x80000001));
  const key = i32x4.splat(<i32>(seed >> 32));
  const firstFactor = i32x4.splat(0x85ebca6b);
  const secondFactor = i32x4.splat(0xc2b2ae35);
  const four = i32x4.splat(4);
  let counters = i32x4.add(i32x4.splat(<i32>seed), i32x4(0, 1, 2, 3));
  for (const end = coins + rows; coins < end; coins += 4, counters = i32x4.add(counters, four)) {
    // MurmurHash3's finaliser, keyed between its rounds so that no two trees share a run of draws.
    let draws = i32x4.mul(v128.xor(counters, i32x4.shr_u(counters, 16)), firstFactor);
    draws = v128.xor(draws, key);
    draws = i32x4.mul(v128.xor(draws, i32x4.shr_u(draws, 13)), secondFactor);
    draws = i32x4.mul(v128.xor(draws, i32x4.shr_u(draws, 16)), firstFactor);
    const isOut = i32x4.gt_s(draws, highest);
    const halves = i16x8.narrow_i32x4_s(isOut, isOut);
    v128.store32_lane(coins, i8x16.narrow_i16x8_s(halves, halves), 0);
  }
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
