import { describeSlot, readLog } from '@rangecast/registry';
import type { Session } from '../session.ts';
import { printJson, printLines, tableLines } from '../terminal.ts';
import type { ModelArguments } from './index.ts';
import { selectSlots, selectVersions } from './select.ts';

/** The fields that the table shows. A range model has some of them, and a classifier others. */
interface ListedFields {
  trained_at?: string;
  recipe?: string;
  model?: string;
  samples?: number;
  metrics?: { high_mae?: number; low_mae?: number; balanced_accuracy?: number };
}

const percent = (ratio?: number): string => (ratio === undefined ? '-' : `${(100 * ratio).toFixed(3)}%`);

const accuracyNote = (score?: number): string =>
  score === undefined ? '' : `balanced accuracy ${score.toFixed(3)}`;

export function list({ home, json }: Session, given: ModelArguments): void {
  const slots = selectSlots(home, given).map(({ symbol, slot }) =>
    describeSlot<ListedFields>(home, symbol, slot),
  );
  if (json)
    return printJson({ models: slots.map(({ slot, ...listing }) => ({ horizon: slot, ...listing })) });
  if (slots.length === 0) return printLines('No models are saved here. Try `rangecast train DEMO`.');
  const rows = slots.flatMap(({ symbol, slot, pinned, versions }) =>
    versions.map(({ version, state, metadata, problem }) => [
      symbol,
      slot,
      version,
      state === 'live' && pinned ? 'live, pinned' : state,
      metadata?.trained_at ?? '-',
      metadata?.recipe ?? metadata?.model ?? '-',
      `${metadata?.samples ?? '-'}`,
      percent(metadata?.metrics?.high_mae),
      percent(metadata?.metrics?.low_mae),
      problem ?? metadata?.rejection ?? accuracyNote(metadata?.metrics?.balanced_accuracy),
    ]),
  );
  const header = [
    'symbol',
    'horizon',
    'version',
    'state',
    'trained',
    'recipe',
    'samples',
    'high MAE',
    'low MAE',
    '',
  ];
  printLines(...tableLines([header, ...rows]));
}

export function show({ home, json }: Session, given: ModelArguments): void {
  const found = selectVersions(home, given);
  const horizons = Object.fromEntries(found.map(({ slot, metadata }) => [slot, metadata]));
  const shown = { symbol: found[0].symbol, horizons };
  if (json) printJson(shown);
  else printLines(...JSON.stringify(shown, null, 2).split('\n'));
}

export function log({ home, json }: Session, given: ModelArguments): void {
  const entries = selectSlots(home, given)
    .flatMap(({ symbol, slot }) =>
      readLog(home, symbol, slot).map((entry) => ({ symbol, horizon: slot, ...entry })),
    )
    .sort((a, b) => a.at.localeCompare(b.at));
  if (json) return printJson({ entries });
  const rows = entries.map(({ at, horizon, event, version, live, pinned, reason }) => [
    at,
    horizon,
    event.replace('_', ' '),
    version,
    `${live ?? '-'}${pinned ? ', pinned' : ''}`,
    reason,
  ]);
  printLines(...tableLines([['time', 'horizon', 'event', 'version', 'then live', 'reason'], ...rows]));
}
