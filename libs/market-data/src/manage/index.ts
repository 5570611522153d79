export { checkData, type CheckReport } from './check.ts';
export { convertData, type DataSummary } from './convert.ts';
export { downloadData, type DownloadSummary } from './download.ts';
export { importData, importOptionsSchema, type ImportSummary } from './import.ts';
export { listData, type StoredSeries } from './list.ts';
