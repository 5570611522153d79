import { EventSource } from 'eventsource';
import { useEffect, useState } from 'preact/hooks';
import { api, bodyOf, type Failure, failureOf, type Forecast, OFFLINE } from '../service/client.ts';
import { fetchWithToken } from '../service/token.ts';

/** One or the other, once the stream has spoken: a forecast is never left standing as if it were current. */
export interface Live {
  forecast?: Forecast;
  failure?: Failure;
}

const RECONNECT_MS = 3000;

export function useLiveForecast(symbol: string): Live {
  const [live, setLive] = useState<Live>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    let refusal = OFFLINE;
    let timer: number | undefined;
    // The browser's own EventSource can neither send the token nor say why it was refused.
    const events = new EventSource(api.stream.$url({ query: { symbols: symbol, explain: 'true' } }), {
      async fetch(url, { signal, headers }) {
        const response = await fetchWithToken(url, { signal: signal as AbortSignal, headers });
        if (!response.ok)
          refusal = await bodyOf(Promise.resolve(response.clone())).then(() => OFFLINE, failureOf);
        return response;
      },
    });
    events.addEventListener('forecast', ({ data }) =>
      setLive({ forecast: JSON.parse(data as string) as Forecast }),
    );
    events.addEventListener('unavailable', ({ data }) =>
      setLive({ failure: (JSON.parse(data as string) as { error: Failure }).error }),
    );
    events.addEventListener('error', () => {
      events.close();
      setLive({ failure: refusal });
      if (refusal.code !== 'invalid_input')
        timer = window.setTimeout(() => setRound(round + 1), RECONNECT_MS);
    });
    return () => {
      events.close();
      clearTimeout(timer);
    };
  }, [symbol, round]);
  return live;
}
