import {
  barChart,
  type Cell,
  columns,
  details,
  figure,
  heatMap,
  paragraph,
  type Section,
  table,
} from '@rangecast/charts';
import { groups, mean, sum } from 'd3-array';
import { settingName } from '../plan.ts';
import type { ModelResult, StudyResult } from '../result.ts';
import {
  ABSENT,
  capitalised,
  CLASS_NAMES,
  count,
  describeParams,
  distinct,
  MODEL_NAMES,
  percent,
  score,
  seconds,
  shortSetting,
} from '../wording/format.ts';
import { directionCell, pipsCell } from './summary.ts';

const THESIS_TABLES: Record<string, string> = { svm: '3.2', mlp: '3.3', forest: '3.4' };
const COLOURS = { forward: 0, thesis: 1, published: 5 };

/** One model's results: a line for each setting, with the protocols and the published figure side by side. */
function modelFigure(results: ModelResult[]): string {
  const { model } = results[0];
  const protocols = distinct(results.map(({ protocol }) => protocol));
  const lines = groups(results, shortSetting).map(([name, group]) => ({
    name,
    first: group[0],
    ours: protocols.map((protocol) => group.find((result) => result.protocol === protocol)),
  }));
  const isPublished = results.some(({ published }) => published);
  const sources = [
    ...protocols.map((protocol) => `${capitalised(protocol)} protocol`),
    ...(isPublished ? ['Published'] : []),
  ];
  const pair = (params = ABSENT, value?: number): Cell[] => [
    { text: value?.toFixed(4) ?? ABSENT, tone: 'strong' },
    { text: params, tone: 'muted' },
  ];
  const title =
    MODEL_NAMES[model] + (model in THESIS_TABLES ? ` (the thesis's table ${THESIS_TABLES[model]})` : '');

  const chart = barChart({
    title,
    width: 1150,
    height: 220,
    categories: lines.map(({ name }) => name),
    xLabel: 'Bar / horizon, seconds',
    yLabel: 'Balanced accuracy',
    references: [{ value: 1 / 3, label: 'Chance' }],
    series: [
      ...protocols.map((protocol, place) => ({
        name: sources[place],
        colour: COLOURS[protocol],
        values: lines.map(({ ours }) => ours[place]?.balanced_accuracy ?? null),
      })),
      ...(isPublished
        ? [
            {
              name: 'Published',
              colour: COLOURS.published,
              values: lines.map(({ first }) => first.published?.accuracy ?? null),
            },
          ]
        : []),
    ],
  });
  const scores = table({
    groups: [{ name: '', span: 2 }, ...sources.map((name) => ({ name, span: 2 }))],
    columns: ['Bar', 'Ahead', ...sources.flatMap(() => ['Score', 'Parameters'])],
    rows: lines.map(({ first, ours }) => [
      `${first.bar_s} s`,
      `${first.ahead_s} s`,
      ...ours.flatMap((result) => pair(result && describeParams(result), result?.balanced_accuracy)),
      ...(isPublished ? pair(first.published?.params, first.published?.accuracy) : []),
    ]),
  });
  return figure(title, (lines.length > 1 ? chart : '') + scores);
}

function timesFigure({ results, timings_ms }: StudyResult): string {
  const models = groups(results, ({ model }) => model);
  const chart = (title: string, step: 'fit' | 'search', caption: string): string => {
    const values = models.map(([, group]) => (mean(group, (result) => result.timings_ms[step]) ?? 0) / 1000);
    const categories = models.map(([model]) => MODEL_NAMES[model]);
    return figure(
      title,
      barChart({ title, categories, series: [{ name: 'Seconds', values }], yLabel: 'Seconds', height: 220 }),
      caption,
    );
  };
  return columns(2, [
    chart(
      'Mean training time',
      'fit',
      `One fit on one thread. The whole study took ${seconds(timings_ms.total)}.`,
    ),
    results.some(({ folds }) => folds > 0)
      ? chart('Mean search time', 'search', 'By the clock, while other models shared the threads.')
      : '',
  ]);
}

export function modelsSection(study: StudyResult): Section {
  return {
    title: 'Models',
    content: [
      paragraph(
        'Scores are balanced accuracy on the test rows. The thesis tested on balanced rows, where that equals accuracy. Its figures are for its own sample of EUR/USD.',
      ),
      ...groups(study.results, ({ model }) => model).map(([, results]) => modelFigure(results)),
      timesFigure(study),
    ],
  };
}

function confusionFigure({ model, protocol, confusion, classes }: ModelResult): string {
  const title = `${MODEL_NAMES[model]}, ${protocol}`;
  const matrix = heatMap({
    title,
    rows: CLASS_NAMES,
    columns: CLASS_NAMES,
    values: confusion.map((row) => row.map((cell) => cell / (sum(row) || 1))),
    limit: 0.8,
    format: (_, row, column) => count(confusion[row][column]),
    xLabel: 'Called',
    yLabel: 'Actual',
    width: 260,
    height: 170,
  });
  const rows = classes.map(({ precision, recall, f1 }, place) => [
    CLASS_NAMES[place],
    ...[precision, recall, f1].map((value) => value.toFixed(2)),
  ]);
  return figure(title, matrix + table({ columns: ['', 'Precision', 'Recall', 'F1'], rows }));
}

function scoresTable(results: ModelResult[]): string {
  return table({
    columns: [
      'Model',
      'Protocol',
      'Validation',
      'Balanced accuracy',
      'Accuracy',
      'Macro F1',
      'Moves called',
      'Direction',
      'Pips after spread',
      'Fit',
    ],
    rows: results.map((result) => [
      result.is_winner
        ? { text: `${MODEL_NAMES[result.model]} (winner)`, tone: 'strong' }
        : MODEL_NAMES[result.model],
      capitalised(result.protocol),
      ...[result.validation_score, result.balanced_accuracy, result.accuracy, result.macro_f1].map(score),
      percent(result.pips.count / result.rows.test),
      directionCell(result),
      pipsCell(result),
      seconds(result.timings_ms.fit),
    ]),
  });
}

export function settingsSection({ results }: StudyResult): Section {
  return {
    title: 'Each setting',
    content: groups(results, settingName).map(([name, group], place) =>
      details(
        name,
        [figure('Scores on the test rows', scoresTable(group)), columns(4, group.map(confusionFigure))],
        place === 0,
      ),
    ),
  };
}
