import { ClusteredMean, scoreClassification } from '@rangecast/evaluation/classification';
import { gainAfterSpread, LOOK_BACK_BARS } from '@rangecast/features/ticks';
import type { TestScores } from './result.ts';
import { LABELS, type Rows, type Sample } from './rows/sample.ts';

/** What followed each test row. */
export interface Outcomes {
  labels: Int32Array;
  buy_pips: Float64Array;
  sell_pips: Float64Array;
  /** Rows of one block of time are not independent: their windows and labels overlap. */
  blocks: Uint32Array;
}

export function outcomesOf(sample: Sample, rows: Rows, pip: number): Outcomes {
  const pips = (direction: number): Float64Array =>
    new Float64Array(rows).map((bar) => gainAfterSpread(sample.bars, bar, sample.ahead, direction) / pip);
  const blockBars = Math.max(LOOK_BACK_BARS, 20 * sample.ahead);
  return {
    labels: sample.labels(rows),
    buy_pips: pips(1),
    sell_pips: pips(-1),
    blocks: rows.map((bar) => bar / blockBars),
  };
}

export function scoreCalls({ labels, buy_pips, sell_pips, blocks }: Outcomes, calls: Int32Array): TestScores {
  const [direction, pips] = [new ClusteredMean(), new ClusteredMean()];
  calls.forEach((call, row) => {
    if (call === 0) return;
    pips.add(blocks[row], call > 0 ? buy_pips[row] : sell_pips[row]);
    if (labels[row] !== 0) direction.add(blocks[row], Number(call === labels[row]));
  });
  return {
    ...scoreClassification(labels, calls, LABELS),
    direction: direction.estimate(),
    pips: pips.estimate(),
  };
}
