import { asRangecastError } from '@rangecast/errors';
import { Forecaster, type ModelSet, type Surroundings } from '@rangecast/forecast';
import { logForecast } from '@rangecast/forecast/published';
import { listSlots } from '@rangecast/registry';
import type { Logger } from 'pino';
import { CandleFeed, closeOfLast } from './candle-feed.ts';
import { Edition, type Extras, type Published } from './edition.ts';

interface Held {
  stamp: string;
  edition: Promise<Edition>;
  expiresAt: number;
}

interface Book {
  forecaster: Forecaster;
  slots: string;
  feed: CandleFeed;
  held?: Held;
  /** The last that was loaded, unless a later one has failed. */
  ready?: Held;
}

interface Extent {
  symbol: string;
  models: ModelSet;
  /** When the newest candle that can be had closed, even if that was long ago. */
  until: number;
  /** Changes when the models or the log of forecasts may have. */
  revision: string;
}

/** A model that cannot be loaded is read again after this long, in case its file was restored. */
const RELOAD_MS = 1000;

/** Keeps each trained symbol's current forecast until a candle closes or another version goes live. */
export class ForecastDesk {
  private readonly books = new Map<string, Book>();
  private readonly trainings = new Set<string[]>();
  private publications = 0;

  constructor(
    private readonly surroundings: Surroundings,
    private readonly keepDays: number,
    private readonly log: Logger,
  ) {}

  async current(symbol: string, extras?: Extras): Promise<Published> {
    const book = this.bookOf(symbol);
    const standIn = this.standInFor(symbol, book);
    if (standIn && book.held === standIn) this.upToDate(symbol, book);
    return (await (standIn ?? this.upToDate(symbol, book)).edition).with(extras);
  }

  /**
   * Loading models takes longer than a caller should wait. So during a training the forecast in hand is served
   * while the new ones load, and whatever tells a caller of the change first awaits `catchUp`.
   */
  expectTraining(symbols: string[], done: Promise<unknown>): void {
    this.trainings.add(symbols);
    void Promise.allSettled([done])
      .then(() => this.catchUp())
      .finally(() => this.trainings.delete(symbols));
  }

  /** Once this resolves, every forecast comes from versions that were live when it was called, or later ones. */
  async catchUp(): Promise<void> {
    const loading = [...this.trainings].flat().map(async (symbol) => {
      const book = this.books.get(symbol);
      if (book && this.standInFor(symbol, book)) await this.upToDate(symbol, book).edition;
    });
    await Promise.allSettled(loading);
  }

  /** Rejects with `not_trained`, or with why no model can be loaded. */
  async forecaster(symbol: string): Promise<Forecaster> {
    const book = this.bookOf(symbol);
    await this.modelsOf(symbol, book);
    return book.forecaster;
  }

  async extent(symbol: string): Promise<Extent> {
    const book = this.bookOf(symbol);
    const models = await this.modelsOf(symbol, book);
    const { candles } = book.feed.latest(book.forecaster, models.interval);
    const until = await candles.then(closeOfLast, (thrown) => {
      const { code, details } = asRangecastError(thrown);
      if (code === 'stale_data') return Date.parse(details!.as_of as string);
      throw thrown;
    });
    return { symbol, models, until, revision: `${book.forecaster.stamp()} ${this.publications}` };
  }

  private standInFor(symbol: string, { ready }: Book): Held | undefined {
    const isTraining = [...this.trainings].some((symbols) => symbols.includes(symbol));
    return isTraining && ready && this.surroundings.now() < ready.expiresAt ? ready : undefined;
  }

  private upToDate(symbol: string, book: Book): Held {
    const { held } = book;
    const isCurrent = held?.stamp === book.forecaster.stamp() && this.surroundings.now() < held.expiresAt;
    return isCurrent ? held : this.renew(symbol, book);
  }

  private bookOf(symbol: string): Book {
    let book = this.books.get(symbol);
    if (!book) {
      book = { ...this.open(symbol), feed: new CandleFeed(this.surroundings.now) };
      this.books.set(symbol, book);
    }
    return book;
  }

  private slotsOf(symbol: string): string {
    return listSlots(this.surroundings.home, symbol).join();
  }

  private open(symbol: string): Pick<Book, 'forecaster' | 'slots'> {
    return { slots: this.slotsOf(symbol), forecaster: new Forecaster(symbol, this.surroundings) };
  }

  /** Untrained symbols are not kept, so that requests for made-up ones cost no memory. */
  private modelsOf(symbol: string, { forecaster }: Book): Promise<ModelSet> {
    return forecaster.models().catch((thrown) => {
      if (asRangecastError(thrown).code === 'not_trained') this.books.delete(symbol);
      throw thrown;
    });
  }

  private renew(symbol: string, book: Book): Held {
    // A forecaster watches only the horizons that it knew of when it was made.
    if (book.slots !== this.slotsOf(symbol)) Object.assign(book, this.open(symbol));
    const { forecaster, feed } = book;
    const stamp = forecaster.stamp();
    if (book.held && book.held.stamp !== stamp) feed.forgetFailure();

    let expiry = (): number => this.surroundings.now() + RELOAD_MS;
    const edition = this.modelsOf(symbol, book).then(async ({ interval }) => {
      const attempt = feed.latest(forecaster, interval);
      expiry = () => attempt.expiresAt;
      return this.publish(new Edition(forecaster, await attempt.candles));
    });
    const held = { stamp, edition, expiresAt: Infinity };
    const settle = (ready?: Held): void => {
      held.expiresAt = expiry();
      book.ready = book.held === held ? ready : book.ready;
    };
    edition.then(
      () => settle(held),
      () => settle(),
    );
    return (book.held = held);
  }

  /** A log that cannot be written, as on a full disk, is no reason to withhold a forecast. */
  private async publish(edition: Edition): Promise<Edition> {
    const { home, now } = this.surroundings;
    const { forecast } = await edition.with();
    await logForecast(home, forecast, { now: now(), keepDays: this.keepDays }).catch((thrown) =>
      this.log.error(
        { symbol: forecast.symbol, error: asRangecastError(thrown) },
        'A forecast could not be logged.',
      ),
    );
    this.publications++;
    return edition;
  }
}
