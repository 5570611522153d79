import {
  CandlestickSeries,
  createChart,
  type IChartApi,
  type ISeriesApi,
  type UTCTimestamp,
} from 'lightweight-charts';
import { decimalsFor, price } from '../format.ts';
import type { Forecast, PastForecast } from '../service/client.ts';
import { type History, secondsOf } from './candles.ts';
import { type Range, RangesPrimitive } from './ranges.ts';

export interface Scene {
  history: History;
  forecast: Forecast | undefined;
  horizon: string | undefined;
  past: PastForecast[];
}

const PIXELS_PER_CANDLE = 6;

const darkMode = matchMedia('(prefers-color-scheme: dark)');
const colour = (name: string): string =>
  getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

/** Where the candle that closed at `time` stands, counting on past the last one. */
function placeOf({ candles, stepSeconds }: History, time: string): number {
  const opened = secondsOf(time) - stepSeconds;
  let [low, high] = [0, candles.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (candles[middle].time <= opened) low = middle;
    else high = middle - 1;
  }
  const isOutside = opened < candles[0].time || low === candles.length - 1;
  return isOutside ? low + Math.round((opened - candles[low].time) / stepSeconds) : low;
}

/** Each horizon takes up where the shorter one ends, so that together they form a funnel. */
function rangesAhead({ history, forecast, horizon }: Scene): Range[] {
  if (!forecast) return [];
  let from = placeOf(history, forecast.as_of);
  return Object.entries(forecast.predictions).map(([name, prediction]) => {
    const [start, to] = [from, placeOf(history, prediction.valid_until)];
    from = to;
    return {
      ...prediction,
      from: start,
      to,
      style: name === horizon ? 'chosen' : 'ahead',
      label: prediction.horizon_length,
    };
  });
}

function rangesPast({ history, past }: Scene): Range[] {
  const last = history.candles.length - 1;
  return past
    .map((one) => ({
      ...one,
      from: placeOf(history, one.as_of),
      to: Math.min(last, placeOf(history, one.valid_until)),
      style: one.origin,
    }))
    .filter(({ from }) => from >= 0);
}

export class PriceChart {
  private readonly chart: IChartApi;
  private readonly series: ISeriesApi<'Candlestick'>;
  private readonly ranges = new RangesPrimitive();
  private scene: Scene | undefined;
  private candlesAhead = 0;

  constructor(container: HTMLElement) {
    this.chart = createChart(container, {
      autoSize: true,
      layout: { fontFamily: 'system-ui, sans-serif' },
      localization: { locale: 'en-GB' },
      rightPriceScale: {
        borderVisible: false,
        entireTextOnly: true,
        scaleMargins: { top: 0.08, bottom: 0.05 },
      },
      timeScale: {
        timeVisible: true,
        borderVisible: false,
        minBarSpacing: 0.001,
        enableConflation: true,
        lockVisibleTimeRangeOnResize: true,
        allowShiftVisibleRangeOnWhitespaceReplacement: true,
      },
      handleScroll: { vertTouchDrag: false },
    });
    this.series = this.chart.addSeries(CandlestickSeries, { borderVisible: false, priceLineVisible: false });
    this.series.attachPrimitive(this.ranges);
    darkMode.addEventListener('change', this.paint);
  }

  show(scene: Scene): void {
    const { candles, stepSeconds } = scene.history;
    const last = candles.at(-1);
    const candlesAhead = rangesAhead(scene).reduce((sum, { from, to }) => sum + to - from, 0);
    if (scene.history !== this.scene?.history || candlesAhead !== this.candlesAhead) {
      // Points without prices carry the time axis on under the forecast.
      const future = Array.from({ length: candlesAhead }, (_, step) => ({
        time: (last.time + (step + 1) * stepSeconds) as UTCTimestamp,
      }));
      const formatter = (value: number): string => price(value, last.close);
      this.series.applyOptions({
        priceFormat: { type: 'custom', formatter, minMove: 10 ** -decimalsFor(last.close) },
      });
      this.series.setData([...candles, ...future]);
    }
    [this.scene, this.candlesAhead] = [scene, candlesAhead];
    this.paint();
  }

  /** Fits as many candles as can be told apart, and as much of the forecast as leaves room for them. */
  frameNear(): void {
    const room = this.chart.chartElement().clientWidth / PIXELS_PER_CANDLE;
    const last = this.scene!.history.candles.length - 1;
    const ranges = rangesAhead(this.scene!);
    const end = ranges.findLast(({ to, style }) => style === 'chosen' || to - last < room * 0.45)?.to ?? last;
    this.chart
      .timeScale()
      .setVisibleLogicalRange({ from: Math.min(end - room, 2 * last - end), to: end + 1 });
  }

  /** Shows the last `seconds` of candles, and the forecast ahead of them. */
  frame(seconds: number): void {
    const { candles } = this.scene!.history;
    const from = candles.findIndex(({ time }) => time > candles.at(-1).time - seconds);
    this.chart.timeScale().setVisibleLogicalRange({ from, to: candles.length + this.candlesAhead });
  }

  /** The left and right arrows pan, and plus and minus zoom. */
  steer(event: KeyboardEvent): void {
    const moves: Record<string, [number, number]> = {
      ArrowLeft: [-1, -1],
      ArrowRight: [1, 1],
      '+': [1, 0],
      '=': [1, 0],
      '-': [-1, 0],
    };
    const [move, shown] = [moves[event.key], this.chart.timeScale().getVisibleLogicalRange()];
    if (!move || !shown || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const step = (shown.to - shown.from) / 5;
    this.chart
      .timeScale()
      .setVisibleLogicalRange({ from: shown.from + move[0] * step, to: shown.to + move[1] * step });
  }

  remove(): void {
    darkMode.removeEventListener('change', this.paint);
    this.chart.remove();
  }

  private readonly paint = (): void => {
    const [up, down, muted, ink] = ['rising', 'falling', 'muted', 'ink'].map(colour);
    this.chart.applyOptions({
      layout: { background: { color: colour('card') }, textColor: muted },
      grid: { vertLines: { visible: false }, horzLines: { color: colour('rule') } },
    });
    this.series.applyOptions({ upColor: up, wickUpColor: up, downColor: down, wickDownColor: down });
    const palette = { high: colour('colour-0'), low: colour('colour-1'), ink, muted };
    if (this.scene) this.ranges.show(rangesPast(this.scene), rangesAhead(this.scene), palette);
  };
}
