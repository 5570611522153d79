export { describeBacktest, describeEstimate, percent } from './wording.ts';
export { backtestHtml } from './html.ts';
export { forecastColumns, summaryColumns } from './tables.ts';
