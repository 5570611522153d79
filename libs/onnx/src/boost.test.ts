import { fromBinary } from '@bufbuild/protobuf';
import { predict, train } from '@rangecast/boost';
import { seededRandom } from '@rangecast/kernels';
import { ModelProtoSchema } from 'onnx-buf';
import { expect, it } from 'vitest';
import { boostToOnnx } from './index.ts';
import { runOnnx } from './runtime/index.ts';

const random = seededRandom(1);
const draw = (missing) => ({
  names: Array.from({ length: 140 }, (_, feature) => `x${feature}`),
  columns: Array.from({ length: 140 }, () =>
    Float32Array.from({ length: 500 }, () => (random() < missing ? NaN : Math.round(random() * 50) / 10)),
  ),
});
const [matrix, unseen] = [draw(0.1), draw(0.3)];
const signal = matrix.columns[139].map(
  (value, row) => (value || 4) + (matrix.columns[0][row] || 0) + random(),
);

it.each([
  [{ max_depth: 9 }, signal.map((value) => value / 1000)],
  [{ gamma: 1e9 }, signal],
  [{ objective: 'reg:quantileerror', quantile_alpha: 0.1, n_estimators: 140, max_depth: 2 }, signal],
  [{ objective: 'binary:logistic' }, signal.map((value) => Number(value > 7))],
  [{ objective: 'multi:softprob' }, signal.map((value) => Math.floor(value / 4))],
])(
  'predicts the same in onnxruntime, missing values and values on a threshold included: %o',
  async (params, labels) => {
    const model = train(matrix, labels, { n_estimators: 15, ...params });
    const expected = predict(model, unseen);
    const actual = await runOnnx(boostToOnnx(model), unseen);
    expect(actual.length).toBe(expected.length);
    const error = Math.max(...expected.map((value, at) => Math.abs(value - actual[at])));
    expect(error).toBeLessThanOrEqual(1e-5 * Math.max(...expected.map(Math.abs)));
  },
);

it("decodes under ONNX's own schema, with the feature names", () => {
  const file = fromBinary(ModelProtoSchema, boostToOnnx(train(matrix, signal, { n_estimators: 2 })));
  expect(file.opsetImport.map(({ domain, version }) => `${domain}@${version}`)).toEqual([
    '@15',
    'ai.onnx.ml@1',
  ]);
  expect([...file.graph.input, ...file.graph.output].map(({ name }) => name)).toEqual([
    'features',
    'prediction',
  ]);
  expect(JSON.parse(file.metadataProps.find(({ key }) => key === 'feature_names').value)).toEqual(
    matrix.names,
  );
});

it('says when a file is damaged or the rows do not fit', async () => {
  const file = boostToOnnx(train(matrix, signal, { n_estimators: 2 }));
  await expect(runOnnx(file.subarray(0, 200), unseen)).rejects.toMatchObject({ code: 'damaged_model' });
  await expect(runOnnx(file, { columns: unseen.columns.slice(1) })).rejects.toMatchObject({
    code: 'feature_mismatch',
  });
});
