import type { Endpoints } from '@rangecast/market-data';

export interface Environment {
  home: string | undefined;
  endpoints: Endpoints;
  redisUrl: string | undefined;
  apiToken: string | undefined;
}

/** Reads the `RANGECAST_*` variables that an app passes in. An empty one counts as unset. */
export function readEnvironment(variables: Record<string, string | undefined>): Environment {
  const setting = (name: string): string | undefined => variables[`RANGECAST_${name}`] || undefined;
  return {
    home: setting('HOME'),
    endpoints: {
      binance_url: setting('BINANCE_URL'),
      archive_url: setting('BINANCE_ARCHIVE_URL'),
      dukascopy_url: setting('DUKASCOPY_URL'),
    },
    redisUrl: setting('REDIS_URL'),
    apiToken: setting('API_TOKEN'),
  };
}
