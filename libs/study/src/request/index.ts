import { CLASSIFIER_KINDS } from '@rangecast/classifiers/params';
import { type SourceOptions, sourceOptionsSchema } from '@rangecast/market-data/options';
import { symbolSchema } from '@rangecast/notation';
import { versionSchema } from '@rangecast/registry';
import * as z from 'zod';

export const PROTOCOLS = ['forward', 'thesis'] as const;
export type Protocol = (typeof PROTOCOLS)[number];

const seconds = z.number('expected a number of seconds').min(0.1).max(86_400).multipleOf(0.001);

/** One value or several, as a list without repeats. */
const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z.preprocess(
    (value: z.input<Item> | z.input<Item>[]) => (Array.isArray(value) ? [...new Set(value)] : [value]),
    z.array(item).min(1).max(12),
  );

const tickSourceSchema = sourceOptionsSchema.omit({ interval: true, duplicates: true });

export const studyRequestSchema = z.strictObject({
  symbol: symbolSchema.optional().describe('Whose stored ticks to study or, with a file, whose they are'),
  ...tickSourceSchema.shape,
  bar: oneOrMore(seconds).optional().describe('Bar lengths in seconds; by default 60, 30, 15 and 5'),
  ahead: oneOrMore(seconds).optional().describe('Horizons in seconds; by default 1, 2 and 5 bars'),
  model: oneOrMore(z.enum(CLASSIFIER_KINDS)).optional().describe('By default all four'),
  protocol: oneOrMore(z.enum(PROTOCOLS)).default(['forward']).describe('How rows are split and cleaned'),
  features: z.literal([20, 11]).default(20).describe('20 keeps bid and ask apart; 11 averages them'),
  components: z
    .int()
    .min(1)
    .max(20)
    .optional()
    .describe("Principal components to keep, in place of the thesis's rule"),
  params: z
    .record(z.string(), z.unknown(), 'expected a JSON object such as {"C":10,"gamma":10}')
    .optional()
    .describe("One model's parameters under scikit-learn's names, in place of the search"),
  search: z.enum(['halving', 'full']).default('halving').describe('`full` tries every cell on every row'),
  svm_rows: z.int().min(500).max(1_000_000).default(30_000).describe('The most rows that an SVM trains on'),
  closure: seconds.default(900).describe('A silence of more seconds than this is a market closure'),
  pip: z.number().positive().optional().describe("The size of a pip; by default from the prices' decimals"),
  seed: z.int().min(0).max(0x7fffffff).default(0).describe('Seeds the undersampling and the random split'),
  save: z.boolean().default(false).describe("Save each setting's winner under the symbol"),
});

export type StudyRequestInput = z.input<typeof studyRequestSchema>;
export type StudyRequest = z.output<typeof studyRequestSchema>;

export const classifyRequestSchema = z.strictObject({
  symbol: symbolSchema,
  ...tickSourceSchema.shape,
  bar: seconds.optional().describe('Use only the classifiers of this bar length, in seconds'),
  ahead: seconds.optional().describe('Use only the classifiers of this horizon, in seconds'),
  last: z.int().min(1).max(100_000).default(1).describe('How many of the newest bars to classify'),
  runtime: z.enum(['wasm', 'onnx', 'tfjs']).default('wasm').describe('Runs that export of the classifier'),
  model_version: versionSchema.optional().describe('A version other than the live one'),
});

export type ClassifyRequestInput = z.input<typeof classifyRequestSchema>;
export type ClassifyRequest = z.output<typeof classifyRequestSchema>;

/** The part of a request that says which ticks to read. */
export function tickSourceOf(request: StudyRequest | ClassifyRequest): SourceOptions & { symbol?: string } {
  return { symbol: request.symbol, ...tickSourceSchema.parse(request) };
}
