import { expect, it } from 'vitest';
import { fitClassifier } from '../index.ts';
import { spiral } from '../rows.fixture.ts';
import { classifyInTfjs, mlpToTfjs } from './index.ts';

it('says how to get the native TensorFlow.js, which this project never installs', async () => {
  const { data, labels } = spiral(30);
  const files = mlpToTfjs({ model: fitClassifier('mlp', data, labels, { max_iter: 1 }) });
  await expect(classifyInTfjs(files, data)).rejects.toMatchObject({
    code: 'missing_peer',
    message: expect.stringContaining('npm install @tensorflow/tfjs-node'),
  });
});
