/** Tables 3.2 to 3.4 of the thesis, by the length of the bar and the horizon in seconds. */
const TABLES: Record<string, Record<string, [accuracy: number, params: string]>> = {
  svm: {
    '60/300': [0.6273, 'C 10, gamma 10'],
    '60/120': [0.5266, 'C 500, gamma 1'],
    '60/60': [0.4638, 'C 500, gamma 0.1'],
    '30/150': [0.6144, 'C 10, gamma 10'],
    '30/60': [0.5125, 'C 100, gamma 1'],
    '30/30': [0.4613, 'C 500, gamma 0.1'],
    '15/75': [0.6618, 'C 1, gamma 10'],
    '15/30': [0.5159, 'C 10, gamma 1'],
    '15/15': [0.4525, 'C 1, gamma 0.1'],
    '5/25': [0.7083, 'C 10, gamma 10'],
    '5/10': [0.5542, 'C 10, gamma 10'],
    '5/5': [0.4701, 'C 10, gamma 0.1'],
  },
  mlp: {
    '60/300': [0.5334, 'tanh, (21, 57), lbfgs'],
    '60/120': [0.4708, 'logistic, (21, 57), lbfgs'],
    '60/60': [0.4548, 'relu, (21, 57), adam'],
    '30/150': [0.5232, 'tanh, (21, 57), lbfgs'],
    '30/60': [0.4742, 'relu, (21, 57), lbfgs'],
    '30/30': [0.443, 'tanh, (21, 57), adam'],
    '15/75': [0.5546, 'tanh, (21, 57), lbfgs'],
    '15/30': [0.4672, 'relu, (21, 57), lbfgs'],
    '15/15': [0.4446, 'relu, (10, 21), sgd'],
    '5/25': [0.5467, 'tanh, (21, 57), adam'],
    '5/10': [0.4937, 'relu, (21, 57), adam'],
    '5/5': [0.4591, 'tanh, (5, 10), sgd'],
  },
  forest: {
    '60/300': [0.5142, 'trees 500, sqrt, depth 8, gini'],
    '60/120': [0.4747, 'trees 500, sqrt, depth 8, gini'],
    '60/60': [0.4466, 'trees 500, sqrt, depth 8, entropy'],
    '30/150': [0.5153, 'trees 300, sqrt, depth 8, gini'],
    '30/60': [0.4774, 'trees 300, sqrt, depth 8, gini'],
    '30/30': [0.4475, 'trees 500, sqrt, depth 8, gini'],
    '15/75': [0.5396, 'trees 500, sqrt, depth 8, gini'],
    '15/30': [0.471, 'trees 300, sqrt, depth 8, entropy'],
    '15/15': [0.4417, 'trees 300, sqrt, depth 8, entropy'],
    '5/25': [0.5418, 'trees 300, sqrt, depth 8, gini'],
    '5/10': [0.5022, 'trees 500, sqrt, depth 8, gini'],
    '5/5': [0.4737, 'trees 300, sqrt, depth 6, entropy'],
  },
};

export interface Published {
  accuracy: number;
  params: string;
}

/** What the thesis reports for EUR/USD, or null for a model or setting that it does not have. */
export function published(model: string, barSeconds: number, aheadSeconds: number): Published | null {
  const cell = TABLES[model]?.[`${barSeconds}/${aheadSeconds}`];
  return cell ? { accuracy: cell[0], params: cell[1] } : null;
}
