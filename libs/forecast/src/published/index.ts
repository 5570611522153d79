export { type ForecastHistory, forecastHistory, historyRequestSchema, type PastForecast } from './history.ts';
export { logForecast } from './log.ts';
