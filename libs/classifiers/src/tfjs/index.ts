export { mlpToTfjs, type TfjsFiles } from './export.ts';
export { classifyInTfjs } from './run.ts';
