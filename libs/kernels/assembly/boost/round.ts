// A boosting round: draws the sample, builds the root histograms, and grows a tree for one learner or two.

import { allocate, allocateZeroed } from '../arena';
import { Ints } from './arrays';
import { Dataset } from './dataset';
import { fillCells } from './gradients';
import { allocateGrower, FEW_ROWS, growFromRoot, rootRows } from './grower';
import { buildHistogram } from './histogram';
import { GROUP_BYTES } from './layout';
import { Learner, selectLearner } from './learner';
import { buildPairedHistograms } from './paired-histogram';
import { partition } from './partition';
import { flipCoins, mix, sampleFeatures } from './sampling';
import { Settings } from './settings';
import { allocateSlots, fillSlots, mostGroups } from './slots';
import { isSparse, prepareSparse } from './sparse';
import { allocateTile } from './tile';

let allRows: usize;
let coins: usize;
let chosenFeatures: usize;
let histogramBytes: usize;
/** A stack. The first is kept for a second learner's root. */
let histograms: usize;
let paired: usize;

/** Makes room to fit models to the current dataset with the current settings. */
export function allocateWorkspace(): void {
  allocateSlots();
  allocateTile();
  prepareSparse();
  histogramBytes = <usize>mostGroups() * GROUP_BYTES;
  allocateGrower(histogramBytes);
  allRows = allocate((<usize>Dataset.rows) << 2);
  for (let row = 0; row < Dataset.rows; row++) Ints.set(allRows, row, row);
  coins = allocate(Dataset.rows + 3);
  chosenFeatures = allocate(Dataset.features << 2);
  // A histogram is only held while a child of at most half the rows is grown.
  const halvings = 32 - clz(Dataset.trainingRows / FEW_ROWS);
  histograms = allocate(histogramBytes * (2 + min(Settings.maxDepth, halvings)));
  paired = allocateZeroed(2 * histogramBytes);
}

/** Lists the sampled rows for the root, then the others. Returns how many are sampled. */
function drawSample(tree: i32): i32 {
  const seed = Settings.seed + 2 * <u64>tree;
  fillSlots(
    chosenFeatures,
    sampleFeatures(mix(seed + 1), Settings.colsample, Dataset.features, chosenFeatures),
  );
  flipCoins(mix(seed + 2), Settings.subsample, Dataset.trainingRows, coins);
  memory.fill(coins + Dataset.trainingRows, 1, Dataset.rows - Dataset.trainingRows);
  return partition(allRows, rootRows(), Dataset.rows, coins, 0, 0);
}

/** Fits the selected learner's `tree`-th tree to its gradients. */
export function growTree(tree: i32): void {
  const count = drawSample(tree);
  fillCells();
  buildHistogram(histograms, rootRows(), count);
  growFromRoot(count, histograms);
}

/** Gives two learners the trees that `growTree` would. */
export function growTwoTrees(tree: i32, first: Learner, second: Learner): void {
  if (isSparse) {
    selectLearner(first, first.margins);
    growTree(tree);
    selectLearner(second, second.margins);
    return growTree(tree);
  }
  const count = drawSample(tree);
  selectLearner(second, second.margins);
  fillCells();
  selectLearner(first, first.margins);
  fillCells();
  buildPairedHistograms(paired, rootRows(), count, first, histograms + histogramBytes, second, histograms);
  growFromRoot(count, histograms + histogramBytes);
  selectLearner(second, second.margins);
  growFromRoot(count, histograms);
}
