import { gaussian, seededRandom } from '@rangecast/kernels';
import { FIVE_MINUTES_MS } from '@rangecast/notation';
import { DAY_MS, type Span } from '../calendar.ts';
import { blankCandles, type Candles, viewRows, viewSpan } from '../series.ts';

// The market is drawn at two scales, so that any day costs the same and never depends on the range asked
// for: one cheap walk fixes each midnight's price and volatility, and each day then has a seed of its own.

export const DEMO_BEGINS = Date.UTC(2010, 0, 1);

const PER_DAY = DAY_MS / FIVE_MINUTES_MS;
const USUAL_PRICE = 1000;
const USUAL_VOLATILITY = 0.0011; // of one candle's log return
/** Log volatility reverts to its mean over weeks, with bursts on top that fade in hours. */
const SLOW = { memory: 0.93, shock: 0.13 };
const BURST = { memory: 0.97, shock: 0.08 };
/** Busiest at 15:00 UTC. */
const TIME_OF_DAY = Float64Array.from(
  { length: PER_DAY },
  (_, slot) => 0.25 * Math.cos(2 * Math.PI * (slot / PER_DAY - 15 / 24)),
);

interface Midnight {
  logPrice: number;
  slow: number;
  burst: number;
}

const midnights: Midnight[] = [{ logPrice: 0, slow: 0, burst: 0 }];
const walk = seededRandom(-1);

function midnight(day: number): Midnight {
  while (midnights.length <= day) {
    const { logPrice, slow } = midnights[midnights.length - 1];
    midnights.push({
      logPrice: 0.998 * logPrice + USUAL_VOLATILITY * Math.exp(slow) * Math.sqrt(PER_DAY) * gaussian(walk),
      slow: SLOW.memory * slow + SLOW.shock * gaussian(walk),
      burst: (BURST.shock / Math.sqrt(1 - BURST.memory ** 2)) * gaussian(walk),
    });
  }
  return midnights[day];
}

const priceAt = (logPrice: number): number => Math.round(USUAL_PRICE * Math.exp(logPrice) * 100) / 100;

function drawDay(day: number, { time, open, high, low, close, volume }: Candles): void {
  const [start, end] = [midnight(day), midnight(day + 1)];
  const random = seededRandom(day);
  const [sigmas, moves] = [new Float64Array(PER_DAY), new Float64Array(PER_DAY)];
  let [burst, variance, miss] = [start.burst, 0, end.logPrice - start.logPrice];
  for (let slot = 0; slot < PER_DAY; slot++)
    sigmas[slot] = burst = BURST.memory * burst + BURST.shock * gaussian(random);
  for (let slot = 0; slot < PER_DAY; slot++) {
    const slow = start.slow + ((end.slow - start.slow) * slot) / PER_DAY;
    const towardMidnight = (end.burst - burst) * BURST.memory ** (PER_DAY - 1 - slot);
    sigmas[slot] = USUAL_VOLATILITY * Math.exp(slow + sigmas[slot] + towardMidnight + TIME_OF_DAY[slot]);
    moves[slot] = sigmas[slot] * gaussian(random);
    variance += sigmas[slot] ** 2;
    miss -= moves[slot];
  }
  let logPrice = start.logPrice;
  for (let slot = 0; slot < PER_DAY; slot++) {
    const sigma = sigmas[slot];
    // Sharing the miss by variance makes the day a Brownian bridge between its midnights.
    const move = moves[slot] + (miss * sigma * sigma) / variance;
    // The law of a bridge's extreme, inverted.
    const up = Math.sqrt(move * move - 2 * sigma * sigma * Math.log(1 - random()));
    const down = Math.sqrt(move * move - 2 * sigma * sigma * Math.log(1 - random()));
    time[slot] = DEMO_BEGINS + day * DAY_MS + slot * FIVE_MINUTES_MS;
    open[slot] = slot > 0 ? close[slot - 1] : priceAt(logPrice);
    high[slot] = priceAt(logPrice + (move + up) / 2);
    low[slot] = priceAt(logPrice + (move - down) / 2);
    close[slot] = priceAt((logPrice += move));
    volume![slot] = Math.round((up + down) * (0.5 + random()) * 4e7) / 1000;
  }
}

/** The simulated 5-minute candles that open within the span. */
export function demoCandles([from, to]: Span): Candles {
  const firstDay = Math.max(0, Math.floor((from - DEMO_BEGINS) / DAY_MS));
  const days = Math.max(0, Math.ceil((to - DEMO_BEGINS) / DAY_MS) - firstDay);
  const candles = blankCandles(days * PER_DAY);
  for (let day = 0; day < days; day++)
    drawDay(firstDay + day, viewRows(candles, day * PER_DAY, (day + 1) * PER_DAY));
  return viewSpan(candles, from, to);
}
