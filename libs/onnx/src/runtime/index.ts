import type { Matrix } from '@rangecast/boost';
import { RangecastError } from '@rangecast/errors';

type Runtime = typeof import('onnxruntime-node');

/** A loaded ONNX file whose one input is a float tensor [rows, features]. */
export interface OnnxSession {
  /** Every output by name, flattened row by row. Whole numbers, such as labels, become floats too. */
  run(matrix: Matrix): Promise<Record<string, Float32Array>>;
  close(): Promise<void>;
}

const firstLine = (cause: unknown): string => String((cause as Error).message).split('\n')[0];

async function loadRuntime(): Promise<Runtime> {
  try {
    return await import('onnxruntime-node');
  } catch (cause) {
    const isAbsent = (cause as NodeJS.ErrnoException).code === 'ERR_MODULE_NOT_FOUND';
    const state = isAbsent ? 'is not installed' : `did not load (${firstLine(cause)})`;
    throw new RangecastError(
      'missing_peer',
      `Running ONNX needs onnxruntime-node, which ${state}. Install it beside rangecast: npm install --ignore-scripts onnxruntime-node`,
      { cause },
    );
  }
}

function toRowMajor({ columns }: Matrix): Float32Array {
  const values = new Float32Array(columns.length * columns[0].length);
  columns.forEach((column, feature) => {
    for (let row = 0; row < column.length; row++) values[row * columns.length + feature] = column[row];
  });
  return values;
}

/** Loads a file in onnxruntime-node, an optional peer dependency. */
export async function openOnnx(file: Uint8Array): Promise<OnnxSession> {
  const { InferenceSession, Tensor } = await loadRuntime();
  // Failures come back as errors, so the runtime's own log is only noise.
  const session = await InferenceSession.create(file, { logSeverityLevel: 4, intraOpNumThreads: 1 }).catch(
    (cause: unknown) => {
      throw new RangecastError('damaged_model', `onnxruntime refused the model: ${firstLine(cause)}`, {
        cause,
      });
    },
  );
  return {
    async run(matrix) {
      const input = new Tensor('float32', toRowMajor(matrix), [
        matrix.columns[0].length,
        matrix.columns.length,
      ]);
      const outputs = await session.run({ [session.inputNames[0]]: input }).catch((cause: unknown) => {
        throw new RangecastError('feature_mismatch', `onnxruntime refused the rows: ${firstLine(cause)}`, {
          cause,
        });
      });
      return Object.fromEntries(
        session.outputNames.map((name) => [
          name,
          Float32Array.from(outputs[name].data as ArrayLike<number | bigint>, Number),
        ]),
      );
    },
    close: () => session.release(),
  };
}

/** Loads a file, and returns its first output for the rows. */
export async function runOnnx(file: Uint8Array, matrix: Matrix): Promise<Float32Array> {
  const session = await openOnnx(file);
  try {
    return Object.values(await session.run(matrix))[0];
  } finally {
    await session.close();
  }
}
