import { useEffect, useRef, useState } from 'preact/hooks';
import { count, percent } from '../format.ts';
import { html, type View } from '../html.ts';
import { choice } from '../parts/layout.ts';
import { failed, loading } from '../parts/states.ts';
import { useLoaded } from '../service/hooks.ts';
import { extendHistory, type History } from './candles.ts';
import { PriceChart, type Scene } from './price-chart.ts';

const DAY_SECONDS = 86_400;
const SPANS = {
  Near: 0,
  Day: DAY_SECONDS,
  Week: 7 * DAY_SECONDS,
  Month: 30 * DAY_SECONDS,
  Year: 365 * DAY_SECONDS,
};
type Span = keyof typeof SPANS;

function legend({ forecast, horizon }: Omit<Scene, 'history'>): View {
  const level = horizon && forecast?.predictions[horizon].interval_level;
  if (!level) return null;
  return html`<ul class="legend">
    <li><i class="line high" />High</li>
    <li><i class="line low" />Low</li>
    <li><i class="band" />${percent(level, 0)} interval</li>
    <li><i class="line" />Published then</li>
    <li><i class="line dashed" />Replayed with today's model</li>
  </ul>`;
}

export function ChartCard({ symbol, ...scene }: Omit<Scene, 'history'> & { symbol: string }): View {
  const { forecast, horizon, past } = scene;
  const [span, setSpan] = useState<Span>('Near');
  const container = useRef<HTMLDivElement>(null);
  const chart = useRef<PriceChart | undefined>(undefined);
  const held = useRef<History | undefined>(undefined);
  const { value, failure, reload } = useLoaded(
    async () => ({ span, history: (held.current = await extendHistory(symbol, SPANS[span], held.current)) }),
    [span, forecast?.as_of, forecast?.interval],
  );
  const history = value?.history.candles.length ? value.history : undefined;

  function frame(): void {
    if (!history) return;
    if (value!.span === 'Near') chart.current!.frameNear();
    else chart.current!.frame(SPANS[value!.span]);
  }
  useEffect(() => {
    chart.current = new PriceChart(container.current!);
    return () => chart.current!.remove();
  }, []);
  useEffect(() => history && chart.current!.show({ ...scene, history }), [history, forecast, horizon, past]);
  useEffect(frame, [value?.span, history?.interval, horizon]);

  const label = `Candles of ${symbol}, with the forecast ranges. The arrow keys pan, and plus and minus zoom.`;
  return html`<section class="card" aria-label="Chart">
    <div class="spread">
      <h2>
        ${history ? `${history.interval} candles` : 'Candles'}
        ${history && html`<span class="note">${count(history.candles.length)} loaded</span>`}
      </h2>
      ${value?.span !== span && !failure && loading('candles')}
      ${choice('Period', Object.keys(SPANS) as Span[], span, (chosen) => (chosen === span ? frame() : setSpan(chosen)))}
    </div>
    ${failed(failure, reload)}
    <div
      class="price-chart"
      ref=${container}
      role="group"
      aria-label=${label}
      tabindex="0"
      onKeyDown=${(event: KeyboardEvent) => chart.current!.steer(event)}
    />
    ${legend(scene)}
  </section>`;
}
