import { expect, it, vi } from 'vitest';
import { openOnnx } from './index.ts';

vi.mock('onnxruntime-node', () => {
  throw new Error('absent');
});

it('says what to install when onnxruntime-node cannot be loaded', async () => {
  await expect(openOnnx(new Uint8Array())).rejects.toMatchObject({
    code: 'missing_peer',
    message: expect.stringMatching(/npm install .*onnxruntime-node$/),
  });
});
