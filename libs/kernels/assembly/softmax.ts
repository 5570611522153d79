import { Exponential } from './exponential';

/** The softmax across `lines` lines of f32, `lineBytes` apart, for each place in their first `span` bytes. */
export function softmaxLines(from: usize, to: usize, lines: i32, lineBytes: usize, span: usize): void {
  const end = <usize>lines * lineBytes;
  for (let first: usize = 0; first < span; first += 16) {
    let highest = v128.load(from + first);
    for (let at = first + lineBytes; at < end; at += lineBytes)
      highest = f32x4.pmax(highest, v128.load(from + at));
    let total = f32x4.splat(0);
    for (let at = first; at < end; at += lineBytes) {
      const power = Exponential.halvings(
        f32x4.mul(f32x4.sub(highest, v128.load(from + at)), f32x4.splat(Mathf.LOG2E)),
      );
      v128.store(to + at, power);
      total = f32x4.add(total, power);
    }
    const share = f32x4.div(f32x4.splat(1), total);
    for (let at = first; at < end; at += lineBytes) v128.store(to + at, f32x4.mul(v128.load(to + at), share));
  }
}
