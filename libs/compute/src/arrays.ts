export type TypedArray = Exclude<NodeJS.TypedArray, BigInt64Array | BigUint64Array>;

/** Copies a task's input or output, with each typed array in it replaced. */
export function mapArrays(value: unknown, replace: (array: TypedArray) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (ArrayBuffer.isView(value)) return replace(value as TypedArray);
  if (Array.isArray(value)) return value.map((item) => mapArrays(item, replace));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapArrays(item, replace)]));
}
