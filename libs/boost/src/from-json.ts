import { type Kernel, withKernel } from '@rangecast/kernels';
import type { SerialiseExports } from '@rangecast/kernels/serialise';
import { type Model, type Objective, OBJECTIVES, shiftOutputs } from './model.ts';
import {
  numbersOf,
  readTrees,
  refuseDamaged,
  refuseUnsupported,
  type Span,
  type StoredTree,
} from './stored-trees.ts';

/** The parts of XGBoost's `learner` that are read. Nothing in it is trusted to be there. */
interface Learner {
  attributes?: { best_iteration?: string; best_score?: string };
  feature_names?: unknown[];
  learner_model_param?: {
    base_score?: string;
    num_class?: string;
    num_feature?: string;
    num_target?: string;
  };
  objective?: { name?: string; quantile_loss_param?: { quantile_alpha?: string } };
  gradient_booster?: {
    name?: string;
    weight_drop?: Span;
    model?: { trees?: StoredTree[]; tree_info?: Span; weight_drop?: Span };
  };
}

const NEWEST_MAJOR_VERSION = 3;

/** Parameters are strings, such as "5E-1" or "[5E-1,5E-1]". */
function parseNumbers(text: unknown): number[] {
  return String(text)
    .replace(/[[\]()]/g, '')
    .split(',')
    .map((part) => (part.trim() ? Number(part) : NaN));
}

function readShape(learner: Learner): Omit<Model, 'trees' | 'base_score'> {
  const { learner_model_param: sizes, objective, attributes, feature_names: names } = learner;
  const name = objective?.name as Objective;
  if (!OBJECTIVES.includes(name)) refuseUnsupported(`the objective ${JSON.stringify(name)}`);
  if (Number(sizes?.num_target) > 1) refuseUnsupported('several targets');
  const num_feature = Number(sizes?.num_feature);
  const outputs = name === 'multi:softprob' ? Number(sizes?.num_class) : 1;
  if (![num_feature, outputs].every((size) => Number.isInteger(size) && size > 0))
    refuseDamaged('num_feature or num_class is not a positive whole number');
  const hasNames = Array.isArray(names) && names.length > 0;
  if (hasNames && (names.length !== num_feature || names.some((each) => typeof each !== 'string')))
    refuseDamaged(`feature_names is not a list of ${num_feature} names`);
  return {
    objective: name,
    ...(name === 'reg:quantileerror' && {
      quantile_alpha: parseNumbers(objective?.quantile_loss_param?.quantile_alpha)[0],
    }),
    outputs,
    num_feature,
    ...(hasNames && { feature_names: names as string[] }),
    ...(attributes?.best_iteration !== undefined && {
      best_iteration: Number(attributes.best_iteration),
      best_score: Number(attributes.best_score),
    }),
  };
}

function readLearner(learner: Learner, numbers: Float64Array): Model {
  const booster = learner.gradient_booster;
  if (!booster || !learner.objective) refuseDamaged('it has no gradient_booster or no objective');
  if (booster.name !== 'gbtree') refuseUnsupported(`the booster ${JSON.stringify(booster.name)}`);
  if (numbersOf(booster.weight_drop ?? booster.model?.weight_drop, numbers).some((weight) => weight !== 1))
    refuseUnsupported('trees weighted by dropout');
  const shape = readShape(learner);
  const stored = booster.model?.trees;
  const treeOutputs = numbersOf(booster.model?.tree_info, numbers);
  if (!Array.isArray(stored) || stored.length !== treeOutputs.length)
    refuseDamaged('its trees do not match tree_info');
  const trees = readTrees(stored, numbers, shape.num_feature);
  if (
    stored.length % shape.outputs !== 0 ||
    treeOutputs.some((output, tree) => output !== tree % shape.outputs)
  )
    refuseUnsupported('other than one tree a class in each round');

  const scores = parseNumbers(learner.learner_model_param?.base_score).map(Math.fround);
  const isProbability = shape.objective !== 'binary:logistic' || (scores[0] > 0 && scores[0] < 1);
  if (!scores.every(Number.isFinite) || !isProbability || ![1, shape.outputs].includes(scores.length))
    refuseDamaged('its base_score is not valid');
  if (scores.length === 1) return { ...shape, base_score: scores[0], trees };
  if (stored.length === 0) refuseUnsupported('several base scores and no trees');
  shiftOutputs(trees, scores);
  return { ...shape, base_score: 0, trees };
}

function parseOutline(text: string): { learner?: Learner; version?: Span } | null {
  try {
    return JSON.parse(text) as { learner?: Learner };
  } catch {
    return refuseDamaged(
      'it is cut short or is not JSON (XGBoost writes JSON only to a name that ends in .json)',
    );
  }
}

/** Reads XGBoost's native JSON. A model with parts that rangecast lacks is refused, never approximated. */
export function fromJson(json: Uint8Array | string): Model {
  const bytes = typeof json === 'string' ? Buffer.from(json) : json;
  if (!ArrayBuffer.isView(bytes)) refuseDamaged('expected its text or its bytes');
  const length = bytes.byteLength;
  return withKernel('serialise', (kernel: Kernel<SerialiseExports>) => {
    const text = kernel.allocate(length + 1);
    kernel
      .view(Uint8Array, text, length + 1)
      .fill(0, length)
      .set(bytes);
    // A number takes two bytes or more. A model's outline is far shorter than twice its text.
    const capacity = (length >> 1) + 1;
    const numbers = kernel.allocate(capacity * 8);
    const room = 2 * length + 64;
    const outline = kernel.allocate(room);
    const outlineLength = kernel.exports.liftNumbers(text, length, numbers, outline, room);
    const file = parseOutline(
      new TextDecoder().decode(kernel.view(Uint8Array, outline, Math.max(0, outlineLength))),
    );
    if (!file?.learner) refuseDamaged('it has no "learner", so it was not written by save_model');
    const lifted = kernel.view(Float64Array, numbers, capacity);
    const [major] = numbersOf(file.version, lifted);
    if (major > NEWEST_MAJOR_VERSION) refuseUnsupported(`the format of XGBoost ${major}`);
    return readLearner(file.learner, lifted);
  });
}
