import { seededRandom } from '@rangecast/kernels';
import { describe, expect, it } from 'vitest';
import { BarBuilder, crossingLabels, featureColumns, pipSize, tickFeatures, usableBars } from './index.ts';

const BAR_MS = 5000;
const CLOSURE_MS = 900_000;
const FEATURES = tickFeatures({ inputs: 20, has_volume: true });

/** Rows are [time, bid, ask, bid volume, ask volume]. */
function barsOf(rows, batchSize = rows.length) {
  const builder = new BarBuilder(BAR_MS, CLOSURE_MS);
  for (let start = 0; start < rows.length; start += batchSize) {
    const batch = rows.slice(start, start + batchSize);
    const column = (place) =>
      place < batch[0].length ? Float64Array.from(batch, (row) => row[place]) : null;
    builder.add({
      time: column(0),
      bid: column(1),
      ask: column(2),
      bid_volume: column(3),
      ask_volume: column(4),
    });
  }
  return builder.finish();
}

function randomTicks(count, start = 0) {
  const random = seededRandom(count);
  const upTo = (limit) => Math.floor(random() * limit);
  let [time, steps] = [start, 118_000];
  return Array.from({ length: count }, () => {
    time += upTo(upTo(12_000));
    steps += upTo(5) - 2;
    return [time, steps / 1e5, (steps + upTo(3)) / 1e5, upTo(300) / 100, upTo(300) / 100];
  });
}

describe('bars', () => {
  it('hold the last price, the summed volume and the price changes of each side', () => {
    const bars = barsOf([
      [1000, 1.1, 1.2, 1, 2],
      [4999, 1.1, 1.3, 0.5, 1],
      [15_000, 1.2, 1.3, 3, 4],
      [20_000, 1.4, 1.5, 9, 9],
    ]);
    expect([...bars.time]).toEqual([0, 5000, 10_000, 15_000]);
    expect([...bars.empty]).toEqual([0, 1, 1, 0]);
    expect([...bars.bid.price]).toEqual([1.1, 1.1, 1.1, 1.2]);
    expect([...bars.ask.volume]).toEqual([3, 0, 0, 4]);
    expect([...bars.bid.transactions]).toEqual([0, 0, 0, 1]);
    expect([...bars.ask.transactions]).toEqual([1, 0, 0, 0]);
  });

  it('do not depend on how the ticks are batched', () => {
    const ticks = randomTicks(9000);
    expect(barsOf(ticks, 7)).toEqual(barsOf(ticks));
  });

  it.each([
    ['64-bit', (price, tick) => price + (tick % 3) * Number.EPSILON],
    ['32-bit', (price, tick) => (tick % 2 ? Math.fround(price) : price)],
  ])('ignore %s float noise', (_, disturb) => {
    const ticks = randomTicks(500);
    const noisy = ticks.map(([time, bid, ask, ...volumes], tick) => [
      time,
      disturb(bid, tick),
      disturb(ask, tick + 1),
      ...volumes,
    ]);
    expect(barsOf(noisy)).toEqual(barsOf(ticks));
  });

  it.each([
    [[1.18662, 1.18665], 0.0001],
    [[110.123, 110.127], 0.01],
    [[1.0001, 1.0002], 0.0001],
    [[104_000.01, 104_000.02], 0.01],
    [[Math.PI, Math.PI + 0.001], 0.0001],
  ])('find the pip of %j', (quote, pip) => {
    expect(pipSize(barsOf([[0, ...quote]]).decimals, quote[0])).toBe(pip);
  });

  it('refuse time that runs backward', () => {
    expect(() =>
      barsOf([
        [2000, 1, 2],
        [1000, 1, 2],
      ]),
    ).toThrow(/backward at 1970-01-01T00:00:01/);
  });

  it('know when volumes are absent, partly absent or all zero', () => {
    const ticks = randomTicks(50);
    expect(
      barsOf(
        ticks.map((tick, row) => tick.slice(0, row < 25 ? 3 : 5)),
        25,
      ).has_volume,
    ).toBe(false);
    expect(barsOf(ticks).has_volume).toBe(true);
    expect(barsOf(ticks.map((tick) => tick.slice(0, 3))).has_volume).toBe(false);
    expect(barsOf(ticks.map((tick) => [...tick.slice(0, 3), 0, 0])).has_volume).toBe(false);
  });
});

describe('features', () => {
  const ticks = randomTicks(600);
  const bars = barsOf(ticks);

  it('equal a naive calculation from the ticks', () => {
    const naive = ({ measure, window, side }, end) => {
      const [bid, ask] = [1, 2].map((column) => {
        const start = end - window * BAR_MS;
        const isInside = ([time]) => time >= start && time < end;
        const priceAt = (at) => ticks.findLast(([time]) => time < at)[column];
        if (measure === 'return') return Math.log(priceAt(end) / priceAt(start)) / window;
        if (measure === 'volume')
          return ticks.filter(isInside).reduce((sum, tick) => sum + tick[column + 2], 0) / window;
        return (
          ticks.filter((tick, at) => isInside(tick) && tick[column] !== ticks[at - 1][column]).length / window
        );
      });
      return { bid, ask, total: bid + ask, mean: (bid + ask) / 2 }[side];
    };
    const features = [...FEATURES, ...tickFeatures({ inputs: 11, has_volume: true })];
    expect(features).toHaveLength(31);
    for (const bar of [100, 177, bars.time.length - 1])
      featureColumns(bars, Uint32Array.of(bar), features).forEach(([value], column) => {
        const expected = naive(features[column], bars.time[bar] + BAR_MS);
        expect(Math.abs(value - expected)).toBeLessThanOrEqual(Math.abs(expected) * 1e-6);
      });
  });

  it('depend neither on later ticks nor on where the file began', () => {
    const part = barsOf(ticks.slice(100, 450));
    const last = part.time.length - 1;
    const same = bars.time.indexOf(part.time[last]);
    expect(featureColumns(part, Uint32Array.of(last), FEATURES)).toEqual(
      featureColumns(bars, Uint32Array.of(same), FEATURES),
    );
  });

  it('keep their codes when volumes are missing', () => {
    const codes = tickFeatures({ inputs: 11, has_volume: false }).map(({ code }) => code);
    expect(codes).toEqual(['F5', 'F6', 'F7', 'F8', 'F9', 'F10', 'F11']);
  });
});

describe('labels', () => {
  it('need the spread to be crossed, not touched', () => {
    const quotes = [
      [10, 12],
      [12, 14],
      [15, 16],
      [13, 15],
      [11, 12],
      [0, 99],
    ];
    const bars = barsOf(quotes.map((quote, bar) => [bar * BAR_MS, ...quote]));
    expect([...crossingLabels(bars, Uint32Array.of(0, 1, 2, 3), 1)]).toEqual([0, 1, 0, -1]);
  });

  it('never reach across a closure, nor do their windows', () => {
    const bars = barsOf([...randomTicks(400), ...randomTicks(500, 86_400_000)]);
    const rows = usableBars(bars, 5);
    expect(bars.session_starts).toHaveLength(2);
    expect(rows).toHaveLength(bars.time.length - 2 * 105);
    expect(rows.every((bar) => bars.time[bar + 5] - bars.time[bar - 100] === 105 * BAR_MS)).toBe(true);
  });
});
