import { Floats, Ints } from '../boost/arrays';

/** A model's trees: the parallel arrays of `Trees` in libs/boost. Nodes are counted from the first tree's root. */
export class Trees {
  static count: i32;
  static offsets: usize;
  static lefts: usize;
  static features: usize;
  static defaultLefts: usize;
  static values: usize;
  static weights: usize;
  static gains: usize;
  static covers: usize;

  /** With `Trees.count`, the number of nodes. */
  @inline static root(tree: i32): i32 {
    return Ints.get(Trees.offsets, tree);
  }

  @inline static size(tree: i32): i32 {
    return Trees.root(tree + 1) - Trees.root(tree);
  }

  /** Counted from the node's own root. */
  @inline static left(node: i32): i32 {
    return Ints.get(Trees.lefts, node);
  }

  @inline static isLeaf(node: i32): bool {
    return Trees.left(node) < 0;
  }

  @inline static feature(node: i32): i32 {
    return Ints.get(Trees.features, node);
  }

  @inline static defaultLeft(node: i32): bool {
    return load<u8>(Trees.defaultLefts + node) != 0;
  }

  @inline static value(node: i32): f32 {
    return Floats.get(Trees.values, node);
  }

  @inline static cover(node: i32): f32 {
    return Floats.get(Trees.covers, node);
  }
}

export function setTrees(
  count: i32,
  offsets: usize,
  lefts: usize,
  features: usize,
  defaultLefts: usize,
  values: usize,
  weights: usize,
  gains: usize,
  covers: usize,
): void {
  Trees.count = count;
  Trees.offsets = offsets;
  Trees.lefts = lefts;
  Trees.features = features;
  Trees.defaultLefts = defaultLefts;
  Trees.values = values;
  Trees.weights = weights;
  Trees.gains = gains;
  Trees.covers = covers;
}
