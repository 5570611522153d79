/** Numbers, with NaN for no value, or text. Numbers in the column named `time` are epoch ms. */
export type Column =
  Float64Array | Float32Array | Int32Array | Int8Array | Uint8Array | readonly number[] | readonly string[];

/** Columns of one length, in order. One that is null is left out. */
export type Columns = Record<string, Column | null>;

export const isText = (column: Column): column is readonly string[] => typeof column[0] === 'string';

export const presentColumns = (columns: Columns): [name: string, column: Column][] =>
  Object.entries(columns).filter((entry): entry is [string, Column] => entry[1] !== null);
