import fc from 'fast-check';
import { afterAll } from 'vitest';
import { removeScratchFolders } from './index.ts';

afterAll(removeScratchFolders);

fc.configureGlobal({ seed: 20_240_101, numRuns: 50 });

// A test that forgets its stand-in server meets a closed loopback port, never the real service.
for (const name of ['BINANCE', 'BINANCE_ARCHIVE', 'DUKASCOPY'])
  process.env[`RANGECAST_${name}_URL`] = 'http://127.0.0.1:1';
for (const name of ['HOME', 'API_TOKEN', 'REDIS_URL']) delete process.env[`RANGECAST_${name}`];
