export { backtestHtml } from './html.ts';
export { forecastColumns, summaryColumns } from './tables.ts';
