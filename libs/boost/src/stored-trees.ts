import { RangecastError } from '@rangecast/errors';
import { emptyTrees, type Trees } from './model.ts';

/** A list of numbers in an outline: its start and end among the lifted numbers, or nothing if it is empty. */
export type Span = number[];

export interface StoredTree {
  tree_param?: { size_leaf_vector?: string; num_deleted?: string };
  [list: string]: unknown;
}

export function refuseDamaged(found: string): never {
  throw new RangecastError('damaged_model', `The model file is damaged: ${found}. Save or train it again.`);
}

export function refuseUnsupported(found: string): never {
  throw new RangecastError(
    'unsupported_model',
    `The model has ${found}, which rangecast cannot represent. Use XGBoost to run it.`,
  );
}

export function numbersOf(span: unknown, numbers: Float64Array): Float64Array {
  const [start = 0, end = 0] = Array.isArray(span) && typeof span[0] === 'number' ? (span as Span) : [];
  return numbers.subarray(start, end);
}

const LISTS = {
  left: 'left_children',
  feature: 'split_indices',
  default_left: 'default_left',
  value: 'split_conditions',
  weight: 'base_weights',
  gain: 'loss_changes',
  cover: 'sum_hessian',
} as const;

const NAMES = Object.keys(LISTS) as (keyof typeof LISTS)[];

/** Returns how many nodes can be reached, having checked that each has one parent, which comes before it. */
function checkLinks(
  { left, feature, value }: Trees,
  root: number,
  right: Float64Array,
  features: number,
  reached: Uint8Array,
): number {
  let count = 1;
  reached[root] = 1;
  for (let node = 0; node < right.length; node++) {
    const at = root + node;
    const child = left[at];
    if (!reached[at]) continue;
    if (child === -1) {
      if (!Number.isFinite(value[at])) return -1;
      continue;
    }
    const isLinked = child > node && right[node] === child + 1 && child + 1 < right.length;
    if (!isLinked || reached[root + child] || reached[root + child + 1]) return -1;
    if (!(feature[at] >= 0 && feature[at] < features) || Number.isNaN(value[at])) return -1;
    reached[root + child] = reached[root + child + 1] = 1;
    count += 2;
  }
  return count;
}

/** XGBoost leaves pruned nodes in place, with nothing leading to them. */
function dropUnreached(trees: Trees, reached: Uint8Array): Trees {
  const before = new Int32Array(reached.length + 1);
  reached.forEach((isReached, node) => (before[node + 1] = before[node] + isReached));
  const kept = emptyTrees(trees.offsets.length - 1, before[reached.length]);
  kept.offsets.set(trees.offsets.map((offset) => before[offset]));
  for (let node = 0, tree = 0; node < reached.length; node++) {
    if (node === trees.offsets[tree + 1]) tree++;
    if (!reached[node]) continue;
    for (const name of NAMES) kept[name][before[node]] = trees[name][node];
    if (trees.left[node] >= 0)
      kept.left[before[node]] = before[trees.offsets[tree] + trees.left[node]] - kept.offsets[tree];
  }
  return kept;
}

export function readTrees(stored: StoredTree[], numbers: Float64Array, features: number): Trees {
  const rights = stored.map((tree) => numbersOf(tree?.right_children, numbers));
  const trees = emptyTrees(
    stored.length,
    rights.reduce((nodes, { length }) => nodes + length, 0),
  );
  const reached = new Uint8Array(trees.left.length);
  let reachable = 0;
  stored.forEach((tree, id) => {
    const root = trees.offsets[id];
    const size = rights[id].length;
    if (size === 0) refuseDamaged(`tree ${id} has no nodes`);
    if (Number(tree.tree_param?.size_leaf_vector) > 1) refuseUnsupported('vector leaves');
    if (numbersOf(tree.categories_nodes, numbers).length > 0) refuseUnsupported('categorical splits');
    for (const name of NAMES) {
      const list = numbersOf(tree[LISTS[name]], numbers);
      if (list.length !== size)
        refuseDamaged(`${LISTS[name]} of tree ${id} is not a list of ${size} numbers`);
      trees[name].set(list, root);
    }
    trees.offsets[id + 1] = root + size;
    const count = checkLinks(trees, root, rights[id], features, reached);
    if (count < 0) refuseDamaged(`tree ${id} has a node with an impossible child, feature or value`);
    reachable += count;
  });
  return reachable < reached.length ? dropUnreached(trees, reached) : trees;
}
