import { tickFeatures } from '@rangecast/features/ticks';
import { loadTicks } from '@rangecast/market-data';
import { hasPeers, hasTestData, runPeer, testDataPath } from '@rangecast/testing';
import { expect, it } from 'vitest';
import { barsOf, tickFile } from '../ticks.fixture.ts';
import { Sample } from './sample.ts';

it.skipIf(!hasPeers || !hasTestData)(
  'gives the features and labels that pandas gives, across a weekend of EUR/USD',
  async () => {
    const file = [testDataPath('ticks/EURUSD-2021-08.csv.gz')];
    const { ticks } = await loadTicks({ home: '.', file, from: '2021-08-06', to: '2021-08-10' });
    const quotes = Array.from(ticks.time, (time, row) => [
      time,
      ticks.bid[row],
      ticks.ask[row],
      ticks.bid_volume[row],
      ticks.ask_volume[row],
    ]);
    const expected = runPeer('study.py', { file: tickFile(quotes), bar_s: 5, ahead_s: 25 });

    const features = tickFeatures({ inputs: 20, has_volume: true });
    const sample = new Sample(barsOf(quotes), 5, features);
    const rows = sample.rows.filter((_, row) => row % 97 === 0);
    expect(sample.bars.session_starts).toHaveLength(2);
    expect(sample.byClass(sample.rows).map(({ length }) => length)).toEqual(expected.counts);
    expect([...sample.labels(rows)]).toEqual(expected.columns.label);
    sample.columns(rows).forEach((column, place) => {
      const theirs = expected.columns[features[place].name];
      // Features are 32-bit floats, and pandas' rolling sums leave dust where the true mean is zero.
      const isWrong = (value, row) => !(Math.abs(value - theirs[row]) <= 1e-6 * Math.abs(value) + 1e-12);
      expect([...column.filter(isWrong)], features[place].name).toEqual([]);
    });
  },
);
