// Parameters and their gradients are each one f32 array: [layer][input, then the bias][output].

import { allocate, allocateZeroed } from '../arena';
import { activate, backThrough, SOFTMAX } from './activations';
import { addLineProducts, combineLines, LINE_BYTES, SPARE_LINES, TILE_ROWS } from './tile';

export let parameters: usize = 0;
export let gradients: usize = 0;
export let parameterBytes = 0;

let hiddenActivation = 0;
let last = 0;
let layers: usize = 0;
let errors: usize = 0;

/** Layer 0 is the input. Each is three i32: its units, its tile, and where the weights into it start. */
class Layer {
  @inline static units(layer: i32): i32 {
    return load<i32>(layers + layer * 12);
  }

  @inline static tile(layer: i32): usize {
    return load<usize>(layers + layer * 12, 4);
  }

  @inline static weightOffset(layer: i32): i32 {
    return load<i32>(layers + layer * 12, 8);
  }
}

/** `sizes` (i32) lists the units of every layer, from the features to the classes. */
export function startNetwork(sizes: usize, layerCount: i32, activation: i32): void {
  hiddenActivation = activation;
  last = layerCount - 1;
  layers = allocate(layerCount * 12);
  parameterBytes = 0;
  let widest = 0;
  for (let layer = 0; layer < layerCount; layer++) {
    const units = load<i32>(sizes + (layer << 2));
    const tile = allocateZeroed((units + SPARE_LINES) * LINE_BYTES);
    for (let row = 0; row < TILE_ROWS; row++) store<f32>(tile + units * LINE_BYTES + (row << 2), 1);
    store<i32>(layers + layer * 12, units);
    store<usize>(layers + layer * 12, tile, 4);
    store<i32>(layers + layer * 12, parameterBytes, 8);
    if (layer > 0) parameterBytes += ((Layer.units(layer - 1) + 1) * units) << 2;
    widest = max(widest, units);
  }
  errors = allocate(widest * LINE_BYTES);
  parameterBytes = (parameterBytes + 15) & -16;
  parameters = allocateZeroed(parameterBytes);
  gradients = allocateZeroed(parameterBytes);
}

/** Runs the listed rows of `data` ([row][feature], f32) through every layer, and returns the tiles' span. */
function forward(data: usize, rows: usize, count: i32): i32 {
  const features = Layer.units(0);
  const input = Layer.tile(0);
  for (let position = 0; position < count; position++) {
    const row = data + ((<usize>load<i32>(rows + (position << 2)) * features) << 2);
    for (let feature = 0; feature < features; feature++)
      store<f32>(input + feature * LINE_BYTES + (position << 2), load<f32>(row + (feature << 2)));
  }
  const span = ((count + 7) & -8) << 2;
  for (let layer = 1; layer <= last; layer++) {
    const units = Layer.units(layer);
    const weights = parameters + Layer.weightOffset(layer);
    combineLines(
      Layer.tile(layer - 1),
      Layer.units(layer - 1) + 1,
      Layer.tile(layer),
      units,
      weights,
      units << 2,
      4,
      span,
    );
    activate(layer == last ? SOFTMAX : hiddenActivation, Layer.tile(layer), units, span);
  }
  return span;
}

/** Turns the output's probabilities into the cross-entropy's gradient, and returns the rows' summed loss. */
function compareWithLabels(codes: usize, rows: usize, count: i32, span: i32): f64 {
  const output = Layer.tile(last);
  let loss: f64 = 0;
  // Logarithms are slow, so one serves a product of as many probabilities as f64 can hold.
  let likelihood: f64 = 1;
  for (let position = 0; position < count; position++) {
    const at =
      output + <i32>load<u8>(codes + load<i32>(rows + (position << 2))) * LINE_BYTES + (position << 2);
    likelihood *= load<f32>(at);
    store<f32>(at, load<f32>(at) - 1);
    if (likelihood > 1e-250) continue;
    loss -= Math.log(likelihood);
    likelihood = 1;
  }
  for (let unit = 0; unit < Layer.units(last); unit++)
    for (let offset = count << 2; offset < span; offset += 4)
      store<f32>(output + unit * LINE_BYTES + offset, 0);
  return loss - Math.log(likelihood);
}

function backward(span: i32): void {
  for (let layer = last; layer > 0; layer--) {
    const units = Layer.units(layer);
    const inputs = Layer.units(layer - 1);
    const offset = Layer.weightOffset(layer);
    addLineProducts(Layer.tile(layer - 1), inputs + 1, Layer.tile(layer), units, gradients + offset, span);
    if (layer == 1) break;
    combineLines(Layer.tile(layer), units, errors, inputs, parameters + offset, 4, units << 2, span);
    backThrough(hiddenActivation, Layer.tile(layer - 1), errors, inputs, span);
  }
}

/** Adds the gradient of alpha × Σ weight² / 2, which leaves the biases out, and returns its value. */
function penalise(alpha: f32): f64 {
  let squares: f64 = 0;
  for (let layer = 1; layer <= last; layer++) {
    const start = Layer.weightOffset(layer);
    const end = start + ((Layer.units(layer - 1) * Layer.units(layer)) << 2);
    for (let at = start, weights = parameters, slopes = gradients; at < end; at += 4) {
      const weight = load<f32>(weights + at);
      squares += weight * weight;
      store<f32>(slopes + at, load<f32>(slopes + at) + alpha * weight);
    }
  }
  return (squares * alpha) / 2;
}

/** Returns the penalised loss of the listed rows and writes its gradient. Both are sums, not means. */
export function measureLoss(data: usize, codes: usize, rows: usize, count: i32, alpha: f32): f64 {
  memory.fill(gradients, 0, parameterBytes);
  let loss: f64 = 0;
  for (let first = 0; first < count; first += TILE_ROWS) {
    const size = min(TILE_ROWS, count - first);
    const span = forward(data, rows + (first << 2), size);
    loss += compareWithLabels(codes, rows + (first << 2), size, span);
    backward(span);
  }
  return loss + penalise(alpha);
}

/** Writes [row][class], f32. */
export function writeProbabilities(data: usize, rows: usize, count: i32, probabilities: usize): void {
  const classes = Layer.units(last);
  const output = Layer.tile(last);
  for (let first = 0; first < count; first += TILE_ROWS) {
    const size = min(TILE_ROWS, count - first);
    forward(data, rows + (first << 2), size);
    for (let position = 0; position < size; position++)
      for (let code = 0; code < classes; code++, probabilities += 4)
        store<f32>(probabilities, load<f32>(output + code * LINE_BYTES + (position << 2)));
  }
}
