import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseTime } from './times.ts';

const digits = (max) => fc.integer({ min: 0, max }).map((value) => String(value).padStart(2, '0'));

test('a plain ISO time, real or not, reads as it does with a space for its T', () => {
  const parts = [digits(99), digits(13), digits(32), digits(24), digits(60), digits(60)];
  fc.assert(
    fc.property(...parts, fc.constantFrom('', '.250'), (year, month, day, hour, minute, second, fraction) => {
      const text = `20${year}-${month}-${day}T${hour}:${minute}:${second}${fraction}Z`;
      expect(parseTime(text, 'dmy')).toEqual(parseTime(text.replace('T', ' '), 'dmy'));
    }),
    { numRuns: 2000 },
  );
});

test.each(['2025-02-30T00:00:00Z', '2025-01-31T24:00:00Z'])('%s is no time', (text) =>
  expect(parseTime(text, 'dmy')).toBeUndefined(),
);
