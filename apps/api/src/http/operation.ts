import { parseOptions } from '@rangecast/errors';
import { symbolSchema } from '@rangecast/notation';
import type { Context, MiddlewareHandler } from 'hono';
import * as z from 'zod';
import type { Access } from './access.ts';
import { readOptions } from './options.ts';

/** What a route takes and gives. It serves for access, for validation, for the typed client and for OpenAPI. */
export interface Operation<
  Params extends z.ZodObject = z.ZodObject,
  Options extends z.ZodObject = z.ZodObject,
> {
  tag: 'Training' | 'Forecasts' | 'Analyses' | 'Runs' | 'Models' | 'Service';
  summary: string;
  description?: string;
  access: Access;
  params?: Params;
  options?: Options;
  /** A body without this key is taken as its value, so that rows can be posted bare. */
  rowsKey?: string;
  /** By status: the schema of a JSON reply, or a media type. */
  replies: Record<number, z.ZodType | string>;
}

export interface AppEnv {
  Variables: {
    /** Applies the token, the rate limit and the body limit. Gives the refusal, if there is one. */
    admit: (c: Context<AppEnv, string>, access: Access) => Promise<Response | undefined>;
  };
}

type Checked<
  Params extends z.ZodObject,
  Options extends z.ZodObject,
  Place extends 'query' | 'json',
> = MiddlewareHandler<
  AppEnv,
  string,
  {
    in: Partial<
      Record<Place, Place extends 'json' ? z.input<Options> : { [Name in keyof z.input<Options>]?: string }>
    >;
    out: { param: z.output<Params> } & Record<Place, z.output<Options>>;
  }
>;

const NOTHING = z.object({});

export const symbolParam = z.object({ symbol: symbolSchema.describe('Such as BTCUSDT, or DEMO') });

/** The operation that a route's middleware was made from. */
export const operations = new WeakMap<object, Operation>();

function checking(operation: Operation, place: 'query' | 'json'): MiddlewareHandler<AppEnv> {
  const { access, params = NOTHING, options = NOTHING, rowsKey } = operation;
  const middleware: MiddlewareHandler<AppEnv> = async (c, next) => {
    const refusal = await c.get('admit')(c, access);
    if (refusal) return refusal;
    c.req.addValidatedData('param', parseOptions(params, c.req.param()));
    c.req.addValidatedData(place, await readOptions(c, options, rowsKey));
    return next();
  };
  operations.set(middleware, operation);
  return middleware;
}

/** Guards a GET. Its handler finds the options under `c.req.valid('query')`. */
export function getting<Params extends z.ZodObject, Options extends z.ZodObject>(
  operation: Operation<Params, Options>,
): Checked<Params, Options, 'query'> {
  return checking(operation, 'query');
}

/** Guards a POST. Its handler finds the options, from the query and the body, under `c.req.valid('json')`. */
export function posting<Params extends z.ZodObject, Options extends z.ZodObject>(
  operation: Operation<Params, Options>,
): Checked<Params, Options, 'json'> {
  return checking(operation, 'json');
}
