import { RangecastError } from '@rangecast/errors';
import type * as Tfjs from '@tensorflow/tfjs';
import { checkDataset, type Dataset, writeRowMajor } from '../dataset.ts';
import { bestClasses } from '../labels.ts';
import type { TfjsFiles } from './export.ts';

/** Its types are those of plain TensorFlow.js, so building needs no native library. */
const PEER = '@tensorflow/tfjs-node';

async function loadPeer(): Promise<typeof Tfjs> {
  try {
    // The package is CommonJS, and copies its names in at run time, so only the default export has them all.
    return ((await import(PEER)) as { default: typeof Tfjs }).default;
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    const state =
      code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `did not load (${message.split('\n')[0]})`;
    throw new RangecastError(
      'missing_peer',
      `Running a TensorFlow.js model needs ${PEER}, which ${state}. Install it beside rangecast: npm install ${PEER}`,
      { cause },
    );
  }
}

/** Classifies rows with an exported MLP, in the optional peer dependency @tensorflow/tfjs-node. */
export async function classifyInTfjs(files: TfjsFiles, data: Dataset): Promise<Int32Array> {
  const tf = await loadPeer();
  const description = JSON.parse(new TextDecoder().decode(files['model.json'])) as Tfjs.io.ModelJSON;
  const network = await tf.loadLayersModel(
    tf.io.fromMemory({
      modelTopology: description.modelTopology,
      weightSpecs: description.weightsManifest[0].weights,
      weightData: new Uint8Array(files['weights.bin']).buffer,
    }),
  );
  try {
    const rowCount = checkDataset(data, network.inputs[0].shape[1]!);
    const rows = writeRowMajor(data, new Float32Array(rowCount * data.columns.length));
    const probabilities = tf.tidy(() =>
      (
        network.apply(tf.tensor2d(rows, [rowCount, data.columns.length])) as Tfjs.Tensor
      ).dataSync<'float32'>(),
    );
    return bestClasses(probabilities, (description.userDefinedMetadata as { classes: number[] }).classes);
  } finally {
    network.dispose();
  }
}
