/** The default batch, so that one batch is one tile. */
export const TILE_ROWS = 200;
/**
 * A tile holds a layer's values for up to 200 rows, so vectors run across rows and any layer width fits.
 *
 *   [unit][row]   f32, then one more line of ones, which the biases multiply
 *
 * Work covers the first `span` bytes of each line: the rows in use, rounded up to eight.
 */
export const LINE_BYTES = TILE_ROWS * 4;

class Lanes {
  @inline static addProduct(sum: v128, left: v128, right: v128): v128 {
    return f32x4.add(sum, f32x4.mul(left, right));
  }

  @inline static addTotal(target: usize, lanes: v128): void {
    const pairs = f32x4.add(lanes, v128.shuffle<f32>(lanes, lanes, 2, 3, 0, 1));
    store<f32>(target, load<f32>(target) + (f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1)));
  }
}

/**
 * to[t] = Σ from[f] × the weight at f × fromStep + t × toStep. Three units by eight rows stay in registers;
 * a last group of under three units repeats its last one.
 */
export function combineLines(
  from: usize,
  fromCount: i32,
  to: usize,
  toCount: i32,
  weights: usize,
  fromStep: i32,
  toStep: i32,
  span: i32,
): void {
  for (let first = 0; first < toCount; first += 3) {
    const second = min(first + 1, toCount - 1);
    const third = min(first + 2, toCount - 1);
    const firstWeights = weights + first * toStep;
    const toSecond = (second - first) * toStep;
    const toThird = (third - first) * toStep;
    for (let offset = 0; offset < span; offset += 32) {
      let a0 = f32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let line = from + offset;
      let weight = firstWeights;
      const end = line + fromCount * LINE_BYTES;
      do {
        const low = v128.load(line);
        const high = v128.load(line, 16);
        const a = v128.load32_splat(weight);
        const b = v128.load32_splat(weight + toSecond);
        const c = v128.load32_splat(weight + toThird);
        a0 = Lanes.addProduct(a0, a, low);
        a1 = Lanes.addProduct(a1, a, high);
        b0 = Lanes.addProduct(b0, b, low);
        b1 = Lanes.addProduct(b1, b, high);
        c0 = Lanes.addProduct(c0, c, low);
        c1 = Lanes.addProduct(c1, c, high);
        weight += fromStep;
        line += LINE_BYTES;
      } while (line < end);
      v128.store(to + first * LINE_BYTES + offset, a0);
      v128.store(to + first * LINE_BYTES + offset, a1, 16);
      v128.store(to + second * LINE_BYTES + offset, b0);
      v128.store(to + second * LINE_BYTES + offset, b1, 16);
      v128.store(to + third * LINE_BYTES + offset, c0);
      v128.store(to + third * LINE_BYTES + offset, c1, 16);
    }
  }
}

/** Lines past a tile's last unit that `addLineProducts` reads and ignores. */
export const SPARE_LINES = 2;

/** products[l][r] += left[l] · right[r], two by three at a time. */
export function addLineProducts(
  left: usize,
  leftCount: i32,
  right: usize,
  rightCount: i32,
  products: usize,
  span: i32,
): void {
  for (let r = 0; r < rightCount; r += 3) {
    for (let l = 0; l < leftCount; l += 2) {
      let a0 = f32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let leftAt = left + l * LINE_BYTES;
      let rightAt = right + r * LINE_BYTES;
      const end = leftAt + span;
      do {
        const upper = v128.load(leftAt);
        const lower = v128.load(leftAt, LINE_BYTES);
        const a = v128.load(rightAt);
        const b = v128.load(rightAt, LINE_BYTES);
        const c = v128.load(rightAt, 2 * LINE_BYTES);
        a0 = Lanes.addProduct(a0, a, upper);
        a1 = Lanes.addProduct(a1, a, lower);
        b0 = Lanes.addProduct(b0, b, upper);
        b1 = Lanes.addProduct(b1, b, lower);
        c0 = Lanes.addProduct(c0, c, upper);
        c1 = Lanes.addProduct(c1, c, lower);
        rightAt += 16;
        leftAt += 16;
      } while (leftAt < end);
      let target = products + ((l * rightCount + r) << 2);
      Lanes.addTotal(target, a0);
      if (r + 1 < rightCount) Lanes.addTotal(target + 4, b0);
      if (r + 2 < rightCount) Lanes.addTotal(target + 8, c0);
      if (l + 1 == leftCount) break;
      target += rightCount << 2;
      Lanes.addTotal(target, a1);
      if (r + 1 < rightCount) Lanes.addTotal(target + 4, b1);
      if (r + 2 < rightCount) Lanes.addTotal(target + 8, c1);
    }
  }
}
