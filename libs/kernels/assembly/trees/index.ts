export * from '../arena';
export { setTrees } from './model';
export { expectedValue, explain, explainRow, startExplaining } from './shap';
