// A model file is nearly all lists of numbers. Lifting them out leaves a small outline for JSON.parse.
//
//   text      {"a":[1.5,2],"b":[7],"c":"[8]"}
//   numbers   1.5 2 7                              as f64
//   outline   {"a":[0,2],"b":[2,3],"c":"[8]"}      each list is now its start and end in the numbers

import { Char, readNumber, writeInteger } from './decimal';

let numbers: usize;
let numberCount: i32;

function skipSpace(at: usize): usize {
  while (<u32>load<u8>(at) - 1 < 0x20) at++;
  return at;
}

/** Returns the address of the closing bracket, or 0 if the list holds anything but numbers. */
export function liftList(at: usize): usize {
  let count = numberCount;
  do {
    at = readNumber(skipSpace(at + 1), numbers + ((<usize>count) << 3));
    count++;
    if (at == 0) return 0;
    at = skipSpace(at);
  } while (load<u8>(at) == Char.Comma);
  if (load<u8>(at) != Char.Close) return 0;
  numberCount = count;
  return at;
}

/**
 * `text` is followed by a zero byte. `into` has room for one number per two bytes of it, and `outline` for
 * `outlineRoom` bytes. Returns the outline's length, or -1 if it does not fit.
 */
export function liftNumbers(
  text: usize,
  length: usize,
  into: usize,
  outline: usize,
  outlineRoom: usize,
): i32 {
  numbers = into;
  numberCount = 0;
  const last = outline + outlineRoom - 32;
  let to = outline;
  let isInString = false;
  for (let at = text, end = text + length; at < end; at++) {
    if (to > last) return -1;
    const char = load<u8>(at);
    store<u8>(to++, char);
    if (char == Char.Quote) isInString = !isInString;
    else if (char == Char.Backslash) store<u8>(to++, load<u8>(++at));
    else if (char == Char.Open && !isInString) {
      const first = numberCount;
      const close = liftList(at);
      if (close == 0) continue;
      to = writeInteger(to, first);
      store<u8>(to, Char.Comma);
      to = writeInteger(to + 1, numberCount);
      at = close - 1;
    }
  }
  return <i32>(to - outline);
}
