import { html, type View } from '../html.ts';
import type { Action } from '../service/hooks.ts';
import { failed } from './states.ts';

export type Values = Record<string, string>;

/** The browser keeps what is typed. `attributes.defaultValue` only starts it off. */
export const field = (label: string, name: string, attributes: object = {}): View =>
  html`<label class="field">${label}<input name=${name} autocomplete="off" ...${attributes} /></label>`;

export const symbolField = (symbol: string): View =>
  field('Symbol', 'symbol', {
    defaultValue: symbol,
    required: true,
    autocapitalize: 'characters',
    placeholder: 'BTCUSDT',
  });

/** The first option is the default. */
export const menu = (label: string, name: string, options: [value: string, text: string][]): View =>
  html`<label class="field">
    ${label}
    <select name=${name} aria-label=${label}>
      ${options.map(([value, text]) => html`<option value=${value}>${text}</option>`)}
    </select>
  </label>`;

/** `submit` gets the fields that are filled in. */
export function form(
  action: Action,
  button: string,
  submit: (values: Values) => Promise<unknown>,
  fields: View[],
): View {
  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget as HTMLFormElement)] as [string, string][];
    const filled = entries.map(([name, value]) => [name, value.trim()]).filter(([, value]) => value);
    action.run(() => submit(Object.fromEntries(filled) as Values));
  }
  return [
    html`<form onSubmit=${onSubmit}>
      ${fields}<button class="primary" aria-busy=${action.isBusy}>${button}</button>
    </form>`,
    failed(action.failure),
  ];
}
