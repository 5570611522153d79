import { Ints } from './arrays';

/** For each way that four rows can divide, the shuffle that puts those going to the front first. */
const shuffles = memory.data(16 * 16, 16);
for (let mask = 0; mask < 16; mask++)
  for (let lane = 0, front = 0, back = 3; lane < 4; lane++)
    Ints.set(shuffles + mask * 16, mask & (1 << lane) ? front++ : back--, 0x03020100 + lane * 0x04040404);

/**
 * Copies a list of rows to `to`: those whose bin lies from `firstBin` to `lastBin` at the front, and the
 * others at the back, reversed. Returns how many are at the front. Rows are stored at both ends, and only one
 * end advances, so no branch depends on the data.
 */
export function partition(
  from: usize,
  to: usize,
  count: i32,
  column: usize,
  firstBin: u32,
  lastBin: u32,
): i32 {
  const span = lastBin - firstBin;
  const firstBins = i8x16.splat(<i8>firstBin);
  const spans = i8x16.splat(<i8>span);
  const end = from + ((<usize>count) << 2);
  let front = to;
  let back = to + ((<usize>count) << 2) - 16;
  // With eight rows to go, a vector at one end cannot overlap the one at the other.
  if (count >= 8)
    do {
      let bins = v128.load8_lane(column + load<u32>(from, 0), spans, 0);
      bins = v128.load8_lane(column + load<u32>(from, 4), bins, 1);
      bins = v128.load8_lane(column + load<u32>(from, 8), bins, 2);
      bins = v128.load8_lane(column + load<u32>(from, 12), bins, 3);
      const mask = i8x16.bitmask(i8x16.le_u(i8x16.sub(bins, firstBins), spans)) & 15;
      const rows = i8x16.swizzle(v128.load(from), v128.load(mask << 4, shuffles));
      const step = popcnt(mask) << 2;
      v128.store(front, rows);
      v128.store(back, rows);
      front += step;
      back += step - 16;
    } while ((from += 16) <= end - 32);
  for (back += 12; from < end; from += 4) {
    const row = load<i32>(from);
    const step = (<usize>(<u32>load<u8>(column + row) - firstBin <= span)) << 2;
    store<i32>(front, row);
    store<i32>(back, row);
    front += step;
    back += step - 4;
  }
  return <i32>((front - to) >> 2);
}
