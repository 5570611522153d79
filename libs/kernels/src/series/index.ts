export { SeriesProgram } from './program.ts';
export { Series } from './series.ts';
