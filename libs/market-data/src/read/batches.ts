import { readCsv } from './csv/read-csv.ts';
import { decodeBi5, describeBi5 } from './formats/dukascopy-hour.ts';
import { tableOfTicks, tableOfValue } from './formats/values.ts';
import { bytesOf, type Input } from './inputs.ts';
import { LIMITS } from './limits.ts';
import type { Batch, Reading } from './reading.ts';
import { readTable, type Table } from './table.ts';
import { type Content, decoding, unpack } from './unpack.ts';
import { validRows } from './validate.ts';

const JSON_START = /^(\xef\xbb\xbf)?\s*(\[\s*[[{\]]|\{\s*["}])/;

/** One document, or one on each line. */
function parseJson(bytes: Buffer): unknown {
  const text = new TextDecoder().decode(bytes).trim();
  const hasLines = /^.*[\]}][ \t]*\r?\n\s*[[{]/.test(text.slice(0, LIMITS.lineBytes));
  return JSON.parse(hasLines ? `[${text.replace(/(?<=[\]}])[ \t\r]*\n(?=\s*[[{])/g, ',')}]` : text);
}

/** The tables of any format but CSV, which has a reader of its own, or undefined. */
async function tablesOf(
  content: Content,
  reading: Reading,
  place: number,
): Promise<(() => Table | Promise<Table>)[] | undefined> {
  const { name, head, path } = content;
  if (/\.bi5$/i.test(path)) {
    const { symbol, hour, scale } = describeBi5(path, name, reading.options.price_scale);
    reading.claimSymbol(symbol, place);
    return [
      () =>
        decoding(name, '.bi5', async () =>
          tableOfTicks(await decodeBi5(await bytesOf(content), name, hour, scale)),
        ),
    ];
  }
  if (head.startsWith('PAR1')) {
    const { parquetGroups } = await import('./formats/parquet.ts');
    const groups = await decoding(name, 'Parquet', async () => parquetGroups(await bytesOf(content), name));
    return groups.map((group) => () => decoding(name, 'Parquet', group));
  }
  if (head.startsWith('ARROW1') || head.startsWith('\xff\xff\xff\xff')) {
    const { parseArrowFile } = await import('./formats/arrow-file.ts');
    return [() => decoding(name, 'Arrow', async () => parseArrowFile(await bytesOf(content), name))];
  }
  if (!JSON_START.test(head)) return undefined;
  return [
    async () =>
      tableOfValue(
        await decoding(name, 'JSON', async () => parseJson(await bytesOf(content, LIMITS.jsonBytes))),
        name,
      ),
  ];
}

async function* readContent(content: Content, reading: Reading): AsyncGenerator<Batch, void> {
  let place = reading.begin(content.name, 'row') + 1;
  const tables = await tablesOf(content, reading, place);
  if (!tables) return yield* readCsv(content, reading);
  for (const next of tables) {
    const table = await next();
    if (table.rowCount > 0) yield readTable(table, content.name, place, reading);
    place += table.rowCount;
  }
}

/** The valid rows of the files, in the order in which they are written. */
export async function* readBatches(files: Input[], reading: Reading): AsyncGenerator<Batch> {
  for (const file of files)
    for await (const content of unpack(file))
      for await (const batch of readContent(content, reading)) {
        reading.options.signal?.throwIfAborted();
        const valid = validRows(batch, reading);
        if (valid.rows.time.length > 0) yield valid;
      }
}
