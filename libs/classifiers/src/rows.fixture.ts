import { gaussian, seededRandom } from '@rangecast/kernels';

/** Rows whose classes are noisy sectors of a spiral in the first two columns. The other columns are noise. */
export function spiral(count, { seed = 1, features = 4, classes = [-1, 0, 1], noise = 0.4 } = {}) {
  const random = seededRandom(seed);
  const columns = Array.from({ length: features }, () =>
    Float64Array.from({ length: count }, () => gaussian(random)),
  );
  const labels = Int32Array.from({ length: count }, (_, row) => {
    const [x, y] = [columns[0][row], columns[1][row]];
    const turns = (Math.atan2(y, x) + Math.hypot(x, y) + noise * gaussian(random)) / (2 * Math.PI);
    return classes[Math.floor((turns - Math.floor(turns)) * classes.length)];
  });
  return { data: { columns }, labels };
}

export const rowsOf = ({ columns }) =>
  Array.from(columns[0], (_, row) => columns.map((column) => column[row]));

export const agreement = (left, right) =>
  left.filter((label, row) => label === right[row]).length / left.length;

export const largestGap = (left, right) =>
  Array.from(left).reduce(
    (gap, value, index) => Math.max(gap, Math.abs(value - right[index])),
    left.length === right.length ? 0 : Infinity,
  );

/** A request for tools/bench/peers/classifiers.py. */
export function peerRequest(train, test, jobs) {
  const plain = ({ data, labels }) => ({
    columns: data.columns.map((column) => [...column]),
    labels: [...labels],
  });
  return { train: plain(train), test: plain(test), jobs };
}
