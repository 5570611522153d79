import { reachProbability, type Uncertainty } from '../fit/uncertainty.ts';

/** The levels asked about, as distances from the close in units of ATR(50) × √horizon. */
const DISTANCES = [0.05, 0.1, 0.2, 0.3, 0.45, 0.65, 0.9, 1.3, 2];
const BINS = 10;
/** Each bin holds a count, the sum of its probabilities and its number of touches. */
const SUMS = 3;

export interface TouchBin {
  levels: number;
  /** The mean probability given, and the share of levels that the price did touch. */
  predicted: number;
  observed: number;
}

export function emptyTouchTally(): Float64Array {
  return new Float64Array(BINS * SUMS);
}

export function tallyTouches(
  tally: Float64Array,
  uncertainty: Uncertainty,
  scale: Float32Array,
  unit: Float32Array,
  actual: Float64Array,
): void {
  for (let row = 0; row < actual.length; row++) {
    for (const distance of DISTANCES) {
      const move = distance * unit[row];
      const probability = reachProbability(uncertainty, scale[row], move);
      const bin = Math.min(BINS - 1, Math.floor(probability * BINS)) * SUMS;
      tally[bin]++;
      tally[bin + 1] += probability;
      tally[bin + 2] += Number(actual[row] >= move);
    }
  }
}

export function touchCalibration(tallies: Float64Array[]): TouchBin[] {
  const total = (slot: number): number => tallies.reduce((sum, tally) => sum + tally[slot], 0);
  return Array.from({ length: BINS }, (_, bin) => {
    const [levels, probabilities, touches] = [0, 1, 2].map((sum) => total(bin * SUMS + sum));
    return { levels, predicted: probabilities / levels, observed: touches / levels };
  }).filter(({ levels }) => levels > 0);
}
