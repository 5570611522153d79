import { RangecastError } from '@rangecast/errors';
import { type Kernel, withKernel } from '@rangecast/kernels';
import type { BoostExports } from '@rangecast/kernels/boost';
import type { BinnedMatrix } from './binning.ts';
import { Booster } from './booster.ts';
import { type Dataset, loadDataset } from './dataset.ts';
import { meanLoss } from './loss.ts';
import type { Features, Numbers } from './matrix.ts';
import type { Model } from './model.ts';
import type { Params } from './params/index.ts';
import { refuseInput, resolveSettings, type Settings } from './settings.ts';
import { countOutputs, readBaseMargin, readLabels, readWeights, type Target } from './target.ts';

export interface Round {
  /** Counted from 0. */
  round: number;
  /** Present with a validation set: rmse, mae, quantile, logloss or mlogloss, by the objective. */
  validation_loss?: number;
}

/** `PerModel` is one array for `train`, and a list of them, one for each set of labels, for `trainEach`. */
export interface TrainOptions<PerModel = Numbers> {
  weights?: Numbers;
  /** Each row's starting margin, in place of the base score. The model then predicts only what it adds. */
  base_margin?: PerModel;
  validation?: { data: Features; labels: PerModel; weights?: Numbers; base_margin?: PerModel };
  /** Called after each round with the share done, from 0 to 1. Throwing from it stops the training. */
  onProgress?: (fraction: number, round: Round) => void;
  /** Checked before each round. Training is synchronous, so only `onProgress` can abort it midway. */
  signal?: AbortSignal;
}

function checkOptions(
  models: number,
  settings: Settings,
  { base_margin, validation }: TrainOptions<Numbers[]>,
): void {
  if (settings.early_stopping_rounds !== undefined && !validation)
    refuseInput('early_stopping_rounds needs a validation set. Pass the validation option.');
  if (validation && !validation.base_margin !== !base_margin)
    refuseInput(
      'Only one of the training and validation sets has a base_margin. Give it for both or for neither.',
    );
  for (const list of [base_margin, validation?.labels, validation?.base_margin])
    if (list && list.length !== models)
      refuseInput(
        `Expected base margins and validation labels for each of ${models} models, but found ${list.length}.`,
      );
}

function readTargets(
  { trainingRows, validationRows }: Dataset,
  settings: Settings,
  labelSets: Numbers[],
  { weights, base_margin, validation }: TrainOptions<Numbers[]>,
): { outputs: number; training: Target; validation?: Target }[] {
  const trainingWeights = readWeights(weights, 'the weights', trainingRows);
  const validationWeights = readWeights(validation?.weights, 'the validation weights', validationRows);
  return labelSets.map((given, index) => {
    const labels = readLabels(given, 'the labels', trainingRows, settings);
    const outputs = countOutputs(labels, settings);
    const baseMargin = readBaseMargin(base_margin?.[index], 'base_margin', trainingRows * outputs);
    return {
      outputs,
      training: { labels, weights: trainingWeights, baseMargin },
      validation: validation && {
        labels: readLabels(validation.labels[index], 'the validation labels', validationRows, {
          ...settings,
          num_class: outputs,
        }),
        weights: validationWeights,
        baseMargin: readBaseMargin(
          validation.base_margin?.[index],
          'the validation base_margin',
          validationRows * outputs,
        ),
      },
    };
  });
}

function runRounds(
  booster: Booster,
  settings: Settings,
  validation: Target | undefined,
  { onProgress, signal }: TrainOptions<unknown>,
): Model {
  const { n_estimators, early_stopping_rounds } = settings;
  let best = { best_iteration: 0, best_score: Infinity };
  for (let round = 0, isDone = false; !isDone; round++) {
    if (signal?.aborted)
      throw new RangecastError('cancelled', 'Training was cancelled.', { cause: signal.reason });
    booster.boost();
    const loss = validation && meanLoss(settings, validation, booster.validationMargins());
    if (loss !== undefined && loss < best.best_score) best = { best_iteration: round, best_score: loss };
    isDone = round + 1 >= n_estimators || round - best.best_iteration >= (early_stopping_rounds ?? Infinity);
    onProgress?.(isDone ? 1 : (round + 1) / n_estimators, { round, validation_loss: loss });
  }
  // Later rounds are dropped, since XGBoost and ONNX would use every tree in a file.
  return early_stopping_rounds === undefined
    ? booster.toModel(n_estimators)
    : { ...booster.toModel(best.best_iteration + 1), ...best };
}

/** Fits a model to each set of labels on the same rows. Each equals what `train` would give. */
export function trainEach(
  data: Features | BinnedMatrix,
  labelSets: Numbers[],
  params: Params = {},
  options: TrainOptions<Numbers[]> = {},
): Model[] {
  const settings = resolveSettings(params);
  checkOptions(labelSets.length, settings, options);
  return withKernel('boost', (kernel: Kernel<BoostExports>) => {
    const dataset = loadDataset(kernel, data, settings.max_bin, options.validation?.data);
    const mark = kernel.exports.arenaTop();
    return readTargets(dataset, settings, labelSets, options).map(
      ({ outputs, training, validation }, index) => {
        kernel.exports.rewindArena(mark);
        const booster = new Booster(kernel, dataset, settings, outputs, training, validation);
        return runRounds(booster, settings, validation, {
          signal: options.signal,
          onProgress: (fraction, round) => options.onProgress?.((index + fraction) / labelSets.length, round),
        });
      },
    );
  });
}

/** Fits gradient-boosted trees. `params` must satisfy `paramsSchema`, which this does not load. */
export function train(
  data: Features | BinnedMatrix,
  labels: Numbers,
  params: Params = {},
  options: TrainOptions = {},
): Model {
  const { base_margin, validation } = options;
  return trainEach(data, [labels], params, {
    ...options,
    base_margin: base_margin && [base_margin],
    validation: validation && {
      ...validation,
      labels: [validation.labels],
      base_margin: validation.base_margin && [validation.base_margin],
    },
  })[0];
}
