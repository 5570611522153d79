import type { BinaryName, Block, UnaryName } from './block.ts';

/** A series as it was `lag` rows earlier. Before its first row it is zero. */
export interface Operand {
  series: Series;
  lag: number;
}

type Term = Operand & { weight: number };

let seriesMade = 0;

const now = (series: Series): Operand => ({ series, lag: 0 });

/**
 * The formula for a column of numbers, which a `SeriesProgram` computes. None looks at later rows.
 * The same operation on the same series gives the same object, so shared parts are computed once.
 */
export class Series {
  private readonly id = seriesMade++;
  private readonly derived = new Map<string, Series>();

  private constructor(
    readonly operands: Operand[],
    readonly compute: (block: Block) => void,
  ) {}

  /** `fill` writes the values from the row `from` on, given the data that the program runs on. */
  static input<Data>(fill: (values: Float64Array, data: Data, from: number) => void): Series {
    return new Series([], (block) => fill(block.values(), block.data as Data, block.from));
  }

  static weightedSum(series: Series[], weights: number[], constant = 0): Series {
    return Series.sumOf(
      series.map((each, at) => ({ ...now(each), weight: weights[at] })),
      constant,
    );
  }

  plus(other: Series | number): Series {
    if (typeof other === 'number') return Series.weightedSum([this], [1], other);
    return Series.weightedSum([this, other], [1, 1]);
  }

  minus(other: Series | number): Series {
    return typeof other === 'number' ? this.plus(-other) : Series.weightedSum([this, other], [1, -1]);
  }

  times(other: Series | number): Series {
    return typeof other === 'number' ? Series.weightedSum([this], [other]) : this.binary('multiply', other);
  }

  over(other: Series | number, whenZero?: number): Series {
    if (typeof other === 'number')
      return Series.derive(`over ${other}`, [now(this)], ({ ops, out, operands, bytes }) =>
        ops.divideBy(out, operands[0], other, bytes),
      );
    return this.binary(whenZero === undefined ? 'divide' : 'divideOr', other, whenZero);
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

  floor(): Series {
    return this.unary('floor');
  }

  /** Takes each value as a position in a short `table`, from 0 to its last, and is linear between the entries. */
  lookedUp(table: Float64Array): Series {
    return Series.derive(`in ${table.join()}`, [now(this)], (block) =>
      block.ops.lookUp(block.out, block.operands[0], block.lend(table), block.bytes),
    );
  }

  /** The value `lag` rows earlier; NaN where there is none. */
  lagged(lag: number): Series {
    return Series.derive('lagged', [{ series: this, lag }], (block) => {
      block.sumOperands([1]);
      if (block.from < lag) block.values().fill(NaN, 0, block.rowsBefore(lag));
    });
  }

  /** The mean of the last `window` rows, each weighing `decay` times the next. Early rows use what exists. */
  mean(window: number, decay = 1): Series {
    const weightOf = (rows: number): number => (decay === 1 ? rows : (1 - decay ** rows) / (1 - decay));
    const whole = weightOf(window);
    const terms = this.windowTerms(window, decay);
    const weights = terms.map(({ weight }) => weight / whole);
    return Series.derive(`mean ${window} ${decay}`, terms, (block) => {
      block.sumOperands(weights);
      const early = block.rowsBefore(window - 1);
      if (early === 0) return;
      const values = block.values();
      for (let row = 0, weight = weightOf(block.from); row < early; row++)
        values[row] *= whole / (weight = weight * decay + 1);
    });
  }

  highest(window: number): Series {
    return this.extreme('max', window);
  }

  lowest(window: number): Series {
    return this.extreme('min', window);
  }

  /**
   * A running sum rounds differently depending on where it began, so a window is put together from a few
   * shorter ones instead. Every row goes through the same operations, and its bits depend only on its window.
   */
  private windowTerms(window: number, decay: number): Term[] {
    const sumOver = (rows: number): Series =>
      rows === 1 ? this : Series.sumOf(this.windowTerms(rows, decay));
    if (window === 1) return [{ ...now(this), weight: 1 }];
    const parts = [4, 2, 3, 5].find((count) => window % count === 0);
    if (!parts)
      return [
        { ...now(this), weight: 1 },
        { series: sumOver(window - 1), lag: 1, weight: decay },
      ];
    const series = sumOver(window / parts);
    return Array.from({ length: parts }, (_, part) => {
      const lag = (part * window) / parts;
      return { series, lag, weight: decay ** lag };
    });
  }

  private extreme(name: 'max' | 'min', window: number): Series {
    if (window === 1) return this;
    const half = 2 ** Math.floor(Math.log2(window - 1));
    const [series, lag] = [this.extreme(name, half), window - half];
    return Series.derive(`${name} so far`, [now(series), { series, lag }], (block) => {
      const [recent, earlier] = block.operands;
      block.ops[name](block.out, recent, earlier, block.bytes);
      if (block.from < lag) block.values().set(block.values(recent).subarray(0, block.rowsBefore(lag)));
    });
  }

  private unary(name: UnaryName): Series {
    return Series.derive(name, [now(this)], ({ ops, out, operands, bytes }) =>
      ops[name](out, operands[0], bytes),
    );
  }

  private binary(name: BinaryName, other: Series, whenZero = 0): Series {
    return Series.derive(`${name} ${whenZero}`, [now(this), now(other)], ({ ops, out, operands, bytes }) =>
      ops[name](out, operands[0], operands[1], bytes, whenZero),
    );
  }

  private static sumOf(terms: Term[], constant = 0): Series {
    const weights = terms.map(({ weight }) => weight);
    return Series.derive(`sum ${weights.join()} ${constant}`, terms, (block) =>
      block.sumOperands(weights, constant),
    );
  }

  private static derive(operation: string, operands: Operand[], compute: Series['compute']): Series {
    const key = `${operation} of ${operands.map(({ series, lag }) => `${series.id}-${lag}`).join()}`;
    const { derived } = operands[0].series;
    if (!derived.has(key)) derived.set(key, new Series(operands, compute));
    return derived.get(key)!;
  }
}
