import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inlineExecutor } from '@rangecast/compute';
import { BarBuilder } from '@rangecast/features/ticks';
import { gaussian, seededRandom } from '@rangecast/kernels';
import { scratchFolder } from '@rangecast/testing';
import { runStudy, studyRequestSchema } from './index.ts';

const START = Date.UTC(2024, 0, 1);

/**
 * Quotes about a second apart, with busy and quiet spells, as [time, bid, ask, bid volume, ask volume].
 * With no `momentum` they are a random walk.
 */
export function walk(count, { seed = 1, momentum = 0, spread = 3 } = {}) {
  const random = seededRandom(seed);
  let [time, level, activity, drift] = [START, 110_000, 0, 0];
  return Array.from({ length: count }, () => {
    activity = 0.998 * activity + 0.05 * gaussian(random);
    drift = 0.99 * drift + 0.14 * gaussian(random);
    time += Math.round(1500 * random() * Math.exp(-activity));
    level += 1.5 * gaussian(random) + momentum * drift;
    const bid = Math.round(level);
    const volume = () => Math.round(100 + 100 * random()) / 100;
    return [time, bid / 1e5, (bid + spread) / 1e5, volume(), volume()];
  });
}

export function barsOf(ticks, seconds = 5) {
  const builder = new BarBuilder(1000 * seconds, 900_000);
  const [time, bid, ask, bid_volume, ask_volume] = ticks[0].map((_, place) =>
    Float64Array.from(ticks, (tick) => tick[place]),
  );
  builder.add({ time, bid, ask, bid_volume, ask_volume });
  return builder.finish();
}

export function tickFile(ticks, name = 'ticks.csv') {
  const file = join(scratchFolder(), name);
  const header = ['time', 'bid', 'ask', 'bid_volume', 'ask_volume'].slice(0, ticks[0].length);
  writeFileSync(file, [header, ...ticks].map((row) => `${row.join()}\n`).join(''));
  return file;
}

export const surroundings = (given) => ({
  home: scratchFolder(),
  executor: inlineExecutor,
  endpoints: { dukascopy_url: 'http://127.0.0.1:1' },
  now: Date.now,
  ...given,
});

/** By default a small forest at 5 s bars and 25 s ahead. */
export function studyOf(ticks, request = {}, given = {}) {
  const usual = {
    file: [tickFile(ticks)],
    bar: 5,
    ahead: 25,
    model: 'forest',
    params: { n_estimators: 20, max_depth: 6 },
  };
  return runStudy(
    studyRequestSchema.parse({ ...usual, ...request }),
    surroundings({ onProgress() {}, keepVersions: 3, ...given }),
  );
}
