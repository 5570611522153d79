/** A list of 64-bit entries, each a float key above a row number, which order as integers do. */
export class Ranking {
  @inline static set(list: usize, position: i32, key: f32, row: i32): void {
    const bits = reinterpret<i32>(key);
    const ordered = bits ^ ((bits >> 31) & 0x7fffffff);
    store<i64>(list + (position << 3), ((<i64>ordered) << 32) | row);
  }

  @inline static row(list: usize, position: i32): i32 {
    return load<i32>(list + (position << 3));
  }
}

/** Moves the `wanted` smallest of `count` entries to the front, by quickselect with a branch-free partition. */
export function moveSmallestFirst(list: usize, count: i32, wanted: i32): void {
  const boundary = list + (wanted << 3);
  let start = list;
  let end = list + (count << 3);
  let seed: u32 = 1;
  while (start < boundary && boundary < end) {
    seed = seed * 1664525 + 1013904223;
    const last = end - 8;
    const chosen = start + ((<usize>((<u64>seed * <u64>((end - start) >> 3)) >> 32)) << 3);
    const pivot = load<i64>(chosen);
    store<i64>(chosen, load<i64>(last));
    let split = start;
    for (let at = start; at < last; at += 8) {
      const entry = load<i64>(at);
      store<i64>(at, load<i64>(split));
      store<i64>(split, entry);
      split += (<usize>(entry < pivot)) << 3;
    }
    store<i64>(last, load<i64>(split));
    store<i64>(split, pivot);
    if (split < boundary) start = split + 8;
    else end = split;
  }
}
