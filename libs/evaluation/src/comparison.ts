export type Advantage = 'better' | 'worse' | 'unclear';

/** Windows in a block. Neighbouring windows share candles and conditions, so single ones are not independent. */
const BLOCK_WINDOWS = 3;
/** Student's t at 97.5% for the ten blocks that 30 windows give. */
const CLEAR_T = 2.26;

/** Whether `losses` are lower than a rival's on the same rows by more than noise. Targets span `window` rows. */
export function pairedAdvantage(
  losses: ArrayLike<number>,
  rivalLosses: ArrayLike<number>,
  window: number,
): Advantage {
  const blockRows = BLOCK_WINDOWS * window;
  const gains = new Float64Array(Math.floor(losses.length / blockRows));
  for (let row = 0; row < gains.length * blockRows; row++)
    gains[Math.floor(row / blockRows)] += rivalLosses[row] - losses[row];
  const mean = gains.reduce((sum, gain) => sum + gain, 0) / gains.length;
  const variance = gains.reduce((sum, gain) => sum + (gain - mean) ** 2, 0) / (gains.length - 1);
  const t = mean / Math.sqrt(variance / gains.length);
  return t > CLEAR_T ? 'better' : t < -CLEAR_T ? 'worse' : 'unclear';
}
