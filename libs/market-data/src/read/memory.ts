import { RangecastError } from '@rangecast/errors';
import { blankCandles, type Candles, fieldsOf } from '../series.ts';

export function candlesFrom(value: unknown, subject = 'the candles'): Candles {
  if (!Array.isArray(value)) throw new RangecastError('invalid_data', `Expected rows in ${subject}.`);
  const candles = blankCandles(value.length);
  fieldsOf('candles').forEach((name, column) =>
    value.forEach((row: Record<string | number, unknown>, index) => {
      candles[name as 'time'][index] = Number(row[name] ?? row[column]);
    }),
  );
  candles.time = candles.time.map((time) => (time > 1e14 ? time / 1000 : time));
  return candles;
}
