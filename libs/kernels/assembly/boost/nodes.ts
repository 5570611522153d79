// The nodes of all the trees grown so far, as parallel arrays in one block that doubles when it is full.

import { allocate } from '../arena';
import { Floats, Ints } from './arrays';
import { learner } from './learner';

export const enum Field {
  /** The left child, counted from the tree's root; the right one follows it. -1 in a leaf. */
  Left,
  Feature,
  DefaultLeft,
  /** A split's threshold, or a leaf's output. */
  Value,
  Weight,
  Gain,
  Cover,
  Count,
}

export function nodeField(field: Field): usize {
  return learner.nodes + ((<usize>field * <usize>learner.nodeCapacity) << 2);
}

export function nodeCount(): i32 {
  return learner.nodeCount;
}

/** Returns the index of the first new node. */
export function addNodes(added: i32): i32 {
  const count = learner.nodeCount;
  if (count + added > learner.nodeCapacity) {
    const larger = max(4096, learner.nodeCapacity * 2);
    const moved = allocate((<usize>larger * Field.Count) << 2);
    for (let field = 0; field < Field.Count; field++)
      memory.copy(moved + ((<usize>field * <usize>larger) << 2), nodeField(field), (<usize>count) << 2);
    learner.nodes = moved;
    learner.nodeCapacity = larger;
  }
  learner.nodeCount += added;
  return count;
}

export function setBranch(
  node: i32,
  left: i32,
  feature: i32,
  defaultLeft: bool,
  value: f32,
  gain: f32,
): void {
  Ints.set(nodeField(Field.Left), node, left);
  Ints.set(nodeField(Field.Feature), node, feature);
  Ints.set(nodeField(Field.DefaultLeft), node, <i32>defaultLeft);
  Floats.set(nodeField(Field.Value), node, value);
  Floats.set(nodeField(Field.Gain), node, gain);
}

export function setTotals(node: i32, weight: f32, cover: f32): void {
  Floats.set(nodeField(Field.Weight), node, weight);
  Floats.set(nodeField(Field.Cover), node, cover);
}

export function coverOf(node: i32): f32 {
  return Floats.get(nodeField(Field.Cover), node);
}
