import { fromJson, type Matrix, type Model, predict } from '@rangecast/boost';
import { RangecastError } from '@rangecast/errors';
import { seededRandom } from '@rangecast/kernels';
import { runOnnx } from '@rangecast/onnx/runtime';
import { readArtifact, readMetadata } from '@rangecast/registry';

const PROBE_ROWS = 512;
const MISSING_SHARE = 0.05;
/** As a share of the largest prediction. The runtimes add the trees in different orders. */
const TOLERANCE = 1e-5;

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

/** Runs each boosted model of a version from both its files, and gives how many it compared. Throws if they differ. */
export async function compareOnnx(
  home: string,
  symbol: string,
  slot: string,
  version: string,
): Promise<number> {
  const artifacts = readMetadata(home, symbol, slot, version)?.artifacts ?? [];
  let compared = 0;
  for (const json of artifacts.filter(({ file }) => /^xgb_.*\.json$/.test(file))) {
    const onnx = artifacts.find(({ file }) => file === json.file.replace(/json$/, 'onnx'));
    if (!onnx) continue;
    const model = fromJson(await readArtifact(home, symbol, slot, json));
    const rows = probeRows(model);
    const expected = predict(model, rows);
    const found = await runOnnx(await readArtifact(home, symbol, slot, onnx), rows);
    const allowed = TOLERANCE * Math.max(...expected.map(Math.abs));
    if (!expected.every((value, row) => Math.abs(value - found[row]) <= allowed))
      throw new RangecastError(
        'damaged_model',
        `${onnx.file} does not predict what ${json.file} does. Train again.`,
      );
    compared++;
  }
  return compared;
}
