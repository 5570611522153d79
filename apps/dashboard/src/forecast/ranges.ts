import type {
  AutoscaleInfo,
  IPrimitivePaneView,
  ISeriesPrimitive,
  Logical,
  SeriesAttachedParameter,
} from 'lightweight-charts';
import type { Prediction } from '../service/client.ts';

/** A forecast's high and low, drawn between two places on the time axis, counted in candles. */
export interface Range extends Pick<Prediction, 'high' | 'low' | 'high_interval' | 'low_interval'> {
  from: number;
  to: number;
  style: keyof typeof STYLES;
  label?: string;
}

export interface Palette {
  high: string;
  low: string;
  ink: string;
  muted: string;
}

const STYLES = {
  chosen: { fill: 0.26, line: 1, width: 2, dash: [] },
  ahead: { fill: 0.12, line: 0.8, width: 1.5, dash: [] },
  logged: { fill: 0.12, line: 0.9, width: 1, dash: [] },
  replayed: { fill: 0.07, line: 0.8, width: 1, dash: [4, 3] },
};

/** Narrower than this, in pixels, a past range would only blur the candles. */
const NARROWEST = 4;

/** Draws forecast ranges behind the candles, and keeps those ahead of the last candle in view. */
export class RangesPrimitive implements ISeriesPrimitive {
  private parent: SeriesAttachedParameter | undefined;
  private drawn: { past: Range[]; ahead: Range[]; palette: Palette } | undefined;
  private readonly views: IPrimitivePaneView[] = [
    {
      renderer: () => ({
        draw: () => undefined,
        drawBackground: (target) =>
          target.useMediaCoordinateSpace(({ context, mediaSize }) => this.draw(context, mediaSize)),
      }),
    },
  ];

  attached(parent: SeriesAttachedParameter): void {
    this.parent = parent;
  }

  paneViews(): IPrimitivePaneView[] {
    return this.views;
  }

  show(past: Range[], ahead: Range[], palette: Palette): void {
    this.drawn = { past, ahead, palette };
    this.parent?.requestUpdate();
  }

  autoscaleInfo(start: Logical): AutoscaleInfo | null {
    const end = this.parent?.chart.timeScale().getVisibleLogicalRange()?.to ?? 0;
    const shown = this.drawn?.ahead.filter(({ from, to }) => to >= start && from <= end) ?? [];
    if (shown.length === 0) return null;
    const prices = shown.flatMap(({ high_interval, low_interval }) => [...high_interval, ...low_interval]);
    return { priceRange: { minValue: Math.min(...prices), maxValue: Math.max(...prices) } };
  }

  private draw(context: CanvasRenderingContext2D, size: { width: number; height: number }): void {
    if (!this.parent || !this.drawn) return;
    const { chart, series } = this.parent;
    const { past, ahead, palette } = this.drawn;
    const scale = chart.timeScale();
    const halfCandle = scale.options().barSpacing / 2;
    const xOf = (candle: number): number => (scale.logicalToCoordinate(candle as Logical) ?? 0) + halfCandle;
    const yOf = (price: number): number => series.priceToCoordinate(price) ?? 0;
    context.save();
    context.font = '600 11px system-ui, sans-serif';
    context.textAlign = 'right';
    for (const range of [...past, ...ahead]) {
      const [left, right] = [xOf(range.from), xOf(range.to)];
      if (right < 0 || left > size.width || (!range.label && right - left < NARROWEST)) continue;
      const { fill, line, width, dash } = STYLES[range.style];
      for (const side of ['high', 'low'] as const) {
        const [bottom, top] = range[`${side}_interval`].map(yOf);
        Object.assign(context, {
          fillStyle: palette[side],
          strokeStyle: palette[side],
          lineWidth: width,
          globalAlpha: fill,
        });
        context.fillRect(left, top, right - left - 1, bottom - top);
        context.globalAlpha = line;
        context.setLineDash(dash);
        context.beginPath();
        context.moveTo(left, yOf(range[side]));
        context.lineTo(right - 1, yOf(range[side]));
        context.stroke();
      }
      if (!range.label || context.measureText(range.label).width > 2 * (right - left)) continue;
      Object.assign(context, {
        globalAlpha: 1,
        fillStyle: range.style === 'chosen' ? palette.ink : palette.muted,
      });
      context.fillText(range.label, right - 3, yOf(range.high_interval[1]) - 5);
    }
    context.restore();
  }
}
