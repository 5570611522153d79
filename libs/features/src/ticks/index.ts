export { BarBuilder, type Quotes, type TickBars } from './bars.ts';
export {
  featureColumns,
  type FeatureSet,
  LOOK_BACK_BARS,
  type Measure,
  type TickFeature,
  tickFeatures,
} from './features.ts';
export { crossingLabels, gainAfterSpread, usableBars } from './labels.ts';
export { pipSize } from './precision.ts';
