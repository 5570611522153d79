export { boostNodes, boostToOnnx } from './boost.ts';
export {
  attribute,
  type ElementType,
  encodeModel,
  type Graph,
  initializer,
  type Message,
  node,
  tensorInfo,
} from './graph.ts';
export { type TreeEnsemble, treeEnsembleNode } from './tree-ensemble.ts';
