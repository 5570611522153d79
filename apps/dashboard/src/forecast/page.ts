import { h } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { clockTime, price, relative } from '../format.ts';
import { html, type View } from '../html.ts';
import { card } from '../parts/layout.ts';
import { badge, failed, loading, notice, whenLoaded, withCode } from '../parts/states.ts';
import { untrained } from '../parts/untrained.ts';
import { linkTo, type PageProps } from '../route.ts';
import { api, bodyOf, type Forecast, type PastForecast, symbolParam } from '../service/client.ts';
import { useLoaded } from '../service/hooks.ts';
import { ChartCard } from './chart-card.ts';
import { horizonCards } from './horizons.ts';
import { DriversCard, TouchCard, trustCard } from './insight.ts';
import { useLiveForecast } from './live.ts';
import { trackRecord } from './record.ts';

const PAST_SHOWN = '400';
const NO_PAST: PastForecast[] = [];
const AGE_EVERY_MS = 10_000;

function Age({ time }: { time: string }): View {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTick(Date.now()), AGE_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  return html`<p class="age">
    Last candle closed <time datetime=${time}>${clockTime(time)}, ${relative(time)}</time>
  </p>`;
}

const simulated = notice(
  'plain',
  'These prices are simulated.',
  html`<p>
    To add a real symbol, <a href=${linkTo('train', 'BTCUSDT')}>train one from Binance</a>, such as BTCUSDT,
    or load your own candles with <code>rangecast data import</code>.
  </p>`,
);

function title(symbol: string, forecast?: Forecast): View {
  return html`<div class="title">
    <h1>${symbol}</h1>
    ${
      forecast && [
        html`<span class="close">${price(forecast.close)}</span>`,
        forecast.simulated ? badge('warn', 'Simulated') : badge('plain', forecast.source!.label),
        h(Age, { time: forecast.as_of }),
      ]
    }
  </div>`;
}

export function ForecastPage({ symbol, hasModels }: PageProps): View {
  const { forecast, failure } = useLiveForecast(symbol);
  const [chosen, choose] = useState('');
  const names = Object.keys(forecast?.predictions ?? {});
  const horizon = names.includes(chosen) ? chosen : names.at(0);
  const past = useLoaded(async () => {
    if (!horizon) return NO_PAST;
    const query = { horizon, replay: 'true', spaced: 'true', limit: PAST_SHOWN };
    return (await bodyOf(api.forecasts[':symbol'].$get({ param: symbolParam(symbol), query }))).forecasts;
  }, [forecast, horizon]);

  if (failure?.code === 'not_trained')
    return untrained(symbol, hasModels && html`<p>${withCode(failure.message)}</p>`);
  if (!forecast && !failure) return loading('the forecast');
  const prediction = horizon && forecast?.predictions[horizon];
  const shown = past.value?.[0]?.horizon === horizon ? past.value : undefined;
  return [
    title(symbol, forecast),
    failed(failure),
    forecast?.simulated && simulated,
    forecast?.notes.map((text) => notice('warn', 'Note', html`<p>${withCode(text)}</p>`)),
    prediction && horizonCards(forecast, horizon, choose),
    (forecast || failure?.code === 'stale_data') &&
      h(ChartCard, { symbol, forecast, horizon, past: shown ?? NO_PAST }),
    prediction && [
      html`<div class="columns three">
        ${trustCard(prediction)}${h(DriversCard, { prediction })}${h(TouchCard, { forecast })}
      </div>`,
      card(
        `Past ${prediction.horizon_length} forecasts, and what happened`,
        whenLoaded(past, 'past forecasts', trackRecord),
      ),
    ],
  ];
}
