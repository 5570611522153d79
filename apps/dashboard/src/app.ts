import { type FunctionComponent, h } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { BacktestPage } from './analyses/backtest.ts';
import { StudyPage } from './analyses/study.ts';
import { ForecastPage } from './forecast/page.ts';
import { capitalised } from './format.ts';
import { html, type View } from './html.ts';
import { ModelsPage } from './models/page.ts';
import { whenLoaded } from './parts/states.ts';
import { TokenDialog } from './parts/token-dialog.ts';
import { DEMO, linkTo, type Page, type PageProps, PAGES, useRoute } from './route.ts';
import { api, bodyOf } from './service/client.ts';
import { useLoaded } from './service/hooks.ts';
import { TrainPage } from './train/page.ts';

const VIEWS: Record<Page, FunctionComponent<PageProps>> = {
  forecast: ForecastPage,
  train: TrainPage,
  models: ModelsPage,
  backtest: BacktestPage,
  study: StudyPage,
};

const LIST_EVERY_MS = 10_000;

function header(page: Page, symbol: string, symbols: string[]): View {
  const choose = (event: Event): string =>
    (location.hash = linkTo(page, (event.target as HTMLSelectElement).value));
  return html`<header>
    <span class="brand"><img src="icon.svg" alt="" width="24" height="24" />rangecast</span>
    <nav aria-label="Pages">
      ${PAGES.map((name) => html`<a href=${linkTo(name, symbol)} aria-current=${name === page ? 'page' : undefined}>${capitalised(name)}</a>`)}
    </nav>
    <select aria-label="Shown symbol" value=${symbol} onChange=${choose}>
      ${[...new Set([...symbols, symbol])].map((name) => html`<option key=${name} value=${name}>${name}</option>`)}
    </select>
  </header>`;
}

// The charting library's licence asks for this notice and this link.
const footer = html`<footer>
  <span>Forecasts are estimates, not advice. Times are UTC. <a href="api/docs">API reference</a></span>
  <span
    >TradingView Lightweight Charts™. Copyright © 2026
    <a href="https://www.tradingview.com/" rel="noreferrer">TradingView, Inc.</a></span
  >
</footer>`;

export function App(): View {
  const route = useRoute();
  const { page } = route;
  const listing = useLoaded(
    () => bodyOf(api.models.$get({})),
    [route],
    () => LIST_EVERY_MS,
  );
  const symbols = listing.value?.symbols.map(({ symbol }) => symbol) ?? [];
  // Chosen once, so that a symbol trained meanwhile does not take over the page.
  const first = useRef<string | undefined>(undefined);
  if (listing.value) first.current ??= symbols.find((name) => name !== DEMO) ?? DEMO;
  const symbol = route.symbol ?? first.current ?? DEMO;
  useEffect(() => void (document.title = `${symbol} · ${capitalised(page)} · rangecast`), [symbol, page]);

  const props = { key: symbol, symbol, hasModels: symbols.includes(symbol), onTrained: listing.reload };
  return [
    header(page, symbol, symbols),
    html`<main>${whenLoaded(listing, 'the symbols', () => h(VIEWS[page], props))}</main>`,
    footer,
    h(TokenDialog, {}),
  ];
}
