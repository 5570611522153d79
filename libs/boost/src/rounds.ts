import { RangecastError } from '@rangecast/errors';
import type { Booster } from './booster.ts';
import { meanLoss } from './loss.ts';
import type { Model } from './model.ts';
import type { Settings } from './settings.ts';
import type { Target } from './target.ts';

export interface Round {
  /** The position of the model's labels in `trainEach`. Like `round`, it counts from 0. */
  model: number;
  round: number;
  /** Present with a validation set: rmse, mae, quantile, logloss or mlogloss, by the objective. */
  validation_loss?: number;
}

export interface Watch {
  /** Called after each round with the share done, from 0 to 1. Throwing from it stops the training. */
  onProgress?: (fraction: number, round: Round) => void;
  /** Checked before each round. Training is synchronous, so only `onProgress` can abort it midway. */
  signal?: AbortSignal;
}

type Report = (round: Round, isLast: boolean) => void;

/** A booster, and the decision of when to stop it. */
export class Fit {
  isDone = false;
  private rounds = 0;
  private best = { best_iteration: 0, best_score: Infinity };

  constructor(
    private readonly position: number,
    readonly booster: Booster,
    private readonly settings: Settings,
    private readonly validation?: Target,
  ) {}

  /** Scores the round that the booster has just added. */
  endRound(): Round {
    const { settings, validation } = this;
    const round = this.rounds++;
    const loss = validation && meanLoss(settings, validation, this.booster.validationMargins());
    if (loss !== undefined && loss < this.best.best_score)
      this.best = { best_iteration: round, best_score: loss };
    const hasStalled = round - this.best.best_iteration >= (settings.early_stopping_rounds ?? Infinity);
    this.isDone = hasStalled || this.rounds >= settings.n_estimators;
    return { model: this.position, round, validation_loss: loss };
  }

  /** Early stopping drops the rounds after the best, since XGBoost and ONNX would use every tree in a file. */
  toModel(): Model {
    if (this.settings.early_stopping_rounds === undefined) return this.booster.toModel(this.rounds);
    return { ...this.booster.toModel(this.best.best_iteration + 1), ...this.best };
  }
}

export function progressReporter(models: number, { n_estimators }: Settings, { onProgress }: Watch): Report {
  let done = 0;
  return (round, isLast) => {
    done += isLast ? n_estimators - round.round : 1;
    onProgress?.(done / (models * n_estimators), round);
  };
}

/** Boosts one fit, or two in step, until they are done. */
export function runRounds(fits: Fit[], report: Report, signal?: AbortSignal): void {
  for (let active = fits; active.length > 0; active = active.filter(({ isDone }) => !isDone)) {
    if (signal?.aborted)
      throw new RangecastError('cancelled', 'Training was cancelled.', { cause: signal.reason });
    if (active.length === 2) active[0].booster.boostWith(active[1].booster);
    else active[0].booster.boost();
    for (const fit of active) report(fit.endRound(), fit.isDone);
  }
}
