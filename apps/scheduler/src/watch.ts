import { asRangecastError } from '@rangecast/errors';
import { type RangeMetadata, settingsFor } from '@rangecast/forecast';
import { type LiveScore, replayTask } from '@rangecast/forecast/monitoring';
import { formatInstant } from '@rangecast/notation';
import { appendLiveErrors, type LiveError, type SchedulerState } from '@rangecast/runs/schedule';
import { currentModel, savedHorizons, scheduledSymbols, supplyFinder } from './models.ts';
import { enqueue, type Shift } from './shift.ts';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

type Findings = Pick<SchedulerState, 'live_errors' | 'unwatched'>;

function whyDegraded(
  { config }: Shift,
  { symbol, thresholds }: RangeMetadata,
  score: LiveScore,
): string | undefined {
  const { min_outcomes, max_mae, max_baseline_ratio } = config.scheduler.degradation;
  if (score.outcomes < min_outcomes) return undefined;
  const over = `over ${score.outcomes} outcomes`;
  for (const name of ['high_mae', 'low_mae'] as const) {
    const limit = max_mae ?? settingsFor(config, symbol).thresholds[name] ?? thresholds[name];
    if (score[name] > limit)
      return `${name} ${score[name].toPrecision(3)} passed ${Number(limit.toPrecision(3))} ${over}`;
  }
  const ratio = (score.high_mae + score.low_mae) / (score.atr_high_mae + score.atr_low_mae);
  if (score.against_atr === 'worse' && ratio > max_baseline_ratio)
    return `MAE was ${ratio.toFixed(2)} times the ATR baseline's ${over}`;
  return undefined;
}

async function watchSymbol(shift: Shift, symbol: string, findings: Findings): Promise<void> {
  const { home, executor, signal, state } = shift;
  const { window, cooldown_hours } = shift.config.scheduler.degradation;
  const scored: LiveError[] = [];
  const reasons: string[] = [];
  const supplyFor = supplyFinder(shift, symbol);
  for (const horizon of savedHorizons(shift, symbol)) {
    try {
      const { metadata, isLive, isPinned } = currentModel(shift, symbol, horizon);
      if (!isLive) continue;
      const { request } = await supplyFor(metadata);
      const score = await executor.run(replayTask, { feed: request, metadata, window }, { signal });
      if (!score) continue;
      const { model_version } = metadata;
      const degraded = whyDegraded(shift, metadata, score);
      scored.push({
        checked_at: formatInstant(shift.now()),
        symbol,
        horizon,
        model_version,
        ...score,
        degraded,
      });
      // A pin would keep the new model from going live.
      if (degraded && !isPinned) reasons.push(`${horizon} ${model_version}: ${degraded}`);
    } catch (error) {
      signal.throwIfAborted();
      findings.unwatched.push({ symbol, horizon, problem: asRangecastError(error).message });
    }
  }
  findings.live_errors.push(...scored);
  const isCooling = shift.now() - Date.parse(state.last_queued_at[symbol]) < cooldown_hours * HOUR_MS;
  if (reasons.length > 0 && !isCooling)
    enqueue(shift, { symbol, trigger: 'degradation', reason: reasons.join('; ') });
  await appendLiveErrors(home, symbol, scored).catch((error) =>
    shift.log(asRangecastError(error).message, { symbol }),
  );
}

/** When a check is due, scores every live model and puts the degraded ones up for retraining. */
export async function watchModels(shift: Shift): Promise<void> {
  const { state } = shift;
  const { enabled, check_minutes } = shift.config.scheduler.degradation;
  const now = shift.now();
  if (!enabled || Math.abs(now - Date.parse(state.last_check_at ?? '')) < check_minutes * MINUTE_MS) return;
  const findings: Findings = { live_errors: [], unwatched: [] };
  for (const symbol of scheduledSymbols(shift)) await watchSymbol(shift, symbol, findings);

  const logged = new Set(state.unwatched.map(({ symbol, problem }) => symbol + problem));
  for (const { symbol, problem } of findings.unwatched) {
    if (!logged.has(symbol + problem)) shift.log(`${symbol} is not being watched. ${problem}`, { symbol });
    logged.add(symbol + problem);
  }
  Object.assign(state, findings, { last_check_at: formatInstant(now) });
  await shift.save();
}
