export { barChart, type BarChartOptions } from './bar-chart.ts';
export { type Box, boxChart, type BoxChartOptions } from './box-chart.ts';
export { heatMap, type HeatMapOptions } from './heat-map.ts';
export { histogram, type HistogramOptions } from './histogram.ts';
export { lineChart, type LineChartOptions } from './line-chart.ts';
export { escapeHtml } from './markup.ts';
export {
  columns,
  details,
  figure,
  heading,
  list,
  note,
  page,
  paragraph,
  type Section,
  statistics,
} from './page.ts';
export { chartStyles } from './styles.ts';
export { type Cell, table } from './table.ts';
