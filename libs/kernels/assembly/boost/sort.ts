// Sorts floats as unsigned integer keys.

import { allocate, allocateZeroed, arenaTop, rewindArena } from '../arena';
import { Ints } from './arrays';

const DIGITS = 256;

/** Maps a float's bits to a signed integer of the same order, and back. */
export function flipNegative(bits: i32): i32 {
  return bits ^ ((bits >> 31) & i32.MAX_VALUE);
}

export function keyOf(value: f32): i32 {
  return flipNegative(reinterpret<i32>(value + 0)) ^ i32.MIN_VALUE; // -0 becomes 0
}

export function valueOf(key: i32): f32 {
  return reinterpret<f32>(flipNegative(key ^ i32.MIN_VALUE));
}

/** One stable pass of a radix sort, on the given byte of each key. */
export function sortByByte(from: usize, to: usize, count: i32, byte: usize): void {
  const mark = arenaTop();
  const next = allocateZeroed(DIGITS * 4);
  const end = from + ((<usize>count) << 2);
  for (let key = from; key < end; key += 4) {
    const digit = <i32>load<u8>(key + byte);
    Ints.set(next, digit, Ints.get(next, digit) + 1);
  }
  for (let digit = 0, start = 0; digit < DIGITS; digit++) {
    const size = Ints.get(next, digit);
    Ints.set(next, digit, start);
    start += size;
  }
  for (let key = from; key < end; key += 4) {
    const digit = <i32>load<u8>(key + byte);
    const position = Ints.get(next, digit);
    Ints.set(to, position, load<i32>(key));
    Ints.set(next, digit, position + 1);
  }
  rewindArena(mark);
}

export function sortKeys(keys: usize, count: i32): void {
  const mark = arenaTop();
  const spare = allocate((<usize>count) << 2);
  for (let byte: usize = 0; byte < 4; byte += 2) {
    sortByByte(keys, spare, count, byte);
    sortByByte(spare, keys, count, byte + 1);
  }
  rewindArena(mark);
}
