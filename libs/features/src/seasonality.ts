import { Series } from '@rangecast/kernels/series';
import { candleSeries } from './candles.ts';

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

/** What is left after taking out every whole `period`, and how many those are. */
function inPeriods(series: Series, period: number): { whole: Series; rest: Series } {
  const whole = series.over(period).floor();
  return { whole, rest: Series.weightedSum([series, whole], [1, -period]) };
}

function varianceUntil(hours: Series): Series {
  const { whole, rest } = inPeriods(hours, WEEK_HOURS);
  return Series.weightedSum([whole, rest.lookedUp(accumulated)], [accumulated[WEEK_HOURS], 1]);
}

interface Calendar {
  /** Of each candle's close, in UTC. Monday is 0. */
  dayOfWeek: Series;
  hourOfDay: Series;
  /**
   * The usual variance of the next `candles` candles, counting an average candle as about 1. With `candles` of
   * -1, that of the candle which has just closed.
   */
  usualVariance: (candles: number) => Series;
}

export function calendarSeries(intervalMs: number): Calendar {
  const sinceMonday = candleSeries('time').plus(intervalMs + EPOCH_SINCE_MONDAY_MS);
  const hourOfWeek = inPeriods(sinceMonday, WEEK_MS).rest.over(HOUR_MS);
  const { whole, rest } = inPeriods(hourOfWeek, 24);
  const candleHours = intervalMs / HOUR_MS;
  return {
    dayOfWeek: whole,
    hourOfDay: rest,
    usualVariance(candles) {
      const weight = Math.sign(candles) / candleHours;
      const ends = [varianceUntil(hourOfWeek.plus(candles * candleHours)), hourOfWeek.lookedUp(accumulated)];
      return Series.weightedSum(ends, [weight, -weight]);
    },
  };
}
