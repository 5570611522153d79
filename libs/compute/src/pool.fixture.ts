import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { scratchFolder } from '@rangecast/testing';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { createPool } from './pool/index.ts';
import { echo, refuse, spin, sum } from './tasks.fixture.ts';

let workerFile;

export function testPool(options = {}) {
  if (!workerFile) {
    const outfile = join(scratchFolder(), 'worker.mjs');
    const entry = fileURLToPath(new URL('tasks.fixture.ts', import.meta.url));
    buildSync({ entryPoints: [entry], outfile, bundle: true, format: 'esm', platform: 'node' });
    workerFile = pathToFileURL(outfile);
  }
  return createPool({ workerFile, threads: 1, ...options });
}

/** What every executor must do alike. */
export function testExecutorContract(executor) {
  test('values and arrays at any depth arrive as they were sent', async () => {
    const large = Float32Array.from({ length: 600_000 }, (_, index) => index / 7);
    const input = {
      odd: [NaN, -0, Infinity, null, undefined, '币'],
      nested: [{ view: Float64Array.of(1, NaN, 3, 4).subarray(1, 3) }, new Uint8Array(0)],
      sameBytes: [new Int32Array(100), new Float32Array(100)],
    };
    const { large: returned, ...rest } = await executor().run(echo, { ...input, large });
    expect(rest).toStrictEqual(input);
    expect(returned).toBeInstanceOf(Float32Array);
    expect(returned.length === large.length && returned.every((value, row) => value === large[row])).toBe(
      true,
    );
  });

  test("a task's error keeps its code and details", () =>
    expect(executor().run(refuse, {})).rejects.toMatchObject({
      name: 'RangecastError',
      code: 'invalid_data',
      details: { line: 3 },
    }));

  test('progress arrives, and a cancellation frees the thread', async () => {
    const stop = new AbortController();
    const fractions = [];
    const onProgress = (fraction) => fractions.push(fraction) && fraction > 0 && stop.abort();
    const running = executor().run(spin, {}, { signal: stop.signal, onProgress });
    await expect(running).rejects.toMatchObject({ code: 'cancelled' });
    expect(fractions).toContain(0.25);
    expect(await executor().run(sum, { values: Uint8Array.of(1, 2) })).toBe(3);
  });

  test('a task that is cancelled beforehand does not run', () =>
    expect(executor().run(spin, { deaf: true }, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      code: 'cancelled',
    }));
}
