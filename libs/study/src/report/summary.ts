import {
  barChart,
  type Cell,
  columns,
  figure,
  list,
  paragraph,
  type Section,
  statistics,
  table,
} from '@rangecast/charts';
import type { Estimate } from '@rangecast/evaluation/classification';
import { groups } from 'd3-array';
import type { ModelResult, StudyResult } from '../result.ts';
import { findings, isAbove, skippedLines } from '../wording/findings.ts';
import {
  capitalised,
  count,
  directionText,
  distinct,
  MODEL_NAMES,
  pipsText,
  score,
  shortSetting,
} from '../wording/format.ts';

const isBelow = ({ interval }: Estimate, level: number): boolean => interval !== null && interval[1] < level;

/** Coloured only on later data, and where the whole interval lies on one side of `level`. */
function judged({ protocol }: ModelResult, value: Estimate, level: number, text: string): Cell {
  if (protocol !== 'forward') return text;
  if (isAbove(value, level)) return { text, tone: 'good' };
  return isBelow(value, level) ? { text, tone: 'bad' } : text;
}

export const directionCell = (result: ModelResult): Cell =>
  judged(result, result.direction, 0.5, directionText(result));
export const pipsCell = (result: ModelResult): Cell => judged(result, result.pips, 0, pipsText(result));

function winnersFigure(protocol: string, winners: ModelResult[]): string {
  const rows = winners.map((winner): Cell[] => [
    `${winner.bar_s} s`,
    `${winner.ahead_s} s`,
    MODEL_NAMES[winner.model],
    score(winner.validation_score),
    { text: score(winner.balanced_accuracy), tone: 'strong' },
    score(winner.baselines.activity.balanced_accuracy),
    score(winner.accuracy),
    score(winner.baselines.majority.accuracy),
    directionCell(winner),
    pipsCell(winner),
  ]);
  return figure(
    `${capitalised(protocol)} protocol${winners[0].folds > 0 ? ": each setting's winner, chosen on validation scores" : ''}`,
    table({
      groups: [
        { name: '', span: 3 },
        { name: 'Balanced accuracy', span: 3 },
        { name: 'Accuracy', span: 2 },
        { name: 'When a move is called', span: 2 },
      ],
      columns: [
        'Bar',
        'Ahead',
        'Model',
        'Validation',
        'Test',
        'Activity alone',
        'Test',
        'Majority class',
        'Direction',
        'Pips after spread',
      ],
      rows,
    }),
    protocol === 'forward'
      ? 'Direction is the share called the right way where the quote did cross; a coin gets 0.5. ± is a 95% interval, and a figure is coloured when its interval excludes chance or zero. One interval in 20 does so by luck.'
      : 'These test rows were balanced and cleaned using their labels, and lie between the training rows, so no trader could have had these results.',
  );
}

function skillCharts(winners: ModelResult[]): string {
  const chart = (
    title: string,
    value: (winner: ModelResult) => Estimate,
    level: number,
    scale: number,
  ): string => {
    const shifted = (figure: number): number => (figure - level) * scale;
    const series = {
      name: title,
      values: winners.map(value).map(({ mean }) => (mean === null ? null : shifted(mean))),
      errors: winners
        .map(value)
        .map(({ interval }) => interval && ([shifted(interval[0]), shifted(interval[1])] as const)),
    };
    return figure(
      title,
      barChart({
        title,
        categories: winners.map(shortSetting),
        series: [series],
        width: 600,
        xLabel: 'Bar / horizon, seconds',
      }),
    );
  };
  return columns(2, [
    chart('Direction on later data, percentage points above a coin', ({ direction }) => direction, 0.5, 100),
    chart('Mean result of a call on later data, pips after the spread', ({ pips }) => pips, 0, 1),
  ]);
}

export function summarySection(study: StudyResult): Section {
  const { data, results, warnings } = study;
  const winners = results.filter(({ is_winner }) => is_winner);
  const forward = winners.filter(({ protocol }) => protocol === 'forward');
  const cautions = [...warnings, ...skippedLines(study)];
  return {
    title: 'Summary',
    content: [
      paragraph(
        'Each classifier says whether, a fixed time from now, the quote will have crossed the present spread upward, downward or not at all.',
      ),
      list(findings(study)),
      statistics([
        {
          label: 'Ticks',
          value: count(data.ticks),
          detail: `${data.from.slice(0, 10)} to ${data.to.slice(0, 10)}`,
        },
        {
          label: 'Settings',
          value: count(distinct(results.map(shortSetting)).length),
          detail: 'bar length and horizon',
        },
        { label: 'Features', value: count(data.features.length), detail: 'before PCA' },
        { label: 'Pip', value: String(data.pip), detail: `prices have ${data.decimals} decimals` },
      ]),
      cautions.length > 0 ? figure('Cautions', list(cautions)) : '',
      ...groups(winners, ({ protocol }) => protocol).map(([protocol, group]) =>
        winnersFigure(protocol, group),
      ),
      forward.length > 1 ? skillCharts(forward) : '',
    ],
  };
}
