export { classify, classScores, fitClassifier, type FitOptions, parseParams } from './classifier.ts';
export { decode, encode, type Pipeline, type Storable } from './codec.ts';
export { type Column, type Dataset, takeRows } from './dataset.ts';
export { checkLabelledData, type LabelledData, type Labels } from './labels.ts';
export type { Classifier, MlpModel, ModelOf, SvmModel } from './model.ts';
export type { ClassifierKind, Params, ParamsInput } from './params/index.ts';
export { applyPca, fitPca, type Pca } from './pca.ts';
export { applyScaler, fitScaler, type Scaler } from './scaler.ts';
export { classifyVariants, sharedFitKey } from './variants.ts';
