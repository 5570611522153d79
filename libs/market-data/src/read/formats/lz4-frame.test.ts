import fc from 'fast-check';
import { compress } from 'lz4js';
import { expect, test } from 'vitest';
import { decodeLz4Frame } from './lz4-frame.ts';

const decode = (packed) => decodeLz4Frame(packed, () => {});

test('a checksum follows its block', () => {
  const stored = '03000080 616263 ffffffff';
  // The literal d, four bytes from four back, and the literal e.
  const linked = '06000000 10640400 1065 ffffffff';
  const frame = Buffer.from(`04224d18 504000 ${stored} ${linked} 00000000`.replaceAll(' ', ''), 'hex');
  expect(Buffer.from(decode(frame)).toString()).toBe('abcdabcde');
});

test('any bytes survive a round trip, and a frame cut short is refused', () =>
  fc.assert(
    fc.property(fc.uint8Array({ max: 3, maxLength: 3000, size: 'max' }), fc.nat(), (bytes, cut) => {
      const packed = Uint8Array.from(compress(bytes));
      expect(decode(packed).join()).toBe(bytes.join());
      expect(() => decode(packed.subarray(0, cut % packed.length))).toThrow();
    }),
  ));
