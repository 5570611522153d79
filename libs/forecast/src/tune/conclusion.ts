import { pairedAdvantage, skill } from '@rangecast/evaluation';
import { WINDOWS_TO_JUDGE } from '../fit/score.ts';
import type { Candidate } from './candidates.ts';
import { maeOf, type Trial } from './trial.ts';

/** What one horizon's search has found. */
export interface Standing {
  independent_windows: number;
  candidates: number;
  defaults?: Trial;
  best?: Trial & { params: Candidate; rank: number };
}

export interface Conclusion {
  /** `improved` only when the best candidate also beat the defaults clearly on the later folds. */
  outcome: 'improved' | 'no_clear_gain' | 'too_little_data' | 'out_of_time';
  verdict: string;
  /** What later runs should change; empty unless improved. */
  params: Candidate;
  candidates: number;
  independent_windows: number;
  /** On the confirming folds. */
  default_mae?: number;
  best_mae?: number;
}

export function conclude(
  { defaults, best, independent_windows, candidates }: Standing,
  horizon: number,
): Conclusion {
  const keepDefaults = (outcome: Conclusion['outcome'], why: string): Conclusion => ({
    outcome,
    verdict: `${why} The defaults stay.`,
    params: {},
    candidates,
    independent_windows,
  });
  if (independent_windows < WINDOWS_TO_JUDGE)
    return keepDefaults(
      'too_little_data',
      `Too little data to tell candidates apart: ${independent_windows} independent windows to confirm on, and ${WINDOWS_TO_JUDGE} are needed.`,
    );
  if (!defaults || !best)
    return keepDefaults('out_of_time', 'The budget ended before a candidate was scored.');

  const scores = { default_mae: maeOf(defaults.confirmation), best_mae: maeOf(best.confirmation) };
  if (
    best.selection_mae >= defaults.selection_mae ||
    pairedAdvantage(best.confirmation, defaults.confirmation, horizon) !== 'better'
  )
    return {
      ...keepDefaults('no_clear_gain', 'No candidate beat the defaults by more than noise.'),
      ...scores,
    };
  const gain = (100 * skill(scores.best_mae, scores.default_mae)!).toFixed(1);
  const verdict = `${gain}% less error than the defaults, on folds that played no part in the choice.`;
  return { outcome: 'improved', verdict, params: best.params, candidates, independent_windows, ...scores };
}
