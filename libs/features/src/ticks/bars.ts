import { RangecastError } from '@rangecast/errors';
import { priceDecimals } from './precision.ts';

/** Ticks, oldest first, with no crossed quote. */
export interface Quotes {
  time: Float64Array;
  bid: Float64Array;
  ask: Float64Array;
  bid_volume: Float64Array | null;
  ask_volume: Float64Array | null;
}

export interface BarSide {
  /** The last price, carried forward through empty bars. */
  price: Float64Array;
  volume: Float32Array;
  /** How many times the price changed. */
  transactions: Float32Array;
}

export interface TickBars {
  bar_ms: number;
  /** When each bar opened: a multiple of `bar_ms`. Bars follow one another without gaps within a session. */
  time: Float64Array;
  bid: BarSide;
  ask: BarSide;
  /** 1 for a bar in which no tick arrived. */
  empty: Uint8Array;
  /** The first bar of each stretch between market closures. */
  session_starts: number[];
  decimals: number;
  has_volume: boolean;
}

/** About 400 MB of bars. */
const MAX_BARS = 10_000_000;

function resized<Column extends Float64Array | Float32Array | Uint8Array>(
  column: Column,
  length: number,
): Column {
  if (length <= column.length) return column.subarray(0, length) as Column;
  const copy = new (column.constructor as new (length: number) => Column)(length);
  copy.set(column);
  return copy;
}

const newSide = (): BarSide => ({
  price: new Float64Array(),
  volume: new Float32Array(),
  transactions: new Float32Array(),
});

/** Turns ticks into bars one batch at a time, so that memory depends on the bars alone. */
export class BarBuilder {
  readonly #bars: TickBars;
  readonly #closureMs: number;
  /** The bar being filled. */
  #open = -1;
  #lastTime = -Infinity;
  /** The open bar's volumes, summed at full precision. */
  #bidVolume = 0;
  #askVolume = 0;

  /** A silence longer than `closureMs`, and than one bar, is a market closure. */
  constructor(barMs: number, closureMs: number) {
    this.#closureMs = Math.max(closureMs, barMs);
    this.#bars = {
      bar_ms: barMs,
      time: new Float64Array(),
      bid: newSide(),
      ask: newSide(),
      empty: new Uint8Array(),
      session_starts: [],
      decimals: 0,
      has_volume: true,
    };
  }

  add({ time, bid, ask, bid_volume, ask_volume }: Quotes): void {
    const bars = this.#bars;
    bars.decimals = priceDecimals(ask, priceDecimals(bid, bars.decimals));
    const scale = 10 ** bars.decimals;
    // Volumes for only part of the period would read as a change in the market.
    if (time.length > 0 && !(bid_volume && ask_volume)) bars.has_volume = false;
    for (let tick = 0; tick < time.length; tick++) {
      const bidPrice = Math.round(bid[tick] * scale) / scale;
      const askPrice = Math.round(ask[tick] * scale) / scale;
      const silence = time[tick] - this.#lastTime;
      if (silence < 0)
        throw new RangecastError(
          'invalid_data',
          `Time runs backward at ${new Date(time[tick]).toISOString()}. Sort the ticks, oldest first.`,
        );
      this.#lastTime = time[tick];

      if (silence > this.#closureMs) {
        this.#openBar(Math.floor(time[tick] / bars.bar_ms) * bars.bar_ms, bidPrice, askPrice);
        bars.session_starts.push(this.#open);
      }
      while (time[tick] >= bars.time[this.#open] + bars.bar_ms)
        this.#openBar(
          bars.time[this.#open] + bars.bar_ms,
          bars.bid.price[this.#open],
          bars.ask.price[this.#open],
        );

      const bar = this.#open;
      bars.empty[bar] = 0;
      bars.bid.transactions[bar] += Number(bidPrice !== bars.bid.price[bar]);
      bars.ask.transactions[bar] += Number(askPrice !== bars.ask.price[bar]);
      bars.bid.price[bar] = bidPrice;
      bars.ask.price[bar] = askPrice;
      if (bid_volume && ask_volume) {
        bars.bid.volume[bar] = this.#bidVolume += bid_volume[tick];
        bars.ask.volume[bar] = this.#askVolume += ask_volume[tick];
      }
    }
  }

  /** Leaves out the last bar, since more of its ticks may be still to come. */
  finish(): TickBars {
    const bars = this.#bars;
    this.#resize(Math.max(0, this.#open));
    bars.session_starts = bars.session_starts.filter((start) => start < this.#open);
    bars.has_volume &&= [bars.bid, bars.ask].every(({ volume }) => volume.some((value) => value > 0));
    return bars;
  }

  #openBar(time: number, bid: number, ask: number): void {
    const bars = this.#bars;
    const bar = ++this.#open;
    if (bar === MAX_BARS)
      throw new RangecastError(
        'limit_exceeded',
        `The ticks make over ${MAX_BARS.toLocaleString('en-US')} bars of ${bars.bar_ms / 1000} s. Use longer bars or a shorter period.`,
      );
    if (bar === bars.time.length) this.#resize(Math.min(MAX_BARS, Math.max(4096, 2 * bar)));
    bars.time[bar] = time;
    bars.bid.price[bar] = bid;
    bars.ask.price[bar] = ask;
    bars.empty[bar] = 1;
    this.#bidVolume = this.#askVolume = 0;
  }

  #resize(length: number): void {
    const bars = this.#bars;
    bars.time = resized(bars.time, length);
    bars.empty = resized(bars.empty, length);
    for (const side of [bars.bid, bars.ask]) {
      side.price = resized(side.price, length);
      side.volume = resized(side.volume, length);
      side.transactions = resized(side.transactions, length);
    }
  }
}
