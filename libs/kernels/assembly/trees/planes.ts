// Reduces a block's values to bytes, by binning them at the thresholds that the model uses. A channel is a
// run of up to 254 of one feature's thresholds.
//
//   planes   [channel][2][128 rows]     signed bytes: with a missing value lowest, then with it highest

import { allocate, allocateZeroed } from '../arena';
import { Floats, Ints } from '../boost/arrays';
import { assignBins, BINS } from '../boost/binning';
import { keyOf, sortKeys, valueOf } from '../boost/sort';
import { Trees } from './model';
import { BLOCK_ROWS, COLUMN_BYTES } from './walk';

const CHANNEL_THRESHOLDS = BINS - 2;

/** One feature's distinct thresholds, as ascending keys. */
@unmanaged
class Thresholds {
  keys: usize;
  count: i32;
  firstChannel: i32;

  @inline static of(feature: i32): Thresholds {
    return changetype<Thresholds>(byFeature + feature * offsetof<Thresholds>());
  }
}

let byFeature: usize;
let channels: i32;
let channelFeatures: usize;
let cuts: usize;
let planes: usize;

/** `isWanted` has a byte for each node. */
function listThresholds(features: i32, isWanted: usize): void {
  const nodes = Trees.root(Trees.count);
  byFeature = allocateZeroed(features * offsetof<Thresholds>());
  for (let node = 0; node < nodes; node++)
    if (load<u8>(isWanted + node)) Thresholds.of(Trees.feature(node)).count++;
  for (let feature = 0; feature < features; feature++) {
    const list = Thresholds.of(feature);
    list.keys = allocate(list.count << 2);
    list.count = 0;
  }
  for (let node = 0; node < nodes; node++) {
    if (!load<u8>(isWanted + node)) continue;
    const list = Thresholds.of(Trees.feature(node));
    Ints.set(list.keys, list.count++, keyOf(Trees.value(node)));
  }
}

function keepDistinct(list: Thresholds): void {
  if (list.count == 0) return;
  sortKeys(list.keys, list.count);
  let kept = 1;
  for (let index = 1; index < list.count; index++) {
    Ints.set(list.keys, kept, Ints.get(list.keys, index));
    kept += <i32>(Ints.get(list.keys, kept) != Ints.get(list.keys, kept - 1));
  }
  list.count = kept;
}

/** Makes channels for the thresholds of the wanted nodes. */
export function preparePlanes(features: i32, isWanted: usize): void {
  listThresholds(features, isWanted);
  channels = 0;
  for (let feature = 0; feature < features; feature++) {
    const list = Thresholds.of(feature);
    keepDistinct(list);
    list.firstChannel = channels;
    channels += (list.count + CHANNEL_THRESHOLDS - 1) / CHANNEL_THRESHOLDS;
  }
  channelFeatures = allocate(channels << 2);
  planes = allocate(channels * 2 * BLOCK_ROWS);
  cuts = allocate(channels * BINS * 4);
  memory.fill(cuts, 0xff, channels * BINS * 4); // NaN, which no value reaches
  for (let feature = 0; feature < features; feature++) {
    const list = Thresholds.of(feature);
    for (let index = 0; index < list.count; index++) {
      const channel = list.firstChannel + index / CHANNEL_THRESHOLDS;
      Ints.set(channelFeatures, channel, feature);
      Floats.set(cuts, channel * BINS, -Infinity);
      Floats.set(
        cuts,
        channel * BINS + 1 + (index % CHANNEL_THRESHOLDS),
        valueOf(Ints.get(list.keys, index)),
      );
    }
  }
}

/** The position of a node's threshold among its feature's. */
export function thresholdIndex(node: i32): i32 {
  const list = Thresholds.of(Trees.feature(node));
  const key = <u32>keyOf(Trees.value(node));
  let first = 0;
  for (let left = list.count; left > 1; left -= left >> 1)
    first += (left >> 1) & -(<i32>(<u32>Ints.get(list.keys, first + (left >> 1)) <= key));
  return first;
}

/** A row goes right at a node when its byte in `planeOf` is above `limitOf`. */
export function planeOf(node: i32, index: i32): usize {
  const channel = Thresholds.of(Trees.feature(node)).firstChannel + index / CHANNEL_THRESHOLDS;
  return planes + (2 * channel + <i32>!Trees.defaultLeft(node)) * BLOCK_ROWS;
}

export function limitOf(node: i32, index: i32): i32 {
  return (index % CHANNEL_THRESHOLDS) + <i32>Trees.defaultLeft(node) - 128;
}

export function fillPlanes(block: usize): void {
  for (let channel = 0; channel < channels; channel++) {
    const plane = planes + 2 * channel * BLOCK_ROWS;
    const column = block + Ints.get(channelFeatures, channel) * COLUMN_BYTES;
    assignBins(column, BLOCK_ROWS, cuts + channel * BINS * 4, plane);
    for (let at = plane; at < plane + BLOCK_ROWS; at += 16) {
      const bins = v128.load(at);
      v128.store(at, i8x16.add(bins, i8x16.splat(-128)));
      v128.store(at, i8x16.add(bins, i8x16.splat(127)), BLOCK_ROWS); // bin 0 wraps to the top
    }
  }
}
