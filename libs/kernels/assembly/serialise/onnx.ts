// The long attributes of ONNX's TreeEnsembleRegressor, in protobuf's wire format.
// Each function returns the number of bytes that it wrote.

import { Floats } from '../boost/arrays';
import { Trees } from '../trees/model';
import { writeText } from './decimal';

const enum Column {
  Tree,
  Node,
  Feature,
  TrueNode,
  FalseNode,
  MissingIsTrue,
  Output,
}

function writeVarint(at: usize, value: u32): usize {
  for (; value >= 0x80; value >>= 7) store<u8>(at++, value | 0x80);
  store<u8>(at, value);
  return at + 1;
}

function columnValue(column: Column, tree: i32, node: i32): i32 {
  if (column == Column.Tree) return tree;
  if (column == Column.Node) return node - Trees.root(tree);
  if (Trees.isLeaf(node)) return 0;
  if (column == Column.Feature) return Trees.feature(node);
  if (column == Column.MissingIsTrue) return <i32>Trees.defaultLeft(node);
  return Trees.left(node) + <i32>(column == Column.FalseNode);
}

/** A packed integer for each node: at most 5 bytes. */
export function writeNodeColumn(start: usize, column: Column): usize {
  let at = start;
  for (let tree = 0; tree < Trees.count; tree++)
    for (let node = Trees.root(tree), end = Trees.root(tree + 1); node < end; node++)
      at = writeVarint(at, columnValue(column, tree, node));
  return at - start;
}

/** Each node's mode, as a whole `strings` field (tag, length, text): at most 11 bytes. */
export function writeModes(start: usize): usize {
  let at = start;
  for (let node = 0, end = Trees.root(Trees.count); node < end; node++)
    at = writeText(at, Trees.isLeaf(node) ? '\x4a\x04LEAF' : '\x4a\x09BRANCH_LT');
  return at - start;
}

/** `width` packed integers for each leaf. With a width of 1, the trees take the outputs in turn. */
export function writeLeafColumn(start: usize, column: Column, width: i32, outputs: i32): usize {
  let at = start;
  for (let tree = 0; tree < Trees.count; tree++)
    for (let node = Trees.root(tree), end = Trees.root(tree + 1); node < end; node++)
      for (let entry = 0; entry < width && Trees.isLeaf(node); entry++) {
        const output = width > 1 ? entry : tree % outputs;
        at = writeVarint(at, column == Column.Output ? output : columnValue(column, tree, node));
      }
  return at - start;
}

/** The leaves' floats, from `values` laid out as [node][width]. */
export function writeLeafValues(start: usize, values: usize, width: i32): usize {
  let written = 0;
  for (let node = 0, end = Trees.root(Trees.count); node < end; node++)
    for (let entry = 0; entry < width && Trees.isLeaf(node); entry++)
      Floats.set(start, written++, Floats.get(values, node * width + entry));
  return written << 2;
}
