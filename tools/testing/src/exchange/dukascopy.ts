import { type StandIn, startStandIn } from './server.ts';

export type TickColumns = Record<'time' | 'bid' | 'ask', Float64Array> &
  Record<'bid_volume' | 'ask_volume', Float64Array | null>;

const HOUR = /^\/v1\/ticks\/([^/]+)\/(\d{4})\/([1-9]\d?)\/([1-9]\d?)\/(0|[1-9]\d?)$/;
const STEPS_PER_UNIT = 100_000;

/** Dukascopy's JSON tick service. Instruments are named as it names them, such as EUR-USD, and volumes are in millions. */
export function startDukascopy(instruments: Record<string, TickColumns>): Promise<StandIn> {
  return startStandIn(({ pathname }) => {
    const [, instrument, year, month, day, hour] = HOUR.exec(pathname) ?? [];
    if (!Object.hasOwn(instruments, instrument)) return { status: 404 };
    const { time, bid, ask, bid_volume, ask_volume } = instruments[instrument];
    const timestamp = Date.UTC(+year, +month - 1, +day, +hour);
    const rows = [...time.keys()].filter(
      (row) => time[row] >= timestamp && time[row] < timestamp + 3_600_000,
    );
    const deltas = (column: Float64Array, scale: number, start = column[rows[0]]): number[] =>
      rows.map((row, at) => Math.round((column[row] - (at > 0 ? column[row - 1] : start)) * scale));
    const units = (column: Float64Array | null): number[] =>
      rows.map((row) => Math.round((column?.[row] ?? 0) * 1e6));
    const body = {
      timestamp,
      multiplier: 1 / STEPS_PER_UNIT,
      ask: ask[rows[0]] ?? null,
      bid: bid[rows[0]] ?? null,
      times: deltas(time, 1, timestamp),
      asks: deltas(ask, STEPS_PER_UNIT),
      bids: deltas(bid, STEPS_PER_UNIT),
      askVolumes: units(ask_volume),
      bidVolumes: units(bid_volume),
    };
    return { body };
  });
}
