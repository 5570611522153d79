import { RangecastError } from '@rangecast/errors';
import { formatInstant } from '@rangecast/notation';
import { ceilTo, DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type Span } from '../calendar.ts';
import { get, pause, urlUnder } from '../http.ts';
import { ticksFrom } from '../read/memory.ts';
import { counted } from '../read/reading.ts';
import type { TickRequest } from '../request.ts';
import { blankTicks, concatenate, type Ticks, viewSpan } from '../series.ts';
import type { Shelf } from '../store/shelf.ts';
import { outside } from '../store/spans.ts';

export const DUKASCOPY_MARKET = 'dukascopy';

const DUKASCOPY_URL = 'https://jetta.dukascopy.com';
/** Dukascopy publishes no limit. This pace, ten hours a second, is that of the dukascopy-node client. */
const [HOURS_AT_ONCE, PAUSE_MS] = [4, 400];
/** An hour that has only just ended may not be complete on the server. */
const SETTLED_MS = 5 * MINUTE_MS;

/** From Friday evening to Sunday evening, in either of New York's seasons. */
function isWeekend(hour: number): boolean {
  const sinceSunday = new Date(hour).getUTCDay() * 24 + new Date(hour).getUTCHours();
  return sinceSunday >= 5 * 24 + 21 || sinceSunday < 22;
}

/** Undefined where the server knows no such hour. */
async function fetchHour(symbol: string, hour: number, request: TickRequest): Promise<Ticks | undefined> {
  const instrument = encodeURIComponent(symbol.replace(/^([A-Z]{3}|.+\.[A-Z]{2,3})([A-Z]{3})$/, '$1-$2'));
  const date = formatInstant(hour).split(/\D/, 4).map(Number).join('/');
  const url = urlUnder(request.endpoints?.dukascopy_url ?? DUKASCOPY_URL, `v1/ticks/${instrument}/${date}`);
  const { status, body } = await get('Dukascopy', url, 'Check the network, or pass --file.', request);
  if (status === 400 || status === 404) return undefined;
  if (status === 200 && body.length === 0) return blankTicks(0);
  const reply: unknown = await new Response(body as BodyInit).json().catch(() => null);
  if (status === 200 && reply) return viewSpan(ticksFrom(reply, "Dukascopy's reply"), hour, hour + HOUR_MS);
  throw new RangecastError(
    'exchange_refused',
    `Dukascopy gave no ticks (${status}). Try again later, or pass --file.`,
  );
}

/** Fetches the span's finished hours that the shelf lacks, and stores them a day at a time. Returns notes. */
export async function fillFromDukascopy(
  shelf: Shelf<Ticks>,
  span: Span,
  request: TickRequest,
): Promise<string[]> {
  const { signal, onProgress, now = Date.now() } = request;
  const [from, to] = [
    floorTo(span[0], HOUR_MS),
    Math.min(ceilTo(span[1], HOUR_MS), floorTo(now - SETTLED_MS, HOUR_MS)),
  ];
  const tally = { answered: 0, unknown: 0, silent: 0 };
  const missingHours = (day: number): number[] => {
    const known = shelf.fetched();
    const hours = Array.from({ length: 24 }, (_, index) => day + index * HOUR_MS);
    return hours.filter(
      (hour) => hour >= from && hour < to && outside(known, [hour, hour + HOUR_MS]).length > 0,
    );
  };
  for (let day = floorTo(from, DAY_MS); day < to; day += DAY_MS) {
    if (missingHours(day).length === 0) continue;
    await shelf.update(DUKASCOPY_MARKET, signal, async (add) => {
      const [hours, parts, fetched] = [missingHours(day), [blankTicks(0)], [] as Span[]];
      try {
        for (let group; (group = hours.splice(0, HOURS_AT_ONCE)).length > 0;) {
          onProgress?.(
            (group[0] - from) / (to - from),
            `${shelf.symbol} ${formatInstant(group[0]).slice(0, 10)}`,
          );
          const replies = Promise.all(group.map((hour) => fetchHour(shelf.symbol, hour, request)));
          for (const [index, ticks] of (
            await Promise.all([replies, pause(PAUSE_MS, request)])
          )[0].entries()) {
            tally[ticks ? 'answered' : 'unknown']++;
            if (ticks) parts.push(ticks.time.length > 0 ? ticks : blankTicks(0));
            // The server sometimes sends an empty hour by mistake, so one on a weekday is asked for again next time.
            if (ticks?.time.length || (ticks && isWeekend(group[index])))
              fetched.push([group[index], group[index] + HOUR_MS]);
            else if (!isWeekend(group[index])) tally.silent++;
          }
        }
      } finally {
        if (fetched.length > 0) await add({ rows: concatenate(parts), fetched, onConflict: 'keep' });
      }
    });
  }
  if (tally.unknown > 0 && tally.answered === 0 && shelf.fetched().length === 0)
    throw new RangecastError(
      'unknown_symbol',
      `Dukascopy has no ticks of ${shelf.symbol} for that period. Check the spelling (such as EURUSD) and the dates.`,
    );
  const note = `Dukascopy had no ticks for ${counted(tally.silent, 'weekday hour')}, which will be asked for again next time.`;
  return tally.silent > 0 ? [note] : [];
}
