import { encode, type Pipeline } from '@rangecast/classifiers';
import { defineTask } from '@rangecast/compute';
import type { NewArtifact } from '@rangecast/registry';

/** A version's files. Each one's role is the runtime that reads it, and each goes from features to class. */
export const artifactsTask = defineTask({
  name: 'study.artifacts',
  async run(pipeline: Pipeline): Promise<NewArtifact[]> {
    const { classifierToOnnx } = await import('@rangecast/onnx/classifiers');
    const artifacts = [
      { role: 'wasm', name: 'classifier', extension: 'json', bytes: encode(pipeline) },
      { role: 'onnx', name: 'classifier', extension: 'onnx', bytes: classifierToOnnx(pipeline) },
    ];
    if (pipeline.model.kind !== 'mlp') return artifacts;
    const [{ mlpToTfjs }, { zipSync }] = await Promise.all([
      import('@rangecast/classifiers/tfjs'),
      import('fflate'),
    ]);
    // Its two files find each other by name, which a version number in each name would break.
    return [
      ...artifacts,
      { role: 'tfjs', name: 'tfjs', extension: 'zip', bytes: zipSync({ ...mlpToTfjs(pipeline) }) },
    ];
  },
});
