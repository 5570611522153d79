import { binMatrix } from '@rangecast/boost';
import { RangecastError } from '@rangecast/errors';
import { type Kernel, withKernel } from '@rangecast/kernels';
import type { ForestExports } from '@rangecast/kernels/forest';
import type { Dataset } from '../dataset.ts';
import type { Targets } from '../labels.ts';
import type { ForestModel, Progress } from '../model.ts';
import type { Params } from '../params/index.ts';

export type ForestKernel = Kernel<ForestExports>;

/** Keeps a forest, with the copy that voting makes of it, inside WebAssembly's 4 GB. */
const MAX_FOREST_BYTES = 2 ** 30;

/** No tree can be deeper than a 32-bit count of rows. */
export const depthLimit = ({ max_depth }: Params<'forest'>): number =>
  Math.min(max_depth ?? Infinity, 2 ** 31 - 1);

/** Rounds down, as scikit-learn does. Its old `auto` meant the square root. */
export function featuresPerSplit({ max_features: rule }: Params<'forest'>, featureCount: number): number {
  if (rule === null) return featureCount;
  if (typeof rule === 'number' && rule >= 1) return Math.min(rule, featureCount);
  const wanted =
    typeof rule === 'number'
      ? rule * featureCount
      : rule === 'log2'
        ? Math.log2(featureCount)
        : Math.sqrt(featureCount);
  return Math.max(1, Math.floor(wanted));
}

function startForest(
  kernel: ForestKernel,
  data: Dataset,
  { classes, codes }: Targets,
  params: Params<'forest'>,
): void {
  const { exports } = kernel;
  const { bins, cuts, rows } = binMatrix(data);
  const featureCount = data.columns.length;
  exports.setSample(
    kernel.copyIn(bins),
    kernel.copyIn(cuts),
    kernel.copyIn(codes),
    rows,
    featureCount,
    classes.length,
  );
  exports.startSplitting(
    params.criterion === 'gini',
    featuresPerSplit(params, featureCount),
    Math.min(params.min_samples_leaf, rows),
  );
  const maxNodes = Math.min(2 * rows, 2 ** (depthLimit(params) + 1));
  const tallySpace = kernel.allocate(8 * classes.length * maxNodes);
  exports.startGrowing(
    depthLimit(params),
    Math.min(params.min_samples_split, rows + 1),
    maxNodes,
    tallySpace,
  );
}

function join(pieces: Uint8Array[]): ArrayBuffer {
  const joined = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0));
  pieces.reduce((offset, piece) => (joined.set(piece, offset), offset + piece.length), 0);
  return joined.buffer;
}

export function fitForest(
  data: Dataset,
  targets: Targets,
  params: Params<'forest'>,
  progress: Progress,
): ForestModel {
  const { classes } = targets;
  const offsets = new Int32Array(params.n_estimators + 1);
  const parts = { lefts: [], features: [], thresholds: [], votes: [] } as Record<
    'lefts' | 'features' | 'thresholds' | 'votes',
    Uint8Array[]
  >;
  withKernel('forest', (kernel: ForestKernel) => {
    const { exports } = kernel;
    startForest(kernel, data, targets, params);
    for (let tree = 0; tree < params.n_estimators; tree++) {
      const nodes = exports.growTree(params.random_state, tree, params.bootstrap);
      offsets[tree + 1] = offsets[tree] + nodes;
      const expectedBytes = (offsets[tree + 1] / (tree + 1)) * params.n_estimators * 4 * (3 + classes.length);
      if (expectedBytes > MAX_FOREST_BYTES)
        throw new RangecastError(
          'limit_exceeded',
          `The forest would take ${(expectedBytes / 2 ** 30).toFixed(1)} GB, and the limit is 1 GB. Set max_depth or min_samples_leaf, or lower n_estimators.`,
        );
      exports.writeVotes(
        params.voting === 'soft',
        params.voting === 'weighted' ? exports.outOfBagAccuracy() : 1,
      );
      for (const name of ['lefts', 'features', 'thresholds', 'votes'] as const)
        parts[name].push(
          kernel.copyOut(
            Uint8Array,
            exports[name].value,
            nodes * 4 * (name === 'votes' ? classes.length : 1),
          ),
        );
      progress((tree + 1) / params.n_estimators);
    }
  });
  return {
    kind: 'forest',
    params,
    classes,
    feature_count: data.columns.length,
    trees: {
      offsets,
      left: new Int32Array(join(parts.lefts)),
      feature: new Int32Array(join(parts.features)),
      value: new Float32Array(join(parts.thresholds)),
    },
    votes: new Float32Array(join(parts.votes)),
  };
}
