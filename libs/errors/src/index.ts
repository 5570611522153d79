export { asRangecastError, type ErrorCode, type PlainError, RangecastError } from './rangecast-error.ts';
export { parseOptions } from './parse-options.ts';
