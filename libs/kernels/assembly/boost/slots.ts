// The features that the current tree may use, packed into consecutive slots. Four slots make a group, which
// is one SIMD vector in the split search. Each band starts a new group.
//
//   features of a band   0 1 2 3 4 5 6 ...      chosen: 0 2 3 5 6
//   slots                0 2 3 5 | 6 - - -

import { allocate } from '../arena';
import { Ints } from './arrays';
import { BAND_FEATURES, Dataset } from './dataset';

export const GROUP_SLOTS = 4;
export const UNUSED = -1;
const CHUNK_FEATURES = 16;

/** How to pack one band's chosen bytes: a shuffle for each 16-byte chunk, and where its result goes. */
@unmanaged
export class Packing {
  shuffle0: v128;
  shuffle1: v128;
  shuffle2: v128;
  shuffle3: v128;
  start1: usize;
  start2: usize;
  start3: usize;
  end: usize;
  firstGroup: i32;
  groups: i32;
}

const PACKING_BYTES = 128;

export class Slots {
  static groups: i32;
  static features: usize;
  static heights: usize;
  static packings: usize;

  @inline static count(): i32 {
    return Slots.groups * GROUP_SLOTS;
  }

  @inline static feature(slot: i32): i32 {
    return Ints.get(Slots.features, slot);
  }

  /** The number of bins in use by the group's finest feature. */
  @inline static height(group: i32): i32 {
    return Ints.get(Slots.heights, group);
  }

  @inline static packing(band: i32): Packing {
    return changetype<Packing>(Slots.packings + band * PACKING_BYTES);
  }
}

export function mostGroups(): i32 {
  return (Dataset.features + GROUP_SLOTS - 1) / GROUP_SLOTS;
}

export function allocateSlots(): void {
  Slots.features = allocate(mostGroups() * GROUP_SLOTS * 4);
  Slots.heights = allocate(mostGroups() * 4);
  Slots.packings = allocate(Dataset.bandCount * PACKING_BYTES);
}

/** `chosen` lists features in ascending order. */
export function fillSlots(chosen: usize, count: i32): void {
  let slot = 0;
  for (let band = 0, next = 0; band < Dataset.bandCount; band++) {
    const packing = Slots.packing(band);
    const shuffles = changetype<usize>(packing);
    const firstSlot = slot;
    memory.fill(shuffles, 0xff, BAND_FEATURES); // an index out of range gives 0, the missing bin
    for (let chunk = 0; chunk < BAND_FEATURES / CHUNK_FEATURES; chunk++) {
      if (chunk > 0) Ints.set(shuffles + offsetof<Packing>('start1'), chunk - 1, slot - firstSlot);
      const end = band * BAND_FEATURES + (chunk + 1) * CHUNK_FEATURES;
      for (let lane = 0; next < count && Ints.get(chosen, next) < end; lane++) {
        const feature = Ints.get(chosen, next++);
        store<u8>(shuffles + chunk * CHUNK_FEATURES + lane, feature % CHUNK_FEATURES);
        Ints.set(Slots.features, slot++, feature);
      }
    }
    packing.end = slot - firstSlot;
    while (slot % GROUP_SLOTS != 0) Ints.set(Slots.features, slot++, UNUSED);
    packing.firstGroup = firstSlot / GROUP_SLOTS;
    packing.groups = (slot - firstSlot) / GROUP_SLOTS;
  }
  Slots.groups = slot / GROUP_SLOTS;
  memory.fill(Slots.heights, 0, Slots.groups * 4);
  while (slot-- > 0) {
    const group = slot / GROUP_SLOTS;
    if (Slots.feature(slot) != UNUSED)
      Ints.set(Slots.heights, group, max(Slots.height(group), Dataset.binCount(Slots.feature(slot))));
  }
}
