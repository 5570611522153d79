import { type ArenaExports, type Kernel, withKernel } from '../kernel.ts';

type Binary = (out: number, a: number, b: number, bytes: number) => void;
type Unary = (out: number, a: number, bytes: number) => void;
type BinaryName = 'add' | 'subtract' | 'multiply' | 'divide' | 'max' | 'min';

interface SeriesExports
  extends ArenaExports, Record<BinaryName, Binary>, Record<'sqrt' | 'log' | 'narrow', Unary> {
  divideOr(out: number, a: number, b: number, whenZero: number, bytes: number): void;
  scaleAndShift(out: number, a: number, factor: number, offset: number, bytes: number): void;
  rollingMean(out: number, source: number, window: number, decay: number, length: number): void;
  rollingMax(out: number, source: number, window: number, length: number): void;
}

const VECTOR_BYTES = 16;

/** A column of numbers in kernel memory. Each method returns a new series; none looks at later rows. */
export class Series {
  private readonly address: number;
  private readonly bytes: number;

  constructor(
    private readonly kernel: Kernel<SeriesExports>,
    private readonly length: number,
  ) {
    this.bytes = length * 8;
    this.address = kernel.allocate(this.bytes + VECTOR_BYTES);
  }

  /** A window on the values, which the next operation may detach. */
  values(): Float64Array {
    return this.kernel.view(Float64Array, this.address, this.length);
  }

  /** The same, rounded to float32. */
  narrowed(): Float32Array {
    return this.kernel.view(Float32Array, this.unary('narrow').address, this.length);
  }

  plus(other: Series | number): Series {
    return typeof other === 'number' ? this.affine(1, other) : this.binary('add', other);
  }

  minus(other: Series | number): Series {
    return typeof other === 'number' ? this.affine(1, -other) : this.binary('subtract', other);
  }

  times(other: Series | number): Series {
    return typeof other === 'number' ? this.affine(other, 0) : this.binary('multiply', other);
  }

  over(other: Series, whenZero?: number): Series {
    if (whenZero === undefined) return this.binary('divide', other);
    return this.derive((out, ops) => ops.divideOr(out, this.address, other.address, whenZero, this.bytes));
  }

  atLeast(other: Series): Series {
    return this.binary('max', other);
  }

  atMost(other: Series): Series {
    return this.binary('min', other);
  }

  squared(): Series {
    return this.times(this);
  }

  sqrt(): Series {
    return this.unary('sqrt');
  }

  log(): Series {
    return this.unary('log');
  }

  /** The value `rows` earlier; `before` where there is none. */
  lagged(rows: number, before = NaN): Series {
    const result = new Series(this.kernel, this.length);
    const values = result.values().fill(before, 0, rows);
    if (rows < this.length) values.set(this.values().subarray(0, this.length - rows), rows);
    return result;
  }

  /** The mean of the last `window` rows, each weighing `decay` times the next. Early rows use what exists. */
  mean(window: number, decay = 1): Series {
    return this.derive((out, ops) => ops.rollingMean(out, this.address, window, decay, this.length));
  }

  highest(window: number): Series {
    return this.derive((out, ops) => ops.rollingMax(out, this.address, window, this.length));
  }

  lowest(window: number): Series {
    return this.times(-1).highest(window).times(-1);
  }

  private derive(compute: (out: number, ops: SeriesExports) => void): Series {
    const result = new Series(this.kernel, this.length);
    compute(result.address, this.kernel.exports);
    return result;
  }

  private unary(name: 'sqrt' | 'log' | 'narrow'): Series {
    return this.derive((out, ops) => ops[name](out, this.address, this.bytes));
  }

  private binary(name: BinaryName, other: Series): Series {
    return this.derive((out, ops) => ops[name](out, this.address, other.address, this.bytes));
  }

  private affine(factor: number, offset: number): Series {
    return this.derive((out, ops) => ops.scaleAndShift(out, this.address, factor, offset, this.bytes));
  }
}

export interface SeriesSpace {
  from(values: Float64Array): Series;
  /** Frees every series that `work` makes, which keeps the memory in use within the processor's cache. */
  briefly(work: () => void): void;
}

/** The series that `work` makes last until it returns. */
export function withSeries<Result>(work: (space: SeriesSpace) => Result): Result {
  return withKernel<SeriesExports, Result>('series', (kernel) =>
    work({
      from(values) {
        const series = new Series(kernel, values.length);
        series.values().set(values);
        return series;
      },
      briefly(briefWork) {
        const mark = kernel.exports.arenaTop();
        briefWork();
        kernel.exports.rewindArena(mark);
      },
    }),
  );
}
