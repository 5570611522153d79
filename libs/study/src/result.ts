import type { ClassifierKind, Params } from '@rangecast/classifiers';
import type { ClassificationScores, Estimate } from '@rangecast/evaluation/classification';
import type { Source } from '@rangecast/market-data';
import type { Exploration } from './exploration.ts';
import type { Setting } from './plan.ts';
import type { Published } from './published.ts';
import type { Protocol, StudyRequest } from './request/index.ts';

export interface TestScores extends ClassificationScores {
  /** Where a move was called and the quote did cross, the share called the right way. Chance is 0.5. */
  direction: Estimate;
  /** The mean result of trading every called move, after the spread. */
  pips: Estimate;
}

export interface Baselines {
  /** Always the class that was most common before balancing. */
  majority: Pick<TestScores, 'accuracy' | 'balanced_accuracy'>;
  /** A small forest that sees volumes and transactions but no returns. */
  activity: Pick<TestScores, 'accuracy' | 'balanced_accuracy'>;
}

/** How many rows were left after each step. */
export interface RowCounts {
  usable: number;
  balanced: number;
  within_fences: number;
  rebalanced: number;
  /** The cap that cut the training rows, if one did. */
  cap: number | null;
  train: number;
  test: number;
}

export interface ModelResult extends Setting, TestScores {
  model: ClassifierKind;
  protocol: Protocol;
  params: Params;
  /** The mean balanced accuracy over the folds of the search, or null with fixed params. */
  validation_score: number | null;
  folds: number;
  /** It has the best validation score of its setting and protocol. Test rows have no say. */
  is_winner: boolean;
  baselines: Baselines;
  rows: RowCounts;
  components: number;
  eigenvalues: number[];
  published: Published | null;
  timings_ms: { search: number; fit: number; predict: number };
}

export interface TickSummary {
  source: Source;
  ticks: number;
  from: string;
  to: string;
  decimals: number;
  pip: number;
  features: string[];
  bars: { bar_s: number; count: number; sessions: number; empty_by_weekday: (number | null)[] }[];
  /** Rows labelled -1, 0 and 1, before any balancing. */
  class_counts: (Setting & { counts: number[] })[];
}

export interface StudyResult {
  symbol: string | null;
  options: Pick<StudyRequest, 'search' | 'svm_rows' | 'closure' | 'seed'>;
  data: TickSummary;
  results: ModelResult[];
  /** What could not be studied, and why. */
  skipped: (Setting & { protocol: Protocol; model: ClassifierKind; reason: string })[];
  saved: (Setting & { model: ClassifierKind; slot: string; model_version: string; live: boolean })[];
  warnings: string[];
  exploration: Exploration;
  timings_ms: { load: number; total: number };
}
