import { fromJson, type Matrix, type Model, predict } from '@rangecast/boost';
import { classify, decode, type Pipeline, preprocess } from '@rangecast/classifiers';
import { RangecastError } from '@rangecast/errors';
import { gaussian, seededRandom } from '@rangecast/kernels';
import { runOnnx } from '@rangecast/onnx/runtime';
import { readArtifact, readMetadata } from '@rangecast/registry';

const PROBE_ROWS = 512;
const MISSING_SHARE = 0.05;
/** As a share of the largest prediction. The runtimes add the trees in different orders. */
const TOLERANCE = 1e-5;
/** ONNX works in float32, so a row on a class boundary may fall on its other side. */
const LEAST_AGREEMENT = 0.98;

/** Rows whose values are the model's own thresholds, which is where two runtimes could part ways. */
function probeRows({ trees, num_feature }: Model): Matrix {
  const random = seededRandom(1);
  const candidates = Array.from({ length: num_feature }, () => [-1e30]);
  trees.left.forEach((left, node) => {
    if (left >= 0) candidates[trees.feature[node]].push(trees.value[node]);
  });
  const columns = candidates.map((values) =>
    new Float32Array(PROBE_ROWS).map(() =>
      random() < MISSING_SHARE ? NaN : values[Math.floor(random() * values.length)],
    ),
  );
  return { columns };
}

async function boostedModelsAgree(json: Uint8Array, onnx: Uint8Array): Promise<boolean> {
  const model = fromJson(json);
  const rows = probeRows(model);
  const expected = predict(model, rows);
  const found = await runOnnx(onnx, rows);
  const allowed = TOLERANCE * Math.max(...expected.map(Math.abs));
  return expected.every((value, row) => Math.abs(value - found[row]) <= allowed);
}

async function classifiersAgree(json: Uint8Array, onnx: Uint8Array): Promise<boolean> {
  const pipeline = decode<Required<Pipeline>>(json);
  const { mean, scale } = pipeline.scaler;
  const random = seededRandom(1);
  const columns = Array.from(mean, (centre, feature) =>
    new Float32Array(PROBE_ROWS).map(() => centre + scale[feature] * gaussian(random)),
  );
  const found = await runOnnx(onnx, { columns });
  const expected = classify(pipeline.model, preprocess(pipeline, { columns }));
  return expected.filter((label, row) => label === found[row]).length >= LEAST_AGREEMENT * PROBE_ROWS;
}

/** Runs each model of a version from both its files, and gives how many it compared. Throws if they differ. */
export async function compareOnnx(
  home: string,
  symbol: string,
  slot: string,
  version: string,
): Promise<number> {
  const metadata = readMetadata(home, symbol, slot, version);
  const artifacts = metadata?.artifacts ?? [];
  const agree = metadata?.kind === 'classifier' ? classifiersAgree : boostedModelsAgree;
  let compared = 0;
  for (const onnx of artifacts.filter(({ file }) => file.endsWith('.onnx'))) {
    const json = artifacts.find(({ file }) => file === onnx.file.replace(/onnx$/, 'json'));
    if (!json) continue;
    const [jsonBytes, onnxBytes] = await Promise.all(
      [json, onnx].map((file) => readArtifact(home, symbol, slot, file)),
    );
    if (!(await agree(jsonBytes, onnxBytes)))
      throw new RangecastError(
        'damaged_model',
        `${onnx.file} does not predict what ${json.file} does. Train again.`,
      );
    compared++;
  }
  return compared;
}
