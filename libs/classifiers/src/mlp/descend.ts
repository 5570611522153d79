import type { Random } from '@rangecast/kernels';
import type { Progress } from '../model.ts';
import type { Params } from '../params/index.ts';
import type { Network } from './network.ts';

const AUTO_BATCH_ROWS = 200;
const ADAPTIVE_DIVISOR = 5;
const LOWEST_ADAPTIVE_RATE = 1e-6;

/** Trains by SGD or Adam, with scikit-learn's schedules and its rule for stopping. */
export function descend(
  network: Network,
  codes: number,
  params: Params<'mlp'>,
  random: Random,
  progress: Progress,
): { iterations: number; loss: number } {
  const { kernel, rowCount } = network;
  const batchRows = params.batch_size === 'auto' ? AUTO_BATCH_ROWS : params.batch_size;
  const schedule = params.solver === 'sgd' ? params.learning_rate : 'constant';
  const zeros = new Float32Array(network.parameters.length);
  const [means, squares] = [kernel.copyIn(zeros), kernel.copyIn(zeros)];
  let rate = params.learning_rate_init;
  let steps = 0;

  function runEpoch(): number {
    if (params.shuffle) kernel.exports.shuffleRows(network.order, rowCount, random() * 2 ** 32);
    let total = 0;
    for (let first = 0; first < rowCount; first += batchRows) {
      const count = Math.min(batchRows, rowCount - first);
      total += network.measureLoss(codes, params.alpha, first, count);
      if (params.solver === 'sgd') kernel.exports.stepSgd(means, 1 / count, rate, params.momentum);
      else kernel.exports.stepAdam(means, squares, 1 / count, rate, ++steps);
    }
    return total / rowCount;
  }

  let best = Infinity;
  let stalls = 0;
  for (let epoch = 1; ; epoch++) {
    const loss = runEpoch();
    progress(epoch / params.max_iter);
    stalls = loss > best - params.tol ? stalls + 1 : 0;
    best = Math.min(best, loss);
    if (schedule === 'invscaling') rate = params.learning_rate_init / Math.sqrt(epoch * rowCount + 1);
    if (stalls > params.n_iter_no_change && schedule === 'adaptive' && rate > LOWEST_ADAPTIVE_RATE) {
      rate /= ADAPTIVE_DIVISOR;
      stalls = 0;
    }
    if (stalls > params.n_iter_no_change || epoch === params.max_iter || !Number.isFinite(loss))
      return { iterations: epoch, loss };
  }
}
