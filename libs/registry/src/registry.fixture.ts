import { join } from 'node:path';
import { readMetadata, saveVersion } from './index.ts';

export const slotFolder = (home) => join(home, 'trained_models/BTCUSDT/scalping');
export const address = (home) => [home, 'BTCUSDT', 'scalping'] as const;
export const liveVersion = (home) => readMetadata(...address(home))?.model_version;

export function save(home, overrides = {}) {
  return saveVersion(home, {
    symbol: 'BTCUSDT',
    slot: 'scalping',
    metadata: { recipe: 'standard' },
    artifacts: ['high', 'low'].map((role) => ({
      role,
      name: `xgb_${role}`,
      extension: 'json',
      bytes: Buffer.from(`${role} ${Math.random()}`),
    })),
    promote: true,
    reason: 'test',
    keep: 10,
    ...overrides,
  });
}
