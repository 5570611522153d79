export { type Config, CONFIG_FILE, loadConfig } from './load.ts';
export type { SchedulerConfig } from './scheduler.ts';
