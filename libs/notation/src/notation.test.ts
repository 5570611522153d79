import { expect, test } from 'vitest';
import { formatDuration, instantSchema, intervalMs, symbolSchema } from './index.ts';

test.each([
  ['btcusdt', 'BTCUSDT'],
  ['币安人生USDT', '币安人生USDT'],
  ['BRK.B', 'BRK.B'],
])('the symbol %s is %s', (text, symbol) => expect(symbolSchema.parse(text)).toBe(symbol));

test.each(['', '..', '../x', 'a/b', 'a\\b', '.x', 'x.', 'C:', 'a\nb', '=1+1', 'x'.repeat(41)])(
  '%j is no symbol',
  (text) => expect(symbolSchema.safeParse(text).success).toBe(false),
);

test.each([
  ['2025-01-31', '2025-01-31T00:00:00.000Z'],
  ['2025-01-31 14:30', '2025-01-31T14:30:00.000Z'],
  ['2025-01-31T14:30Z', '2025-01-31T14:30:00.000Z'],
  ['2025-01-31T14:30:05+02:00', '2025-01-31T12:30:05.000Z'],
])('%s is %s', (text, instant) => expect(instantSchema.parse(text)).toBe(instant));

test.each(['2025-02-30', '01/02/2025', 'yesterday', '1700000000'])('%s is no time', (text) =>
  expect(instantSchema.safeParse(text).success).toBe(false),
);

test.each(['30s', '5m', '90m', '6h', '1d'])('%s survives a round trip', (interval) =>
  expect(formatDuration(intervalMs(interval))).toBe(interval),
);
