import { RangecastError } from '@rangecast/errors';

const SERVER_FAILURES = ['exchange_unreachable', 'exchange_refused', 'unknown_symbol'];

/** Runs a fetch, and returns in place of throwing a failure of the server, which stored data may make up for. */
export async function serverFailureOf(fetching: () => Promise<unknown>): Promise<RangecastError | undefined> {
  try {
    await fetching();
    return undefined;
  } catch (thrown) {
    if (thrown instanceof RangecastError && SERVER_FAILURES.includes(thrown.code)) return thrown;
    throw thrown;
  }
}

export const offlineNote = ({ message }: RangecastError): string =>
  `Working offline, on stored data only. ${message}`;
