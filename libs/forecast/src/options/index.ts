export {
  type ForecastConfig,
  forecastConfigSchema,
  MIN_SAMPLES,
  type Recipe,
  recipeSchema,
  type Samples,
  settingsFor,
} from './config.ts';
export * from './requests.ts';
