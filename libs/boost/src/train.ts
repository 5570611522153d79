import { type Kernel, withKernel } from '@rangecast/kernels';
import type { BoostExports } from '@rangecast/kernels/boost';
import type { BinnedMatrix } from './binning.ts';
import { Booster, prepareKernel } from './booster.ts';
import { type Dataset, loadDataset } from './dataset.ts';
import type { Features, Numbers } from './matrix.ts';
import type { Model } from './model.ts';
import type { Params } from './params/index.ts';
import { Fit, progressReporter, runRounds, type Watch } from './rounds.ts';
import { refuseInput, resolveSettings, type Settings } from './settings.ts';
import { countOutputs, readBaseMargin, readLabels, readWeights, type Target } from './target.ts';

/** `PerModel` is one array for `train`, and a list of them, one for each set of labels, for `trainEach`. */
export interface TrainOptions<PerModel = Numbers> extends Watch {
  weights?: Numbers;
  /** Each row's starting margin, in place of the base score. The model then predicts only what it adds. */
  base_margin?: PerModel;
  validation?: { data: Features; labels: PerModel; weights?: Numbers; base_margin?: PerModel };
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
    const targets = readTargets(dataset, settings, labelSets, options);
    prepareKernel(kernel, settings);
    const report = progressReporter(targets.length, settings, options);
    const mark = kernel.exports.arenaTop();
    // Two models of one output each can share their root histograms.
    const together = settings.objective === 'multi:softprob' ? 1 : 2;
    const models: Model[] = [];
    while (models.length < targets.length) {
      kernel.exports.rewindArena(mark);
      const fits = targets
        .slice(models.length, models.length + together)
        .map(({ outputs, training, validation }, index) => {
          const booster = new Booster(kernel, dataset, settings, outputs, training, validation);
          return new Fit(models.length + index, booster, settings, validation);
        });
      runRounds(fits, report, options.signal);
      models.push(...fits.map((fit) => fit.toModel()));
    }
    return models;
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
