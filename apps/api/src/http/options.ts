import { isDeepStrictEqual } from 'node:util';
import { parseOptions, RangecastError } from '@rangecast/errors';
import type { Context } from 'hono';
import * as z from 'zod';

type Raw = Record<string, unknown>;

/** Market data in a body. Its reader checks the rows. */
export const rowsSchema = z.union(
  [z.array(z.unknown()), z.record(z.string(), z.unknown())],
  'expected a list of rows or an object of columns',
);

const invalid = (message: string): RangecastError => new RangecastError('invalid_input', message);
const flagSchema = z.stringbool();

/** Reads query text as the type that its schema wants. Text that does not fit is left for the schema to refuse. */
function fromText(schema: z.core.$ZodType, text: string): unknown {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault)
    return fromText(schema.unwrap(), text);
  if (schema instanceof z.ZodPipe) return fromText(schema.out, text);
  if (schema instanceof z.ZodBoolean) return text === '' || (flagSchema.safeParse(text).data ?? text);
  if (text.trim() === '') return undefined;
  if (schema instanceof z.ZodArray)
    return text.split(',').map((item) => fromText(schema.element, item.trim()));
  const isNumeric =
    schema instanceof z.ZodNumber ||
    (schema instanceof z.ZodLiteral && typeof schema.def.values[0] === 'number');
  return isNumeric && Number.isFinite(Number(text)) ? Number(text) : text;
}

/** The body as JSON, whatever its Content-Type says: `curl -d` calls it a form. */
async function bodyOf(c: Context, rowsKey: string | undefined): Promise<Raw> {
  const text = await c.req.text();
  let body: unknown;
  try {
    body = JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw invalid(`The body is not valid JSON: ${(error as Error).message.replace(/\s+/g, ' ')}.`);
  }
  if (typeof body !== 'object' || body === null) throw invalid('The body must be a JSON object.');
  if (rowsKey && !(rowsKey in body)) return { [rowsKey]: body };
  if (Array.isArray(body)) throw invalid('The body must be a JSON object, not a list.');
  return body as Raw;
}

function unknownOption(name: string, known: string[]): RangecastError {
  if (name === 'file')
    return invalid(
      'A request cannot name a file on the server. Use `rangecast data import`, then name the symbol.',
    );
  const expected = known.length > 0 ? known.join(', ') : 'none';
  return invalid(`Unknown option ${JSON.stringify(name.slice(0, 60))}: expected ${expected}.`);
}

/** A request's options, from its query and, for a POST, its body. A misspelt one is refused, never ignored. */
export async function readOptions(c: Context, schema: z.ZodObject, rowsKey?: string): Promise<Raw> {
  const shape = schema.shape as Record<string, z.ZodType>;
  const raw = c.req.method === 'POST' ? await bodyOf(c, rowsKey) : {};
  const query = c.req.queries();
  const stranger = [...Object.keys(raw), ...Object.keys(query)].find((name) => !Object.hasOwn(shape, name));
  if (stranger !== undefined) throw unknownOption(stranger, Object.keys(shape));
  for (const [name, texts] of Object.entries(query)) {
    const value = fromText(shape[name], texts.join());
    if (value === undefined) continue;
    if (name in raw && !isDeepStrictEqual(raw[name], value))
      throw invalid(`The query and the body give different values of ${name}. Give it once.`);
    raw[name] = value;
  }
  return parseOptions(schema, raw);
}
