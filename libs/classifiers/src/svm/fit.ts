import { centredProduct, type Dataset, mean, takeRows } from '../dataset.ts';
import type { Targets } from '../labels.ts';
import type { Progress, SvmModel } from '../model.ts';
import type { Params } from '../params/index.ts';
import { classPairs, coefficientRow } from './pairs.ts';
import { solvePair } from './solve.ts';

function resolveGamma(gamma: Params<'svm'>['gamma'], { columns }: Dataset): number {
  if (typeof gamma === 'number') return gamma;
  if (gamma === 'auto') return 1 / columns.length;
  const centre = mean(Float64Array.from(columns, mean));
  const squares = columns.reduce((sum, column) => sum + centredProduct(column, centre), 0);
  return squares > 0 ? columns[0].length / squares : 1;
}

/** Fits one model for each of `variants`, which differ only in C, rising. Each is a warm start for the next. */
export function fitSvms(
  data: Dataset,
  { classes, codes }: Targets,
  variants: Params<'svm'>[],
  progress: Progress,
): SvmModel[] {
  const gamma = resolveGamma(variants[0].gamma, data);
  const costs = variants.map(({ C }) => C);
  const rowsOfClass = classes.map((): number[] => []);
  codes.forEach((code, row) => rowsOfClass[code].push(row));

  const pairs = classPairs(classes.length);
  const machines = variants.map(() => ({
    weights: classes.slice(1).map(() => new Float32Array(codes.length)),
    intercepts: new Float64Array(pairs.length),
  }));
  pairs.forEach(([first, second], pair) => {
    const rows = rowsOfClass[first].concat(rowsOfClass[second]);
    const signs = new Int8Array(rows.length).fill(-1).fill(1, 0, rowsOfClass[first].length);
    const problem = { data: takeRows(data, rows), signs, gamma, costs, tol: variants[0].tol };
    solvePair(problem, (fraction) => progress((pair + fraction) / pairs.length)).forEach(
      (solution, variant) => {
        const { weights, intercepts } = machines[variant];
        intercepts[pair] = solution.intercept;
        rows.forEach((row, position) => {
          weights[coefficientRow(codes[row], first + second - codes[row])][row] = solution.weights[position];
        });
      },
    );
  });

  return machines.map(({ weights, intercepts }, variant) => {
    const supportOfClass = rowsOfClass.map((rows) =>
      rows.filter((row) => weights.some((against) => against[row] !== 0)),
    );
    const support = supportOfClass.flat();
    return {
      kind: 'svm',
      params: variants[variant],
      classes,
      feature_count: data.columns.length,
      gamma,
      support_vectors: takeRows(data, support).columns,
      vectors_per_class: supportOfClass.map((rows) => rows.length),
      coefficients: Float32Array.from(weights.flatMap((against) => support.map((row) => against[row]))),
      intercepts,
    };
  });
}
