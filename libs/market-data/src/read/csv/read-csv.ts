import { DateOrderSearch } from '../cells/date-order.ts';
import type { DateOrder } from '../cells/times.ts';
import { CHUNK_BYTES, headOf, type Input } from '../inputs.ts';
import { LIMITS } from '../limits.ts';
import type { Batch, Reading } from '../reading.ts';
import { RowParser } from '../row-parser.ts';
import { ChunkReader } from './chunk-reader.ts';
import { type Dialect, sniff } from './sniff.ts';

const SNIFFED_BYTES = 2 * LIMITS.lineBytes;

async function* chunksFrom(input: Input, start: number): AsyncGenerator<Buffer> {
  for await (const chunk of input.open(CHUNK_BYTES)) {
    if (start < chunk.length) yield chunk.subarray(Math.max(0, start));
    start -= chunk.length;
  }
}

async function findDateOrder(input: Input, { sample, layout, start }: Dialect): Promise<DateOrder> {
  const search = new DateOrderSearch();
  search.read(sample.map((cells) => cells[layout.time]).join('\n'));
  if (search.isOpen)
    for await (const chunk of chunksFrom(input, start)) {
      search.read(chunk.toString('latin1'));
      if (search.found) break;
    }
  return search.conclude(input.name);
}

export async function* readCsv(input: Input, reading: Reading): AsyncGenerator<Batch, void> {
  const head = await headOf(input, SNIFFED_BYTES);
  const text =
    head.length < SNIFFED_BYTES ? Buffer.concat([head, Buffer.from('\n')]) : head.subarray(0, SNIFFED_BYTES);
  const dialect = sniff(text, input.name, reading.options);
  const order = reading.options.date_order ?? (await findDateOrder(input, dialect));
  const parser = new RowParser(dialect.layout, { order, mark: dialect.mark }, reading);
  const reader = new ChunkReader(dialect, parser, reading, reading.begin(input.name, 'line') + dialect.line);
  let chunksAhead = (input.size ?? 0) / CHUNK_BYTES;
  for await (const chunk of chunksFrom(input, dialect.start))
    for (const batch of reader.append(chunk)) {
      // The first chunk shows how long the lines are.
      yield { ...batch, expectedRows: Math.ceil(1.05 * chunksAhead * batch.rows.time.length) };
      chunksAhead = 0;
    }
  yield reader.end();
  reader.release();
}
