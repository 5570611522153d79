import { h } from 'preact';
import type { View } from '../html.ts';
import { fitFields, fitOptions, useSettings } from '../parts/fit-fields.ts';
import { field, symbolField } from '../parts/form.ts';
import { whenLoaded } from '../parts/states.ts';
import type { PageProps } from '../route.ts';
import { api, bodyOf, symbolParam } from '../service/client.ts';
import { Analysis, daysAgo } from './analysis.ts';

export function BacktestPage({ symbol }: PageProps): View {
  return whenLoaded(useSettings(symbol), 'the settings', (settings) =>
    h(Analysis, {
      kind: 'backtest',
      purpose:
        'Walks forward through history: it trains on the samples before each step, forecasts the candles after it, and scores them against simple baselines.',
      fields: [
        symbolField(symbol),
        field('From', 'from', { type: 'date', defaultValue: daysAgo(90) }),
        ...fitFields(settings),
        field('Retrain every (candles)', 'step', {
          type: 'number',
          min: 1,
          defaultValue: 288,
          required: true,
        }),
      ],
      start: (values) =>
        bodyOf(
          api.backtest[':symbol'].$post({
            param: symbolParam(values.symbol),
            json: { ...fitOptions(values), from: values.from, step: Number(values.step) },
          }),
        ),
    }),
  );
}
