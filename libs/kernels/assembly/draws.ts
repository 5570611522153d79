import { mix } from './boost/sampling';

/** Random numbers without state: each is a hash of a seed and a counter, and can seed others. */
export class Draws {
  @inline static nth(seed: u64, counter: i32): u64 {
    return mix(seed + <u64>(counter + 1) * 0x9e3779b97f4a7c15);
  }

  /** An integer from 0 to `limit` - 1. */
  @inline static below(draw: u64, limit: i32): i32 {
    return <i32>(((draw >> 32) * <u64>limit) >> 32);
  }
}
