import { RangecastError } from '@rangecast/errors';
import { pipSize } from '@rangecast/features/ticks';
import { greatest, groups } from 'd3-array';
import type { Trial } from './experiment.ts';
import { planStudy, settingName, settingSlug } from './plan.ts';
import { type StudyRequest, tickSourceOf } from './request/index.ts';
import type { StudyResult } from './result.ts';
import { saveWinner } from './saved.ts';
import type { StudySurroundings } from './surroundings.ts';
import { describeTask } from './tasks/describe.ts';
import { msSince } from './tasks/fit.ts';
import { loadTask } from './tasks/load.ts';
import { runTrials } from './trials.ts';

const NO_VOLUMES = 'Some or all of the ticks have no volumes, so the volume features F1 to F4 were left out.';

/** The best of each setting and protocol by validation score. With fixed params there is only one to choose. */
function winnersOf(trials: Trial[]): Trial[] {
  const rivals = groups(trials, ({ result }) => `${settingSlug(result)} ${result.protocol}`);
  return rivals.flatMap(([, group]) => greatest(group, ({ result }) => result.validation_score ?? 0) ?? []);
}

/** Loads the ticks, tries each model on each setting under each protocol, and saves the winners if asked. */
export async function runStudy(request: StudyRequest, surroundings: StudySurroundings): Promise<StudyResult> {
  const { home, executor, signal, endpoints, now, onProgress } = surroundings;
  const { settings, models } = planStudy(request);
  const { symbol, search, svm_rows, closure, seed } = request;
  const start = performance.now();

  const lengths = [...new Set(settings.map(({ bar_s }) => bar_s))].map((bar_s) => ({ bar_s, closure }));
  const { bars, notes, ...ticks } = await executor.run(
    loadTask,
    { ticks: { ...tickSourceOf(request), home, endpoints, now: now() }, bars: lengths },
    { signal, onProgress: (fraction) => onProgress(0, `reading ticks, ${Math.floor(100 * fraction)}%`) },
  );
  const load = msSince(start);
  const { decimals, has_volume, bid } = bars[0];
  const pip = request.pip ?? pipSize(decimals, bid.price[0] ?? 1);

  const [{ exploration, ...description }, { trials, skipped }] = await Promise.all([
    executor.run(describeTask, { bars, settings, inputs: request.features }, { signal }),
    runTrials({ request, settings, models, bars, pip }, surroundings),
  ]);
  if (trials.length === 0 || !exploration)
    throw new RangecastError(
      'insufficient_data',
      `Insufficient data for ${settingName(skipped[0])}: ${skipped[0].reason}`,
    );

  const data = { ...ticks, decimals, pip, ...description };
  const saved = [];
  for (const winner of winnersOf(trials)) {
    winner.result.is_winner = true;
    if (request.save && winner.result.protocol === 'forward')
      saved.push(await saveWinner(winner, { request, data, has_volume }, surroundings));
  }
  return {
    symbol: symbol ?? null,
    results: trials.map(({ result }) => result),
    skipped,
    saved,
    warnings: has_volume ? notes : [...notes, NO_VOLUMES],
    options: { search, svm_rows, closure, seed },
    data,
    exploration,
    timings_ms: { load, total: msSince(start) },
  };
}
