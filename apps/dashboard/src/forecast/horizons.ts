import { capitalised, percent, price, priceRange, signedPercent } from '../format.ts';
import { html, type View } from '../html.ts';
import { judgement } from '../parts/judgement.ts';
import { withCode } from '../parts/states.ts';
import type { Forecast, Prediction } from '../service/client.ts';

function side(name: 'high' | 'low', prediction: Prediction, close: number): View {
  const move = name === 'high' ? prediction.max_ratio : -prediction.min_ratio;
  return html`<span class="side ${name}">
    <span class="muted">${capitalised(name)}</span>
    <b>${price(prediction[name], close)}</b>
    <span class="move">${signedPercent(move)}</span>
    <small
      >${percent(prediction.interval_level, 0)}: ${priceRange(prediction[`${name}_interval`], close)}</small
    >
  </span>`;
}

export function horizonCards(
  { predictions, unavailable, close }: Forecast,
  chosen: string,
  choose: (name: string) => void,
): View {
  return html`<div class="horizons" role="group" aria-label="Horizon">
    ${Object.entries(predictions).map(
      ([name, prediction]) =>
        html`<button key=${name} class="card" aria-pressed=${name === chosen} onClick=${() => choose(name)}>
          <span class="spread"
            ><b>Next ${prediction.horizon_length}</b> <span class="muted">${name}</span></span
          >
          ${side('high', prediction, close)}${side('low', prediction, close)}<span
            >${judgement(prediction.evidence)}</span
          >
        </button>`,
    )}
    ${Object.entries(unavailable).map(
      ([name, reason]) =>
        html`<div key=${name} class="card absent">
          <b>${name}</b>
          <p class="note">${withCode(reason)}</p>
        </div>`,
    )}
  </div>`;
}
