// A running sum rounds differently depending on where it began. These windows are built by doubling instead:
//
//   window(2m)[i]  = window(m)[i] + decay^m * window(m)[i - m]
//   window(m+1)[i] = window(m)[i] + decay^m * x[i - m]
//
// Every row goes through the same operations, so its bits depend only on the values inside its window.

/** out[i] += factor * source[i - shift]. It runs backward, so `source` may be `out`. */
function addEarlier(out: usize, source: usize, shift: i32, factor: f64, length: i32): void {
  const factors = f64x2.splat(factor);
  const first = out + ((<usize>shift) << 3);
  const toSource = source - first;
  let at = out + ((<usize>length) << 3);
  for (; at >= first + 32; at -= 32) {
    const upper = f64x2.add(v128.load(at - 16), f64x2.mul(factors, v128.load(at + toSource - 16)));
    const lower = f64x2.add(v128.load(at - 32), f64x2.mul(factors, v128.load(at + toSource - 32)));
    v128.store(at - 16, upper);
    v128.store(at - 32, lower);
  }
  for (; at > first; at -= 8) store<f64>(at - 8, load<f64>(at - 8) + factor * load<f64>(at + toSource - 8));
}

/** values[i] = max(values[i], values[i - shift]) */
function keepLarger(values: usize, shift: i32, length: i32): void {
  const back = (<usize>shift) << 3;
  let at = values + ((<usize>length) << 3);
  for (; at >= values + back + 16; at -= 16)
    v128.store(at - 16, f64x2.max(v128.load(at - 16), v128.load(at - back - 16)));
  if (at > values + back) store<f64>(at - 8, Math.max(load<f64>(at - 8), load<f64>(at - back - 8)));
}

/** The mean of the last `window` values, each weighing `decay` times the next. Early rows use what exists. */
export function rollingMean(out: usize, source: usize, window: i32, decay: f64, length: i32): void {
  memory.copy(out, source, (<usize>length) << 3);
  let width = 1;
  let factor = decay;
  for (let bit = 30 - clz(window); bit >= 0; bit--) {
    addEarlier(out, out, width, factor, length);
    width *= 2;
    factor *= factor;
    if ((window >> bit) & 1) {
      addEarlier(out, source, width++, factor, length);
      factor *= decay;
    }
  }

  let at = out;
  let weight: f64 = 0;
  const end = out + ((<usize>length) << 3);
  for (let row = 0; row < window && at < end; row++, at += 8) {
    weight = weight * decay + 1;
    store<f64>(at, load<f64>(at) * (1 / weight));
  }
  const share = f64x2.splat(1 / weight);
  for (; at < end; at += 16) v128.store(at, f64x2.mul(v128.load(at), share));
}

export function rollingMax(out: usize, source: usize, window: i32, length: i32): void {
  memory.copy(out, source, (<usize>length) << 3);
  for (let width = 1; width < window;) {
    const shift = min(width, window - width);
    keepLarger(out, shift, length);
    width += shift;
  }
}
