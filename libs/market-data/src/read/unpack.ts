import { pipeline, Readable, type Transform } from 'node:stream';
import { constants, crc32, createGunzip } from 'node:zlib';
import { RangecastError } from '@rangecast/errors';
import { bytesOf, CHUNK_BYTES, headOf, inNaturalOrder, type Input, isDataFile } from './inputs.ts';
import { allowanceFor, checkBytes, LIMITS, overLimit } from './limits.ts';
import { invalidData, quoted } from './reading.ts';

/** An input that is no container, with enough of its start to tell its format. */
export type Content = Input & { head: string };

const HEAD_BYTES = 1024;

/** Counts unpacked bytes against the allowance of the file on disk. `isPromise` only asks whether they would fit. */
type Meter = (bytes: number, isPromise?: boolean) => void;

function through(input: Input, chunkBytes: number, stage: Transform): AsyncIterable<Buffer> {
  const source = Readable.from(input.open(chunkBytes), { objectMode: false });
  // Failures reach the reader through the last stream.
  return pipeline(source, stage, () => {});
}

const isOurs = (thrown: unknown): boolean =>
  thrown instanceof RangecastError ||
  (thrown as Error).name === 'AbortError' ||
  'syscall' in (thrown as Error);

/** Runs a library's decoder, and blames the file for whatever it throws. */
export async function decoding<Result>(
  name: string,
  format: string,
  decode: () => Result,
): Promise<Awaited<Result>> {
  try {
    return await decode();
  } catch (thrown) {
    throw isOurs(thrown) ? thrown : damaged(name, format, thrown);
  }
}

function damaged(name: string, format: string, thrown: unknown): RangecastError {
  return invalidData(
    `${name} is a damaged or truncated ${format} file (${quoted((thrown as Error).message)}). Download or export it again.`,
  );
}

async function truncated(input: Input): Promise<RangecastError> {
  let line = 1;
  for await (const chunk of through(
    input,
    CHUNK_BYTES,
    createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }),
  ))
    for (let at = chunk.indexOf(10); at >= 0; at = chunk.indexOf(10, at + 1)) line++;
  return invalidData(
    `${input.name} is truncated: its gzip data ends in line ${line}. Download or copy it again.`,
  );
}

function gunzipped(input: Input, meter: Meter): Input {
  const open = async function* (chunkSize: number): AsyncGenerator<Buffer> {
    try {
      const gunzip = createGunzip({ chunkSize });
      let unpacked = 0;
      for await (const chunk of through(input, chunkSize, gunzip)) {
        meter(chunk.length);
        // Judged on the part read so far, a bomb is stopped at its start.
        checkBytes(input.name, (unpacked += chunk.length), allowanceFor(gunzip.bytesWritten));
        yield chunk;
      }
    } catch (thrown) {
      if (isOurs(thrown)) throw thrown;
      const isCut = (thrown as NodeJS.ErrnoException).code === 'Z_BUF_ERROR';
      throw isCut ? await truncated(input) : damaged(input.name, 'gzip', thrown);
    }
  };
  return { name: input.name, path: input.path.replace(/\.gz$/i, ''), open };
}

async function zipMembers(input: Input, meter: Meter): Promise<Input[]> {
  const { default: yauzl } = await import('yauzl');
  const zip = await yauzl.fromBufferPromise(await bytesOf(input));
  const entries = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  if (entries.some(({ fileName }) => fileName === '[Content_Types].xml' || fileName === 'mimetype'))
    throw invalidData(`${input.name} is a spreadsheet. Save it as CSV.`);
  const members = entries.filter(({ fileName }) => isDataFile(fileName));
  if (members.length === 0)
    throw invalidData(`${input.name} holds no CSV, JSON, Arrow, Parquet or .bi5 file.`);
  meter(
    members.reduce((sum, entry) => sum + entry.uncompressedSize, 0),
    true,
  );
  members.sort((one, other) => inNaturalOrder(one.fileName, other.fileName));
  return members.map((entry) => ({
    name: `${input.name}/${entry.fileName.replace(/\p{C}/gu, '?').slice(-100)}`,
    path: `${input.path.replace(/\.zip$/i, '')}/${entry.fileName}`,
    async *open() {
      try {
        let checksum = 0;
        for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
          meter(chunk.length);
          checksum = crc32(chunk, checksum);
          yield chunk;
        }
        if (checksum !== entry.crc32) throw new Error('wrong checksum');
      } catch (thrown) {
        throw isOurs(thrown) ? thrown : damaged(input.name, 'zip', thrown);
      }
    },
  }));
}

/** MetaTrader 5 and Excel's "Unicode text" write UTF-16. */
function fromUtf16(input: Input): Input {
  const open = async function* (chunkBytes: number): AsyncGenerator<Buffer> {
    const decoder = new TextDecoder('utf-16');
    for await (const chunk of input.open(chunkBytes))
      yield Buffer.from(decoder.decode(chunk, { stream: true }));
  };
  return { name: input.name, path: input.path, open };
}

async function* unwrap(input: Input, meter: Meter, depth: number): AsyncGenerator<Content> {
  if (depth > LIMITS.nestedArchives)
    throw overLimit(
      `${input.name} has archives within archives`,
      `${LIMITS.nestedArchives} levels`,
      'Unpack it.',
    );
  const head = (await headOf(input, HEAD_BYTES)).toString('latin1', 0, HEAD_BYTES);
  if (head.startsWith('\x1f\x8b')) yield* unwrap(gunzipped(input, meter), meter, depth + 1);
  else if (head.startsWith('\xff\xfe')) yield* unwrap(fromUtf16(input), meter, depth + 1);
  else if (!head.startsWith('PK\x03\x04') && !head.startsWith('PK\x05\x06')) yield { ...input, head };
  else
    for (const member of await decoding(input.name, 'zip', () => zipMembers(input, meter)))
      yield* unwrap(member, meter, depth + 1);
}

/** What a file holds under any gzip and zip, which are known by their first bytes and not by their names. */
export function unpack(file: Input): AsyncGenerator<Content> {
  const { name, size = 0 } = file;
  checkBytes(name, size, LIMITS.unpackedBytes);
  const allowance = allowanceFor(size);
  let unpacked = 0;
  const meter: Meter = (bytes, isPromise) => {
    checkBytes(name, unpacked + bytes, allowance);
    if (!isPromise) unpacked += bytes;
  };
  return unwrap(file, meter, 0);
}
