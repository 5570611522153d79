import { TimeForm } from '@rangecast/kernels/csv';
import { parquetMetadata, parquetRead, parquetSchema, type SchemaElement } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { DAY_MS } from '../../calendar.ts';
import type { Time } from '../cells/times.ts';
import { checkBytes, checkRows, LIMITS } from '../limits.ts';
import { type Table, tableOfColumns } from '../table.ts';

/** Times as ms, since a Date for each row would cost more than the rest of the work. */
const parsers = {
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (count: bigint): number => Number(count / 1000n),
  timestampFromNanoseconds: (count: bigint): number => Number(count / 1_000_000n),
  dateFromDays: (days: number): number => days * DAY_MS,
};

function timeFormOf({ logical_type, converted_type }: SchemaElement): Time['form'] | undefined {
  if (logical_type?.type === 'TIMESTAMP')
    return logical_type.isAdjustedToUTC ? TimeForm.instant : TimeForm.clock;
  return converted_type === 'DATE' ? TimeForm.clock : undefined;
}

/** A reader for each row group, so that only one is unpacked at a time. */
export function parquetGroups(bytes: Buffer, name: string): (() => Promise<Table>)[] {
  const file = bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length) as ArrayBuffer;
  const metadata = parquetMetadata(file);
  checkRows(name, Number(metadata.num_rows));
  const fields = parquetSchema(metadata)
    .children.filter(({ children }) => children.length === 0)
    .map(({ element }) => element);
  const names = fields.map((field) => field.name);
  let next = 0;
  return metadata.row_groups.map((group) => {
    checkBytes(name, Number(group.total_byte_size), LIMITS.wholeBytes);
    const [rowStart, rowEnd] = [next, (next += Number(group.num_rows))];
    return async () => {
      const columns = names.map((): Float64Array | unknown[] => new Float64Array(rowEnd - rowStart));
      await parquetRead({
        ...{ file, metadata, compressors, parsers, rowStart, rowEnd, columns: names },
        onChunk({ columnName, columnData, rowStart: first }) {
          const index = names.indexOf(columnName);
          for (let row = 0; row < columnData.length; row++) {
            const cell = (columnData[row] ?? NaN) as unknown;
            const isNumber = typeof cell === 'number' || typeof cell === 'bigint';
            if (!isNumber && !Array.isArray(columns[index])) columns[index] = Array.from(columns[index]);
            columns[index][first - rowStart + row] = isNumber ? Number(cell) : cell;
          }
        },
      });
      return { ...tableOfColumns(names, columns), timeForm: (column) => timeFormOf(fields[column]) };
    };
  });
}
