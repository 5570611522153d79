export * from '../arena';
export { setTrees } from '../trees/model';
export { liftNumbers } from './json-reader';
export { writeTrees } from './json-writer';
export { writeLeafColumn, writeLeafValues, writeModes, writeNodeColumn } from './onnx';

// Exported so that they stay separate functions, which V8 can optimise while their caller is running.
export { liftList } from './json-reader';
export { writeFloats, writeIntegers } from './json-writer';
