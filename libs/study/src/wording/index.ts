export { settingName } from '../plan.ts';
export { findings, skippedLines } from './findings.ts';
export { CLASS_NAMES, describeParams, directionText, pipsText, score } from './format.ts';
