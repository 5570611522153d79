import { lineChart } from '@rangecast/charts';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { count, percent } from '../format.ts';
import { html, type View } from '../html.ts';
import { note } from '../parts/layout.ts';
import { notice } from '../parts/states.ts';
import type { api, Reply } from '../service/client.ts';

type Point = Reply<(typeof api)['live-errors'][':symbol']['$get']>['live_errors'][number];

const MARKERS_UP_TO = 40;

/** Drawn at its real width, so that its text keeps its size on a phone. */
export function LiveErrorChart({ points }: { points: Point[] }): View {
  const container = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(Math.round(contentRect.width)));
    observer.observe(container.current!);
    return () => observer.disconnect();
  }, []);

  const markers = points.length <= MARKERS_UP_TO;
  const svg =
    width > 0 &&
    lineChart({
      title: 'Live error over time',
      width,
      height: 220,
      isTime: true,
      x: points.map(({ checked_at }) => Date.parse(checked_at)),
      formatY: (value) => percent(value, 3),
      series: [
        { name: 'Model', markers, values: points.map((point) => (point.high_mae + point.low_mae) / 2) },
        {
          name: 'ATR baseline',
          markers,
          colour: 5,
          dashed: true,
          values: points.map((point) => (point.atr_high_mae + point.atr_low_mae) / 2),
        },
      ],
    });
  const { degraded, model_version, outcomes, independent_windows } = points.at(-1);
  return [
    degraded && notice('warn', `${model_version} has degraded`, html`<p>${degraded}</p>`),
    html`<div ref=${container} dangerouslySetInnerHTML=${{ __html: svg || '' }} />`,
    note(
      `MAE over both sides, on candles that closed after training. The last point scores ${model_version} on ${count(outcomes)} outcomes, or ${count(independent_windows)} independent windows.`,
    ),
  ];
}
