import { html, type View } from '../html.ts';
import { DEMO, linkTo } from '../route.ts';
import { empty } from './states.ts';

export function untrained(symbol: string, ...detail: View[]): View {
  const source =
    symbol === DEMO
      ? 'DEMO is a simulated market, so it needs no network.'
      : 'Candles come from Binance, or from files that you have imported.';
  return empty(
    `${symbol} has no live model yet`,
    detail,
    html`<p class="muted">${source}</p>
      <a class="button primary" href=${linkTo('train', symbol)}>Train ${symbol}</a>`,
  );
}
