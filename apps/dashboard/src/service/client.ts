import type { AppType, ErrorBody } from '@rangecast/api';
import { hc, type InferResponseType } from 'hono/client';
import { fetchWithToken } from './token.ts';

export const { api } = hc<AppType>(new URL('.', location.href).href, { fetch: fetchWithToken });

export type Reply<Call> = InferResponseType<Call>;
export type Forecast = Reply<(typeof api.predict)[':symbol']['$get']>;
export type Prediction = Forecast['predictions'][string];
export type PastForecast = Reply<(typeof api.forecasts)[':symbol']['$get']>['forecasts'][number];
export type Slot = Reply<(typeof api.models)[':symbol']['$get']>['slots'][number];
export type Run = Reply<typeof api.runs.$get>['runs'][number];

/** The API's error, or `offline` where it gave none. */
export interface Failure {
  code: ErrorBody['error']['code'] | 'offline';
  message: string;
}

export const OFFLINE: Failure = { code: 'offline', message: 'The server cannot be reached.' };

export const failureOf = (thrown: unknown): Failure =>
  ((thrown as Error).cause as Failure | undefined) ?? OFFLINE;

/** The typed client puts parameters in the path as they are. */
export const symbolParam = (symbol: string): { symbol: string } => ({ symbol: encodeURIComponent(symbol) });

interface Answer<Body> {
  ok: boolean;
  json(): Promise<Body>;
}

/** The response, if it is a success. Otherwise it throws what `failureOf` reads. */
export async function succeeded<Given extends Answer<unknown>>(request: Promise<Given>): Promise<Given> {
  const response = await request;
  if (response.ok) return response;
  const { error } = (await response.json()) as ErrorBody;
  throw new Error(error.message, { cause: error });
}

export const bodyOf = async <Body>(request: Promise<Answer<Body>>): Promise<Body> =>
  (await succeeded(request)).json();

/** A plain link could not carry the token. */
export function saveFile(name: string, contents: Blob): void {
  const link = Object.assign(document.createElement('a'), {
    download: name,
    href: URL.createObjectURL(contents),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
