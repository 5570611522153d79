import * as z from 'zod';

/** The simulated market. No other symbol ever gets simulated data. */
export const DEMO_SYMBOL = 'DEMO';

/** A symbol names a folder, so it holds no separator and neither starts nor ends with a dot. */
export const symbolSchema = z
  .string()
  .regex(
    /^[\p{L}\p{N}](?:[\p{L}\p{N}._-]{0,38}[\p{L}\p{N}])?$/u,
    'expected up to 40 letters and digits, such as BTCUSDT, with . _ or - only between them',
  )
  .toUpperCase();
