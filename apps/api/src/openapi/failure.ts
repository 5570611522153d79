import type { ErrorCode, PlainError } from '@rangecast/errors';
import * as z from 'zod';
import { HTTP_STATUS } from '../http/errors.ts';

export const failureSchema = z
  .object({
    code: z.enum(Object.keys(HTTP_STATUS) as ErrorCode[]),
    message: z.string().describe('One line: what was found, what was expected and what to do'),
    details: z.record(z.string(), z.unknown()).optional(),
  })
  .meta({ id: 'Failure' }) satisfies z.ZodType<PlainError>;
