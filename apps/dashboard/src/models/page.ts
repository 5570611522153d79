import { h } from 'preact';
import { useState } from 'preact/hooks';
import { dateTime, percent } from '../format.ts';
import { html, type View } from '../html.ts';
import { bars, card, choice, note, table } from '../parts/layout.ts';
import { whenLoaded } from '../parts/states.ts';
import { untrained } from '../parts/untrained.ts';
import type { PageProps } from '../route.ts';
import { api, bodyOf, type Slot, symbolParam } from '../service/client.ts';
import { useLoaded } from '../service/hooks.ts';
import { LiveErrorChart } from './live-error.ts';
import { ScheduleCard } from './schedule.ts';
import { VersionsCard } from './versions.ts';

const FEATURES_SHOWN = 8;
const LOG_SHOWN = 20;
const EVERY_MS = 30_000;

/** Horizons by length, and classifiers last. */
function lengthOf({ versions }: Slot): number {
  const metadata = versions[0]?.metadata;
  return metadata?.kind === 'range' ? metadata.horizon_candles : Number.MAX_SAFE_INTEGER;
}

function importance({ versions }: Slot): View {
  const metadata = versions.find(({ state }) => state === 'live')?.metadata;
  if (metadata?.kind !== 'range') return note('No version is live. Promote one, or train again.');
  const { high, low } = metadata.importance;
  const shares = metadata.features
    .map((name): [string, number] => [name, ((high[name] ?? 0) + (low[name] ?? 0)) / 2])
    .filter(([, share]) => share > 0)
    .sort(([, one], [, other]) => other - one);
  return [
    bars(shares.slice(0, FEATURES_SHOWN), (share) => percent(share, 1)),
    note(
      `Gain importance in ${metadata.model_version}, averaged over both sides. It uses ${shares.length} of ${metadata.features.length} features.`,
    ),
  ];
}

function promotionLog({ log }: Slot): View {
  const rows = log
    .slice(-LOG_SHOWN)
    .reverse()
    .map(({ at, event, version, live, reason }) => [
      dateTime(at),
      event.replace('_', ' '),
      version,
      live ?? 'none',
      html`<span class="prose">${reason}</span>`,
    ]);
  return card('Promotion log', table('Log entries', ['When', 'Event', 'Version', 'Live after', 'Why'], rows));
}

function SymbolModels({ symbol }: { symbol: string }): View {
  const param = symbolParam(symbol);
  const models = useLoaded(
    () => bodyOf(api.models[':symbol'].$get({ param })),
    [],
    () => EVERY_MS,
  );
  const errors = useLoaded(
    () => bodyOf(api['live-errors'][':symbol'].$get({ param })),
    [],
    () => EVERY_MS,
  );
  const [chosen, choose] = useState('');
  return whenLoaded(models, 'the models', (listing) => {
    const slots = listing.slots.toSorted((one, other) => lengthOf(one) - lengthOf(other));
    const slot = slots.find((one) => one.slot === chosen) ?? slots[0];
    const liveError = whenLoaded(errors, 'the live error', ({ live_errors }) => {
      const points = live_errors.filter(({ horizon }) => horizon === slot.slot);
      if (points.length > 0) return h(LiveErrorChart, { points });
      return note(
        'Nothing is scored yet. The scheduler adds a point at each check, hourly by default, once a horizon has passed since training.',
      );
    });
    return [
      html`<div class="spread">
        <h1>Models of ${symbol}</h1>
        ${choice(
          'Horizon',
          slots.map((one) => one.slot),
          slot.slot,
          choose,
        )}
      </div>`,
      h(VersionsCard, { key: slot.slot, slot, onChange: models.reload }),
      slot.versions[0]?.metadata?.kind !== 'classifier' &&
        html`<div class="columns two">
          ${card('Live error', liveError)}${card('Feature importance', importance(slot))}
        </div>`,
      promotionLog(slot),
      h(ScheduleCard, { symbol }),
    ];
  });
}

export function ModelsPage({ symbol, hasModels }: PageProps): View {
  return hasModels ? h(SymbolModels, { symbol }) : untrained(symbol);
}
