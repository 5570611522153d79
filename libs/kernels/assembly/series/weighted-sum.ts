class Sum {
  @inline static add(sum: v128, weight: v128, values: v128): v128 {
    return f64x2.add(sum, f64x2.mul(weight, values));
  }
}

/**
 * A constant plus one or more weighted series, sixteen rows at a time.
 * Each term takes 16 bytes: the series' address, and at byte 8 its weight.
 */
export function weightedSum(out: usize, terms: usize, count: i32, constant: f64, bytes: usize): void {
  const start = f64x2.splat(constant);
  const end = terms + (count << 4);
  let at: usize = 0;
  do {
    // prettier-ignore
    let a = start, b = start, c = start, d = start, e = start, f = start, g = start, h = start;
    let term = terms;
    do {
      const from = load<usize>(term) + at;
      const weight = v128.load64_splat(term, 8);
      a = Sum.add(a, weight, v128.load(from));
      b = Sum.add(b, weight, v128.load(from, 16));
      c = Sum.add(c, weight, v128.load(from, 32));
      d = Sum.add(d, weight, v128.load(from, 48));
      e = Sum.add(e, weight, v128.load(from, 64));
      f = Sum.add(f, weight, v128.load(from, 80));
      g = Sum.add(g, weight, v128.load(from, 96));
      h = Sum.add(h, weight, v128.load(from, 112));
    } while ((term += 16) < end);
    const to = out + at;
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
    v128.store(to, e, 64);
    v128.store(to, f, 80);
    v128.store(to, g, 96);
    v128.store(to, h, 112);
  } while ((at += 128) < bytes);
}
