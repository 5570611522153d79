import type { z } from 'zod';
import { RangecastError } from './rangecast-error.ts';

/**
 * Validates `value`, or throws one line that names the first bad option, its value and the rule.
 * `subject` says where the value came from, such as a file's name.
 */
export function parseOptions<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject?: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const [{ path, message, input }] = result.error.issues;
  const isShort = ['number', 'string', 'boolean'].includes(typeof input);
  // An item of a list is known by its value.
  const name = (isShort && typeof path.at(-1) === 'number' ? path.slice(0, -1) : path).join('.') || 'input';
  const found = isShort ? ` ${JSON.stringify(input).slice(0, 60)}` : '';
  throw new RangecastError(
    'invalid_input',
    `Invalid ${name}${found}${subject ? ` in ${subject}` : ''}: ${message}`,
  );
}
