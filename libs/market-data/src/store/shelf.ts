import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { RangecastError } from '@rangecast/errors';
import { formatInstant, intervalMs } from '@rangecast/notation';
import { dayOf, MINUTE_MS, monthOf, type Span } from '../calendar.ts';
import { checkRows } from '../read/limits.ts';
import { blank, type Kind, mapColumns, type Series, viewSpan } from '../series.ts';
import { SeriesBuilder } from '../series-builder.ts';
import { removeDrafts } from '../write/atomic.ts';
import { withSymbolLock } from './lock.ts';
import { FORMAT_VERSION, type Manifest, readManifest, symbolFolder, writeManifest } from './manifest.ts';
import { merge } from './merge.ts';
import { peekPart, writePart } from './part-file.ts';
import { outside, union } from './spans.ts';

/** New candles gather here, so that adding one does not rewrite its month. */
const RECENT_FILE = 'recent.arrow';
const MOST_RECENT_ROWS = 288;
/** More than a file's schema and footer take. */
const FRAMING_BYTES = 4096;
const PART_FILE = /^\d{4}-\d\d(-\d\d)?\.arrow$/;

export interface Addition<S> {
  rows: S;
  /** Spans that need never be fetched again. */
  fetched: Span[];
  /** What to do where stored rows have other values. */
  onConflict: 'keep' | 'replace' | 'refuse';
}

export type Add<S> = (addition: Addition<S>) => Promise<{ added: number; conflicts: number }>;

const spanOfRows = ({ time }: Series): Span => [time[0], time[time.length - 1] + 1];

/**
 * One symbol's candles of one interval, a file a month, or its ticks, a file a day. Files are only ever replaced
 * whole, and rows are written before they are recorded as fetched, so an interruption loses nothing stored.
 */
export class Shelf<S extends Series> {
  readonly kind: Kind;
  private readonly folder: string;
  /** Rows this close together leave no room for others between them. */
  private readonly stepMs: number;

  /** `name` is an interval, such as 5m, or ticks. */
  constructor(
    private readonly home: string,
    readonly symbol: string,
    readonly name: string,
  ) {
    this.kind = name === 'ticks' ? 'ticks' : 'candles';
    this.stepMs = name === 'ticks' ? MINUTE_MS : intervalMs(name);
    this.folder = join(symbolFolder(home, symbol), name);
  }

  private periodOf = (time: number): Span => (this.kind === 'ticks' ? dayOf(time) : monthOf(time));
  private fileOf = (time: number): string =>
    `${formatInstant(time).slice(0, this.kind === 'ticks' ? 10 : 7)}.arrow`;
  private listing = (): string[] => (existsSync(this.folder) ? readdirSync(this.folder).sort() : []);

  /** The rows last only until the next file is read. */
  private peekFile(file: string): S {
    const name = `data/${this.symbol}/${this.name}/${file}`;
    return (peekPart(join(this.folder, file), name, this.kind) ?? blank(this.kind, 0)) as S;
  }

  private readFile(file: string): S {
    return mapColumns(this.peekFile(file), (column) => column.slice());
  }

  private filesIn([from, to]: Span): string[] {
    return this.listing().filter((file) => {
      const [start, end] = PART_FILE.test(file)
        ? this.periodOf(Date.parse(file.replace('.arrow', '')))
        : [NaN, NaN];
      return start < to && end > from;
    });
  }

  /** The spans known to be complete, less any whose file has been deleted. */
  fetched(): Span[] {
    const { fetched = [], files = {} } = readManifest(this.home, this.symbol)?.series[this.name] ?? {};
    const present = new Set(this.listing());
    const lost = union(Object.keys(files).flatMap((file) => (present.has(file) ? [] : [files[file]])));
    return fetched.flatMap((span) => outside(lost, span));
  }

  /** The span's rows a file at a time, apart from recent candles. */
  *parts(span: Span): Generator<S> {
    for (const file of this.filesIn(span)) {
      const rows = viewSpan(this.readFile(file), ...span);
      if (rows.time.length > 0) yield rows;
    }
  }

  /** The span's rows, or as many of the newest as make at least `count`. */
  read(span: Span, count = Infinity): S {
    // A writer files recent candles before it removes them, so in this order none can be missed.
    const recent = viewSpan(this.readFile(RECENT_FILE), ...span);
    const files = this.filesIn(span);
    const rowBytes = 8 * Object.values(this.peekFile(files.at(-1) ?? RECENT_FILE)).filter(Boolean).length;
    const rowsIn = (file: string): number => Math.floor(statSync(join(this.folder, file)).size / rowBytes);
    // Sizes overstate rows a little, and the span may end anywhere in the newest file, so that one is not counted.
    let [first, expected] = [files.length, 0];
    for (let sure = 0; first > 0 && sure < count;) {
      const rows = rowsIn(files[--first]);
      expected += rows;
      if (first < files.length - 1) sure += Math.max(0, rows - FRAMING_BYTES / rowBytes);
    }
    checkRows(`data/${this.symbol}`, expected);
    const builder = new SeriesBuilder<S>();
    for (const file of files.slice(first))
      builder.add(viewSpan(this.peekFile(file), ...span), expected + recent.time.length);
    if (builder.rowCount === 0) return recent;
    const isLater = recent.time[0] > builder.lastTime;
    if (isLater) builder.add(recent);
    return isLater ? builder.build() : merge(builder.build(), recent, this.stepMs).rows;
  }

  /** Runs `work` as the symbol's only writer, provided that the symbol is new or of this market. */
  update<Result>(
    market: string,
    signal: AbortSignal | undefined,
    work: (add: Add<S>) => Promise<Result>,
  ): Promise<Result> {
    const { home, symbol } = this;
    return withSymbolLock(home, symbol, signal, (checkHeld) => {
      const manifest = readManifest(home, symbol) ?? { format_version: FORMAT_VERSION, market, series: {} };
      if (manifest.market !== market)
        throw new RangecastError(
          'conflict',
          `${symbol} holds data of the market "${manifest.market}", and this is of "${market}". Markets are never mixed: use another symbol or --home, or import with --market ${manifest.market} if it is the same.`,
        );
      const beforeWrite = (): void => (signal?.throwIfAborted(), checkHeld());
      return work((addition) =>
        this.add(addition, manifest, addition.onConflict === 'keep' ? checkHeld : beforeWrite),
      );
    });
  }

  private *periodsOf(rows: S): Generator<[file: string, rows: S]> {
    for (let rest = rows; rest.time.length > 0;) {
      const [start, end] = this.periodOf(rest.time[0]);
      yield [this.fileOf(start), viewSpan(rest, start, end)];
      rest = viewSpan(rest, end, Infinity);
    }
  }

  private checkAgreement({ rows, onConflict }: Addition<S>): void {
    const { symbol, name } = this;
    const sample = this.readFile(this.filesIn([-Infinity, Infinity]).at(-1) ?? RECENT_FILE);
    const odd = Object.keys(rows).find((field) => !rows[field] !== !sample[field]);
    if (odd && sample.time.length > 0 && rows.time.length > 0)
      throw new RangecastError(
        'conflict',
        `The stored ${name} rows of ${symbol} have ${sample[odd] ? '' : 'no '}${odd}, unlike these. Import them under another symbol.`,
      );
    if (onConflict !== 'refuse') return;
    const conflicts = [...this.periodsOf(rows)].flatMap(
      ([, part]) => merge(this.read(this.periodOf(part.time[0])), part, this.stepMs).conflicts,
    );
    if (conflicts.length > 0)
      throw new RangecastError(
        'conflict',
        `${symbol} already holds different values at ${conflicts.length} of these times, first at ${formatInstant(conflicts[0])}. Nothing was stored. Check --timezone, or pass --replace to overwrite them.`,
      );
  }

  private async add(addition: Addition<S>, manifest: Manifest, beforeWrite: () => void): ReturnType<Add<S>> {
    const { home, symbol, name, folder } = this;
    const { rows, fetched, onConflict } = addition;
    this.checkAgreement(addition);
    // The market is claimed before any row is written.
    if (!manifest.series[name] || !existsSync(folder)) {
      await mkdir(folder, { recursive: true });
      manifest.series[name] = { fetched: [], files: {} };
      await writeManifest(home, symbol, manifest);
    }
    const listing = this.listing();
    for (const place of [folder, symbolFolder(home, symbol)]) await removeDrafts(place);
    const files = Object.fromEntries(
      Object.entries(manifest.series[name].files).filter(([file]) => listing.includes(file)),
    );
    const known = this.fetched();
    const put = (file: string, part: S): Promise<void> => {
      beforeWrite();
      files[file] = spanOfRows(part);
      return writePart(join(folder, file), part);
    };

    const winner = onConflict === 'replace' ? 'incoming' : 'held';
    const recent = this.readFile(RECENT_FILE);
    const pending = merge(recent, rows, this.stepMs, winner);
    const outcome = { added: pending.added, conflicts: pending.conflicts.length };
    const isTopUp =
      this.kind === 'candles' && onConflict === 'keep' && pending.rows.time.length <= MOST_RECENT_ROWS;
    if (isTopUp && pending.added > 0) await put(RECENT_FILE, pending.rows);
    for (const [file, part] of isTopUp ? [] : this.periodsOf(pending.rows)) {
      const merged = merge(this.readFile(file), part, this.stepMs, winner);
      outcome.added -= part.time.length - merged.added;
      outcome.conflicts += merged.conflicts.length;
      if (merged.added > 0 || merged.conflicts.length > 0) await put(file, merged.rows);
    }
    if (!isTopUp) delete files[RECENT_FILE];
    manifest.series[name] = { fetched: union([...known, ...fetched]), files };
    beforeWrite();
    await writeManifest(home, symbol, manifest);
    if (!isTopUp) await rm(join(folder, RECENT_FILE), { force: true });
    return { ...outcome, added: Math.max(0, outcome.added) };
  }
}
