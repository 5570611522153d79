export * from '../arena';
export { configureReader, readRows, rowsRead } from './read-rows';
export { writeRows } from './write-rows';
