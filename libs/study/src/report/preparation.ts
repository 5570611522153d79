import {
  barChart,
  columns,
  figure,
  lineChart,
  list,
  paragraph,
  type Section,
  table,
} from '@rangecast/charts';
import { cumsum, groups, sum } from 'd3-array';
import { settingName } from '../plan.ts';
import { componentCount, VARIANCE_TO_KEEP } from '../reduction.ts';
import type { ModelResult, StudyResult } from '../result.ts';
import { capitalised, count, percent, shortSetting } from '../wording/format.ts';

function screeFigures(result: ModelResult): string {
  const { eigenvalues, components, protocol } = result;
  const numbers = eigenvalues.map((_, place) => place + 1);
  const explained = cumsum(eigenvalues).map((variance) => variance / sum(eigenvalues));
  const titles = ['Variance explained', 'Eigenvalues'];
  const variance = lineChart({
    title: titles[0],
    x: numbers,
    series: [{ name: 'Components', values: explained, markers: true }],
    references: [{ value: VARIANCE_TO_KEEP, label: percent(VARIANCE_TO_KEEP) }],
    formatY: percent,
    xLabel: 'Components',
  });
  const sizes = barChart({
    title: titles[1],
    categories: numbers.map(String),
    series: [{ name: 'Eigenvalue', values: eigenvalues }],
    references: [{ value: 1, label: '1' }],
    xLabel: 'Component',
  });
  return columns(2, [
    figure(titles[0], variance, `Training rows of ${settingName(result)}, ${protocol} protocol.`),
    figure(
      titles[1],
      sizes,
      `The two rules ask for ${componentCount(Float64Array.from(eigenvalues))} components, and ${components} were kept.`,
    ),
  ]);
}

function rowsFigure({ results, options }: StudyResult): string {
  const rows = groups(results, (result) => `${shortSetting(result)} ${result.protocol}`).map(([, group]) => {
    const { bar_s, ahead_s, protocol, rows, components } =
      group.find(({ model }) => model !== 'svm') ?? group[0];
    const svm = group.find(({ rows }) => rows.cap !== null);
    const counts = [
      rows.usable,
      rows.balanced,
      rows.within_fences,
      rows.rebalanced,
      rows.train,
      rows.test,
      components,
    ];
    return [
      `${bar_s} s`,
      `${ahead_s} s`,
      capitalised(protocol),
      ...counts.map(count),
      svm ? count(svm.rows.train) : '–',
    ];
  });
  return figure(
    'Rows left after each step',
    table({
      columns: [
        'Bar',
        'Ahead',
        'Protocol',
        'Usable',
        'Balanced',
        'Within fences',
        'Rebalanced',
        'Train',
        'Test',
        'Components',
        'SVM train, if capped',
      ],
      rows,
    }),
    `An SVM trains on at most ${count(options.svm_rows)} rows, taken from contiguous stretches spread over the period.`,
  );
}

export function preparationSection(study: StudyResult): Section {
  return {
    title: 'Protocols',
    content: [
      list([
        'Thesis: undersample all rows, drop outliers, undersample again, then split 70/30 at random. The five folds of the search are random too.',
        'Forward: the last 30% of the rows are the test, all of them and untouched. Balancing, outlier fences, the scaler and PCA are fitted on the earlier rows, which end a full window and horizon before the test begins. Each fold of the search repeats this inside the training period.',
      ]),
      paragraph(
        "Neighbouring rows share up to 99 of the 100 bars in their windows, so their features are nearly equal. When the horizon is longer than one bar, they also share most of the move that sets their labels. A random split puts such twins on both sides, and a flexible model scores by finding each test row's twin among its training rows. Later data has no twins, so only the forward protocol says what a model would have done in use.",
      ),
      rowsFigure(study),
      screeFigures(study.results[0]),
    ],
  };
}

export const inferredSection: Section = {
  title: 'What was inferred',
  content: [
    paragraph(
      'The study follows chapter 3 of Francisco J. Luguera Parúas, “Inteligencia Artificial aplicada a la Microestructura de los Mercados Financieros” (Universitat Jaume I, 2023). The copy at hand lacks pages 30 to 35, 46 to 51 and 62 to 64, so these points are inferred:',
    ),
    list([
      'F1 and F2 are the 5-bar and 20-bar means of volume, by the pattern of F3 to F10.',
      'A bar has the last price, the summed volume and the number of price changes of each side. An empty bar carries the price forward.',
      'A return is the logarithm of the ratio of two successive closing prices.',
      'The totals F4 and F11 add the two sides. The thesis counts eleven inputs but describes both sides of nine, which makes 20 columns; --features 11 averages the sides.',
      'No window or label spans a market closure.',
      'A row is dropped when any one feature is an outlier. A feature whose quartiles are equal has no fences.',
      "The 70/30 split is random, as is scikit-learn's by default, and stratified. The surviving pages do not say whether it was shuffled.",
      'PCA keeps the larger of the two counts, and is fitted on the training rows.',
      'The period of the data is unknown, so the published accuracies are a guide and cannot be reproduced exactly.',
    ]),
  ],
};
