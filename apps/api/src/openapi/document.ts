import { readFileSync } from 'node:fs';
import { STATUS_CODES } from 'node:http';
import { OpenApiGeneratorV31, OpenAPIRegistry, type ResponseConfig } from '@asteasolutions/zod-to-openapi';
import { distFolder } from '@rangecast/kernels';
import type { RouterRoute } from 'hono/types';
import * as z from 'zod';
import { operations } from '../http/operation.ts';
import { failureSchema } from './failure.ts';

export type OpenApiDocument = ReturnType<OpenApiGeneratorV31['generateDocument']>;

const DESCRIPTION =
  'Trains and serves forecasts of how far a price will rise and fall. Every option of a POST can go in its query or in a JSON body. Requests that change state need the bearer token, and so do reads on any address but loopback. Times are ISO 8601 in UTC.';

function responseOf(description: string, reply: z.ZodType | string): ResponseConfig {
  return {
    description,
    content: typeof reply === 'string' ? { [reply]: {} } : { 'application/json': { schema: reply } },
  };
}

/** Describes the routes by the same schemas that check their requests. */
export function openApiDocument(routes: RouterRoute[]): OpenApiDocument {
  const registry = new OpenAPIRegistry();
  registry.registerComponent('securitySchemes', 'token', { type: 'http', scheme: 'bearer' });
  for (const { method, path, handler } of routes) {
    const operation = operations.get(handler);
    if (!operation) continue;
    const { tag, summary, description, access, params, options, replies } = operation;
    const content = options && { 'application/json': { schema: options } };
    registry.registerPath({
      method: method === 'GET' ? 'get' : 'post',
      path: path.replace(/:(\w+)/g, '{$1}'),
      operationId: `${method}${path.replace('/api', '').replace(/\W+/g, '_')}`.toLowerCase(),
      tags: [tag],
      summary,
      description,
      security: { open: [], read: [{}, { token: [] }], admin: [{ token: [] }] }[access],
      request: { params, ...(method === 'GET' ? { query: options } : content && { body: { content } }) },
      responses: {
        ...Object.fromEntries(
          Object.entries(replies).map(([status, reply]) => [
            status,
            responseOf(STATUS_CODES[status]!, reply),
          ]),
        ),
        default: responseOf('A failure', z.looseObject({ error: failureSchema })),
      },
    });
  }
  const { version } = JSON.parse(readFileSync(new URL('../package.json', distFolder), 'utf8')) as {
    version: string;
  };
  return new OpenApiGeneratorV31(registry.definitions).generateDocument({
    openapi: '3.1.0',
    info: { title: 'rangecast', version, description: DESCRIPTION },
  });
}
