const HOUR_MS = 3_600_000;
const WEEK_HOURS = 168;
const WEEK_MS = WEEK_HOURS * HOUR_MS;
/** The epoch fell on a Thursday. */
const EPOCH_SINCE_MONDAY_MS = 72 * HOUR_MS;

// The log of the usual true range in each UTC hour, relative to the week's. Fitted on BTCUSDT and BNBUSDT
// candles from before 2024, so that every later period is a fair test.
const WEEKDAY = [
  0.19, 0.15, 0.04, -0.07, -0.13, -0.1, -0.04, -0.02, 0.02, 0.01, -0.02, 0, 0.19, 0.3, 0.45, 0.41, 0.34, 0.28,
  0.21, 0.2, 0.14, 0.07, -0.02, -0.04,
];
const WEEKEND = [
  -0.12, -0.16, -0.29, -0.37, -0.4, -0.4, -0.35, -0.4, -0.33, -0.37, -0.41, -0.37, -0.29, -0.23, -0.13, -0.09,
  -0.14, -0.18, -0.2, -0.23, -0.22, -0.25, -0.2, -0.16,
];

/** The usual variance accumulated from Monday 00:00 to the start of each hour. */
const accumulated = new Float64Array(WEEK_HOURS + 2);
for (let hour = 0; hour <= WEEK_HOURS; hour++)
  accumulated[hour + 1] = accumulated[hour] + Math.exp(2 * (hour < 120 ? WEEKDAY : WEEKEND)[hour % 24]);

function varianceUntil(hours: number): number {
  const weeks = Math.floor(hours / WEEK_HOURS);
  const rest = hours - weeks * WEEK_HOURS;
  const hour = rest | 0;
  const thisHour = accumulated[hour + 1] - accumulated[hour];
  return weeks * accumulated[WEEK_HOURS] + accumulated[hour] + (rest - hour) * thisHour;
}

/** When each candle closed, in hours since Monday 00:00 UTC. */
export function closingHourOfWeek(time: Float64Array, intervalMs: number): Float64Array {
  const hours = new Float64Array(time.length);
  for (let row = 0; row < time.length; row++) {
    const sinceMonday = time[row] + intervalMs + EPOCH_SINCE_MONDAY_MS;
    hours[row] = (sinceMonday - Math.floor(sinceMonday / WEEK_MS) * WEEK_MS) / HOUR_MS;
  }
  return hours;
}

/**
 * The usual variance of the next `candles` candles after each closing hour, counting an average candle as
 * about 1. With `candles` of -1, that of the candle which has just closed.
 */
export function usualVariance(hourOfWeek: Float64Array, intervalMs: number, candles: number): Float64Array {
  const candleHours = intervalMs / HOUR_MS;
  const variance = new Float64Array(hourOfWeek.length);
  for (let row = 0; row < variance.length; row++) {
    const hour = hourOfWeek[row];
    variance[row] = Math.abs(varianceUntil(hour + candles * candleHours) - varianceUntil(hour)) / candleHours;
  }
  return variance;
}

/** Splits hours of the week into the whole day, Monday being 0, and the hour of that day. */
export function dayAndHour(hourOfWeek: Float64Array): [Float64Array, Float64Array] {
  const days = new Float64Array(hourOfWeek.length);
  const hours = new Float64Array(hourOfWeek.length);
  for (let row = 0; row < days.length; row++) {
    days[row] = Math.floor(hourOfWeek[row] / 24);
    hours[row] = hourOfWeek[row] - 24 * days[row];
  }
  return [days, hours];
}
