export { classifierToOnnx } from './pipeline.ts';
