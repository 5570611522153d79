import { html, type View } from '../html.ts';
import type { Failure } from '../service/client.ts';
import type { Loaded } from '../service/hooks.ts';
import { askForToken } from '../service/token.ts';

export type Tone = 'good' | 'bad' | 'warn' | 'plain';

export const badge = (tone: Tone, text: string): View => html`<span class="badge ${tone}">${text}</span>`;

/** Messages put commands between backticks. */
export const withCode = (text: string): View =>
  text.split('`').map((part, place) => (place % 2 === 1 ? html`<code>${part}</code>` : part));

export const loading = (what: string): View => html`<p class="loading" role="status">Loading ${what}…</p>`;

export const notice = (tone: Tone, title: string, ...content: View[]): View =>
  html`<div class="notice ${tone}" role=${tone === 'bad' ? 'alert' : 'status'}>
    <strong>${title}</strong>${content}
  </div>`;

export const empty = (title: string, ...content: View[]): View =>
  html`<div class="empty">
    <h2>${title}</h2>
    ${content}
  </div>`;

/** A title for each kind of failure, and what to do where the server's message does not say. */
const HEADLINES: Partial<Record<Failure['code'], [title: string, advice?: string]>> = {
  offline: ['No connection', 'Check that `rangecast serve` is running.'],
  exchange_unreachable: ['The exchange cannot be reached'],
  exchange_refused: ['The exchange refused the request'],
  stale_data: ['No current forecast', 'The forecast returns by itself once new candles arrive.'],
  unauthorized: ['This server needs its token'],
  insufficient_data: ['Not enough history'],
  unknown_symbol: ['Unknown symbol'],
  already_training: ['A training is already running'],
  damaged_model: ['A model file is damaged', 'The Models page can roll back.'],
};

export function failed(failure: Failure | undefined, retry?: () => void): View {
  if (!failure) return null;
  const [title, advice = ''] = HEADLINES[failure.code] ?? ['That did not work'];
  if (failure.code === 'unauthorized') {
    const enter = (): void => void askForToken().then((token) => token && location.reload());
    return notice('bad', title, html`<button onClick=${enter}>Enter the token</button>`);
  }
  const again = retry && html`<button onClick=${retry}>Try again</button>`;
  return notice('bad', title, html`<p>${withCode(`${failure.message} ${advice}`)}</p>`, again);
}

/** Shows the failure, the value, both, or that it is on its way. */
export function whenLoaded<Value>(
  { value, failure, reload }: Loaded<Value>,
  what: string,
  show: (value: Value) => View,
): View {
  return [failed(failure, reload), value === undefined ? !failure && loading(what) : show(value)];
}

export function progress(label: string, percent: number, cancel: () => void): View {
  return html`<div class="progress">
    <label
      ><span>${label}</span><span class="muted">${percent}%</span><progress max="100" value=${percent}
    /></label>
    <button onClick=${cancel}>Cancel</button>
  </div>`;
}
