import { defineTask } from '@rangecast/compute';
import { type FeatureSet, type TickBars, tickFeatures } from '@rangecast/features/ticks';
import { emptyShareByWeekday, type Exploration, explore } from '../exploration.ts';
import { barsAhead, type Setting, toMs } from '../plan.ts';
import type { TickSummary } from '../result.ts';
import { Sample } from '../rows/sample.ts';

export interface DescribeInput {
  bars: TickBars[];
  settings: Setting[];
  inputs: FeatureSet['inputs'];
}

export interface Description extends Pick<TickSummary, 'bars' | 'class_counts' | 'features'> {
  /** Of the first setting that has rows. */
  exploration: Exploration | null;
}

export const barsFor = (bars: TickBars[], { bar_s }: Setting): TickBars =>
  bars.find(({ bar_ms }) => bar_ms === toMs(bar_s))!;

export const describeTask = defineTask({
  name: 'study.describe',
  run({ bars, settings, inputs }: DescribeInput, context): Description {
    const features = tickFeatures({ inputs, has_volume: bars[0].has_volume });
    let exploration: Exploration | null = null;
    const class_counts = settings.map((setting, place) => {
      context.progress(place / settings.length);
      const sample = new Sample(barsFor(bars, setting), barsAhead(setting), features);
      if (sample.rows.length > 0) exploration ??= explore(sample);
      return { ...setting, counts: sample.byClass(sample.rows).map(({ length }) => length) };
    });
    return {
      features: features.map(({ name }) => name),
      bars: bars.map((one) => ({
        bar_s: one.bar_ms / 1000,
        count: one.time.length,
        sessions: one.session_starts.length,
        empty_by_weekday: emptyShareByWeekday(one),
      })),
      class_counts,
      exploration,
    };
  },
});
