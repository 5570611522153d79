import { taskHandler } from '@rangecast/compute/worker';

export default taskHandler({
  fit: async () => (await import('@rangecast/forecast/fit-tasks')).tasks,
  candles: async () => (await import('@rangecast/forecast/candle-tasks')).tasks,
  monitor: async () => (await import('@rangecast/forecast/monitoring')).monitoringTasks,
  study: async () => (await import('@rangecast/study/tasks')).tasks,
});
