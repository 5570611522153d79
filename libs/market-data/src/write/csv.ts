import { Kernel } from '@rangecast/kernels';
import { CellFormat, type CsvExports } from '@rangecast/kernels/csv';
import { type Columns, isText, presentColumns } from './columns.ts';

const CELLS_PER_PIECE = 1 << 16;
/** The longest number or time, with its comma. */
const CELL_BYTES = 32;

/** Spreadsheets run a cell that begins like a formula, even in quotes, unless an apostrophe comes first. */
function escape(text: string): string {
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** The CSV text, in pieces that are each valid only until the next is asked for. */
export function* csvPieces(columns: Columns): Generator<Uint8Array> {
  const entries = presentColumns(columns);
  yield Buffer.from(`${entries.map(([name]) => escape(name)).join(',')}\n`);

  const numbering = new Map<string, number>();
  const numberOf = (text: string): number =>
    numbering.get(text) ?? numbering.set(text, numbering.size).size - 1;
  const values = entries.map(([, column]) => (isText(column) ? Float64Array.from(column, numberOf) : column));
  const formats = Uint8Array.from(entries, ([name, column]) => {
    if (isText(column)) return CellFormat.text;
    if (name === 'time') return CellFormat.time;
    return column instanceof Float32Array ? CellFormat.single : CellFormat.double;
  });
  const strings = [...numbering.keys()].map((text) => Buffer.from(escape(text)));
  let end = 0;
  const bounds = Uint32Array.from([0, ...strings.map(({ length }) => (end += length))]);
  const rowBytes =
    entries.length * strings.reduce((most, { length }) => Math.max(most, length + 1), CELL_BYTES);
  const pieceRows = Math.ceil((CELLS_PER_PIECE * CELL_BYTES) / rowBytes);

  const kernel = new Kernel<CsvExports>('csv');
  const [formatsAt, stringsAt, boundsAt] = [formats, Buffer.concat(strings), bounds].map((array) =>
    kernel.copyIn(array),
  );
  const [cellsAt, out] = [pieceRows * entries.length * 8, pieceRows * rowBytes].map((bytes) =>
    kernel.allocate(bytes),
  );
  const cells = kernel.view(Float64Array, cellsAt, pieceRows * entries.length);
  for (let start = 0; start < (values[0]?.length ?? 0); start += pieceRows) {
    const rows = Math.min(pieceRows, values[0].length - start);
    values.forEach((column, index) => cells.set(column.slice(start, start + rows), index * rows));
    yield kernel.view(
      Uint8Array,
      out,
      kernel.exports.writeRows(cellsAt, formatsAt, entries.length, rows, stringsAt, boundsAt, out),
    );
  }
}
