import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { RangecastError } from '@rangecast/errors';
import { type DataType, type Table, tableFromIPC, tableToIPC, type Vector } from 'apache-arrow';
import { toArrow } from '../arrow/index.ts';
import { numbersOf } from '../read/formats/arrow-table.ts';
import { fieldsOf, type Kind, type Series } from '../series.ts';
import { writeAtomically } from '../write/atomic.ts';
import { checkFormatVersion, FORMAT_VERSION } from './manifest.ts';

const VERSION_KEY = 'rangecast_format_version';

/** One uncompressed Arrow file, whose columns can be used where they lie. */
export function writePart(path: string, rows: Series): Promise<void> {
  const table = toArrow(rows);
  table.schema.metadata.set(VERSION_KEY, String(FORMAT_VERSION));
  return writeAtomically(path, [tableToIPC(table, 'file')]);
}

function parse(bytes: Buffer): Table | undefined {
  try {
    return tableFromIPC(bytes);
  } catch {
    return undefined;
  }
}

let scratch = Buffer.alloc(0);

/** Reads into one buffer that is used again and again, since fresh memory would cost more than the read. */
function bytesAt(path: string): Buffer | undefined {
  let file: number;
  try {
    file = openSync(path, 'r');
  } catch (thrown) {
    if ((thrown as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw thrown;
  }
  try {
    const { size } = fstatSync(file);
    if (size > scratch.length) scratch = Buffer.allocUnsafeSlow(size);
    return scratch.subarray(0, readSync(file, scratch, 0, size, 0));
  } finally {
    closeSync(file);
  }
}

/** Views that last until the next call, or undefined if the file is not there. `name` is for messages. */
export function peekPart(path: string, name: string, kind: Kind): Series | undefined {
  const bytes = bytesAt(path);
  if (!bytes) return undefined;
  const table = parse(bytes);
  const version = table?.schema.metadata.get(VERSION_KEY);
  if (!table?.numRows || !version)
    throw new RangecastError(
      'storage_failed',
      `${name} is damaged. Delete it, then download or import that period again.`,
    );
  checkFormatVersion(Number(version), name);
  const columns = fieldsOf(kind).map((field) => {
    const vector = table.getChild(field) as Vector<DataType> | null;
    return [field, vector && numbersOf(vector)];
  });
  return Object.fromEntries(columns) as Series;
}
