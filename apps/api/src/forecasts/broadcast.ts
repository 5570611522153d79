import { publicError } from '../http/errors.ts';
import type { ForecastDesk } from './desk.ts';
import type { Extras } from './edition.ts';

export interface Bulletin {
  /** Equal for bulletins that tell a listener nothing new. */
  id: string;
  event: 'forecast' | 'unavailable';
  data: string;
}

type Listener = (bulletin: Bulletin) => void;

/** A look costs a few `stat` calls for each symbol, however many listen to it. */
const LOOK_EVERY_MS = 250;

async function bulletinOf(desk: ForecastDesk, symbol: string, extras: Extras): Promise<Bulletin> {
  try {
    const { forecast, bytes } = await desk.current(symbol, extras);
    const versions = Object.values(forecast.predictions).map(({ model_version }) => model_version);
    const id = `${encodeURIComponent(symbol)}/${forecast.as_of}/${versions.join()}`;
    return { id, event: 'forecast', data: new TextDecoder().decode(bytes) };
  } catch (thrown) {
    const error = publicError(thrown);
    const id = `${encodeURIComponent(symbol)}/${error.code}`;
    return { id, event: 'unavailable', data: JSON.stringify({ symbol, error }) };
  }
}

interface Channel {
  listeners: Set<Listener>;
  last?: Bulletin;
  timer?: NodeJS.Timeout;
}

/** Tells listeners a symbol's forecast now, and again whenever its candle, its models or its failure changes. */
export class Broadcast {
  private readonly channels = new Map<string, Channel>();

  constructor(private readonly desk: ForecastDesk) {}

  /** Gives the function that ends the subscription. */
  subscribe(symbol: string, explain: boolean, listener: Listener): () => void {
    const key = `${symbol} ${explain}`;
    const channel = this.channels.get(key) ?? this.open(symbol, { explain });
    this.channels.set(key, channel);
    channel.listeners.add(listener);
    if (channel.last) listener(channel.last);
    return () => {
      channel.listeners.delete(listener);
      if (channel.listeners.size > 0) return;
      clearTimeout(channel.timer);
      this.channels.delete(key);
    };
  }

  private open(symbol: string, extras: Extras): Channel {
    const channel: Channel = { listeners: new Set() };
    const look = async (): Promise<void> => {
      const bulletin = await bulletinOf(this.desk, symbol, extras);
      if (bulletin.id !== channel.last?.id) for (const listener of channel.listeners) listener(bulletin);
      channel.last = bulletin;
      if (channel.listeners.size > 0) channel.timer = setTimeout(() => void look(), LOOK_EVERY_MS);
    };
    void look();
    return channel;
  }
}
