import type { Estimate } from '@rangecast/evaluation/classification';
import { greatest, mean } from 'd3-array';
import { isSameSetting, settingName } from '../plan.ts';
import type { ModelResult, StudyResult } from '../result.ts';
import { distinct, MODEL_NAMES, score } from './format.ts';

export const isAbove = ({ interval }: Estimate, level: number): boolean =>
  interval !== null && interval[0] > level;

/** What the results amount to, in a few sentences. */
export function findings({ results }: StudyResult): string[] {
  const winners = results.filter(({ is_winner, protocol }) => is_winner && protocol === 'forward');
  if (winners.length === 0)
    return [
      'Only the thesis protocol ran. Its random split puts overlapping neighbours on both sides, so these scores can far exceed what later data would give. Run the forward protocol before relying on them.',
    ];
  const average = (pick: (winner: ModelResult) => number): string => score(mean(winners, pick));
  const howOften = (test: (winner: ModelResult) => boolean): string => {
    const passed = winners.filter(test).length;
    return winners.length === 1 ? (passed ? 'yes' : 'no') : `in ${passed} of ${winners.length} settings`;
  };
  const pairs = results.flatMap((thesis) =>
    results
      .filter((other) => thesis.protocol === 'thesis' && other.protocol === 'forward')
      .filter((other) => other.model === thesis.model && isSameSetting(other, thesis))
      .map((forward) => ({ thesis, forward, gap: thesis.balanced_accuracy - forward.balanced_accuracy })),
  );
  const widest = greatest(pairs, ({ gap }) => gap);
  return [
    `On later data, balanced accuracy ${winners.length > 1 ? 'of the winners averages' : 'is'} ${average((winner) => winner.balanced_accuracy)}. Chance gives 0.333, and activity alone, with no returns, ${average(({ baselines }) => baselines.activity.balanced_accuracy)}.`,
    `Direction is called better than by a coin, at 95% confidence: ${howOften(({ direction }) => isAbove(direction, 0.5))}.${winners.length > 1 ? ' Luck alone passes one setting in 40.' : ''}`,
    `Trading the calls gains after the spread, at 95% confidence: ${howOften(({ pips }) => isAbove(pips, 0))}.`,
    ...(widest && widest.gap > 0
      ? [
          `The random split adds most to ${MODEL_NAMES[widest.thesis.model]} at ${settingName(widest.thesis)}: ${score(widest.thesis.balanced_accuracy)} under the thesis protocol, ${score(widest.forward.balanced_accuracy)} on later data.`,
        ]
      : []),
  ];
}

export function skippedLines({ skipped }: StudyResult): string[] {
  return distinct(skipped.map((skip) => `Skipped ${settingName(skip)}, ${skip.protocol}: ${skip.reason}`));
}
