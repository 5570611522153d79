import type { Settings } from './settings.ts';
import type { Target } from './target.ts';

/** log(1 + e^x), without overflow. */
const softplus = (x: number): number => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));

function rowLoss(
  { objective, quantile_alpha = 0.5 }: Settings,
  margins: Float32Array[],
): (row: number, label: number) => number {
  const [first] = margins;
  switch (objective) {
    case 'reg:squarederror':
      return (row, label) => (label - first[row]) ** 2;
    case 'reg:absoluteerror':
      return (row, label) => Math.abs(label - first[row]);
    case 'reg:quantileerror':
      return (row, label) =>
        (label - first[row]) * (label >= first[row] ? quantile_alpha : quantile_alpha - 1);
    case 'binary:logistic':
      return (row, label) => softplus(first[row]) - label * first[row];
    case 'multi:softprob':
      return (row, label) => {
        let logTotal = first[row];
        for (let output = 1; output < margins.length; output++)
          logTotal += softplus(margins[output][row] - logTotal);
        return logTotal - margins[label][row];
      };
  }
}

/** XGBoost's default metric for the objective: rmse, mae, quantile, logloss or mlogloss. */
export function meanLoss(settings: Settings, { labels, weights }: Target, margins: Float32Array[]): number {
  const lossOf = rowLoss(settings, margins);
  let loss = 0;
  let total = 0;
  for (let row = 0; row < labels.length; row++) {
    const weight = weights ? weights[row] : 1;
    loss += weight * lossOf(row, labels[row]);
    total += weight;
  }
  return settings.objective === 'reg:squarederror' ? Math.sqrt(loss / total) : loss / total;
}
