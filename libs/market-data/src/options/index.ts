import { instantSchema, intervalSchema } from '@rangecast/notation';
import * as z from 'zod';
import { isTimeZone } from '../read/cells/time-zone.ts';

/** Where data comes from, and what settles a file that could be read two ways. */
export const sourceOptionsSchema = z.object({
  file: z.array(z.string().min(1)).optional().describe('Files or folders to read in place of the store'),
  from: instantSchema.optional().describe('Use data from this time on'),
  to: instantSchema.optional().describe('Use data that had ended by this time'),
  interval: intervalSchema.optional().describe('Candle length; finer candles are resampled to it'),
  timezone: z
    .string()
    .refine(isTimeZone, 'expected a zone such as Europe/Athens, UTC+2, EST or America/New_York+7')
    .optional()
    .describe('The zone of times that carry no offset'),
  date_order: z.enum(['dmy', 'mdy']).optional().describe('Whether 01/02/2025 has the day or the month first'),
  decimal: z.enum(['point', 'comma']).optional().describe('The decimal mark of numbers such as 1,234'),
  duplicates: z
    .enum(['first', 'last'])
    .optional()
    .describe('Which to keep of two different candles with one time'),
  price_scale: z.coerce
    .number()
    .positive()
    .optional()
    .describe('What the whole-number prices of a .bi5 file are divided by'),
  skip_invalid: z.boolean().optional().describe('Leave out unreadable and impossible rows, and count them'),
});

export type SourceOptions = z.output<typeof sourceOptionsSchema>;

/** An address that is left out means the real service. */
export interface Endpoints {
  binance_url?: string;
  archive_url?: string;
  dukascopy_url?: string;
}
