import type { Surroundings } from '../context.ts';
import type { PredictRequest } from '../options/index.ts';
import type { Forecast } from './forecast.ts';
import { Forecaster } from './forecaster.ts';

export type { Explanation, Forecast, Interval, Prediction } from './forecast.ts';
export { Forecaster } from './forecaster.ts';
export type { ModelSet } from './model-set.ts';
export { loadServedModel, type ServedModel } from './served-model.ts';

/** One forecast from a file, the store or the exchange. */
export async function predictSymbol(request: PredictRequest, surroundings: Surroundings): Promise<Forecast> {
  const forecaster = new Forecaster(request.symbol, surroundings, request.model_version);
  const loaded = await forecaster.loadCandles({ ...request, to: request.at ?? request.to });
  return forecaster.predictLoaded(loaded, request);
}
