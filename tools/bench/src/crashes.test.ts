import { expect, test } from 'vitest';
import { canMountSmallDisk, fillDisk, killTrainings } from './suites/crashes.ts';

// Both throw unless `models verify` passes, every horizon serves a whole model and the next training works.
test('kill -9 during training and saving does no harm', () => killTrainings(6));

test.skipIf(!canMountSmallDisk)('a full disk does no harm', async () =>
  expect(await fillDisk(3)).toBeGreaterThan(1),
);
