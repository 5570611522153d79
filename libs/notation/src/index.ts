export {
  FIVE_MINUTES_MS,
  formatDuration,
  formatInstant,
  instantSchema,
  intervalMs,
  intervalSchema,
} from './time.ts';
export { DEMO_SYMBOL, symbolSchema } from './symbol.ts';
