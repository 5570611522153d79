import { type Cell, details, heading, note, page, paragraph, type Section, table } from '@rangecast/charts';
import type { OpenApiDocument } from './document.ts';

/** The parts of JSON Schema and of an OpenAPI operation that the page shows. */
interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  format?: string;
  anyOf?: Schema[];
  items?: Schema;
  prefixItems?: Schema[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema;
  required?: string[];
}

type Content = Record<string, { schema?: Schema }>;

interface Described {
  tags: string[];
  summary: string;
  description?: string;
  security: object[];
  parameters?: { name: string; required: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content: Content }>;
}

/** By how many ways in an operation lists. */
const ACCESS = ['Needs no token.', 'Needs the token.', 'Needs the token unless reads are open.'];

function typeOf(schema: Schema): string {
  const { $ref, type = 'any', anyOf, items, prefixItems, additionalProperties, properties } = schema;
  if ($ref) return $ref.split('/').at(-1);
  if (schema.enum) return schema.enum.join(' | ');
  if (anyOf) return anyOf.map(typeOf).join(' | ');
  if (prefixItems) return `[${prefixItems.map(typeOf).join(', ')}]`;
  if (items) return `list of ${typeOf(items)}`;
  if (additionalProperties && !properties) return `map of ${typeOf(additionalProperties)}`;
  return schema.format === 'date-time' ? 'time' : [type].flat().join(' | ');
}

function meaningOf({ description, minimum, maximum, default: usual }: Schema): string {
  const isLimit = (bound?: number): boolean =>
    bound !== undefined && Math.abs(bound) < Number.MAX_SAFE_INTEGER;
  return [
    description,
    isLimit(minimum) && `At least ${minimum}`,
    isLimit(maximum) && `At most ${maximum}`,
    usual !== undefined && `Default ${JSON.stringify(usual)}`,
  ]
    .filter(Boolean)
    .join('. ');
}

function fieldRows({ properties = {}, required = [] }: Schema, prefix = ''): Cell[][] {
  return Object.entries(properties).flatMap(([name, field]) => [
    [
      { text: `${prefix}${name}${required.includes(name) ? '' : '?'}`, tone: 'strong' },
      typeOf(field),
      meaningOf(field),
    ],
    ...fieldRows(field.items ?? field, `${prefix}${name}${field.items ? '[]' : ''}.`),
  ]);
}

function fields(firstColumn: string, schema: Schema = {}): string {
  const rows = fieldRows(schema);
  return rows.length > 0 ? table({ columns: [firstColumn, 'Type', 'Meaning'], rows }) : '';
}

function operationPart(title: string, operation: Described): string {
  const { summary, description, security, parameters = [], requestBody, responses } = operation;
  const inUrl = {
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    required: parameters.filter(({ required }) => required).map(({ name }) => name),
  };
  const replies = Object.entries(responses).flatMap(([status, { content }]) =>
    Object.entries(content).flatMap(([type, { schema }]) => [
      paragraph(`${status === 'default' ? 'Any failure' : status}: ${schema?.$ref ? typeOf(schema) : type}`),
      fields('Field', schema),
    ]),
  );
  return details(`${title} — ${summary}`, [
    description ? paragraph(description) : '',
    note(ACCESS[security.length]),
    fields('Parameter', inUrl),
    fields('Option', requestBody?.content['application/json'].schema),
    ...replies,
  ]);
}

/** A page that loads nothing and runs no script, so it works offline. */
export function referencePage({ info, paths = {}, components }: OpenApiDocument): string {
  const byTag = new Map<string, Section>();
  for (const [path, methods] of Object.entries(paths))
    for (const [method, operation] of Object.entries(methods as Record<string, Described>)) {
      const [title] = operation.tags;
      if (!byTag.has(title)) byTag.set(title, { title, content: [] });
      byTag.get(title)!.content.push(operationPart(`${method.toUpperCase()} ${path}`, operation));
    }
  const types = Object.entries((components?.schemas ?? {}) as Record<string, Schema>)
    .sort(([one], [other]) => one.localeCompare(other))
    .flatMap(([name, schema]) => [heading(name), note(schema.description ?? ''), fields('Field', schema)]);
  return page({
    title: `rangecast API ${info.version}`,
    subtitle: `${info.description} A name that ends in ? is optional. The OpenAPI document is at /api/openapi.json.`,
    sections: [...byTag.values(), { title: 'Types', content: types }],
  });
}
