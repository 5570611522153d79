// Writes trees as the objects of XGBoost's JSON.

import { allocate, arenaTop, rewindArena } from '../arena';
import { Floats, Ints } from '../boost/arrays';
import { Trees } from '../trees/model';
import { Char, writeFloat, writeInteger, writeText } from './decimal';

/** Both list writers end by turning the last comma into the closing bracket. */
export function writeFloats(at: usize, key: string, values: usize, start: i32, end: i32): usize {
  at = writeText(at, key);
  for (let node = start; node < end; node++) {
    at = writeFloat(at, Floats.get(values, node));
    store<u8>(at++, Char.Comma);
  }
  store<u8>(at - 1, Char.Close);
  return at;
}

export function writeIntegers(at: usize, key: string, values: usize, start: i32, end: i32): usize {
  at = writeText(at, key);
  for (let node = start; node < end; node++) {
    at = writeInteger(at, Ints.get(values, node));
    store<u8>(at++, Char.Comma);
  }
  store<u8>(at - 1, Char.Close);
  return at;
}

function writeTree(at: usize, tree: i32, features: i32): usize {
  const mark = arenaTop();
  const root = Trees.root(tree);
  const size = Trees.size(tree);
  const defaults = allocate(size * 4);
  const parents = allocate(size * 4);
  const rights = allocate(size * 4);
  Ints.set(parents, 0, i32.MAX_VALUE);
  for (let node = 0; node < size; node++) {
    const left = Trees.left(root + node);
    Ints.set(defaults, node, <i32>Trees.defaultLeft(root + node));
    Ints.set(rights, node, left < 0 ? -1 : left + 1);
    if (left < 0) continue;
    Ints.set(parents, left, node);
    Ints.set(parents, left + 1, node);
  }
  at = writeFloats(at, '{"base_weights":[', Trees.weights, root, root + size);
  at = writeIntegers(at, ',"default_left":[', defaults, 0, size);
  at = writeInteger(writeText(at, ',"id":'), tree);
  at = writeIntegers(at, ',"left_children":[', Trees.lefts, root, root + size);
  at = writeFloats(at, ',"loss_changes":[', Trees.gains, root, root + size);
  at = writeIntegers(at, ',"parents":[', parents, 0, size);
  at = writeIntegers(at, ',"right_children":[', rights, 0, size);
  at = writeFloats(at, ',"split_conditions":[', Trees.values, root, root + size);
  at = writeIntegers(at, ',"split_indices":[', Trees.features, root, root + size);
  at = writeFloats(at, ',"sum_hessian":[', Trees.covers, root, root + size);
  at = writeInteger(writeText(at, ',"tree_param":{"num_deleted":"0","num_feature":"'), features);
  at = writeInteger(writeText(at, '","num_nodes":"'), size);
  rewindArena(mark);
  return writeText(at, '","size_leaf_vector":"1"}}');
}

/** Writes every tree, separated by commas, and returns the length. Allow 128 bytes a node and 384 a tree. */
export function writeTrees(start: usize, features: i32): usize {
  let at = start;
  for (let tree = 0; tree < Trees.count; tree++)
    at = writeTree(tree > 0 ? writeText(at, ',') : at, tree, features);
  return at - start;
}
