import { Kernel } from '@rangecast/kernels';
import { CellRole, type CsvExports, TimeForm } from '@rangecast/kernels/csv';
import { parseTime } from '../cells/times.ts';
import { CHUNK_BYTES } from '../inputs.ts';
import { LIMITS, lineTooLong } from '../limits.ts';
import type { Batch, Reading } from '../reading.ts';
import type { Draft, RowParser } from '../row-parser.ts';
import { recordAt, wholeLinesLength } from './records.ts';
import type { Dialect } from './sniff.ts';

/** No row is shorter than 1,,\n */
const MOST_ROWS = CHUNK_BYTES / 4;

/** A new instance costs more than reading a small file does, so one is kept. */
const idle: Kernel<CsvExports>[] = [];

function rolesOf({ layout, width, sample }: Dialect, { notation }: RowParser): Uint8Array | undefined {
  const { time, clock, symbol, values } = layout;
  if ([time, ...values].some((column) => column >= width)) return undefined;
  const isNumber = parseTime(sample[0]?.[time], notation.order, notation.mark)?.form === TimeForm.number;
  const roles = new Uint8Array(width);
  values.forEach((column, slot) => (roles[column] = CellRole.firstSlot + 1 + slot));
  roles[time] = isNumber && clock === undefined ? CellRole.firstSlot : CellRole.dateTime;
  if (clock !== undefined) roles[clock] = CellRole.clock;
  if (symbol !== undefined) roles[symbol] = CellRole.symbol;
  return roles;
}

function countUp(places: Float64Array, start: number, count: number, first: number): void {
  for (let row = 0; row < count; row++) places[start + row] = first + row;
}

/** Parses a file's text a buffer at a time. The kernel reads plain rows, and `RowParser` each row that it declines. */
export class ChunkReader {
  private readonly kernel = idle.pop() ?? new Kernel<CsvExports>('csv');
  private readonly arenaMark = this.kernel.exports.arenaTop();
  private readonly text: Buffer;
  private readonly draft: Draft;
  private readonly usesKernel: boolean;
  private filled = 0;

  /** `place` is that of the first line to be appended. */
  constructor(
    private readonly dialect: Dialect,
    private readonly parser: RowParser,
    private readonly reading: Reading,
    private place: number,
  ) {
    const { kernel } = this;
    const { separator, layout, width, widest, mark, sample } = dialect;
    const roles = rolesOf(dialect, parser);
    this.usesKernel = roles !== undefined && !sample.some((cells) => this.overflows(cells));
    const symbol = sample[0]?.[layout.symbol ?? -1]?.trim() ?? '';
    reading.claimSymbol(symbol, place);
    const slots = layout.values.length + 1;
    const [columns, places, forms, text] = [slots * MOST_ROWS * 8, MOST_ROWS * 8, MOST_ROWS, CHUNK_BYTES].map(
      (bytes) => kernel.allocate(bytes),
    );
    kernel.exports.configureReader(
      kernel.copyIn(roles ?? new Uint8Array(widest)),
      width,
      separator.charCodeAt(0),
      (mark === 'comma' ? ',' : '.').charCodeAt(0),
      parser.notation.order === 'dmy',
      kernel.copyIn(Buffer.from(symbol)),
      Buffer.byteLength(symbol),
      columns,
      forms,
      MOST_ROWS,
    );
    // Nothing more is allocated, so these views stay attached.
    this.text = Buffer.from(kernel.exports.memory.buffer, text, CHUNK_BYTES);
    this.draft = {
      columns: Array.from({ length: slots }, (_, slot) =>
        kernel.view(Float64Array, columns + slot * MOST_ROWS * 8, MOST_ROWS),
      ),
      forms: kernel.view(Uint8Array, forms, MOST_ROWS),
      place: kernel.view(Float64Array, places, MOST_ROWS),
    };
  }

  *append(bytes: Buffer): Generator<Batch> {
    for (let copied = 0; copied < bytes.length;) {
      const count = bytes.copy(this.text, this.filled, copied);
      [copied, this.filled] = [copied + count, this.filled + count];
      if (this.filled === CHUNK_BYTES) yield this.parse(wholeLinesLength(this.text));
    }
  }

  end(): Batch {
    const isUnended = ![10, 13].includes(this.text[this.filled - 1]);
    this.text[this.filled++] = 10;
    const batch = this.parse(this.filled, isUnended);
    if (this.filled > 0) this.reading.report('unreadable', this.place, 'a quote is never closed');
    return batch;
  }

  /** The last batch is not valid after this. */
  release(): void {
    this.kernel.exports.rewindArena(this.arenaMark);
    idle[0] = this.kernel;
  }

  private overflows(cells: string[]): boolean {
    const { widest } = this.dialect;
    return cells.length > widest && cells.slice(widest).some((cell) => cell.trim() !== '');
  }

  private parseCells(cells: string[], row: number, isUnended: boolean): boolean {
    const { width, widest, layout } = this.dialect;
    // A last line with no line end and too few cells was cut short, perhaps within a number.
    const isCut = isUnended && cells.length < width;
    const isMisshapen =
      isCut || this.overflows(cells) || layout.values.some((column) => column >= cells.length);
    if (!isMisshapen || !/^\s*\d/.test(cells[layout.time] ?? cells[0]))
      return this.parser.parse(cells, this.place, this.draft, row);
    const fault = isCut
      ? 'the file ends in the middle of this row'
      : `the row has ${cells.length} cells where ${widest} were expected`;
    this.reading.report('unreadable', this.place, fault);
    return false;
  }

  /** Parses the whole records among the first `length` bytes, and keeps the rest for next time. */
  private parse(length: number, isUnended = false): Batch {
    const { kernel, draft } = this;
    const text = this.text.subarray(0, length);
    const base = text.byteOffset;
    let [at, rows] = [0, 0];
    while (at < length) {
      if (text[at] === 10) {
        at++;
        this.place++;
        continue;
      }
      if (this.usesKernel) {
        at = kernel.exports.readRows(base + at, base + length, rows, LIMITS.lineBytes) - base;
        const count = kernel.exports.rowsRead();
        countUp(draft.place, rows, count, this.place);
        [rows, this.place] = [rows + count, this.place + count];
      }
      const record = recordAt(text, at, this.dialect.separator);
      if (!record || record.end - at > LIMITS.lineBytes) break;
      if (this.parseCells(record.cells, rows, isUnended && record.end === length)) rows++;
      [at, this.place] = [record.end, this.place + record.lines];
    }
    if (this.filled - at > LIMITS.lineBytes) throw lineTooLong(this.reading.where(this.place));
    this.filled = this.text.copy(this.text, 0, at, this.filled);
    const columns = draft.columns.map((column) => column.subarray(0, rows));
    return this.parser.finish({ columns, forms: draft.forms, place: draft.place.subarray(0, rows) });
  }
}
