import { RangecastError } from '@rangecast/errors';
import { afterAll, describe, expect, test } from 'vitest';
import { inlineExecutor } from '../inline.ts';
import { testExecutorContract, testPool } from '../pool.fixture.ts';
import { crash, echo, spin, where } from '../tasks.fixture.ts';

describe('inline', () => testExecutorContract(() => inlineExecutor));

describe('pool', () => {
  const pool = testPool();
  afterAll(() => pool.close());
  testExecutorContract(() => pool);

  test('a task that ignores a timeout has its thread killed and replaced', async () => {
    const thread = await pool.run(where, {});
    const stop = new AbortController();
    const onProgress = () => stop.abort(new RangecastError('timeout', 'Too long.'));
    await expect(pool.run(spin, { deaf: true }, { signal: stop.signal, onProgress })).rejects.toThrow(
      'Too long.',
    );
    expect(await pool.run(where, {})).not.toBe(thread);
  });

  test('a crashed thread fails its own task only', async () => {
    await expect(pool.run(crash, {})).rejects.toMatchObject({ code: 'internal' });
    expect(await pool.run(echo, 1)).toBe(1);
  });

  test('an unknown task is named', () =>
    expect(pool.run({ name: 'constructor.x' }, {})).rejects.toThrow('No task is named constructor.x.'));

  test('a pool that serves a queue refuses tasks that would touch its machine', async () => {
    const serving = testPool({ refuseLocal: true });
    await expect(serving.run({ name: where.name }, {})).rejects.toThrow(/only where its run began/);
    await serving.close();
  });
});
