import { useState } from 'preact/hooks';
import { capitalised, clockTime, count, dateTime, percent, price, signedPercent } from '../format.ts';
import { html, type View } from '../html.ts';
import { field, form } from '../parts/form.ts';
import { judgement, skillText } from '../parts/judgement.ts';
import { bars, card, choice, facts, note } from '../parts/layout.ts';
import { failed } from '../parts/states.ts';
import { api, bodyOf, type Forecast, type Prediction, symbolParam } from '../service/client.ts';
import { useAction, useLoaded } from '../service/hooks.ts';

const DRIVERS_SHOWN = 6;
/** Anything less would print as zero. */
const SMALLEST_SHOWN = 0.000005;

export function trustCard({ evidence, baselines, model_version, recipe, trained_at }: Prediction): View {
  return card(
    'Can you trust it?',
    html`<p>${judgement(evidence)}</p>
      <p>${evidence.verdict}</p>`,
    facts([
      ['Against a constant', skillText(baselines.median.skill)],
      ['Against a multiple of ATR', skillText(baselines.atr.skill)],
      ['Independent test windows', count(evidence.independent_windows)],
    ]),
    note(`Version ${model_version}, ${recipe} recipe, trained ${dateTime(trained_at)}.`),
  );
}

export function DriversCard({ prediction }: { prediction: Prediction }): View {
  const [side, setSide] = useState<'High' | 'Low'>('High');
  const { bias, contributions } = prediction.explanation![side === 'High' ? 'high' : 'low'];
  const all = Object.entries(contributions);
  const rest = all.slice(DRIVERS_SHOWN).reduce((sum, [, share]) => sum + share, 0);
  const shown = all
    .slice(0, DRIVERS_SHOWN)
    .concat([['all others', rest]])
    .filter(([, share]) => Math.abs(share) >= SMALLEST_SHOWN);
  const move = side === 'High' ? 'rise' : 'fall';
  return html`<section class="card" aria-label="What drives it">
    <div class="spread">
      <h2>What drives it</h2>
      ${choice('Side', ['High', 'Low'], side, setSide)}
    </div>
    ${note(`The model's usual ${move} is ${percent(bias, 3)}. ${shown.length > 0 ? 'These features widen or narrow it now.' : 'No feature changes it now.'}`)}
    ${bars(shown, (share) => signedPercent(share, 3))}
  </section>`;
}

export function TouchCard({ forecast }: { forecast: Forecast }): View {
  const { symbol, close } = forecast;
  const [level, setLevel] = useState<string | undefined>(undefined);
  const asked = useLoaded(
    async () =>
      level ? bodyOf(api.predict[':symbol'].$get({ param: symbolParam(symbol), query: { level } })) : null,
    [level, forecast],
  );
  const chances = Object.entries(asked.value?.predictions ?? {}).map(([name, one]): [string, View] => [
    `${capitalised(name)}, by ${clockTime(one.valid_until)}`,
    percent(one.touch_probability!, 0),
  ]);
  const input = {
    type: 'number',
    step: 'any',
    min: 0,
    required: true,
    placeholder: price(close).replaceAll(',', ''),
  };
  return card(
    'Will it touch a price?',
    form(useAction(), 'Check', (values) => Promise.resolve(setLevel(values.level)), [
      field('Price', 'level', input),
    ]),
    failed(asked.failure),
    html`<div aria-live="polite">
      ${chances.length > 0 && !asked.failure ? facts(chances) : note('The chance that the price reaches your stop or target within each horizon. A forecast high or low is a median: the price passes it about half the time.')}
    </div>`,
  );
}
