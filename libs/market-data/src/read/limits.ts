import { RangecastError } from '@rangecast/errors';

const MB = 2 ** 20;

export const LIMITS = {
  lineBytes: 64 * 1024,
  /** Of the rows held in memory at once. */
  rows: 50_000_000,
  unpackedBytes: 16_384 * MB,
  /** Market data packs to a fifth or a twentieth. A file may unpack to this multiple, plus `freeBytes`. */
  packingRatio: 200,
  freeBytes: 32 * MB,
  nestedArchives: 3,
  /** Zip, Arrow and Parquet files are read whole. */
  wholeBytes: 2000 * MB,
  jsonBytes: 500 * MB,
};

/** How much `packedBytes` may unpack to. */
export const allowanceFor = (packedBytes: number): number =>
  Math.min(LIMITS.unpackedBytes, LIMITS.freeBytes + LIMITS.packingRatio * packedBytes);

export function overLimit(found: string, limit: string, advice: string): RangecastError {
  return new RangecastError('limit_exceeded', `${found}, over the limit of ${limit}. ${advice}`);
}

const inMegabytes = (bytes: number): string => `${Math.round(bytes / MB).toLocaleString('en-US')} MB`;

export function checkBytes(name: string, bytes: number, limit: number): void {
  if (bytes > limit)
    throw overLimit(
      `${name} is too large when unpacked`,
      inMegabytes(limit),
      'Split it into smaller files, or unpack it yourself if it is compressed.',
    );
}

export function checkRows(name: string, rows: number): void {
  if (rows > LIMITS.rows)
    throw overLimit(
      `${name} has at least ${rows.toLocaleString('en-US')} rows`,
      LIMITS.rows.toLocaleString('en-US'),
      'Use a shorter period at a time.',
    );
}

export function lineTooLong(where: string): RangecastError {
  return overLimit(
    `${where} is too long`,
    `${LIMITS.lineBytes / 1024} KB`,
    'Check that the file is CSV, and that its quotes are closed.',
  );
}
