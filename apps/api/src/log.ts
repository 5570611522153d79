import { destination, type DestinationStream, type Logger, pino, stdTimeFunctions } from 'pino';

/** A line of JSON for each event, by default on standard error. */
export function createLog(level: string, stream: DestinationStream = destination(2)): Logger {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (name) => ({ level: name }) },
    },
    stream,
  );
}
