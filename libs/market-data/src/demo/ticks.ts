import { gaussian, seededRandom } from '@rangecast/kernels';
import { FIVE_MINUTES_MS } from '@rangecast/notation';
import { DAY_MS, floorTo, type Span } from '../calendar.ts';
import { blankTicks, type Candles, type Ticks, viewSpan } from '../series.ts';
import { DEMO_BEGINS, demoCandles } from './candles.ts';

/** How far the book's imbalance pushes the next quote, so that the study has something to find. */
const PRESSURE = 0.12;
const IMBALANCE_MEMORY = 0.97;

const inCents = (value: number): number => Math.round(value * 100) / 100;

/** A day's quotes, which pass through the open of each of its candles. */
function drawDay(day: Candles): Ticks {
  const random = seededRandom(-2 - (day.time[0] - DEMO_BEGINS) / DAY_MS);
  const counts = day.volume!.map((volume) => Math.min(600, 40 + Math.round(volume / 2)));
  const ticks = blankTicks(counts.reduce((sum, count) => sum + count));
  let [row, imbalance] = [0, 0];
  counts.forEach((count, candle) => {
    const sigma = (day.high[candle] - day.low[candle] + 0.01) / (2 * Math.sqrt(count));
    let mid = day.open[candle];
    for (let tick = 0; tick < count; tick++, row++) {
      imbalance = IMBALANCE_MEMORY * imbalance + Math.sqrt(1 - IMBALANCE_MEMORY ** 2) * gaussian(random);
      const spread = Math.max(0.01, inCents(mid * 2e-4 + sigma * (1 + random())));
      ticks.time[row] = day.time[candle] + Math.floor(((tick + random()) / count) * FIVE_MINUTES_MS);
      ticks.bid[row] = inCents(mid - spread / 2);
      ticks.ask[row] = inCents(ticks.bid[row] + spread);
      ticks.bid_volume![row] = inCents(Math.exp(0.4 * imbalance) * (1 + 2 * random()));
      ticks.ask_volume![row] = inCents(Math.exp(-0.4 * imbalance) * (1 + 2 * random()));
      mid += (day.close[candle] - mid) / (count - tick) + sigma * (gaussian(random) + PRESSURE * imbalance);
    }
  });
  return ticks;
}

/** The simulated ticks of the span, a day at a time. */
export function* demoTicks([from, to]: Span): Generator<Ticks> {
  for (let day = Math.max(DEMO_BEGINS, floorTo(from, DAY_MS)); day < to; day += DAY_MS)
    yield viewSpan(drawDay(demoCandles([day, day + DAY_MS])), from, to);
}
