import { RangecastError } from '@rangecast/errors';
import type { SourceOptions } from '../options/index.ts';
import type { Watch } from '../request.ts';
import type { Kind, Series } from '../series.ts';

export type ReadOptions = SourceOptions & Watch;

/** Rows with the place each came from: its input's number times 2^32, plus its line or row. */
export type Rows = Series & { place: Float64Array };

export interface Batch {
  kind: Kind;
  /** A reader may reuse their memory for its next batch. */
  rows: Rows;
  /** A guess at the number of rows in the whole input. */
  expectedRows?: number;
}

const PLACES_PER_INPUT = 2 ** 32;

/** Each thing that can be wrong with a row, and how a note describes what became of such rows. */
const OUTCOMES = {
  unreadable: 'Left out # that could not be read',
  impossible: 'Left out # with impossible values',
  conflicting: 'Left out # with the time of another and different values',
  repeated: 'Left out # given twice',
  empty: 'Left out # with no prices',
  text: 'Left out # of text among the data',
  crossed: 'Left out # with the bid above the ask',
  one_sided: 'Carried the unchanged side forward in #',
  unordered: 'Sorted # that came before the previous one in time',
};

export type Problem = keyof typeof OUTCOMES;

export interface Finding {
  count: number;
  /** The first few. */
  examples: { file: string; line: number; where: string; detail: string }[];
}

const MOST_EXAMPLES = 20;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

/** Text from a file, made short and harmless for a one-line message. */
export function quoted(value: unknown): string {
  const text = typeof value === 'object' && value !== null ? '(an object)' : String(value);
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}...` : text).replace(
    /[\p{C}\u2028\u2029]/gu,
    '?',
  );
}

export const invalidData = (message: string): RangecastError => new RangecastError('invalid_data', message);

/** One pass over some inputs: its options, what it has found wrong, and what it should tell the user. */
export class Reading {
  readonly findings: Partial<Record<string, Finding>> = {};
  /** The zone that times without an offset were read in, once there has been one. */
  timezone: string | undefined;
  /** The market that a header has given away. */
  market: string | undefined;
  private readonly remarks = new Set<string>();
  private readonly inputs: { name: string; unit: string }[] = [];
  private symbol: string | undefined;

  /** A `survey` records faults where a plain reading would stop at the first. */
  constructor(
    readonly options: ReadOptions = {},
    private readonly mode: 'files' | 'memory' | 'survey' = 'files',
  ) {}

  /** Returns the place to which the input's line or row numbers are added. */
  begin(name: string, unit: 'line' | 'row'): number {
    return (this.inputs.push({ name, unit }) - 1) * PLACES_PER_INPUT;
  }

  private locate(place: number): Omit<Finding['examples'][0], 'detail'> {
    const { name, unit } = this.inputs[Math.floor(place / PLACES_PER_INPUT)];
    const line = place % PLACES_PER_INPUT;
    return { file: name, line, where: `${name} ${unit} ${line}` };
  }

  where(place: number): string {
    return this.locate(place).where;
  }

  record(problem: string, place: number, detail = ''): void {
    const finding = (this.findings[problem] ??= { count: 0, examples: [] });
    if (finding.count++ < MOST_EXAMPLES) finding.examples.push({ ...this.locate(place), detail });
  }

  /** Records a row that is left out, or throws if it is a fault that no option has allowed for. */
  report(problem: Problem, place: number, detail = ''): void {
    const { duplicates, skip_invalid } = this.options;
    const isInvalid = (problem === 'unreadable' || problem === 'impossible') && !skip_invalid;
    if (this.mode === 'survey' || !(isInvalid || (problem === 'conflicting' && !duplicates)))
      return this.record(problem, place, detail);
    const option = isInvalid
      ? '--skip-invalid to leave such rows out'
      : '--duplicates first or last to keep one';
    throw invalidData(
      `${this.where(place)}: ${detail}. Correct it${this.mode === 'files' ? `, or pass ${option}` : ''}.`,
    );
  }

  remark(note: string): void {
    this.remarks.add(note);
  }

  /** Rows of two instruments must never become one series. */
  claimSymbol(symbol: string, place: number): void {
    const plain = symbol.toUpperCase().replace(/[^\p{L}\p{N}]/gu, '');
    if (plain === '' || plain === (this.symbol ??= plain)) return;
    throw invalidData(
      `${this.where(place)} is of ${quoted(symbol)}, but earlier rows are of ${quoted(this.symbol)}. Give one symbol at a time.`,
    );
  }

  /** Remarks on how the input was understood. */
  get assumptions(): string[] {
    const { timezone } = this.options;
    const advice = timezone ? '' : "; pass --timezone if they are in a broker's time";
    if (this.timezone)
      return [`Times without an offset were read as ${this.timezone}${advice}.`, ...this.remarks];
    return [
      ...(timezone ? ['The times state their own zone, so --timezone was not used.'] : []),
      ...this.remarks,
    ];
  }

  get notes(): string[] {
    const outcomes = Object.entries(OUTCOMES).flatMap(([problem, outcome]) => {
      const finding = this.findings[problem];
      if (!finding) return [];
      return `${outcome.replace('#', counted(finding.count, 'row'))}, the first at ${finding.examples[0].where}.`;
    });
    return [...this.assumptions, ...outcomes];
  }
}
